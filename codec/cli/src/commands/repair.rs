use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use savecheck_codec::Severity;

use super::options::Reading;
use super::{Exit, Out};
use crate::disk::{self, Destination};
use crate::render::shown;
use crate::{Contents, repair};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The damaged save, which is never changed
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where the sound one goes
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Trust a slot's lumps as they are, after an edit by hand, and write a manifest for them
    #[arg(long)]
    new_manifest: bool,
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    let contents = options.reading.read(&options.input)?;
    let destination = Destination {
        path: &options.output,
        force: options.force,
    };
    destination.permit(&options.input, matches!(contents, Contents::Slot(_)))?;
    let repaired = repair::repair(
        &contents,
        repair::Options {
            new_manifest: options.new_manifest,
        },
    );
    let repaired = repaired.with_context(|| shown(&options.input))?;
    destination.write(&repaired.contents)?;

    let out: &mut dyn Write = if disk::is_standard_stream(&options.output) {
        &mut std::io::stderr()
    } else {
        out
    };
    for (label, phrases) in [("recovered", &repaired.recovered), ("gone", &repaired.gone)] {
        phrases
            .iter()
            .try_for_each(|phrase| writeln!(out, "{label}: {phrase}"))?;
    }
    for warning in repaired
        .contents
        .check()
        .iter()
        .filter(|finding| finding.rule.severity == Severity::Warning)
    {
        writeln!(out, "remains: {warning}")?;
    }
    let outcome = match (&repaired.recovered[..], &repaired.gone[..]) {
        ([], []) => "There was nothing to mend.",
        (_, []) => "Nothing is gone.",
        _ => "What is gone is still in the input.",
    };
    writeln!(out, "Wrote {}. {outcome}", shown(&options.output))?;
    Ok(Exit::Fine)
}
