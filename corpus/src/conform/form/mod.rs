//! The JSON form of a save's values, which programs under test print and read.

mod difference;
mod expected;

use savecheck_codec::Value;
use serde_json::{Map, Value as Json, json};

pub(super) use difference::first_difference;

pub(super) use expected::{expected, of_data};

/// How much of a legacy file or a slot the form holds. For the other formats, both hold all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// A summary of each legacy game, or a slot's merged tree.
    Short,
    /// Also every legacy field, or the slot's other lumps.
    Full,
}

/// Each byte as the character with that code.
pub(super) fn text(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

pub(super) fn entry(key: &[u8], string: &[u8], int: &str) -> Json {
    json!({ "key": text(key), "string": text(string), "int": int })
}

pub(super) fn node(name: &[u8], value: Value<'_>, children: usize) -> Json {
    let mut node = Map::new();
    node.insert("name".into(), text(name).into());
    node.insert("children".into(), children.into());
    match value {
        Value::Null => None,
        Value::Int(int) => node.insert("int".into(), int.to_string().into()),
        Value::Float(float) => {
            let bits = format!("{:016x}", float.to_bits());
            node.insert("float".into(), bits.into())
        }
        Value::Bytes(bytes) => node.insert("string".into(), text(bytes).into()),
    };
    node.into()
}

/// A legacy field: a word is a number, and a text or a bit set is a string.
pub(super) fn legacy_field(value: Value<'_>) -> Json {
    match value {
        Value::Bytes(bytes) => text(bytes).into(),
        other => other.int().into(),
    }
}

/// An object with one key. Unlike `json!`, this does not copy a long list.
pub(super) fn object(key: &str, value: Json) -> Json {
    Map::from_iter([(key.to_owned(), value)]).into()
}
