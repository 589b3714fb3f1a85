//! A legacy file that can be edited.

use super::element::Element;
use super::globals::{GlobalWords, LAST_GLOBAL};
use super::layout::{GLOBALS_LOW, SLOT_BYTES, SLOT_WORDS, Shape, WORD_BYTES};
use super::read::LegacySlot;
use crate::error::Error;
use crate::limits::MAX_SAVE_BYTES;
use crate::path::Path;
use crate::value::{NewValue, Value};
use crate::{bits, text};

/// A legacy file that can be edited: its words, and its length, which may end inside one.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LegacyFile {
    words: Vec<i16>,
    len: usize,
}

impl LegacyFile {
    /// Reads the words. Any bytes are words; [`check`](super::check) judges them.
    pub fn decode(bytes: &[u8]) -> Self {
        Self {
            words: to_words(bytes),
            len: bytes.len(),
        }
    }

    /// Builds the file.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = to_bytes(&self.words);
        bytes.truncate(self.len);
        bytes
    }

    /// The bytes of one slot, as far as the file has them.
    pub(crate) fn slot_bytes(&self, slot: usize) -> Vec<u8> {
        let words = self.words.chunks(SLOT_WORDS).nth(slot);
        let mut bytes = to_bytes(words.unwrap_or_default());
        bytes.truncate(self.len.saturating_sub(slot.saturating_mul(SLOT_BYTES)));
        bytes
    }

    /// The value at a path such as `slot[0]/hero_name[2]`. Text and bytes are put into `buffer`.
    ///
    /// # Errors
    /// [`Error::UnknownPath`], or [`Error::PastTheEnd`] if the file ends before the value does.
    pub fn get<'b>(&self, path: &Path, buffer: &'b mut Vec<u8>) -> Result<Value<'b>, Error> {
        let element = Element::at(path)?;
        let bytes = self.slot_bytes(element.slot);
        if bytes.len() < WORD_BYTES * element.words().end {
            return Err(Error::PastTheEnd(path.to_string()));
        }
        let slot = LegacySlot::alone(element.slot, &bytes);
        *buffer = match (element.block.shape, element.bit) {
            (_, Some(bit)) => return Ok(Value::Int(slot.bit(element.word, bit).into())),
            (Shape::Bits(_), None) => slot.bytes_of(element.words()).to_vec(),
            (Shape::Text(_) | Shape::Number(_), None) => slot.text(element.words()).collect(),
            (Shape::Word | Shape::Record(_), None) => {
                return Ok(Value::Int(slot.word(element.word).into()));
            }
        };
        Ok(Value::Bytes(buffer))
    }

    /// Sets the value at a path such as `slot[0]/hero_name[2]`. A short last slot grows to hold it.
    ///
    /// # Errors
    /// [`Error::UnknownPath`], [`Error::WrongType`], [`Error::NoRoom`] if the value is too wide or
    /// too long, or [`Error::PastTheEnd`] if the file has no such slot or was cut before the value.
    pub fn set(&mut self, path: &Path, value: NewValue<'_>) -> Result<(), Error> {
        let element = Element::at(path)?;
        let bytes = self.slot_bytes(element.slot);
        let slot = LegacySlot::alone(element.slot, &bytes);
        // To fill a cut with zeros would make it look as if nothing had been lost.
        let may_grow = !bytes.is_empty() && !slot.is_used() && self.len.is_multiple_of(WORD_BYTES);
        if bytes.len() < WORD_BYTES * element.words().end && !may_grow {
            return Err(Error::PastTheEnd(path.to_string()));
        }
        match (element.bit, value) {
            (None, NewValue::Stored(value)) => self.put(element, value),
            (None, NewValue::Text(text)) => self.put(element, Value::Bytes(&text::latin1(text)?)),
            (Some(bit), NewValue::Switch(on)) => {
                let mut set = slot.bytes_of(element.words()).to_vec();
                bits::switch(&mut set, bit, on);
                self.put(element, Value::Bytes(&set))
            }
            _ => Err(wrong_type(element, value)),
        }
    }

    /// Sets a whole element. The file grows to hold it.
    pub(crate) fn put(&mut self, element: Element, value: Value<'_>) -> Result<(), Error> {
        let characters = |text: &[u8]| text.iter().map(|&byte| i16::from(byte)).collect();
        let mut words: Vec<i16> = match (element.block.shape, value) {
            (Shape::Word, Value::Int(int)) => vec![int.try_into().map_err(|_| Error::NoRoom)?],
            (Shape::Number(_), Value::Int(int)) => characters(int.to_string().as_bytes()),
            (Shape::Text(_) | Shape::Number(_), Value::Bytes(text)) if !text.contains(&0) => {
                characters(text)
            }
            (Shape::Bits(_), Value::Bytes(bits)) => to_words(bits),
            _ => return Err(wrong_type(element, value.into())),
        };
        if words.len() > element.block.stride() {
            return Err(Error::NoRoom);
        }
        words.resize(element.block.stride(), 0);
        for (at, word) in element.words().zip(words) {
            self.set_word(element.slot, at, word)?;
        }
        Ok(())
    }

    /// Sets a word of a slot. The file grows to hold it.
    pub(crate) fn set_word(&mut self, slot: usize, word: usize, value: i16) -> Result<(), Error> {
        let slot_start = slot.saturating_mul(SLOT_BYTES);
        self.grow(slot_start.saturating_add(WORD_BYTES * (word + 1)))?;
        self.words[slot * SLOT_WORDS + word] = value;
        Ok(())
    }

    /// Sets a global. If the slot's are `narrow`, as an early save's are, its high half stays 0.
    /// The globals that were added later always have both halves.
    pub(crate) fn set_global(
        &mut self,
        slot: usize,
        id: usize,
        value: i32,
        narrow: bool,
    ) -> Result<(), Error> {
        if id > LAST_GLOBAL {
            return Err(Error::NoRoom);
        }
        let words = GlobalWords::of(id);
        self.set_word(slot, words.low, value as i16)?;
        if narrow && id < GLOBALS_LOW.count {
            return Ok(());
        }
        self.set_word(slot, words.high, (value >> 16) as i16)
    }

    /// Makes the file at least `len` bytes long.
    pub(super) fn grow(&mut self, len: usize) -> Result<(), Error> {
        if len <= self.len {
            return Ok(());
        }
        if len > MAX_SAVE_BYTES {
            return Err(Error::past_size_limit());
        }
        self.len = len;
        self.words.resize(len.div_ceil(WORD_BYTES), 0);
        Ok(())
    }
}

fn wrong_type(element: Element, found: NewValue<'_>) -> Error {
    let expected = match element.block.shape {
        Shape::Bits(_) if element.bit.is_some() => "true or false",
        Shape::Bits(_) => "bytes",
        Shape::Text(_) => "text with no NUL",
        Shape::Word | Shape::Number(_) | Shape::Record(_) => "an integer",
    };
    Error::WrongType {
        path: element.block.name.into(),
        expected,
        found: found.to_string(),
    }
}

/// An odd byte at the end is the low half of a word.
fn to_words(bytes: &[u8]) -> Vec<i16> {
    let (pairs, odd) = bytes.as_chunks();
    let whole = pairs.iter().map(|&pair| i16::from_le_bytes(pair));
    whole.chain(odd.iter().map(|&low| low.into())).collect()
}

fn to_bytes(words: &[i16]) -> Vec<u8> {
    let pairs: Vec<_> = words.iter().map(|word| word.to_le_bytes()).collect();
    pairs.into_flattened()
}
