//! The words of one slot.

use std::ops::Range;

use super::layout::{SLOT_WORDS, VERSION, VERSION_2_END, WORD_BYTES};

const VERSION_EMPTY: i16 = 0;
const VERSION_OLD: i16 = 2;
const VERSION_CURRENT: i16 = 3;

/// What a slot's first word says of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    Empty,
    Two,
    Three,
    Unknown,
}

/// A whole slot. Words past the end of the file are 0.
pub(super) struct Slot {
    words: Vec<i16>,
}

impl Slot {
    pub(super) fn new(bytes: &[u8]) -> Self {
        let mut words = vec![0; SLOT_WORDS];
        for (word, pair) in words.iter_mut().zip(bytes.chunks(WORD_BYTES)) {
            // A file of odd length lacks the high byte of its last word.
            let high = pair.get(1).copied().unwrap_or(0);
            *word = i16::from_le_bytes([pair[0], high]);
        }
        Self { words }
    }

    pub(super) fn version(&self) -> Version {
        match self.word(VERSION) {
            VERSION_EMPTY => Version::Empty,
            VERSION_OLD => Version::Two,
            VERSION_CURRENT => Version::Three,
            _ => Version::Unknown,
        }
    }

    pub(super) fn word(&self, position: usize) -> i16 {
        self.words[position]
    }

    pub(super) fn words(&self, range: Range<usize>) -> &[i16] {
        &self.words[range]
    }

    pub(super) fn is_zero(&self, range: Range<usize>) -> bool {
        self.words(range).iter().all(|&word| word == 0)
    }

    /// Zeroes the words in which a writer of version 2 left old memory.
    pub(super) fn clear_old_memory(&mut self) {
        self.words[VERSION_2_END..].fill(0);
    }
}
