//! One field of an exported save.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};
use std::ops::Deref;

use savecheck_codec::Value;
use savecheck_codec::field::{Assembler, Field, FieldKind, Role};
use savecheck_codec::text::latin1;
use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize};

use crate::encode::{
    Float, Hex, Int, LARGEST_EXACT_INT, Latin1, Shown, write_json, write_latin1, write_text,
};
use crate::paths::LONG_PATH;

/// The version of the exported form.
pub(super) const VERSION: i64 = 1;

/// Writes a field. Its keys need no escapes, and a serializer's search for some would take most of
/// the time.
pub(super) fn write_field(out: &mut impl Write, field: &Field<'_>) -> io::Result<()> {
    if field.role != Role::Data {
        out.write_all(br#"{"encoding":"#)?;
        write_text(out, field.path)?;
    } else if field.path.len() > LONG_PATH && field.depth > 1 {
        out.write_all(br#"{"path":"#)?;
        write_text(out, field.step)?;
        write_entry(out, r#","depth":"#, field.depth)?;
    } else {
        out.write_all(br#"{"path":"#)?;
        write_text(out, field.path)?;
    }
    match (field.value, field.kind) {
        // A keyed node's value is in its path.
        (Value::Null, _) | (_, FieldKind::Key) => {}
        (Value::Int(int), _) => write_entry(out, r#","int":"#, Int(int))?,
        (Value::Float(float), _) => write_entry(out, r#","float":"#, Float(float))?,
        // Beside a string, bytes are the digits of a TAG integer that is beyond 64 bits.
        (Value::Bytes(digits), _) if field.string.is_some() => {
            write_entry(out, r#","int":"#, Shown(Latin1(digits)))?;
        }
        (Value::Bytes(bytes), FieldKind::Blob | FieldKind::Bits) => {
            write_entry(out, r#","hex":"#, Shown(Hex(bytes)))?;
        }
        (Value::Bytes(text), _) => {
            out.write_all(br#","text":"#)?;
            write_latin1(out, text)?;
        }
    }
    if let Some(string) = field.string {
        out.write_all(br#","string":"#)?;
        write_latin1(out, string)?;
    }
    out.write_all(b"}")
}

#[inline]
fn write_entry(out: &mut impl Write, key: &str, value: impl Serialize) -> io::Result<()> {
    out.write_all(key.as_bytes())?;
    write_json(out, &value)
}

/// Text that is borrowed from the JSON unless it has an escape.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// A field on its way in. It has `path` or `encoding`, and at most one of `int`, `float`, `text`
/// and `hex`.
#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a field: an object with `path` or `encoding`"
)]
pub(super) struct Imported<'a> {
    #[serde(borrow)]
    pub(super) path: Option<Text<'a>>,
    encoding: Option<Text<'a>>,
    depth: Option<usize>,
    int: Option<Number>,
    float: Option<Number>,
    text: Option<Text<'a>>,
    hex: Option<Text<'a>>,
    string: Option<Text<'a>>,
}

/// A number, or a string that stands for one.
pub(super) enum Number {
    Int(i64),
    Float(f64),
    Quoted(String),
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        // An untagged enum would build a huge array in its place before it refused it.
        from.deserialize_any(NumberVisitor)
    }
}

struct NumberVisitor;

impl Visitor<'_> for NumberVisitor {
    type Value = Number;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_i64<E>(self, int: i64) -> Result<Number, E> {
        Ok(Number::Int(int))
    }

    fn visit_u64<E>(self, int: u64) -> Result<Number, E> {
        Ok(i64::try_from(int).map_or(Number::Float(int as f64), Number::Int))
    }

    fn visit_f64<E>(self, float: f64) -> Result<Number, E> {
        Ok(Number::Float(float))
    }

    fn visit_str<E>(self, text: &str) -> Result<Number, E> {
        Ok(Number::Quoted(text.into()))
    }
}

impl Number {
    pub(super) fn to_int(&self) -> Option<i64> {
        match self {
            Self::Quoted(digits) => digits.parse().ok(),
            Self::Int(int) => Some(*int),
            // Some tools write 1000 as 1e3 or 1000.0.
            Self::Float(float) => {
                let is_exact = float.fract() == 0.0 && float.abs() <= LARGEST_EXACT_INT as f64;
                is_exact.then_some(*float as i64)
            }
        }
    }

    fn to_float(&self) -> Option<f64> {
        match self {
            Self::Int(int) => Some(*int as f64),
            Self::Float(float) => Some(*float),
            Self::Quoted(text) => {
                let bits = u64::from_str_radix(text.strip_prefix("0x")?, 16).ok()?;
                Some(f64::from_bits(bits))
            }
        }
    }
}

impl Imported<'_> {
    /// Adds the field to a file, or says what is wrong with it.
    pub(super) fn push(&self, assembler: &mut dyn Assembler) -> Result<(), String> {
        let (role, path) = match (&self.path, &self.encoding) {
            (Some(path), None) => (Role::Data, path),
            (None, Some(encoding)) => (Role::Encoding, encoding),
            _ => return Err("expected either `path` or `encoding`".into()),
        };
        let string = self.string.as_deref().map(latin1).transpose();
        let string = string.map_err(|error| error.to_string())?;
        let mut buffer = Vec::new();
        let field = Field {
            path,
            depth: self.depth.unwrap_or(0),
            value: self.value(&mut buffer)?,
            string: string.as_deref(),
            role,
            ..Field::default()
        };
        assembler.push(&field).map_err(|error| error.to_string())
    }

    /// Bytes are put into `buffer`.
    fn value<'b>(&self, buffer: &'b mut Vec<u8>) -> Result<Value<'b>, String> {
        *buffer = match (&self.int, &self.float, &self.text, &self.hex) {
            (None, None, None, None) => return Ok(Value::Null),
            // A TAG integer can be of any length.
            (Some(Number::Quoted(digits)), None, None, None) if self.string.is_some() => {
                digits.as_bytes().to_vec()
            }
            (Some(int), None, None, None) => {
                let problem = "expected a whole number of 64 bits at most in `int`";
                return Ok(Value::Int(int.to_int().ok_or(problem)?));
            }
            (None, Some(float), None, None) => {
                let problem = "expected a number, or \"0x\" and its bits, in `float`";
                return Ok(Value::Float(float.to_float().ok_or(problem)?));
            }
            (None, None, Some(text), None) => latin1(text).map_err(|error| error.to_string())?,
            (None, None, None, Some(digits)) => {
                hex::decode(&**digits).map_err(|_| "expected pairs of hex digits in `hex`")?
            }
            _ => return Err("expected only one of `int`, `float`, `text` and `hex`".into()),
        };
        Ok(Value::Bytes(buffer))
    }
}
