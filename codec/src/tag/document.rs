//! A save's entries, read in place.

use super::cell::{Cell, Entry, most_entries};
use super::parse::parse;
use super::piece::Piece;
use super::write;
use crate::{Decoded, Error};

/// Up to this many bytes, the number of entries is guessed and not counted.
const LARGEST_GUESSED_SAVE: usize = 1 << 20;

/// Few entries are smaller, so a guess from this size seldom falls short.
const SMALL_ENTRY_BYTES: usize = 16;

/// The entries of a save, borrowing its bytes.
///
/// Of a damaged save it holds the entries that could be recovered. The format's fields say which
/// of them rest on an assumption.
#[derive(Debug, Clone)]
pub struct Document<'a> {
    bytes: &'a [u8],
    pub(super) has_prefix: bool,
    cells: Vec<Cell>,
}

impl<'a> Document<'a> {
    /// The entries in the file's order, duplicates included.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'a>> {
        self.cells.iter().map(|cell| cell.entry(self.bytes))
    }

    /// Builds a file from the entries.
    ///
    /// # Errors
    /// [`Error::Invalid`] if corrected lengths take it past the size limit.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        write::encode(self.has_prefix, self.entries(), self.bytes.len())
    }
}

/// Reads the entries. [`check`](super::check()) applies the rules about their values too.
pub fn decode(bytes: &[u8]) -> Decoded<Document<'_>> {
    // Entries from the game take 15 to 50 bytes. A large file's are counted instead, because a
    // list that doubles could take many times the input.
    let capacity = if bytes.len() <= LARGEST_GUESSED_SAVE {
        bytes.len() / SMALL_ENTRY_BYTES
    } else {
        most_entries(bytes)
    };
    let mut cells = Vec::with_capacity(capacity);
    let mut has_prefix = false;
    let findings = parse(bytes, |piece, _| match piece {
        Piece::Entry(cell, _) => cells.push(cell),
        Piece::Prefix(_) => has_prefix = true,
        Piece::Unparsed(..) => {}
    });
    let value = Document {
        bytes,
        has_prefix,
        cells,
    };
    Decoded { value, findings }
}
