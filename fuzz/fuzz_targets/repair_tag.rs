#![no_main]

use savecheck_fuzz::oracles::repair::{TagRepair, repair_tag};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: TagRepair| repair_tag(&case));
