//! What an author does to a game between two releases.

use arbitrary::{Result, Unstructured};

use super::blueprint::{self, ACHIEVEMENTS, POSITIONS, SCRIPT_IDS, SPELL_PLACES, longest, pick};
use super::{Editor, StoredGame};
use crate::generate::edges::{list, one_in};
use crate::reference::game::{
    Blueprint, Hero, Kind, Map, Name, Options, Scripts, Shop, Spell, Table,
};

/// One change to a game.
#[derive(Debug, Clone)]
#[expect(missing_docs, reason = "each replaces the part that it names")]
pub enum Change {
    Editor(Editor),
    /// Things are deleted from the end, or added there.
    Count(Kind, i64),
    /// Two things change places.
    Swap(Kind, i64, i64),
    Item(i64, Name),
    Tag(i64, Name),
    /// An item, an attack or a vehicle is replaced.
    Thing(Kind, i64, Name, [i64; 3]),
    Map(i64, Map),
    Hero(i64, Hero),
    Shop(i64, Shop),
    Scripts(Scripts),
    Options(Options),
    Achievements(Vec<i64>),
}

/// The id of one of the last things, which are those that are not blank.
pub(super) fn late_id<T>(u: &mut Unstructured<'_>, table: &Table<T>) -> Result<i64> {
    Ok(table.count - u.int_in_range(1..=table.count.min(3))?)
}

impl Change {
    /// Any change to this game. Most alter a single value.
    ///
    /// # Errors
    /// Never, as with every generator.
    pub fn of(u: &mut Unstructured<'_>, game: &Blueprint) -> Result<Self> {
        let (kind, count) = *u.choose(&[
            (Kind::Map, game.maps.count),
            (Kind::Hero, game.heroes.count),
            (Kind::Item, game.items.count),
            (Kind::Attack, game.attacks.count),
            (Kind::Shop, game.shops.count),
        ])?;
        Ok(match u.int_in_range(0..=18)? {
            0 => Self::Editor(u.arbitrary()?),
            1 | 2 => Self::Count(kind, (count + pick(u, &[-1, -2, 1])?).max(1)),
            3 | 4 => Self::Swap(kind, count - 1, (count - u.int_in_range(2..=3)?).max(0)),
            5 => Self::Item(late_id(u, &game.items)?, blueprint::name(u, longest::ITEM)?),
            6 | 7 => {
                let id = late_id(u, &game.maps)?;
                Self::Map(id, changed_map(u, game.maps.stored(id))?)
            }
            8 | 9 => {
                let id = late_id(u, &game.heroes)?;
                Self::Hero(id, changed_hero(u, game.heroes.stored(id))?)
            }
            10 | 11 => {
                let id = late_id(u, &game.shops)?;
                Self::Shop(id, changed_shop(u, game.shops.stored(id))?)
            }
            12 | 13 => Self::Scripts(changed_scripts(u, game.scripts.clone())?),
            17 | 18 => {
                let (kind, id) = pick(u, &blueprint::DEFINED)?;
                Self::Thing(
                    kind,
                    id,
                    blueprint::name(u, longest::ITEM)?,
                    blueprint::definition(u)?,
                )
            }
            14 | 15 => Self::Options(blueprint::options(u)?),
            _ if one_in(u, 3)? => Self::Achievements(list(u, 2, |u| pick(u, &ACHIEVEMENTS))?),
            _ => Self::Tag(pick(u, &[2, 3])?, blueprint::name(u, longest::TAG)?),
        })
    }

    /// New walls and doors near the first corner of a map.
    ///
    /// # Errors
    /// Never, as with every generator.
    pub fn of_walls(u: &mut Unstructured<'_>, game: &Blueprint, id: i64) -> Result<Self> {
        Ok(Self::Map(id, with_new_walls(u, game.maps.stored(id))?))
    }

    /// Makes the change.
    pub fn apply(self, stored: &mut StoredGame) {
        let game = &mut stored.plan;
        match self {
            Self::Editor(editor) => stored.editor = editor,
            Self::Count(Kind::Map, count) => game.maps.count = count,
            Self::Count(Kind::Hero, count) => game.heroes.count = count,
            Self::Count(Kind::Item, count) => game.items.count = count,
            Self::Count(Kind::Attack, count) => game.attacks.count = count,
            Self::Count(_, count) => game.shops.count = count,
            Self::Swap(Kind::Map, one, other) => swap(&mut game.maps, one, other),
            Self::Swap(Kind::Hero, one, other) => swap(&mut game.heroes, one, other),
            Self::Swap(Kind::Item, one, other) => swap(&mut game.items, one, other),
            Self::Swap(Kind::Attack, one, other) => swap(&mut game.attacks, one, other),
            Self::Swap(_, one, other) => swap(&mut game.shops, one, other),
            Self::Item(id, name) => game.items.filled.extend([(id, name)]),
            Self::Tag(id, name) => game.tag_names.extend([(id, name)]),
            Self::Thing(kind, id, name, definition) => {
                game.definitions.insert((kind, id), definition);
                match kind {
                    Kind::Item => game.items.filled.insert(id, name),
                    Kind::Attack => game.attacks.filled.insert(id, name),
                    _ => game.other_names.insert((kind, id), name),
                };
            }
            Self::Map(id, map) => game.maps.filled.extend([(id, map)]),
            Self::Hero(id, hero) => game.heroes.filled.extend([(id, hero)]),
            Self::Shop(id, shop) => game.shops.filled.extend([(id, shop)]),
            Self::Scripts(scripts) => game.scripts = scripts,
            Self::Options(options) => game.options = options,
            Self::Achievements(ids) => game.achievements = ids,
        }
    }
}

fn swap<T: Clone + Default>(table: &mut Table<T>, one: i64, other: i64) {
    let swapped = [(one, table.stored(other)), (other, table.stored(one))];
    table.filled.extend(swapped);
}

fn changed_map(u: &mut Unstructured<'_>, mut map: Map) -> Result<Map> {
    let new = blueprint::map(u)?;
    match u.int_in_range(0..=12)? {
        8 => map = new,
        9 => map.tiles = new.tiles,
        10 | 11 => {
            map.walls = new.walls;
            map.doors.extend(new.doors);
        }
        // As the editor resizes a map at its left.
        12 => {
            let columns = pick(u, &[1, -1, 2])?;
            map.size = Some([
                map.loaded_size()[0] + pick(u, &[2, 1, 0])?,
                map.loaded_size()[1],
            ]);
            map.save_offset[0] += columns;
            let moved = map
                .tiles
                .into_iter()
                .map(|([x, y], tile)| ([x + columns, y], tile));
            map.tiles = moved.collect();
        }
        0 => map.name = new.name,
        1 => map.size = new.size,
        2 => map.walls = new.walls,
        3 => map.save_offset = new.save_offset,
        4 => map.edge_mode = new.edge_mode,
        5 => map.instances = new.instances,
        6 => map.npcs = new.npcs,
        _ => map.zones = new.zones,
    }
    Ok(map)
}

fn with_new_walls(u: &mut Unstructured<'_>, mut map: Map) -> Result<Map> {
    let new = blueprint::map(u)?;
    map.walls = new.walls;
    map.doors.extend(new.doors);
    map.zones
        .extend(new.zones.first().filter(|_| map.zones.is_empty()));
    Ok(map)
}

fn changed_hero(u: &mut Unstructured<'_>, mut hero: Hero) -> Result<Hero> {
    match u.int_in_range(0..=4)? {
        4 => hero = blueprint::hero(u)?,
        0 => hero.name = blueprint::name(u, longest::HERO)?,
        1 => hero
            .spells
            .extend([(pick(u, &SPELL_PLACES)?, blueprint::spell(u)?)]),
        2 => hero.spells = blueprint::hero(u)?.spells,
        // About as many as a message names.
        _ => {
            let spell = Spell {
                attack: 1,
                level: Some(7),
            };
            let places = &SPELL_PLACES[..u.int_in_range(4..=5)?];
            hero.spells
                .extend(places.iter().map(|&place| (place, spell)));
        }
    }
    Ok(hero)
}

fn changed_shop(u: &mut Unstructured<'_>, mut shop: Shop) -> Result<Shop> {
    let new = blueprint::entry(u)?;
    let entry = shop.entries.entry(pick(u, &POSITIONS)?).or_default();
    match u.int_in_range(0..=6)? {
        0 => entry.starting_stock += 1,
        1 => entry.kind = new.kind,
        2 => entry.id = new.id,
        3 => entry.stock_index = new.stock_index,
        4 => shop.stated_last -= 1,
        _ => {
            for position in 0..=shop.last() {
                shop.entries.entry(position).or_default().starting_stock += 1;
            }
        }
    }
    Ok(shop)
}

fn changed_scripts(u: &mut Unstructured<'_>, mut scripts: Scripts) -> Result<Scripts> {
    let new = blueprint::scripts(u)?;
    let gone = pick(u, &SCRIPT_IDS)?;
    match u.int_in_range(0..=5)? {
        5 => scripts.globals = new.globals,
        0 => scripts.code.retain(|&id, _| id != gone),
        1 => scripts.code.extend(new.code),
        2 => scripts.triggers = new.triggers,
        3 => scripts.names = new.names,
        _ => scripts = new,
    }
    Ok(scripts)
}
