//! What the parser makes of each stretch of a save, and the words for its doubts.
//!
//! A doubt is data until someone asks for its text, so that checking a save formats none.

use std::fmt::{self, Display};
use std::ops::Range;

use super::cell::{Cell, text_at};
use super::integer;
use crate::text::excerpt;

/// A stretch of a save. The pieces of any input cover each of its bytes once, in order.
#[derive(Debug, Clone)]
pub(super) enum Piece {
    Prefix(Range<usize>),
    /// An entry, with what had to be assumed to read it.
    Entry(Cell, Option<Assumption>),
    Unparsed(Range<usize>, Loss),
}

/// What the reading of an entry rests on.
#[derive(Debug, Clone, Copy)]
pub(super) enum Assumption {
    /// Its length is stale.
    Edited,
    /// Its length is stale, and would be right if the string were as long as the key.
    StringEdited,
    /// Its length is right but for leading zeros.
    PaddedLength,
    /// Either its length is stale or that of the entry before it is.
    SharedDigits,
    /// It follows damage, and nothing but its length shows where it starts.
    FollowsDamage,
}

impl Assumption {
    pub(super) fn describe(self, bytes: &[u8], cell: Cell) -> impl Display {
        let found = excerpt(&bytes[cell.length_range()]);
        let length = cell.true_length();
        fmt::from_fn(move |f| match self {
            Self::Edited => write!(
                f,
                "its length was {found} and is taken to be {length}, which assumes an edit by hand \
                 and not a lost or added byte"
            ),
            Self::StringEdited => write!(
                f,
                "its length was {found} and is taken to be {length}, and its key is not its string \
                 in lower case, which assumes an edit of its string by hand and not a lost or \
                 added byte"
            ),
            Self::PaddedLength => write!(
                f,
                "its length was {found} and is taken to be {length}, which assumes that the \
                 leading zeros are only padding"
            ),
            Self::SharedDigits => write!(
                f,
                "its length is taken to be {length}, which assumes that its key and its string are \
                 as they were meant, whether this entry or the one before it was changed"
            ),
            Self::FollowsDamage => write!(
                f,
                "it follows damaged bytes, and its length is taken to be the {length} at byte {}, \
                 which assumes that those digits are not part of a longer key",
                cell.start
            ),
        })
    }
}

/// Why some bytes give no entry.
#[derive(Debug, Clone, Copy)]
pub(super) enum Loss {
    /// The file as a whole is refused.
    Refused,
    ByteOrderMark,
    Padding,
    /// The entry ends where its length says, or else at `other_end`.
    TwoValues {
        cell: Cell,
        other_end: usize,
    },
    /// The entry's length is stale, and its key is not its string in lower case.
    KeyMismatch(Cell),
    /// The bytes cannot be read. `key` is where the first key in them starts, if they show one.
    Unreadable {
        cause: Cause,
        key: Option<usize>,
    },
}

/// What made some bytes unreadable.
#[derive(Debug, Clone, Copy)]
pub(super) enum Cause {
    BadInteger,
    Cut,
    Zeros,
    TextEditor,
    Unknown,
}

impl Loss {
    pub(super) fn describe(self, bytes: &[u8]) -> impl Display {
        fmt::from_fn(move |f| match self {
            Self::Refused => f.write_str("the file cannot be read as a TAG save"),
            Self::ByteOrderMark => f.write_str("a byte-order mark, which holds no entry"),
            Self::Padding => f.write_str("a line end or padding, which holds no entry"),
            Self::TwoValues { cell, other_end } => {
                let key = excerpt(&bytes[cell.key_range()]);
                let value = excerpt(&bytes[cell.integer_range()]);
                let other = &bytes[cell.integer as usize..other_end];
                write!(f, "the entry \"{key}\" is {value} or ")?;
                if other.is_empty() {
                    f.write_str("has no integer")?;
                } else if integer::read(other).is_none() {
                    write!(f, "the misspelt \"{}\"", excerpt(other))?;
                } else {
                    excerpt(other).fmt(f)?;
                }
                f.write_str(", and the bytes do not show which")
            }
            Self::KeyMismatch(cell) => write!(
                f,
                "the entry \"{}\", which reads as {}, has a wrong length and a key that is not its \
                 string \"{}\" in lower case, so it may be damaged inside",
                excerpt(&bytes[cell.key_range()]),
                excerpt(&bytes[cell.integer_range()]),
                excerpt(&bytes[cell.string_range()]),
            ),
            Self::Unreadable { cause, key } => {
                f.write_str(match cause {
                    Cause::BadInteger => "an integer is not a plain decimal number",
                    Cause::Cut => "the file is cut short, and whatever followed is gone",
                    Cause::Zeros => "zeros stand in place of the data",
                    Cause::TextEditor => "the bytes were rewritten as text",
                    Cause::Unknown => "the bytes cannot be read as entries",
                })?;
                let Some(key) = key else {
                    return Ok(());
                };
                let key = excerpt(text_at(bytes, key));
                write!(
                    f,
                    "; the loss starts with the entry whose key reads \"{key}\""
                )
            }
        })
    }
}
