//! Treasure Adventure Game's save: entries of `LENGTH SPACE KEY NUL STRING NUL INTEGER`.
//!
//! ```
//! use savecheck_codec::tag::Dictionary;
//! let mut save = Dictionary::decode(b"4 hp\0\099")?;
//! save.set_integer(b"hp", 100.into())?;
//! assert_eq!(save.encode()?, b"5 hp\0\0100");
//! # Ok::<(), savecheck_codec::Error>(())
//! ```

mod cell;
mod check;
mod conversion;
mod detect;
mod diagnose;
mod dictionary;
mod document;
mod fields;
mod format;
mod integer;
mod keys;
mod parse;
mod piece;
mod recover;
pub(crate) mod rules;
mod scan;
mod twins;
mod undo;
mod write;

pub use cell::{Entry, PREFIX};
pub use check::check;
pub use dictionary::Dictionary;
pub use document::{Document, decode};
pub use format::FORMAT;
pub use integer::Integer;
pub use undo::{Undone, undo};
