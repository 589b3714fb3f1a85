//! Counts how the cases end.

use std::collections::BTreeMap;

use savecheck_fuzz::generate::damage::{Damage, Kind};
use savecheck_fuzz::oracles::repair::{Outcome, Verdict};

use crate::cases::Place;

pub(crate) const WHOLE: &[Outcome] = &[Outcome::Whole];
pub(crate) const MENDED: &[Outcome] = &[Outcome::Whole, Outcome::Accounted];

/// How many failures are shown. The rest are counted.
const SHOWN: usize = 6;

type Counts = BTreeMap<Outcome, usize>;

#[derive(Default)]
pub(crate) struct Tally {
    counts: BTreeMap<(Kind, Place), Counts>,
    failed: usize,
    /// The first of each kind and place.
    failures: BTreeMap<(Kind, Place), String>,
}

impl Tally {
    pub(crate) fn record(&mut self, sample: &str, place: Place, damage: &Damage, verdict: Verdict) {
        let group = (damage.kind, place);
        match verdict {
            Ok(outcome) => {
                *self
                    .counts
                    .entry(group)
                    .or_default()
                    .entry(outcome)
                    .or_default() += 1
            }
            Err(complaint) => {
                self.failed += 1;
                let failure = || format!("\n  {sample}, {damage}: {complaint:.200}");
                self.failures.entry(group).or_insert_with(failure);
            }
        }
    }

    /// Fails if any case did, and otherwise prints the counts.
    #[track_caller]
    pub(crate) fn conclude(&self, format: &str) {
        let shown: String = self.failures.values().take(SHOWN).cloned().collect();
        assert!(
            self.failed == 0,
            "{format}: {} cases fail, such as{shown}",
            self.failed
        );

        let mut totals = Counts::new();
        for ((kind, place), counts) in &self.counts {
            // The groups take several screens, so only a run of every case shows them.
            if crate::cases::is_exhaustive() {
                println!("  {kind:?}, {place:?}: {counts:?}");
            }
            for (&outcome, count) in counts {
                *totals.entry(outcome).or_default() += count;
            }
        }
        let cases: usize = totals.values().sum();
        println!("{format}: {cases} cases: {totals:?}");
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
