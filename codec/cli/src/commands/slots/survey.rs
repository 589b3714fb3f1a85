//! Finds a game's saves, and works out which of them the engine will load.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use savecheck_codec::rsav::Save;
use savecheck_codec::text::{excerpt, printable};
use savecheck_codec::{Likeness, convert, rsav, sav, tag};
use savecheck_store::{GamePlaces, folder, settings_folder};
use serde::Serialize;

use crate::commands::options::open_game;
use crate::contents::occupied_slots;
use crate::disk::{self, file_name};
use crate::render::{Status, shown};

/// One save.
#[derive(Serialize)]
pub(super) struct Row {
    pub(super) slot: String,
    pub(super) format: &'static str,
    pub(super) path: String,
    pub(super) status: Status,
    pub(super) leader: Option<String>,
    pub(super) level: Option<i64>,
    pub(super) play_time: Option<String>,
    /// Whether this is what the game reads when told to load the slot.
    pub(super) loaded: bool,
    pub(super) note: Option<String>,
}

#[derive(Default)]
pub(super) struct Survey {
    pub(super) rows: Vec<Row>,
    pub(super) searched: Vec<PathBuf>,
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.path())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|wanted| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
    })
}

pub(super) fn of(game: &Path) -> Result<Survey> {
    let mut survey = Survey::default();
    if game.is_dir() && !has_extension(game, &["rpgdir"]) {
        let games = entries(game)
            .into_iter()
            .filter(|path| has_extension(path, &["rpg", "rpgdir", "saves", "sav"]));
        let mut by_name = BTreeMap::new();
        for path in games {
            by_name
                .entry(save_name(&path)?.to_lowercase())
                .or_insert(path);
        }
        by_name
            .values()
            .try_for_each(|path| survey.ohrrpgce(&save_name(path)?, Some(path)))?;
        survey.add(&[(game.to_owned(), true)], &[]);
        let save_data = entries(game)
            .into_iter()
            .filter(|path| file_name(path).eq_ignore_ascii_case("save_data"));
        [game.to_owned()]
            .into_iter()
            .chain(save_data)
            .for_each(|folder| survey.tag(&folder));
    } else if game.exists() {
        survey.ohrrpgce(&save_name(game)?, Some(game))?;
    } else {
        ensure!(
            game.components().count() == 1 && !has_extension(game, &["rpg", "rpgdir"]),
            "{} does not exist",
            shown(game)
        );
        survey.ohrrpgce(&file_name(game), None)?;
    }
    Ok(survey)
}

/// The name that the saves go by, given the game or one of its saves.
fn save_name(path: &Path) -> Result<String> {
    let game = (!has_extension(path, &["saves", "sav"]))
        .then(|| open_game(path))
        .transpose()?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    Ok(game
        .as_ref()
        .and_then(|game| game.save_name())
        .unwrap_or(&stem)
        .to_owned())
}

impl Survey {
    fn ohrrpgce(&mut self, name: &str, game_file: Option<&Path>) -> Result<()> {
        let places = GamePlaces::new(&settings_folder()?, name, game_file)?;
        // The engine searches one folder only: beside the game, unless it cannot write there.
        let is_writable = |saves: &PathBuf| {
            let beside = saves.parent().and_then(|folder| fs::metadata(folder).ok());
            beside.is_some_and(|folder| !folder.permissions().readonly())
        };
        let uses_settings = !places.beside_game.as_ref().is_some_and(is_writable);
        let folders = places
            .beside_game
            .into_iter()
            .map(|folder| (folder, !uses_settings));
        self.add(
            &folders
                .chain([(places.in_settings, uses_settings)])
                .collect::<Vec<_>>(),
            &places.legacy,
        );
        Ok(())
    }

    /// One game's saves: from folders, each with whether the engine searches it, and legacy files.
    fn add(&mut self, folders: &[(PathBuf, bool)], legacy: &[PathBuf]) {
        let mut rows = Vec::new();
        for (folder, is_searched) in folders {
            self.searched.push(folder.clone());
            let paths = entries(folder);
            rows.extend(
                paths
                    .iter()
                    .filter_map(|path| in_folder(path, &paths, *is_searched)),
            );
        }
        for (rank, path) in legacy.iter().filter(|path| path.is_file()).enumerate() {
            for mut row in in_legacy_file(path) {
                let rival = rows
                    .iter_mut()
                    .find(|other: &&mut Row| other.loaded && other.slot == row.slot);
                (row.loaded, row.note) = match rival {
                    _ if rank > 0 => (
                        false,
                        Some("the engine reads the legacy file beside the game instead".into()),
                    ),
                    Some(rival) => {
                        rival.note = Some(format!(
                            "{}the engine loads this; it hides the legacy save",
                            rival
                                .note
                                .take()
                                .map(|note| note + "; ")
                                .unwrap_or_default()
                        ));
                        (false, Some(format!("hidden by {}.rsav", row.slot)))
                    }
                    None => (true, row.note),
                };
                rows.push(row);
            }
        }
        rows.sort_by_key(|row| {
            (
                row.slot.parse::<u32>().unwrap_or(u32::MAX),
                row.slot.clone(),
                !row.loaded,
            )
        });
        self.rows.extend(rows);
    }

    fn tag(&mut self, folder: &Path) {
        for path in entries(folder) {
            let name = file_name(&path).to_ascii_lowercase();
            if (tag::FORMAT.by_name)(&name) == Likeness::Strong {
                let slot = name
                    .trim_start_matches("game_save_")
                    .trim_end_matches(".dat");
                let mut row = Row::read(slot, &path, Some(&tag::FORMAT));
                row.loaded = ["1", "2", "3"].contains(&slot);
                row.note = row
                    .note
                    .or((!row.loaded).then(|| "not one of the game's three".into()));
                self.rows.push(row);
            }
        }
    }
}

fn in_folder(path: &Path, siblings: &[PathBuf], is_searched: bool) -> Option<Row> {
    let name = file_name(path).to_ascii_lowercase();
    let is_slot_name = |slot: &str| {
        let number = slot.trim_start_matches("quick").trim_start_matches("mail");
        number
            .parse::<u32>()
            .is_ok_and(|parsed| parsed.to_string() == number)
    };
    let (slot, note) = if let Some(slot) = name.strip_suffix(".rsav.tmp") {
        let is_lone = !siblings
            .iter()
            .any(|other| file_name(other).eq_ignore_ascii_case(&format!("{slot}.rsav")));
        let note = match is_lone {
            true => {
                "a lone .tmp from an interrupted save, which the engine never reads; if it is ok, take .tmp off its name"
            }
            false => "left by an interrupted save; the engine never reads it",
        };
        (slot, Some(note))
    } else if let Some(slot) = name.strip_suffix(".rsav") {
        let unread =
            (!is_slot_name(slot)).then_some("not named as a slot, so the engine never reads it");
        (
            slot,
            unread.or((!is_searched).then_some("not in the folder that the engine searches")),
        )
    } else if is_slot_name(&name) && folder::is_slot(path) {
        (&*name, Some("the engine does not read slot folders"))
    } else {
        return None;
    };
    let row = Row::read(slot, path, (!path.is_dir()).then_some(&rsav::FORMAT));
    Some(Row {
        loaded: note.is_none(),
        note: note.map(String::from).or(row.note.clone()),
        ..row
    })
}

fn in_legacy_file(path: &Path) -> Vec<Row> {
    let contents = disk::read(path, Some(&sav::FORMAT))
        .ok()
        .filter(|contents| contents.require_readable().is_ok());
    let Some(contents) = contents else {
        return vec![Row::read("-", path, Some(&sav::FORMAT))];
    };
    let row = |slot: sav::LegacySlot<'_>| {
        let save = convert::from_legacy(slot)
            .ok()
            .map(|converted| converted.save);
        Row::new(
            &slot.index().to_string(),
            path,
            sav::FORMAT.name,
            Status::of(sav::check_slot(slot).worst()),
            save.as_ref(),
        )
    };
    occupied_slots(contents.part(None)).map(row).collect()
}

impl Row {
    fn read(slot: &str, path: &Path, format: Option<&'static savecheck_codec::Format>) -> Self {
        let format_name = format.map_or("slot", |format| format.name);
        match disk::read(path, format) {
            Ok(contents) => {
                let save = contents.state(None).ok().map(|slot| slot.save);
                Self::new(
                    slot,
                    path,
                    format_name,
                    Status::of(contents.check().worst()),
                    save.as_ref(),
                )
            }
            Err(error) => {
                let note = Some(printable(&error.to_string()).to_string());
                Self {
                    note,
                    ..Self::new(slot, path, format_name, Status::Error, None)
                }
            }
        }
    }

    fn new(
        slot: &str,
        path: &Path,
        format: &'static str,
        status: Status,
        save: Option<&Save>,
    ) -> Self {
        let game = save.filter(|save| save.version().is_some());
        let leader = game.and_then(|save| save.party().next());
        Self {
            slot: printable(slot).to_string(),
            format,
            path: shown(path),
            status,
            leader: leader.map(|hero| excerpt(hero.name()).to_string()),
            level: leader.map(|hero| hero.level()),
            play_time: game.map(|save| save.play_time().to_string()),
            loaded: false,
            note: (save.is_some() && game.is_none()).then(|| "only exported globals".into()),
        }
    }
}
