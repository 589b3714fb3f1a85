#![no_main]

use savecheck_fuzz::oracles::repair::{SlotRepair, repair_slots};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: SlotRepair| repair_slots(&case));
