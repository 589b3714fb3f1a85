//! See `savecheck_fuzz::game`.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| savecheck_fuzz::game(data));
