//! Wraps lines of styled text to a terminal's width, between words.

use std::io::{self, Write};

use anstream::adapter::strip_str;
use textwrap::WordSeparator;
use textwrap::core::{Word, display_width};
use textwrap::wrap_algorithms::wrap_first_fit;

/// The rest of a line goes under one of its columns only if that leaves it so much room.
const NARROWEST_COLUMN: usize = 30;
/// Otherwise it is indented by so much more than the line's start.
const HANGING_INDENT: usize = 2;
/// A longer line is wrapped in pieces, since a text in a save can be too long to hold a copy of.
const LONGEST_HELD_LINE: usize = 64 << 10;

/// A writer for whole lines of UTF-8. With no width, it passes them on as they are.
pub(crate) struct Wrapping<W> {
    out: W,
    columns: Option<usize>,
    /// The line whose end has not come yet.
    line: String,
}

impl<W: Write> Wrapping<W> {
    pub(crate) fn new(out: W, columns: Option<usize>) -> Self {
        let line = String::new();
        Self { out, columns, line }
    }

    fn end_line(&mut self, columns: usize) -> io::Result<()> {
        for row in wrap(&self.line, columns) {
            writeln!(self.out, "{row}")?;
        }
        self.line.clear();
        Ok(())
    }
}

impl<W: Write> Write for Wrapping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(columns) = self.columns else {
            return self.out.write(bytes);
        };
        // Formatting hands over whole characters.
        for piece in String::from_utf8_lossy(bytes).split_inclusive('\n') {
            let before_end = piece.strip_suffix('\n');
            self.line += before_end.unwrap_or(piece);
            if before_end.is_some() || self.line.len() > LONGEST_HELD_LINE {
                self.end_line(columns)?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// The rows that a line takes. A word that fits in none is left whole, so that it can be copied.
fn wrap(line: &str, columns: usize) -> Vec<String> {
    if display_width(line) <= columns {
        return vec![line.to_owned()];
    }
    let indent = indent_for(&strip_str(line).to_string(), columns);
    let room = columns.saturating_sub(indent);
    let mut words = Vec::new();
    for word in WordSeparator::AsciiSpace.find_words(line) {
        if display_width(&word) <= room {
            words.push(word);
        } else {
            words.extend(steps_of(word));
        }
    }
    let rows = wrap_first_fit(&words, &[columns as f64, room as f64]);
    let spell = |(index, row): (usize, &[Word<'_>])| {
        let mut text = " ".repeat(if index == 0 { 0 } else { indent });
        text.extend(row.iter().flat_map(|word| [word.word, word.whitespace]));
        text.truncate(text.trim_end_matches(' ').len());
        text
    };
    rows.into_iter().enumerate().map(spell).collect()
}

/// The pieces of a long path, each up to a slash.
fn steps_of(path: Word<'_>) -> Vec<Word<'_>> {
    let mut steps: Vec<_> = path.word.split_inclusive('/').map(Word::from).collect();
    if let Some(last) = steps.last_mut() {
        last.whitespace = path.whitespace;
    }
    steps
}

/// Where the later rows of a line start: under its last column, if that has room. A column starts
/// after two spaces or more.
fn indent_for(plain_line: &str, columns: usize) -> usize {
    let last_start = columns.saturating_sub(NARROWEST_COLUMN);
    let text = plain_line.trim_start_matches(' ');
    let mut at = plain_line.len() - text.len();
    let mut indent = (at + HANGING_INDENT).min(last_start);
    for word in WordSeparator::AsciiSpace.find_words(text) {
        at += display_width(&word) + word.whitespace.len();
        if at > last_start {
            break;
        }
        if word.whitespace.len() >= 2 {
            indent = at;
        }
    }
    indent
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(line: &str) -> String {
        let mut out = Vec::new();
        writeln!(Wrapping::new(&mut out, Some(40)), "{line}").unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn the_rest_of_a_line_hangs_under_its_start_or_its_last_column() {
        assert_eq!(
            wrapped("  = help: keep the map in the game, even empty"),
            "  = help: keep the map in the game, even\n    empty\n"
        );
        assert_eq!(
            wrapped("Party 0  Ada, hero 0, level 7, HP 10/11, MP 0/0"),
            "Party 0  Ada, hero 0, level 7, HP 10/11,\n         MP 0/0\n"
        );
    }

    #[test]
    fn styles_take_no_room() {
        let line = format!("\x1b[1m{}\x1b[0m fits", "x".repeat(35));
        assert_eq!(wrapped(&line), format!("{line}\n"));
    }

    #[test]
    fn only_a_path_that_fits_in_no_row_is_broken_and_only_at_a_slash() {
        assert_eq!(
            wrapped("a value is at party/slot[0]/stats/stat[0]/cur"),
            "a value is at\n  party/slot[0]/stats/stat[0]/cur\n"
        );
        assert_eq!(
            wrapped("party/slot[0]/spell_lists/list[0]/spells/spell[1]: 3"),
            "party/slot[0]/spell_lists/list[0]/\n  spells/spell[1]: 3\n"
        );
        let digits = "0".repeat(50);
        assert_eq!(wrapped(&digits), format!("{digits}\n"));
    }
}
