//! Heroes' names, stats and spell lists.

use std::collections::BTreeMap;

use savecheck_codec::Entity;
use savecheck_codec::reload::Node;

use crate::error::Error;
use crate::layout::{self, Layout};
use crate::names::Names;
use crate::nodes::{child_name, grandchildren, int_of};
use crate::records::{Record, WideText};

// A record of `.dt0`.
const NAME: WideText = WideText::at_start(16);
const FIRST_STAT_WORD: usize = 23;
const STATS: usize = 12;
const FIRST_SPELL_WORD: usize = 47;
const WORDS_PER_SPELL: usize = 2;
const LISTS: usize = 4;
const SPELLS_PER_LIST: usize = 24;

/// The level of a spell that no level brings, since an item teaches it.
const TAUGHT_BY_ITEM: i64 = -1;

/// Where a hero has a spell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SpellSlot {
    pub(crate) list: i64,
    pub(crate) place: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Spell {
    pub(crate) attack: i64,
    /// The level at which it is learnt, or [`TAUGHT_BY_ITEM`].
    pub(crate) level: i64,
}

/// One hero's spells. Empty slots are left out.
pub(crate) type Spells = BTreeMap<SpellSlot, Spell>;

/// How a stat grows with the hero's level.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Growth {
    pub(crate) at_zero: i32,
    pub(crate) at_max: i32,
}

impl Growth {
    pub(crate) fn is_blank(self) -> bool {
        self.at_zero == 0 && self.at_max == 0
    }

    /// By the engine's curve, which reaches `at_max` at level 99.
    pub(crate) fn at_level(self, level: i32) -> f64 {
        let curve = |level: f64| level * (level + 40.0);
        let share = curve(level.into()) / curve(99.0);
        let at_zero = f64::from(self.at_zero);
        at_zero + share * (f64::from(self.at_max) - at_zero)
    }
}

pub(crate) struct Hero {
    pub(crate) stats: [Growth; STATS],
    pub(crate) spells: Spells,
}

impl Hero {
    pub(crate) fn is_blank(&self) -> bool {
        self.spells.is_empty() && self.stats.iter().all(|stat| stat.is_blank())
    }
}

/// Each hero, by id. Adds the heroes' names to `names`.
///
/// A hero with no node in `heroes.reld` is read from `.dt0`. Real games mix the two.
pub(crate) fn read(
    layout: &Layout,
    count: i64,
    names: &mut Names,
) -> Result<BTreeMap<i64, Hero>, Error> {
    let mut heroes = BTreeMap::new();
    let lump = layout.read("dt0")?;
    let records = Record::all(&lump, layout.record_size(layout::HERO));
    for (id, record) in (0..count).zip(records) {
        names.insert_8_bit(Entity::Hero, id, &record.wide_text(NAME));
        let stats = stats_of_record(record);
        let spells = spells_of_record(record);
        heroes.insert(id, Hero { stats, spells });
    }
    layout.read_document("heroes.reld", |root| {
        for hero in root.children_named("hero") {
            let id = int_of(hero);
            // A deleted hero stays in `heroes.reld`.
            if (0..count).contains(&id) {
                names.insert_8_bit(Entity::Hero, id, child_name(hero, "name")?);
                let stats = stats_of_node(hero);
                let spells = spells_of_node(hero);
                heroes.insert(id, Hero { stats, spells });
            }
        }
        Ok(())
    })?;
    Ok(heroes)
}

fn stats_of_record(record: Record<'_>) -> [Growth; STATS] {
    std::array::from_fn(|stat| {
        let word = FIRST_STAT_WORD + 2 * stat;
        Growth {
            at_zero: record.word(word) as i32,
            at_max: record.word(word + 1) as i32,
        }
    })
}

fn stats_of_node(hero: Node<'_>) -> [Growth; STATS] {
    let value = |group, stat: usize| {
        let node = grandchildren(hero, group, "stat").find(|&node| int_of(node) == stat as i64);
        node.and_then(|node| node.child_int("value")).unwrap_or(0) as i32
    };
    std::array::from_fn(|stat| Growth {
        at_zero: value("stats_at_zero", stat),
        at_max: value("stats_at_max", stat),
    })
}

fn spells_of_record(record: Record<'_>) -> Spells {
    let mut spells = Spells::new();
    for index in 0..LISTS * SPELLS_PER_LIST {
        let slot = SpellSlot {
            list: (index / SPELLS_PER_LIST) as i64,
            place: (index % SPELLS_PER_LIST) as i64,
        };
        // Both are stored plus 1, so that 0 can mean an empty slot, or taught by an item.
        let word = FIRST_SPELL_WORD + WORDS_PER_SPELL * index;
        let attack = record.word(word) - 1;
        let level = record.word(word + 1) - 1;
        if attack >= 0 {
            spells.insert(slot, Spell { attack, level });
        }
    }
    spells
}

fn spells_of_node(hero: Node<'_>) -> Spells {
    let mut spells = Spells::new();
    for list in grandchildren(hero, "spell_lists", "list") {
        for node in grandchildren(list, "spells", "spell") {
            let slot = SpellSlot {
                list: int_of(list),
                place: int_of(node),
            };
            // The engine has no room for any other.
            let is_a_place = (0..LISTS as i64).contains(&slot.list)
                && (0..SPELLS_PER_LIST as i64).contains(&slot.place);
            if let Some(spell) = spell_of_node(node).filter(|_| is_a_place) {
                spells.insert(slot, spell);
            }
        }
    }
    spells
}

fn spell_of_node(node: Node<'_>) -> Option<Spell> {
    let attack = node.child_int("attack").filter(|&attack| attack >= 0)?;
    let level = if node.child("itemlearn").is_some() {
        TAUGHT_BY_ITEM
    } else {
        node.child_int("learnlev").unwrap_or(TAUGHT_BY_ITEM)
    };
    Some(Spell { attack, level })
}
