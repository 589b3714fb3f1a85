#![no_main]

use savecheck_fuzz::oracles::store::{Session, store};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: Session| store(&case));
