#![no_main]

use savecheck_fuzz::oracles::tools::{ExchangeCase, exchange};
use savecheck_fuzz_targets as _;

libfuzzer_sys::fuzz_target!(|case: ExchangeCase| exchange(&case));
