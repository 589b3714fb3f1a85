//! A value as a user types it, read as what its place holds.

use savecheck_codec::schema::Kind;
use savecheck_codec::text::unescape;
use savecheck_codec::{NewValue, Value};

use crate::error::Error;

/// A value that was read from text.
pub(crate) enum Typed {
    Int(i64),
    Float(f64),
    Bytes(Vec<u8>),
    Switch(bool),
}

impl Typed {
    pub(crate) fn parse(text: &str, kind: Kind) -> Result<Self, Error> {
        let expected = |what| Error::bad_value(what, text);
        Ok(match kind {
            Kind::Int => Self::Int(text.parse().map_err(|_| expected("an integer"))?),
            Kind::Float => Self::Float(text.parse().map_err(|_| expected("a number"))?),
            Kind::Blob | Kind::Bits => {
                Self::Bytes(hex::decode(text).map_err(|_| expected("pairs of hex digits"))?)
            }
            Kind::Bit => Self::Switch(switch(text).ok_or_else(|| expected("1 or 0 for a bit"))?),
            Kind::Flag => {
                Self::Switch(switch(text).ok_or_else(|| expected("true or false for a flag"))?)
            }
            Kind::Container | Kind::Key if switch(text) == Some(true) => Self::Switch(true),
            Kind::Container | Kind::Key => {
                return Err(expected(
                    "no value, since this node only holds others; `get` lists their paths",
                ));
            }
            _ => Self::Bytes(unescape(text)?),
        })
    }

    pub(crate) fn as_new_value(&self) -> NewValue<'_> {
        match self {
            Self::Int(int) => (*int).into(),
            Self::Float(float) => (*float).into(),
            Self::Bytes(bytes) => bytes[..].into(),
            Self::Switch(on) => (*on).into(),
        }
    }
}

fn switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "true" | "on" => Some(true),
        "0" | "false" | "off" => Some(false),
        _ => None,
    }
}

/// What a node that no schema knows is taken to hold: what it holds now, or else what the text
/// looks like.
pub(crate) fn guess_kind(old: Option<Value<'_>>, text: &str) -> Kind {
    match old.unwrap_or_default() {
        Value::Int(_) => Kind::Int,
        Value::Float(_) => Kind::Float,
        Value::Null if text.parse::<i64>().is_ok() => Kind::Int,
        Value::Null if ["true", "false"].contains(&text) => Kind::Flag,
        Value::Null | Value::Bytes(_) => Kind::Text,
    }
}

/// Refuses to take as text what the format fixes as something else.
pub(crate) fn require_text(kind: Option<Kind>, path: &str) -> Result<(), Error> {
    match kind {
        None | Some(Kind::Text | Kind::Any) => Ok(()),
        Some(_) => Err(Error::no_string(path)),
    }
}
