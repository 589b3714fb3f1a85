//! Opens a game, and holds what the readers of its lumps find.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::{Cursor, Read, Seek};
use std::path::Path;
use std::sync::OnceLock;

use savecheck_codec::Entity;
use savecheck_codec::slot::Fingerprints;

use crate::bounds::Bounds;
use crate::counts::Counts;
use crate::defining_lumps::DefiningLumps;
use crate::error::Error;
use crate::general::{General, HeroLimits, SaveOptions};
use crate::heroes::{self, Hero};
use crate::layout::Layout;
use crate::lumps::Lumps;
use crate::names::{Names, plain_form};
use crate::record_names;
use crate::scripts::Scripts;
use crate::shops::{self, Shop};
use crate::sprites::{self, Sprites};
use crate::terrain::Terrain;
use crate::walls::Walls;

/// What saves depend on in one game. Maps and pictures are read only when they are needed.
pub struct Game {
    pub(crate) layout: Layout,
    pub(crate) counts: Counts,
    /// How many tags there are.
    pub(crate) tags: usize,
    pub(crate) ignores_saved_scripts: bool,
    pub(crate) heroes: BTreeMap<i64, Hero>,
    pub(crate) shops: Vec<Shop>,
    pub(crate) scripts: Scripts,
    pub(crate) fingerprints: OnceLock<Fingerprints>,
    pub(crate) limits: HeroLimits,
    pub(crate) saving: SaveOptions,
    /// The numbers of the game-over and load-game scripts, and those that scripts put in their place.
    pub(crate) hook_scripts: [i64; 2],
    pub(crate) set_by_scripts: [OnceLock<BTreeSet<i64>>; 2],
    terrain: Terrain,
    /// The lump of the NPC definitions that all maps share.
    pub(crate) global_npcs: OnceLock<Vec<u8>>,
    pub(crate) defining_lumps: DefiningLumps,
    pub(crate) sprites: Sprites,
    /// How many palettes there are, if that is known.
    pub(crate) palettes: Option<u64>,
    pub(crate) achievements: OnceLock<Vec<i32>>,
    names: Names,
    /// The ids that have each name, by its plain form.
    namesakes: OnceLock<BTreeMap<(Entity, String), Vec<i64>>>,
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game")
            .field("counts", &self.counts)
            .finish_non_exhaustive()
    }
}

impl Game {
    /// Reads a `.rpg` file or an `.rpgdir` folder.
    ///
    /// # Errors
    /// [`Error::NotAGame`], [`Error::Damaged`], [`Error::TooLarge`] or [`Error::Io`].
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::read(Lumps::open(path)?)
    }

    /// Reads the contents of a `.rpg` file.
    ///
    /// # Errors
    /// [`Error::NotAGame`], [`Error::Damaged`] or [`Error::TooLarge`].
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, Error> {
        Self::from_reader(Cursor::new(bytes))
    }

    /// Reads a `.rpg` file that is all of `reader`, whatever its position.
    ///
    /// The game keeps the reader, and reads its maps and pictures from it when they are needed. The reader
    /// needs no buffer of its own.
    ///
    /// ```no_run
    /// let file = std::fs::File::open("wander.rpg")?;
    /// let game = savecheck_game::Game::from_reader(file)?;
    /// println!("{} fingerprints", game.fingerprints()?.len());
    /// # Ok::<(), savecheck_game::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NotAGame`], [`Error::Damaged`], [`Error::TooLarge`] or [`Error::Io`].
    pub fn from_reader(reader: impl Read + Seek + Send + 'static) -> Result<Self, Error> {
        Self::read(Lumps::from_reader(reader)?)
    }

    fn read(lumps: Lumps) -> Result<Self, Error> {
        let layout = Layout::new(lumps)?;
        let general = General::read(&layout)?;
        let counts = Counts::new(&layout, &general)?;
        let mut names = Names::default();
        // Scripts come first: what reading their source takes is free again before the rest grows.
        let scripts = Scripts::read(&layout, &mut names)?;
        let heroes = heroes::read(&layout, counts.heroes, &mut names)?;
        let shops = shops::read(&layout, counts.shops, &mut names)?;
        record_names::read(&layout, counts, &mut names)?;
        let saving = SaveOptions::read(&layout)?;
        let palettes = sprites::count_palettes(&layout).filter(|_| general.has_counted_palettes);
        Ok(Self {
            layout,
            counts,
            tags: general.tags,
            ignores_saved_scripts: general.ignores_saved_scripts,
            heroes,
            shops,
            scripts,
            fingerprints: OnceLock::new(),
            limits: general.limits,
            saving,
            hook_scripts: general.hook_scripts,
            set_by_scripts: Default::default(),
            terrain: Terrain::new(counts.maps),
            global_npcs: OnceLock::new(),
            defining_lumps: DefiningLumps::default(),
            sprites: Sprites::default(),
            palettes,
            achievements: OnceLock::new(),
            names,
            namesakes: OnceLock::new(),
        })
    }

    pub(crate) fn bounds_of(&self, map: i64) -> Result<Option<&Bounds>, Error> {
        self.terrain.bounds_of(&self.layout, map)
    }

    pub(crate) fn walls_of(&self, map: i64) -> Result<Option<&Walls>, Error> {
        self.terrain.walls_of(&self.layout, map)
    }

    /// The names of its heroes, items, attacks, maps, shops, vehicles, scripts, stats and tags, and of its
    /// globals if it embeds its scripts' source.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The name that the game keeps its saves under, if that is not its file's.
    pub fn save_name(&self) -> Option<&str> {
        self.saving.name.as_deref()
    }

    /// How many numbers there are for a kind of thing.
    pub(crate) fn count(&self, entity: Entity) -> i64 {
        match entity {
            Entity::Map => self.counts.maps,
            Entity::Hero => self.counts.heroes,
            Entity::Item => self.counts.items,
            Entity::Attack => self.counts.attacks,
            Entity::Shop => self.counts.shops,
            Entity::Vehicle => self.counts.vehicles,
            Entity::Tag => self.tags as i64,
            // The engine sets the number of the others, not the game.
            _ => i64::MAX,
        }
    }

    pub(crate) fn shop(&self, id: i64) -> Option<&Shop> {
        self.shops.get(usize::try_from(id).ok()?)
    }

    /// The ids that have a name, whatever its letter case and spaces.
    pub(crate) fn ids_named(&self, entity: Entity, name: &str) -> impl Iterator<Item = i64> {
        let namesakes = self.namesakes.get_or_init(|| self.names.by_plain_form());
        let ids = namesakes.get(&(entity, plain_form(name)));
        ids.into_iter().flatten().copied()
    }
}
