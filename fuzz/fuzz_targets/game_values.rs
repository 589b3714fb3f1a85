#![no_main]

use savecheck_fuzz::oracles::game::{GameCase, game_values};

libfuzzer_sys::fuzz_target!(|case: GameCase| game_values(&case));
