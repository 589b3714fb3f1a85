//! Differences between texts, and texts cut to fit a message.

use std::fmt::Debug;

use savecheck_codec::text::printable;

use crate::Compare;

/// The characters that are shown of a line or a value.
const WIDTH: usize = 200;
/// How many of those come before the first that differs.
const LEAD: usize = 90;

const CLIPPED_LINES: usize = 10;

/// The start of a long text, such as a program's output.
pub fn clip(text: &str) -> String {
    let shown = text.lines().take(CLIPPED_LINES);
    let mut lines: Vec<_> = shown.map(|line| window(line, 0)).collect();
    let hidden = text.lines().count() - lines.len();
    if hidden > 0 {
        lines.push(format!("… and {hidden} more lines"));
    }
    lines.join("\n")
}

/// As much of a line as fits, from the character at `start`.
pub(crate) fn window(line: &str, start: usize) -> String {
    let mut rest = line.chars().skip(start);
    let shown: String = rest.by_ref().take(WIDTH).collect();
    let before = if start > 0 { "…" } else { "" };
    let after = if rest.next().is_some() { "…" } else { "" };
    format!("{before}{}{after}", printable(&shown))
}

/// Two lines, each cut to the part where they first differ.
pub(crate) fn windows(expected: &str, found: &str) -> [String; 2] {
    let pairs = expected.chars().zip(found.chars());
    let shared = pairs.take_while(|(left, right)| left == right).count();
    let start = shared.saturating_sub(LEAD);
    [window(expected, start), window(found, start)]
}

/// The index of the first line that differs. A line's end is part of it.
fn first_unequal_line(expected: &str, found: &str) -> usize {
    let found = found.split_inclusive('\n');
    let pairs = expected.split_inclusive('\n').zip(found);
    pairs.take_while(|(left, right)| left == right).count()
}

fn both_lines(expected: &str, found: &str, index: usize) -> String {
    let [expected, found] = [expected, found].map(|text| {
        let line = text.split_inclusive('\n').nth(index);
        line.unwrap_or("(the end)")
    });
    // A line's end is shown only if it is the difference.
    let [expected, found] = if expected.trim_end() == found.trim_end() {
        windows(expected, found)
    } else {
        windows(expected.trim_end(), found.trim_end())
    };
    format!("  expected: {expected}\n     found: {found}")
}

impl Compare for str {
    fn difference(&self, expected: &Self) -> Option<String> {
        if self == expected {
            return None;
        }
        let index = first_unequal_line(expected, self);
        let lines = both_lines(expected, self, index);
        Some(format!("line {}:\n{lines}", index + 1))
    }
}

/// Where two values first differ in their `Debug` form; `None` exactly if they are equal.
pub fn debug_difference<T: PartialEq + Debug>(found: &T, expected: &T) -> Option<String> {
    if found == expected {
        return None;
    }
    let found = format!("{found:#?}");
    let expected = format!("{expected:#?}");
    let index = first_unequal_line(&expected, &found);
    let lines = both_lines(&expected, &found, index);
    let place = window(&enclosing_lines(&expected, index), 0);
    Some(format!("line {}, in `{place}`:\n{lines}", index + 1))
}

/// The lines that open the structures around a line, from the outermost in.
fn enclosing_lines(text: &str, index: usize) -> String {
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let mut open: Vec<&str> = Vec::new();
    for line in text.lines().take(index + 1) {
        open.retain(|outer| indentation(outer) < indentation(line));
        open.push(line);
    }
    open.pop();
    let trimmed: Vec<_> = open.into_iter().map(str::trim).collect();
    trimmed.join(" ")
}
