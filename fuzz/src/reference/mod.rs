//! Plain, slow decoders that follow the specification's text and share no code with the product.
//!
//! They are the one deliberate second copy of its logic: the fuzzers compare the two.

pub mod reload;
pub mod tag;
