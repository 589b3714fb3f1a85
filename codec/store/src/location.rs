//! Where saves are, on each system.

use std::path::{self, Path, PathBuf};

use crate::disk::{self, env, fs, tempfile};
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
    if cfg!(target_os = "macos") && !disk::exists(&dotted) {
        return Ok(home.join("Library/Application Support/OHRRPGCE"));
    }
    Ok(dotted)
}

/// `SETTINGS/GAME`. A game's name may come from another game's script, so it must stay one name.
fn game_folder(settings: &Path, game: &str) -> Result<PathBuf, Error> {
    // On Windows a colon starts a drive or a stream. Elsewhere it is a character like any other.
    let is_special = |c| path::is_separator(c) || c == '\0' || cfg!(windows) && c == ':';
    if ["", ".", ".."].contains(&game) || game.contains(is_special) {
        return Err(Error::BadGameName(game.to_owned()));
    }
    Ok(child(settings, game))
}

/// A folder's entry with this name, in any letter case if none has it exactly.
pub(crate) fn child(folder: &Path, name: &str) -> PathBuf {
    let exact = folder.join(name);
    if disk::exists(&exact) {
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
    /// `NAME.sav` beside the game, then in the settings, in any letter case.
    pub legacy: Vec<PathBuf>,
    /// The one folder from which the engine loads, when this user runs it.
    pub engine_folder: PathBuf,
    /// The one legacy file that the engine reads, if there is one.
    pub engine_legacy: Option<PathBuf>,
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

        let can_save_beside =
            game_file.is_some_and(|game| !is_bundled(game) && can_write(parent(game)));
        let engine_folder = match &beside_game {
            Some(folder) if can_save_beside => folder.clone(),
            _ => own.join("saves"),
        };
        // The engine finds these files only by their exact name, and only on Unix in the settings.
        let folders = [game_file.map(parent), cfg!(unix).then_some(&own)];
        let mut exact = folders
            .into_iter()
            .flatten()
            .map(|folder| folder.join(&legacy_name));
        let engine_legacy = exact.find(|path| disk::is_file(path));
        Ok(Self {
            engine_folder,
            engine_legacy,
            beside_game,
            in_settings: child(&own, "saves"),
            legacy,
        })
    }
}

/// A folder's read-only flag says nothing of its owner or its access lists. So, as the engine does,
/// this tries: it makes a file that is gone again at once.
fn can_write(folder: &Path) -> bool {
    tempfile::tempfile_in(folder).is_ok()
}

/// Whether the game is the one that a Mac application starts. It always saves to the settings.
fn is_bundled(game_file: &Path) -> bool {
    let Ok(resources) = fs::canonicalize(parent(game_file)) else {
        return false;
    };
    let app = resources.ancestors().nth(2).and_then(Path::extension);
    let is_in_an_app = app.is_some_and(|extension| extension.eq_ignore_ascii_case("app"));
    is_in_an_app && disk::is_file(&resources.join("bundledgame"))
}
