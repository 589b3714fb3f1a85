//! Names the cause when an entry does not parse, and finds the place to go on from.
//!
//! After an entry's second NUL comes one run of digits: its integer and then the next entry's
//! length. Most damage is a question of where that run splits.

use std::fmt::Display;
use std::ops::Range;

use memchr::{memchr, memchr_iter};

use super::read::{Cell, MAX_LENGTH_DIGITS, cell, entry_at, length_at, texts_at};
use super::rules;
use crate::text::{excerpt, plural};
use crate::{Findings, Rule, file};

/// The longest spelling of a 32-bit integer, and so the most that editing one changes a length by.
const INTEGER_WIDTH: usize = 11;

/// Anything longer is other damage than a misspelt integer. The bound keeps recovery linear.
const LONGEST_MISSPELLING: usize = 64;

pub(super) struct Outcome {
    /// The previous entry and the one at the fault, each only if its value is beyond doubt.
    pub(super) certain: [Option<Cell>; 2],
    pub(super) resume: usize,
}

pub(super) struct Recovery<'a> {
    bytes: &'a [u8],
    /// Where a final line end or padding starts.
    content_end: usize,
}

impl<'a> Recovery<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        let padding = bytes
            .iter()
            .rev()
            .take_while(|byte| b"\0\r\n\x1a".contains(byte))
            .count();
        Self {
            bytes,
            content_end: bytes.len() - padding,
        }
    }

    /// Reports the one fault that stopped the parser at `at`, right after `previous`.
    #[cold]
    pub(super) fn recover(
        &self,
        previous: Option<Cell>,
        at: usize,
        findings: &mut Findings,
    ) -> Outcome {
        let rest = &self.bytes[at..];
        if at >= self.content_end {
            let message = format_args!("expected the end of the file, found \"{}\"", excerpt(rest));
            // Zeros enough to have been an entry are lost data rather than padding.
            let rule = if rest.ends_with(&[0; 8]) {
                &file::rules::ZERO_FILLED
            } else {
                &rules::TRAILING_BYTES
            };
            findings.add(rule, at..self.bytes.len(), "", message);
            return Outcome {
                certain: [previous, None],
                resume: self.bytes.len(),
            };
        }
        let refitted = previous.and_then(|previous| self.refit(previous.start as usize));
        match refitted.filter(|refitted| refitted.end as usize != at) {
            Some(refitted) if !self.could_be_cut(at) => {
                self.report_length(refitted, findings);
                Outcome {
                    certain: [Some(refitted), None],
                    resume: refitted.end as usize,
                }
            }
            other_reading => {
                let doubt = other_reading.is_some()
                    || previous.is_some_and(|previous| self.may_be_cut_short(previous));
                let (current, resume) = self.diagnose(at, previous, findings);
                Outcome {
                    certain: [previous.filter(|_| !doubt), current],
                    resume,
                }
            }
        }
    }

    /// Reports what is wrong with the entry at `at` itself.
    fn diagnose(
        &self,
        at: usize,
        previous: Option<Cell>,
        findings: &mut Findings,
    ) -> (Option<Cell>, usize) {
        let bytes = self.bytes;
        if !self.could_be_cut(at)
            && let Some(refitted) = self.refit(at)
        {
            self.report_length(refitted, findings);
            return (Some(refitted), refitted.end as usize);
        }
        let (header, is_zero_filled) = (length_at(bytes, at), bytes.ends_with(&[0; 4]));
        let key = header.map_or(&[][..], |(_, key)| self.text_at(key));
        let mut report = |rule: &'static Rule, span: Range<usize>, message: &dyn Display| {
            // With its NULs gone, a key has no end.
            let key = if *rule == file::rules::TEXT_EDITOR {
                &[][..]
            } else {
                key
            };
            findings.add(rule, span.clone(), excerpt(key), message);
            (None, span.end)
        };
        if let Some((length, key)) = header {
            let end = key + length + 2;
            let is_framed = |integer| {
                (integer..=bytes.len().min(integer + LONGEST_MISSPELLING)).contains(&end)
                    && !(is_zero_filled && end > self.content_end)
                    && self.starts_entry(end)
            };
            match texts_at(bytes, key) {
                Some((_, integer)) if is_framed(integer) => {
                    let found = excerpt(&bytes[integer..end]);
                    let message = format_args!("expected a decimal integer, found \"{found}\"");
                    return report(&rules::BAD_INTEGER, integer..end, &message);
                }
                None if end <= bytes.len() && self.text_at(key).len() == bytes.len() - key => {
                    let message =
                        "expected a NUL after the key, found none in the rest of the file";
                    return report(&file::rules::TEXT_EDITOR, at..bytes.len(), &message);
                }
                _ => {}
            }
        }
        let rest = at..bytes.len();
        if let Some(resume) = self.next_entry_after(at) {
            let message = format!(
                "expected an entry, found {}",
                plural(resume - at, "other byte")
            );
            report(&rules::DAMAGED_ENTRY, at..resume, &message)
        } else if let Some(message) = self.describe_cut(at, previous).filter(|_| !is_zero_filled) {
            report(&rules::TRUNCATED_ENTRY, rest, &message)
        } else if is_zero_filled {
            let zeros = plural(bytes.len() - self.content_end, "zero byte");
            let message = format_args!("expected the rest of an entry, found {zeros}");
            report(&file::rules::ZERO_FILLED, rest, &message)
        } else {
            let message = format!(
                "expected an entry, found {}",
                plural(rest.len(), "other byte")
            );
            report(&rules::DAMAGED_ENTRY, rest, &message)
        }
    }

    /// The message for a file that ends inside the entry at `at`, with the other reading if any.
    fn describe_cut(&self, at: usize, previous: Option<Cell>) -> Option<String> {
        let len = self.bytes.len();
        if self.digits_end(at) >= self.content_end {
            let mut message = "expected a space after the length, found the end of the file".into();
            if let Some(previous) = previous {
                let (key, length) = (
                    previous.key as usize,
                    self.content_end - previous.key as usize,
                );
                message = format!(
                    "{message}; if \"{}\" was edited by hand, its length at byte {} should be {}",
                    excerpt(self.text_at(key)),
                    previous.start,
                    length - 2,
                );
            }
            return Some(message);
        }
        let (length, key) = length_at(self.bytes, at)?;
        let missing = (key + length + 2)
            .checked_sub(len)
            .filter(|&missing| missing > 0)?;
        let message = format!(
            "expected {}, found the end of the file",
            plural(missing, "more byte")
        );
        Some(match self.refit(at) {
            Some(fit) => {
                let length = fit.end - fit.key - 2;
                format!("{message}; if it was edited by hand, its length should be {length}")
            }
            None => message,
        })
    }

    fn report_length(&self, right: Cell, findings: &mut Findings) {
        let length = (right.end - right.key - 2) as usize;
        let only_padded =
            length_at(self.bytes, right.start as usize).is_some_and(|l| l.0 == length);
        let rule = if only_padded {
            &rules::LENGTH_SPELLING
        } else {
            &rules::STALE_LENGTH
        };
        let found = excerpt(&self.bytes[right.length_range()]);
        let message = format_args!("expected length {length}, found {found}");
        findings.add(
            rule,
            right.length_range(),
            excerpt(&self.bytes[right.key_range()]),
            message,
        );
    }

    /// The entry at `start` with its length ignored, if exactly one length lets the file go on.
    fn refit(&self, start: usize) -> Option<Cell> {
        let key = self.digits_end(start) + 1;
        if key == start + 1 || self.bytes.get(key - 1) != Some(&b' ') {
            return None;
        }
        let (_, integer) = texts_at(self.bytes, key)?;
        let run_end = self.run_end(integer);
        let end = match run_end >= self.content_end {
            true => run_end,
            false => self.only_split(integer + 1..run_end)?,
        };
        cell(self.bytes, start, key, end)
    }

    /// The one place in a run of digits where a flawless entry starts.
    fn only_split(&self, run: Range<usize>) -> Option<usize> {
        let mut fits: Vec<_> = splits(run)
            .filter_map(|split| entry_at(self.bytes, split))
            .collect();
        if fits.len() > 1 {
            fits.retain(|next| self.starts_entry(next.end as usize));
        }
        (fits.len() == 1).then(|| fits[0].start as usize)
    }

    /// Where the first entry after the damage at `at` starts. It must follow a NUL and digits,
    /// because a key such as `chest 20 coins` looks like the start of an entry too.
    fn next_entry_after(&self, at: usize) -> Option<usize> {
        memchr_iter(0, &self.bytes[at..self.content_end]).find_map(|nul| {
            let integer = at + nul + 1;
            self.only_split(integer..self.run_end(integer))
        })
    }

    /// Whether the bytes from `at` on are what a cut leaves of an entry.
    fn could_be_cut(&self, at: usize) -> bool {
        const USUAL_LENGTH_DIGITS: usize = 3;
        let bytes = self.bytes;
        let Some((length, key)) = length_at(bytes, at) else {
            let digits = self.digits_end(at) - at;
            return at + digits == bytes.len()
                && digits <= USUAL_LENGTH_DIGITS
                && bytes[at] != b'0';
        };
        key + length + 2 > bytes.len()
            && self.is_plausible_length(at)
            && texts_at(bytes, key)
                .is_none_or(|(_, integer)| self.run_end(integer) >= self.content_end)
    }

    /// Whether a stale length may have ended `previous` at the wrong digit.
    fn may_be_cut_short(&self, previous: Cell) -> bool {
        let (integer, end) = (previous.integer as usize, previous.end as usize);
        let run_end = self.digits_end(end);
        (run_end > end && run_end >= self.content_end)
            || !self.is_plausible_length(end)
                && splits(integer + 1..run_end).any(|split| self.is_plausible_length(split))
    }

    /// Whether the length at `at` is one that an edit of the integer, or a cut, would leave.
    fn is_plausible_length(&self, at: usize) -> bool {
        length_at(self.bytes, at).is_some_and(|(length, key)| {
            self.bytes[at] != b'0'
                && match texts_at(self.bytes, key) {
                    Some((_, integer)) => length.abs_diff(integer - key - 2) <= INTEGER_WIDTH,
                    None => key + length + 2 > self.bytes.len(),
                }
        })
    }

    fn starts_entry(&self, at: usize) -> bool {
        at >= self.content_end || entry_at(self.bytes, at).is_some()
    }

    fn text_at(&self, at: usize) -> &'a [u8] {
        let rest = &self.bytes[at..];
        &rest[..memchr(0, rest).unwrap_or(rest.len())]
    }

    fn digits_end(&self, at: usize) -> usize {
        at + self.bytes[at..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count()
    }

    /// The end of the optional minus sign and the digits at `at`.
    fn run_end(&self, at: usize) -> usize {
        self.digits_end(at + usize::from(self.bytes.get(at) == Some(&b'-')))
    }
}

/// The places in a run of digits where a length could start.
fn splits(run: Range<usize>) -> Range<usize> {
    run.start.max(run.end.saturating_sub(MAX_LENGTH_DIGITS))..run.end
}
