//! What the fuzzers, the properties and the replay of the fuzzers' corpus have in common.
//!
//! An *oracle* is a function that panics if the product misbehaves. It takes its right answer from
//! something other than the product: from the value that a save was [generated](generate) from,
//! from a plain model, or from a [reference](mod@reference) written from the specification.

pub mod expect;
pub mod generate;
pub mod oracles;
pub mod plain;
pub mod reference;
pub mod seeds;
mod target;

pub use oracles::targets;
pub use target::{MOST_CHOICES, Target, case_from};
