#![no_main]

use savecheck_fuzz::oracles::views::{ViewCase, views};

libfuzzer_sys::fuzz_target!(|case: ViewCase| views(&case));
