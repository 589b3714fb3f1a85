//! What the manual says that each read and write does, as functions of a plain tree of files.
//!
//! Paths are strings that start at the tree's root. Which names are lumps' and what is wrong with a
//! save are the codec's to say, and other oracles hold it to that.

mod changes;
mod inputs;
mod refusal;
mod request;
mod slots;
mod tree;
mod write;

pub(super) use self::refusal::{Failure, Refusal, same_result};
pub(super) use self::request::{New, Output, Purpose};
pub(super) use self::tree::{Defaults, Entries, Entry, Kind, Rights, chain, split};
pub(super) use self::write::{Prediction, Writer, temporary_for};
