#![no_main]

use savecheck_fuzz::oracles::repair::{SlotRepair, repair_slots};

libfuzzer_sys::fuzz_target!(|case: SlotRepair| repair_slots(&case));
