//! See `savecheck_fuzz::repair`.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| savecheck_fuzz::repair(data));
