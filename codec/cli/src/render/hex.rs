//! Rows of bytes, with some of them marked.

use std::fmt::Write;

use anstyle::Style;
use savecheck_codec::Span;

use super::{GUTTER, paint};

const ROW: usize = 16;
/// A longer span shows its first rows only.
const MARKED_ROWS: usize = 3;

pub(crate) fn glyph(byte: u8) -> char {
    if byte.is_ascii_graphic() || byte == b' ' {
        byte.into()
    } else {
        '.'
    }
}

/// The width of the offsets beside the rows.
pub(crate) fn gutter_width(span: Span) -> usize {
    format!("{:04x}", span.offset + (MARKED_ROWS + 1) * ROW).len()
}

/// The rows around a span, with carets under it and `label` after the last of them.
pub(crate) fn excerpt(out: &mut String, bytes: &[u8], span: Span, style: Style, label: &str) {
    let width = gutter_width(span);
    // An empty span marks the place where something should have been.
    let marked = span.offset..span.offset + span.len.max(1);
    let first = marked.start / ROW;
    let last = ((marked.end - 1) / ROW).min(first + MARKED_ROWS - 1);
    for row in first.saturating_sub(1)..=last {
        let offsets = row * ROW..(row + 1) * ROW;
        let _ = write!(
            out,
            "{} ",
            paint(GUTTER, format_args!("{:0width$x} |", offsets.start))
        );
        let style_at = |at: usize| {
            if marked.contains(&at) {
                style
            } else {
                Style::new()
            }
        };
        for at in offsets.clone() {
            let _ = match bytes.get(at) {
                Some(byte) => write!(out, "{} ", paint(style_at(at), format_args!("{byte:02x}"))),
                None => write!(out, "   "),
            };
        }
        out.push(' ');
        for at in offsets.clone().filter(|&at| at < bytes.len()) {
            let _ = write!(out, "{}", paint(style_at(at), glyph(bytes[at])));
        }
        out.truncate(out.trim_end_matches(' ').len());
        out.push('\n');
        if row >= first {
            let carets: String = offsets
                .map(|at| if marked.contains(&at) { "^^ " } else { "   " })
                .collect();
            let mut carets = carets.trim_end().to_owned();
            if row == last {
                let more = if marked.end > (last + 1) * ROW {
                    " …"
                } else {
                    ""
                };
                // A label that would run far to the right gets a line of its own.
                let _ = match carets.len() + label.len() > 90 {
                    true => write!(
                        carets,
                        "{more}\n{:width$} {} {style}{label}",
                        "",
                        paint(GUTTER, "|")
                    ),
                    false => write!(carets, "{more} {label}"),
                };
            }
            let _ = writeln!(
                out,
                "{:width$} {} {}",
                "",
                paint(GUTTER, "|"),
                paint(style, carets)
            );
        }
    }
}
