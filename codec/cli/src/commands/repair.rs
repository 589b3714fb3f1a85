//! `repair`.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use savecheck_game::Names;
use savecheck_ops::account::Purpose;
use savecheck_ops::{Account, repair, write_json_line};
use savecheck_store::{Inputs, slot_of};
use serde::Serialize;

use super::options::{Reading, Style};
use crate::failure::Exit;
use crate::input::{self, file_name, is_standard_stream};
use crate::neighbours;
use crate::output::Output;
use crate::terminal::{Out, note, shown};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The damaged save, which is never changed
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where the sound one goes
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// A sound save of the same game, from which to take what is gone
    #[arg(long, value_name = "OTHER_SAVE")]
    from: Option<PathBuf>,
    /// Trust a slot's lumps as they are, after an edit by hand, and write a manifest for them
    #[arg(long)]
    new_manifest: bool,
    /// The account of what was kept, assumed and lost: as text or as JSON
    #[arg(long, value_enum, default_value_t)]
    format: Style,
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Json<'a> {
    input: Cow<'a, str>,
    output: Cow<'a, str>,
    format: &'static str,
    #[serde(flatten)]
    account: &'a Account,
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    let contents = options.reading.read(&options.input)?;
    let mut inputs = Inputs::default();
    input::protect(&mut inputs, &options.input);
    let other = options.from.as_ref().map(|path| {
        input::protect(&mut inputs, path);
        input::read(path, None)
    });
    let other = other.transpose()?;
    let output = Output {
        path: &options.output,
        force: options.force,
        inputs: &inputs,
    };
    output.permit(contents.format.is_folder())?;

    let how = repair::Options {
        new_manifest: options.new_manifest,
        from: other.as_ref(),
    };
    let repaired = repair::repair(&contents, how);
    let is_short = !repaired
        .as_ref()
        .is_ok_and(|repaired| repaired.account.gone.is_empty());
    let wants_other = is_short && other.is_none() && !input::is_stream(&options.input);
    let pointer = wants_other.then(|| neighbours::pointer(&options.input, &contents));
    let pointer = pointer.flatten();
    if repaired.is_err() {
        pointer.iter().for_each(note);
    }
    let mut repaired = repaired.with_context(|| shown(&options.input))?;
    repaired.account.hints.extend(pointer);
    output.write(&repaired.contents, out)?;

    let mut commentary = output.commentary(options.format.into(), out);
    let account = &repaired.account;
    match options.format {
        Style::Human => {
            let is_copy = repaired.contents == contents;
            describe(account, &mut commentary)?;
            conclude(account, is_copy, options, &mut commentary)?;
        }
        Style::Json => {
            let json = Json {
                input: options.input.to_string_lossy(),
                output: options.output.to_string_lossy(),
                format: contents.format.name,
                account,
            };
            write_json_line(commentary, &json)?;
        }
    }
    Ok(Exit::Fine)
}

fn describe(account: &Account, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{}", account.lines(Purpose::Repair, &Names::default()))?;
    let mut advised = Vec::new();
    for warning in &account.warnings {
        writeln!(out, "remains: {warning}")?;
        if !advised.contains(&warning.rule) {
            writeln!(out, "  what to do: {}", warning.rule.advice)?;
            advised.push(warning.rule);
        }
    }
    for hint in &account.hints {
        writeln!(out, "note: {hint}")?;
    }
    Ok(())
}

/// Says how the repair has gone, and what a player is to do with the copy.
fn conclude(
    account: &Account,
    is_copy: bool,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    let verdict = repair::conclusion(account, is_copy);
    if is_standard_stream(&options.output) {
        return writeln!(out, "{verdict}");
    }
    let copy = shown(&options.output);
    writeln!(out, "Wrote {copy}. {verdict}")?;
    if is_copy {
        return Ok(());
    }
    if !account.gone.is_empty() && !account.warnings.is_empty() && options.from.is_none() {
        writeln!(
            out,
            "A warning remains, so the copy may not be playable. `--from OLDER_SAVE` fills its gaps."
        )?;
    }
    let name = match name_in_game(&options.input) {
        Some(name) => format!("the name {name}"),
        None => "its name".into(),
    };
    // No game plays from a slot's folder.
    let opening = if options.output.is_dir() {
        "To use it,"
    } else {
        "To play on, close the game,"
    };
    writeln!(
        out,
        "{opening} move the old save somewhere safe, and put {copy} in its place under {name}."
    )
}

fn name_in_game(input: &Path) -> Option<String> {
    let name = file_name(slot_of(input).unwrap_or(input));
    let is_known = !name.is_empty() && !input::is_stream(input);
    is_known.then(|| shown(Path::new(&*name)))
}
