#![no_main]

use savecheck_fuzz::oracles::salvage::{Wrecked, salvage};

libfuzzer_sys::fuzz_target!(|case: Wrecked| salvage(&case));
