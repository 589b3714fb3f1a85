//! Makes a failing generated case as small as it can be while it fails in the same way.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use savecheck_codec::Data;

use super::{Filter, Generated};
use crate::conform::case::{Case, Expect};
use crate::conform::program::Behaviour;
use crate::conform::record::Record;
use crate::conform::trial::Trial;

/// How often the program may run for one failure.
const MOST_RUNS: usize = 1500;
/// A run that hangs takes the whole timeout, and so counts as this many.
const COST_OF_A_HANG: usize = 100;
/// How many saves may be generated for one failure. Most need no run, being no smaller.
const MOST_CANDIDATES: usize = 20_000;
/// One item of a generated list seldom takes more choices.
const LONGEST_ITEM: usize = 8;
/// The most choices that the bytes of a generated string take.
const LONGEST_STRING: usize = 22;

/// Replaces the case and the outcome in a failing record with the smallest that are found.
pub(super) fn shrink(
    generated: Generated,
    record: &mut Record,
    trial: &Trial<'_>,
    filter: Filter<'_>,
) -> Result<()> {
    let mut shrinker = Shrinker {
        best: generated,
        record,
        trial,
        filter,
        passing: HashSet::new(),
        runs: 0,
        candidates: 0,
    };
    loop {
        let before = shrinker.best.choices.clone();
        shrinker.cut_the_end()?;
        shrinker.remove_runs()?;
        shrinker.lower_each()?;
        if shrinker.best.choices == before {
            shrinker.shorten_strings()?;
        }
        if shrinker.best.choices == before {
            return Ok(());
        }
    }
}

struct Shrinker<'a> {
    best: Generated,
    /// That of `best`.
    record: &'a mut Record,
    trial: &'a Trial<'a>,
    filter: Filter<'a>,
    /// The hashes of the saves that do not fail in the same way. Many choices give the same save.
    passing: HashSet<u64>,
    runs: usize,
    candidates: usize,
}

impl Shrinker<'_> {
    /// Most of the choices of a fresh case are never used.
    fn cut_the_end(&mut self) -> Result<()> {
        let mut step = self.best.choices.len();
        while step > 0 {
            let kept = self.best.choices.len().saturating_sub(step);
            if kept == self.best.choices.len()
                || !self.attempt(self.best.choices[..kept].to_vec())?
            {
                step /= 2;
            }
        }
        Ok(())
    }

    /// Removes runs of choices: long ones side by side, and then short ones from every place.
    fn remove_runs(&mut self) -> Result<()> {
        let mut len = self.best.choices.len() / 2;
        while len > 0 {
            let is_short = len <= LONGEST_ITEM;
            let mut start = 0;
            while start + len <= self.best.choices.len() {
                let mut choices = self.best.choices.clone();
                choices.drain(start..start + len);
                if !self.attempt(choices)? {
                    start += if is_short { 1 } else { len / 2 };
                }
            }
            len = if is_short {
                len - 1
            } else {
                (len / 2).max(LONGEST_ITEM)
            };
        }
        Ok(())
    }

    /// A generator takes a choice modulo its number of options, so the lowest few are all worth a try.
    fn lower_each(&mut self) -> Result<()> {
        for at in 0..self.best.choices.len() {
            let choice = self.best.choices[at];
            let lower = [0, 1, 2, 3, choice / 2, choice.saturating_sub(1)];
            for lower in lower.into_iter().filter(|&lower| lower < choice) {
                let mut choices = self.best.choices.clone();
                choices[at] = lower;
                if self.attempt(choices)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// A string is a choice for its length, and then choices for its bytes. To shorten it without
    /// shifting all that follows, the length must fall in the same step as those choices go.
    fn shorten_strings(&mut self) -> Result<()> {
        let mut at = 0;
        while at < self.best.choices.len() {
            for (length, removed) in
                (0..=1).flat_map(|length| (1..=LONGEST_STRING).map(move |n| (length, n)))
            {
                let mut choices = self.best.choices.clone();
                if choices[at] <= length || at + removed >= choices.len() {
                    continue;
                }
                choices[at] = length;
                choices.drain(at + 1..=at + removed);
                self.attempt(choices)?;
            }
            at += 1;
        }
        Ok(())
    }

    /// Takes these choices if their case is no larger and fails in the same way.
    fn attempt(&mut self, choices: Vec<u8>) -> Result<bool> {
        if self.runs >= MOST_RUNS || self.candidates >= MOST_CANDIDATES {
            return Ok(false);
        }
        self.candidates += 1;
        let candidate = Generated {
            choices,
            ..self.best.clone()
        };
        let case = candidate.case()?;
        let old = &self.record.case;
        if case.data == old.data {
            self.best = candidate;
            return Ok(true);
        }
        let is_same_kind = match old.expect {
            Expect::Reject => case.expect == Expect::Reject && case.about == old.about,
            Expect::Accept | Expect::Either => case.expect != Expect::Reject,
        };
        if !is_same_kind || !(self.filter)(&case) || bulk(&case) > bulk(old) {
            return Ok(false);
        }
        let hash = hash(&case);
        if self.passing.contains(&hash) {
            return Ok(false);
        }

        let outcome = self.trial.run(&case)?;
        self.runs += match outcome.answer.behaviour {
            Behaviour::Hung => COST_OF_A_HANG,
            _ => 1,
        };
        let [new, old] = [&outcome, &self.record.outcome].map(|it| it.failure.as_ref());
        if new.map(|failure| &failure.symptom) != old.map(|failure| &failure.symptom) {
            self.passing.insert(hash);
            return Ok(false);
        }
        self.best = candidate;
        *self.record = Record::new(case, outcome);
        Ok(true)
    }
}

/// Its size, and then its bytes that are not 0, since a legacy game always has the same size.
fn bulk(case: &Case) -> (usize, usize) {
    let zeros = |bytes: &[u8]| memchr::memchr_iter(0, bytes).count();
    let zeros: usize = case.files().into_iter().map(zeros).sum();
    (case.size(), case.size() - zeros)
}

fn hash(case: &Case) -> u64 {
    let mut hasher = DefaultHasher::new();
    match &case.data {
        Data::File(bytes) => bytes.hash(&mut hasher),
        Data::Folder(files) => files.hash(&mut hasher),
    }
    hasher.finish()
}
