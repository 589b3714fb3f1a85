//! A legacy file as fields such as `slot[0]/hero_stats[2]/cur[0]`, and back.

use std::fmt::Write;

use super::layout::{self, Block, Shape};
use super::{LegacyFile, LegacySlot, slots};
use crate::error::invalid;
use crate::field::{Assembler, Field, Role, Step, Visitor};
use crate::{Error, Value, text};

/// One word of an element that cannot be shown whole.
static RAW_WORD: Block = Block {
    name: "word",
    word: 0,
    count: 1,
    shape: Shape::Word,
    meaning: "",
};

pub(super) fn fields(bytes: &[u8], visit: Visitor<'_>) {
    visit(&Field::new(
        Role::Encoding,
        "length",
        Value::Int(bytes.len() as i64),
        0..0,
    ));
    for slot in slots(bytes) {
        let mut walk = Walk {
            slot,
            path: format!("slot[{}]/", slot.index()),
            zeros_from: 0,
            visit,
        };
        walk.blocks(layout::SLOT, 0);
        walk.flush_zeros(layout::SLOT_WORDS);
    }
}

/// Elements that are all zeros, which most are, are not listed but summed up in runs.
struct Walk<'a, 'v> {
    slot: LegacySlot<'a>,
    path: String,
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
                if self.slot.is_zero(words.clone()) {
                    continue;
                }
                block.push_step(&mut self.path, index);
                let bytes = self.slot.bytes(words.clone());
                let text: Vec<_> = self.slot.text(words.clone()).collect();
                let is_whole = bytes.len() == 2 * words.len();
                let is_clean_text = self.slot.is_zero(words.start + text.len()..words.end);
                match block.shape {
                    Shape::Record(parts) => {
                        self.path.push('/');
                        self.blocks(parts, words.start);
                    }
                    Shape::Bits(_) if is_whole => self.emit(block, words, bytes.into()),
                    Shape::Text(_) | Shape::Number(_) if is_whole && is_clean_text => {
                        self.emit(block, words, text[..].into());
                    }
                    Shape::Word => self.emit_word(block, words.start),
                    _ => self.emit_raw_words(block, words),
                }
                self.path.truncate(path_len);
            }
        }
    }

    fn emit_raw_words(&mut self, block: &'static Block, words: std::ops::Range<usize>) {
        let path_len = self.path.len();
        for (index, word) in words.enumerate() {
            if self.slot.word(word) != 0 {
                let _ = write!(self.path, "/{}[{index}]", RAW_WORD.name);
                self.emit_word(block, word);
                self.path.truncate(path_len);
            }
        }
    }

    fn emit_word(&mut self, block: &'static Block, word: usize) {
        self.emit(
            block,
            word..word + 1,
            Value::Int(self.slot.word(word).into()),
        );
    }

    fn emit(&mut self, block: &'static Block, words: std::ops::Range<usize>, value: Value<'_>) {
        self.flush_zeros(words.start);
        self.zeros_from = words.end;
        let field = Field::new(Role::Data, &self.path, value, self.slot.span(words).range());
        let binary = matches!(block.shape, Shape::Bits(_));
        (self.visit)(&Field {
            meaning: block.meaning,
            binary,
            ..field
        });
    }

    fn flush_zeros(&mut self, end: usize) {
        let span = self.slot.span(self.zeros_from..end);
        if span.len > 0 {
            (self.visit)(&Field::new(
                Role::Derived,
                "zeros",
                Value::Null,
                span.range(),
            ));
        }
    }
}

/// The slot, the first word and the block of the element at a path such as `slot[0]/hero_name[2]`.
///
/// # Errors
/// [`Error::Invalid`] if the layout has no such element.
pub fn resolve(path: &str) -> Result<(usize, usize, &'static Block), Error> {
    let unknown = || invalid!("a legacy save has no field `{}`", text::printable(path));
    let index = |step: &Step, count: usize| match step.key {
        None if count == 1 => Some(0),
        key => usize::try_from(key?).ok().filter(|&index| index < count),
    };
    let steps = Step::parse_path(path)?;
    let (first, steps) = steps
        .split_first()
        .filter(|(first, _)| first.name == b"slot")
        .ok_or_else(unknown)?;
    let slot = index(first, usize::MAX).ok_or_else(unknown)?;
    let (mut word, mut found): (usize, Option<&'static Block>) = (0, None);
    for step in steps {
        let parts = match found.map(|block| block.shape) {
            None => layout::SLOT,
            Some(Shape::Record(parts)) => parts,
            Some(Shape::Word) => return Err(unknown()),
            Some(_) => {
                let words = found.map_or(0, Block::stride);
                word += index(step, words)
                    .filter(|_| step.name == b"word")
                    .ok_or_else(unknown)?;
                found = Some(&RAW_WORD);
                continue;
            }
        };
        let block = parts
            .iter()
            .find(|block| block.name.as_bytes() == step.name)
            .ok_or_else(unknown)?;
        word += block.at(index(step, block.count).ok_or_else(unknown)?);
        found = Some(block);
    }
    let block = found
        .filter(|block| !matches!(block.shape, Shape::Record(_)))
        .ok_or_else(unknown)?;
    Ok((slot, word, block))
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
                let (slot, word, block) = resolve(field.path)?;
                self.file.set(slot, word, block, value)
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
