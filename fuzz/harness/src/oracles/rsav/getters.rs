//! The typed getters, against the reference's reading of the tree.

use savecheck_codec::rsav::{self, Save, Stat};
use savecheck_codec::{GlobalId, TagId};

use crate::expect::same_items;
use crate::reference::Node;
use crate::reference::state::{Hero, State, Vehicle};

/// The stats, in the order of their keys.
pub(super) const STATS: [Stat; 12] = [
    Stat::Hp,
    Stat::Mp,
    Stat::Attack,
    Stat::Aim,
    Stat::Defence,
    Stat::Dodge,
    Stat::Magic,
    Stat::Will,
    Stat::Speed,
    Stat::Counter,
    Stat::Focus,
    Stat::ExtraHits,
];

/// Every typed getter gives what the engine would take from the tree.
pub fn is_read_as_the_engine_would(root: &Node, save: &Save) {
    let expected = State::of(root);
    assert_same_state(&expected, &state_by_getters(save));

    // The getters of one value take another way than those of all.
    for (&id, &value) in expected.globals.iter().take(4) {
        assert_eq!(save.global(GlobalId(id)), value, "global {id}");
    }
    for &id in expected.tags.iter().take(2) {
        assert!(save.tag(TagId(id)), "tag {id}");
        let is_next_on = expected.tags.contains(&(id + 1));
        assert_eq!(save.tag(TagId(id + 1)), is_next_on, "tag {}", id + 1);
    }
    let [days, hours, minutes, seconds] = expected.play_time;
    let clock = format!("{hours}:{minutes:02}:{seconds:02}");
    let shown = match days {
        0 => clock,
        _ => format!("{days}d {clock}"),
    };
    assert_eq!(save.play_time().to_string(), shown);
}

/// Compares the long parts first, so that a failure shows only what differs.
#[track_caller]
pub(super) fn assert_same_state(expected: &State, found: &State) {
    same_items("the tags", &expected.tags, &found.tags);
    same_items("the flags", &expected.onetime_flags, &found.onetime_flags);
    same_items("the globals", &expected.globals, &found.globals);
    same_items("the strings", &expected.strings, &found.strings);
    same_items("the heroes", &expected.heroes, &found.heroes);
    same_items("the inventory", &expected.inventory, &found.inventory);
    same_items("the state", [expected], [found]);
}

fn state_by_getters(save: &Save) -> State {
    let location = save.location();
    let time = save.play_time();
    let vehicle = save.vehicle().map(|vehicle| Vehicle {
        id: vehicle.id.map(|id| id.0),
        npc: vehicle.npc,
    });
    let heroes = save.party().map(|one| (one.slot(), hero_by_getters(one)));
    let inventory = save.inventory();
    let inventory = inventory.map(|entry| (entry.slot, [entry.item.0, entry.count]));
    let globals = save.globals().into_iter();
    let strings = save.strings().into_iter();
    State {
        version: save.version(),
        gold: save.gold(),
        map: location.map.0,
        x: location.x,
        y: location.y,
        facing: location.facing as i32,
        play_time: [time.days, time.hours, time.minutes, time.seconds],
        vehicle,
        heroes: heroes.collect(),
        inventory: inventory.collect(),
        tags: save.tags().map(|id| id.0).collect(),
        onetime_flags: save.onetime_flags().map(|id| id.0).collect(),
        globals: globals.map(|(id, value)| (id.0, value)).collect(),
        strings: strings.map(|(id, text)| (id.0, text.0.to_vec())).collect(),
    }
}

fn hero_by_getters(hero: rsav::Hero<'_>) -> Hero {
    let stats = (0..).zip(STATS).filter_map(|(key, stat)| {
        let values = hero.stat(stat)?;
        Some((key, [values.current, values.maximum, values.base]))
    });
    let equipment = hero.equipment().map(|worn| (worn.slot, worn.item.0));
    let spells = hero.spells();
    let spells = spells.map(|spell| ([spell.list, spell.place], spell.attack.0));
    Hero {
        id: hero.id().0,
        name: hero.name().0.to_vec(),
        is_locked: hero.is_locked(),
        level: hero.level(),
        experience: hero.experience().earned,
        experience_needed: hero.experience().needed,
        experience_curve: hero.experience().curve.to_bits(),
        stats: stats.collect(),
        equipment: equipment.collect(),
        spells: spells.collect(),
    }
}
