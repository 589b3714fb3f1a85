//! The dump of only paths and values.

use std::io::{self, Write};

use savecheck_codec::field::{Field, FieldKind, Role};
use savecheck_codec::text::escape;
use savecheck_codec::{Contents, Severity, Value, bits};
use savecheck_game::Names;

use super::describe::{lump_heading, name_of, short_path};
use crate::datum::Datum;
use crate::fields::try_each_field;
use crate::report::style::{VALUE, style_of};
use crate::screen::Screen;

/// Writes each value with its path and nothing else, so that a line changes only if its value does.
///
/// # Errors
/// If `out` fails.
pub fn values(
    contents: &Contents,
    names: &Names,
    screen: Screen,
    out: &mut dyn Write,
) -> io::Result<()> {
    for part in contents.parts() {
        if let Some(name) = part.name {
            writeln!(out, "{}", lump_heading(name, screen))?;
        }
        let step = |field: &Field<'_>| match field.role {
            Role::Data | Role::Unparsed => write_value(out, field, names, screen),
            Role::Encoding | Role::Derived => Ok(()),
        };
        try_each_field(part, step)?;
    }
    for finding in &contents.check() {
        if finding.rule.severity > Severity::Note {
            let style = style_of(finding.rule.severity);
            writeln!(out, "{}", screen.paint(style, finding))?;
        }
    }
    Ok(())
}

fn write_value(
    out: &mut dyn Write,
    field: &Field<'_>,
    names: &Names,
    screen: Screen,
) -> io::Result<()> {
    let path = short_path(field);
    let name = name_of(field, field.value.int(), names);
    let value = screen.paint(VALUE, Datum::of(field));
    match (field.value, field.kind, field.string) {
        (Value::Bytes(set), FieldKind::Bits, _) => {
            for bit in bits::set_bits(set) {
                let name = name_of(field, Some(bit as i64), names);
                writeln!(out, "{path}[{bit}] = {}{name}", screen.paint(VALUE, 1))?;
            }
            Ok(())
        }
        (Value::Null, ..) | (_, FieldKind::Key, _) => writeln!(out, "{path}{name}"),
        (.., Some(string)) => {
            let string = screen.paint(VALUE, escape(string));
            writeln!(out, "{path} = {value}, \"{string}\"")
        }
        (.., None) => writeln!(out, "{path} = {value}{name}"),
    }
}
