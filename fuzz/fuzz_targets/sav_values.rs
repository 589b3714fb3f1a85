#![no_main]

use savecheck_fuzz::oracles::legacy::{ValuesCase, sav_values};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: ValuesCase| sav_values(&case));
