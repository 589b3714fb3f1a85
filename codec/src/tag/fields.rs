//! A save as fields, and the way back.

use std::fmt::{Display, Write};

use super::cell::{Cell, Entry, PREFIX, header_at, string_and_integer};
use super::dictionary::Dictionary;
use super::integer;
use super::parse::parse;
use super::piece::Piece;
use super::twins::Twins;
use crate::error::invalid;
use crate::field::{Assembler, Field, Role, Visitor};
use crate::segment::{self, Segment, SegmentKind};
use crate::{Error, Value, text};

pub(super) fn fields(bytes: &[u8], visit: Visitor<'_>) {
    let mut twins = Twins::of(bytes);
    let mut path = String::new();
    let mut doubt = String::new();
    parse(bytes, |piece, _| match piece {
        Piece::Prefix(span) => visit(&Field::new(Role::Encoding, "prefix", PREFIX.into(), span)),
        Piece::Entry(cell, assumption) => {
            let path = escape_into(&mut path, &bytes[cell.key_range()]);
            let assumption = assumption.map(|assumption| assumption.describe(bytes, cell));
            visit(&Field {
                string: Some(&bytes[cell.string_range()]),
                twin: twins.number(cell),
                doubt: assumption.map(|text| write_into(&mut doubt, text)),
                ..Field::new(Role::Data, path, value(bytes, cell), cell.range())
            });
        }
        Piece::Unparsed(span, loss) => visit(&Field {
            doubt: Some(write_into(&mut doubt, loss.describe(bytes))),
            ..Field::new(Role::Unparsed, "unparsed", Value::Null, span)
        }),
    });
}

/// Divides an entry. It gives nothing for one whose length is no number.
pub(super) fn segments(own: &[u8]) -> Vec<Segment> {
    let Some(header) = header_at(own, 0) else {
        return Vec::new();
    };
    let Some((string, integer)) = string_and_integer(own, header.key) else {
        return Vec::new();
    };
    segment::ending_at(&[
        (SegmentKind::Length, header.key),
        (SegmentKind::Key, string),
        (SegmentKind::String, integer),
        (SegmentKind::Integer, own.len()),
    ])
}

fn value(bytes: &[u8], cell: Cell) -> Value<'_> {
    if cell.value != integer::LONG {
        return cell.value.into();
    }
    let spelling = &bytes[cell.integer_range()];
    integer::read_i64(spelling).map_or(Value::Bytes(spelling), Value::Int)
}

fn escape_into<'b>(buffer: &'b mut String, key: &[u8]) -> &'b str {
    // An escape takes four bytes. A buffer that doubled its way to a huge key would take eight.
    let most = 4 * key.len();
    if buffer.capacity() < most {
        *buffer = String::new();
        buffer.reserve_exact(most);
    }
    write_into(buffer, text::escape(key))
}

fn write_into(buffer: &mut String, text: impl Display) -> &str {
    buffer.clear();
    // Writing to a string cannot fail.
    let _ = write!(buffer, "{text}");
    buffer
}

impl Assembler for Dictionary {
    fn push(&mut self, field: &Field<'_>) -> Result<(), Error> {
        if field.role != Role::Data {
            if field.path != "prefix" || field.value != Value::Bytes(PREFIX) {
                return Err(invalid!(
                    "a TAG save's only encoding is the `prefix` ASSBF1.0"
                ));
            }
            self.prefix = true;
            return Ok(());
        }
        let integer = match field.value {
            Value::Int(integer) => integer.into(),
            Value::Bytes(digits) => String::from_utf8_lossy(digits).parse()?,
            other => return Err(invalid!("expected an integer, found {other}")),
        };
        self.push(Entry {
            key: &text::unescape(field.path)?,
            string: field.string.unwrap_or_default(),
            integer,
        })
    }

    fn finish(self: Box<Self>) -> Result<Vec<u8>, Error> {
        self.encode()
    }
}
