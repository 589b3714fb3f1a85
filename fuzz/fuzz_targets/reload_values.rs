//! See `savecheck_fuzz::reload_values`.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| savecheck_fuzz::reload_values(data));
