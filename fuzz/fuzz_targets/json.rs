//! See `savecheck_fuzz::json`.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| savecheck_fuzz::json(data));
