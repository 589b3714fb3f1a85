//! A file's own paths, such as `slot[0]/hero_name[2]`, against a plain model of its words.

use std::ops::Range;

use arbitrary::{Result as Choice, Unstructured};
use savecheck_codec::sav::LegacyFile;
use savecheck_codec::{Contents, NewValue};
use savecheck_ops::{Error, edit};

use super::refusal::{Refusal, same_verdict};
use crate::expect::same_bytes;
use crate::generate::edges::{I32, I64, int, one_in};
use crate::generate::{AnyLegacyFile, legacy_text, legacy_value, legacy_word};
use crate::reference::paths::escape;
use crate::reference::sav::{self, Element, Shape, Words};

/// What `get` prints, without its line end.
pub(super) fn get(
    contents: &Contents,
    path: &str,
    options: edit::Options,
) -> Result<String, Error> {
    let mut out = Vec::new();
    edit::get(contents, path, options, &mut out)?;
    assert_eq!(out.pop(), Some(b'\n'), "the end of {path}");
    Ok(String::from_utf8(out).unwrap())
}

/// Bytes as `get` prints them and `set` takes them.
pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A `set` or an `unset`.
#[derive(Debug)]
pub(super) struct WordEdit {
    pub(super) path: String,
    slot: usize,
    /// What the path leads to; `None` if it is misspelt.
    words: Option<Range<usize>>,
    /// To unset a value is to make it 0 or empty.
    is_unset: bool,
    value: Stored,
}

#[derive(Debug)]
enum Stored {
    Word(i64),
    Number(i64),
    Text(Vec<u8>),
    Bits(Vec<u8>),
    Bit(usize, bool),
}

impl WordEdit {
    pub(super) fn any(u: &mut Unstructured<'_>, file: &AnyLegacyFile) -> Choice<Self> {
        let slot = file.slot_number(u)?;
        let word = legacy_word(u, &file.party())?;
        let element = Element::holding(word);
        let block = element.block();
        let mut path = element.path(slot);
        let mut words = element.words.clone();
        let offset = word - words.start;
        // An only word may be given an index, and any word may be called the first of its name.
        if block.shape == Shape::Word && one_in(u, 8)? {
            path += if block.count == 1 { "[0]" } else { "#1" };
        }
        // Each value may be just too large for its place.
        let mut value = match block.shape {
            Shape::Word | Shape::Record => word_value(u)?,
            _ if one_in(u, 4)? => {
                path += &format!("/word[{offset}]");
                words = word..word + 1;
                word_value(u)?
            }
            Shape::Number if one_in(u, 8)? => Stored::Number(int(u, I64)?),
            Shape::Number => Stored::Number(int(u, I32)?),
            Shape::Text => Stored::Text(legacy_text(u, block.width)?),
            Shape::Bits if block.is_one_bit_set() && u.arbitrary()? => {
                let bit = 16 * offset + u.int_in_range(0..=15)?;
                path += &format!("[{bit}]");
                Stored::Bit(bit, u.arbitrary()?)
            }
            Shape::Bits => Stored::Bits(legacy_text(u, 2 * block.width)?),
        };
        let is_unset = one_in(u, 6)?;
        if is_unset {
            value.clear();
        }
        let mut words = Some(words);
        if one_in(u, 12)? {
            path = misspell(u, element, slot)?;
            words = None;
        }
        Ok(Self {
            path,
            slot,
            words,
            is_unset,
            value,
        })
    }

    /// The value as a user types it.
    pub(super) fn typed(&self) -> Option<String> {
        let text = match &self.value {
            Stored::Word(int) | Stored::Number(int) => int.to_string(),
            Stored::Text(text) => escape(text, b""),
            Stored::Bits(bytes) => hex(bytes),
            Stored::Bit(_, on) => u8::from(*on).to_string(),
        };
        (!self.is_unset).then_some(text)
    }

    /// The words at the path, unless it is misspelt or the options contradict it.
    fn words(&self, options: edit::Options) -> Result<Range<usize>, Refusal> {
        if options
            .legacy_slot
            .is_some_and(|picked| picked != self.slot)
        {
            return Err(Refusal::DoesNotApply);
        }
        let words = self.words.clone().ok_or(Refusal::UnknownPath)?;
        if options.string && !matches!(self.value, Stored::Text(_)) {
            return Err(Refusal::DoesNotApply);
        }
        Ok(words)
    }

    /// What `get` prints for the path.
    pub(super) fn read(&self, file: &[u8], options: edit::Options) -> Result<String, Refusal> {
        let words = self.words(options)?;
        let slot = sav::slots(file).into_iter().nth(self.slot);
        let slot = slot.filter(|slot| slot.has(words.clone()));
        let slot = slot.ok_or(Refusal::PastTheEnd)?;
        Ok(match self.value {
            Stored::Word(_) => slot.word(words.start).to_string(),
            Stored::Number(_) | Stored::Text(_) => escape(&slot.text(words), b""),
            Stored::Bits(_) => hex(slot.bytes_of(words)),
            Stored::Bit(bit, _) => u8::from(slot.bit(words.start, bit)).to_string(),
        })
    }

    /// Makes the edit in the model.
    pub(super) fn write(&self, file: &mut Vec<u8>, options: edit::Options) -> Result<(), Refusal> {
        let words = self.words(options)?;
        let slot = sav::slots(file).into_iter().nth(self.slot);
        // A short slot may grow, unless that would hide a cut or a lost byte.
        let may_grow = |slot: sav::Slot<'_>| !slot.is_game() && file.len().is_multiple_of(2);
        if !slot.is_some_and(|slot| slot.has(words.clone()) || may_grow(slot)) {
            return Err(Refusal::PastTheEnd);
        }
        let slot = self.slot;
        let mut model = Words { file, slot };
        match self.value {
            Stored::Word(int) if i16::try_from(int).is_err() => return Err(Refusal::NoRoom),
            Stored::Word(int) => model.put(words.start, int),
            Stored::Number(int) => model.put_text(words, int.to_string().as_bytes()),
            Stored::Text(ref text) if text.contains(&0) => return Err(Refusal::WrongType),
            Stored::Text(ref text) if text.len() > words.len() => return Err(Refusal::NoRoom),
            Stored::Text(ref text) => model.put_text(words, text),
            Stored::Bits(ref bits) if bits.len() > 2 * words.len() => return Err(Refusal::NoRoom),
            Stored::Bits(ref bits) => model.put_bytes(words, bits),
            Stored::Bit(bit, on) => model.put_bit(words, bit, on),
        }
        Ok(())
    }

    /// The library's own setter, which no rule guards, follows the model. A refusal changes nothing.
    pub(super) fn assert_library_follows(&self, file: &[u8]) {
        let latin1: String;
        let value = match self.value {
            Stored::Word(int) | Stored::Number(int) => int.into(),
            Stored::Text(ref text) => {
                latin1 = text.iter().copied().map(char::from).collect();
                NewValue::Text(&latin1)
            }
            Stored::Bits(ref bits) => bits[..].into(),
            Stored::Bit(_, on) => on.into(),
        };
        let mut legacy = LegacyFile::decode(file);
        let found = legacy.set(&self.path.parse().unwrap(), value);
        let mut model = file.to_vec();
        let expected = self.write(&mut model, edit::Options::default());
        same_verdict(&self.path, expected, found);
        same_bytes(&self.path, &model, &legacy.encode());
    }
}

impl Stored {
    fn clear(&mut self) {
        match self {
            Self::Word(int) | Self::Number(int) => *int = 0,
            Self::Text(bytes) | Self::Bits(bytes) => bytes.clear(),
            Self::Bit(_, on) => *on = false,
        }
    }
}

fn word_value(u: &mut Unstructured<'_>) -> Choice<Stored> {
    let value = if one_in(u, 8)? {
        int(u, -32_769..=32_768)?
    } else {
        legacy_value(u)?
    };
    Ok(Stored::Word(value))
}

/// A path that just misses an element.
fn misspell(u: &mut Unstructured<'_>, mut element: Element, slot: usize) -> Choice<String> {
    let block = element.block();
    let path = element.path(slot);
    Ok(match u.int_in_range(0..=5)? {
        0 => format!("{path}#2"),
        1 if block.shape == Shape::Word => format!("{path}/word[0]"),
        1 => format!("{path}/word[{}]", block.width),
        2 if block.count > 1 => path[..path.rfind('[').unwrap()].to_owned(),
        3 => path[..path.rfind('/').unwrap()].to_owned(),
        4 => format!("{path}/x[0]"),
        _ if block.is_one_bit_set() => format!("{path}[{}]", 16 * block.width),
        _ => {
            let depth = u.choose_index(element.steps.len())?;
            let (block, index) = &mut element.steps[depth];
            *index = block.count;
            element.path(slot)
        }
    })
}
