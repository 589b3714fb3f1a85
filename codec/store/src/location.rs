//! Where saves are, on each system.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::error::Error;
use crate::paths::parent;

/// The engine's settings folder for this user: `%APPDATA%\OHRRPGCE` on Windows and `~/.ohrrpgce`
/// elsewhere; on macOS, unless that exists, `~/Library/Application Support/OHRRPGCE`.
///
/// # Errors
/// [`Error::NoHome`] if the user has no home folder.
pub fn settings_folder() -> Result<PathBuf, Error> {
    if cfg!(windows) {
        let app_data = env::var_os("APPDATA").ok_or(Error::NoHome)?;
        return Ok(Path::new(&app_data).join("OHRRPGCE"));
    }
    let home = env::home_dir().ok_or(Error::NoHome)?;
    let dotted = home.join(".ohrrpgce");
    if cfg!(target_os = "macos") && !dotted.exists() {
        return Ok(home.join("Library/Application Support/OHRRPGCE"));
    }
    Ok(dotted)
}

/// `SETTINGS/GAME`. A game's name may come from another game's script, so it must stay one name.
fn game_folder(settings: &Path, game: &str) -> Result<PathBuf, Error> {
    if ["", ".", ".."].contains(&game) || game.contains(['/', '\\', ':', '\0']) {
        return Err(Error::BadGameName(game.to_owned()));
    }
    Ok(child(settings, game))
}

/// A folder's entry with this name, in any letter case if none has it exactly.
pub(crate) fn child(folder: &Path, name: &str) -> PathBuf {
    let exact = folder.join(name);
    if exact.exists() {
        return exact;
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let twins = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(name));
    twins.map(|entry| entry.path()).min().unwrap_or(exact)
}

/// Every place where the engine, or a [`Store`](crate::Store), may keep one game's saves.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct GamePlaces {
    /// `NAME.saves` beside the game: where the engine saves if it can write there.
    pub beside_game: Option<PathBuf>,
    /// `SETTINGS/NAME/saves`: where the engine saves otherwise, and where slot folders go.
    pub in_settings: PathBuf,
    /// `NAME.sav` beside the game, then in the settings. The engine reads the first that exists.
    pub legacy: Vec<PathBuf>,
}

impl GamePlaces {
    /// `name` is the game's `savename` option, or else its file's name without the extension.
    ///
    /// # Errors
    /// [`Error::BadGameName`] if `name` is not one plain name.
    pub fn new(settings: &Path, name: &str, game_file: Option<&Path>) -> Result<Self, Error> {
        let own = game_folder(settings, name)?;
        let legacy_name = format!("{name}.sav");
        let mut legacy = Vec::new();
        let mut beside_game = None;
        if let Some(folder) = game_file.map(parent) {
            legacy.push(child(folder, &legacy_name));
            beside_game = Some(child(folder, &format!("{name}.saves")));
        }
        legacy.push(child(&own, &legacy_name));
        Ok(Self {
            beside_game,
            in_settings: child(&own, "saves"),
            legacy,
        })
    }
}
