//! A legacy file as a list of fields, in which only what is not 0 has a path.

use std::ops::Range;

use super::at::SLOT_WORDS;
use super::layout::{Element, Shape};
use super::slot::{Slot, slots};
use crate::reference::Value;

/// What a field holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// The length of the file, which has no bytes of its own.
    Length,
    /// A run of zeros.
    Zeros,
    /// A word or a text.
    Plain,
    /// A bit set whose bits have paths.
    Bits,
    /// Any other bit set.
    Blob,
}

/// A run of bytes with one meaning.
#[derive(Debug, Clone, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Field {
    pub path: String,
    pub value: Value,
    pub bytes: Range<usize>,
    pub content: Content,
    pub meaning: &'static str,
}

/// The fields of any file, in the order of their bytes.
pub fn fields(file: &[u8]) -> Vec<Field> {
    let mut fields = vec![Field {
        path: "length".into(),
        value: Value::Int(file.len() as i64),
        bytes: 0..0,
        content: Content::Length,
        meaning: "",
    }];
    for slot in slots(file) {
        let mut covered = slot.start();
        for word in slot.used_words(0..SLOT_WORDS) {
            if slot.start() + 2 * word >= covered {
                let field = field_holding(slot, word);
                fields.extend(zeros(covered..field.bytes.start));
                covered = field.bytes.end;
                fields.push(field);
            }
        }
        fields.extend(zeros(covered..slot.start() + slot.bytes.len()));
    }
    fields
}

fn zeros(bytes: Range<usize>) -> Option<Field> {
    (!bytes.is_empty()).then(|| Field {
        path: "zeros".into(),
        value: Value::Null,
        bytes,
        content: Content::Zeros,
        meaning: "",
    })
}

/// A whole element if its value gives its words back, and otherwise the one word.
fn field_holding(slot: Slot<'_>, word: usize) -> Field {
    let element = Element::holding(word);
    let block = element.block();
    let words = element.words.clone();
    let mut field = Field {
        path: element.path(slot.number),
        value: slot.word(word).into(),
        bytes: slot.span(words.clone()),
        content: Content::Plain,
        meaning: block.meaning,
    };
    let is_whole = slot.has(words.clone());
    match block.shape {
        Shape::Word => {}
        Shape::Bits if is_whole => {
            field.value = slot.bytes_of(words).into();
            field.content = match block.count {
                1 => Content::Bits,
                _ => Content::Blob,
            };
        }
        Shape::Text | Shape::Number if is_whole && is_plain_text(slot, words.clone()) => {
            field.value = Value::Bytes(slot.text(words));
        }
        _ => {
            field.path += &format!("/word[{}]", word - words.start);
            field.bytes = slot.span(word..word + 1);
        }
    }
    field
}

/// Characters, and then only zeros.
fn is_plain_text(slot: Slot<'_>, words: Range<usize>) -> bool {
    let values = words.map(|word| slot.word(word));
    let mut padding = values.skip_while(|value| (1..=255).contains(value));
    padding.all(|value| value == 0)
}
