#![no_main]

use savecheck_fuzz::oracles::store::{Writes, store_writes};

libfuzzer_sys::fuzz_target!(|case: Writes| store_writes(&case));
