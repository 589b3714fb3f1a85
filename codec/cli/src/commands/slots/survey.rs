//! Finds the places where a game's saves may be, and lists what is there.

use std::collections::BTreeSet;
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
        } else if game.exists() && has_extension(game, SAVE_EXTENSIONS) {
            survey.add_games(&[], &[&game.to_owned()])?;
        } else if game.exists() {
            survey.add_games(&[&game.to_owned()], &[])?;
        } else {
            let is_bare_name = game.components().count() == 1 && !is_named_as_a_game;
            ensure!(is_bare_name, "{} does not exist", shown(game));
            let rows = survey.rows_of(&file_name(game), None)?;
            survey.add_sorted(rows);
        }
        Ok(survey)
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let entries = self.list(folder);
        let named = |extensions| -> Vec<_> {
            let is_twin = |path: &PathBuf| file_name(path).starts_with("._");
            let own = entries.iter().filter(|path| !is_twin(path));
            own.filter(|path| has_extension(path, extensions)).collect()
        };
        self.add_games(&named(GAME_EXTENSIONS), &named(SAVE_EXTENSIONS))?;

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

    /// Adds the saves of games and, after them, those under names that none of these games has.
    fn add_games(&mut self, games: &[&PathBuf], saves: &[&PathBuf]) -> Result<()> {
        // A game, its folder of saves and its legacy file all lead to the same places.
        let mut seen = BTreeSet::new();
        for game in games {
            let name = match open_game(game)?.save_name() {
                Some(name) => name.to_owned(),
                None => stem(game),
            };
            if seen.insert(name.to_lowercase()) {
                let rows = self.rows_of(&name, Some(game))?;
                self.add_sorted(rows);
            }
        }
        // An author who renames a game, or gives it a `savename`, leaves its saves behind.
        for path in games.iter().chain(saves) {
            let name = stem(path);
            if !seen.insert(name.to_lowercase()) {
                continue;
            }
            let mut rows = self.rows_of(&name, Some(path))?;
            if !games.is_empty() {
                rows.iter_mut().for_each(Row::mark_as_orphan);
            }
            self.add_sorted(rows);
        }
        Ok(())
    }

    /// The saves under one name. `beside` is the game's file, or anything in its folder.
    fn rows_of(&mut self, name: &str, beside: Option<&Path>) -> Result<Vec<Row>> {
        let places = GamePlaces::new(&settings_folder()?, name, beside)?;
        let mut rows = Vec::new();
        for folder in places.beside_game.iter().chain([&places.in_settings]) {
            let is_searched = *folder == places.engine_folder;
            rows.extend(ohrrpgce::in_folder(&self.list(folder), is_searched));
            self.searched.push(folder.clone());
        }
        ohrrpgce::add_legacy(&mut rows, &places);
        Ok(rows)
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
            let slot = stem.strip_prefix("game_save_").unwrap_or(stem);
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

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|one| own.eq_ignore_ascii_case(one))
}

fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}
