#![no_main]

use savecheck_fuzz::oracles::game::{Release, game_checks};

libfuzzer_sys::fuzz_target!(|case: Release| game_checks(&case));
