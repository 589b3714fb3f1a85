//! See `savecheck_fuzz::names`.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| savecheck_fuzz::names(data));
