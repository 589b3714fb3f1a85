//! What a program under test is asked, and what it answers.

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;

use super::case::Format;
use super::form::Detail;

/// What the program is asked to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    /// Exit with 0 for a valid save, and with another code for one that has an error
    Verdict,
    /// Print a valid save's values as JSON
    Decode,
    /// Given that JSON, print the save's bytes, or write a slot at {out}
    Encode,
}

/// One question for a program.
#[derive(Debug, Clone, Copy)]
pub struct Question<'a> {
    /// What to do.
    pub mode: Mode,
    /// Which form the values have.
    pub detail: Detail,
    /// The format of the save.
    pub format: Format,
    /// The save, or in the encode mode its values.
    pub input: &'a Path,
    /// An empty folder, in which to encode a slot.
    pub output: &'a Path,
}

/// How a program ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Behaviour {
    /// It exited with 0.
    Accepted,
    /// It exited with a code that is no sign of a crash.
    Rejected,
    /// It died.
    Crashed,
    /// It was stopped, since it took too long or printed without end.
    Hung,
}

impl Behaviour {
    pub(super) const NAMES: [&str; 4] = ["accepted", "rejected", "crashed", "hung"];

    pub(super) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// What a program did.
#[derive(Debug, Clone)]
pub struct Answer {
    /// How it ended.
    pub behaviour: Behaviour,
    /// Its exit code, if it has one.
    pub exit_code: Option<i32>,
    /// Its standard output.
    pub stdout: Vec<u8>,
    /// The end of its standard error.
    pub stderr: String,
}

/// The answer of a function that gives its output, or says why it rejects the save.
impl From<Result<Vec<u8>>> for Answer {
    fn from(result: Result<Vec<u8>>) -> Self {
        let (behaviour, stdout, stderr) = match result {
            Ok(output) => (Behaviour::Accepted, output, String::new()),
            Err(error) => (Behaviour::Rejected, Vec::new(), format!("{error:#}")),
        };
        Self {
            behaviour,
            exit_code: None,
            stdout,
            stderr,
        }
    }
}

/// An implementation under test.
pub trait Program: Sync {
    /// Asks it one question.
    ///
    /// # Errors
    /// If it cannot be started.
    fn ask(&self, question: Question<'_>) -> Result<Answer>;

    /// Whether it can be told the folder in which to encode a slot.
    fn can_write_a_folder(&self) -> bool {
        true
    }

    /// The command with which a person asks that question, if there is one.
    fn command_line(&self, _question: Question<'_>) -> Option<String> {
        None
    }
}
