//! Questions about the bytes around a fault. Nothing here decides or reports anything.
//!
//! After an entry's second NUL comes one run of digits: its integer and then the next entry's
//! length. Most damage is a question of where that run splits.
//!
//! Each question but [`Scan::next_entry_after`] looks only a few NULs ahead, and recovery skips
//! what that one has searched. That keeps recovery linear.

use std::ops::Range;

use memchr::{memchr_iter, memrchr};

use super::cell::{
    Cell, MAX_LENGTH_DIGITS, NULS_PER_ENTRY, entry_at, entry_between, header_at,
    string_and_integer, text_at,
};
use super::integer;

/// Zeros that no entry holds, and enough of them to stand for the rest of one after its length.
pub(super) const ZERO_RUN: [u8; 4] = [0; 4];

/// What an editor or a transfer can add after the last entry: NULs, line ends, and DOS's end of
/// file.
const PADDING: &[u8] = b"\0\r\n\x1a";

/// The longest spelling of a 32-bit integer.
const INTEGER_WIDTH: usize = 11;

/// The most bytes that an edit is believed to take from an entry that is left with no string. The
/// game's known keys are shorter than this.
const LONGEST_KEY_EDIT: usize = 40;

/// The most bytes that an edit is believed to take from an entry whose string is free text.
const LONGEST_STRING_EDIT: usize = 4096;

/// A save's bytes, to ask questions of.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scan<'a> {
    pub(super) bytes: &'a [u8],
    /// Where a final line end or padding starts.
    pub(super) content_end: usize,
}

/// A place where an integer can end, because a flawless entry starts there or the file ends.
#[derive(Debug, Clone, Copy)]
pub(super) struct Split {
    pub(super) at: usize,
    /// Whether the same is true of the place where that entry ends. One entry can parse by chance.
    pub(super) is_confirmed: bool,
}

/// An entry read without regard to its length.
#[derive(Debug, Clone, Copy)]
pub(super) struct Refit {
    pub(super) cell: Cell,
    /// As [`Split::is_confirmed`], of the place where it ends.
    pub(super) is_confirmed: bool,
}

impl<'a> Scan<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        let is_content = |byte| !PADDING.contains(byte);
        let last = bytes.iter().rposition(is_content);
        let content_end = last.map_or(0, |last| last + 1);
        Self { bytes, content_end }
    }

    /// The best place to end the integer that starts at `integer`, if one place is best.
    pub(super) fn split(self, integer: usize) -> Option<Split> {
        let run_end = self.run_end(integer);
        if run_end >= self.content_end {
            return Some(Split {
                at: run_end,
                is_confirmed: true,
            });
        }
        let mut unconfirmed = None;
        let mut unconfirmed_count = 0;
        for at in length_starts(integer..run_end) {
            let Some(next) = entry_at(self.bytes, at) else {
                continue;
            };
            // Two splits give lengths that differ by 10 or more, which is more than the digits of
            // a length. So no more than one can be confirmed.
            let is_confirmed = self.starts_entry(next.end as usize);
            let split = Split { at, is_confirmed };
            if is_confirmed {
                return Some(split);
            }
            unconfirmed = Some(split);
            unconfirmed_count += 1;
        }
        unconfirmed.filter(|_| unconfirmed_count == 1)
    }

    /// The best place to end `cell`, unless that is where its length ends it.
    pub(super) fn other_split(self, cell: Cell) -> Option<Split> {
        let split = self.split(cell.integer as usize)?;
        (split.at != cell.end as usize).then_some(split)
    }

    /// The entry at `start`, ended where the file can go on.
    pub(super) fn refit(self, start: usize) -> Option<Refit> {
        let space = self.digits_end(start);
        if space == start || self.bytes.get(space) != Some(&b' ') {
            return None;
        }
        let (_, integer) = string_and_integer(self.bytes, space + 1)?;
        let split = self.split(integer)?;
        Some(Refit {
            cell: entry_between(self.bytes, start, space + 1, split.at)?,
            is_confirmed: split.is_confirmed,
        })
    }

    /// Whether one edit by hand of `cell` can have left it with the length that it has.
    pub(super) fn edit_explains(self, cell: Cell) -> bool {
        let start = cell.start as usize;
        let Some(header) = header_at(self.bytes, start) else {
            return false;
        };
        if self.bytes[start] == b'0' {
            return false;
        }
        // If it was the integer that was edited, the length still tells how wide the old one was.
        let former_width = header.end().saturating_sub(cell.integer as usize);
        if (1..=INTEGER_WIDTH).contains(&former_width) {
            return true;
        }
        // An edit of either text would have made them differ.
        if self.is_key_its_string(cell) {
            return false;
        }
        let change = header.length.abs_diff(cell.true_length());
        if header.length < cell.true_length() {
            change <= cell.key_range().len().max(cell.string_range().len())
        } else if cell.string_range().is_empty() {
            change <= LONGEST_KEY_EDIT
        } else {
            change <= LONGEST_STRING_EDIT
        }
    }

    /// Whether the entry's string is not empty and is, in lower case, its key, as the game has it.
    pub(super) fn is_key_its_string(self, cell: Cell) -> bool {
        let key = &self.bytes[cell.key_range()];
        let string = &self.bytes[cell.string_range()];
        // The code page is not known, so any two bytes beyond ASCII may be one letter.
        let is_same_letter = |(&lower, &any): (&u8, &u8)| {
            lower == any.to_ascii_lowercase() || (!lower.is_ascii() && !any.is_ascii())
        };
        !string.is_empty()
            && key.len() == string.len()
            && key.iter().zip(string).all(is_same_letter)
    }

    /// Whether a length is at `at` that leaves its entry room for a 32-bit integer and no more.
    pub(super) fn is_plausible_length(self, at: usize) -> bool {
        let Some(header) = header_at(self.bytes, at) else {
            return false;
        };
        if self.bytes[at] == b'0' {
            return false;
        }
        match string_and_integer(self.bytes, header.key) {
            Some((_, integer)) => (integer + 1..=integer + INTEGER_WIDTH).contains(&header.end()),
            None => header.end() > self.bytes.len(),
        }
    }

    /// Whether a length is at `at` that leads just to another length, or to the end of the file.
    /// That is so of an entry whose inside alone is damaged.
    pub(super) fn leads_to_a_length(self, at: usize) -> bool {
        header_at(self.bytes, at).is_some_and(|header| {
            let end = header.end();
            end == self.content_end
                || end < self.content_end && header_at(self.bytes, end).is_some()
        })
    }

    /// Another end for `cell`, after which there is at least a plausible length.
    pub(super) fn plausible_end(self, cell: Cell) -> Option<usize> {
        let integer = cell.integer as usize;
        let mut ends = length_starts(integer + 1..self.run_end(integer));
        ends.find(|&end| end != cell.end as usize && self.is_plausible_length(end))
    }

    /// Where the entry at `start` is broken off, by zeros or by the end of the file.
    pub(super) fn break_in(self, start: usize) -> Option<usize> {
        if self.bytes[start] == b'0' {
            return None;
        }
        let Some(header) = header_at(self.bytes, start) else {
            let end = self.digits_end(start);
            return (end - start <= MAX_LENGTH_DIGITS && self.data_stops(end)).then_some(end);
        };
        // The data can stop after the key, after the string, or after the integer.
        let mut end = header.key + text_at(self.bytes, header.key).len();
        if !self.data_stops(end) {
            end += 1 + text_at(self.bytes, end + 1).len();
        }
        if !self.data_stops(end) {
            end = self.run_end(end + 1);
        }
        (self.data_stops(end) && end < header.end()).then_some(end)
    }

    /// Whether a run of zeros breaks off the entry at `start`, and nothing else is wrong with it.
    pub(super) fn is_zeroed(self, start: usize) -> bool {
        let Some(end) = self.break_in(start) else {
            return false;
        };
        // Only when both texts are whole can the length be held against them.
        let has_both_texts = memchr_iter(0, &self.bytes[start..end]).count() == NULS_PER_ENTRY;
        self.starts_zero_run(end) && (!has_both_texts || self.is_plausible_length(start))
    }

    /// Whether the file ends at `at`, or zeros start there that are not just an entry's own NULs.
    fn data_stops(self, at: usize) -> bool {
        match self.bytes.get(at) {
            Some(0) => at >= self.content_end || self.starts_zero_run(at),
            Some(_) => false,
            None => true,
        }
    }

    fn starts_zero_run(self, at: usize) -> bool {
        self.bytes[at..].starts_with(&ZERO_RUN)
    }

    /// The first entry that starts after `at`, and that another entry or the end of the file follows.
    pub(super) fn next_entry_after(self, at: usize) -> Option<Cell> {
        let rest = self.bytes.get(at..self.content_end)?;
        let after_nuls = memchr_iter(0, rest).map(|nul| at + nul + 1);
        let mut text_starts = std::iter::once(at + 1).chain(after_nuls);
        text_starts.find_map(|from| self.entry_before_next_nul(from))
    }

    /// An entry that has its length and its key between `from` and the next NUL.
    fn entry_before_next_nul(self, from: usize) -> Option<Cell> {
        // The least that can be there is a digit and a space.
        if self.bytes.get(from..from + 2)?.contains(&0) {
            return None;
        }
        let (string, integer) = string_and_integer(self.bytes, from)?;
        // With the end known, each space calls for one length, and no more has to be parsed.
        let end = self.split(integer)?.at;
        let mut buffer = itoa::Buffer::new();
        let mut starts = memchr_iter(b' ', &self.bytes[from..string]).filter_map(|offset| {
            let space = from + offset;
            let key = space + 1;
            let length = end - key - NULS_PER_ENTRY;
            let digits = buffer.format(length).as_bytes();
            let has_length = self.bytes[from..space].ends_with(digits);
            has_length.then(|| space - digits.len())
        });
        let cell = entry_at(self.bytes, starts.next()?)?;
        let start = cell.start as usize;
        let follows_integer = integer::read(&self.bytes[from..start]).is_some();
        let is_clear =
            self.is_key_its_string(cell) || (follows_integer && !self.has_length_in_key(start));
        // A second start would give the entry another key, and one of the next entry another integer.
        let has_one_reading = starts.next().is_none() && !self.has_entry_in_key(end);
        (is_clear || has_one_reading).then_some(cell)
    }

    /// Whether the key of the entry at `start` begins with a length that fits the rest of that entry.
    fn has_entry_in_key(self, start: usize) -> bool {
        header_at(self.bytes, start).is_some_and(|header| {
            let digits = header.key..self.digits_end(header.key);
            let mut inner = length_starts(digits).filter_map(|at| entry_at(self.bytes, at));
            inner.any(|cell| cell.end as usize == header.end())
        })
    }

    /// Whether the file can be trusted to go on at `at`: it ends there, or a flawless entry starts
    /// there that shows no sign of parsing by chance.
    pub(super) fn is_firm_start(self, at: usize) -> bool {
        if at >= self.content_end {
            return true;
        }
        let Some(next) = entry_at(self.bytes, at) else {
            return false;
        };
        !self.has_length_in_key(at) && self.other_split(next).is_none()
    }

    /// Whether the entry at `start` has a key that begins as a length ends, with digits and a space.
    /// A stray space in a run of digits makes such an entry.
    fn has_length_in_key(self, start: usize) -> bool {
        header_at(self.bytes, start)
            .is_some_and(|header| self.bytes.get(self.digits_end(header.key)) == Some(&b' '))
    }

    /// Whether the bytes in `before` end as an entry does, with a NUL and an integer.
    pub(super) fn ends_like_entry(self, before: Range<usize>) -> bool {
        let before = &self.bytes[before];
        let Some(nul) = memrchr(0, before) else {
            return false;
        };
        !before[..=nul].ends_with(&ZERO_RUN) && integer::read(&before[nul + 1..]).is_some()
    }

    /// Whether a flawless entry starts at `at`, or there is nothing left but padding.
    pub(super) fn starts_entry(self, at: usize) -> bool {
        at >= self.content_end || entry_at(self.bytes, at).is_some()
    }

    /// The end of the digits at `at`, which is `at` itself if there are none.
    pub(super) fn digits_end(self, at: usize) -> usize {
        let rest = self.bytes[at..].iter();
        at + rest.take_while(|byte| byte.is_ascii_digit()).count()
    }

    /// The end of the optional minus sign and the digits at `at`.
    fn run_end(self, at: usize) -> usize {
        let sign = usize::from(self.bytes.get(at) == Some(&b'-'));
        self.digits_end(at + sign)
    }
}

/// The places in a run of digits where a length could start.
fn length_starts(run: Range<usize>) -> Range<usize> {
    let earliest = run.end.saturating_sub(MAX_LENGTH_DIGITS);
    run.start.max(earliest)..run.end
}
