//! Every byte of a save with its offset and its meaning, damaged or not.

mod html;

use std::fmt::Write as _;
use std::io::{self, Write};

use savecheck_codec::field::{Field, Role, set_bits};
use savecheck_codec::text::{escape, printable};
use savecheck_codec::{Finding, Findings, Severity, Value};
use savecheck_game::Names;

pub use html::html;

use crate::render::hex::glyph;
use crate::{Contents, view};

const ROW: usize = 16;

/// Writes three columns: offset, bytes, meaning. Each finding follows the field that it is in.
///
/// # Errors
/// If `out` fails.
pub fn text(contents: &Contents, names: &Names, out: &mut impl Write) -> io::Result<()> {
    let findings = contents.check();
    let parts = contents.parts();
    for &(lump, bytes) in &parts {
        lump.iter()
            .try_for_each(|lump| writeln!(out, "== {}", printable(lump)))?;
        let mut pending = findings_in(&findings, lump).peekable();
        let mut result = Ok(());
        contents.fields(lump, &mut |field| {
            if result.is_ok() && field.span.len > 0 {
                result = write_field(out, bytes, field, names);
                while let Some(finding) =
                    pending.next_if(|finding| finding.span.offset < field.span.range().end)
                {
                    result = std::mem::replace(&mut result, Ok(()))
                        .and_then(|()| write_finding(out, finding));
                }
            }
        });
        result?;
        pending.try_for_each(|finding| write_finding(out, finding))?;
    }
    let mut elsewhere = findings.iter().filter(|finding| {
        !parts
            .iter()
            .any(|(lump, _)| *lump == finding.lump.as_deref())
    });
    elsewhere.try_for_each(|finding| write_finding(out, finding))?;
    findings
        .omitted()
        .try_for_each(|(rule, count)| writeln!(out, "       ^ and {count} more of {}", rule.id))
}

/// Writes each value with its path and nothing else, so that a line changes only if its value does.
///
/// # Errors
/// If `out` fails.
pub fn values(contents: &Contents, out: &mut impl Write) -> io::Result<()> {
    for (lump, _) in contents.parts() {
        lump.iter()
            .try_for_each(|lump| writeln!(out, "== {}", printable(lump)))?;
        let mut result = Ok(());
        contents.fields(lump, &mut |field| {
            if result.is_ok() && matches!(field.role, Role::Data | Role::Unparsed) {
                result = write_value(out, field);
            }
        });
        result?;
    }
    contents
        .check()
        .iter()
        .filter(|finding| finding.rule.severity > Severity::Note)
        .try_for_each(|finding| writeln!(out, "{finding}"))
}

fn write_value(out: &mut impl Write, field: &Field<'_>) -> io::Result<()> {
    let path = tail(field.path);
    match (field.value, field.string) {
        (Value::Bytes(bits), _) if view::is_bit_set(field.path) => {
            set_bits(bits).try_for_each(|bit| writeln!(out, "{path}[{bit}] = 1"))
        }
        (value, Some(string)) => {
            writeln!(
                out,
                "{path} = {}, \"{}\"",
                view::bare(value, false),
                escape(string)
            )
        }
        _ if view::only_holds_children(field) => writeln!(out, "{path}"),
        (value, None) => writeln!(out, "{path} = {}", view::bare(value, field.binary)),
    }
}

fn findings_in<'f>(
    findings: &'f Findings,
    lump: Option<&str>,
) -> impl Iterator<Item = &'f Finding> {
    findings
        .iter()
        .filter(move |finding| finding.lump.as_deref() == lump)
}

fn write_finding(out: &mut impl Write, finding: &Finding) -> io::Result<()> {
    writeln!(out, "       ^ {finding}")
}

fn write_field(
    out: &mut impl Write,
    bytes: &[u8],
    field: &Field<'_>,
    names: &Names,
) -> io::Result<()> {
    let own = &bytes[field.span.range()];
    let mut previous = None;
    for (index, row) in own.chunks(ROW).enumerate() {
        // As in hexdump, rows that repeat the one before are one star.
        let is_last = (index + 1) * ROW >= own.len();
        match previous.replace((row, previous.is_some_and(|(before, _)| before == row))) {
            Some((before, starred)) if before == row && !is_last => {
                out.write_all(if starred { b"" } else { b"     *\n" })?;
                continue;
            }
            _ => {}
        }
        let mut digits = [b' '; 3 * ROW];
        for (place, byte) in digits.chunks_mut(3).zip(row) {
            hex::encode_to_slice([*byte], &mut place[..2]).expect("two digits for a byte");
        }
        write!(out, "{:06x}  ", field.span.offset + index * ROW)?;
        out.write_all(&digits)?;
        match index {
            0 => writeln!(out, " {}{}", tail(field.path), describe(field, names))?,
            _ => writeln!(
                out,
                "   |{}|",
                row.iter().map(|&byte| glyph(byte)).collect::<String>()
            )?,
        }
    }
    Ok(())
}

/// The end of a path that is too long for a line.
fn tail(path: &str) -> std::borrow::Cow<'_, str> {
    const LONGEST: usize = 120;
    match path.len().checked_sub(LONGEST) {
        Some(cut) => format!("…{}", &path[path.ceil_char_boundary(cut)..]).into(),
        None if path.is_empty() => "/".into(),
        None => path.into(),
    }
}

/// What follows a field's path or name.
fn describe(field: &Field<'_>, names: &Names) -> String {
    let mut text = match field.value {
        Value::Null if field.role == Role::Data => String::new(),
        Value::Null => format!(
            " ({})",
            savecheck_codec::text::plural(field.span.len, "byte")
        ),
        Value::Int(_) if view::is_keyed(field) => String::new(),
        Value::Bytes(bytes) if field.binary => {
            format!(" = {}", savecheck_codec::text::plural(bytes.len(), "byte"))
        }
        value => format!(" = {value}"),
    };
    if let Some(string) = field.string {
        let _ = write!(text, ", {}", Value::Bytes(string));
    }
    if let Some(name) = field.refers_to.and_then(|(thing, id)| names.get(thing, id)) {
        let _ = write!(text, " ({})", printable(name));
    }
    text
}
