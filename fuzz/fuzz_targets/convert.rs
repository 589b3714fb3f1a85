#![no_main]

use savecheck_fuzz::oracles::legacy::{ConvertCase, convert};

libfuzzer_sys::fuzz_target!(|case: ConvertCase| convert(&case));
