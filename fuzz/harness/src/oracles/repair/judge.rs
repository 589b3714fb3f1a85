//! Compares the repair of a damaged file with its original.
//!
//! A judge returns its complaint and does not panic, so that a run over many cases can count them.

use std::fmt::{Debug, Display};

use savecheck_codec::{Contents, Findings, Format};
use savecheck_ops::Account;
use savecheck_ops::repair::Options;

use super::attempt::{Attempt, attempt};
use super::telling::check_advice;
use crate::generate::damage::Damage;

/// How a repair that keeps its promises has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// The result has the original's values.
    Whole,
    /// It differs from the original, and the account says where.
    Accounted,
    /// So too, but a TAG entry beside the damage, which shares digits with it, is listed as gone.
    NeighbourGone,
    /// There is no result.
    Refused,
    /// The damage left a file with no error and a new warning, and repair passed both on.
    Warned,
    /// The damage left a sound file, in which no repair can see it.
    Undetectable,
}

/// How a case has ended, or which promise it has broken.
pub type Verdict = Result<Outcome, String>;

/// Nothing, or which promise is broken.
pub(super) type Check = Result<(), String>;

/// A sound save of one file, as the reference reads it.
pub trait Original {
    /// Its format.
    fn format(&self) -> &'static Format;

    /// The file.
    fn bytes(&self) -> &[u8];

    /// The changes that someone with a hex editor might make to its values.
    fn edits_by_hand(&self) -> Vec<Damage>;

    /// Compares a repair's result with this save.
    fn compare(&self, case: &Case<'_>) -> Verdict;

    /// This save after some damage.
    fn damaged(&self, damage: &Damage) -> Contents {
        Contents::new(self.format(), damage.apply(self.bytes()))
    }
}

/// A repair that was not refused.
pub struct Case<'a> {
    pub(super) damage: &'a Damage,
    pub(super) damaged: &'a [u8],
    pub(super) result: &'a [u8],
    pub(super) account: &'a Account,
}

/// Damages a save and repairs it. No value that the damage has left alone may change, and the account
/// must list every other difference.
pub fn judge(save: &dyn Original, damage: &Damage) -> Verdict {
    let damaged = save.damaged(damage);
    let attempt = attempt(&damaged, Options::default())?;
    check_advice(&damaged, &attempt, None)?;
    judge_attempt(save, damage, &attempt)
}

/// As [`judge`], for a repair that has been made.
pub(super) fn judge_attempt(save: &dyn Original, damage: &Damage, attempt: &Attempt) -> Verdict {
    let Attempt::Repaired(repaired) = attempt else {
        return Ok(Outcome::Refused);
    };
    let outcome = save.compare(&Case {
        damage,
        damaged: &damage.apply(save.bytes()),
        result: repaired.contents.bytes(None),
        account: &repaired.account,
    })?;
    let warnings = &repaired.account.warnings;
    if outcome == Outcome::Undetectable && !warnings.is_empty() {
        let old = Contents::new(save.format(), save.bytes().to_vec()).check();
        if warnings.iter().any(|new| old.total(new.rule) == 0) {
            return Ok(Outcome::Warned);
        }
    }
    Ok(outcome)
}

/// Fails the oracle if a judge has a complaint about the repair of this damage.
#[track_caller]
pub(super) fn enforce<T>(damage: impl Display, verdict: Result<T, String>) -> T {
    match verdict {
        Ok(outcome) => outcome,
        Err(complaint) => panic!("after {damage}: {complaint:.1200}"),
    }
}

/// Two lists are the same. The complaint has their first difference.
pub(super) fn same<T: PartialEq + Debug>(
    what: &str,
    expected: impl IntoIterator<Item = T>,
    found: impl IntoIterator<Item = T>,
) -> Check {
    let mut expected = expected.into_iter();
    let mut found = found.into_iter();
    loop {
        match (expected.next(), found.next()) {
            (None, None) => return Ok(()),
            (expected, found) if expected == found => {}
            (expected, found) => {
                return Err(format!("{what}: expected {expected:?}, found {found:?}"));
            }
        }
    }
}

/// The finding that some damage must get.
#[derive(Debug, Clone)]
pub(super) struct Report {
    pub(super) rule: &'static str,
    pub(super) offset: usize,
    /// What its message must contain.
    pub(super) words: String,
}

impl Report {
    pub(super) fn new(rule: &'static str, offset: usize) -> Self {
        Self {
            rule,
            offset,
            words: String::new(),
        }
    }

    pub(super) fn saying(self, words: impl ToString) -> Self {
        let words = words.to_string();
        Self { words, ..self }
    }
}

/// The findings about anything but a value are exactly these.
pub(super) fn check_reports(expected: &[Report], findings: &Findings) -> Check {
    let faults = findings.iter();
    let faults = faults.filter(|one| one.rule.class != savecheck_codec::Class::Value);
    same(
        "the findings",
        expected.iter().map(|one| (one.rule, one.offset)),
        faults.clone().map(|one| (one.rule.id, one.span.offset)),
    )?;
    for (report, finding) in expected.iter().zip(faults) {
        check_words(&finding.message, &report.words)?;
    }
    Ok(())
}

/// A message has these words, and no digit goes on where they end.
pub(super) fn check_words(message: &str, words: &str) -> Check {
    let is_whole = |(at, _): (usize, &str)| {
        !message[at + words.len()..].starts_with(|next: char| next.is_ascii_digit())
    };
    if message.match_indices(words).any(is_whole) {
        return Ok(());
    }
    Err(format!("expected the words `{words}`, found `{message}`"))
}
