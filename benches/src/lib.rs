//! What is measured, and on what. Criterion and the instruction counter run the same list.

mod cases;
pub mod generate;
mod inputs;
pub mod yardstick;

pub use cases::Meter;
pub use inputs::{Benchmark, benchmarks};

/// The variable that carries the seed of the generated inputs to `cargo bench`.
pub const SEED_VARIABLE: &str = "SAVECHECK_BENCH_SEED";

/// The seed that the code was tuned on.
pub const DEFAULT_SEED: u64 = 1;
