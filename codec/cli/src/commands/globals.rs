//! `globals import` and `globals export`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use savecheck_codec::rsav::LAST_GLOBAL;
use savecheck_codec::text::plural;
use savecheck_codec::{GlobalId, slot};
use savecheck_ops::{globals, state};

use super::in_place::InPlace;
use super::options::{Naming, Reading, Style};
use crate::damaged::read_on;
use crate::failure::Exit;
use crate::input::warn_of_junk;
use crate::terminal::{Out, note, shown};

#[derive(clap::Subcommand)]
pub(super) enum Options {
    /// Print globals of a slot, an RSAV file or a legacy file
    Import(Import),
    /// Write globals into a slot or an RSAV file, which is made if need be, and leave the rest alone
    Export(Export),
}

#[derive(clap::Args)]
pub(super) struct Import {
    /// A file, a slot's folder, or - for standard input
    save: PathBuf,
    /// Ids or names; just one prints the bare value [default: all that are not 0]
    #[arg(value_name = "GLOBAL", conflicts_with = "range")]
    globals: Vec<String>,
    /// Only these ids, such as 10-20
    #[arg(long, value_name = "FIRST-LAST", value_parser = parse_range)]
    range: Option<RangeInclusive<GlobalId>>,
    /// Text or JSON
    #[arg(long, value_enum, default_value_t)]
    format: Style,
    /// Which save of a legacy file, from 0
    #[arg(long, value_name = "N")]
    slot: Option<usize>,
    #[command(flatten)]
    naming: Naming,
    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::Args)]
pub(super) struct Export {
    /// The save. A new one is an RSAV file if it is named *.rsav, and otherwise a slot
    save: PathBuf,
    /// Such as 7=42 or 'boss count=-1'
    #[arg(value_name = "GLOBAL=VALUE", required_unless_present_any = ["from", "range"])]
    values: Vec<String>,
    /// Copy the globals of this save that are not 0
    #[arg(long, value_name = "SAVE")]
    from: Option<PathBuf>,
    /// Write only these ids, such as 10-20. One that gets no value becomes 0
    #[arg(long, value_name = "FIRST-LAST", value_parser = parse_range)]
    range: Option<RangeInclusive<GlobalId>>,
    /// Which save of the legacy file of --from, from 0
    #[arg(long, value_name = "N", requires = "from")]
    slot: Option<usize>,
    /// Print what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    naming: Naming,
    #[command(flatten)]
    reading: Reading,
}

fn parse_range(text: &str) -> Result<RangeInclusive<GlobalId>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let first = GlobalId(first.trim().parse()?);
    let last = GlobalId(last.trim().parse()?);
    ensure!(
        first <= last && i64::from(last) <= LAST_GLOBAL,
        "expected a first and a last id within 0 to {LAST_GLOBAL}"
    );
    Ok(first..=last)
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    match options {
        Options::Import(options) => import(options, out),
        Options::Export(options) => export(options, out),
    }
}

fn import(options: &Import, out: &mut Out) -> Result<Exit> {
    let names = options.naming.load()?.names;
    let contents = options.reading.read(&options.save)?;
    let import = globals::Import {
        wanted: &options.globals,
        range: options.range.clone(),
        names: &names,
        legacy_slot: options.slot,
        style: options.format.into(),
    };
    let out = &mut out.in_style(import.style);
    let hints = match globals::import(&contents, &import, out) {
        Ok(hints) => hints,
        Err(failure) => {
            let partial = read_on(&options.save, &contents, failure)?;
            let written = partial.import_globals(&import, out);
            written.with_context(|| shown(&options.save))?;
            return Ok(Exit::Found);
        }
    };
    warn_of_junk(&contents, options.slot);
    hints.iter().for_each(note);
    Ok(Exit::Fine)
}

fn export(options: &Export, out: &mut Out) -> Result<Exit> {
    let names = options.naming.load()?.names;
    let copied = match &options.from {
        Some(path) => globals_of(path, options)?,
        None => BTreeMap::new(),
    };
    let export = globals::Export {
        copied: &copied,
        assignments: &options.values,
        range: options.range.clone(),
        names: &names,
    };
    let format = options.reading.format_for_new(&options.save);
    let blank = globals::blank(format.unwrap_or(&slot::FORMAT));
    // Only a new save needs the blank. For one that exists, its content decides and not its name.
    ensure!(
        blank.is_ok() || options.save.exists(),
        "globals are exported only to an RSAV file or a slot"
    );
    let in_place = InPlace {
        save: &options.save,
        forced: options.reading.forced,
        blank: blank.ok(),
        names: &names,
        is_dry_run: options.dry_run,
    };
    in_place.run(|old| globals::export(old, &export), out)
}

fn globals_of(path: &Path, options: &Export) -> Result<BTreeMap<GlobalId, i32>> {
    let contents = options.reading.read(path)?;
    let slot = state::read_globals(&contents, options.slot).with_context(|| shown(path))?;
    warn_of_junk(&contents, options.slot);
    let objects = slot.objects.as_ref();
    let count = objects.map_or(0, |all| all.globals().len());
    if count > 0 {
        note(format_args!(
            "only integers are copied, which leaves out {} of {}",
            plural(count, "global"),
            shown(path)
        ));
    }
    Ok(slot.save.globals())
}
