//! Work is counted in comparisons. cargo-fuzz has the compiler call libFuzzer before each one, and
//! for this target `build.rs` has those calls come here instead.
#![no_main]

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use savecheck_fuzz::oracles::growth::{Growth, growth_with};

static COMPARISONS: AtomicU64 = AtomicU64::new(0);

macro_rules! counters {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() {
            // One thread runs the cases, and an atomic addition would be many times slower.
            COMPARISONS.store(COMPARISONS.load(Relaxed).wrapping_add(1), Relaxed);
        }
    )*};
}

counters! {
    __wrap___sanitizer_cov_trace_cmp1 __wrap___sanitizer_cov_trace_const_cmp1
    __wrap___sanitizer_cov_trace_cmp2 __wrap___sanitizer_cov_trace_const_cmp2
    __wrap___sanitizer_cov_trace_cmp4 __wrap___sanitizer_cov_trace_const_cmp4
    __wrap___sanitizer_cov_trace_cmp8 __wrap___sanitizer_cov_trace_const_cmp8
}

libfuzzer_sys::fuzz_target!(|case: Growth| {
    growth_with(&case, || COMPARISONS.load(Relaxed));
    if cfg!(counts_comparisons) {
        let count = COMPARISONS.load(Relaxed);
        assert!(count > 0, "nothing is counted with --no-trace-compares");
    }
});
