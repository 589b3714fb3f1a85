//! The corpus against its records and its snapshots.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use savecheck_codec::{Contents, Findings};
use savecheck_ops::report::Status;
use walkdir::WalkDir;

use super::{relative, round_trip};
use crate::sample::{faults, sha256};
use crate::{Corpus, Sample, snapshot};

/// A sample as savecheck reads it today.
pub struct Reading<'c> {
    corpus: &'c Corpus,
    sample: &'c Sample,
    contents: Contents,
    findings: Findings,
    /// What its snapshot should say.
    pub snapshot: String,
}

impl<'c> Reading<'c> {
    /// Reads and checks a sample.
    ///
    /// # Errors
    /// If it or its games cannot be read.
    pub fn of(corpus: &'c Corpus, sample: &'c Sample) -> Result<Self> {
        let contents = corpus.read(sample)?;
        let findings = corpus.check(sample, &contents)?;
        Ok(Self {
            corpus,
            sample,
            snapshot: snapshot::render(&contents, &findings)?,
            contents,
            findings,
        })
    }

    /// Holds the sample to its record, and makes its round trips.
    ///
    /// # Errors
    /// With the first thing that does not hold.
    pub fn verify_record(&self) -> Result<()> {
        let sample = self.sample;
        let origin = [&sample.game, &sample.about, &sample.licence];
        ensure!(
            origin.iter().all(|text| !text.trim().is_empty()),
            "its origin is not recorded in full"
        );
        ensure!(
            sample.generate.is_some() || sample.sha256 == Some(sha256(&self.contents)),
            "its bytes are not those that were added"
        );
        let format = self.contents.format.name;
        ensure!(format == sample.format(), "it is a {format} file");
        let expected: BTreeSet<_> = sample.rules.iter().collect();
        let found = faults(&self.findings);
        ensure!(
            found.iter().eq(expected),
            "expected the rules {:?}, found {found:?}",
            sample.rules
        );
        ensure!(
            sample.is_valid() == sample.rules.is_empty(),
            "a sample is in invalid/ if, and only if, it breaks a rule"
        );
        if let Some(outcome) = sample.engine {
            let verdict = Status::of(self.findings.worst());
            ensure!(
                outcome.allows(verdict),
                "its verdict is {}, but the engine {}",
                verdict.name(),
                outcome.description()
            );
        }
        round_trip(&self.contents, &self.contents.check())
    }

    /// Holds the sample to its stored snapshot.
    ///
    /// # Errors
    /// With the fields and the finding that differ.
    pub fn verify_snapshot(&self) -> Result<()> {
        const ADVICE: &str = "If that is right, run `cargo insta review` or `cargo xtask bless`.";
        let path = snapshot::path(&self.corpus.root.join("snapshots"), &self.sample.path);
        let stored = snapshot::read(&path)?;
        let stored = stored.with_context(|| format!("it has no snapshot. {ADVICE}"))?;
        if let Some(difference) = snapshot::difference(&self.snapshot, &stored) {
            bail!("it does not read as its snapshot says:\n{difference}\n{ADVICE}");
        }
        Ok(())
    }
}

/// Samples that are recorded twice, files with no record, and snapshots with no sample.
pub fn strays(corpus: &Corpus) -> Vec<String> {
    let mut paths = BTreeSet::new();
    let mut problems = Vec::new();
    for sample in &corpus.samples {
        if !paths.insert(sample.path.to_ascii_lowercase()) {
            problems.push(format!("{}: another sample has its name", sample.path));
        }
    }
    for (folder, depth, prefix, suffix) in [
        ("valid", 2, "", ""),
        ("invalid", 2, "", ""),
        ("snapshots", 3, "snapshots/", ".snap"),
    ] {
        let entries = WalkDir::new(corpus.root.join(folder));
        let entries = entries.min_depth(depth).max_depth(depth);
        for entry in entries.into_iter().flatten() {
            let path = relative(&corpus.root, entry.path());
            let sample = path
                .strip_prefix(prefix)
                .and_then(|path| path.strip_suffix(suffix));
            let is_recorded = sample.is_some_and(|name| paths.contains(&name.to_ascii_lowercase()));
            if !is_recorded && !path.ends_with(".snap.new") {
                problems.push(format!("{path}: no such sample is in {}", Corpus::INDEX));
            }
        }
    }
    problems
}

/// Verifies a whole corpus, printing each problem. Says whether there was none.
///
/// # Errors
/// If it has no sample.
pub fn corpus(corpus: &Corpus) -> Result<bool> {
    ensure!(!corpus.samples.is_empty(), "the corpus has no sample");
    let mut problems = Vec::new();
    for sample in &corpus.samples {
        let results = match Reading::of(corpus, sample) {
            Ok(reading) => vec![reading.verify_record(), reading.verify_snapshot()],
            Err(error) => vec![Err(error)],
        };
        for error in results.into_iter().filter_map(Result::err) {
            problems.push(format!("{}: {error:#}", sample.path));
        }
    }
    problems.extend(strays(corpus));
    for problem in &problems {
        println!("{problem}");
    }
    for disputed in corpus.samples.iter().filter(|sample| sample.game_loads) {
        println!(
            "fault in the specification: the game loads {}, which breaks {}",
            disputed.path,
            disputed.rules.join(", ")
        );
    }
    let samples = corpus.samples.len();
    println!("Samples: {samples}. Problems: {}.", problems.len());
    Ok(problems.is_empty())
}
