#![no_main]

use savecheck_fuzz::oracles::game::{GameCase, game_values};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: GameCase| game_values(&case));
