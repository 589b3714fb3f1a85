#![no_main]

use savecheck_fuzz::oracles::reload::{ReloadCase, reload_values};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: ReloadCase| reload_values(&case));
