//! See `savecheck_fuzz::store`.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| savecheck_fuzz::store(data));
