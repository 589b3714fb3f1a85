//! Where a game's saves are looked for.

use std::path::{Path, PathBuf};

use arbitrary::Arbitrary;
use savecheck_fuzz_disk::fs::{self, Permissions};
use savecheck_fuzz_disk::unix::PermissionsExt;
use savecheck_store::{Error, GamePlaces, Store, settings_folder};

use super::sandbox::{Medium, PLAYER, Sandbox, put_file};

/// A game, and what earlier play has left beside it and in the settings.
#[derive(Debug, Arbitrary)]
pub(super) struct Installation {
    name: Name,
    /// `None` if only the game's name is known.
    game_folder: Option<GameFolder>,
    is_read_only: bool,
    has_bundle_marker: bool,
    saves_beside: Spellings,
    legacy_beside: Spellings,
    /// Whether what has the legacy file's name beside the game is a folder.
    is_legacy_a_folder: bool,
    own_folder: Spellings,
    saves_in_settings: Spellings,
    legacy_in_settings: Spellings,
    has_home: bool,
}

#[derive(Debug, Arbitrary)]
enum Name {
    Plain,
    WithDots,
    WithColon,
    Bad(BadName),
}

#[derive(Debug, Arbitrary)]
enum BadName {
    Empty,
    Dot,
    DotDot,
    Slash,
    Absolute,
    Nul,
}

impl Name {
    fn text(&self) -> &'static str {
        match self {
            Self::Plain => "wander",
            Self::WithDots => "v1..2 final",
            Self::WithColon => "part 2: a\\b",
            Self::Bad(BadName::Empty) => "",
            Self::Bad(BadName::Dot) => ".",
            Self::Bad(BadName::DotDot) => "..",
            Self::Bad(BadName::Slash) => "a/b",
            Self::Bad(BadName::Absolute) => "/a",
            Self::Bad(BadName::Nul) => "a\0",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Arbitrary)]
enum GameFolder {
    Plain,
    /// The game is named with no folder.
    Working,
    Application,
    CapitalApplication,
    /// Just inside an application, and not among its resources.
    ShallowApplication,
    NoApplication,
}

impl GameFolder {
    fn path(self) -> &'static Path {
        Path::new(match self {
            Self::Plain => "games",
            Self::Working => ".",
            Self::Application => "Wander.app/Contents/Resources",
            Self::CapitalApplication => "WANDER.APP/Contents/Resources",
            Self::ShallowApplication => "Wander.app/Contents",
            Self::NoApplication => "Wander/Contents/Resources",
        })
    }
}

/// The letter cases in which a name is on the disk.
#[derive(Debug, Clone, Copy, Arbitrary)]
struct Spellings {
    exact: bool,
    capitals: bool,
    capitalised: bool,
}

impl Spellings {
    /// Makes each, and gives the one that counts: the exact one, or else the first in byte order.
    fn make(self, folder: &Path, name: &str, is_folder: bool) -> PathBuf {
        let capitalised = name[..1].to_uppercase() + &name[1..];
        let by_preference = [
            (self.exact, name.to_owned()),
            (self.capitals, name.to_uppercase()),
            (self.capitalised, capitalised),
        ];
        let present = by_preference.iter().filter(|(is_there, _)| *is_there);
        let paths: Vec<_> = present.map(|(_, name)| folder.join(name)).collect();
        for path in &paths {
            if is_folder {
                fs::create_dir_all(path).unwrap();
            } else {
                put_file(path, b"").unwrap();
            }
        }
        paths.into_iter().next().unwrap_or(folder.join(name))
    }
}

/// The fields of [`GamePlaces`].
#[derive(Debug, PartialEq, Eq)]
struct Places {
    beside_game: Option<PathBuf>,
    in_settings: PathBuf,
    legacy: Vec<PathBuf>,
    engine_folder: PathBuf,
    engine_legacy: Option<PathBuf>,
}

impl Installation {
    pub(super) fn is_found(&self) {
        let sandbox = Sandbox::new(Medium::Memory, PLAYER);
        let name = self.name.text();
        let settings = self.home_has_the_settings(&sandbox);
        let game_file = self.game_folder.map(|folder| match folder {
            GameFolder::Working => "game.rpg".into(),
            _ => folder.path().join("game.rpg"),
        });
        let find = || GamePlaces::new(&settings, name, game_file.as_deref());
        if let Name::Bad(_) = self.name {
            for error in [find().err(), Store::in_settings(&settings, name).err()] {
                let is_refused = matches!(&error, Some(Error::BadGameName(bad)) if bad == name);
                assert!(is_refused, "expected BadGameName, found {error:?}");
            }
            return;
        }

        let expected = self.install(&settings, name);
        let before = sandbox.snapshot();
        let found = find().unwrap();
        let found = Places {
            beside_game: found.beside_game,
            in_settings: found.in_settings,
            legacy: found.legacy,
            engine_folder: found.engine_folder,
            engine_legacy: found.engine_legacy,
        };
        assert_eq!(found, expected);
        let store = if self.has_home {
            Store::for_game(name)
        } else {
            Store::in_settings(&settings, name)
        };
        assert_eq!(store.unwrap().path(), expected.in_settings);
        before.expect_same("after the search", &sandbox.snapshot());
    }

    /// Gives the user a home or none, and says where the settings are.
    fn home_has_the_settings(&self, sandbox: &Sandbox) -> PathBuf {
        let home = sandbox.path("home");
        let settings = home.join(".ohrrpgce");
        // On macOS they are elsewhere unless this folder is there.
        if cfg!(target_os = "macos") {
            fs::create_dir_all(&settings).unwrap();
        }
        let disk = sandbox.disk.as_ref().unwrap();
        disk.set_home(self.has_home.then_some(home));
        match settings_folder() {
            Ok(found) if self.has_home => assert_eq!(found, settings),
            Err(Error::NoHome) if !self.has_home => {}
            other => panic!("settings_folder gave {other:?}"),
        }
        settings
    }

    /// Makes the files and folders, and says where the specification has the saves then.
    fn install(&self, settings: &Path, name: &str) -> Places {
        const READ_ONLY_FOLDER: u32 = 0o555;
        let legacy_name = format!("{name}.sav");
        let own = self.own_folder.make(settings, name, true);
        let legacy = self.legacy_in_settings.make(&own, &legacy_name, false);
        let mut places = Places {
            beside_game: None,
            in_settings: self.saves_in_settings.make(&own, "saves", true),
            engine_folder: own.join("saves"),
            engine_legacy: self.legacy_in_settings.exact.then(|| legacy.clone()),
            legacy: vec![legacy],
        };
        let Some(game_folder) = self.game_folder else {
            return places;
        };

        let folder = game_folder.path();
        fs::create_dir_all(folder).unwrap();
        let saves = self
            .saves_beside
            .make(folder, &format!("{name}.saves"), true);
        let legacy = self
            .legacy_beside
            .make(folder, &legacy_name, self.is_legacy_a_folder);
        if self.has_bundle_marker {
            put_file(&folder.join("bundledgame"), b"").unwrap();
        }
        if self.is_read_only {
            fs::set_permissions(folder, Permissions::from_mode(READ_ONLY_FOLDER)).unwrap();
        }

        let is_in_application = matches!(
            game_folder,
            GameFolder::Application | GameFolder::CapitalApplication
        );
        let is_bundled = is_in_application && self.has_bundle_marker;
        if !self.is_read_only && !is_bundled {
            places.engine_folder = saves.clone();
        }
        if self.legacy_beside.exact && !self.is_legacy_a_folder {
            places.engine_legacy = Some(legacy.clone());
        }
        places.beside_game = Some(saves);
        places.legacy.insert(0, legacy);
        places
    }
}
