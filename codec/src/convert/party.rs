//! A legacy slot's heroes.
//!
//! The engine builds a hero from the game's definition and lays the save over it, so for an
//! occupied party slot what is empty or 0 must be said: left out, it would come back refilled.

use super::builder::Builder;
use crate::reload::NodeId;
use crate::sav::layout::*;
use crate::value::Value;

/// In a battle menu: the line that opens the inventory.
const ITEMS_LINE: i16 = -10;
/// The elements, such as fire, that a legacy hero can be weak to, strong against, or absorb.
const ELEMENTS: usize = 8;

/// The party slot that is being converted.
#[derive(Clone, Copy)]
struct PartySlot {
    node: NodeId,
    index: usize,
    occupied: bool,
}

impl Builder<'_> {
    pub(super) fn party(&mut self, root: NodeId) {
        let party = self.node(root, "party");
        self.carry(HERO_LOCKS.words());
        for index in 0..PARTY_SLOTS {
            let node = self.keyed(party, "slot", index);
            let hero = PartySlot {
                node,
                index,
                occupied: self.slot.has_hero(index),
            };
            if hero.occupied {
                self.unbiased(node, "id", HERO_ID.at(index));
            }
            let name: Vec<_> = self.slot.text(HERO_NAME.element(index)).collect();
            self.derived(node, "name", HERO_NAME.at(index), &name[..]);
            self.carry(HERO_NAME.element(index));
            if self.slot.bit(HERO_LOCKS.word, index) {
                self.node(node, "locked");
            }
            self.stats(hero);
            self.sprites(hero);
            self.battle_menu(hero);
            self.spells(hero);
            self.equipment(hero);
            self.hero_bits(hero);
        }
    }

    fn stats(&mut self, hero: PartySlot) {
        let base = HERO_STATS.at(hero.index);
        let stats = self.node(hero.node, "stats");
        for index in 0..CURRENT.count {
            let current = base + CURRENT.at(index);
            let maximum = base + MAXIMUM.at(index);
            if hero.occupied || self.slot.word(current) != 0 || self.slot.word(maximum) != 0 {
                let stat = self.keyed(stats, "stat", index);
                self.copy(stat, "cur", current);
                self.copy(stat, "max", maximum);
            }
        }
        for part in [LEVEL, LEVELS_GAINED] {
            self.copy(hero.node, part.name, base + part.word);
        }
        let base = EXPERIENCE.at(hero.index);
        for part in [EXP, EXP_NEXT] {
            self.number(hero.node, part.name, part.within(base));
        }
    }

    fn sprites(&mut self, hero: PartySlot) {
        let stats = HERO_STATS.at(hero.index);
        let pictures = HERO_PICS.at(hero.index);
        let has_pictures = self.slot.word(PICS_MAGIC.word) == MAGIC;
        if has_pictures {
            self.copy_fitted(
                hero.node,
                "party/slot/def_wep",
                pictures + DEFAULT_WEAPON.word,
            );
        }
        let picture = stats + WEAPON_PICTURE.word;
        let palette = stats + WEAPON_PALETTE.word;
        if hero.occupied || self.slot.word(picture) != 0 || self.slot.word(palette) != 0 {
            let weapon = self.node(hero.node, "wep");
            self.copy(weapon, "pic", picture);
            self.copy(weapon, "pal", palette);
        }
        if has_pictures {
            for (part, picture_path) in [
                (BATTLE_SPRITE, "party/slot/in_battle/pic"),
                (WALKABOUT_SPRITE, "party/slot/walkabout/pic"),
            ] {
                let sprite = self.node(hero.node, part.name);
                self.copy_fitted(sprite, picture_path, pictures + part.word);
                self.copy(sprite, "pal", pictures + part.at(1));
            }
        }
    }

    fn battle_menu(&mut self, hero: PartySlot) {
        let words = BATTLE_MENU.element(hero.index);
        if self.slot.is_zero(words.clone()) {
            return;
        }
        let menus = self.node(hero.node, "battle_menus");
        for (index, word) in words.enumerate() {
            let line = self.keyed(menus, "menu", index);
            match self.slot.word(word) {
                1.. => self.unbiased(line, "attack", word),
                // -1 to -4 stand for spell lists 0 to 3.
                stored @ -4..=-1 => {
                    self.derived(line, "spells", word, i64::from(-stored - 1));
                }
                ITEMS_LINE => {
                    self.derived(line, "items", word, Value::Null);
                }
                _ => {}
            }
        }
    }

    fn spells(&mut self, hero: PartySlot) {
        let lists = self.node(hero.node, "spell_lists");
        for index in 0..SPELL_LIST.count {
            let list = self.keyed(lists, "list", index);
            let spells = self.keyed(list, "spells", index);
            for place in 0..SPELL.count {
                let word = SPELLS.at(hero.index) + SPELL_LIST.at(index) + SPELL.at(place);
                if hero.occupied || self.slot.word(word) > 0 {
                    let spell = self.keyed(spells, "spell", place);
                    self.unbiased(spell, "attack", word);
                }
            }
        }
        let levels = self.node(hero.node, "level_mp");
        for index in 0..USES.count {
            let word = LEVEL_MP.at(hero.index) + USES.at(index);
            if hero.occupied || self.slot.word(word) != 0 {
                let level = self.keyed(levels, "lev", index);
                self.copy(level, "val", word);
            }
        }
    }

    fn equipment(&mut self, hero: PartySlot) {
        let equipment = self.node(hero.node, "equipment");
        for index in 0..EQUIP.count {
            let word = EQUIPMENT.at(hero.index) + EQUIP.at(index);
            let is_weapon = index == 0;
            let id = i64::from(self.slot.word(word)) - 1;
            if (hero.occupied && is_weapon) || id >= 0 {
                let equip = self.keyed(equipment, "equip", index);
                self.fitted(equip, "party/slot/equipment/equip/item", word, id);
            }
        }
    }

    /// The first bits are three groups of one for each element, and three switches follow them.
    fn hero_bits(&mut self, hero: PartySlot) {
        const GROUPS: [&str; 3] = ["weak", "strong", "absorb"];
        const SWITCHES: [&str; 3] = ["rename_on_add", "rename_on_status", "hide_empty_lists"];
        const FIRST_SWITCH: usize = GROUPS.len() * ELEMENTS;
        let slot = self.slot;
        if slot.word(BITS_MAGIC.word) != MAGIC {
            return;
        }
        let words = HERO_BITS.element(hero.index);
        let is_set = |bit| slot.bit(HERO_BITS.at(hero.index), bit);
        if (0..FIRST_SWITCH).any(is_set) {
            let elements = self.node(hero.node, "elements");
            for element in 0..ELEMENTS {
                for (group, name) in GROUPS.into_iter().enumerate() {
                    if is_set(group * ELEMENTS + element) {
                        self.keyed(elements, name, element);
                    }
                }
            }
        }
        for (name, bit) in SWITCHES.into_iter().zip(FIRST_SWITCH..) {
            if is_set(bit) {
                self.node(hero.node, name);
            }
        }
        let mut nameless_bits = FIRST_SWITCH + SWITCHES.len()..WORD_BITS * words.len();
        if !nameless_bits.any(is_set) {
            self.carry(words);
        }
    }
}
