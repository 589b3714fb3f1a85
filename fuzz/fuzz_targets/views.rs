#![no_main]

use savecheck_fuzz::oracles::views::{ViewCase, views};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: ViewCase| views(&case));
