#![no_main]

use savecheck_fuzz::oracles::legacy::{BytesCase, sav_bytes};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: BytesCase| sav_bytes(&case));
