//! A counter of comparisons, for the targets that take typed cases.
//!
//! cargo-fuzz has the compiler call libFuzzer before each comparison, so that it can put the values
//! that are compared into its inputs. A typed case's bytes are only choices, so that takes half of
//! the time and helps nothing. `build.rs` has those calls come here instead.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

static COMPARISONS: AtomicU64 = AtomicU64::new(0);

/// How many comparisons there have been.
pub fn comparisons() -> u64 {
    COMPARISONS.load(Relaxed)
}

macro_rules! counters {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() {
            // One thread runs the cases, and an atomic addition would be many times slower.
            COMPARISONS.store(comparisons().wrapping_add(1), Relaxed);
        }
    )*};
}

counters! {
    __wrap___sanitizer_cov_trace_cmp1 __wrap___sanitizer_cov_trace_const_cmp1
    __wrap___sanitizer_cov_trace_cmp2 __wrap___sanitizer_cov_trace_const_cmp2
    __wrap___sanitizer_cov_trace_cmp4 __wrap___sanitizer_cov_trace_const_cmp4
    __wrap___sanitizer_cov_trace_cmp8 __wrap___sanitizer_cov_trace_const_cmp8
}
