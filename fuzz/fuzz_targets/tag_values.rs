#![no_main]

use savecheck_fuzz::oracles::tag::{TagCase, tag_values};

libfuzzer_sys::fuzz_target!(|case: TagCase| tag_values(&case));
