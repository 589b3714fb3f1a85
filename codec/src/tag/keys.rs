//! The set of keys seen so far in a save, in less memory than a large save takes.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::cell::{most_entries, text_at};

/// How a key relates to those before it. Each offset is that of an earlier key.
#[derive(Debug, Clone, Copy)]
pub(super) enum Seen {
    New,
    Same(usize),
    /// The key is new, but an earlier one differs from it only in ASCII letter case.
    OtherCase(usize),
}

/// Marks a key that differs only in case from an earlier one. No offset is this large.
const VARIANT: u32 = 1 << 31;

/// What a table of 2^16 buckets holds, less a margin for an uneven spread.
const KEYS_PER_TABLE: usize = 54_000;

/// Up to this size, a table takes too little memory to be worth a pass that counts the entries.
const SMALL_SAVE: usize = 1 << 17;

/// Entries from the game take 15 to 50 bytes.
const USUAL_ENTRY_BYTES: usize = 24;

/// The offset of each distinct key.
///
/// The first spelling of a key is hashed in lower case, so that any other finds it. Further
/// spellings are hashed as they are, or many of one key would all collide.
pub(super) struct Keys<'a> {
    bytes: &'a [u8],
    /// The seed is random, so keys cannot be chosen to collide.
    hasher: DefaultHashBuilder,
    /// A table rounds its size up to a power of two, so a single one could outgrow the input.
    tables: Vec<HashTable<u32>>,
}

impl<'a> Keys<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        // An entry takes 8 bytes or more, unless its key is one of the few of under three bytes.
        const SHORT_KEYS: usize = 1 << 16;
        let most_keys = if bytes.len() <= SMALL_SAVE {
            // The table grows if the entries are smaller.
            bytes.len() / USUAL_ENTRY_BYTES
        } else {
            most_entries(bytes).min(bytes.len() / 8 + SHORT_KEYS)
        };
        let table_count = most_keys.div_ceil(KEYS_PER_TABLE).max(1);
        let new_table = |_| HashTable::with_capacity(most_keys.min(KEYS_PER_TABLE));
        Self {
            bytes,
            hasher: DefaultHashBuilder::default(),
            tables: (0..table_count).map(new_table).collect(),
        }
    }

    /// Adds the key that lies at `key` in the save.
    #[inline(always)]
    pub(super) fn insert(&mut self, key: Range<usize>) -> Seen {
        let bytes = self.bytes;
        let hash = hash_ignoring_case(&self.hasher, &bytes[key.clone()]);
        let is_same = |&other: &u32| {
            if other & VARIANT != 0 {
                return false;
            }
            // With its NUL, a key does not match a longer one that starts the same.
            let with_nul = &bytes[key.start..=key.end];
            bytes[other as usize..][..with_nul.len()].eq_ignore_ascii_case(with_nul)
        };
        match self.find_or_add(hash, key.start as u32, is_same) {
            None => Seen::New,
            Some(first) => self.insert_variant(key, first),
        }
    }

    /// Adds a key that equals the one at `first` if case is ignored.
    #[cold]
    fn insert_variant(&mut self, key: Range<usize>, first: usize) -> Seen {
        let bytes = self.bytes;
        let with_nul = &bytes[key.start..=key.end];
        if bytes[first..].starts_with(with_nul) {
            return Seen::Same(first);
        }
        let hash = self.hasher.hash_one(&bytes[key.clone()]);
        let is_same = |&other: &u32| bytes[offset(other)..].starts_with(with_nul);
        match self.find_or_add(hash, key.start as u32 | VARIANT, is_same) {
            None => Seen::OtherCase(first),
            Some(earlier) => Seen::Same(earlier),
        }
    }

    /// The offset of the key that `is_same` accepts. If there is none, adds `new`.
    #[inline(always)]
    fn find_or_add(
        &mut self,
        hash: u64,
        new: u32,
        is_same: impl Fn(&u32) -> bool,
    ) -> Option<usize> {
        // A table uses the lowest and the highest bits of a hash, so the middle ones choose it.
        let middle = u64::from((hash >> 24) as u32);
        // This scales 32 bits down to the number of tables without a division.
        let index = (middle * self.tables.len() as u64) >> 32;
        let rehash = |&stored: &u32| rehash(&self.hasher, self.bytes, stored);
        match self.tables[index as usize].entry(hash, is_same, rehash) {
            Entry::Occupied(found) => Some(offset(*found.get())),
            Entry::Vacant(place) => {
                place.insert(new);
                None
            }
        }
    }
}

fn offset(stored: u32) -> usize {
    (stored & !VARIANT) as usize
}

/// The hash under which a key was stored.
#[cold]
fn rehash(hasher: &DefaultHashBuilder, bytes: &[u8], stored: u32) -> u64 {
    let key = text_at(bytes, offset(stored));
    if stored & VARIANT == 0 {
        hash_ignoring_case(hasher, key)
    } else {
        hasher.hash_one(key)
    }
}

#[inline(always)]
fn hash_ignoring_case(builder: &DefaultHashBuilder, key: &[u8]) -> u64 {
    let mut hasher = builder.build_hasher();
    let mut write = |low: u64, high: u64| {
        hasher.write_u128(u128::from(lower_case(low)) | u128::from(lower_case(high)) << 64);
    };
    let word_at = |at: usize| u64::from_le_bytes(key[at..at + 8].try_into().expect("eight bytes"));
    if let Some(last) = key.len().checked_sub(8) {
        // The last word overlaps the one before it, which spares a copy of the odd bytes.
        write(word_at(0), word_at(last));
        let mut at = 8;
        while at < last {
            write(word_at(at), word_at(last.min(at + 8)));
            at += 16;
        }
    } else {
        let append = |word: u64, &byte: &u8| word << 8 | u64::from(byte);
        write(key.iter().fold(0, append), 0);
    }
    // Keys of different lengths can give the same words.
    hasher.finish().wrapping_add(key.len() as u64)
}

/// Eight bytes in ASCII lower case, at a fraction of the cost of taking them one by one.
#[inline]
fn lower_case(word: u64) -> u64 {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    // Each sum carries into a byte's top bit just when the byte has reached that letter.
    let seven_bits = word & each(0x7f);
    let from_a = seven_bits + each(0x80 - b'A');
    let past_z = seven_bits + each(0x7f - b'Z');
    let capitals = from_a & !past_z & !word & each(0x80);
    // Two places below the top bit is 0x20, the bit that makes a letter lower case.
    word | (capitals >> 2)
}
