use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use savecheck_codec::field::Entity;
use savecheck_codec::reload::Tree;
use savecheck_codec::slot::Fingerprints;

use crate::heroes::{self, Spells};
use crate::lumps::Lumps;
use crate::records::Record;
use crate::scripts::Scripts;
use crate::shops::{self, Shop};
use crate::{Error, Names};

/// What saves depend on in one game. Tiles and the like are read only if fingerprints are asked for.
pub struct Game {
    pub(crate) files: Files,
    pub(crate) counts: Counts,
    /// How many tags there are.
    pub(crate) tags: usize,
    pub(crate) ignores_saved_scripts: bool,
    pub(crate) heroes: BTreeMap<i64, Spells>,
    pub(crate) shops: Vec<Shop>,
    pub(crate) scripts: Scripts,
    pub(crate) fingerprints: OnceLock<Fingerprints>,
    names: Names,
    save_name: Option<String>,
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Game")
            .field("counts", &self.counts)
            .finish_non_exhaustive()
    }
}

/// How many of each the engine finds. It recounts most when it opens a game.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Counts {
    pub(crate) maps: i64,
    pub(crate) heroes: i64,
    pub(crate) items: i64,
    pub(crate) attacks: i64,
    pub(crate) shops: i64,
    pub(crate) vehicles: i64,
}

/// The lumps, with what it takes to find and to cut them.
pub(crate) struct Files {
    pub(crate) lumps: Lumps,
    prefix: String,
    sizes: Vec<u8>,
}

/// A lump whose record size has grown: its word in `binsize.bin`, and its size without one.
#[derive(Clone, Copy)]
pub(crate) struct Growing(usize, usize);

pub(crate) const SHOP_ENTRY: Growing = Growing(1, 64);
pub(crate) const MAP_RECORD: Growing = Growing(4, 40);
pub(crate) const NPC_DEFINITION: Growing = Growing(9, 30);
pub(crate) const HERO: Growing = Growing(10, 636);
const ITEM: Growing = Growing(12, 200);
const ATTACK_BYTES: usize = 80;
const VEHICLE_BYTES: usize = 80;

/// Words of `.gen`.
mod general {
    pub(super) const LAST_ATTACK: usize = 34;
    pub(super) const LAST_HERO: usize = 35;
    pub(super) const LAST_SHOP: usize = 97;
    pub(super) const SHORTEST: usize = 2 * (LAST_SHOP + 1);
    /// Preference bits 18 and 32, counted from the start of the record.
    pub(super) const IGNORE_SAVED_SCRIPTS: usize = 177 * 16 + 2;
    pub(super) const MANY_TAGS: usize = 178 * 16;
}

impl Files {
    fn new(lumps: Lumps) -> Result<Self, Error> {
        let stated = lumps.read("archinym.lmp")?.map(|text| {
            String::from_utf8_lossy(&text)
                .lines()
                .next()
                .unwrap_or_default()
                .trim()
                .to_ascii_lowercase()
        });
        let stems: Vec<_> = lumps
            .names()
            .filter_map(|name| name.strip_suffix(".gen"))
            .collect();
        let prefix = match (stated, &stems[..]) {
            (Some(prefix), _) if stems.contains(&&*prefix) => prefix,
            (None, [only]) => (*only).to_owned(),
            (None, []) => return Err(Error::NotAGame("it has no .gen lump".into())),
            _ => {
                return Err(Error::Damaged(
                    "its .gen lump is missing, or is not the only one".into(),
                ));
            }
        };
        Ok(Self {
            sizes: lumps.read_or_empty("binsize.bin")?,
            prefix,
            lumps,
        })
    }

    pub(crate) fn name(&self, extension: &str) -> String {
        format!("{}.{extension}", self.prefix)
    }

    pub(crate) fn read(&self, extension: &str) -> Result<Vec<u8>, Error> {
        self.lumps.read_or_empty(&self.name(extension))
    }

    pub(crate) fn record_size(&self, Growing(word, default): Growing) -> usize {
        usize::try_from(Record(&self.sizes).word(word))
            .ok()
            .filter(|&size| size > 0)
            .unwrap_or(default)
    }

    /// A part of a record counts, and there is always one.
    fn count(&self, extension: &str, size: usize) -> Option<i64> {
        Some(
            self.lumps
                .len_of(&self.name(extension))?
                .div_ceil(size as u64)
                .max(1) as i64,
        )
    }

    pub(crate) fn tree(&self, name: &str) -> Result<Option<Tree>, Error> {
        let decode = |bytes: Vec<u8>| {
            Tree::decode(&bytes).map_err(|error| Error::Damaged(format!("in {name}, {error}")))
        };
        self.lumps.read(name)?.map(decode).transpose()
    }
}

impl Game {
    /// Reads a `.rpg` file or an `.rpgdir` folder.
    ///
    /// # Errors
    /// [`Error::NotAGame`], [`Error::Damaged`] or [`Error::Io`].
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::read(Files::new(Lumps::open(path)?)?)
    }

    /// Reads the contents of a `.rpg` file.
    ///
    /// # Errors
    /// [`Error::NotAGame`] or [`Error::Damaged`].
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, Error> {
        Self::read(Files::new(Lumps::from_bytes(bytes)?)?)
    }

    fn read(files: Files) -> Result<Self, Error> {
        let general = files.read("gen")?;
        let general = Record::after_header(&general);
        if general.0.len() < general::SHORTEST {
            return Err(Error::Damaged("its .gen lump is cut short".into()));
        }
        let hero_tree = files.tree("heroes.reld")?;
        // A container has no index, so one that is cut between lumps shows only in what it lacks.
        let needed = |extension: &str, size| {
            files
                .count(extension, size)
                .ok_or_else(|| Error::Damaged(format!("it has no .{extension} lump")))
        };
        let counts = Counts {
            maps: Some(files.count_maps())
                .filter(|&maps| maps > 0)
                .ok_or_else(|| Error::Damaged("it has no map".into()))?,
            heroes: match hero_tree {
                Some(_) => general.word(general::LAST_HERO) + 1,
                None => needed("dt0", files.record_size(HERO))?,
            },
            // Games from 2000 have no item lump until the author makes an item.
            items: files.count("itm", files.record_size(ITEM)).unwrap_or(1),
            attacks: needed("dt6", ATTACK_BYTES)?.max(general.word(general::LAST_ATTACK) + 1),
            shops: general.word(general::LAST_SHOP) + 1,
            vehicles: files.count("veh", VEHICLE_BYTES).unwrap_or(3),
        };
        let mut names = read_names(&files, counts)?;
        let options = files.tree("general.reld")?;
        let save_name = options
            .as_ref()
            .and_then(|tree| tree.root().child("saved_games")?.child_bytes("savename"));
        Ok(Self {
            counts,
            tags: if general.bit(general::MANY_TAGS) {
                16_000
            } else {
                1000
            },
            ignores_saved_scripts: general.bit(general::IGNORE_SAVED_SCRIPTS),
            heroes: heroes::read(&files, hero_tree.as_ref(), counts.heroes, &mut names)?,
            shops: shops::read(&files, counts.shops, &mut names)?,
            scripts: Scripts::read(&files, &mut names)?,
            fingerprints: OnceLock::new(),
            save_name: save_name
                .filter(|name| !name.is_empty())
                .map(|name| String::from_utf8_lossy(name).into()),
            names,
            files,
        })
    }

    /// The names of its heroes, items, attacks, maps, shops and tags, and of its globals if it
    /// embeds its scripts' source.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The name that the game keeps its saves under, if that is not its file's.
    pub fn save_name(&self) -> Option<&str> {
        self.save_name.as_deref()
    }
}

fn read_names(files: &Files, counts: Counts) -> Result<Names, Error> {
    type Reader = fn(Record<'_>) -> Vec<u8>;
    let map_name: Reader = |Record(bytes)| {
        bytes[1..]
            .iter()
            .take(bytes[0].min(39).into())
            .copied()
            .collect()
    };
    let lumps: [(_, _, _, _, Reader); 4] = [
        (
            Entity::Item,
            "itm",
            files.record_size(ITEM),
            counts.items,
            |record| record.wide_text(0, 1, 8),
        ),
        (
            Entity::Attack,
            "dt6",
            ATTACK_BYTES,
            counts.attacks,
            |record| record.wide_text(24, 26, 10),
        ),
        (Entity::Tag, "tmn", 42, 16_000, |record| {
            record.wide_text(0, 1, 20)
        }),
        (Entity::Map, "mn", 80, counts.maps, map_name),
    ];
    let mut names = Names::default();
    for (thing, extension, size, count, read) in lumps {
        for (id, record) in (0..count).zip(Record::all(&files.read(extension)?, size)) {
            names.insert_8_bit(thing, id, &read(record));
        }
    }
    Ok(names)
}
