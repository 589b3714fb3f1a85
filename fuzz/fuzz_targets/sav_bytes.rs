#![no_main]

use savecheck_fuzz::oracles::legacy::{BytesCase, sav_bytes};

libfuzzer_sys::fuzz_target!(|case: BytesCase| sav_bytes(&case));
