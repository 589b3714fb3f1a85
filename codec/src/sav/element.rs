//! From a path such as `slot[0]/hero_name[2]` to its words, and back.

use std::ops::Range;

use super::layout::{self, Block, Shape, WORD_BITS};
use crate::error::Error;
use crate::path::{Path, Step};
use crate::schema::Kind;

/// One word of an element, for when the element cannot be shown whole.
pub(super) static RAW_WORD: Block = Block {
    stride: 1,
    name: "word",
    word: 0,
    count: 1,
    shape: Shape::Word,
    meaning: "",
};

/// One element of a block: a word, a text, a number or a bit set.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Element {
    pub(crate) slot: usize,
    /// Its first word, from the slot's start.
    pub(crate) word: usize,
    pub(crate) block: &'static Block,
    /// Set if only this bit of a bit set is meant.
    pub(crate) bit: Option<usize>,
}

/// What a legacy file holds at one of its own paths.
///
/// # Errors
/// [`Error::UnknownPath`] if the layout has no such element.
pub fn kind_of(path: &Path) -> Result<Kind, Error> {
    let element = Element::at(path)?;
    Ok(match element.block.shape {
        Shape::Bits(_) if element.bit.is_some() => Kind::Bit,
        Shape::Bits(_) => Kind::Bits,
        Shape::Text(_) => Kind::Text,
        Shape::Word | Shape::Number(_) | Shape::Record(_) => Kind::Int,
    })
}

impl Element {
    pub(crate) fn at(path: &Path) -> Result<Self, Error> {
        Self::find(&path.steps).ok_or_else(|| Error::UnknownPath(path.to_string()))
    }

    fn find(steps: &[Step]) -> Option<Self> {
        let (first, mut steps) = steps.split_first()?;
        let slot = usize::try_from(first.key?).ok()?;
        if first.name != b"slot" {
            return None;
        }
        let mut blocks = layout::SLOT;
        let mut word = 0;
        loop {
            let (step, rest) = steps.split_first()?;
            let is_named = |block: &&Block| block.name.as_bytes() == step.name;
            let block = blocks.iter().find(is_named)?;
            // In a block of one bit set, the brackets hold a bit and not an index.
            let is_one_bit_set = block.count == 1 && matches!(block.shape, Shape::Bits(_));
            let mut bit = None;
            if is_one_bit_set && step.key.is_some() {
                bit = Some(index(step, WORD_BITS * block.stride())?);
                word += block.word;
            } else {
                word += block.at(index(step, block.count)?);
            }
            let element = Self {
                slot,
                word,
                block,
                bit,
            };
            let Shape::Record(parts) = block.shape else {
                return element.narrowed_to(rest);
            };
            blocks = parts;
            steps = rest;
        }
    }

    /// The element itself or, given a step `word[n]`, one of its words.
    fn narrowed_to(self, steps: &[Step]) -> Option<Self> {
        let has_words = self.bit.is_none() && !matches!(self.block.shape, Shape::Word);
        match steps {
            [] => Some(self),
            [step] if has_words && step.name == RAW_WORD.name.as_bytes() => Some(Self {
                word: self.word + index(step, self.block.stride())?,
                block: &RAW_WORD,
                ..self
            }),
            _ => None,
        }
    }

    /// The element that holds a word of a slot, with its path.
    pub(crate) fn holding(slot: usize, word: usize) -> Option<(Self, String)> {
        let mut path = format!("slot[{slot}]");
        let mut blocks = layout::SLOT;
        let mut start = 0;
        loop {
            let block = blocks.iter().find(|block| word - start < block.end())?;
            let index = (word - start - block.word) / block.stride();
            path.push('/');
            block.push_step(&mut path, index);
            start += block.at(index);
            if let Shape::Record(parts) = block.shape {
                blocks = parts;
                continue;
            }
            let element = Self {
                slot,
                word: start,
                block,
                bit: None,
            };
            return Some((element, path));
        }
    }

    pub(crate) fn words(self) -> Range<usize> {
        self.word..self.word + self.block.stride()
    }
}

/// Which of `count` elements a step means. The only one needs no brackets.
fn index(step: &Step, count: usize) -> Option<usize> {
    let index = match step.key {
        None if count == 1 => 0,
        key => usize::try_from(key?).ok()?,
    };
    let has_no_twin = step.nth.is_none_or(|nth| nth == 1);
    (index < count && has_no_twin).then_some(index)
}
