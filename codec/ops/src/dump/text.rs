//! The dump in three columns: offset, bytes, meaning.

use std::fmt::{self, Display, Write as _};
use std::io::{self, BufWriter, Write};
use std::sync::LazyLock;

use anstyle::Style;
use savecheck_codec::field::{Field, Role};
use savecheck_codec::{Contents, Finding, Findings, Part, Severity};
use savecheck_game::Names;

use super::describe::{describe, lump_heading, short_path};
use crate::fields::try_each_field;
use crate::report::glyph;
use crate::report::style::{FRAMING, GUTTER, VALUE, style_of};
use crate::screen::Screen;

const BYTES_IN_A_ROW: usize = 16;
/// A narrower terminal gets rows of half the length, which leaves the meanings room.
const COLUMNS_FOR_WHOLE_ROWS: usize = 110;

/// Writes three columns: offset, bytes, meaning. Each finding follows the field that it is in.
///
/// # Errors
/// If `out` fails.
pub fn text(
    contents: &Contents,
    names: &Names,
    screen: Screen,
    out: &mut dyn Write,
) -> io::Result<()> {
    let findings = contents.check();
    let parts = contents.parts();
    // A line is several small pieces, and a call through `dyn` for each costs more than they do.
    let out = BufWriter::new(out as &mut dyn Write);
    let mut dump = Dump {
        names,
        screen,
        out,
        meaning: String::new(),
    };
    for &part in &parts {
        dump.write_part(part, &findings)?;
    }
    // These are about a file that is missing, or is no part of the save.
    for finding in &findings {
        if !parts
            .iter()
            .any(|part| part.name == finding.lump.as_deref())
        {
            dump.write_finding(finding)?;
        }
    }
    for (rule, count) in findings.omitted() {
        dump.write_remark(
            rule.severity,
            format_args!("and {count} more of {}", rule.id),
        )?;
    }
    dump.out.flush()
}

struct Dump<'a> {
    names: &'a Names,
    screen: Screen,
    out: BufWriter<&'a mut dyn Write>,
    /// The last column of the line in hand.
    meaning: String,
}

impl Dump<'_> {
    fn write_part(&mut self, part: Part<'_>, findings: &Findings) -> io::Result<()> {
        if let Some(name) = part.name {
            writeln!(self.out, "{}", lump_heading(name, self.screen))?;
        }
        let own_findings = findings
            .iter()
            .filter(|finding| finding.lump.as_deref() == part.name);
        let mut pending = own_findings.peekable();
        let step = |field: &Field<'_>| {
            if field.span.len == 0 {
                return Ok(());
            }
            self.write_field(part.bytes, field)?;
            let end = field.span.range().end;
            while let Some(finding) = pending.next_if(|finding| finding.span.offset < end) {
                self.write_finding(finding)?;
            }
            io::Result::Ok(())
        };
        try_each_field(part, step)?;
        pending.try_for_each(|finding| self.write_finding(finding))
    }

    fn write_finding(&mut self, finding: &Finding) -> io::Result<()> {
        self.write_remark(finding.rule.severity, finding)
    }

    fn write_remark(&mut self, severity: Severity, remark: impl Display) -> io::Result<()> {
        let remark = format_args!("^ {remark}");
        let remark = self.screen.paint(style_of(severity), remark);
        writeln!(self.out, "       {remark}")
    }

    fn row_len(&self) -> usize {
        match self.screen.columns {
            Some(..COLUMNS_FOR_WHOLE_ROWS) => BYTES_IN_A_ROW / 2,
            _ => BYTES_IN_A_ROW,
        }
    }

    fn write_field(&mut self, bytes: &[u8], field: &Field<'_>) -> io::Result<()> {
        let row_len = self.row_len();
        let rows = bytes[field.span.range()].chunks(row_len);
        let last_index = rows.len() - 1;
        let mut previous_row = None;
        let mut is_starred = false;
        for (index, row) in rows.enumerate() {
            // As in hexdump, rows that repeat the one before are one star.
            if previous_row == Some(row) && index != last_index {
                if !is_starred {
                    writeln!(self.out, "     *")?;
                }
                is_starred = true;
                continue;
            }
            previous_row = Some(row);
            is_starred = false;

            self.write_offset(field.span.offset + index * row_len)?;
            self.out.write_all(&hex_column(row)[..3 * row_len])?;
            if index == 0 {
                self.write_meaning(field)?;
            } else {
                let glyphs: String = row.iter().copied().map(glyph).collect();
                writeln!(self.out, "   |{glyphs}|")?;
            }
        }
        Ok(())
    }

    fn write_meaning(&mut self, field: &Field<'_>) -> io::Result<()> {
        let [path_style, value_style] = match field.role {
            Role::Data => [Style::new(), VALUE],
            Role::Encoding | Role::Derived => [FRAMING; 2],
            Role::Unparsed => [style_of(Severity::Error); 2],
        };
        self.meaning.clear();
        self.meaning.push(' ');
        let has_colour = self.screen.has_colour;
        push_styled(
            &mut self.meaning,
            has_colour.then_some(path_style),
            |text| text.write_str(&short_path(field)),
        );
        push_styled(
            &mut self.meaning,
            has_colour.then_some(value_style),
            |text| describe(field, self.names, text),
        );
        self.meaning.push('\n');
        self.out.write_all(self.meaning.as_bytes())
    }

    /// Writes six digits or more.
    fn write_offset(&mut self, offset: usize) -> io::Result<()> {
        let [high, low @ ..] = (offset as u32).to_be_bytes();
        if self.screen.has_colour || high != 0 {
            let offset = format_args!("{offset:06x}");
            return write!(self.out, "{}  ", self.screen.paint(GUTTER, offset));
        }
        let digits = low.map(|byte| DIGITS[usize::from(byte)]);
        self.out.write_all(digits.as_flattened())?;
        self.out.write_all(b"  ")
    }
}

/// As [`Screen::paint`], but plain text takes no formatter, which would be most of a line's time.
fn push_styled(
    line: &mut String,
    style: Option<Style>,
    write: impl FnOnce(&mut String) -> fmt::Result,
) {
    // Writing to a string cannot fail.
    let _ = match style {
        Some(style) => write!(line, "{style}")
            .and_then(|()| write(line))
            .and_then(|()| write!(line, "{style:#}")),
        None => write(line),
    };
}

/// Two digits and a space for each byte, padded to the width of a whole row.
fn hex_column(row: &[u8]) -> [u8; 3 * BYTES_IN_A_ROW] {
    let digits = &*DIGITS;
    let mut column = [b' '; 3 * BYTES_IN_A_ROW];
    for (cell, &byte) in column.chunks_exact_mut(3).zip(row) {
        cell[..2].copy_from_slice(&digits[usize::from(byte)]);
    }
    column
}

/// The two digits of each byte.
static DIGITS: LazyLock<[[u8; 2]; 256]> = LazyLock::new(|| {
    let bytes: [u8; 256] = std::array::from_fn(|byte| byte as u8);
    let mut pairs = [[0; 2]; 256];
    hex::encode_to_slice(bytes, pairs.as_flattened_mut()).expect("a byte takes two digits");
    pairs
});
