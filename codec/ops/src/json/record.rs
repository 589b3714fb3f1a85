//! One field of an exported save.

use std::borrow::Cow;

use savecheck_codec::Value;
use savecheck_codec::field::{Assembler, Field, FieldKind, Role};
use savecheck_codec::text::latin1;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::encode::{Float, Hex, Int, LARGEST_EXACT_INT, Latin1, Shown};
use crate::paths::LONG_PATH;

/// The version of the exported form.
pub(super) const VERSION: i64 = 1;

/// A field on its way out.
pub(super) struct Exported<'f>(pub(super) &'f Field<'f>);

impl Serialize for Exported<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let field = self.0;
        let mut map = to.serialize_map(None)?;
        if field.role != Role::Data {
            map.serialize_entry("encoding", field.path)?;
        } else if field.path.len() > LONG_PATH && field.depth > 1 {
            map.serialize_entry("path", field.step)?;
            map.serialize_entry("depth", &field.depth)?;
        } else {
            map.serialize_entry("path", field.path)?;
        }
        match (field.value, field.kind) {
            // A keyed node's value is in its path.
            (Value::Null, _) | (_, FieldKind::Key) => {}
            (Value::Int(int), _) => map.serialize_entry("int", &Int(int))?,
            (Value::Float(float), _) => map.serialize_entry("float", &Float(float))?,
            // Beside a string, bytes are the digits of a TAG integer that is beyond 64 bits.
            (Value::Bytes(digits), _) if field.string.is_some() => {
                map.serialize_entry("int", &Shown(Latin1(digits)))?;
            }
            (Value::Bytes(bytes), FieldKind::Blob | FieldKind::Bits) => {
                map.serialize_entry("hex", &Shown(Hex(bytes)))?;
            }
            (Value::Bytes(text), _) => map.serialize_entry("text", &Shown(Latin1(text)))?,
        }
        if let Some(string) = field.string {
            map.serialize_entry("string", &Shown(Latin1(string)))?;
        }
        map.end()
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
    pub(super) path: Option<Cow<'a, str>>,
    encoding: Option<Cow<'a, str>>,
    depth: Option<usize>,
    int: Option<Number>,
    float: Option<Number>,
    text: Option<Cow<'a, str>>,
    hex: Option<Cow<'a, str>>,
    string: Option<Cow<'a, str>>,
}

/// A number, or a string that stands for one.
pub(super) enum Number {
    Plain(serde_json::Number),
    Quoted(String),
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        // Taken as raw text first, so that a huge array in its place is never built.
        let raw = <&serde_json::value::RawValue>::deserialize(from)?.get();
        let number = serde_json::from_str(raw).map(Self::Plain);
        let either = number.or_else(|_| serde_json::from_str(raw).map(Self::Quoted));
        either.map_err(|_| serde::de::Error::custom("expected a number"))
    }
}

impl Number {
    pub(super) fn to_int(&self) -> Option<i64> {
        match self {
            Self::Quoted(digits) => digits.parse().ok(),
            Self::Plain(number) => number.as_i64().or_else(|| {
                // Some tools write 1000 as 1e3 or 1000.0.
                let float = number.as_f64()?;
                let is_exact = float.fract() == 0.0 && float.abs() <= LARGEST_EXACT_INT as f64;
                is_exact.then_some(float as i64)
            }),
        }
    }

    fn to_float(&self) -> Option<f64> {
        match self {
            Self::Plain(number) => number.as_f64(),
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
