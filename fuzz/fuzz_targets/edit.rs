#![no_main]

use savecheck_fuzz::oracles::tools::{EditCase, edit};

libfuzzer_sys::fuzz_target!(|case: EditCase| edit(&case));
