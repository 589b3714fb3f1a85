#![no_main]

use savecheck_fuzz::oracles::salvage::{Wrecked, salvage};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: Wrecked| salvage(&case));
