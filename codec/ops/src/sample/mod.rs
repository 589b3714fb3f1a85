//! A save as a sample for savecheck's corpus: whether it is wanted, and what it would make public.

mod free_text;

use savecheck_codec::Contents;

pub use self::free_text::{FreeText, free_text};
use crate::formats::handler_of;
pub use crate::handler::Wanted;

/// The kind of save that the corpus lacks, if this may be one. Bytes do not show who wrote them, so
/// it is one only if it comes from the game.
pub fn wanted(contents: &Contents) -> Option<Wanted> {
    handler_of(contents.format).wanted(contents)
}
