//! The dump of only paths and values.

use std::io::{self, Write};

use savecheck_codec::field::{Field, FieldKind, Role};
use savecheck_codec::text::{escape, printable};
use savecheck_codec::{Contents, Severity, Value, bits};
use savecheck_game::Names;

use super::describe::{name_of, short_path};
use crate::datum::Datum;
use crate::fields::try_each_field;

/// Writes each value with its path and nothing else, so that a line changes only if its value does.
///
/// # Errors
/// If `out` fails.
pub fn values(contents: &Contents, names: &Names, out: &mut dyn Write) -> io::Result<()> {
    for part in contents.parts() {
        if let Some(name) = part.name {
            writeln!(out, "== {}", printable(name))?;
        }
        let step = |field: &Field<'_>| match field.role {
            Role::Data | Role::Unparsed => write_value(out, field, names),
            Role::Encoding | Role::Derived => Ok(()),
        };
        try_each_field(part, step)?;
    }
    for finding in &contents.check() {
        if finding.rule.severity > Severity::Note {
            writeln!(out, "{finding}")?;
        }
    }
    Ok(())
}

fn write_value(out: &mut dyn Write, field: &Field<'_>, names: &Names) -> io::Result<()> {
    let path = short_path(field);
    let name = name_of(field, field.value.int(), names);
    match (field.value, field.kind, field.string) {
        (Value::Bytes(set), FieldKind::Bits, _) => {
            for bit in bits::set_bits(set) {
                let name = name_of(field, Some(bit as i64), names);
                writeln!(out, "{path}[{bit}] = 1{name}")?;
            }
            Ok(())
        }
        (Value::Null, ..) | (_, FieldKind::Key, _) => writeln!(out, "{path}{name}"),
        (.., Some(string)) => {
            writeln!(out, "{path} = {}, \"{}\"", Datum::of(field), escape(string))
        }
        (.., None) => writeln!(out, "{path} = {}{name}", Datum::of(field)),
    }
}
