#![no_main]

use savecheck_fuzz::oracles::reload::{ReloadCase, reload_values};

libfuzzer_sys::fuzz_target!(|case: ReloadCase| reload_values(&case));
