//! The text that the operations write for a terminal, as lines for a page.

use std::io::{self, Write};

use serde::Serialize;

/// The page takes so much of a text, which is more than anyone reads.
const MOST_BYTES: usize = 8 << 20;
/// A browser is slow to lay a longer line out, so it is given as several.
const LONGEST_LINE: usize = 8000;
/// A line that starts with this carries on the one before it, which was wrapped for a terminal.
const CONTINUATION: &str = "        ";

/// Takes the start of what is written to it, and drops the rest.
#[derive(Default)]
pub(crate) struct Capture {
    bytes: Vec<u8>,
    is_cut: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Lines {
    lines: Vec<String>,
    is_cut: bool,
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = bytes.len().min(MOST_BYTES - self.bytes.len());
        self.bytes.extend_from_slice(&bytes[..taken]);
        self.is_cut |= taken < bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Capture {
    /// The lines, unwrapped, so that the browser can wrap them to its own width.
    pub(crate) fn into_lines(self) -> Lines {
        let mut lines: Vec<String> = Vec::new();
        for mut line in String::from_utf8_lossy(&self.bytes).lines() {
            if let Some(last) = lines.last_mut()
                && line.starts_with(CONTINUATION)
                && last.len() + line.len() <= LONGEST_LINE
            {
                last.push(' ');
                last.push_str(line.trim_start());
                continue;
            }
            while line.len() > LONGEST_LINE {
                let (start, rest) = line.split_at(line.floor_char_boundary(LONGEST_LINE));
                lines.push(start.to_owned());
                line = rest;
            }
            lines.push(line.to_owned());
        }
        Lines {
            lines,
            is_cut: self.is_cut,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_of(text: &str) -> Lines {
        let mut capture = Capture::default();
        capture.write_all(text.as_bytes()).unwrap();
        capture.into_lines()
    }

    #[test]
    fn wrapped_lines_are_joined_and_indented_ones_are_not() {
        let text = "Tags        1, 2,\n            3\n  Stats     4\n";
        assert_eq!(
            lines_of(text).lines,
            ["Tags        1, 2, 3", "  Stats     4"]
        );
    }

    #[test]
    fn a_huge_line_is_divided_and_cut() {
        let huge = lines_of(&"é".repeat(MOST_BYTES));
        assert!(huge.is_cut);
        assert_eq!(huge.lines.concat().len(), MOST_BYTES);
        assert!(huge.lines.iter().all(|line| line.len() <= LONGEST_LINE));
    }
}
