#![no_main]

use savecheck_fuzz::oracles::tools::{ExchangeCase, exchange};

libfuzzer_sys::fuzz_target!(|case: ExchangeCase| exchange(&case));
