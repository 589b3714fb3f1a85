//! What becomes of an entry that is edited by hand: "A stale length" and "Two readings" in
//! `spec/book/tag.md`.

use std::ops::{Range, RangeInclusive};

use super::compare::TagSave;
use super::reading::Reading;
use super::ruling::Ruling;
use crate::oracles::repair::judge::{Original, Report};
use crate::reference::tag::{Entry, decode};

/// How many characters a 32-bit integer has.
const INTEGER_WIDTHS: RangeInclusive<usize> = 1..=11;
const MOST_LOST_WITH_NO_STRING: usize = 40;
const MOST_LOST_WITH_A_STRING: usize = 4096;
/// A longer length would be past the limit on a save's size.
const MOST_LENGTH_DIGITS: usize = 9;

/// The length that an entry should have.
pub(super) fn length_of(entry: &Entry) -> usize {
    entry.key.len() + entry.string.len() + entry.integer.len()
}

/// Whether the entry has a string, and that is its key in lower case.
pub(super) fn is_key_its_string(entry: &Entry) -> bool {
    // Any two bytes beyond ASCII may be one letter.
    let blur = |text: &[u8]| -> Vec<u8> { text.iter().map(|&byte| byte.min(0x80)).collect() };
    !entry.string.is_empty() && blur(&entry.key) == blur(&entry.string.to_ascii_lowercase())
}

/// The length that these digits are, if they are one.
fn as_length(digits: &[u8]) -> Option<usize> {
    let is_plain = digits.len() <= MOST_LENGTH_DIGITS && matches!(digits, [b'1'..=b'9', ..]);
    str::from_utf8(digits)
        .ok()
        .filter(|_| is_plain)?
        .parse()
        .ok()
}

/// The whole entry that starts at `at`, and where it ends.
pub(super) fn entry_at(bytes: &[u8], at: usize) -> Option<(Entry, usize)> {
    let rest = bytes.get(at..)?;
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    // The length counts neither the space nor the two NULs.
    let len = digits + as_length(&rest[..digits])? + 3;
    let entry = decode(rest.get(..len)?)?.entries.pop()?;
    Some((entry, at + len))
}

/// Whether the entry would have the `stated` length with another 32-bit integer.
fn fits_another_integer(entry: &Entry, stated: usize) -> bool {
    let width = stated.saturating_sub(entry.key.len() + entry.string.len());
    INTEGER_WIDTHS.contains(&width)
}

/// Whether one edit of the entry would explain that its length is `stated`.
fn is_suspect(entry: &Entry, stated: usize) -> bool {
    let most_grown = entry.key.len().max(entry.string.len());
    let most_lost = if entry.string.is_empty() {
        MOST_LOST_WITH_NO_STRING
    } else {
        MOST_LOST_WITH_A_STRING
    };
    let lengths = length_of(entry) - most_grown..=length_of(entry) + most_lost;
    fits_another_integer(entry, stated) || !is_key_its_string(entry) && lengths.contains(&stated)
}

/// Whether the bytes are also those of one edit of `second` alone, after an entry that starts at `at`
/// and is as its length says.
pub(super) fn passes_for_one_edit(bytes: &[u8], at: usize, second: &Entry) -> bool {
    let Some((_, end)) = entry_at(bytes, at) else {
        return false;
    };
    let digits = bytes[end..].split(|&byte| byte == b' ').next();
    digits
        .and_then(as_length)
        .is_some_and(|stated| is_suspect(second, stated))
}

/// Whether a whole entry starts inside the length at `at`. The bytes are then also those of an edit
/// that added the length's first digits to the integer before it.
pub(super) fn starts_inside_length(bytes: &[u8], at: usize) -> bool {
    let digits = bytes[at..].iter().take_while(|byte| byte.is_ascii_digit());
    (at + 1..at + digits.count()).any(|start| entry_at(bytes, start).is_some())
}

/// A save with one entry edited.
struct Edited<'a> {
    save: &'a TagSave,
    index: usize,
    entry: &'a Entry,
    bytes: &'a [u8],
    /// The entry's length as the file has it.
    stated: usize,
    /// The entry's bytes.
    span: Range<usize>,
}

/// The ruling on a save whose entry at `index` has become `entry`, with a stale length. `None` where
/// chance allows more readings than the specification settles.
pub(super) fn ruling(save: &TagSave, index: usize, entry: &Entry, bytes: &[u8]) -> Option<Ruling> {
    let stated = length_of(&save.entries[index]);
    let old_span = save.span(index);
    let edited = Edited {
        save,
        index,
        entry,
        bytes,
        stated,
        span: old_span.start..old_span.end + bytes.len() - save.bytes().len(),
    };
    // Where the stale length ends the entry, if it still parses.
    let stale_end = entry_at(bytes, old_span.start).map(|(_, end)| end);
    let other_start = edited.other_start()?;
    if index + 1 == save.entries.len() {
        let spare_digits = stale_end.and_then(|end| as_length(&bytes[end..]));
        if stated > length_of(entry) || spare_digits.is_some() {
            return other_start.is_none().then(|| edited.as_cut(stale_end));
        }
    }
    match (other_start, edited.next_stated_length(stale_end)?) {
        (None, None) => Some(edited.corrected()),
        (None, Some(next_stated)) => edited.against_the_next(next_stated),
        (Some(other_start), None) => edited.against_the_previous(other_start),
        (Some(_), Some(_)) => None,
    }
}

impl Edited<'_> {
    /// The place in the digits before its key at which the entry would be whole, if there is one.
    fn other_start(&self) -> Option<Option<usize>> {
        let Some(previous) = self.index.checked_sub(1) else {
            return Some(None);
        };
        let space = self.save.key_at(self.index) - 1;
        let mut other_start = None;
        for at in (self.save.integer_at(previous)..space).filter(|&at| at != self.span.start) {
            let would_fit = |length| fits_another_integer(self.entry, length);
            match entry_at(self.bytes, at) {
                Some((_, end)) if end == self.span.end => other_start = Some(at),
                Some(_) => return None,
                // An edit of both entries is as likely as such a large edit of this one.
                None if as_length(&self.bytes[at..space]).is_some_and(would_fit)
                    && !is_suspect(self.entry, self.stated) =>
                {
                    return None;
                }
                None => {}
            }
        }
        Some(other_start)
    }

    /// The length that the next entry has if the stale one is believed, if it then has one.
    fn next_stated_length(&self, stale_end: Option<usize>) -> Option<Option<usize>> {
        let Some(next) = self.save.entries.get(self.index + 1) else {
            return Some(None);
        };
        let space = self.span.end + length_of(next).to_string().len();
        let mut run = self.span.end - self.entry.integer.len()..space;
        let is_third_split = |at| at != self.span.end && Some(at) != stale_end;
        if run.any(|at| is_third_split(at) && entry_at(self.bytes, at).is_some()) {
            return None;
        }
        Some(stale_end.and_then(|end| as_length(&self.bytes[end..space])))
    }

    fn as_cut(&self, stale_end: Option<usize>) -> Ruling {
        let report = Report::new("tag/truncated-entry", stale_end.unwrap_or(self.span.start));
        let other_reading = format!("should be {}", length_of(self.entry));
        let mut ruling = Ruling::new(report.saying(other_reading)).unparsed([self.index]);
        ruling.loses_the_rest = true;
        ruling
    }

    fn corrected(&self) -> Ruling {
        corrected(self.index, self.span.start, self.entry, self.stated)
    }

    fn against_the_next(&self, next_stated: usize) -> Option<Ruling> {
        let next = &self.save.entries[self.index + 1];
        let is_next_last = self.index + 2 == self.save.entries.len();
        if is_next_last && next_stated > length_of(next) && fits_another_integer(next, next_stated)
        {
            // A cut is a third reading.
            return None;
        }
        if !is_suspect(next, next_stated) {
            return Some(self.corrected());
        }
        let (as_stated, _) = entry_at(self.bytes, self.span.start)?;
        let first = [&as_stated, self.entry];
        Some(two_readings(self.index, self.span.start, first, next))
    }

    fn against_the_previous(&self, other_start: usize) -> Option<Ruling> {
        let index = self.index - 1;
        let start = self.save.span(index).start;
        let previous = &self.save.entries[index];
        let digits = &self.bytes[self.save.integer_at(index)..other_start];
        let other = Entry {
            integer: String::from_utf8_lossy(digits).into(),
            ..previous.clone()
        };
        decode(&other.encode())?;
        if is_suspect(self.entry, self.stated) {
            return Some(two_readings(index, start, [previous, &other], self.entry));
        }
        // So large an edit is taken for an edit of the entry before.
        let ruling = corrected(index, start, &other, length_of(previous));
        Some(ruling.read(self.index, Reading::Kept(self.entry.clone())))
    }
}

/// The ruling where one entry alone is blamed, whose length is `stated`.
fn corrected(index: usize, start: usize, entry: &Entry, stated: usize) -> Ruling {
    let length = length_of(entry);
    let report = Report::new("tag/stale-length", start);
    let ruling = Ruling::new(report.saying(format!("length {length}, found {stated}")));
    let assumed = Reading::Assumed(entry.clone());
    if entry.string.is_empty() || is_key_its_string(entry) {
        let note = format!("was {stated} and is taken to be {length}, which");
        ruling.read(index, assumed).noting(note)
    } else if stated == 2 * entry.key.len() + entry.integer.len() {
        ruling.read(index, assumed).noting("an edit of its string")
    } else {
        let note = format!("reads as {}", entry.integer);
        ruling.unparsed([index]).noting(note)
    }
}

/// The ruling where the entry at `index` is as its length says or as the next one's does.
fn two_readings(index: usize, start: usize, first: [&Entry; 2], second: &Entry) -> Ruling {
    let [as_stated, other] = first;
    let lengths = format!(
        "length {}, found {}",
        length_of(other),
        length_of(as_stated)
    );
    Ruling::new(Report::new("tag/stale-length", start).saying(lengths))
        .unparsed([index])
        .noting(format!("is {} or {}", as_stated.integer, other.integer))
        .read(index + 1, Reading::Assumed(second.clone()))
}
