use std::fmt::Write;

use super::{Dictionary, Entry, PREFIX, decode};
use crate::error::invalid;
use crate::field::{Assembler, Field, Role, Visitor, visit_unparsed};
use crate::{Error, Value, text};

pub(super) fn fields(bytes: &[u8], visit: Visitor<'_>) {
    let document = decode(bytes).value;
    let mut at = 0;
    if let Some(prefix) = document.prefix {
        visit_unparsed(0..prefix, visit);
        at = prefix + PREFIX.len();
        visit(&Field::new(
            Role::Encoding,
            "prefix",
            PREFIX.into(),
            prefix..at,
        ));
    }
    let mut path = String::new();
    for (cell, entry) in document.cells.iter().zip(document.entries()) {
        visit_unparsed(at..cell.range().start, visit);
        path.clear();
        let _ = write!(path, "{}", text::escape(entry.key));
        let value = entry
            .integer
            .to_i64()
            .map_or(bytes[cell.integer_range()].into(), Value::Int);
        let string = Some(entry.string);
        visit(&Field {
            string,
            ..Field::new(Role::Data, &path, value, cell.range())
        });
        at = cell.range().end;
    }
    visit_unparsed(at..bytes.len(), visit);
}

impl Assembler for Dictionary {
    fn push(&mut self, field: &Field<'_>) -> Result<(), Error> {
        let integer = match (field.role, field.value) {
            (Role::Data, Value::Int(integer)) => integer.into(),
            (Role::Data, Value::Bytes(digits)) => String::from_utf8_lossy(digits).parse()?,
            (Role::Data, other) => return Err(invalid!("expected an integer, found {other}")),
            (_, Value::Bytes(PREFIX)) if field.path == "prefix" => {
                self.prefix = true;
                return Ok(());
            }
            _ => {
                return Err(invalid!(
                    "a TAG save's only encoding is the `prefix` ASSBF1.0"
                ));
            }
        };
        let key = &text::unescape(field.path)?;
        self.push(Entry {
            key,
            string: field.string.unwrap_or_default(),
            integer,
        })
    }

    fn finish(self: Box<Self>) -> Result<Vec<u8>, Error> {
        self.encode()
    }
}
