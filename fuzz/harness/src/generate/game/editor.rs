//! The ways in which editors differ when they store one game. None of them changes what it holds.

use arbitrary::{Arbitrary, Result, Unstructured};

use super::blueprint::pick;
use super::lumps::Lumps;
use crate::reference::game::container::pack;
use crate::reference::game::{Name, put_word, without_trailing_zeros};

/// How a game is stored.
#[derive(Debug, Clone, Default)]
pub struct Editor {
    /// Whether records have today's sizes and lumps today's names, even if old ones would do.
    pub is_new: bool,
    /// Whether whatever means nothing is junk, and stale copies lie about.
    pub is_untidy: bool,
    /// Whether lumps stop at their last word that is not 0, and needless ones are left out.
    pub is_terse: bool,
    /// Which heroes are in `heroes.reld`.
    pub hero_nodes: HeroNodes,
    /// What the older lumps' names start with.
    pub prefix: &'static str,
    /// What follows the prefix in `archinym.lmp`; `None` if there is no such lump.
    pub archinym: Option<&'static str>,
    /// Which letter the one lump of a blank map 0 has. The next map has the next letter.
    pub blank_map_letter: usize,
}

/// Which heroes are in `heroes.reld`, and not only in `.dt0`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Arbitrary)]
pub enum HeroNodes {
    #[default]
    None,
    All,
    /// Those with odd ids.
    Odd,
}

impl Arbitrary<'_> for Editor {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        const LONGEST_PREFIX: &str = "a prefix that gives names of all of 50 bytes.x";
        Ok(Self {
            is_new: u.arbitrary()?,
            is_untidy: u.arbitrary()?,
            is_terse: u.arbitrary()?,
            hero_nodes: u.arbitrary()?,
            prefix: pick(u, &["demo", "ohrrpgce", "z", LONGEST_PREFIX])?,
            archinym: pick(
                u,
                &[
                    None,
                    Some("\r\nWIP\r\n"),
                    Some("\nWIP"),
                    Some(" \n"),
                    Some(""),
                ],
            )?,
            blank_map_letter: u.int_in_range(0..=5)?,
        })
    }
}

impl Editor {
    /// A lump's name as its container or its folder has it.
    pub fn spell(&self, name: &str) -> String {
        if self.is_new {
            name.to_owned()
        } else {
            name.to_ascii_uppercase()
        }
    }

    /// Whether items are also in `items.reld`.
    pub(super) fn has_item_nodes(&self) -> bool {
        self.is_new && !self.is_terse
    }

    /// The lumps as one container.
    pub fn pack(&self, lumps: &Lumps) -> Vec<u8> {
        // Of two lumps with one name, the last counts.
        let stale = lumps.keys().filter(|_| self.is_untidy).step_by(3);
        let stale = stale.map(|name| (name.clone(), &b"stale"[..]));
        let current = lumps
            .iter()
            .map(|(name, data)| (self.spell(name), &data[..]));
        pack(stale.chain(current))
    }

    /// A word that means nothing. As junk, it is a letter and a plausible count.
    pub(super) fn filler(&self) -> i64 {
        if self.is_untidy { b'x'.into() } else { 0 }
    }

    /// A byte of bits with these set or clear, and the others meaning nothing.
    pub(super) fn bits(&self, bits: &[(u8, bool)]) -> u8 {
        let mut byte = if self.is_untidy { u8::MAX } else { 0 };
        for &(mask, is_set) in bits {
            byte = if is_set { byte | mask } else { byte & !mask };
        }
        byte
    }

    /// A record with some words set. One that it has no room for must be 0.
    pub(super) fn record(
        &self,
        size: usize,
        words: impl IntoIterator<Item = (usize, i64)>,
    ) -> Vec<u8> {
        let mut record = (self.filler() as i16).to_le_bytes().repeat(size / 2);
        for (index, word) in words {
            if 2 * index < size || word != 0 {
                put_word(&mut record, index, word);
            }
        }
        record
    }

    /// The words of a name that has one character in each, and its length.
    pub(super) fn wide(
        &self,
        name: &Name,
        length_word: usize,
        first_word: usize,
        room: usize,
    ) -> Vec<(usize, i64)> {
        let mut words: Vec<i64> = name.0.iter().copied().map(i64::from).collect();
        // A word that is no character is dropped.
        if self.is_untidy && (1..room).contains(&words.len()) {
            words.insert(1, if self.is_new { 0x141 } else { -1 });
        }
        let length = self.stated_length(words.len(), room);
        (first_word..)
            .zip(words)
            .chain([(length_word, length)])
            .collect()
    }

    /// A length outside the room that the text has is clamped to it.
    pub(super) fn stated_length(&self, length: usize, room: usize) -> i64 {
        match length {
            0 if self.is_untidy => -1,
            _ if self.is_untidy && length == room => room as i64 + 2,
            _ => length as i64,
        }
    }

    /// Records as a lump. A part of the last one is enough for it to count.
    pub(super) fn join(&self, records: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
        let mut records: Vec<_> = records.into_iter().collect();
        if let Some(last) = records.last_mut().filter(|_| self.is_terse) {
            last.truncate(
                without_trailing_zeros(last)
                    .len()
                    .next_multiple_of(2)
                    .max(1),
            );
        }
        records.concat()
    }

    /// A lump of records whose contents do not matter. Even an empty one counts as one record.
    pub(super) fn blank_records(&self, count: i64, size: usize) -> Vec<u8> {
        let but_last = (count as usize - 1) * size;
        let last = if self.is_terse {
            usize::from(count > 1)
        } else {
            size
        };
        vec![0; but_last + last]
    }

    /// `.gen` or a map's lump.
    pub(super) fn with_header(&self, data: &[u8]) -> Vec<u8> {
        let header = [if self.is_untidy { 0xfd } else { 0 }; 7];
        [&header, data].concat()
    }
}
