//! Puts one case to a program, and judges the answer.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use savecheck_codec::Data;
use serde_json::Value as Json;

use super::case::{Case, Expect, Format};
use super::form::{self, Detail};
use super::program::{Answer, Behaviour, Mode, Program, Question};
use super::{disk, encoded};

/// A program, and what is asked of it.
#[derive(Clone, Copy)]
pub struct Trial<'p> {
    /// The implementation under test.
    pub program: &'p dyn Program,
    /// What it is asked to do.
    pub mode: Mode,
    /// Which form the values have.
    pub detail: Detail,
    /// Whether it fails if it rejects a save that has only warnings.
    pub must_accept_warnings: bool,
}

/// What a program made of a case.
#[derive(Debug)]
pub struct Outcome {
    /// What it did. Its output is kept only if it failed.
    pub answer: Answer,
    /// The slot that it encoded, if it failed at that.
    pub written: Option<Data>,
    /// Why it fails; `None` if it passes.
    pub failure: Option<Failure>,
}

/// Why a program fails a case.
#[derive(Debug, Clone)]
pub struct Failure {
    /// In words, on one line.
    pub message: String,
    /// The same for all failures that look alike: the behaviour, or the field without its indices.
    pub symptom: String,
}

impl Failure {
    fn of_behaviour(behaviour: Behaviour) -> Self {
        Self {
            message: behaviour.name().to_owned(),
            symptom: behaviour.name().to_owned(),
        }
    }

    fn of_output(error: &anyhow::Error) -> Self {
        Self {
            message: format!("{error:#}"),
            symptom: error.to_string(),
        }
    }

    fn of_values(expected: &Json, found: &Json) -> Option<Self> {
        let difference = form::first_difference(expected, found)?;
        Some(Self {
            message: difference.to_string(),
            symptom: difference.path.replace(|c: char| c.is_ascii_digit(), ""),
        })
    }
}

impl Trial<'_> {
    /// Whether the mode has a use for a case.
    pub fn takes(&self, case: &Case) -> bool {
        match self.mode {
            Mode::Verdict => true,
            Mode::Decode => case.expect != Expect::Reject,
            // The form of a legacy file does not say enough to write one.
            Mode::Encode => case.expect == Expect::Accept && case.format != Format::Sav,
        }
    }

    /// Runs the program on a copy of the case, so that it cannot harm the original.
    ///
    /// # Errors
    /// If the program cannot be started, or the copy cannot be made.
    pub fn run(&self, case: &Case) -> Result<Outcome> {
        let values = match self.mode {
            Mode::Verdict => Json::Null,
            Mode::Decode | Mode::Encode => form::expected(case, self.detail)?,
        };
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let mut input = scratch.path().join(case.file_name());
        let output = scratch.path().join("out");
        if self.mode == Mode::Encode {
            input.add_extension("json");
            fs::write(&input, serde_json::to_vec(&values)?)?;
            fs::create_dir(&output)?;
        } else {
            disk::write(&input, &case.data)?;
        }

        let mut answer = self.program.ask(self.question(case, &input, &output))?;
        let writes_a_slot = self.mode == Mode::Encode && case.format == Format::Slot;
        let written = writes_a_slot.then(|| disk::read(&output).ok()).flatten();
        let failure = match (answer.behaviour, case.expect) {
            (Behaviour::Accepted, Expect::Accept | Expect::Either) => {
                match self.values_in(&answer, written.as_ref(), case.format) {
                    Ok(found) => Failure::of_values(&values, &found),
                    Err(error) => Some(Failure::of_output(&error)),
                }
            }
            (Behaviour::Rejected, Expect::Reject) => None,
            (Behaviour::Rejected, Expect::Either) if !self.must_accept_warnings => None,
            (other, _) => Some(Failure::of_behaviour(other)),
        };
        answer.stdout.truncate(if failure.is_some() {
            most_kept_output(case)
        } else {
            0
        });
        answer.stdout.shrink_to_fit();
        Ok(Outcome {
            answer,
            written: written.filter(|_| failure.is_some()),
            failure,
        })
    }

    pub(super) fn question<'a>(
        &self,
        case: &Case,
        input: &'a Path,
        output: &'a Path,
    ) -> Question<'a> {
        Question {
            mode: self.mode,
            detail: self.detail,
            format: case.format,
            input,
            output,
        }
    }

    /// The values that the program has printed, or that the references read in what it has written.
    fn values_in(&self, answer: &Answer, written: Option<&Data>, format: Format) -> Result<Json> {
        match (self.mode, format) {
            (Mode::Verdict, _) => Ok(Json::Null),
            (Mode::Decode, _) => {
                serde_json::from_slice(&answer.stdout).context("its output is not JSON")
            }
            (Mode::Encode, Format::Slot) => {
                let slot = written.context("its output folder cannot be read")?;
                let values = encoded::check_slot(slot)
                    .and_then(|()| form::of_data(format, slot, self.detail));
                values.context("its output is not a sound slot")
            }
            (Mode::Encode, _) => {
                let file = Data::File(answer.stdout.clone());
                let values = form::of_data(format, &file, self.detail);
                let values = values.context("its output is not a sound file")?;
                if format != Format::Tag {
                    encoded::check_document(&answer.stdout).context("its output has a warning")?;
                }
                Ok(values)
            }
        }
    }
}

/// Far more than any right answer to a case has. Every failure's output is held until the report, so
/// a program that floods must not have all of it kept.
fn most_kept_output(case: &Case) -> usize {
    (64 << 10) + 64 * case.size()
}
