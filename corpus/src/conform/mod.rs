//! The conformance suite: any program, run over the samples.

mod form;
mod process;
mod report;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use clap::builder::PossibleValuesParser;
use savecheck_codec::FORMATS;
use serde::Serialize;

use crate::{Corpus, Sample};
use process::Behaviour;
use report::Outcome;

/// What the program is asked to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    /// Exit with 0 for a valid save, and with another code for one that has an error
    Verdict,
    /// Print a valid save's values as JSON
    Decode,
    /// Given that JSON, print the save's bytes
    Encode,
}

/// What to run, and on what.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// Only the samples of this format; may be repeated
    #[arg(long, value_parser = format_names())]
    format: Vec<String>,
    /// What the program is asked to do
    #[arg(long, value_enum, default_value = "verdict")]
    mode: Mode,
    /// Seconds for each case, after which the program counts as hung
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    timeout: Duration,
    /// A file with the name of a case on each line, which is expected to fail
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// The report's form
    #[arg(long, value_enum, default_value = "text")]
    report: report::Style,
    /// Run nothing, and write the cases with their expected results into a new folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["command", "own"])]
    export: Option<PathBuf>,
    /// Run savecheck's own codec as the program
    #[arg(long, conflicts_with = "command")]
    own: bool,
    /// The program. {} stands for the case's path, and {format} for its format. Without {}, the case is on standard input
    #[arg(last = true, required_unless_present_any = ["export", "own"])]
    command: Vec<OsString>,
}

fn format_names() -> PossibleValuesParser {
    PossibleValuesParser::new(FORMATS.iter().map(|format| format.name))
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

/// What a program must do with a case in the verdict mode.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Expect {
    Accept,
    Reject,
    /// The save has only warnings.
    Either,
}

#[derive(Debug, Serialize)]
struct Case<'c> {
    /// Also its path in an export.
    name: &'c str,
    format: &'c str,
    expect: Expect,
    rules: &'c [String],
    /// The path of its values, if it has no error.
    values: Option<String>,
}

/// Runs the suite, prints the report, and says whether all went as expected.
///
/// # Errors
/// If the corpus cannot be read or the program cannot be started.
pub fn run(corpus: &Corpus, options: &Options) -> Result<bool> {
    if let Some(folder) = &options.export {
        ensure!(!folder.exists(), "{} already exists", folder.display());
        println!(
            "Wrote {} cases, listed in {}",
            export(corpus, options, folder)?.len(),
            folder.join("cases.json").display()
        );
        return Ok(true);
    }
    let known = options
        .known_failures
        .as_ref()
        .map(|path| fs::read_to_string(path).with_context(|| path.display().to_string()));
    let known = known.transpose()?.unwrap_or_default().replace('\\', "/");
    let known = known
        .trim_start_matches('\u{feff}')
        .lines()
        .filter_map(|line| line.split('#').next());
    let known: BTreeSet<_> = known
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .collect();
    if let Some(unknown) = known
        .iter()
        .find(|name| !corpus.samples.iter().any(|sample| sample.path == **name))
    {
        anyhow::bail!(
            "the known failures name `{}`, which is no case",
            unknown.escape_debug()
        );
    }

    // The program gets copies, so that it cannot harm the corpus.
    let scratch = tempfile::tempdir()?;
    let mut cases = export(corpus, options, scratch.path())?;
    cases.retain(|case| match options.mode {
        Mode::Verdict => true,
        Mode::Decode => case.values.is_some(),
        Mode::Encode => case.expect == Expect::Accept && form::ENCODABLE.contains(&case.format),
    });
    ensure!(
        !cases.is_empty(),
        "there is no case for this mode and format"
    );
    let mode = options
        .mode
        .to_possible_value()
        .context("every mode has a name")?;
    let own = [
        std::env::current_exe()?.into(),
        "answer".into(),
        mode.get_name().into(),
        "{}".into(),
    ];
    let command = if options.own {
        &own[..]
    } else {
        &options.command
    };
    let attempt = |case| attempt(case, command, scratch.path(), options, &known);
    let outcomes = cases.into_iter().map(attempt).collect::<Result<Vec<_>>>()?;
    report::print(&outcomes, options.report)?;
    Ok(outcomes.iter().all(Outcome::is_as_expected))
}

fn attempt<'c>(
    case: Case<'c>,
    command: &[OsString],
    folder: &Path,
    options: &Options,
    known: &BTreeSet<&str>,
) -> Result<Outcome<'c>> {
    let values = folder.join(case.values.as_deref().unwrap_or_default());
    let input = if options.mode == Mode::Encode {
        values.clone()
    } else {
        folder.join(case.name)
    };
    let (behaviour, output) = process::run(command, &input, case.format, options.timeout)?;
    let failure = match (behaviour, case.expect, options.mode) {
        (Behaviour::Accepted, _, Mode::Decode | Mode::Encode) => {
            let found = match options.mode {
                Mode::Decode => serde_json::from_slice(&output).context("its output is not JSON"),
                _ => form::by_reference(case.format, &output)
                    .context("its output is not a sound file"),
            };
            let expected = serde_json::from_slice(&fs::read(values)?)?;
            found.map_or_else(
                |error| Some(format!("{error:#}")),
                |found| form::difference(&expected, &found),
            )
        }
        (Behaviour::Accepted, Expect::Accept | Expect::Either, _)
        | (Behaviour::Rejected, Expect::Reject | Expect::Either, _) => None,
        (other, ..) => Some(other.name().to_owned()),
    };
    Ok(Outcome {
        known_failure: known.contains(case.name),
        case,
        behaviour,
        failure,
    })
}

/// Writes the cases as plain files.
fn export<'c>(corpus: &'c Corpus, options: &Options, folder: &Path) -> Result<Vec<Case<'c>>> {
    // Limits of size are savecheck's own, a reader has no game, and a disputed rule binds nobody.
    let is_a_case = |sample: &&Sample| {
        sample.generate.is_none() && sample.against.is_none() && !sample.game_loads
    };
    let is_wanted = |sample: &&Sample| {
        options.format.is_empty()
            || options
                .format
                .iter()
                .any(|format| format == sample.format())
    };
    let mut cases = Vec::new();
    for sample in corpus.samples.iter().filter(is_a_case).filter(is_wanted) {
        let contents = corpus.read(sample)?;
        copy(&corpus.root.join(&sample.path), &folder.join(&sample.path))?;
        let values = (!sample.has_error()).then(|| format!("values/{}.json", sample.path));
        if let Some(path) = values
            .as_ref()
            .filter(|_| options.mode != Mode::Verdict || options.export.is_some())
        {
            crate::put_bytes(
                &folder.join(path),
                &serde_json::to_vec(&form::expected(&contents)?)?,
            )?;
        }
        let expect = match (sample.is_valid(), sample.has_error()) {
            (true, _) => Expect::Accept,
            (_, true) => Expect::Reject,
            _ => Expect::Either,
        };
        cases.push(Case {
            name: &sample.path,
            format: sample.format(),
            expect,
            rules: &sample.rules,
            values,
        });
    }
    crate::put_bytes(
        &folder.join("cases.json"),
        &serde_json::to_vec_pretty(&cases)?,
    )?;
    Ok(cases)
}

/// Copies a sample as it is stored, a slot's journal included.
fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_file() {
        return Ok(crate::put_bytes(to, &fs::read(from)?)?);
    }
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(name))
    })
}

/// Answers one case with savecheck's codec, as any program under test would.
///
/// # Errors
/// If the case cannot be read or has an error.
pub fn answer(mode: Mode, case: &Path) -> Result<bool> {
    let output = match mode {
        Mode::Verdict => {
            return Ok(savecheck_store::read(case, None)?
                .check()
                .first_error()
                .is_none());
        }
        Mode::Decode => serde_json::to_vec(&form::by_codec(&savecheck_store::read(case, None)?)?)?,
        Mode::Encode => form::encode(&serde_json::from_slice(&fs::read(case)?)?)
            .context("these are not a save's values")?,
    };
    Ok(std::io::stdout().write_all(&output).map(|()| true)?)
}
