//! The one view that every format offers: its bytes, in order, as fields.
//!
//! The fields of any input, damaged or not, cover each of its bytes exactly once.
//!
//! ```
//! use savecheck_codec::{Value, tag};
//! let mut seen = Vec::new();
//! (tag::FORMAT.fields)(b"4 hp\0\099", &mut |field| {
//!     seen.push((field.path.to_owned(), field.value == Value::Int(99), field.span.len));
//! });
//! assert_eq!(seen, [("hp".to_owned(), true, 8)]);
//! ```

use std::fmt::{self, Display};
use std::ops::Range;

use crate::{Error, Span, text};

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

    /// The bytes, if it is text or a blob.
    pub fn bytes(self) -> Option<&'a [u8]> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }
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

impl<'a> From<&'a [u8]> for Value<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self::Bytes(bytes)
    }
}

/// What a field's bytes are for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    /// Part of the saved state.
    #[default]
    Data,
    /// A writer's choice that is needed to get the same bytes back, such as a name table.
    Encoding,
    /// Bytes that follow from the rest: a header, a count, a run of zeros.
    Derived,
    /// Bytes that could not be read.
    Unparsed,
}

/// A kind of thing that a game defines and a save refers to by number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Entity {
    Hero,
    Item,
    Attack,
    Map,
    Shop,
    Tag,
    Global,
}

impl Entity {
    /// `hero`, `item` and so on.
    pub fn name(self) -> &'static str {
        ["hero", "item", "attack", "map", "shop", "tag", "global"][self as usize]
    }
}

/// A run of bytes with one meaning.
#[derive(Debug, Clone, Copy, Default)]
pub struct Field<'a> {
    /// Such as `party/slot[3]/name`; in a TAG save, the entry's key. Always escaped.
    pub path: &'a str,
    /// The end of `path` that its parent's path does not hold.
    pub name: &'a str,
    /// How many fields enclose this one.
    pub depth: usize,
    /// The value. A TAG integer beyond 64 bits is given as its digits.
    pub value: Value<'a>,
    /// The string that a TAG entry holds beside its integer.
    pub string: Option<&'a [u8]>,
    /// Its own bytes, without those of the fields that it encloses.
    pub span: Span,
    /// What they are for.
    pub role: Role,
    /// Whether the value is a bit set or other blob, and no text.
    pub binary: bool,
    /// The game's thing that the value stands for.
    pub refers_to: Option<(Entity, i64)>,
    /// 0 for the field that a game uses. For another with the same name and key, which of them it
    /// is, from 1.
    pub twin: usize,
    /// In a damaged save: what had to be assumed to read the field, or why unparsed bytes cannot
    /// be vouched for. Always escaped.
    pub doubt: Option<&'a str>,
    /// What the spec says of it; may be empty.
    pub meaning: &'static str,
}

impl<'a> Field<'a> {
    pub(crate) fn new(role: Role, path: &'a str, value: Value<'a>, bytes: Range<usize>) -> Self {
        Self {
            path,
            name: path,
            value,
            span: bytes.into(),
            role,
            ..Self::default()
        }
    }
}

/// Receives fields in the order of their bytes.
pub type Visitor<'v> = &'v mut dyn FnMut(&Field<'_>);

/// Reports `bytes` as unparsed, unless there are none.
pub(crate) fn visit_unparsed(bytes: Range<usize>, visit: Visitor<'_>) {
    if !bytes.is_empty() {
        visit(&Field::new(Role::Unparsed, "unparsed", Value::Null, bytes));
    }
}

/// Builds a file from its [`Role::Data`] and [`Role::Encoding`] fields, given in order.
pub trait Assembler {
    /// Adds a field. Only `path`, `depth`, `value`, `string` and `role` are read. A `depth` other
    /// than 0 says that `path` is only the field's `name`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the format has no place for it.
    fn push(&mut self, field: &Field<'_>) -> Result<(), Error>;

    /// Encodes what was added.
    ///
    /// # Errors
    /// [`Error::Invalid`] if that passes one of the [limits](crate::limits).
    fn finish(self: Box<Self>) -> Result<Vec<u8>, Error>;
}

/// One step of a path: `name`, `name[key]`, and either with `#n` for the nth of that name and key.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// The node's or the field's name.
    pub name: Vec<u8>,
    /// The key of a keyed node, or an index.
    pub key: Option<i64>,
    /// Which of several equal siblings, from 1.
    pub nth: Option<usize>,
}

impl Step {
    /// The text of a step. `#1` is left out, unless nothing else would be left.
    pub(crate) fn show(name: &[u8], key: Option<i64>, nth: usize) -> impl Display {
        fmt::from_fn(move |f| {
            text::escape_also(name, b"/[#").fmt(f)?;
            if let Some(key) = key {
                write!(f, "[{key}]")?;
            }
            if nth > 1 || name.is_empty() {
                write!(f, "#{nth}")
            } else {
                Ok(())
            }
        })
    }

    /// Splits a path. The empty path has no steps.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a step is malformed.
    pub fn parse_path(path: &str) -> Result<Vec<Self>, Error> {
        path.split_terminator('/').map(Self::parse).collect()
    }

    pub(crate) fn parse(step: &str) -> Result<Self, Error> {
        let malformed = || {
            let step = text::printable(step);
            Error::Invalid(format!(
                "expected `name`, `name[key]` or `name#n`, found `{step}`"
            ))
        };
        let (rest, nth) = match step.split_once('#') {
            Some((rest, nth)) => (
                rest,
                Some(
                    nth.parse()
                        .ok()
                        .filter(|&nth| nth > 0)
                        .ok_or_else(malformed)?,
                ),
            ),
            None => (step, None),
        };
        let (name, key) = match rest.split_once('[') {
            Some((name, key)) => {
                let key = key.strip_suffix(']').and_then(|key| key.parse().ok());
                (name, Some(key.ok_or_else(malformed)?))
            }
            None => (rest, None),
        };
        Ok(Self {
            name: text::unescape(name)?,
            key,
            nth,
        })
    }
}

/// The numbers of the bits that are set, least significant first.
pub fn set_bits(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let used = bytes.iter().enumerate().filter(|(_, byte)| **byte != 0);
    used.flat_map(|(at, byte)| {
        (0..8)
            .filter(move |bit| byte >> bit & 1 != 0)
            .map(move |bit| at * 8 + bit)
    })
}
