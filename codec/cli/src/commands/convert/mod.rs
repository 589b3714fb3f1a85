mod map_state;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use savecheck_codec::slot::Slot;
use savecheck_codec::text::printable;
use savecheck_codec::{Severity, convert, rsav, sav};
use savecheck_game::Game;
use savecheck_store::GameProfile;

use super::options::{Naming, Reading};
use super::{Exit, Out, complain};
use crate::contents::pick_legacy_slot;
use crate::disk::{self, Destination};
use crate::render::shown;
use crate::{Contents, json};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Target {
    /// The file that the engine loads
    Rsav,
    /// A slot folder
    Slot,
    /// JSON that can be edited
    Json,
    /// From exported JSON back to its own format
    Native,
}

#[derive(clap::Args)]
pub(super) struct Options {
    /// A save, exported JSON, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The result, or - for standard output. For a legacy file without --slot, a folder of results
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The format to write
    #[arg(long, value_enum)]
    to: Target,
    /// Only this save of a legacy file, from 0
    #[arg(long, value_name = "N")]
    slot: Option<usize>,
    /// The id of the vehicle being ridden, which a legacy save does not hold
    #[arg(long, value_name = "ID")]
    vehicle: Option<u16>,
    /// The engine's map-state files: read from DIR for --to slot, written to DIR for --to rsav
    #[arg(long, value_name = "DIR")]
    map_state: Option<PathBuf>,
    #[command(flatten)]
    naming: Naming,
    /// Record this version number of the game in a slot
    #[arg(long, value_name = "N")]
    game_version: Option<u32>,
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    reading: Reading,
}

/// One thing to write.
struct Product {
    path: PathBuf,
    form: Form,
    left_behind: Vec<String>,
}

enum Form {
    Save(Contents),
    Other(Vec<u8>),
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    // Everything is converted and permitted before anything is written.
    let (products, exit) = match options.to {
        Target::Json | Target::Native => (
            vec![through_json(options).with_context(|| shown(&options.input))?],
            Exit::Fine,
        ),
        Target::Rsav | Target::Slot => Converter::new(options)?.all()?,
    };
    for Product { path, form, .. } in &products {
        Destination {
            path,
            force: options.force,
        }
        .permit(
            &options.input,
            matches!(form, Form::Save(Contents::Slot(_))),
        )?;
    }
    let out: &mut dyn Write = if disk::is_standard_stream(&options.output) {
        &mut std::io::stderr()
    } else {
        out
    };
    for Product {
        path,
        form,
        left_behind,
    } in &products
    {
        let destination = Destination {
            path,
            force: options.force,
        };
        if let Some(folder) = path.parent().filter(|_| *path != options.output) {
            fs::create_dir_all(folder).with_context(|| shown(folder))?;
        }
        match form {
            Form::Save(contents) => destination.write(contents)?,
            Form::Other(bytes) => destination.write_bytes(bytes)?,
        }
        if !disk::is_standard_stream(path) {
            writeln!(out, "Wrote {}.", shown(path))?;
        }
        left_behind
            .iter()
            .try_for_each(|phrase| writeln!(out, "  left behind: {phrase}"))?;
    }
    Ok(exit)
}

fn through_json(options: &Options) -> Result<Product> {
    let unused = options.slot.is_some()
        || options.vehicle.is_some()
        || options.map_state.is_some()
        || options.game_version.is_some();
    ensure!(
        !unused,
        "JSON holds a save whole and as it is: --slot, --vehicle, --map-state and --game-version do not apply"
    );
    let path = options.output.clone();
    if options.to == Target::Native {
        // An export is several times the size of its save, so the limit on saves does not apply.
        let text = if options.input.is_file() {
            fs::read(&options.input)?
        } else {
            disk::read_bytes(&options.input)?
        };
        ensure!(
            savecheck_codec::detect(&text, "").is_none(),
            "this is a save already; --to native is for exported JSON"
        );
        return Ok(Product {
            path,
            form: Form::Save(json::import(&text)?),
            left_behind: Vec::new(),
        });
    }
    let (contents, mut text) = (options.reading.read(&options.input)?, Vec::new());
    json::export(&contents, &mut text)?;
    Ok(Product {
        path,
        form: Form::Other(text),
        left_behind: not_state(&contents),
    })
}

/// What a save has besides its values, which no conversion carries.
fn not_state(contents: &Contents) -> Vec<String> {
    let findings = contents.check();
    let odd = findings
        .counts()
        .filter(|(rule, _)| rule.id.starts_with("reload/"));
    let odd =
        odd.map(|(rule, _)| format!("the odd layout that {} reports; no value is lost", rule.id));
    odd.chain(
        contents
            .strays()
            .iter()
            .map(|name| format!("{}, which is no lump", printable(name))),
    )
    .collect()
}

struct Converter<'a> {
    options: &'a Options,
    game: Option<Game>,
    profile: GameProfile,
}

impl<'a> Converter<'a> {
    fn new(options: &'a Options) -> Result<Self> {
        let (game, names) = options.naming.load()?;
        ensure!(
            options.to == Target::Slot || options.game_version.is_none(),
            "only a slot can hold --game-version"
        );
        let fingerprints = game
            .as_ref()
            .filter(|_| options.to == Target::Slot)
            .map(Game::fingerprints)
            .transpose()?
            .cloned();
        Ok(Self {
            options,
            game,
            profile: GameProfile {
                version: options.game_version,
                fingerprints,
                global_names: names.globals(),
            },
        })
    }

    fn all(&self) -> Result<(Vec<Product>, Exit)> {
        let options = self.options;
        let contents = options.reading.read(&options.input)?;
        let products = match (contents.as_file_of(&sav::FORMAT), options.slot) {
            (None, Some(_)) => bail!(
                "--slot picks a save of a legacy file, and this is a {} save",
                contents.format_name()
            ),
            (None, None) => contents
                .state(None)
                .and_then(|slot| self.one(slot, &options.output, not_state(&contents))),
            (Some(bytes), Some(number)) => pick_legacy_slot(bytes, Some(number))
                .and_then(|slot| self.legacy(slot, &options.output)),
            (Some(bytes), None) => {
                return self
                    .whole_legacy_file(&contents, bytes)
                    .with_context(|| shown(&options.input));
            }
        };
        Ok((products.with_context(|| shown(&options.input))?, Exit::Fine))
    }

    /// A damaged slot does not hold up the sound ones.
    fn whole_legacy_file(&self, contents: &Contents, bytes: &[u8]) -> Result<(Vec<Product>, Exit)> {
        let (folder, mut products, mut exit) = (&self.options.output, Vec::new(), Exit::Fine);
        contents.require_readable()?;
        ensure!(
            !disk::is_standard_stream(folder),
            "pick one save with --slot to write it to standard output"
        );
        ensure!(
            self.options.map_state.is_none(),
            "pick the save that the map state belongs to with --slot"
        );
        ensure!(
            !folder.exists() || self.options.force,
            "{} already exists; add --force to write into it",
            shown(folder)
        );
        ensure!(
            !savecheck_store::folder::is_slot(folder),
            "{} is a slot; pick the save to replace it with --slot",
            shown(folder)
        );
        for slot in sav::slots(bytes).filter(|slot| slot.kind() != sav::SlotKind::Nothing) {
            let name = format!(
                "{}{}",
                slot.index(),
                if self.options.to == Target::Rsav {
                    ".rsav"
                } else {
                    ""
                }
            );
            match self.legacy(slot, &folder.join(name)) {
                Ok(more) => products.extend(more),
                Err(error) if slot.kind() == sav::SlotKind::Leftovers => {
                    complain(Severity::Note, format_args!("skipped: {error}"))
                }
                Err(error) if super::is_damage(&error) => {
                    complain(
                        Severity::Error,
                        format_args!("skipped slot {}: {error}", slot.index()),
                    );
                    exit = Exit::Found;
                }
                Err(error) => return Err(error.context(format!("slot {}", slot.index()))),
            }
        }
        ensure!(
            !products.is_empty() || exit == Exit::Found,
            "no slot holds a save"
        );
        Ok((products, exit))
    }

    fn legacy(&self, slot: sav::LegacySlot<'_>, path: &Path) -> Result<Vec<Product>> {
        let converted = convert::from_legacy(slot)?;
        self.one(Slot::new(converted.save), path, converted.left_behind)
    }

    /// The save, and after it any map-state files.
    fn one(
        &self,
        mut slot: Slot,
        path: &Path,
        mut left_behind: Vec<String>,
    ) -> Result<Vec<Product>> {
        self.supply_vehicle(&mut slot)?;
        let mut products = Vec::new();
        let contents = if self.options.to == Target::Slot {
            self.options
                .map_state
                .iter()
                .try_for_each(|folder| map_state::import(folder, &mut slot))?;
            self.profile.stamp(&mut slot);
            Contents::Slot(slot.encode()?)
        } else {
            if let Some(folder) = &self.options.map_state {
                products = map_state::export(&mut slot, folder)?;
            }
            let hint = match self.game {
                Some(_) => {
                    "the game has no visible vehicle for that NPC; give the id with --vehicle ID"
                }
                None => "give the game with --game GAME.rpg, or the vehicle's id with --vehicle ID",
            };
            let (save, more) =
                convert::to_rsav(slot).map_err(|error| anyhow::anyhow!("{error}: {hint}"))?;
            left_behind.extend(more);
            Contents::File(&rsav::FORMAT, save.encode()?)
        };
        contents
            .check()
            .require_sound()
            .context("the result would be damaged")?;
        products.insert(
            0,
            Product {
                path: path.to_owned(),
                form: Form::Save(contents),
                left_behind,
            },
        );
        Ok(products)
    }

    fn supply_vehicle(&self, slot: &mut Slot) -> Result<()> {
        if slot
            .save
            .vehicle()
            .is_some_and(|vehicle| vehicle.id.is_none())
        {
            let from_game = self
                .game
                .as_ref()
                .map(|game| game.vehicle_of(&slot.save))
                .transpose()?
                .flatten();
            self.options
                .vehicle
                .map(i64::from)
                .or(from_game)
                .map(|id| slot.save.set("vehicle/id", id))
                .transpose()?;
        }
        Ok(())
    }
}
