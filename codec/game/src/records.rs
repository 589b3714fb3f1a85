//! Lumps that are arrays of fixed-size records of 16-bit words.

/// The bytes that start `.gen` and the map lumps. Editors fill them with junk or with zeros.
const HEADER_BYTES: usize = 7;

pub(crate) const WORD_BYTES: usize = 2;

/// One record. Words past its end read as 0, which is how the engine widens an old game's records.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Record<'a>(pub(crate) &'a [u8]);

/// Where a record holds text of one character a word.
#[derive(Debug, Clone, Copy)]
pub(crate) struct WideText {
    pub(crate) length_word: usize,
    pub(crate) first_word: usize,
    pub(crate) longest: usize,
}

impl WideText {
    /// The usual place: the length in the record's first word, and the characters after it.
    pub(crate) const fn at_start(longest: usize) -> Self {
        Self {
            length_word: 0,
            first_word: 1,
            longest,
        }
    }
}

pub(crate) fn after_header(lump: &[u8]) -> &[u8] {
    lump.get(HEADER_BYTES..).unwrap_or_default()
}

impl<'a> Record<'a> {
    /// A lump's records; the last may be short.
    pub(crate) fn all(lump: &'a [u8], size: usize) -> impl ExactSizeIterator<Item = Self> {
        lump.chunks(size).map(Self)
    }

    pub(crate) fn nth(lump: &'a [u8], size: usize, index: usize) -> Option<Self> {
        lump.chunks(size).nth(index).map(Self)
    }

    pub(crate) fn word(self, index: usize) -> i64 {
        let rest = self.0.get(WORD_BYTES * index..).unwrap_or_default();
        match rest.first_chunk() {
            Some(&bytes) => i16::from_le_bytes(bytes).into(),
            None => 0,
        }
    }

    /// A word that gives a length, clamped to the room that the text has.
    pub(crate) fn length(self, index: usize, longest: usize) -> usize {
        self.word(index).clamp(0, longest as i64) as usize
    }

    /// Words that are no 8-bit character are dropped.
    pub(crate) fn wide_text(self, text: WideText) -> Vec<u8> {
        let length = self.length(text.length_word, text.longest);
        (text.first_word..text.first_word + length)
            .filter_map(|index| u8::try_from(self.word(index)).ok())
            .collect()
    }

    /// The bytes up to the last that is not 0, which widening a record leaves as they are.
    pub(crate) fn trimmed(self) -> &'a [u8] {
        let last = self.0.iter().rposition(|&byte| byte != 0);
        &self.0[..last.map_or(0, |last| last + 1)]
    }
}
