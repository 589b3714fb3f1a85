//! Rows of bytes, with some of them marked.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use anstyle::Style;
use savecheck_codec::Span;

use super::style::{GUTTER, paint};
use crate::screen::LINE_WIDTH;

const BYTES_IN_A_ROW: usize = 16;
/// A longer span shows its first rows only.
const MARKED_ROWS: usize = 3;

/// A byte as the text column shows it.
pub(crate) fn glyph(byte: u8) -> char {
    if byte.is_ascii_graphic() || byte == b' ' {
        byte.into()
    } else {
        '.'
    }
}

/// The width of the offsets beside the rows.
pub(super) fn gutter_width(span: Span) -> usize {
    let past_last_row = span.offset + (MARKED_ROWS + 1) * BYTES_IN_A_ROW;
    format!("{past_last_row:04x}").len()
}

/// The rows around a span, with carets under it and a label after the last of them.
pub(super) struct Excerpt<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) span: Span,
    pub(super) style: Style,
    pub(super) label: &'a str,
}

impl Excerpt<'_> {
    /// An empty span marks the place where something should have been.
    fn marked(&self) -> Range<usize> {
        self.span.offset..self.span.offset + self.span.len.max(1)
    }

    fn bytes_line(&self, offsets: Range<usize>) -> String {
        let style_at = |at: usize| {
            if self.marked().contains(&at) {
                self.style
            } else {
                Style::new()
            }
        };
        let mut digits = String::new();
        let mut glyphs = String::new();
        for at in offsets {
            match self.bytes.get(at) {
                Some(&byte) => {
                    digits += &format!("{} ", paint(style_at(at), format_args!("{byte:02x}")));
                    glyphs += &paint(style_at(at), glyph(byte)).to_string();
                }
                None => digits += "   ",
            }
        }
        format!("{digits} {glyphs}")
    }

    fn carets(&self, offsets: Range<usize>) -> String {
        let mark = |at| {
            if self.marked().contains(&at) {
                "^^ "
            } else {
                "   "
            }
        };
        let carets: String = offsets.map(mark).collect();
        carets.trim_end().to_owned()
    }
}

impl Display for Excerpt<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let width = gutter_width(self.span);
        let bar = format!("{:width$} {}", "", paint(GUTTER, "|"));
        let marked = self.marked();
        let first = marked.start / BYTES_IN_A_ROW;
        let last = ((marked.end - 1) / BYTES_IN_A_ROW).min(first + MARKED_ROWS - 1);
        // One row before the span gives some context.
        for row in first.saturating_sub(1)..=last {
            let offsets = row * BYTES_IN_A_ROW..(row + 1) * BYTES_IN_A_ROW;
            let offset = format!("{:0width$x} |", offsets.start);
            let line = format!(
                "{} {}",
                paint(GUTTER, offset),
                self.bytes_line(offsets.clone())
            );
            writeln!(f, "{}", line.trim_end_matches(' '))?;
            if row < first {
                continue;
            }
            let mut carets = self.carets(offsets.clone());
            if row == last {
                if marked.end > offsets.end {
                    carets += " …";
                }
                let label_start = width + " | ".len() + carets.chars().count() + 1;
                if label_start + self.label.chars().count() <= LINE_WIDTH {
                    carets = format!("{carets} {}", self.label);
                } else {
                    writeln!(f, "{bar} {}", paint(self.style, carets))?;
                    carets = self.label.to_owned();
                }
            }
            writeln!(f, "{bar} {}", paint(self.style, carets))?;
        }
        Ok(())
    }
}
