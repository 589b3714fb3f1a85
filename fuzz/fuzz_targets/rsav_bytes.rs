//! See `savecheck_fuzz::rsav_bytes`.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| savecheck_fuzz::rsav_bytes(data));
