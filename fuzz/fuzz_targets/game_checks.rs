#![no_main]

use savecheck_fuzz::oracles::game::{Release, game_checks};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: Release| game_checks(&case));
