//! See `savecheck_fuzz::reload_bytes`.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| savecheck_fuzz::reload_bytes(data));
