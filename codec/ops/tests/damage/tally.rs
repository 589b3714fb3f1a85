//! Counts how the cases end.

use std::collections::BTreeMap;

use crate::cases::{Damage, Kind, Place};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    /// The result has the original's values.
    Whole,
    /// It differs from the original, and the account says where.
    Accounted,
    /// So too, but a TAG entry beside the damage, which shares digits with it, is listed as gone.
    NeighbourGone,
    Refused,
    /// The damage left a file with no error and a new warning, and repair passed both on.
    Warned,
    /// The damage left a sound file, in which no repair can see it.
    Undetectable,
    Failed,
}

impl Outcome {
    pub(crate) const WHOLE: &[Self] = &[Self::Whole];
    pub(crate) const MENDED: &[Self] = &[Self::Whole, Self::Accounted];
}

/// How a case ended, or which promise it broke.
pub(crate) type Verdict = Result<Outcome, String>;

type Counts = BTreeMap<Outcome, usize>;

#[derive(Default)]
pub(crate) struct Tally {
    counts: BTreeMap<(Kind, Place), Counts>,
    /// The first few of each kind and place.
    failures: Vec<String>,
}

impl Tally {
    pub(crate) fn record(&mut self, sample: &str, damage: &Damage, verdict: Verdict) {
        let outcome = *verdict.as_ref().unwrap_or(&Outcome::Failed);
        let counts = self.counts.entry((damage.kind, damage.place)).or_default();
        let count = counts.entry(outcome).or_default();
        *count += 1;
        if let Err(reason) = verdict
            && *count <= 4
        {
            self.failures.push(format!("{sample}, {damage}: {reason}"));
        }
    }

    /// Prints the counts, and fails if any case did.
    pub(crate) fn conclude(&self, format: &str) {
        let mut totals = Counts::new();
        for ((kind, place), counts) in &self.counts {
            println!("  {kind:?}, {place:?}: {counts:?}");
            for (&outcome, count) in counts {
                *totals.entry(outcome).or_default() += count;
            }
        }
        let cases: usize = totals.values().sum();
        println!("{format}: {cases} cases: {totals:?}");
        assert!(self.failures.is_empty(), "{}", self.failures.join("\n"));
    }

    /// Fails unless so many in a hundred of these cases end well. A repair that refuses everything
    /// breaks no other promise.
    #[track_caller]
    pub(crate) fn require(&self, percent: usize, wanted: &[Outcome], kind: Kind, place: Place) {
        let counts = &self.counts[&(kind, place)];
        let cases: usize = counts.values().sum();
        let good: usize = wanted.iter().filter_map(|wanted| counts.get(wanted)).sum();
        assert!(
            good * 100 >= cases * percent,
            "{kind:?}, {place:?}: expected {percent}% of {wanted:?}, found {counts:?}"
        );
    }
}
