//! What must come of some damage to a TAG save, and the check that it does.

use std::collections::BTreeMap;
use std::ops::Range;

use savecheck_codec::field::Role;
use savecheck_codec::text::excerpt;
use savecheck_codec::{Contents, Part};
use savecheck_ops::account::Loss;
use savecheck_ops::repair::Options;

use super::compare::TagSave;
use super::reading::{Reading, check_account};
use super::stale::{entry_at, is_key_its_string};
use crate::generate::damage::{Damage, Kind};
use crate::oracles::repair::attempt::attempt;
use crate::oracles::repair::judge::{Check, Original, Report, check_reports, check_words, same};
use crate::reference::tag::{Entry, Save, decode};

/// So many zeros in a row are no entry's own.
const ZERO_RUN: [u8; 4] = [0; 4];

/// What the specification makes of some damage.
#[derive(Default)]
pub(super) struct Ruling {
    pub(super) reports: Vec<Report>,
    /// The entries that are not simply kept, by index. `None` is one that is unparsed.
    pub(super) outcomes: BTreeMap<usize, Option<Reading>>,
    /// Words that the notes on assumed entries and unparsed bytes must have.
    pub(super) notes: Vec<String>,
    /// Whether the damage may have taken any number of entries from the end.
    pub(super) loses_the_rest: bool,
    /// Whether repair gives the original back, whatever is unparsed of the damaged save.
    pub(super) is_undone: bool,
}

impl Ruling {
    pub(super) fn new(report: Report) -> Self {
        Self {
            reports: vec![report],
            ..Self::default()
        }
    }

    pub(super) fn unparsed(mut self, entries: impl IntoIterator<Item = usize>) -> Self {
        self.outcomes
            .extend(entries.into_iter().map(|index| (index, None)));
        self
    }

    pub(super) fn read(mut self, index: usize, reading: Reading) -> Self {
        self.outcomes.insert(index, Some(reading));
        self
    }

    pub(super) fn noting(mut self, words: impl ToString) -> Self {
        self.notes.push(words.to_string());
        self
    }

    pub(super) fn naming(self, entry: &Entry) -> Self {
        self.noting(format_args!("\"{}\"", excerpt(&entry.key)))
    }

    /// Adds the outcome of the first entry after `unreadable` bytes, if there is one.
    pub(super) fn resuming(mut self, save: &TagSave, index: usize, unreadable: &[u8]) -> Self {
        let Some(entry) = save.entries.get(index) else {
            self.loses_the_rest = true;
            return self;
        };
        let follows_integer = unreadable
            .iter()
            .rposition(|&byte| byte == 0)
            .is_some_and(|nul| {
                let (before, digits) = unreadable.split_at(nul + 1);
                let integer = String::from_utf8_lossy(digits).into();
                let alone = Entry {
                    integer,
                    ..Entry::default()
                };
                !before.ends_with(&ZERO_RUN) && decode(&alone.encode()).is_some()
            });
        if follows_integer || is_key_its_string(entry) {
            return self;
        }
        self.read(index, Reading::Assumed(entry.clone()))
    }
}

/// The damage, and the ruling on it unless chance allows more readings than the specification settles.
pub(super) type Ruled = (Damage, Option<Ruling>);

/// The findings, the notes, the entries of the result and its account are those of the ruling.
pub(super) fn check(save: &TagSave, damaged: &Contents, ruling: &Ruling) -> Check {
    let bytes = damaged.bytes(None);
    let findings = damaged.check();
    check_reports(&ruling.reports, &findings)?;
    if findings.is_complete() && ruling.outcomes.values().any(Option::is_none) {
        return Err("a save with an unparsed entry counts as fully checked".into());
    }
    let mut notes = String::new();
    Part::new(save.format(), bytes).fields(&mut |field| {
        if matches!(field.role, Role::Data | Role::Unparsed) {
            notes += field.doubt.unwrap_or_default();
        }
    });
    for words in &ruling.notes {
        check_words(&notes, words)?;
    }

    let outcome = |(index, entry): (usize, &Entry)| match ruling.outcomes.get(&index) {
        Some(outcome) if !ruling.is_undone => outcome.clone(),
        _ => Some(Reading::Kept(entry.clone())),
    };
    let expected: Vec<_> = save
        .entries
        .iter()
        .enumerate()
        .filter_map(outcome)
        .collect();
    let attempt = attempt(damaged, Options::default())?;
    if expected.is_empty() {
        return attempt.refusal().map(drop);
    }
    let repaired = attempt.repaired()?;
    let result = repaired.contents.bytes(None);
    let found = check_account(bytes, result, &repaired.account)?;
    same("the entries", &expected, &found)?;
    let mended = Save {
        has_prefix: save.has_prefix,
        entries: expected.iter().map(Reading::entry).cloned().collect(),
    };
    same("the result's bytes", &mended.encode(), result)?;
    let mut gone = repaired.account.gone.listed.iter();
    let loses_the_rest = gone.any(|loss| matches!(loss, Loss::Rest(_)));
    same(
        "whether the rest is lost",
        [ruling.loses_the_rest],
        [loses_the_rest],
    )
}

/// Where every line ends in CRLF, an entry that looks too long may have been converted.
pub(super) fn may_be_converted(bytes: &[u8]) -> bool {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let mut lines = lines.filter(|line| line.ends_with(b"\n")).peekable();
    lines.peek().is_some() && lines.all(|line| line.ends_with(b"\r\n"))
}

/// The entries on either side of these too.
fn around(save: &TagSave, entries: Range<usize>) -> Range<usize> {
    entries.start.saturating_sub(1)..save.entries.len().min(entries.end + 1)
}

/// Whether one of these entries or their neighbours has a key that starts as a length ends. Such an
/// entry is also what a stray space in a run of digits leaves.
pub(super) fn has_length_in_key(save: &TagSave, entries: Range<usize>) -> bool {
    let mut near = save.entries[around(save, entries)].iter();
    near.any(starts_with_digit)
}

fn starts_with_digit(entry: &Entry) -> bool {
    entry.key.first().is_some_and(u8::is_ascii_digit)
}

/// The ruling, unless the bytes at or beside the damaged entries pass for an entry that was none.
pub(super) fn unless_by_chance(
    save: &TagSave,
    damage: Damage,
    entries: Range<usize>,
    ruling: Ruling,
) -> Ruled {
    let bytes = damage.apply(save.bytes());
    let is_inside_another = |index| {
        // An entry's first byte is left out, since what is inserted there comes before it.
        let span = save.span(index);
        let mut inside = damage.moved(&(span.start + 1..span.end));
        inside.any(|at| entry_at(&bytes, at).is_some())
    };
    // The entry that confirms the first one after the damage must have one start too.
    let witness = entries.end + 1;
    let is_witness_in_doubt =
        save.entries.get(witness).is_some_and(starts_with_digit) && is_inside_another(witness);
    let is_open = is_witness_in_doubt
        || (damage.kind != Kind::TextEditor && may_be_converted(&bytes))
        || has_length_in_key(save, entries.clone())
        || around(save, entries).any(is_inside_another);
    (damage, (!is_open).then_some(ruling))
}
