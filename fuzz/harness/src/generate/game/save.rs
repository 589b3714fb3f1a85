//! Saves that fit a game, and miss it in chosen ways. They have only the nodes that refer to it.

use arbitrary::{Arbitrary, Result, Unstructured};

use super::blueprint::{
    self, ACHIEVEMENTS, GLOBALS, INSTANCES, ONETIME_FLAGS, POSITIONS, SCRIPT_IDS, STATS, TAGS,
    longest, pick,
};
use super::update::late_id;
use crate::generate::edges::{list, one_in};
use crate::reference::game::pictures::{BACKDROP, BOX_BORDER, HERO, PORTRAIT, WALKABOUT};
use crate::reference::game::{Blueprint, Hero, Scripts, Table};
use crate::reference::{Node, Value};

/// The format that a save is made for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Arbitrary)]
#[expect(missing_docs, reason = "the specification names them")]
pub enum SaveFormat {
    Rsav,
    Slot,
    Legacy,
}

/// The tree of a save. That of a legacy save has just what such a file can hold, and always holds.
///
/// # Errors
/// Never, as with every generator.
pub fn save_for(u: &mut Unstructured<'_>, game: &Blueprint, format: SaveFormat) -> Result<Node> {
    let maker = Maker {
        game,
        is_legacy: format == SaveFormat::Legacy,
        renames_all_heroes: u.arbitrary()?,
        rarity_of_misses: pick(u, &[None, Some(30), Some(8), Some(3)])?,
    };
    let mut root = Node::new("rsav", Value::Null);
    let version = pick(u, &[7, 7, 7, 7, 5, 4])?;
    root.add("ver", if maker.is_legacy { 7 } else { version });
    let map = maker.id(u, &game.maps)?;
    maker.state(u, root.ensure("state"), map)?;
    maker.script(u, root.ensure("script"))?;
    maker.party(u, root.ensure("party"))?;
    maker.inventory(u, root.ensure("inventory"))?;
    maker.shops(u, root.ensure("shops"))?;
    maker.vehicle(u, root.ensure("vehicle"), map)?;
    maker.bit_sets(u, &mut root)?;
    if !maker.is_legacy {
        maker.newer_parts(u, &mut root)?;
    }
    Ok(root)
}

struct Maker<'a> {
    game: &'a Blueprint,
    is_legacy: bool,
    renames_all_heroes: bool,
    /// One value in so many misses the game; `None` if none is meant to.
    rarity_of_misses: Option<u8>,
}

/// About `usual` of these keys, each once.
fn some_keys(u: &mut Unstructured<'_>, usual: u8, keys: &[i64]) -> Result<Vec<i64>> {
    let mut chosen = Vec::new();
    for key in list(u, usual, |u| pick(u, keys))? {
        if !chosen.contains(&key) {
            chosen.push(key);
        }
    }
    Ok(chosen)
}

impl Maker<'_> {
    fn misses(&self, u: &mut Unstructured<'_>) -> Result<bool> {
        self.rarity_of_misses
            .map_or(Ok(false), |rarity| one_in(u, rarity))
    }

    /// A value at an end of a range, or on a miss one that is outside it.
    fn within(&self, u: &mut Unstructured<'_>, first: i64, last: i64) -> Result<i64> {
        // Cut to 16 bits, this one would fit.
        let far = first + (1 << 16);
        let value = if self.misses(u)? {
            pick(u, &[last + 1, last + 1, last + 2, first - 1, far])?
        } else {
            pick(u, &[first, last])?
        };
        // A legacy save holds it in a word, perhaps plus 1.
        let most = if self.is_legacy {
            i64::from(i16::MAX) - 1
        } else {
            i64::MAX
        };
        Ok(value.min(most))
    }

    fn id<T>(&self, u: &mut Unstructured<'_>, table: &Table<T>) -> Result<i64> {
        let fitting = late_id(u, table)?;
        let id = self.within(u, 0, table.count - 1)?;
        Ok(if (0..table.count).contains(&id) {
            fitting
        } else {
            id
        })
    }

    fn picture(&self, u: &mut Unstructured<'_>, kind: i64) -> Result<i64> {
        let frames = self.game.pictures.frames(kind).unwrap_or_default();
        self.within(u, 0, frames.into_keys().next_back().unwrap_or(0))
    }

    fn palette(&self, u: &mut Unstructured<'_>) -> Result<i64> {
        self.within(u, -1, self.game.pictures.stored_palettes.unwrap_or(0) - 1)
    }

    /// Adds a value. Outside a legacy save, it is sometimes left out, or has a twin.
    fn add(
        &self,
        u: &mut Unstructured<'_>,
        parent: &mut Node,
        name: &str,
        value: i64,
    ) -> Result<()> {
        let oddity = if self.is_legacy {
            0
        } else {
            u.int_in_range(0..=31)?
        };
        if oddity != 31 {
            parent.add(name, value);
        }
        if oddity == 30 {
            parent.add(name, value + 3);
        }
        Ok(())
    }

    fn state(&self, u: &mut Unstructured<'_>, state: &mut Node, map: i64) -> Result<()> {
        state.add("current_map", map);
        let ranges = self
            .game
            .maps
            .stored(map)
            .positions()
            .unwrap_or([0..=0, 0..=0]);
        for rank in 0..4 {
            let hero = state.ensure("caterpillar").add("hero", rank);
            for (axis, range) in ["x", "y"].into_iter().zip(&ranges) {
                let position = self.within(u, *range.start(), *range.end())?;
                self.add(u, hero, axis, position)?;
            }
        }
        state.ensure("textbox/backdrop").value = (self.picture(u, BACKDROP)? + 1).into();
        if !self.is_legacy {
            let cap = self.within(u, 0, self.game.options.max_level())?;
            self.add(u, state, "level_cap", cap)?;
            state.add("damage_cap", pick(u, &[0, 999])?);
        }
        Ok(())
    }

    fn script(&self, u: &mut Unstructured<'_>, script: &mut Node) -> Result<()> {
        let globals = script.ensure("globals");
        if !self.is_legacy {
            for id in some_keys(u, 1, &GLOBALS)? {
                globals.add("global", id).add("int", pick(u, &[1, 0, -1])?);
            }
        }
        for name in ["gameover_script", "loadgame_script"] {
            let scripts = &self.game.scripts;
            let triggers = Scripts::FIRST_TRIGGER..=Scripts::FIRST_TRIGGER + 2;
            let mut numbers: Vec<_> = triggers.chain(SCRIPT_IDS).collect();
            if !self.misses(u)? {
                numbers.retain(|&number| scripts.code.contains_key(&scripts.resolve(number).0));
            }
            // These stand for no script.
            numbers.push(pick(u, &[0, -1])?);
            let number = pick(u, &numbers)?;
            self.add(u, script.ensure(name), "id", number)?;
        }
        if !self.is_legacy && one_in(u, 8)? {
            script.ensure("suspend/herowalls");
        }
        let backdrop = self.picture(u, BACKDROP)? + 1;
        self.add(u, script, "backdrop", backdrop)
    }

    fn party(&self, u: &mut Unstructured<'_>, party: &mut Node) -> Result<()> {
        let mut slots = some_keys(u, 3, &[1, 2, 3, 10, 40])?;
        if slots.is_empty() || u.arbitrary()? {
            slots.push(0);
        }
        for slot in slots {
            self.hero(u, party.add("slot", slot))?;
        }
        Ok(())
    }

    /// With a negative id or none, the slot is empty, and its other values do not count.
    fn hero(&self, u: &mut Unstructured<'_>, hero: &mut Node) -> Result<()> {
        let game = self.game;
        let id = self.id(u, &game.heroes)?;
        self.add(u, hero, "id", id)?;
        let is_renamed = self.renames_all_heroes || u.arbitrary()?;
        let name = if is_renamed {
            blueprint::name(u, longest::HERO)?
        } else {
            game.heroes.stored(id).name
        };
        if self.is_legacy || !name.0.is_empty() {
            hero.add("name", &name.0[..]);
        }
        let level = self.within(u, 0, game.options.max_level())?;
        hero.add("lev", level);
        self.stats(u, hero.ensure("stats"), &game.heroes.stored(id), level)?;
        hero.add("def_wep", self.id(u, &game.items)? + 1);
        let sprites = [
            ("in_battle", HERO),
            ("walkabout", WALKABOUT),
            ("portrait", PORTRAIT),
        ];
        for (name, kind) in sprites {
            let is_there = if self.is_legacy {
                kind != PORTRAIT
            } else {
                u.arbitrary()?
            };
            if is_there {
                let picture = self.picture(u, kind)?;
                self.add(u, hero.ensure(name), "pic", picture)?;
                hero.ensure(name).add("pal", self.palette(u)?);
            }
        }
        for place in some_keys(u, 1, &[0, 1, 4])? {
            hero.ensure("equipment")
                .add("equip", place)
                .add("item", self.id(u, &game.items)?);
        }
        for list in some_keys(u, 1, &[0, 1, 3])? {
            let spells = hero
                .ensure("spell_lists")
                .add("list", list)
                .add("spells", list);
            for place in some_keys(u, 2, &[0, 1, 23])? {
                let given = game.heroes.stored(id).spells.remove(&[list, place]);
                let attack = given.map_or(self.id(u, &game.attacks)?, |spell| spell.attack);
                spells.add("spell", place).add("attack", attack);
            }
        }
        if !self.is_legacy {
            for _ in 0..u.int_in_range(0..=2)? {
                let element = self.within(u, 0, game.options.elements() - 1)?;
                hero.ensure("elements")
                    .add("element", element)
                    .add("damage", 1.0);
            }
        }
        Ok(())
    }

    /// Each is at an edge of what fits the game's hero, or past it. In a legacy save they are all 0.
    fn stats(
        &self,
        u: &mut Unstructured<'_>,
        stats: &mut Node,
        hero: &Hero,
        level: i64,
    ) -> Result<()> {
        for stat in STATS {
            let ends = hero.stats.get(&stat).copied().unwrap_or_default();
            let expected = Hero::stat_at(ends, level.clamp(0, 300));
            let value = (expected * pick(u, &[1.0, 1.1, 0.9])?) as i64 + pick(u, &[0, 1, 2, -1])?;
            let saved = stats.add("stat", stat);
            if self.is_legacy {
                continue;
            }
            let has_base: bool = u.arbitrary()?;
            saved.add("max", if has_base { 7 } else { value });
            if has_base {
                saved.add("base", value);
            }
        }
        Ok(())
    }

    fn inventory(&self, u: &mut Unstructured<'_>, inventory: &mut Node) -> Result<()> {
        const MORE_THAN_ARE_LISTED: i64 = 21;
        inventory.add("size", 599);
        let slots = inventory.ensure("slots");
        let mut add = |slot, item: i64| {
            let slot = slots.add("slot", slot);
            slot.add("item", item);
            slot.add("num", 1);
        };
        for slot in some_keys(u, 2, &[0, 99, 100, 599])? {
            add(slot, self.id(u, &self.game.items)?);
        }
        if one_in(u, 40)? {
            for slot in 1..=MORE_THAN_ARE_LISTED {
                add(slot, self.game.items.count);
            }
        }
        Ok(())
    }

    fn shops(&self, u: &mut Unstructured<'_>, shops: &mut Node) -> Result<()> {
        const LEGACY_SHOPS: i64 = 100;
        let mut ids = list(u, 2, |u| self.id(u, &self.game.shops))?;
        ids.sort_unstable();
        ids.dedup();
        ids.retain(|id| !self.is_legacy || (0..LEGACY_SHOPS).contains(id));
        for id in ids {
            let sold = self.game.shops.stored(id).by_stock_index();
            let slots = shops.add("shop", id).ensure("slots");
            for index in some_keys(u, 3, &POSITIONS)? {
                let entry = sold.get(&index).copied();
                if entry.is_none() && !self.misses(u)? {
                    continue;
                }
                let slot = slots.add("slot", index);
                slot.add("stock", pick(u, &[3, -1, 1, 0])?);
                if !self.is_legacy && u.arbitrary()? {
                    let entry = entry.unwrap_or_default();
                    slot.add("orig_type", self.within(u, entry.kind, entry.kind)?);
                    slot.add("orig_id", self.within(u, entry.id, entry.id)?);
                }
            }
        }
        Ok(())
    }

    fn vehicle(&self, u: &mut Unstructured<'_>, vehicle: &mut Node, map: i64) -> Result<()> {
        if !u.arbitrary::<bool>()? {
            return Ok(());
        }
        if !self.is_legacy && !one_in(u, 4)? {
            vehicle.add("id", self.within(u, 0, self.game.vehicles - 1)?);
        }
        let mut instances: Vec<_> = self.game.maps.stored(map).instances.into_keys().collect();
        if instances.is_empty() || self.misses(u)? {
            instances = [&INSTANCES[..], &[-1, 300]].concat();
        }
        let state = vehicle.ensure("state");
        state.add("active", pick(u, &[-1, -1, -1, -1, 1, 0])?);
        let npc = pick(u, &instances)?;
        self.add(u, state, "npc", npc)
    }

    fn bit_sets(&self, u: &mut Unstructured<'_>, root: &mut Node) -> Result<()> {
        let tag_count = if self.is_legacy {
            1000
        } else if self.misses(u)? {
            16_000
        } else {
            self.game.options.tags()
        };
        for (name, count, bits) in [
            ("tags", tag_count, &TAGS[..]),
            ("onetime", 1032, &ONETIME_FLAGS),
        ] {
            let mut data = Vec::new();
            for bit in some_keys(u, 2, bits)?
                .into_iter()
                .filter(|&bit| bit < count)
            {
                let byte = bit as usize / 8;
                data.resize(data.len().max(byte + 1), 0);
                data[byte] |= 1 << (bit % 8);
            }
            let set = root.ensure(name);
            set.add("count", 8 * data.len() as i64);
            set.add("data", &data[..]);
        }
        Ok(())
    }

    /// What no legacy save has.
    fn newer_parts(&self, u: &mut Unstructured<'_>, root: &mut Node) -> Result<()> {
        if u.arbitrary()? {
            let strings = root.ensure("script/strings");
            for id in some_keys(u, 1, &[0, 1, 255])? {
                strings.add("string", id).add("str", "text");
            }
        }
        for id in some_keys(u, 1, &ACHIEVEMENTS)? {
            root.ensure("achievements").add("achievement", id);
        }
        if !one_in(u, 3)? {
            const DEPTH: u8 = 3;
            self.slice(u, root.ensure("slices/sprite_layer"), DEPTH)?;
        }
        if one_in(u, 40)? {
            root.remove("ver");
        }
        Ok(())
    }

    fn slice(&self, u: &mut Unstructured<'_>, slice: &mut Node, depth: u8) -> Result<()> {
        let slice_type = pick(u, &["Container", "Sprite", "Sprite", "Sprite", "Rectangle"])?;
        slice.add("type", slice_type);
        // Now and then a slice has the properties of another type, which mean nothing.
        let has_all = one_in(u, 8)?;
        if slice_type == "Sprite" || has_all {
            let kind = u.int_in_range(-1..=11)?;
            let picture = self.picture(u, kind)?;
            let frames = self
                .game
                .pictures
                .frames(kind)
                .and_then(|mut all| all.remove(&picture));
            self.add(u, slice, "sprtype", kind)?;
            self.add(u, slice, "rec", picture)?;
            slice.add("frame", self.within(u, 0, frames.unwrap_or(1) - 1)?);
            slice.add("pal", self.palette(u)?);
        }
        if slice_type == "Rectangle" || has_all {
            slice.add("raw_box_border", self.picture(u, BOX_BORDER)?);
        }
        for _ in 0..u.int_in_range(0..=depth)? {
            self.slice(u, slice.ensure("children").add("", Value::Null), depth - 1)?;
        }
        Ok(())
    }
}
