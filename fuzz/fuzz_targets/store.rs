#![no_main]

use savecheck_fuzz::oracles::store::{Session, store};

libfuzzer_sys::fuzz_target!(|case: Session| store(&case));
