//! The values that saves hold.

use std::fmt::{self, Display};

use crate::text;

/// The value of a field or of a RELOAD node.
#[derive(Debug, Clone, Copy, Default)]
pub enum Value<'a> {
    /// No value.
    #[default]
    Null,
    /// An integer, whatever its stored width.
    Int(i64),
    /// A float. Values compare by their bits, so a NaN equals itself.
    Float(f64),
    /// 8-bit text or a blob.
    Bytes(&'a [u8]),
}

impl<'a> Value<'a> {
    /// The integer, if it is one.
    pub fn int(self) -> Option<i64> {
        match self {
            Self::Int(int) => Some(int),
            _ => None,
        }
    }

    /// The integer that the engine reads from it with nothing lost: an integer, a whole float, or
    /// text that is the digits of one.
    #[inline]
    pub fn exact_int(self) -> Option<i64> {
        match self {
            Self::Int(int) => Some(int),
            Self::Null => None,
            // The engine keeps 32 bits, so a longer number is not read as it stands.
            Self::Float(float) => {
                let int = float as i32;
                (f64::from(int) == float).then_some(int.into())
            }
            Self::Bytes(bytes) => int_in_text(bytes).map(i64::from),
        }
    }

    /// The float that the engine reads from it: a float, an integer, or text that is a number.
    pub fn exact_float(self) -> Option<f64> {
        match self {
            Self::Float(float) => Some(float),
            Self::Int(int) => Some(int as f64),
            Self::Null => None,
            Self::Bytes(bytes) => {
                let float: f64 = str::from_utf8(bytes).ok()?.parse().ok()?;
                // Words such as "inf" are numbers to Rust, but not in every build of the engine.
                float.is_finite().then_some(float)
            }
        }
    }

    /// The float, if it is one.
    pub fn float(self) -> Option<f64> {
        match self {
            Self::Float(float) => Some(float),
            _ => None,
        }
    }

    /// The bytes, if it is text or a blob.
    pub fn bytes(self) -> Option<&'a [u8]> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }
}

#[cold]
fn int_in_text(text: &[u8]) -> Option<i32> {
    str::from_utf8(text).ok()?.parse().ok()
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value<'_> {}

/// A short form for messages: text is quoted, escaped and cut.
impl Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("no value"),
            Self::Int(int) => int.fmt(f),
            Self::Float(float) => write!(f, "{float:?}"),
            Self::Bytes(bytes) => write!(f, "\"{}\"", text::excerpt(bytes)),
        }
    }
}

impl From<i64> for Value<'_> {
    fn from(int: i64) -> Self {
        Self::Int(int)
    }
}

impl From<i32> for Value<'_> {
    fn from(int: i32) -> Self {
        Self::Int(int.into())
    }
}

impl From<f64> for Value<'_> {
    fn from(float: f64) -> Self {
        Self::Float(float)
    }
}

impl<'a, const N: usize> From<&'a [u8; N]> for Value<'a> {
    fn from(bytes: &'a [u8; N]) -> Self {
        Self::Bytes(bytes)
    }
}

impl<'a> From<&'a [u8]> for Value<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self::Bytes(bytes)
    }
}

/// A value on its way into a save. Setters take anything that converts to one.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum NewValue<'a> {
    /// A number, bytes or nothing, stored as it is.
    Stored(Value<'a>),
    /// Text, stored as Latin-1. Any other character is refused.
    Text(&'a str),
    /// The state of a flag or a bit.
    Switch(bool),
}

impl<'a, T: Into<Value<'a>>> From<T> for NewValue<'a> {
    fn from(value: T) -> Self {
        Self::Stored(value.into())
    }
}

impl<'a> From<&'a str> for NewValue<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl From<bool> for NewValue<'_> {
    fn from(on: bool) -> Self {
        Self::Switch(on)
    }
}

/// A short form for messages.
impl Display for NewValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stored(value) => value.fmt(f),
            Self::Text(text) => write!(f, "\"{}\"", text::printable(text)),
            Self::Switch(on) => on.fmt(f),
        }
    }
}
