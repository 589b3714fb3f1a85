//! Decides what can still be vouched for when an entry does not parse.
//!
//! A stale length often shows only at the next entry, so a fault has two suspects: the entry at the
//! fault and the one before it. Where the bytes fit both, only what the two readings share is kept.

use std::cell::OnceCell;

use super::cell::{Cell, NULS_PER_ENTRY, entry_at, entry_between, header_at, text_at};
use super::conversion::Conversions;
use super::piece::{Assumption, Cause, Loss, Piece};
use super::scan::{Scan, Split};
use super::{diagnose, rules};
use crate::text::excerpt;
use crate::{Findings, file};

/// Turns each fault of one save into findings, and into pieces after which the parser can go on.
pub(super) struct Recovery<'a> {
    scan: Scan<'a>,
    /// Worked out at the first fault, since it takes a pass over the file.
    conversions: OnceCell<Conversions>,
    has_reported_conversion: bool,
    /// What was made of the latest fault.
    pieces: Vec<Piece>,
    /// Where the last of those pieces ends.
    resume: usize,
}

impl<'a> Recovery<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self {
            scan: Scan::new(bytes),
            conversions: OnceCell::new(),
            has_reported_conversion: false,
            pieces: Vec::new(),
            resume: 0,
        }
    }

    /// Reports the fault that stopped the parser at `at`, after the entries `earlier` and `previous`.
    ///
    /// Returns the pieces from the first of those entries on, and the offset at which they end.
    #[cold]
    #[inline(never)]
    pub(super) fn recover(
        &mut self,
        earlier: Option<Cell>,
        previous: Option<Cell>,
        at: usize,
        findings: &mut Findings,
    ) -> (&[Piece], usize) {
        self.pieces.clear();
        match earlier {
            // `previous` parsed only by chance, with digits of `earlier` in or out of its length.
            Some(earlier) if self.has_confirmed_other_end(earlier, at) => {
                self.resolve(Some(earlier), earlier.end as usize, findings);
            }
            Some(earlier) => {
                self.keep(earlier);
                self.resolve(previous, at, findings);
            }
            None => self.resolve(previous, at, findings),
        }
        (&self.pieces, self.resume)
    }

    /// Whether the bytes confirm another end for `cell` than its length gives. A `fault` in the
    /// padding at the end of the file casts no doubt on it.
    fn has_confirmed_other_end(&self, cell: Cell, fault: usize) -> bool {
        let split = self.scan.other_split(cell);
        fault < self.scan.content_end && split.is_some_and(|split| split.is_confirmed)
    }

    /// Blames the fault at `at` on padding, on the entry before it, or on the entry that starts
    /// there.
    fn resolve(&mut self, previous: Option<Cell>, at: usize, findings: &mut Findings) {
        if at >= self.scan.content_end {
            if let Some(previous) = previous {
                self.keep(previous);
            }
            self.push(diagnose::padding(self.scan.bytes, at, findings));
            return;
        }
        if let Some(previous) = previous
            && self.blame_previous(previous, findings)
        {
            return;
        }
        self.blame_current(at, previous, findings);
    }

    /// Settles the entry before the fault, and says whether it accounts for the fault.
    fn blame_previous(&mut self, previous: Cell, findings: &mut Findings) -> bool {
        let scan = self.scan;
        let at = previous.end as usize;
        if !self.is_converted_by_chance(previous)
            && self.drop_converted(previous.start as usize, findings)
        {
            return true;
        }

        // Zeros explain the fault alone, where a stale length would be a second cause.
        if scan.is_zeroed(at) {
            self.keep(previous);
            return false;
        }

        // The readings in which `previous` is right: the entry at the fault is edited, or cut.
        let has_no_length = header_at(scan.bytes, at).is_none();
        let has_plausible_length = scan.is_plausible_length(at);
        let current = scan.refit(at);
        let is_edit = current.is_some_and(|current| scan.edit_explains(current.cell));
        let is_cut = scan.break_in(at).is_some() && (has_no_length || has_plausible_length);

        // The reading in which it is not. A split that may be chance yields to a firmer reading.
        let is_current_confirmed = current.is_some_and(|current| current.is_confirmed);
        let has_firmer_reading = is_cut || is_current_confirmed || scan.leads_to_a_length(at);
        let split = scan
            .other_split(previous)
            .filter(|split| split.is_confirmed || !has_firmer_reading);

        let Some(split) = split else {
            let is_explained = is_edit
                || has_plausible_length
                || self.converted_end(at).is_some()
                || diagnose::misspelt_integer(scan, at).is_some();
            // With two edits side by side, no split starts a flawless entry.
            match scan.plausible_end(previous) {
                Some(other_end) if !is_explained => {
                    self.drop_ambiguous(previous, other_end, at);
                    findings.skip_checks();
                }
                _ => self.keep(previous),
            }
            return false;
        };

        let is_firm = scan.is_firm_start(split.at) && (split.is_confirmed || !has_plausible_length);
        if is_firm && !is_cut && !is_edit {
            self.end_at_split(previous, split, findings);
            return true;
        }
        // Both readings fit. If they agree on the entry at the fault, that one at least can be
        // kept.
        if let Some(current) = current
            && !is_cut
            && is_firm
            && split.is_confirmed
        {
            self.keep_what_is_shared(previous, split, current.cell, findings);
            return true;
        }
        self.drop_ambiguous(previous, split.at, at);
        findings.skip_checks();
        false
    }

    /// Reports that `previous` ends at `split`. If that leaves it no valid integer, then it is as
    /// likely that the next length lost or gained a digit.
    fn end_at_split(&mut self, previous: Cell, split: Split, findings: &mut Findings) {
        let bytes = self.scan.bytes;
        let start = previous.start as usize;
        if let Some(cell) = entry_between(bytes, start, previous.key as usize, split.at) {
            self.correct_length(cell, findings);
            return;
        }
        let integer = previous.integer as usize..split.at;
        let key = excerpt(&bytes[previous.key_range()]);
        let message = format_args!(
            "expected a decimal integer, found \"{}\"; if it is {}, the next length is damaged",
            excerpt(&bytes[integer.clone()]),
            excerpt(&bytes[previous.integer_range()]),
        );
        findings.add(&rules::BAD_INTEGER, integer.clone(), key, message);
        self.drop_ambiguous(previous, split.at, split.at);
        if let Some(next) = entry_at(bytes, split.at)
            && split.is_confirmed
        {
            self.push(Piece::Entry(next, Some(Assumption::SharedDigits)));
        }
    }

    /// Reports that the length of `previous` or of `current` is stale. `current` has the same key
    /// and values either way.
    fn keep_what_is_shared(
        &mut self,
        previous: Cell,
        split: Split,
        current: Cell,
        findings: &mut Findings,
    ) {
        let bytes = self.scan.bytes;
        let message = format_args!(
            "expected length {}, found {}; or else the length of \"{}\" at byte {} should be {}, not {}",
            split.at - previous.key as usize - NULS_PER_ENTRY,
            previous.true_length(),
            excerpt(&bytes[current.key_range()]),
            current.start,
            current.true_length(),
            excerpt(&bytes[current.length_range()]),
        );
        let key = excerpt(&bytes[previous.key_range()]);
        findings.add(&rules::STALE_LENGTH, previous.length_range(), key, message);
        findings.skip_checks();
        self.drop_ambiguous(previous, split.at, split.at);
        let start = split.at as u32;
        let cell = Cell { start, ..current };
        self.push(Piece::Entry(cell, Some(Assumption::SharedDigits)));
    }

    /// Reports what is wrong with the entry at `at` itself.
    fn blame_current(&mut self, at: usize, previous: Option<Cell>, findings: &mut Findings) {
        let scan = self.scan;
        if self.drop_converted(at, findings) {
            return;
        }
        let break_at = scan.break_in(at);
        if break_at.is_none()
            && let Some(refit) = scan.refit(at)
            && scan.is_firm_start(refit.cell.end as usize)
        {
            self.correct_length(refit.cell, findings);
            return;
        }
        if let Some(piece) = diagnose::bad_integer(scan, at, findings) {
            self.push(piece);
            return;
        }
        let next = scan.next_entry_after(break_at.unwrap_or(at));
        let end = next.map_or(scan.bytes.len(), |next| next.start as usize);
        self.push(diagnose::damage(scan, at..end, previous, findings));
        // The end of a key such as `chest 20 coins` can pass for a length and a shorter key.
        if let Some(next) = next
            && !scan.is_key_its_string(next)
            && !scan.ends_like_entry(at..end)
        {
            self.push(Piece::Entry(next, Some(Assumption::FollowsDamage)));
        }
    }

    /// Reports the length of `cell`, and keeps the entry unless it shows damage inside.
    fn correct_length(&mut self, cell: Cell, findings: &mut Findings) {
        let bytes = self.scan.bytes;
        let length = cell.true_length();
        let stated = header_at(bytes, cell.start as usize).map(|header| header.length);
        let string_len = cell.string_range().len();
        let length_with_key_as_string = length - string_len + cell.key_range().len();

        let mut rule = &rules::STALE_LENGTH;
        let mut remark = "";
        if stated == Some(length) {
            rule = &rules::LENGTH_SPELLING;
            self.push(Piece::Entry(cell, Some(Assumption::PaddedLength)));
        } else if string_len == 0 || self.scan.is_key_its_string(cell) {
            self.push(Piece::Entry(cell, Some(Assumption::Edited)));
        } else if stated == Some(length_with_key_as_string) {
            self.push(Piece::Entry(cell, Some(Assumption::StringEdited)));
        } else {
            remark =
                "; the key is not its string in lower case, so the entry may be damaged inside";
            findings.skip_checks();
            self.push(Piece::Unparsed(cell.range(), Loss::KeyMismatch(cell)));
        }
        let key = excerpt(&bytes[cell.key_range()]);
        let found = excerpt(&bytes[cell.length_range()]);
        let message = format_args!("expected length {length}, found {found}{remark}");
        findings.add(rule, cell.length_range(), key, message);
    }

    /// Where the entry at `start` ends, if a text editor has lengthened it.
    fn converted_end(&self, start: usize) -> Option<usize> {
        let conversions = self
            .conversions
            .get_or_init(|| Conversions::of(self.scan.bytes));
        conversions.explain(self.scan, start)
    }

    /// Whether a length follows `cell`, and the next entry would still end in a fault if `cell`
    /// were taken as lengthened. Damage to that entry then explains the fault alone.
    fn is_converted_by_chance(&self, cell: Cell) -> bool {
        let scan = self.scan;
        let is_converted = |start| self.converted_end(start).is_some();
        let goes_on = |at| scan.starts_entry(at) || is_converted(at);
        let is_confirmed = |end| {
            let next = entry_at(scan.bytes, end);
            next.is_some_and(|next| goes_on(next.end as usize)) || is_converted(end)
        };
        let other_end = || self.converted_end(cell.start as usize);
        let has_length_after = header_at(scan.bytes, cell.end as usize).is_some();
        has_length_after && !other_end().is_some_and(is_confirmed)
    }

    /// Drops the entry at `start` if a text editor has lengthened it, and says whether it did.
    fn drop_converted(&mut self, start: usize, findings: &mut Findings) -> bool {
        let bytes = self.scan.bytes;
        let Some(end) = self.converted_end(start) else {
            return false;
        };
        // However many entries it spoils, the conversion is one cause.
        if !self.has_reported_conversion {
            self.has_reported_conversion = true;
            let key = excerpt(text_at(bytes, self.scan.digits_end(start) + 1));
            let message = "expected the text that the length counts, found it lengthened by a \
                           conversion to CRLF or UTF-8";
            findings.add(&file::rules::TEXT_EDITOR, start..end, key, message);
        }
        self.push(diagnose::unreadable(bytes, start..end, Cause::TextEditor));
        true
    }

    /// Gives up `cell`, which may also end at `other_end`, as far as `until`.
    fn drop_ambiguous(&mut self, cell: Cell, other_end: usize, until: usize) {
        let loss = Loss::TwoValues { cell, other_end };
        self.push(Piece::Unparsed(cell.start as usize..until, loss));
    }

    fn keep(&mut self, cell: Cell) {
        self.push(Piece::Entry(cell, None));
    }

    fn push(&mut self, piece: Piece) {
        self.resume = match &piece {
            Piece::Entry(cell, _) => cell.end as usize,
            Piece::Prefix(span) | Piece::Unparsed(span, _) => span.end,
        };
        self.pieces.push(piece);
    }
}
