//! See `savecheck_fuzz::tag_values`.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| savecheck_fuzz::tag_values(data));
