//! A field's value, as the operations print it.

use std::borrow::Cow;
use std::fmt::{self, Display};

use savecheck_codec::Value;
use savecheck_codec::field::{Field, FieldKind};
use savecheck_codec::text::{escape, plural};
use serde::{Serialize, Serializer};

use crate::encode::{Float, Hex, Int, Shown};

/// A field's value. It displays in full, as `get` prints it and `set` takes it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Datum<'a> {
    /// A flag or a container is there.
    Present,
    /// One bit of a bit set.
    Bit(bool),
    /// An integer.
    Int(i64),
    /// A float.
    Float(f64),
    /// 8-bit text. A TAG integer beyond 64 bits is given as its digits.
    Text(Cow<'a, [u8]>),
    /// Bytes that are no text.
    Blob(Cow<'a, [u8]>),
}

impl<'a> Datum<'a> {
    pub(crate) fn new(value: Value<'a>, kind: FieldKind) -> Self {
        match (value, kind) {
            (Value::Null, _) => Self::Present,
            (Value::Int(int), _) => Self::Int(int),
            (Value::Float(float), _) => Self::Float(float),
            (Value::Bytes(bytes), FieldKind::Blob | FieldKind::Bits) => Self::Blob(bytes.into()),
            (Value::Bytes(bytes), _) => Self::Text(bytes.into()),
        }
    }

    pub(crate) fn of(field: &Field<'a>) -> Self {
        Self::new(field.value, field.kind)
    }

    /// A copy that borrows nothing.
    pub fn into_owned(self) -> Datum<'static> {
        match self {
            Self::Present => Datum::Present,
            Self::Bit(on) => Datum::Bit(on),
            Self::Int(int) => Datum::Int(int),
            Self::Float(float) => Datum::Float(float),
            Self::Text(text) => Datum::Text(text.into_owned().into()),
            Self::Blob(bytes) => Datum::Blob(bytes.into_owned().into()),
        }
    }

    /// The form for a sentence: text is quoted, and a long blob is only measured.
    pub(crate) fn quoted(&self, length: Length) -> impl Display {
        const LONGEST_BLOB: usize = 16;
        fmt::from_fn(move |f| match self {
            Self::Present => f.write_str("present"),
            Self::Text(text) if length == Length::Cut => Value::Bytes(text).fmt(f),
            Self::Text(text) => write!(f, "\"{}\"", escape(text)),
            Self::Blob(bytes) if bytes.len() > LONGEST_BLOB => plural(bytes.len(), "byte").fmt(f),
            other => other.fmt(f),
        })
    }
}

/// How much of a long text a sentence shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    Whole,
    Cut,
}

impl Display for Datum<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Present => f.write_str("true"),
            Self::Bit(on) => u8::from(*on).fmt(f),
            Self::Int(int) => int.fmt(f),
            Self::Float(float) => Value::Float(*float).fmt(f),
            Self::Text(text) => escape(text).fmt(f),
            Self::Blob(bytes) => Hex(bytes).fmt(f),
        }
    }
}

impl Serialize for Datum<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Present => to.serialize_bool(true),
            Self::Bit(on) => to.serialize_bool(*on),
            Self::Int(int) => Int(*int).serialize(to),
            Self::Float(float) => Float(*float).serialize(to),
            Self::Text(_) | Self::Blob(_) => Shown(self).serialize(to),
        }
    }
}
