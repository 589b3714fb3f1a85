//! A legacy file as fields such as `slot[0]/hero_stats[2]/cur[0]`, and back.

use std::fmt::Write;
use std::ops::Range;

use super::element::{Element, RAW_WORD};
use super::file::LegacyFile;
use super::layout::{self, Block, Shape, WORD_BYTES};
use super::read::{LegacySlot, slots};
use crate::error::{Error, invalid};
use crate::field::{Assembler, Field, FieldKind, Role, Visitor};
use crate::value::Value;

pub(super) fn fields(bytes: &[u8], visit: Visitor<'_>) {
    let length = Value::Int(bytes.len() as i64);
    visit(&Field::new(Role::Encoding, "length", length, 0..0));
    for slot in slots(bytes) {
        slot.fields(visit);
    }
}

impl LegacySlot<'_> {
    /// Walks the slot as fields. Most elements are zeros, and are not listed but given in runs.
    pub fn fields(self, visit: Visitor<'_>) {
        let mut walk = Walk {
            slot: self,
            path: format!("slot[{}]/", self.index),
            zeros_from: 0,
            visit,
        };
        walk.blocks(layout::SLOT, 0);
        walk.flush_zeros(layout::SLOT_WORDS);
    }
}

struct Walk<'a, 'v> {
    slot: LegacySlot<'a>,
    path: String,
    /// The word after the last element that was listed.
    zeros_from: usize,
    visit: Visitor<'v>,
}

impl Walk<'_, '_> {
    /// Recurses only as deep as the layout table nests.
    fn blocks(&mut self, blocks: &'static [Block], base: usize) {
        let path_len = self.path.len();
        for block in blocks {
            for index in 0..block.count {
                let words = base + block.at(index)..base + block.at(index + 1);
                if !self.slot.is_zero(words.clone()) {
                    block.push_step(&mut self.path, index);
                    self.element(block, words);
                    self.path.truncate(path_len);
                }
            }
        }
    }

    fn element(&mut self, block: &'static Block, words: Range<usize>) {
        let bytes = self.slot.bytes_of(words.clone());
        let is_whole = bytes.len() == WORD_BYTES * words.len();
        match block.shape {
            Shape::Word => self.emit_word(block, words.start),
            Shape::Record(parts) => {
                self.path.push('/');
                self.blocks(parts, words.start);
            }
            Shape::Bits(_) if is_whole => self.emit(block, words, bytes.into()),
            Shape::Text(_) | Shape::Number(_) if is_whole => self.emit_text(block, words),
            _ => self.emit_raw_words(block, words),
        }
    }

    /// Text is shown as text only if that gives its words back: characters, and then zeros.
    fn emit_text(&mut self, block: &'static Block, words: Range<usize>) {
        let text: Vec<_> = self.slot.text(words.clone()).collect();
        if self.slot.is_zero(words.start + text.len()..words.end) {
            self.emit(block, words, text[..].into());
        } else {
            self.emit_raw_words(block, words);
        }
    }

    fn emit_raw_words(&mut self, block: &'static Block, words: Range<usize>) {
        let path_len = self.path.len();
        for (index, word) in words.enumerate() {
            if self.slot.word(word) != 0 {
                // Writing to a string cannot fail.
                let _ = write!(self.path, "/{}[{index}]", RAW_WORD.name);
                self.emit_word(block, word);
                self.path.truncate(path_len);
            }
        }
    }

    fn emit_word(&mut self, block: &'static Block, word: usize) {
        let value = Value::Int(self.slot.word(word).into());
        self.emit(block, word..word + 1, value);
    }

    fn emit(&mut self, block: &'static Block, words: Range<usize>, value: Value<'_>) {
        self.flush_zeros(words.start);
        self.zeros_from = words.end;
        let kind = match (block.shape, value) {
            // Only in a block of one bit set can a path's brackets hold a bit.
            (Shape::Bits(_), Value::Bytes(_)) if block.count == 1 => FieldKind::Bits,
            (Shape::Bits(_), Value::Bytes(_)) => FieldKind::Blob,
            _ => FieldKind::Plain,
        };
        let bytes = self.slot.span(words).range();
        (self.visit)(&Field {
            meaning: block.meaning,
            kind,
            ..Field::new(Role::Data, &self.path, value, bytes)
        });
    }

    fn flush_zeros(&mut self, end: usize) {
        let zeros = self.slot.span(self.zeros_from..end).range();
        if !zeros.is_empty() {
            (self.visit)(&Field::new(Role::Derived, "zeros", Value::Null, zeros));
        }
    }
}

/// Builds a legacy file from fields.
#[derive(Default)]
pub(super) struct FileAssembler {
    file: LegacyFile,
    length: usize,
}

impl Assembler for FileAssembler {
    fn push(&mut self, field: &Field<'_>) -> Result<(), Error> {
        match (field.role, field.value) {
            (Role::Data, value) => {
                let element = Element::at(&field.path.parse()?)?;
                if element.bit.is_some() {
                    return Err(invalid!("expected a whole bit set, found one bit"));
                }
                self.file.put(element, value)
            }
            (_, Value::Int(length @ 0..)) if field.path == "length" => {
                self.length = usize::try_from(length).unwrap_or(usize::MAX);
                self.file.grow(self.length)
            }
            _ => Err(invalid!(
                "a legacy save's only encoding is its `length` in bytes"
            )),
        }
    }

    fn finish(self: Box<Self>) -> Result<Vec<u8>, Error> {
        let mut bytes = self.file.encode();
        // A file of odd length ends in half a word, whose absent half reads as 0.
        if bytes[self.length..] == [0] {
            bytes.pop();
        }
        Ok(bytes)
    }
}
