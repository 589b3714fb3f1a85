//! A game's RELOAD lumps.

use std::collections::BTreeMap;

use super::editor::{Editor, HeroNodes};
use super::lumps::Lumps;
use crate::reference::game::pictures::Pictures;
use crate::reference::game::{Blueprint, Options, Spell, Zone};
use crate::reference::{Node, Value, reload};

/// All but the maps' zones.
pub(super) fn write(game: &Blueprint, editor: &Editor) -> Lumps {
    let mut documents = vec![
        ("general.reld", options(&game.options)),
        ("achievements.reld", achievements(&game.achievements)),
        ("heroes.reld", heroes(game, editor)),
    ];
    documents.retain(|(name, root)| match *name {
        "heroes.reld" => editor.hero_nodes != HeroNodes::None,
        _ => editor.is_new || !root.children.is_empty(),
    });
    if editor.has_item_nodes() {
        documents.push(("items.reld", items(game)));
    }
    for (name, frames) in &game.pictures.documents {
        documents.push((name, pictures(frames, &game.pictures, editor)));
    }
    let mut lumps = Lumps::new();
    for (name, mut root) in documents {
        if editor.is_untidy {
            root.add("unknown", 1);
        }
        lumps.insert(name.into(), reload::encode(&root));
    }
    lumps
}

pub(super) fn zones(zones: &[Zone]) -> Vec<u8> {
    let mut root = Node::new("zonemap", Value::Null);
    for in_row in zones.chunk_by(|one, next| one.y == next.y) {
        let row = root.ensure("rows").add("y", in_row[0].y);
        for zone in in_row {
            row.add("zone", zone.id).add("spans", &zone.spans[..]);
        }
    }
    reload::encode(&root)
}

fn options(options: &Options) -> Node {
    let mut root = Node::new("general_data", Value::Null);
    if options.keeps_strings {
        root.ensure("saved_games/strings");
    }
    if options.keeps_slices {
        // Its value does not matter.
        root.ensure("saved_games/sprite_layer").value = 0.into();
    }
    if !options.save_name.0.is_empty() {
        root.ensure("saved_games/savename").value = options.save_name.0[..].into();
    }
    root
}

fn achievements(ids: &[i64]) -> Node {
    let mut root = Node::new("achievements", Value::Null);
    for &id in ids {
        root.add("achievement", id);
    }
    root
}

fn items(game: &Blueprint) -> Node {
    let mut root = Node::new("items", Value::Null);
    for id in 0..game.items.stored_count() {
        root.add("item", id)
            .add("name", &game.items.stored(id).0[..]);
    }
    root
}

fn heroes(game: &Blueprint, editor: &Editor) -> Node {
    let mut root = Node::new("heroes", Value::Null);
    let has_node = |id: &i64| editor.hero_nodes == HeroNodes::All || id % 2 == 1;
    for id in (0..game.heroes.stored_count()).filter(has_node) {
        let hero = game.heroes.stored(id);
        let node = root.add("hero", id);
        node.add("name", &hero.name.0[..]);
        for (&stat, ends) in &hero.stats {
            for (group, &value) in ["stats_at_zero", "stats_at_max"].into_iter().zip(ends) {
                node.ensure(group).add("stat", stat).add("value", value);
            }
        }
        let spells: Vec<_> = hero.spells.into_iter().collect();
        for in_list in spells.chunk_by(|([one, _], _), ([next, _], _)| one == next) {
            let ([list, _], _) = in_list[0];
            let list = node
                .ensure("spell_lists")
                .add("list", list)
                .ensure("spells");
            for &([_, place], spell) in in_list {
                fill_spell(list.add("spell", place), spell, editor);
            }
            if editor.is_untidy {
                const UNUSED_PLACE: i64 = 9;
                list.add("spell", UNUSED_PLACE).add("attack", -1);
            }
        }
    }
    root
}

fn fill_spell(node: &mut Node, spell: Spell, editor: &Editor) {
    node.add("attack", spell.attack);
    if let Some(level) = spell.level {
        node.add("learnlev", level);
    } else if editor.is_untidy {
        node.add("learnlev", editor.filler());
        node.ensure("itemlearn");
    } else if !editor.is_terse {
        node.ensure("itemlearn");
    }
}

fn pictures(frames: &BTreeMap<i64, i64>, all: &Pictures, editor: &Editor) -> Node {
    const KEYS_PER_KIND: i64 = 1_000_000;
    let mut root = Node::new("rgfx", Value::Null);
    // Of two pictures with one id, the last counts.
    let stale = frames
        .iter()
        .filter(|_| editor.is_untidy)
        .map(|(id, count)| (*id, count + 1));
    for (id, count) in stale.chain(frames.clone()) {
        let set = root
            .ensure("spritesets")
            .add("spriteset", id)
            .ensure("frameset");
        set.add("unknown", Value::Null);
        for frame in 0..count {
            set.add("frame", frame);
        }
    }
    for (&[size, old_id], &id) in &all.enemy_ids {
        let key = root
            .ensure("backcompat_ids")
            .add("key", KEYS_PER_KIND * size + old_id);
        key.add("idx", id);
    }
    root
}
