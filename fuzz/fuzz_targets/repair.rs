#![no_main]

use savecheck_fuzz::oracles::repair::repair;

libfuzzer_sys::fuzz_target!(|data: &[u8]| repair(data));
