//! One run of the suite, from its options to its report.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use savecheck_codec::text::{plural, printable};

use super::case::{Case, Expect, Format};
use super::form::Detail;
use super::options::Options;
use super::own::Savecheck;
use super::process::{self, Process};
use super::program::{Behaviour, Mode, Program};
use super::record::{self, Record};
use super::trial::Trial;
use super::{crafted, export, generate, report, samples, select};
use crate::Corpus;

/// So many cases with one and the same refusal show that a program never looked at them.
const ENOUGH_TO_TELL: usize = 20;

/// Where the fixed cases are, unless `--cases` names a folder.
#[derive(Debug)]
pub enum Source {
    /// The crafted cases, and the samples of this corpus.
    Corpus(Corpus),
    /// The export in this folder.
    Export(PathBuf),
}

/// The crafted cases and the samples of some formats.
///
/// # Errors
/// If a sample cannot be read, or a case quotes words that the specification does not have.
pub fn fixed_cases(corpus: &Corpus, formats: &[Format]) -> Result<Vec<Case>> {
    let mut cases = crafted::cases(formats)?;
    cases.extend(samples::cases(corpus, formats, &cases)?);
    cases.sort_by_key(|case| case.format);
    Ok(cases)
}

/// Does what the options ask, prints the result, and says whether all went as expected.
///
/// # Errors
/// If the cases cannot be read or written, or the program cannot be started.
pub fn run(source: &Source, options: &Options) -> Result<bool> {
    let process = Process {
        words: &options.command,
        timeout: options.timeout,
    };
    let is_a_command = !options.command.is_empty();
    let program: &dyn Program = if is_a_command { &process } else { &Savecheck };
    let mut text = Vec::new();
    let is_as_expected = run_with(program, source, options, &mut text)?;
    match io::stdout().write_all(&text) {
        // A reader of the output that stops early, as `head` does, is no error.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(is_as_expected),
    }
}

/// As [`run`], with a program in place of the one that the options name, and with any output.
///
/// # Errors
/// As [`run`].
pub fn run_with(
    program: &dyn Program,
    source: &Source,
    options: &Options,
    out: &mut dyn Write,
) -> Result<bool> {
    let trial = Trial {
        program,
        mode: options.mode,
        must_accept_warnings: options.accept_warnings,
        detail: if options.full {
            Detail::Full
        } else {
            Detail::Short
        },
    };
    let formats = formats_for(program, options)?;
    let is_wanted = |case: &Case| {
        // An export serves every mode.
        let is_for_the_mode = options.export.is_some() || trial.takes(case);
        is_for_the_mode && formats.contains(&case.format) && options.selection.has(case)
    };

    let mut generated = Vec::new();
    let mut known_failures = BTreeSet::new();
    let mut cases;
    if let Some(count) = options.generate {
        let drawn = generate::draw(&formats, count.get(), options.seed, &is_wanted)?;
        (generated, cases) = drawn.into_iter().unzip();
    } else {
        cases = load(source, options)?;
        options.selection.check(&cases)?;
        if let Some(path) = &options.known_failures {
            known_failures = select::known_failures(path, |name| is_known(name, &cases, source))?;
        }
        cases.retain(is_wanted);
        leave_out_what_cannot_be_held(&mut cases);
    }
    ensure!(
        !cases.is_empty(),
        "there is no case for this mode and selection"
    );

    if options.list {
        return list(&cases, out).map(|()| true);
    }
    if let Some(folder) = &options.export {
        return write_export(folder, &cases, out).map(|()| true);
    }
    let jobs = options.jobs.map_or(0, usize::from);
    let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?;
    let mut records = threads.install(|| run_all(cases, &trial))?;
    for record in &mut records {
        record.is_known_failure = known_failures.contains(&record.case.name);
    }
    require_a_start(&records)?;
    threads.install(|| generate::shrink_failures(&generated, &mut records, &trial, &is_wanted))?;
    finish(&mut records, &trial, options, out)
}

/// The chosen formats, without those that the program cannot be asked about in this mode.
fn formats_for(program: &dyn Program, options: &Options) -> Result<Vec<Format>> {
    let mut formats = options.selection.formats();
    if options.mode == Mode::Encode && options.export.is_none() {
        formats.retain(|&format| format != Format::Sav);
        if !program.can_write_a_folder() {
            ensure!(
                !options.selection.names_format(Format::Slot),
                "to encode a slot, the command needs {}, which stands for the folder to write",
                process::OUTPUT
            );
            formats.retain(|&format| format != Format::Slot);
        }
    }
    Ok(formats)
}

fn load(source: &Source, options: &Options) -> Result<Vec<Case>> {
    match (&options.cases, source) {
        (Some(folder), _) | (None, Source::Export(folder)) => export::read(folder),
        // One file of known failures may serve runs for several formats.
        (None, Source::Corpus(corpus)) if options.known_failures.is_some() => {
            fixed_cases(corpus, &Format::ALL)
        }
        (None, Source::Corpus(corpus)) => fixed_cases(corpus, &options.selection.formats()),
    }
}

/// Whether a file of known failures may have this name. A sample that is no case is harmless there.
fn is_known(name: &str, cases: &[Case], source: &Source) -> bool {
    let is_a_sample = match source {
        Source::Corpus(corpus) => corpus.samples.iter().any(|sample| sample.path == name),
        Source::Export(_) => false,
    };
    is_a_sample || cases.iter().any(|case| case.name == name)
}

fn leave_out_what_cannot_be_held(cases: &mut Vec<Case>) {
    let count = cases.len();
    cases.retain(Case::can_be_held);
    if cases.len() < count {
        let left_out = plural(count - cases.len(), "case");
        eprintln!("note: leaving out {left_out} with file names that only Linux is sure to hold");
    }
}

fn list(cases: &[Case], out: &mut dyn Write) -> Result<()> {
    for case in cases {
        writeln!(
            out,
            "{}  # {}",
            printable(&case.name),
            printable(&case.about)
        )?;
    }
    Ok(())
}

fn write_export(folder: &Path, cases: &[Case], out: &mut dyn Write) -> Result<()> {
    export::create(folder, &Vec::from_iter(cases))?;
    let index = folder.join(export::INDEX);
    writeln!(
        out,
        "Wrote {} cases, listed in {}",
        cases.len(),
        index.display()
    )?;
    Ok(())
}

fn run_all(cases: Vec<Case>, trial: &Trial<'_>) -> Result<Vec<Record>> {
    let run = |case| trial.run(&case).map(|outcome| Record::new(case, outcome));
    cases.into_par_iter().map(run).collect()
}

/// An interpreter that cannot find its script exits as a reader does that rejects a save.
fn require_a_start(records: &[Record]) -> Result<()> {
    let valid = records
        .iter()
        .filter(|record| record.case.expect == Expect::Accept);
    let Some(first) = records.first().map(|record| &record.outcome.answer) else {
        return Ok(());
    };
    let is_the_same = |record: &Record| {
        let answer = &record.outcome.answer;
        answer.behaviour == Behaviour::Rejected && answer.stderr == first.stderr
    };
    if valid.filter(|record| record.is_new_failure()).count() >= ENOUGH_TO_TELL
        && !first.stderr.is_empty()
        && records.iter().all(is_the_same)
    {
        let lines: Vec<_> = first
            .stderr
            .lines()
            .map(|line| printable(line).to_string())
            .collect();
        bail!(
            "the program does not seem to start: it refused all {} cases, valid or not, with the \
             same words:\n    {}",
            records.len(),
            lines.join("\n    ")
        );
    }
    Ok(())
}

/// Keeps the failing cases, and prints the report.
fn finish(
    records: &mut [Record],
    trial: &Trial<'_>,
    options: &Options,
    out: &mut dyn Write,
) -> Result<bool> {
    let is_generated = options.generate.is_some();
    let is_worth_keeping = |record: &&mut Record| {
        record.is_new_failure() && (!is_generated || record.stands_for.is_some())
    };
    let failing: Vec<_> = records.iter_mut().filter(is_worth_keeping).collect();
    let mut kept_in = None;
    if !failing.is_empty() {
        let parent = options.keep_in.clone().unwrap_or_else(std::env::temp_dir);
        kept_in = Some(record::keep(failing, trial, &parent)?);
    }
    let run = report::Run {
        records,
        kept_in: kept_in.as_deref(),
        seed: is_generated.then_some(options.seed),
    };
    run.write(options.report, out)?;
    Ok(records.iter().all(|record| record.surprise().is_none()))
}
