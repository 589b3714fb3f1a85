//! Makes a failing generated case as small as it can be while it fails in the same way.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use savecheck_codec::Data;

use super::{Draft, Filter, Generated, simpler};
use crate::conform::case::{Case, Expect};
use crate::conform::program::Behaviour;
use crate::conform::record::Record;
use crate::conform::trial::Trial;
use crate::conform::verdict;

/// How often the program may run for one failure.
const MOST_RUNS: usize = 1500;
/// A run that hangs takes the whole timeout, and so counts as this many.
const COST_OF_A_HANG: usize = 100;
/// How many saves may be generated for one failure. Most need no run, being no smaller.
const MOST_CANDIDATES: usize = 20_000;
/// One item of a generated list seldom takes more choices.
const LONGEST_ITEM: usize = 8;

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
            break;
        }
    }
    while shrinker.simplify()? {}
    Ok(())
}

struct Shrinker<'a> {
    best: Generated,
    /// The smallest case that fails. Until it is simplified, it is that of `best`.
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

    /// Takes the first file that is a step simpler and fails in the same way, if there is one.
    fn simplify(&mut self) -> Result<bool> {
        let old = self.record.case.clone();
        let Data::File(file) = &old.data else {
            return Ok(false);
        };
        for file in simpler::files(old.format, file) {
            if self.is_exhausted() {
                break;
            }
            self.candidates += 1;
            let verdict = verdict::of_file(old.format, &file);
            // It must not trade its error for another, or gain a finding that would distract.
            let is_as_sound = match old.expect {
                Expect::Reject => verdict.rules == old.rules && verdict.expect == old.expect,
                _ => {
                    verdict.expect != Expect::Reject
                        && verdict.rules.iter().all(|id| old.rules.contains(id))
                }
            };
            let mut case = self.best.case_of(Draft {
                data: file.into(),
                verdict,
                layer: old.layer,
                fault: None,
            })?;
            if old.expect == Expect::Reject {
                case.about.clone_from(&old.about);
            }
            if is_as_sound && bulk(&case) < bulk(&old) && self.fails_alike(case)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_exhausted(&self) -> bool {
        self.runs >= MOST_RUNS || self.candidates >= MOST_CANDIDATES
    }

    /// Takes these choices if their case is no larger and fails in the same way.
    fn attempt(&mut self, choices: Vec<u8>) -> Result<bool> {
        if self.is_exhausted() {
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
        let is_taken = is_same_kind && bulk(&case) <= bulk(old) && self.fails_alike(case)?;
        if is_taken {
            self.best = candidate;
        }
        Ok(is_taken)
    }

    /// Runs a case, and makes it the record's if it fails in the same way.
    fn fails_alike(&mut self, case: Case) -> Result<bool> {
        let hash = hash(&case);
        if self.passing.contains(&hash) || !(self.filter)(&case) {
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
