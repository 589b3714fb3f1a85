//! Lumps that are arrays of fixed-size records of 16-bit words.

/// The bytes that start `.gen` and the map lumps. They mean nothing.
pub(crate) const HEADER: usize = 7;

/// One record. Words past its end read as 0, which is how the engine widens an old game's records.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Record<'a>(pub(crate) &'a [u8]);

impl<'a> Record<'a> {
    pub(crate) fn after_header(lump: &'a [u8]) -> Self {
        Self(lump.get(HEADER..).unwrap_or_default())
    }

    /// A lump's records; the last may be short.
    pub(crate) fn all(lump: &'a [u8], size: usize) -> impl ExactSizeIterator<Item = Self> {
        lump.chunks(size).map(Self)
    }

    pub(crate) fn nth(lump: &'a [u8], size: usize, index: usize) -> Option<Self> {
        lump.chunks(size).nth(index).map(Self)
    }

    pub(crate) fn word(self, index: usize) -> i64 {
        let bytes = self.0.get(2 * index..).and_then(<[u8]>::first_chunk);
        bytes.map_or(0, |&bytes| i16::from_le_bytes(bytes).into())
    }

    pub(crate) fn bit(self, bit: usize) -> bool {
        self.0
            .get(bit / 8)
            .is_some_and(|byte| byte >> (bit % 8) & 1 != 0)
    }

    /// Text of one character a word, whose length is in another word.
    pub(crate) fn wide_text(self, length: usize, first: usize, longest: i64) -> Vec<u8> {
        let length = self.word(length).clamp(0, longest) as usize;
        (first..first + length)
            .filter_map(|index| u8::try_from(self.word(index)).ok())
            .collect()
    }

    /// The bytes up to the last that is not 0, which widening a record leaves as they are.
    pub(crate) fn trimmed(self) -> &'a [u8] {
        &self.0[..self
            .0
            .iter()
            .rposition(|&byte| byte != 0)
            .map_or(0, |last| last + 1)]
    }
}
