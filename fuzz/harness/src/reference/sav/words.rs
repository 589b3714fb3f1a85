//! Changes to a file's words.

use std::ops::Range;

use super::at::{self, SLOT_BYTES};

/// Writes words into one slot of a file, which grows to hold them.
pub struct Words<'a> {
    /// The whole file.
    pub file: &'a mut Vec<u8>,
    /// The slot's number.
    pub slot: usize,
}

impl Words<'_> {
    fn bytes_mut(&mut self, words: Range<usize>) -> &mut [u8] {
        let start = self.slot * SLOT_BYTES;
        let end = start + 2 * words.end;
        self.file.resize(end.max(self.file.len()), 0);
        &mut self.file[start + 2 * words.start..end]
    }

    /// Stores the low 16 bits of a value.
    pub fn put(&mut self, word: usize, value: i64) {
        self.put_bytes(word..word + 1, &(value as i16).to_le_bytes());
    }

    /// Stores bytes as they are, and zeros after them.
    pub fn put_bytes(&mut self, words: Range<usize>, bytes: &[u8]) {
        let (used, rest) = self.bytes_mut(words).split_at_mut(bytes.len());
        used.copy_from_slice(bytes);
        rest.fill(0);
    }

    /// Stores a character in each word, and zeros after them.
    pub fn put_text(&mut self, words: Range<usize>, text: &[u8]) {
        let bytes: Vec<_> = text.iter().flat_map(|&character| [character, 0]).collect();
        self.put_bytes(words, &bytes);
    }

    /// Sets or clears one bit of a set.
    pub fn put_bit(&mut self, set: Range<usize>, bit: usize, on: bool) {
        let byte = &mut self.bytes_mut(set)[bit / 8];
        *byte = *byte & !(1 << (bit % 8)) | u8::from(on) << (bit % 8);
    }

    /// Stores a global. In a slot whose globals have 16 bits, an early one gets no high half.
    pub fn put_global(&mut self, id: usize, value: i64, has_16_bit_globals: bool) {
        let [low, high] = at::global(id);
        self.put(low, value);
        if !has_16_bit_globals || id > at::LAST_EARLY_GLOBAL {
            self.put(high, value >> 16);
        }
    }
}
