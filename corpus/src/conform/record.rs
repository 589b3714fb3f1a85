//! What became of each case, and the files that are kept of those that failed.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use savecheck_codec::Data;

use super::case::{Case, Format};
use super::form::Detail;
use super::program::Mode;
use super::trial::{Outcome, Trial};
use super::{disk, export};

/// A case, and what the program made of it.
#[derive(Debug)]
pub(super) struct Record {
    pub(super) case: Case,
    pub(super) outcome: Outcome,
    pub(super) is_known_failure: bool,
    /// For a generated case that has been shrunk: how many failed as it does, itself included.
    pub(super) stands_for: Option<usize>,
    /// Set once its files have been kept.
    pub(super) kept: Option<Kept>,
}

/// Where the files of a failing case are.
#[derive(Debug, serde::Serialize)]
pub(super) struct Kept {
    /// The command that fails on them.
    pub(super) command: Option<String>,
    pub(super) save: String,
    /// The values, if the mode has any.
    pub(super) expected: Option<String>,
    /// What the program printed or wrote.
    pub(super) actual: String,
}

impl Record {
    pub(super) fn new(case: Case, outcome: Outcome) -> Self {
        Self {
            case,
            outcome,
            is_known_failure: false,
            stands_for: None,
            kept: None,
        }
    }

    /// Why the record is not as expected, if it is not.
    pub(super) fn surprise(&self) -> Option<&str> {
        match (&self.outcome.failure, self.is_known_failure) {
            (Some(failure), false) => Some(&failure.message),
            (None, true) => Some("passes, but is listed as a known failure"),
            (Some(_), true) | (None, false) => None,
        }
    }

    pub(super) fn is_new_failure(&self) -> bool {
        self.outcome.failure.is_some() && !self.is_known_failure
    }
}

/// Writes cases into a new folder below `parent`, as an export with the program's output added.
pub(super) fn keep(records: Vec<&mut Record>, trial: &Trial<'_>, parent: &Path) -> Result<PathBuf> {
    let cannot_write = || format!("cannot keep the failing cases in {}", parent.display());
    fs::create_dir_all(parent).with_context(cannot_write)?;
    let mut builder = tempfile::Builder::new();
    let folder = builder.prefix("conform-").tempdir_in(parent);
    let folder = folder.with_context(cannot_write)?;

    let cases: Vec<_> = records.iter().map(|record| &record.case).collect();
    export::write(folder.path(), &cases)?;
    for record in records {
        record.kept = Some(keep_answer(record, trial, folder.path())?);
    }
    Ok(folder.keep())
}

fn keep_answer(record: &Record, trial: &Trial<'_>, folder: &Path) -> Result<Kept> {
    let case = &record.case;
    let save = folder.join(&case.name);
    let values = match trial.detail {
        Detail::Short => case.values_path(),
        Detail::Full => case.full_values_path().or(case.values_path()),
    };
    let values = values.filter(|_| trial.mode != Mode::Verdict);
    let values = values.map(|path| folder.join(path));

    let mut actual = folder.join("actual").join(&case.name);
    match trial.mode {
        Mode::Verdict => actual.add_extension("txt"),
        Mode::Decode => actual.add_extension("json"),
        Mode::Encode => false,
    };
    let printed = Data::File(record.outcome.answer.stdout.clone());
    disk::write(&actual, record.outcome.written.as_ref().unwrap_or(&printed))?;

    // The command gets an empty folder again, and leaves the evidence alone.
    let output = folder.join("again").join(&case.name);
    if trial.mode == Mode::Encode && case.format == Format::Slot {
        fs::create_dir_all(&output)?;
    }
    let input = match &values {
        Some(values) if trial.mode == Mode::Encode => values,
        _ => &save,
    };
    let question = trial.question(case, input, &output);
    Ok(Kept {
        command: trial.program.command_line(question),
        save: save.display().to_string(),
        expected: values.map(|path| path.display().to_string()),
        actual: actual.display().to_string(),
    })
}
