//! Numbers the entries that share a key.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::cell::{Cell, text_at};
use super::keys::{Keys, Seen};
use super::parse::parse;
use super::piece::Piece;

/// The keys of a save that occur more than once.
pub(super) struct Twins<'a> {
    bytes: &'a [u8],
    hasher: DefaultHashBuilder,
    repeated: HashTable<Repeated>,
}

struct Repeated {
    /// Where the key of its last entry starts.
    last: u32,
    /// How many of its entries have been given a number.
    numbered: u32,
}

impl<'a> Twins<'a> {
    /// Parses the save once, since only its end shows which entry with a key is the last.
    pub(super) fn of(bytes: &'a [u8]) -> Self {
        let mut twins = Self {
            bytes,
            hasher: DefaultHashBuilder::default(),
            repeated: HashTable::new(),
        };
        let mut keys = Keys::new(bytes);
        parse(bytes, |piece, _| {
            if let Piece::Entry(cell, _) = piece
                && let Seen::Same(_) = keys.insert(cell.key_range())
            {
                twins.record(cell);
            }
        });
        twins
    }

    /// 0 for the last entry with its key, and 1, 2 and so on for the others. Ask in the file's order.
    pub(super) fn number(&mut self, cell: Cell) -> usize {
        match self.find(cell) {
            Some(repeated) if repeated.last != cell.key => {
                repeated.numbered += 1;
                repeated.numbered as usize
            }
            _ => 0,
        }
    }

    fn record(&mut self, cell: Cell) {
        if let Some(repeated) = self.find(cell) {
            repeated.last = cell.key;
            return;
        }
        let hash = |repeated: &Repeated| {
            let key = text_at(self.bytes, repeated.last as usize);
            self.hasher.hash_one(key)
        };
        let repeated = Repeated {
            last: cell.key,
            numbered: 0,
        };
        self.repeated.insert_unique(hash(&repeated), repeated, hash);
    }

    fn find(&mut self, cell: Cell) -> Option<&mut Repeated> {
        if self.repeated.is_empty() {
            return None;
        }
        let hash = self.hasher.hash_one(&self.bytes[cell.key_range()]);
        let with_nul = &self.bytes[cell.key as usize..cell.string as usize];
        let is_same = |other: &Repeated| self.bytes[other.last as usize..].starts_with(with_nul);
        self.repeated.find_mut(hash, is_same)
    }
}
