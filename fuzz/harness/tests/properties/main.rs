//! Statements about each format and each tool, which proptest tries on generated values.
//!
//! `PROPTEST_CASES` sets how many cases each gets, and `PROPTEST_RNG_SEED` which. A failure shrinks
//! to a small case, and its seed is kept in a file beside the test, to be tried first from then on.

#[macro_use]
mod support;

mod game;
mod growth;
mod legacy;
mod reload;
mod repair;
mod rsav;
mod slot;
#[cfg(unix)]
mod store;
mod tag;
mod tools;
mod views;
