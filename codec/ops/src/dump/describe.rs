//! What the dumps say of one field.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use savecheck_codec::Value;
use savecheck_codec::field::{Field, FieldKind, Role};
use savecheck_codec::text::{plural, printable};
use savecheck_game::Names;

use crate::paths::tail;
use crate::report::style::BOLD;
use crate::screen::Screen;

/// The line above the fields of one of a slot's files.
pub(super) fn lump_heading(name: &str, screen: Screen) -> impl Display {
    screen.paint(BOLD, format!("== {}", printable(name)))
}

/// A field's path, or its end if it is too long for a line.
pub(super) fn short_path<'f>(field: &Field<'f>) -> Cow<'f, str> {
    const LONGEST: usize = 120;
    if field.path.is_empty() {
        return "/".into();
    }
    tail(field.path, LONGEST)
}

/// The game's name for what a stored number stands for, in brackets; empty if there is none.
pub(super) fn name_of(field: &Field<'_>, stored: Option<i64>, names: &Names) -> impl Display {
    let name = field
        .reference
        .zip(stored)
        .and_then(|(reference, stored)| names.get(reference.entity, reference.id(stored)?));
    fmt::from_fn(move |f| match name {
        Some(name) => write!(f, " ({})", printable(name)),
        None => Ok(()),
    })
}

/// Writes what follows a field's path: its value in short.
pub(super) fn describe(field: &Field<'_>, names: &Names, out: &mut impl Write) -> fmt::Result {
    match (field.value, field.kind) {
        (Value::Null, _) if field.role != Role::Data => {
            write!(out, " ({})", plural(field.span.len, "byte"))?;
        }
        (Value::Null, _) | (_, FieldKind::Key) => {}
        // Most values are integers, and a formatter takes several times as long for one.
        (Value::Int(int), _) => {
            out.write_str(" = ")?;
            out.write_str(itoa::Buffer::new().format(int))?;
        }
        (Value::Bytes(bytes), FieldKind::Blob | FieldKind::Bits) => {
            write!(out, " = {}", plural(bytes.len(), "byte"))?;
        }
        (value, _) => write!(out, " = {value}")?,
    }
    if let Some(string) = field.string {
        write!(out, ", {}", Value::Bytes(string))?;
    }
    if field.reference.is_some() {
        write!(out, "{}", name_of(field, field.value.int(), names))?;
    }
    Ok(())
}
