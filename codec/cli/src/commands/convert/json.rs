//! `convert --to json` and `--to native`.

use std::fs;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use savecheck_codec::{Severity, detect};
use savecheck_ops::{Account, json};
use savecheck_store::Inputs;

use super::announce::announce;
use super::args::Options;
use crate::failure::Exit;
use crate::input;
use crate::terminal::{Out, complain, note, shown};

pub(super) fn export(options: &Options, out: &mut Out) -> Result<Exit> {
    let inputs = check_options(options)?;
    let contents = options.reading.read(&options.input)?;
    let output = options.output(&options.output, &inputs);
    let mut account = Account::default();
    output.stream(out, |text| {
        account = json::export(&contents, text).with_context(|| shown(&options.input))?;
        Ok(())
    })?;
    announce(output, &account, out)?;
    if let Some(error) = contents.check().first_error() {
        note(format_args!(
            "--to native will refuse the JSON until this is corrected: {error}"
        ));
    }
    Ok(Exit::Fine)
}

pub(super) fn import(options: &Options, out: &mut Out) -> Result<Exit> {
    let inputs = check_options(options)?;
    if options.reading.forced.is_some() {
        note("exported JSON names its own format, so --as does nothing");
    }
    let name = shown(&options.input);
    // An export is several times the size of its save, so a file is not held to the limit on saves.
    // A stream still is, since it might never end.
    let text = if options.input.is_file() {
        fs::read(&options.input).with_context(|| name.clone())?
    } else {
        input::read_bytes(&options.input)?
    };
    ensure!(
        detect(&text, "").is_none(),
        "{name}: this is a save already; --to native is for exported JSON"
    );
    let contents = json::import(&text).context(name)?;
    drop(text);
    let output = options.output(&options.output, &inputs);
    output.write(&contents, out)?;
    announce(output, &Account::default(), out)?;
    out.flush()?;
    // A mistyped path is no error, since a save may have unknown nodes. It shows here.
    for finding in &contents.check() {
        if finding.rule.severity == Severity::Warning {
            complain(Severity::Warning, format_args!("the save has {finding}"));
        }
    }
    Ok(Exit::Fine)
}

/// Refuses options that would change the save, and returns the inputs.
fn check_options(options: &Options) -> Result<Inputs> {
    let changes_the_save = options.slot.is_some()
        || options.vehicle.is_some()
        || options.map_state.is_some()
        || options.game_version.is_some();
    ensure!(
        !changes_the_save,
        "JSON holds a save whole and as it is: --slot, --vehicle, --map-state and --game-version \
         do not apply"
    );
    if options.naming.is_given() {
        note("JSON holds a save whole and as it is, so --game and --names do nothing");
    }
    let mut inputs = options.naming.load()?.inputs;
    input::protect(&mut inputs, &options.input);
    Ok(inputs)
}
