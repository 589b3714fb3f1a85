#![no_main]

use savecheck_fuzz::oracles::reload::reload_bytes;

libfuzzer_sys::fuzz_target!(|data: &[u8]| reload_bytes(data));
