#![no_main]

use savecheck_fuzz::oracles::tag::tag_bytes;

libfuzzer_sys::fuzz_target!(|data: &[u8]| tag_bytes(data));
