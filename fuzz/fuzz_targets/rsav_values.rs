#![no_main]

use savecheck_fuzz::oracles::rsav::{RsavCase, rsav_values};

libfuzzer_sys::fuzz_target!(|case: RsavCase| rsav_values(&case));
