#![no_main]

use savecheck_fuzz::oracles::growth::{Growth, growth_with};
use savecheck_fuzz_targets::comparisons;

libfuzzer_sys::fuzz_target!(|case: Growth| {
    growth_with(&case, comparisons);
    if cfg!(counts_comparisons) {
        let count = comparisons();
        assert!(count > 0, "nothing is counted with --no-trace-compares");
    }
});
