#![no_main]

use savecheck_fuzz::oracles::store::{Search, store_search};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: Search| store_search(&case));
