//! The legacy save, as `spec/book/sav.md` describes it.

pub mod at;
mod check;
mod convert;
mod fields;
mod layout;
mod party;
mod slot;
mod source;
mod transfer;
mod words;

pub use check::{Fault, file_faults, may_have_a_signature, slot_faults};
pub use convert::{Conversion, Misfits, convert, convert_globals, globals_node};
pub use fields::{Content, Field, fields};
pub use layout::{BLOCKS, Block, Element, Shape};
pub use slot::{Item, Kind, Marker, Slot, is_zero, slots, without_footer};
pub use source::Sourced;
pub use words::Words;
