//! The party of a converted slot. An occupied party slot gets even what is empty or 0.

use super::at::{self, Hero};
use super::convert::Converter;
use super::source::Sourced;
use crate::reference::Value;

const ELEMENTS: usize = 8;
/// A hero's first bits are one of each of these for each element, and the switches follow them.
const REACTIONS: [&str; 3] = ["weak", "strong", "absorb"];
const SWITCHES: [&str; 3] = ["rename_on_add", "rename_on_status", "hide_empty_lists"];

impl Converter<'_> {
    pub(super) fn party(&mut self) -> Sourced {
        self.take(at::HERO_LOCKS);
        let slots = (0..at::PARTY_SLOTS).map(|index| self.party_slot(index));
        Sourced::holder("party", slots)
    }

    fn party_slot(&mut self, index: usize) -> Sourced {
        let hero = &at::hero(index);
        let mut children = Vec::new();
        if self.is_occupied(hero) {
            children.push(self.id("id", hero.id));
        }
        let name = Value::Bytes(self.slot.text(hero.name.clone()));
        children.push(self.node("name", hero.name.clone(), name));
        if self.slot.bit(at::HERO_LOCKS.start, index) {
            children.push(Sourced::holder("locked", []));
        }
        children.push(self.stats(hero));
        children.push(self.copy("lev", hero.level));
        children.push(self.copy("lev_gain", hero.levels_gained));
        children.push(self.number("exp", hero.exp.clone()));
        children.push(self.number("exp_next", hero.exp_next.clone()));
        children.extend(self.sprites(hero));
        children.extend(self.battle_menu(hero));
        children.push(self.spell_lists(hero));
        children.push(self.level_mp(hero));
        children.push(self.equipment(hero));
        if self.slot.word(at::BITS_MAGIC) == at::MAGIC {
            children.extend(self.hero_bits(hero));
        }
        Sourced::keyed("slot", index, children)
    }

    fn is_occupied(&self, hero: &Hero) -> bool {
        self.slot.word(hero.id) > 0
    }

    /// Whether these words get a node: they are a hero's, or stale data.
    fn is_said(&self, hero: &Hero, words: &[usize]) -> bool {
        self.is_occupied(hero) || words.iter().any(|&word| self.slot.word(word) != 0)
    }

    /// From a word that holds an id + 1, or 0 or less for none.
    fn id(&mut self, name: &'static str, word: usize) -> Sourced {
        let id = (self.slot.word(word) - 1).max(-1);
        self.node(name, word..word + 1, id)
    }

    fn stats(&mut self, hero: &Hero) -> Sourced {
        let mut stats = Vec::new();
        let pairs = hero.current_stats.clone().zip(hero.maximum_stats.clone());
        for (stat, (current, maximum)) in pairs.enumerate() {
            if self.is_said(hero, &[current, maximum]) {
                let values = [self.copy("cur", current), self.copy("max", maximum)];
                stats.push(Sourced::keyed("stat", stat, values));
            }
        }
        Sourced::holder("stats", stats)
    }

    fn sprites(&mut self, hero: &Hero) -> Vec<Sourced> {
        let mut nodes = Vec::new();
        if self.is_said(hero, &[hero.weapon_picture, hero.weapon_palette]) {
            let picture = self.copy("pic", hero.weapon_picture);
            let palette = self.copy("pal", hero.weapon_palette);
            nodes.push(Sourced::holder("wep", [picture, palette]));
        }
        if self.slot.word(at::PICS_MAGIC) == at::MAGIC {
            nodes.insert(0, self.copy("def_wep", hero.default_weapon));
            let word = hero.battle_picture;
            let picture = self.fitted("party/slot/in_battle/pic", word, self.slot.word(word));
            let palette = self.copy("pal", word + 1);
            nodes.push(Sourced::holder("in_battle", [picture, palette]));
            let walkabout = self.copies(&["pic", "pal"], hero.walkabout_picture);
            nodes.push(Sourced::holder("walkabout", walkabout));
        }
        nodes
    }

    fn battle_menu(&mut self, hero: &Hero) -> Option<Sourced> {
        if self.slot.is_zero(hero.battle_menu.clone()) {
            return None;
        }
        let lines = hero.battle_menu.clone().enumerate().map(|(line, word)| {
            let meaning = match self.slot.word(word) {
                1.. => Some(self.id("attack", word)),
                list @ -4..=-1 => Some(self.node("spells", word..word + 1, -1 - list)),
                -10 => Some(self.node("items", word..word + 1, Value::Null)),
                _ => None,
            };
            Sourced::keyed("menu", line, meaning)
        });
        Some(Sourced::holder("battle_menus", lines))
    }

    fn spell_lists(&mut self, hero: &Hero) -> Sourced {
        let is_occupied = self.is_occupied(hero);
        let lists = hero.spell_lists.iter().enumerate().map(|(list, words)| {
            let places: Vec<_> = if is_occupied {
                words.clone().collect()
            } else {
                let stale = self.slot.used_words(words.clone()).into_iter();
                stale.filter(|&word| self.slot.word(word) > 0).collect()
            };
            let spells = places
                .into_iter()
                .map(|word| Sourced::keyed("spell", word - words.start, [self.id("attack", word)]));
            Sourced::keyed("list", list, [Sourced::keyed("spells", list, spells)])
        });
        Sourced::holder("spell_lists", lists)
    }

    fn level_mp(&mut self, hero: &Hero) -> Sourced {
        let mut levels = Vec::new();
        for (level, word) in hero.level_mp.clone().enumerate() {
            if self.is_said(hero, &[word]) {
                levels.push(Sourced::keyed("lev", level, [self.copy("val", word)]));
            }
        }
        Sourced::holder("level_mp", levels)
    }

    fn equipment(&mut self, hero: &Hero) -> Sourced {
        let mut places = Vec::new();
        for (place, word) in hero.equipment.clone().enumerate() {
            let stored = self.slot.word(word);
            let is_heros_weapon = place == 0 && self.is_occupied(hero);
            if stored > 0 || is_heros_weapon {
                let item = self.fitted("party/slot/equipment/equip/item", word, stored - 1);
                places.push(Sourced::keyed("equip", place, [item]));
            }
        }
        Sourced::holder("equipment", places)
    }

    fn hero_bits(&mut self, hero: &Hero) -> Vec<Sourced> {
        let slot = self.slot;
        let mut nodes = Vec::new();
        if slot.is_zero(hero.bits.clone()) {
            return nodes;
        }
        let is_set = |bit| slot.bit(hero.bits.start, bit);
        let mut reactions = Vec::new();
        for element in 0..ELEMENTS {
            let bits = (element..).step_by(ELEMENTS).zip(REACTIONS);
            let set = bits.filter(|&(bit, _)| is_set(bit));
            reactions.extend(set.map(|(_, name)| Sourced::new(name, element as i64)));
        }
        if !reactions.is_empty() {
            nodes.push(Sourced::holder("elements", reactions));
        }
        let first_switch = REACTIONS.len() * ELEMENTS;
        let switches = (first_switch..).zip(SWITCHES);
        let set = switches.filter(|&(bit, _)| is_set(bit));
        nodes.extend(set.map(|(_, name)| Sourced::holder(name, [])));
        if !(first_switch + SWITCHES.len()..16 * hero.bits.len()).any(is_set) {
            self.take(hero.bits.clone());
        }
        nodes
    }
}
