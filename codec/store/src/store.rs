//! One game's saves, as an engine uses them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use savecheck_codec::rsav::{self, Save};
use savecheck_codec::slot::Slot;
use savecheck_codec::{Files, GlobalId};

use crate::disk::{self, fs};
use crate::error::{At, Error, if_found};
use crate::loaded::{Loaded, Versions, withhold};
use crate::location::{GamePlaces, child, settings_folder};
use crate::profile::GameProfile;
use crate::shared::SharedGlobals;
use crate::{file, folder};

/// Whether a save goes ahead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    /// It does, or did.
    Save,
    /// The slot is left as it was.
    Cancel,
}

/// One slot in a list of saves.
#[derive(Debug)]
pub struct Listing {
    /// The slot's number.
    pub number: u32,
    /// The slot as it is stored, or why it cannot be loaded.
    pub slot: Result<Slot, Error>,
    /// Set if it was saved by another version of the game: warn the player before loading it.
    pub versions: Option<Versions>,
}

type BeforeSave = Box<dyn Fn(u32, &mut Slot) -> Decision + Send + Sync>;
type OnLoad = Box<dyn Fn(Versions, &mut Slot) + Send + Sync>;

/// One game's `saves` folder, with a numbered folder for each slot.
pub struct Store {
    path: PathBuf,
    game: GameProfile,
    before_save: Option<BeforeSave>,
    on_load: Option<OnLoad>,
}

impl std::fmt::Debug for Store {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Store")
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}

impl Store {
    /// The store of the game with this name, in the user's [`settings_folder`].
    ///
    /// # Errors
    /// [`Error::NoHome`], or [`Error::BadGameName`] if `game` is not one plain name.
    pub fn for_game(game: &str) -> Result<Self, Error> {
        Self::in_settings(&settings_folder()?, game)
    }

    /// The store of the game with this name, in another settings folder.
    ///
    /// # Errors
    /// [`Error::BadGameName`] if `game` is not one plain name.
    pub fn in_settings(settings: &Path, game: &str) -> Result<Self, Error> {
        Ok(Self::at(GamePlaces::new(settings, game, None)?.in_settings))
    }

    /// The store in any folder, which the first save makes.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            game: GameProfile::default(),
            before_save: None,
            on_load: None,
        }
    }

    /// Makes saves record the game, and loads compare with it.
    #[must_use]
    pub fn with_game(self, game: GameProfile) -> Self {
        Self { game, ..self }
    }

    /// Sets the hook that runs before each save, with the slot's number. It may change the state.
    #[must_use]
    pub fn before_save(
        self,
        hook: impl Fn(u32, &mut Slot) -> Decision + Send + Sync + 'static,
    ) -> Self {
        Self {
            before_save: Some(Box::new(hook)),
            ..self
        }
    }

    /// Sets the hook that runs on loading a save from another version of the game, to correct it.
    #[must_use]
    pub fn on_load(self, hook: impl Fn(Versions, &mut Slot) + Send + Sync + 'static) -> Self {
        Self {
            on_load: Some(Box::new(hook)),
            ..self
        }
    }

    /// The `saves` folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A slot's folder.
    pub fn slot_path(&self, number: u32) -> PathBuf {
        self.path.join(number.to_string())
    }

    /// The slots that hold something, in order. A damaged one is listed with its error.
    ///
    /// # Errors
    /// [`Error::Io`] if the `saves` folder is there and cannot be read.
    pub fn list(&self) -> Result<Vec<Listing>, Error> {
        let mut listings = Vec::new();
        let Some(entries) = if_found(fs::read_dir(&self.path)).at(&self.path)? else {
            return Ok(listings);
        };
        for entry in entries {
            let path = entry.at(&self.path)?.path();
            let Some(number) = self.number_of(&path) else {
                continue;
            };
            let Some(slot) = self.read(number).transpose() else {
                continue;
            };
            let versions = match &slot {
                Ok(slot) => Versions::if_different(slot, &self.game),
                Err(_) => None,
            };
            listings.push(Listing {
                number,
                slot,
                versions,
            });
        }
        listings.sort_by_key(|listing| listing.number);
        Ok(listings)
    }

    /// The number of the slot whose folder this is.
    fn number_of(&self, path: &Path) -> Option<u32> {
        let number = path.file_name()?.to_str()?.parse().ok()?;
        // `07` and `+7` parse as numbers too, and are no slot's name.
        let is_slot_folder = self.slot_path(number) == path && disk::is_dir(path);
        is_slot_folder.then_some(number)
    }

    /// Loads a slot; `None` if it is empty. The files never change.
    ///
    /// Format upgrades are applied, what an update of the game has made unsafe is withheld, and
    /// then the [`on_load`](Self::on_load) hook runs if the versions differ.
    ///
    /// # Errors
    /// [`Error::Codec`] if the slot is damaged, and those of [`folder::read`].
    pub fn load(&self, number: u32) -> Result<Option<Loaded>, Error> {
        let Some(mut slot) = self.read(number)? else {
            return Ok(None);
        };
        slot.upgrade();
        let stale = withhold(&mut slot, &self.game);
        let versions = Versions::if_different(&slot, &self.game);
        if let (Some(hook), Some(versions)) = (&self.on_load, versions) {
            hook(versions, &mut slot);
        }
        Ok(Some(Loaded {
            slot,
            versions,
            stale,
        }))
    }

    /// Saves a slot, all or nothing, unless the [`before_save`](Self::before_save) hook cancels.
    ///
    /// # Errors
    /// Those of [`folder::write`]. A state that would not load again is refused.
    pub fn save(&self, number: u32, slot: &Slot) -> Result<Decision, Error> {
        let mut slot = slot.clone();
        if let Some(hook) = &self.before_save
            && hook(number, &mut slot) == Decision::Cancel
        {
            return Ok(Decision::Cancel);
        }
        self.game.stamp(&mut slot);
        folder::update(&self.slot_path(number), |_| {
            slot.encode().map_err(Error::from)
        })?;
        Ok(Decision::Save)
    }

    /// Deletes a slot, exported globals and all. Stray files stay.
    ///
    /// # Errors
    /// Those of [`folder::delete`].
    pub fn delete(&self, number: u32) -> Result<(), Error> {
        folder::delete(&self.slot_path(number))
    }

    /// Replaces a range of a slot's globals and leaves the rest of it alone. An id in the range
    /// with no value becomes 0. An empty slot becomes one that holds only globals.
    ///
    /// # Errors
    /// [`Error::Codec`] for a bad range or a damaged slot, and those of [`folder::update`].
    pub fn export_globals(
        &self,
        number: u32,
        range: RangeInclusive<GlobalId>,
        values: impl IntoIterator<Item = (GlobalId, i32)>,
    ) -> Result<(), Error> {
        folder::update(&self.slot_path(number), |old: Option<&Files>| {
            let mut slot = match old {
                Some(files) => Slot::decode(files)?,
                None => Slot::new(Save::globals_only()),
            };
            slot.export_globals(range, values)?;
            slot.global_names = slot.global_names.or_else(|| self.game.global_names.clone());
            Ok(slot.encode()?)
        })
    }

    /// The globals in a range that are not 0. An empty slot has none.
    ///
    /// # Errors
    /// [`Error::Codec`] for a bad range or a damaged slot, and those of [`folder::read`].
    pub fn import_globals(
        &self,
        number: u32,
        range: RangeInclusive<GlobalId>,
    ) -> Result<BTreeMap<GlobalId, i32>, Error> {
        let save = match self.read(number)? {
            Some(slot) => slot.save,
            None => Save::globals_only(),
        };
        Ok(save.import_globals(range)?)
    }

    /// The globals of a slot, for another game to read; `None` if the slot is empty.
    ///
    /// Where there is no slot folder, the engine's `N.rsav` in the same place is read.
    ///
    /// # Errors
    /// [`Error::Codec`] if the save is damaged, [`Error::TooLarge`], or [`Error::Io`].
    pub fn shared_globals(&self, number: u32) -> Result<Option<SharedGlobals>, Error> {
        if let Some(slot) = self.read(number)? {
            return Ok(Some(SharedGlobals::of(&slot)));
        }
        let name = format!("{number}{}", rsav::FORMAT.extension);
        let path = child(&self.path, &name);
        if !disk::exists(&path) {
            return Ok(None);
        }
        let save = Save::decode(&file::read(&path)?)?;
        Ok(Some(SharedGlobals::of(&Slot::new(save))))
    }

    fn read(&self, number: u32) -> Result<Option<Slot>, Error> {
        match folder::read(&self.slot_path(number))? {
            Some(files) => Ok(Some(Slot::decode(&files)?)),
            None => Ok(None),
        }
    }
}
