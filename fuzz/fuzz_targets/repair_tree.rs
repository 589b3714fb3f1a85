#![no_main]

use savecheck_fuzz::oracles::repair::{TreeRepair, repair_tree};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: TreeRepair| repair_tree(&case));
