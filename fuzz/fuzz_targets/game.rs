#![no_main]

use savecheck_fuzz::oracles::game::game;

libfuzzer_sys::fuzz_target!(|data: &[u8]| game(data));
