#![no_main]

use savecheck_fuzz::oracles::tag::{TagCase, tag_values};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: TagCase| tag_values(&case));
