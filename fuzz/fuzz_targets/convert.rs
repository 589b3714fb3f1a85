#![no_main]

use savecheck_fuzz::oracles::legacy::{ConvertCase, convert};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: ConvertCase| convert(&case));
