#![no_main]

use savecheck_fuzz::oracles::slot::{SlotCase, slot_values};

libfuzzer_sys::fuzz_target!(|case: SlotCase| slot_values(&case));
