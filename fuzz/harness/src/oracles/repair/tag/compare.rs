//! Compares a repaired TAG save with its original, entry by entry.

use std::ops::Range;

use savecheck_codec::{Format, tag};
use savecheck_ops::account::Loss;

use super::reading::{Reading, check_account};
use crate::generate::damage::{Damage, Kind, Splice, overlaps};
use crate::oracles::repair::judge::{Case, Check, Original, Outcome, Verdict};
use crate::reference::tag::{Entry, decode};

/// A sound TAG save.
pub struct TagSave {
    bytes: Vec<u8>,
    pub(super) has_prefix: bool,
    pub(super) entries: Vec<Entry>,
    /// Where each entry starts, and where the file ends.
    offsets: Vec<usize>,
}

impl TagSave {
    /// Reads one.
    pub fn new(bytes: Vec<u8>) -> Self {
        let save = decode(&bytes).expect("the original is damaged");
        Self {
            bytes,
            offsets: save.offsets(),
            has_prefix: save.has_prefix,
            entries: save.entries,
        }
    }

    /// The bytes of an entry.
    pub(super) fn span(&self, index: usize) -> Range<usize> {
        self.offsets[index]..self.offsets[index + 1]
    }

    /// Where an entry's key starts.
    pub(super) fn key_at(&self, index: usize) -> usize {
        self.span(index).end - body_of(&self.entries[index]).len()
    }

    /// Where an entry's integer starts.
    pub(super) fn integer_at(&self, index: usize) -> usize {
        self.span(index).end - self.entries[index].integer.len()
    }

    /// Gives an entry other contents, and leaves its length as it was.
    pub(super) fn edit(&self, index: usize, edited: &Entry) -> Damage {
        let old_body = self.key_at(index)..self.span(index).end;
        Damage::new(Kind::Edit, [Splice::new(old_body, body_of(edited))])
    }

    /// Pairs of an original entry and the same one in the result, in order.
    fn pair_up(&self, result: &[Entry]) -> Vec<(usize, usize)> {
        let is_same = |(old, new): &(&Entry, &Entry)| old == new;
        // The ends come first, since damage can make an entry the same as one further on.
        let head = self.entries.iter().zip(result).take_while(is_same).count();
        let from_the_end = self.entries[head..].iter().rev();
        let from_the_end = from_the_end.zip(result[head..].iter().rev());
        let tail = from_the_end.take_while(is_same).count();
        let old_tail = self.entries.len() - tail;
        let new_tail = result.len() - tail;

        let mut pairs: Vec<_> = (0..head).zip(0..).collect();
        let mut unpaired = head..old_tail;
        for (new, entry) in result.iter().enumerate().take(new_tail).skip(head) {
            if let Some(old) = unpaired.clone().find(|&old| self.entries[old] == *entry) {
                pairs.push((old, new));
                unpaired.start = old + 1;
            }
        }
        pairs.extend((old_tail..self.entries.len()).zip(new_tail..));
        pairs
    }

    /// Judges the entries that the result lacks at one place, and those that it has there instead.
    fn compare_gap(&self, lost: Range<usize>, new: &[Reading], case: &Case<'_>) -> Verdict {
        let is_touched = |index: &usize| case.damage.touches(&self.span(*index));
        // Where what is left of a cut entry passes for a whole one, its neighbour is in doubt too.
        let neighbours = usize::from(says_it_may_be_cut(case, "inside"));
        if new.len() > lost.clone().filter(is_touched).count() + neighbours {
            return Err(format!("{new:?} is invented, or changed though untouched"));
        }
        if let Some(Reading::Kept(entry)) = new.iter().find(|one| matches!(one, Reading::Kept(_))) {
            return Err(format!("{entry:?} differs, and is not assumed"));
        }

        let mut outcome = Outcome::Accounted;
        let mut replacements = new.len();
        for index in lost.clone() {
            let entry = &self.entries[index];
            if !is_touched(&index) {
                // An integer and the next entry's length are one run of digits. Damage to it can
                // leave two readings of both entries, and then neither is vouched for.
                let mut around = index.saturating_sub(1)..self.entries.len().min(index + 2);
                // After unreadable bytes, a key that holds a length leaves its start in doubt, and
                // so the end of the entry before it.
                let follows_damage =
                    index > lost.start || case.damage.touches(&(0..self.span(0).start));
                let mut with_next = self.entries[index..].iter().take(2);
                let has_two_starts =
                    follows_damage && with_next.any(|entry| has_length_inside(&entry.key));
                if !around.any(|index| is_touched(&index)) && !has_two_starts {
                    return Err(format!("{entry:?} is lost, far from the damage"));
                }
                outcome = Outcome::NeighbourGone;
            }
            if is_listed_as_gone(&self.span(index), case) {
                continue;
            }
            if !is_touched(&index) || replacements == 0 {
                return Err(format!("{entry:?} is lost in silence"));
            }
            replacements -= 1;
        }
        Ok(outcome)
    }

    /// A second copy of the save brings its own entries, and the game reads them too.
    fn compare_doubled(&self, result: &[Entry]) -> Check {
        let second = result.strip_prefix(&self.entries[..]).unwrap_or(result);
        match second.iter().find(|new| !self.entries.contains(new)) {
            Some(new) => Err(format!("{new:?} is invented")),
            None if result.starts_with(&self.entries) => Ok(()),
            None => Err("an entry of the first copy is lost".into()),
        }
    }
}

/// All of an entry that comes after its length.
fn body_of(entry: &Entry) -> Vec<u8> {
    [&entry.key[..], &entry.string, entry.integer.as_bytes()].join(&0)
}

fn has_length_inside(key: &[u8]) -> bool {
    key.windows(2)
        .any(|pair| matches!(pair, [b'0'..=b'9', b' ']))
}

fn is_listed_as_gone(entry: &Range<usize>, case: &Case<'_>) -> bool {
    let place = case.damage.moved(entry);
    let is_listed = case.account.gone.listed.iter().any(|loss| match loss {
        Loss::Bytes { span, .. } => overlaps(&span.range(), &place),
        Loss::Rest(offset) => *offset <= place.start,
        _ => false,
    });
    is_listed || says_it_may_be_cut(case, "after")
}

/// A lost tail can leave the same bytes as a transfer does, and the account must then name both.
fn says_it_may_be_cut(case: &Case<'_>, place: &str) -> bool {
    let words = format!("may instead be cut {place} this entry");
    let mut assumed = case.account.assumed.listed.iter();
    let has_lost_its_tail = matches!(case.damage.kind, Kind::Cut | Kind::ZeroTail | Kind::ZeroRun);
    has_lost_its_tail && assumed.any(|one| one.reason.contains(&words))
}

impl Original for TagSave {
    fn format(&self) -> &'static Format {
        &tag::FORMAT
    }

    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn edits_by_hand(&self) -> Vec<Damage> {
        const INTEGERS: &str = "0 7 10 25 -1 100 -50 9999 12345 999999 2147483647 -2147483648";
        const MOST_GROWTH: usize = 12;
        let mut edits = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            let mut edit = |change: &dyn Fn(&mut Entry)| {
                let mut edited = entry.clone();
                change(&mut edited);
                edits.push(self.edit(index, &edited));
            };
            for integer in INTEGERS.split(' ') {
                edit(&|entry| entry.integer = integer.into());
            }
            for len in 0..entry.key.len() + MOST_GROWTH {
                edit(&|entry| entry.key.resize(len, b'x'));
            }
            for len in 0..entry.string.len() + MOST_GROWTH {
                edit(&|entry| entry.string.resize(len, b'x'));
            }
        }
        edits
    }

    fn compare(&self, case: &Case<'_>) -> Verdict {
        let readings = check_account(case.damaged, case.result, case.account)?;
        let result: Vec<_> = readings.iter().map(Reading::entry).cloned().collect();
        if result == self.entries {
            return Ok(Outcome::Whole);
        }
        if case.result == case.damaged {
            return Ok(Outcome::Undetectable);
        }
        if case.damage.kind == Kind::SecondCopy {
            return self.compare_doubled(&result).map(|()| Outcome::Accounted);
        }

        // The entries that came through leave gaps between them in both saves.
        let mut outcome = Outcome::Accounted;
        let mut old_start = 0;
        let mut new_start = 0;
        let ends = (self.entries.len(), result.len());
        for (old, new) in self.pair_up(&result).into_iter().chain([ends]) {
            let gap = self.compare_gap(old_start..old, &readings[new_start..new], case)?;
            outcome = outcome.max(gap);
            old_start = old + 1;
            new_start = new + 1;
        }
        Ok(outcome)
    }
}
