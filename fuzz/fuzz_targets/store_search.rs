#![no_main]

use savecheck_fuzz::oracles::store::{Search, store_search};

libfuzzer_sys::fuzz_target!(|case: Search| store_search(&case));
