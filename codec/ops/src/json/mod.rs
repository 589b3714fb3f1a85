//! A save as JSON that can be read, edited and turned back into the same bytes.
//!
//! It is a flat list of the save's fields, so that no depth of nesting troubles a JSON tool.

mod export;
mod import;
mod record;
mod source;

pub use export::export;
pub use import::import;
