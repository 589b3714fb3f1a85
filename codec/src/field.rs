//! The one view that every format offers: its bytes, in order, as fields.
//!
//! The fields of any input, damaged or not, cover each of its bytes exactly once.
//!
//! ```
//! use savecheck_codec::{Contents, Value};
//! let save = Contents::detect(b"4 hp\0\099".to_vec(), "game_save_1.dat")?;
//! let mut seen = Vec::new();
//! save.parts()[0].fields(&mut |field| {
//!     seen.push((field.path.to_owned(), field.value == Value::Int(99), field.span.len));
//! });
//! assert_eq!(seen, [("hp".to_owned(), true, 8)]);
//! # Ok::<(), savecheck_codec::Error>(())
//! ```

use std::ops::Range;

use crate::error::Error;
use crate::finding::Span;
use crate::id::Reference;
use crate::value::Value;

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

/// How a field's value is to be understood.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldKind {
    /// A number or text.
    #[default]
    Plain,
    /// No value: the field is there to hold others.
    Container,
    /// No value: that the field is there means true.
    Flag,
    /// An integer that tells the field from its siblings, and that its path shows in brackets.
    Key,
    /// Bytes that are no text.
    Blob,
    /// Bytes whose bits are each a value, least significant first.
    Bits,
}

/// A run of bytes with one meaning.
#[derive(Debug, Clone, Copy, Default)]
pub struct Field<'a> {
    /// Such as `party/slot[3]/name`; in a TAG save, the entry's key. Always escaped.
    pub path: &'a str,
    /// The end of `path` that its parent's path does not hold, such as `slot[3]`.
    pub step: &'a str,
    /// The start of `step`, without a key or a `#n`.
    pub name: &'a str,
    /// How many fields enclose this one.
    pub depth: usize,
    /// Whether the next field is inside this one.
    pub has_children: bool,
    /// Twins are siblings with the same name and key, of which a game uses only one. This is 0 for
    /// that one, and for a field with no twin. For any other it is its place among them, from 1.
    pub twin: usize,
    /// The value. A TAG integer beyond 64 bits is given as its digits.
    pub value: Value<'a>,
    /// The string that a TAG entry holds beside its integer.
    pub string: Option<&'a [u8]>,
    /// Its own bytes, without those of the fields that it encloses.
    pub span: Span,
    /// What they are for.
    pub role: Role,
    /// How the value is to be understood.
    pub kind: FieldKind,
    /// What the value stands for in the game.
    pub reference: Option<Reference>,
    /// In a damaged save: what had to be assumed to read the field, or why unparsed bytes cannot
    /// be vouched for. Always escaped.
    pub doubt: Option<&'a str>,
    /// What the spec says of it; may be empty.
    pub meaning: &'static str,
}

impl<'a> Field<'a> {
    /// A field that no other encloses.
    pub(crate) fn new(role: Role, path: &'a str, value: Value<'a>, bytes: Range<usize>) -> Self {
        Self {
            path,
            step: path,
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
    /// than 0 says that `path` is only the field's `step`.
    ///
    /// # Errors
    /// If the format has no place for it.
    fn push(&mut self, field: &Field<'_>) -> Result<(), Error>;

    /// Encodes what was added.
    ///
    /// # Errors
    /// [`Error::Invalid`] if that passes one of the [limits](crate::limits).
    fn finish(self: Box<Self>) -> Result<Vec<u8>, Error>;
}
