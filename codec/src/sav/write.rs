use super::layout::{Block, SLOT_BYTES, SLOT_WORDS, Shape};
use super::read::{LAST_GLOBAL, global_words};
use crate::error::invalid;
use crate::limits::MAX_SAVE_BYTES;
use crate::{Error, Value};

/// A legacy file that can be edited: its words, and its length, which may end inside one.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LegacyFile {
    words: Vec<i16>,
    len: usize,
}

impl LegacyFile {
    /// Reads the words. Any bytes are words; [`check`](super::check) judges them.
    pub fn decode(bytes: &[u8]) -> Self {
        let (pairs, odd) = bytes.as_chunks();
        let whole = pairs.iter().map(|&pair| i16::from_le_bytes(pair));
        Self {
            words: whole.chain(odd.iter().map(|&low| low.into())).collect(),
            len: bytes.len(),
        }
    }

    /// Builds the file.
    pub fn encode(&self) -> Vec<u8> {
        let pairs: Vec<_> = self.words.iter().map(|word| word.to_le_bytes()).collect();
        let mut bytes = pairs.into_flattened();
        bytes.truncate(self.len);
        bytes
    }

    /// Makes the file at least `len` bytes long.
    ///
    /// # Errors
    /// [`Error::Invalid`] past the size limit.
    pub fn grow(&mut self, len: usize) -> Result<(), Error> {
        if len > MAX_SAVE_BYTES {
            return Err(invalid!(
                "the save would pass the limit of {MAX_SAVE_BYTES} bytes"
            ));
        }
        self.len = self.len.max(len);
        self.words.resize(self.len.div_ceil(2), 0);
        Ok(())
    }

    /// Sets a word of a slot. The file grows to hold it.
    ///
    /// # Errors
    /// [`Error::Invalid`] past the size limit.
    pub fn set_word(&mut self, slot: usize, word: usize, value: i16) -> Result<(), Error> {
        self.grow(slot.saturating_mul(SLOT_BYTES).saturating_add(2 * word + 2))?;
        self.words[slot * SLOT_WORDS + word] = value;
        Ok(())
    }

    /// Sets the element of `block` that starts at `word`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the value is of the wrong type or does not fit.
    pub fn set(
        &mut self,
        slot: usize,
        word: usize,
        block: &Block,
        value: Value<'_>,
    ) -> Result<(), Error> {
        let mut digits = itoa::Buffer::new();
        let characters = |text: &[u8]| text.iter().map(|&byte| byte.into()).collect();
        let mut words: Vec<i16> = match (block.shape, value) {
            (Shape::Word, Value::Int(int)) => {
                let too_wide = |_| invalid!("expected -32768 to 32767, found {int}");
                return self.set_word(slot, word, int.try_into().map_err(too_wide)?);
            }
            (Shape::Number(_), Value::Int(int)) => characters(digits.format(int).as_bytes()),
            (Shape::Text(_) | Shape::Number(_), Value::Bytes(text)) if !text.contains(&0) => {
                characters(text)
            }
            (Shape::Bits(_), Value::Bytes(bits)) => Self::decode(bits).words,
            _ => return Err(invalid!("`{}` cannot hold {value}", block.name)),
        };
        if words.len() > block.stride() {
            return Err(invalid!(
                "`{}` has room for {} words, not {}",
                block.name,
                block.stride(),
                words.len()
            ));
        }
        words.resize(block.stride(), 0);
        words
            .into_iter()
            .zip(word..)
            .try_for_each(|(value, at)| self.set_word(slot, at, value))
    }

    /// Sets both halves of a global.
    ///
    /// # Errors
    /// [`Error::Invalid`] past [`LAST_GLOBAL`] or the size limit.
    pub fn set_global(&mut self, slot: usize, id: usize, value: i32) -> Result<(), Error> {
        if id > LAST_GLOBAL {
            return Err(invalid!("a legacy save has no global past {LAST_GLOBAL}"));
        }
        let (low, high) = global_words(id);
        self.set_word(slot, low, value as i16)?;
        self.set_word(slot, high, (value >> 16) as i16)
    }
}
