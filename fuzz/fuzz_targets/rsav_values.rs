#![no_main]

use savecheck_fuzz::oracles::rsav::{RsavCase, rsav_values};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: RsavCase| rsav_values(&case));
