#![no_main]

use savecheck_fuzz::oracles::tools::json;

libfuzzer_sys::fuzz_target!(|data: &[u8]| json(data));
