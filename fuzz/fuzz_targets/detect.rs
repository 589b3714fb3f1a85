#![no_main]

use savecheck_fuzz::oracles::files::detect;

libfuzzer_sys::fuzz_target!(|data: &[u8]| detect(data));
