#![no_main]

use savecheck_fuzz::oracles::game::{NamesCase, names_values};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: NamesCase| names_values(&case));
