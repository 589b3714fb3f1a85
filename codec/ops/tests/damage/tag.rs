//! Reads TAG saves by the specification, and compares them entry by entry.

use std::ops::Range;

use savecheck_codec::{Format, tag};
use savecheck_ops::account::Loss;

use crate::cases::{Damage, Kind, Splice, overlaps};
use crate::judge::{Case, Original, assumed_spans};
use crate::tally::{Outcome, Verdict};

struct Entry {
    /// The key, the string and the integer's digits.
    parts: Vec<Vec<u8>>,
    span: Range<usize>,
}

fn decode(bytes: &[u8]) -> Option<Vec<Entry>> {
    let mut entries = Vec::new();
    let mut at = if bytes.starts_with(b"ASSBF1.0") { 8 } else { 0 };
    while at < bytes.len() {
        let space = at + bytes[at..].iter().position(|&byte| byte == b' ')?;
        let length: usize = str::from_utf8(&bytes[at..space]).ok()?.parse().ok()?;
        // The length counts neither the space nor the two NULs.
        let end = space + length + 3;
        let body = bytes.get(space + 1..end)?;
        let parts: Vec<_> = body.split(|&byte| byte == 0).map(Vec::from).collect();
        if parts.len() != 3 {
            return None;
        }
        let span = at..end;
        entries.push(Entry { parts, span });
        at = end;
    }
    Some(entries)
}

pub(crate) struct TagSave {
    bytes: Vec<u8>,
    entries: Vec<Entry>,
}

impl TagSave {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let entries = decode(&bytes).unwrap();
        Self { bytes, entries }
    }

    /// Judges the entries that the result lacks at one place, and those that it has there instead.
    fn compare_gap(
        &self,
        lost: Range<usize>,
        new: &[Entry],
        case: &Case<'_>,
    ) -> Result<(), String> {
        let is_touched = |entry: &Entry| case.damage.touches(&entry.span);
        let touched = self.entries[lost.clone()].iter().filter(|e| is_touched(e));
        if new.len() > touched.count() {
            return Err(format!("an entry is invented or changed at {lost:?}"));
        }
        if !new.is_empty() {
            let assumed = assumed_spans(self.format(), case);
            if !new.iter().all(|entry| assumed.contains(&entry.span)) {
                return Err(format!("an entry at {lost:?} differs, and is not assumed"));
            }
        }

        let mut replacements = new.len();
        for index in lost {
            let entry = &self.entries[index];
            if !is_touched(entry) {
                // An integer and the next entry's length are one run of digits. Damage to it can
                // leave two readings of both entries, and then neither is vouched for.
                let before = index.checked_sub(1).map(|index| &self.entries[index]);
                let after = self.entries.get(index + 1);
                if !before.into_iter().chain(after).any(is_touched) {
                    return Err(format!("entry {index} is lost, far from the damage"));
                }
            }
            if is_listed_as_gone(entry, case) {
                continue;
            }
            if !is_touched(entry) || replacements == 0 {
                return Err(format!("entry {index} is lost in silence"));
            }
            replacements -= 1;
        }
        Ok(())
    }
}

fn is_listed_as_gone(entry: &Entry, case: &Case<'_>) -> bool {
    let place = case.damage.moved(&entry.span);
    case.account.gone.listed.iter().any(|loss| match loss {
        Loss::Bytes { span, .. } => overlaps(&span.range(), &place),
        Loss::Rest(offset) => *offset <= place.start,
        _ => false,
    })
}

impl Original for TagSave {
    fn format(&self) -> &'static Format {
        &tag::FORMAT
    }

    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Each leaves the entry's length as it was.
    fn edits_by_hand(&self) -> Vec<Damage> {
        const INTEGERS: &str = "0 7 10 25 -1 100 -50 9999 12345 999999 2147483647 -2147483648";
        let mut edits = Vec::new();
        for entry in &self.entries {
            let old_body = entry.span.end - entry.parts.join(&0).len()..entry.span.end;
            let mut edit = |part: usize, new: &[u8]| {
                let mut parts = entry.parts.clone();
                parts[part] = new.to_vec();
                let splice = Splice::new(old_body.clone(), parts.join(&0));
                edits.push(Damage::new(Kind::Edit, vec![splice]));
            };
            for integer in INTEGERS.split(' ') {
                edit(2, integer.as_bytes());
            }
            for (part, text) in entry.parts[..2].iter().enumerate() {
                for len in 0..text.len() + 12 {
                    let mut resized = text.clone();
                    resized.resize(len, b'x');
                    edit(part, &resized);
                }
            }
        }
        edits
    }

    fn compare(&self, case: &Case<'_>) -> Verdict {
        let result = decode(case.result).ok_or("the result cannot be read")?;
        let old_values = self.entries.iter().map(|entry| &entry.parts);
        if old_values.eq(result.iter().map(|entry| &entry.parts)) {
            return Ok(Outcome::Whole);
        }
        if case.result == case.damaged {
            return Ok(Outcome::Undetectable);
        }

        // The entries that came through, in order, leave gaps between them in both saves.
        let mut old_start = 0;
        let mut new_start = 0;
        for (new_index, entry) in result.iter().enumerate() {
            let mut later = old_start..self.entries.len();
            if let Some(old_index) = later.find(|&index| self.entries[index].parts == entry.parts) {
                self.compare_gap(old_start..old_index, &result[new_start..new_index], case)?;
                old_start = old_index + 1;
                new_start = new_index + 1;
            }
        }
        let mut rest = &result[new_start..];
        let is_in = |entries: &[Entry], entry: &Entry| {
            entries.iter().any(|other| other.parts == entry.parts)
        };
        // A second copy of the save brings its own entries, and the game reads them too.
        if case.damage.kind == Kind::Appended && rest.iter().all(|new| is_in(&self.entries, new)) {
            rest = &[];
        }
        self.compare_gap(old_start..self.entries.len(), rest, case)?;

        let mut lost = self.entries.iter().filter(|old| !is_in(&result, old));
        if lost.any(|entry| !case.damage.touches(&entry.span)) {
            return Ok(Outcome::NeighbourGone);
        }
        Ok(Outcome::Accounted)
    }
}
