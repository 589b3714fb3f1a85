#![no_main]

use savecheck_fuzz::oracles::game::names;

libfuzzer_sys::fuzz_target!(|data: &[u8]| names(data));
