//! See `savecheck_fuzz::slot_values`.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| savecheck_fuzz::slot_values(data));
