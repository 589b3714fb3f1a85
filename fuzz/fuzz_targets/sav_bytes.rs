//! See `savecheck_fuzz::sav_bytes`.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| savecheck_fuzz::sav_bytes(data));
