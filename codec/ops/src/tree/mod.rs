//! `get`, edits and repair for a RELOAD document, which RSAV files and a slot's lumps are too.

mod assume;
mod doubts;
mod edit;
mod get;
pub(crate) mod hints;
mod line_ends;
mod repair;
mod rival;
mod undo;
mod zeros;

pub(crate) use edit::{WithSchema, edit, edit_file};
pub(crate) use get::get;
pub(crate) use line_ends::assume_mixed_line_ends;
pub(crate) use repair::repair;
pub(crate) use undo::undo_if_sure;
