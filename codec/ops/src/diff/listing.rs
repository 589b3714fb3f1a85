//! The changes as text for people: what a player would notice, by topic, and then the bookkeeping.
//!
//! Bookkeeping can be nearly all of a save, as its slices can. So it is never held back, but found
//! again by a second comparison.

use std::io::{self, Write};

use savecheck_game::Names;

use super::sides::{Paths, Sides};
use super::topics::{TOPICS, topic_of};
use crate::compare::{Change, Pattern};
use crate::datum::{Datum, Length};
use crate::report::style::BOLD;
use crate::screen::Screen;

/// About how many bytes of lines may wait for their topic's turn. That is enough for a change to
/// every tag, flag and global. Past it, what has waited is written, and the topics come round again.
const MOST_HELD_BYTES: usize = 4 << 20;

pub(super) struct Listing<'a> {
    names: &'a Names,
    screen: Screen,
    out: &'a mut dyn Write,
    /// For each topic, the lines that wait.
    held: [Vec<u8>; TOPICS.len()],
    held_bytes: usize,
}

impl<'a> Listing<'a> {
    pub(super) fn new(names: &'a Names, screen: Screen, out: &'a mut dyn Write) -> Self {
        Self {
            names,
            screen,
            out,
            held: Default::default(),
            held_bytes: 0,
        }
    }

    /// Returns how many changes there are.
    pub(super) fn write(mut self, sides: &Sides<'_>, only: &[Pattern<'_>]) -> io::Result<usize> {
        if matches!(sides.paths, Paths::Keys | Paths::AnyTree) {
            return sides.try_each(only, |change| self.write_line(change));
        }
        let mut has_bookkeeping = false;
        let count = sides.try_each(only, |change| match topic_of(&change.path, sides.paths) {
            Some(topic) => self.hold(topic, change),
            None => {
                has_bookkeeping = true;
                Ok(())
            }
        })?;
        self.release()?;
        if has_bookkeeping {
            self.write_heading("Bookkeeping")?;
            sides.try_each(only, |change| match topic_of(&change.path, sides.paths) {
                Some(_) => Ok(()),
                None => self.write_line(change),
            })?;
        }
        Ok(count)
    }

    fn hold(&mut self, topic: usize, change: &Change<'_>) -> io::Result<()> {
        // A text can be as long as the save, and four times that once it is escaped.
        if least_len(change) > MOST_HELD_BYTES / 4 {
            self.release()?;
            self.write_heading(TOPICS[topic].heading)?;
            return self.write_line(change);
        }
        let lines = &mut self.held[topic];
        let len_before = lines.len();
        let line = change.line_on(self.screen, self.names, Length::Whole);
        writeln!(lines, "{line}")?;
        self.held_bytes += lines.len() - len_before;
        if self.held_bytes > MOST_HELD_BYTES {
            self.release()?;
        }
        Ok(())
    }

    fn release(&mut self) -> io::Result<()> {
        self.held_bytes = 0;
        for (topic, lines) in TOPICS.iter().zip(std::mem::take(&mut self.held)) {
            if !lines.is_empty() {
                self.write_heading(topic.heading)?;
                self.out.write_all(&lines)?;
            }
        }
        Ok(())
    }

    /// Only a terminal gets headings, so that for a script each line is a change.
    fn write_heading(&mut self, heading: &str) -> io::Result<()> {
        if self.screen.columns.is_none() {
            return Ok(());
        }
        let heading = format_args!("== {heading}");
        writeln!(self.out, "{}", self.screen.paint(BOLD, heading))
    }

    fn write_line(&mut self, change: &Change<'_>) -> io::Result<()> {
        let line = change.line_on(self.screen, self.names, Length::Whole);
        writeln!(self.out, "{line}")
    }
}

/// The bytes of a change's path and texts, before they are escaped.
fn least_len(change: &Change<'_>) -> usize {
    let text_len = |value: &Option<Datum<'_>>| match value {
        Some(Datum::Text(text)) => text.len(),
        _ => 0,
    };
    change.path.len() + text_len(&change.old) + text_len(&change.new)
}
