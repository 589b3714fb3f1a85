//! Heroes' names and spell lists.

use std::collections::BTreeMap;

use savecheck_codec::field::Entity;
use savecheck_codec::reload::{Tree, TreeNode};

use crate::game::{Files, HERO};
use crate::records::Record;
use crate::{Error, Names};

/// By list and place: the attack, and the level at which it is learnt, or -1 if an item teaches it.
pub(crate) type Spells = BTreeMap<(i64, i64), (i64, i64)>;

/// A hero with no node in `heroes.reld` is read from `.dt0`. Real games mix the two.
pub(crate) fn read(
    files: &Files,
    tree: Option<&Tree>,
    count: i64,
    names: &mut Names,
) -> Result<BTreeMap<i64, Spells>, Error> {
    let old = files.read("dt0")?;
    let records = (0..).zip(Record::all(&old, files.record_size(HERO)));
    let records =
        records.map(|(id, record)| (id, record.wide_text(0, 1, 16), spells_of_record(record)));
    let nodes = tree
        .into_iter()
        .flat_map(|tree| tree.root().children_named("hero"));
    let nodes = nodes.map(|hero| {
        (
            hero.int(),
            hero.child_bytes("name").unwrap_or_default().to_vec(),
            spells_of_node(hero),
        )
    });

    let mut heroes = BTreeMap::new();
    // A deleted hero stays in `heroes.reld`.
    for (id, name, spells) in records
        .take(count.max(0) as usize)
        .chain(nodes)
        .filter(|(id, ..)| (0..count).contains(id))
    {
        names.insert_8_bit(Entity::Hero, id, &name);
        heroes.insert(id, spells);
    }
    Ok(heroes)
}

fn spells_of_record(record: Record<'_>) -> Spells {
    const FIRST_WORD: usize = 47;
    let spell = |index: usize| {
        let [attack, level] = [0, 1].map(|half| record.word(FIRST_WORD + 2 * index + half) - 1);
        (attack >= 0).then_some(((index as i64 / 24, index as i64 % 24), (attack, level)))
    };
    (0..4 * 24).filter_map(spell).collect()
}

fn spells_of_node(hero: TreeNode<'_>) -> Spells {
    let mut spells = Spells::new();
    for list in hero
        .child("spell_lists")
        .into_iter()
        .flat_map(|lists| lists.children_named("list"))
    {
        for spell in list
            .child("spells")
            .into_iter()
            .flat_map(|all| all.children_named("spell"))
        {
            let level = spell
                .child_int("learnlev")
                .filter(|_| spell.child("itemlearn").is_none());
            let attack = spell.child_int("attack").filter(|&attack| attack >= 0);
            spells.extend(
                attack.map(|attack| ((list.int(), spell.int()), (attack, level.unwrap_or(-1)))),
            );
        }
    }
    spells
}
