//! All that a save depends on in a game, whichever editor has stored it.
#![expect(missing_docs, reason = "the specification defines most of these names")]

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Debug};
use std::ops::RangeInclusive;

use super::pictures::Pictures;
use super::put_word;

/// What has ids in a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Hero,
    Item,
    Attack,
    Map,
    Shop,
    Tag,
    Global,
    Script,
    Vehicle,
    Stat,
}

/// `hero`, `item` and so on.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The name of each id that has one.
pub type Names = BTreeMap<(Kind, i64), String>;

/// A name in Latin-1.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Name(pub Vec<u8>);

impl Name {
    /// Without the blanks around it.
    pub fn shown(&self) -> String {
        let text: String = self.0.iter().copied().map(char::from).collect();
        text.trim().to_owned()
    }
}

impl Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0.escape_ascii())
    }
}

/// The things of one kind.
#[derive(Debug, Clone)]
pub struct Table<T> {
    pub count: i64,
    /// An id that is not here is blank. One from `count` on has been deleted, and has left a trace.
    pub filled: BTreeMap<i64, T>,
}

impl<T: Clone + Default> Table<T> {
    /// Whether the game has this id.
    pub fn has(&self, id: i64) -> bool {
        (0..self.count).contains(&id)
    }

    /// `None` if the game lacks the id.
    pub fn get(&self, id: i64) -> Option<T> {
        self.has(id).then(|| self.stored(id))
    }

    /// What a lump holds for an id, deleted or not.
    pub fn stored(&self, id: i64) -> T {
        self.filled.get(&id).cloned().unwrap_or_default()
    }

    /// Those that are neither blank nor deleted.
    pub fn live(&self) -> impl Iterator<Item = (i64, &T)> {
        let live = self.filled.range(..self.count);
        live.map(|(&id, value)| (id, value))
    }

    /// How many records there are, with those of deleted ids.
    pub fn stored_count(&self) -> i64 {
        let last = self.filled.keys().next_back();
        last.map_or(0, |last| last + 1).max(self.count)
    }
}

/// A game.
#[derive(Debug, Clone)]
pub struct Blueprint {
    pub maps: Table<Map>,
    pub heroes: Table<Hero>,
    pub items: Table<Name>,
    pub attacks: Table<Name>,
    pub shops: Table<Shop>,
    pub tag_names: BTreeMap<i64, Name>,
    pub vehicles: i64,
    /// The names of vehicles and of stats.
    pub other_names: BTreeMap<(Kind, i64), Name>,
    /// The first, the second and the last word that define an item, an attack or a vehicle.
    pub definitions: BTreeMap<(Kind, i64), [i64; 3]>,
    /// The definitions that all maps share.
    pub global_npcs: Vec<Npc>,
    pub scripts: Scripts,
    pub pictures: Pictures,
    pub achievements: Vec<i64>,
    pub options: Options,
}

/// The bytes that are not 0, by x and y. Those outside the map do not count.
pub type Cells = BTreeMap<[i64; 2], u8>;

#[derive(Debug, Clone, Default)]
pub struct Map {
    pub name: Name,
    /// The width and the height in tiles; `None` if there is no tile lump to state them.
    pub size: Option<[i64; 2]>,
    pub tiles: Cells,
    pub walls: Cells,
    pub doors: Vec<[i64; 2]>,
    pub save_offset: [i64; 2],
    /// 1 if the map wraps.
    pub edge_mode: i64,
    pub instances: BTreeMap<i64, Instance>,
    pub npcs: Vec<Npc>,
    pub zones: Vec<Zone>,
}

#[derive(Debug, Clone, Copy)]
pub struct Instance {
    pub definition: usize,
    pub is_global: bool,
}

/// An NPC's definition.
#[derive(Debug, Clone, Copy, Default)]
pub struct Npc {
    pub tag_conditions: [i64; 2],
    pub onetime_flag: i64,
    pub vehicle: Option<i64>,
    /// The last word of today's record, for which an old one has no room.
    pub newest_word: i64,
}

/// The part of a zone that lies in one row of tiles.
#[derive(Debug, Clone, Copy)]
pub struct Zone {
    pub y: i64,
    pub id: i64,
    pub spans: [u8; 2],
}

#[derive(Debug, Clone, Default)]
pub struct Hero {
    pub name: Name,
    /// By the stat's number: its value at level 0 and at the highest.
    pub stats: BTreeMap<i64, [i64; 2]>,
    /// By list and place.
    pub spells: BTreeMap<[i64; 2], Spell>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spell {
    pub attack: i64,
    /// `None` if an item teaches it.
    pub level: Option<i64>,
}

#[derive(Debug, Clone, Default)]
pub struct Shop {
    pub name: Name,
    /// The position of its last entry, as its record states it.
    pub stated_last: i64,
    /// By position. One that is not here is all zeros.
    pub entries: BTreeMap<i64, Entry>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Entry {
    /// 1 for a hero, and anything else for an item.
    pub kind: i64,
    pub id: i64,
    pub starting_stock: i64,
    /// `None` if the entry's position serves.
    pub stock_index: Option<i64>,
}

#[derive(Debug, Clone, Default)]
pub struct Scripts {
    /// Each compiled script, by id. It is text here only so that it prints well.
    pub code: BTreeMap<i64, Name>,
    /// `lookup1.bin`.
    pub triggers: Vec<Listing>,
    /// `plotscr.lst`.
    pub names: BTreeMap<i64, Name>,
    /// What the embedded source declares.
    pub globals: BTreeMap<i64, String>,
}

#[derive(Debug, Clone)]
pub struct Listing {
    pub id: i64,
    pub name: Name,
}

#[derive(Debug, Clone)]
pub struct Options {
    pub has_many_tags: bool,
    pub ignores_saved_scripts: bool,
    pub keeps_strings: bool,
    pub keeps_slices: bool,
    pub save_name: Name,
    /// `None` if the fix bit is clear.
    pub stated_elements: Option<i64>,
    /// `None` if the fix bit is clear.
    pub stated_max_level: Option<i64>,
    /// The game-over script and the load-game script.
    pub hook_scripts: [i64; 2],
    /// The damage cap and the level cap.
    pub caps: [i64; 2],
}

impl Blueprint {
    /// Every name. A blank one is none.
    pub fn names(&self) -> Names {
        let mut names = Names::new();
        let mut add = |kind, id, name: &Name| names.insert((kind, id), name.shown());
        for (id, map) in self.maps.live() {
            add(Kind::Map, id, &map.name);
        }
        for (id, hero) in self.heroes.live() {
            add(Kind::Hero, id, &hero.name);
        }
        for (id, name) in self.items.live() {
            add(Kind::Item, id, name);
        }
        for (id, name) in self.attacks.live() {
            add(Kind::Attack, id, name);
        }
        for (id, shop) in self.shops.live() {
            add(Kind::Shop, id, &shop.name);
        }
        for (&id, name) in self.tag_names.range(..Options::MANY_TAGS) {
            add(Kind::Tag, id, name);
        }
        for (&(kind, id), name) in &self.other_names {
            if kind == Kind::Stat || id < self.vehicles {
                add(kind, id, name);
            }
        }
        let triggers = (Scripts::FIRST_TRIGGER..).take(self.scripts.triggers.len());
        for number in triggers.chain(self.scripts.names.keys().copied()) {
            add(
                Kind::Script,
                number,
                self.scripts.resolve(number).1.unwrap(),
            );
        }
        for (&id, name) in &self.scripts.globals {
            names.insert((Kind::Global, id), name.clone());
        }
        names.retain(|_, name| !name.is_empty());
        names
    }
}

impl Map {
    /// How many NPC instances a map has room for.
    pub const INSTANCES: usize = 300;

    /// The saved values of x and of y that are on the map; `None` if its size is not known.
    pub fn positions(&self) -> Option<[RangeInclusive<i64>; 2]> {
        const TILE_PIXELS: i64 = 20;
        self.size?;
        Some([0, 1].map(|axis| {
            let first_tile = -self.save_offset[axis];
            let last_tile = first_tile + self.loaded_size()[axis] - 1;
            let into_last_tile = if self.edge_mode == 1 {
                TILE_PIXELS - 1
            } else {
                0
            };
            first_tile * TILE_PIXELS..=last_tile * TILE_PIXELS + into_last_tile
        }))
    }

    /// The width and the height that the engine takes the map to have.
    pub fn loaded_size(&self) -> [i64; 2] {
        let [width, height] = self.size.unwrap_or_default();
        [width.max(16), height.max(10)]
    }

    /// Cells as a lump has them, row by row, up to the last that is not 0.
    pub fn layer(&self, cells: &Cells) -> Vec<u8> {
        let [width, height] = self.loaded_size();
        let mut bytes = Vec::new();
        for (&[x, y], &cell) in cells {
            if (0..width).contains(&x) && (0..height).contains(&y) && self.size.is_some() {
                let index = (y * width + x) as usize;
                bytes.resize(bytes.len().max(index + 1), 0);
                bytes[index] = cell;
            }
        }
        bytes
    }

    /// The tile lump after its header.
    pub fn tile_bytes(&self) -> Vec<u8> {
        self.size
            .map_or(Vec::new(), |size| with_size(size, self.layer(&self.tiles)))
    }

    /// The wall lump after its header.
    pub fn wall_bytes(&self) -> Vec<u8> {
        let walls = self.layer(&self.walls);
        if walls.is_empty() {
            return walls;
        }
        with_size(self.loaded_size(), walls)
    }

    /// Today's lump of instances after its header.
    pub fn instance_bytes(&self) -> Vec<u8> {
        const ARRAYS: usize = 6;
        const DEFINITIONS: usize = 2 * Map::INSTANCES;
        const POOLS: usize = 5 * Map::INSTANCES;
        if self.instances.is_empty() {
            return Vec::new();
        }
        let mut bytes = vec![0; 2 * ARRAYS * Self::INSTANCES];
        for (&number, instance) in &self.instances {
            let number = number as usize;
            put_word(
                &mut bytes,
                DEFINITIONS + number,
                instance.definition as i64 + 1,
            );
            put_word(&mut bytes, POOLS + number, instance.is_global.into());
        }
        bytes
    }
}

fn with_size([width, height]: [i64; 2], cells: Vec<u8>) -> Vec<u8> {
    let mut bytes = vec![0; 4];
    put_word(&mut bytes, 0, width);
    put_word(&mut bytes, 1, height);
    bytes.extend(cells);
    bytes
}

impl Npc {
    /// Today's record.
    pub fn bytes(&self) -> [u8; 38] {
        let mut bytes = [0; 38];
        put_word(&mut bytes, 9, self.tag_conditions[0]);
        put_word(&mut bytes, 10, self.tag_conditions[1]);
        put_word(&mut bytes, 11, self.onetime_flag);
        put_word(&mut bytes, 14, self.vehicle.map_or(0, |id| id + 1));
        put_word(&mut bytes, 18, self.newest_word);
        bytes
    }
}

impl Hero {
    /// The value of a stat at a level.
    pub fn stat_at([at_zero, at_max]: [i64; 2], level: i64) -> f64 {
        let level = level as f64;
        at_zero as f64 + level * (level + 40.0) / (99.0 * 139.0) * (at_max - at_zero) as f64
    }
}

impl Shop {
    /// How many entries a shop has room for.
    pub const POSITIONS: i64 = 50;

    /// The position of its last entry.
    pub fn last(&self) -> i64 {
        self.stated_last.min(Self::POSITIONS - 1)
    }

    /// What it sells. Of two entries with one stock index, the later counts.
    pub fn by_stock_index(&self) -> BTreeMap<i64, Entry> {
        let mut entries = BTreeMap::new();
        for position in 0..=self.last() {
            let entry = self.entries.get(&position).copied().unwrap_or_default();
            entries.insert(entry.stock_index.unwrap_or(position), entry);
        }
        entries
    }
}

impl Entry {
    /// The hero or the item that is on sale.
    pub fn goods(&self) -> (Kind, i64) {
        let kind = if self.kind == 1 {
            Kind::Hero
        } else {
            Kind::Item
        };
        (kind, self.id)
    }
}

impl Scripts {
    /// The saved number of the first trigger.
    pub const FIRST_TRIGGER: i64 = 16_384;

    /// The code of the script that a saved number stands for, if that exists.
    pub fn code_of(&self, saved: i64) -> Option<&Name> {
        self.code.get(&self.resolve(saved).0).filter(|_| saved > 0)
    }

    /// The constants that scripts make the game-over script (0) or the load-game script (1).
    pub fn set_for(&self, hook: usize) -> BTreeSet<i64> {
        let setter = self
            .names
            .iter()
            .find(|(_, name)| name.0 == b"setloadscript");
        let callee = [Some([6, 74]), setter.map(|(&id, _)| [7, id])][hook];
        let argument = |code: &Name| {
            let (header, rest) = code.0.split_at_checked(8)?;
            let words: Vec<i64> = match header {
                [8, 0, .., 0, 0] => Vec::from_iter(
                    rest.as_chunks()
                        .0
                        .iter()
                        .map(|&word| i16::from_le_bytes(word).into()),
                ),
                [8, 0, .., 1, 0] => Vec::from_iter(
                    rest.as_chunks()
                        .0
                        .iter()
                        .map(|&word| i32::from_le_bytes(word).into()),
                ),
                _ => return None,
            };
            // A generated script is a block with one call in it.
            match words[..] {
                [2, 0, 1, 4, kind, id, 1, 8, 1, number] if Some([kind, id]) == callee => {
                    Some(number.max(0))
                }
                _ => None,
            }
        };
        self.code.values().filter_map(argument).collect()
    }

    /// The id and the name of the script that a saved number stands for.
    pub fn resolve(&self, saved: i64) -> (i64, Option<&Name>) {
        let mut triggers = (Self::FIRST_TRIGGER..).zip(&self.triggers);
        match triggers.find(|&(number, _)| number == saved) {
            Some((_, trigger)) => (trigger.id, Some(&trigger.name)),
            None => (saved, self.names.get(&saved)),
        }
    }
}

impl Options {
    const MANY_TAGS: i64 = 16_000;

    pub fn tags(&self) -> i64 {
        if self.has_many_tags {
            Self::MANY_TAGS
        } else {
            1000
        }
    }

    pub fn elements(&self) -> i64 {
        match self.stated_elements {
            None => 16,
            Some(..1) => 64,
            Some(stated) => stated,
        }
    }

    pub fn max_level(&self) -> i64 {
        self.stated_max_level.unwrap_or(99)
    }

    /// The name of the folder of saves, without what the engine keeps out of a file's name.
    pub fn save_folder(&self) -> Option<String> {
        let mut name: String = self.save_name.0.iter().copied().map(char::from).collect();
        name.retain(|c| c.is_ascii() && c >= ' ' && !"<>[]?*:/\\".contains(c));
        Some(name).filter(|name| !name.is_empty())
    }
}
