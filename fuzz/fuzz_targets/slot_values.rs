#![no_main]

use savecheck_fuzz::oracles::slot::{SlotCase, slot_values};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: SlotCase| slot_values(&case));
