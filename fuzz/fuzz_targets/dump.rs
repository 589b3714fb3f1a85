#![no_main]

use savecheck_fuzz::oracles::views::dump;

libfuzzer_sys::fuzz_target!(|data: &[u8]| dump(data));
