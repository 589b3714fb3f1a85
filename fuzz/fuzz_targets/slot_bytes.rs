#![no_main]

use savecheck_fuzz::oracles::slot::slot_bytes;

libfuzzer_sys::fuzz_target!(|data: &[u8]| slot_bytes(data));
