//! Heroes' names and spell lists.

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

/// Each hero's spells, by id. Adds the heroes' names to `names`.
///
/// A hero with no node in `heroes.reld` is read from `.dt0`. Real games mix the two.
pub(crate) fn read(
    layout: &Layout,
    count: i64,
    names: &mut Names,
) -> Result<BTreeMap<i64, Spells>, Error> {
    let mut heroes = BTreeMap::new();
    let lump = layout.read("dt0")?;
    let records = Record::all(&lump, layout.record_size(layout::HERO));
    for (id, record) in (0..count).zip(records) {
        names.insert_8_bit(Entity::Hero, id, &record.wide_text(NAME));
        heroes.insert(id, spells_of_record(record));
    }
    layout.read_document("heroes.reld", |root| {
        for hero in root.children_named("hero") {
            let id = int_of(hero);
            // A deleted hero stays in `heroes.reld`.
            if (0..count).contains(&id) {
                names.insert_8_bit(Entity::Hero, id, child_name(hero, "name")?);
                heroes.insert(id, spells_of_node(hero));
            }
        }
        Ok(())
    })?;
    Ok(heroes)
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
            if let Some(spell) = spell_of_node(node) {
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
