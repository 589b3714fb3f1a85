//! `convert --to json` and `--to native`.

use std::fs;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use savecheck_codec::detect;
use savecheck_game::Names;
use savecheck_ops::account::Purpose;
use savecheck_ops::{Account, json};
use savecheck_store::Inputs;

use super::args::Options;
use crate::failure::Exit;
use crate::input::{self, is_standard_stream};
use crate::output::Output;
use crate::terminal::{Out, note, shown};

pub(super) fn export(options: &Options, out: &mut Out) -> Result<Exit> {
    let inputs = accept(options)?;
    let contents = options.reading.read(&options.input)?;
    let output = options.output(&options.output, &inputs);
    let mut account = Account::default();
    output.stream(out, |text| {
        account = json::export(&contents, text).with_context(|| shown(&options.input))?;
        Ok(())
    })?;
    announce(output, &account, out)?;
    Ok(Exit::Fine)
}

pub(super) fn import(options: &Options, out: &mut Out) -> Result<Exit> {
    let inputs = accept(options)?;
    if options.reading.forced.is_some() {
        note("exported JSON names its own format, so --as does nothing");
    }
    let name = shown(&options.input);
    // An export is several times the size of its save, so the limit on saves does not apply.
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
    Ok(Exit::Fine)
}

/// Refuses options that would change the save, and returns the inputs.
fn accept(options: &Options) -> Result<Inputs> {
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

/// Says that a result is written, and what it lacks.
pub(super) fn announce(output: Output<'_>, account: &Account, out: &mut Out) -> Result<()> {
    let mut commentary = output.commentary(out);
    if !is_standard_stream(output.path) {
        writeln!(commentary, "Wrote {}.", shown(output.path))?;
    }
    let names = Names::default();
    write!(commentary, "{}", account.lines(Purpose::Conversion, &names))?;
    Ok(())
}
