//! A save's values, taken from its fields, so that the product's own comparison is not the judge.

use std::collections::BTreeMap;

use savecheck_codec::field::{FieldKind, Role};
use savecheck_codec::{Contents, Value, slot};

/// One value that can be read from a save.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Readable {
    /// In a slot, its file's name in lower case, unless that is a share of the state.
    pub(super) part: Option<String>,
    pub(super) path: String,
    pub(super) stored: Stored,
    /// The string of a TAG entry.
    pub(super) string: Option<Vec<u8>>,
}

/// An owned [`Value`] that can be ordered.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stored {
    Null,
    Int(i64),
    Key(i64),
    FloatBits(u64),
    Bytes(Vec<u8>),
}

/// Every value, in the order of its bytes.
pub(super) fn of(contents: &Contents) -> Vec<Readable> {
    let mut values = Vec::new();
    for part in contents.parts() {
        // The shares hold one tree between them, and a writer moves unknown nodes to their own share.
        let lump = part.name.and_then(slot::Lump::named);
        let is_share = lump.is_some_and(|lump| matches!(lump.content, slot::Content::Share));
        let name = part.name.filter(|_| !is_share).map(str::to_ascii_lowercase);
        // The manifest's sizes and checksums follow from the other files.
        // The fix bits follow from the state, and every writer puts in its own README.
        let is_named = |other: &str| {
            part.name
                .is_some_and(|name| name.eq_ignore_ascii_case(other))
        };
        if is_named(slot::MANIFEST) || is_named(slot::FIX_BITS) || is_named(slot::README) {
            continue;
        }
        part.fields(&mut |field| {
            // Each share repeats the containers above its own nodes.
            let is_container = field.kind == FieldKind::Container || field.path.is_empty();
            let is_repeated = is_share && is_container && field.value == Value::Null;
            if field.role != Role::Data || is_repeated {
                return;
            }
            let stored = match field.value {
                Value::Null => Stored::Null,
                Value::Int(key) if field.kind == FieldKind::Key => Stored::Key(key),
                Value::Int(int) => Stored::Int(int),
                Value::Float(float) => Stored::FloatBits(float.to_bits()),
                Value::Bytes(bytes) => Stored::Bytes(bytes.to_vec()),
            };
            values.push(Readable {
                part: name.clone(),
                path: field.path.to_owned(),
                stored,
                string: field.string.map(<[u8]>::to_vec),
            });
        });
    }
    values
}

/// The values that `old` has more often than `new`.
pub(super) fn missing<'a>(old: &'a [Readable], new: &[Readable]) -> Vec<&'a Readable> {
    let mut unmatched = BTreeMap::<&Readable, usize>::new();
    for value in new {
        *unmatched.entry(value).or_default() += 1;
    }
    let mut missing = Vec::new();
    for value in old {
        match unmatched.get_mut(value) {
            Some(count) if *count > 0 => *count -= 1,
            _ => missing.push(value),
        }
    }
    missing
}
