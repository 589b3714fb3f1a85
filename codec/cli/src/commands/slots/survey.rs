//! Finds the places where a game's saves may be, and lists what is there.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use savecheck_codec::{Likeness, tag};
use savecheck_store::{Found, GamePlaces, classify, settings_folder};

use super::ohrrpgce;
use super::row::Row;
use crate::commands::options::open_game;
use crate::input::file_name;
use crate::terminal::shown;

const GAME_EXTENSIONS: &[&str] = &["rpg", "rpgdir"];
const SAVE_EXTENSIONS: &[&str] = &["saves", "sav"];

/// Where Treasure Adventure Game keeps its saves, beside its program.
const TAG_FOLDER: &str = "save_data";
const TAG_SLOTS: [&str; 3] = ["1", "2", "3"];

#[derive(Default)]
pub(super) struct Survey {
    pub(super) rows: Vec<Row>,
    pub(super) searched: Vec<PathBuf>,
    /// Why a folder that is there could not be listed.
    pub(super) failures: Vec<String>,
}

impl Survey {
    /// `game` is a game's file, a folder with games or saves, or the name of a game.
    pub(super) fn of(game: &Path) -> Result<Self> {
        let mut survey = Self::default();
        let is_named_as_a_game = has_extension(game, GAME_EXTENSIONS);
        if game.is_dir() && !has_extension(game, &["rpgdir"]) {
            survey.add_folder(game)?;
        } else if game.exists() {
            survey.add_game(&save_name(game)?, Some(game))?;
        } else {
            let is_bare_name = game.components().count() == 1 && !is_named_as_a_game;
            ensure!(is_bare_name, "{} does not exist", shown(game));
            survey.add_game(&file_name(game), None)?;
        }
        Ok(survey)
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let entries = self.list(folder);
        // A game, its folder of saves and its legacy file all lead to the same places.
        let mut games = BTreeMap::new();
        for path in &entries {
            let is_twin = file_name(path).starts_with("._");
            let leads_to_saves =
                has_extension(path, GAME_EXTENSIONS) || has_extension(path, SAVE_EXTENSIONS);
            if leads_to_saves && !is_twin {
                let name = save_name(path)?;
                games.entry(name.to_lowercase()).or_insert((name, path));
            }
        }
        for (name, path) in games.into_values() {
            self.add_game(&name, Some(path))?;
        }

        self.searched.push(folder.to_owned());
        self.add_sorted(ohrrpgce::in_folder(&entries, true));
        self.add_tag_saves(&entries);
        for path in &entries {
            if file_name(path).eq_ignore_ascii_case(TAG_FOLDER) {
                let saves = self.list(path);
                self.add_tag_saves(&saves);
            }
        }
        Ok(())
    }

    fn add_game(&mut self, name: &str, game_file: Option<&Path>) -> Result<()> {
        let places = GamePlaces::new(&settings_folder()?, name, game_file)?;
        // The engine searches one folder only: beside the game, unless it cannot write there.
        let searches_beside = places.beside_game.as_deref().is_some_and(can_be_made);
        let mut rows = Vec::new();
        if let Some(folder) = places.beside_game {
            rows.extend(ohrrpgce::in_folder(&self.list(&folder), searches_beside));
            self.searched.push(folder);
        }
        let entries = self.list(&places.in_settings);
        rows.extend(ohrrpgce::in_folder(&entries, !searches_beside));
        self.searched.push(places.in_settings);

        ohrrpgce::add_legacy(&mut rows, &places.legacy);
        self.add_sorted(rows);
        Ok(())
    }

    /// Numbers come first, in their order. Within a slot, the save that is loaded comes first.
    fn add_sorted(&mut self, mut rows: Vec<Row>) {
        rows.sort_by_cached_key(|row| {
            let number = row.slot.parse().unwrap_or(u32::MAX);
            (number, row.slot.clone(), !row.loaded)
        });
        self.rows.extend(rows);
    }

    fn add_tag_saves(&mut self, entries: &[PathBuf]) {
        for path in entries {
            let name = file_name(path).to_ascii_lowercase();
            let Some((stem, _)) = name.rsplit_once(tag::FORMAT.extension) else {
                continue;
            };
            let proper_name = format!("{stem}{}", tag::FORMAT.extension);
            if tag::FORMAT.by_name(&proper_name) != Likeness::Strong {
                continue;
            }
            let slot = stem.trim_start_matches("game_save_");
            match classify(path, path.is_dir()) {
                Found::Save => {
                    let is_used = TAG_SLOTS.contains(&slot);
                    let passed_over = (!is_used).then_some("not one of the game's three");
                    let row = Row::read(slot, path, &tag::FORMAT);
                    self.rows.push(row.loaded_unless(passed_over));
                }
                Found::Misnamed => self.rows.push(Row::misnamed(slot, path, &tag::FORMAT)),
                _ => {}
            }
        }
    }

    /// A folder's entries in order. One that does not exist has none.
    fn list(&mut self, folder: &Path) -> Vec<PathBuf> {
        let listing = fs::read_dir(folder).and_then(|entries| {
            let paths = entries.map(|entry| Ok(entry?.path()));
            paths.collect::<Result<Vec<_>, std::io::Error>>()
        });
        match listing {
            Ok(mut paths) => {
                paths.sort();
                return paths;
            }
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(error) => self.failures.push(format!("{}: {error}", shown(folder))),
        }
        Vec::new()
    }
}

fn can_be_made(saves_folder: &Path) -> bool {
    let parent = saves_folder
        .parent()
        .and_then(|path| fs::metadata(path).ok());
    parent.is_some_and(|parent| !parent.permissions().readonly())
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|one| own.eq_ignore_ascii_case(one))
}

/// The name that the saves go by, given the game or one of its saves.
fn save_name(path: &Path) -> Result<String> {
    if !has_extension(path, SAVE_EXTENSIONS)
        && let Some(name) = open_game(path)?.save_name()
    {
        return Ok(name.to_owned());
    }
    let stem = path.file_stem().unwrap_or_default();
    Ok(stem.to_string_lossy().into_owned())
}
