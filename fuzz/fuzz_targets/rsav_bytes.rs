#![no_main]

use savecheck_fuzz::oracles::rsav::rsav_bytes;

libfuzzer_sys::fuzz_target!(|data: &[u8]| rsav_bytes(data));
