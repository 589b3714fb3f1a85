//! Generated cases: saves from the fuzzers' generators, half of them with one planted fault.
//!
//! A case is a function of a string of *choices*, and fewer or lower choices give a simpler save. To
//! shrink a case is therefore to shrink its choices, which keeps its verdict and its values true.

mod files;
mod reload;
mod shrink;
mod simpler;
mod slot;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use arbitrary::Unstructured;
use rayon::prelude::*;
use savecheck_codec::Data;
use savecheck_fuzz::MOST_CHOICES;

use super::case::{Case, Expect, Format, Layer};
use super::record::Record;
use super::samples::grounds;
use super::trial::Trial;
use super::verdict::Verdict;
use crate::Origin;

/// Says whether a run has a use for a case.
pub(super) type Filter<'f> = &'f (dyn Fn(&Case) -> bool + Sync);

/// A selection that nearly no generated case passes ends the drawing after so many misses in a row.
const MOST_MISSES: usize = 1000;

/// What a generator makes.
struct Draft {
    data: Data,
    verdict: Verdict,
    layer: Layer,
    /// What was done to a valid save, as a sentence.
    fault: Option<&'static str>,
}

/// All that it takes to make a generated case again.
#[derive(Debug, Clone)]
pub(super) struct Generated {
    format: Format,
    /// Its place in the run, which names it.
    number: usize,
    has_fault: bool,
    choices: Vec<u8>,
}

impl Generated {
    pub(super) fn case(&self) -> Result<Case> {
        let u = &mut Unstructured::new(&self.choices);
        let draft = match self.format {
            Format::Tag => files::tag(u, self.has_fault),
            Format::Reload => files::reload(u, self.has_fault),
            Format::Rsav => files::rsav(u, self.has_fault),
            Format::Sav => files::sav(u, self.has_fault),
            Format::Slot => slot::slot(u, self.has_fault),
        };
        self.case_of(draft.context("a generator has failed")?)
    }

    fn case_of(&self, draft: Draft) -> Result<Case> {
        let Verdict { expect, rules } = draft.verdict;
        let place = format!("generated/{}", self.number);
        Ok(Case {
            name: Case::name_for(self.format, expect, &place),
            format: self.format,
            // Only to reject a save does a reader need more than the structure.
            layer: match expect {
                Expect::Reject => draft.layer,
                Expect::Accept | Expect::Either => Layer::Structure,
            },
            expect,
            proves: grounds(expect, &rules)?,
            rules,
            origin: Origin::Crafted,
            about: match draft.fault {
                Some(fault) => format!("It is generated. {fault}"),
                None => "It is generated.".into(),
            },
            data: draft.data,
        })
    }
}

/// So many cases that pass the filter, of each format in turn, with the choices that give them.
pub(super) fn draw(
    formats: &[Format],
    count: usize,
    seed: u64,
    filter: Filter<'_>,
) -> Result<Vec<(Generated, Case)>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut drawn = Vec::new();
    let mut misses = 0;
    for &format in formats.iter().cycle() {
        if drawn.len() == count || misses == MOST_MISSES {
            break;
        }
        let mut choices = vec![0; random.usize(MOST_CHOICES / 16..=MOST_CHOICES)];
        random.fill(&mut choices);
        let generated = Generated {
            format,
            number: drawn.len(),
            has_fault: random.bool(),
            choices,
        };
        let case = generated.case()?;
        if filter(&case) {
            drawn.push((generated, case));
            misses = 0;
        } else {
            misses += 1;
        }
    }
    Ok(drawn)
}

/// Shrinks the smallest of each set of cases that fail alike, and puts the result in its record.
/// `records` are those of `generated`, in the same order.
pub(super) fn shrink_failures(
    generated: &[Generated],
    records: &mut [Record],
    trial: &Trial<'_>,
    filter: Filter<'_>,
) -> Result<()> {
    let mut sets = BTreeMap::<_, Vec<_>>::new();
    for (generated, record) in generated.iter().zip(records) {
        if let Some(failure) = &record.outcome.failure {
            let case = &record.case;
            // A save that should have been rejected is told apart by the fault that went unseen.
            let fault = (case.expect == Expect::Reject).then(|| case.about.clone());
            let likeness = (case.format, failure.symptom.clone(), fault);
            sets.entry(likeness).or_default().push((generated, record));
        }
    }
    sets.into_par_iter().try_for_each(|(_, set)| {
        let count = set.len();
        let smallest = set.into_iter().min_by_key(|(_, record)| record.case.size());
        if let Some((generated, record)) = smallest {
            shrink::shrink(generated.clone(), record, trial, filter)?;
            record.stands_for = Some(count);
        }
        Ok(())
    })
}
