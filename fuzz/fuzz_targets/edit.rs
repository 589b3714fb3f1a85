#![no_main]

use savecheck_fuzz::oracles::tools::{EditCase, edit};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: EditCase| edit(&case));
