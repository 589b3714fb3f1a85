//! The dump in three columns: offset, bytes, meaning.

use std::io::{self, Write};

use savecheck_codec::field::Field;
use savecheck_codec::text::printable;
use savecheck_codec::{Contents, Finding, Findings, Part};
use savecheck_game::Names;

use super::describe::{describe, short_path};
use crate::fields::try_each_field;
use crate::report::glyph;

const BYTES_IN_A_ROW: usize = 16;

/// Writes three columns: offset, bytes, meaning. Each finding follows the field that it is in.
///
/// # Errors
/// If `out` fails.
pub fn text(contents: &Contents, names: &Names, out: &mut dyn Write) -> io::Result<()> {
    let findings = contents.check();
    let parts = contents.parts();
    for &part in &parts {
        write_part(part, &findings, names, out)?;
    }
    // These are about a file that is missing, or is no part of the save.
    for finding in &findings {
        if !parts
            .iter()
            .any(|part| part.name == finding.lump.as_deref())
        {
            write_finding(out, finding)?;
        }
    }
    for (rule, count) in findings.omitted() {
        writeln!(out, "       ^ and {count} more of {}", rule.id)?;
    }
    Ok(())
}

fn write_part(
    part: Part<'_>,
    findings: &Findings,
    names: &Names,
    out: &mut dyn Write,
) -> io::Result<()> {
    if let Some(name) = part.name {
        writeln!(out, "== {}", printable(name))?;
    }
    let own_findings = findings
        .iter()
        .filter(|finding| finding.lump.as_deref() == part.name);
    let mut pending = own_findings.peekable();
    let step = |field: &Field<'_>| {
        if field.span.len == 0 {
            return Ok(());
        }
        write_field(out, part.bytes, field, names)?;
        let end = field.span.range().end;
        while let Some(finding) = pending.next_if(|finding| finding.span.offset < end) {
            write_finding(out, finding)?;
        }
        io::Result::Ok(())
    };
    try_each_field(part, step)?;
    pending.try_for_each(|finding| write_finding(out, finding))
}

fn write_finding(out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
    writeln!(out, "       ^ {finding}")
}

fn write_field(
    out: &mut dyn Write,
    bytes: &[u8],
    field: &Field<'_>,
    names: &Names,
) -> io::Result<()> {
    let rows = bytes[field.span.range()].chunks(BYTES_IN_A_ROW);
    let last_index = rows.len() - 1;
    let mut previous_row = None;
    let mut is_starred = false;
    for (index, row) in rows.enumerate() {
        // As in hexdump, rows that repeat the one before are one star.
        if previous_row == Some(row) && index != last_index {
            if !is_starred {
                writeln!(out, "     *")?;
            }
            is_starred = true;
            continue;
        }
        previous_row = Some(row);
        is_starred = false;

        write!(out, "{:06x}  ", field.span.offset + index * BYTES_IN_A_ROW)?;
        out.write_all(&hex_column(row))?;
        if index == 0 {
            writeln!(out, " {}{}", short_path(field), describe(field, names))?;
        } else {
            let glyphs: String = row.iter().copied().map(glyph).collect();
            writeln!(out, "   |{glyphs}|")?;
        }
    }
    Ok(())
}

/// Two digits and a space for each byte, padded to the width of a whole row.
fn hex_column(row: &[u8]) -> [u8; 3 * BYTES_IN_A_ROW] {
    let mut column = [b' '; 3 * BYTES_IN_A_ROW];
    for (cell, &byte) in column.chunks_mut(3).zip(row) {
        hex::encode_to_slice([byte], &mut cell[..2]).expect("a byte takes two digits");
    }
    column
}
