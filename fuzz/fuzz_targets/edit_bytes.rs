#![no_main]

use savecheck_fuzz::oracles::tools::edit_bytes;

libfuzzer_sys::fuzz_target!(|data: &[u8]| edit_bytes(data));
