#![no_main]

use savecheck_fuzz::oracles::store::{Writes, store_writes};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: Writes| store_writes(&case));
