#![no_main]

use savecheck_fuzz::oracles::repair::{TreeRepair, repair_tree};

libfuzzer_sys::fuzz_target!(|case: TreeRepair| repair_tree(&case));
