//! `convert` among OHRRPGCE's formats. All that can be refused is refused before anything is written.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use savecheck_codec::{Contents, Format, Severity, VehicleId, detect};
use savecheck_ops::Account;
use savecheck_ops::convert::{self, records_game};
use savecheck_ops::state::Numbered;
use savecheck_store::{Inputs, folder};

use super::announce::announce;
use super::args::Options;
use super::map_state::{self, MapFile};
use crate::failure::Exit;
use crate::input::{self, file_name, is_standard_stream};
use crate::terminal::{Out, complain, note, shown};

/// One run of the command.
struct Conversion<'a> {
    options: &'a Options,
    target: &'static Format,
    how: convert::Options<'a>,
    inputs: &'a Inputs,
    /// The folder that the save's map state is to be written to.
    map_output: Option<&'a Path>,
}

pub(super) fn convert(options: &Options, target: &'static Format, out: &mut Out) -> Result<Exit> {
    ensure!(
        records_game(target) || options.game_version.is_none(),
        "only a slot can hold --game-version"
    );
    let mut named = options.naming.load()?;
    input::protect(&mut named.inputs, &options.input);
    // A target that can hold map state takes it from the folder. For any other, it is put there.
    let mut map_state = None;
    let mut map_output = None;
    if let Some(folder) = options.map_state.as_deref() {
        if records_game(target) {
            map_state = Some(map_state::read(folder, &mut named.inputs)?);
        } else {
            map_output = Some(folder);
        }
    }
    let conversion = Conversion {
        options,
        target,
        how: convert::Options {
            game: named.game.as_ref(),
            names: Some(&named.names),
            game_version: options.game_version,
            vehicle: options.vehicle.map(|id| VehicleId(id.into())),
            map_state: map_state.as_ref(),
            take_map_state: map_output.is_some(),
        },
        inputs: &named.inputs,
        map_output,
    };

    let contents = options.reading.read(&options.input)?;
    let numbered = Numbered::of(&contents).with_context(|| shown(&options.input))?;
    match numbered {
        Some(file) if options.slot.is_none() => conversion.every_slot(&file, out),
        _ => conversion.one_save(&contents, out),
    }
}

impl Conversion<'_> {
    fn one_save(&self, contents: &Contents, out: &mut Out) -> Result<Exit> {
        let options = self.options;
        let converted = convert::convert(contents, options.slot, self.target, self.how)
            .with_context(|| shown(&options.input))?;
        input::warn_of_junk(contents, options.slot);
        self.note_unused(converted.is_riding);
        let map_files = match self.map_output {
            Some(folder) => map_state::files(&converted.map_state, folder)?,
            None => Vec::new(),
        };

        let output = options.output(&options.output, self.inputs);
        output.permit(self.target.is_folder())?;
        for file in &map_files {
            let is_folder = false;
            options.output(&file.path, self.inputs).permit(is_folder)?;
        }
        if let Some(folder) = self.map_output {
            refuse_overlap(output.path, folder, &map_files)?;
            create_folder(folder)?;
        }
        output.write(&converted.contents, out)?;
        announce(output, &converted.account, out)?;
        for file in &map_files {
            let beside = options.output(&file.path, self.inputs);
            beside.stream(out, |sink| Ok(sink.write_all(&file.bytes)?))?;
            if !is_standard_stream(output.path) {
                announce(beside, &Account::default(), out)?;
            }
        }
        Ok(Exit::Fine)
    }

    /// A damaged slot does not hold up the sound ones.
    fn every_slot(&self, file: &Numbered<'_>, out: &mut Out) -> Result<Exit> {
        self.permit_folder()?;
        let mut exit = Exit::Fine;
        let mut sound = Vec::new();
        let mut is_riding = false;
        // A file can hold thousands of slots, so no result is kept: each is made again to be written.
        for save in &file.saves {
            let slot = save.slot;
            if save.is_leftovers {
                note(format_args!(
                    "skipped: slot {slot} is empty but for leftovers; \
                     `--slot {slot}` takes its globals"
                ));
                continue;
            }
            match file.convert(slot, self.target, self.how) {
                Ok(converted) => {
                    is_riding |= converted.is_riding;
                    let path = self.path_of(slot);
                    let output = self.options.output(&path, self.inputs);
                    output.permit(self.target.is_folder())?;
                    sound.push(slot);
                }
                Err(error) if error.is_damage() => {
                    let message = format_args!("skipped slot {slot}: {error}");
                    complain(Severity::Error, message);
                    exit = Exit::Found;
                }
                Err(error) => {
                    let place = format!("{}: slot {slot}", shown(&self.options.input));
                    return Err(error).context(place);
                }
            }
        }
        ensure!(
            !sound.is_empty() || exit == Exit::Found,
            "{}: no slot holds a save",
            shown(&self.options.input)
        );
        self.note_unused(is_riding);

        for slot in sound {
            create_folder(&self.options.output)?;
            let converted = file.convert(slot, self.target, self.how)?;
            let path = self.path_of(slot);
            let output = self.options.output(&path, self.inputs);
            output.write(&converted.contents, out)?;
            announce(output, &converted.account, out)?;
        }
        Ok(exit)
    }

    fn permit_folder(&self) -> Result<()> {
        let path = &self.options.output;
        let name = shown(path);
        ensure!(
            !is_standard_stream(path),
            "pick one save with --slot to write it to standard output"
        );
        ensure!(
            self.options.map_state.is_none(),
            "pick the save that the map state belongs to with --slot"
        );
        ensure!(
            path.is_dir() || detect(&[], &file_name(path)).is_none(),
            "{name} is named as one save, and would be a folder of them; pick the save with --slot"
        );
        ensure!(
            !folder::is_slot(path),
            "{name} is a slot; pick the save to replace it with --slot"
        );
        ensure!(
            folder::is_vacant(path) || self.options.force,
            "{name} already exists; add --force to write into it"
        );
        Ok(())
    }

    fn path_of(&self, slot: usize) -> PathBuf {
        let name = format!("{slot}{}", self.target.extension);
        self.options.output.join(name)
    }

    fn note_unused(&self, is_riding: bool) {
        if self.options.vehicle.is_some() && !is_riding {
            note("the party is on foot, so --vehicle does nothing");
        }
        let needs_the_game = records_game(self.target) || is_riding;
        if self.options.naming.is_given() && !needs_the_game {
            note("an RSAV file records nothing of its game, so --game and --names do nothing");
        }
    }
}

/// The save must have a place of its own, and one that making the map's folder does not give it by
/// chance or leave behind.
fn refuse_overlap(save: &Path, folder: &Path, map_files: &[MapFile]) -> Result<()> {
    if is_standard_stream(save) {
        return Ok(());
    }
    let place = resolved(save)?;
    let mut taken = map_files.iter().map(|file| &*file.path).chain([folder]);
    let is_taken = taken.any(|path| resolved(path).is_ok_and(|other| other == place));
    ensure!(
        !is_taken,
        "{} is where the map state goes; name another output",
        shown(save)
    );
    let parent = place.parent().unwrap_or(&place);
    ensure!(
        parent.is_dir() || resolved(folder)?.starts_with(parent),
        "{}: its folder does not exist",
        shown(save)
    );
    Ok(())
}

/// A path with the links resolved in as much of it as exists.
fn resolved(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let known = path.ancestors().find_map(|start| {
        let rest = path.strip_prefix(start).ok()?;
        Some(fs::canonicalize(start).ok()?.join(rest))
    });
    Ok(known.unwrap_or(path))
}

fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| shown(path))
}
