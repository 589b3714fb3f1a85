//! The typed setters, against a plain model of the state.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::rsav::{self, Direction, InventorySlot, Location, Save, Sprite, StatValues};
use savecheck_codec::{AttackId, Error, GlobalId, HeroId, ItemId, MapId};
use savecheck_codec::{OnetimeId, StringId, TagId};

use super::getters::{STATS, assert_same_state};
use crate::expect::{same_items, same_tree};
use crate::generate::SoundSave;
use crate::generate::edges::{self, I32};
use crate::oracles::promises::{assert_conforms, check};
use crate::plain;
use crate::reference::rsav::last_inventory_slot;
use crate::reference::state::{Hero, State, View};
use crate::reference::{Node, reload};

const DIRECTIONS: [Direction; 4] = [
    Direction::Up,
    Direction::Right,
    Direction::Down,
    Direction::Left,
];

/// A save, or none for a new one, and calls of its setters.
#[derive(Debug)]
pub struct Calls {
    calls: Vec<Call>,
    save: Option<SoundSave>,
}

/// Each id may be just out of its range, so that the call must be refused.
#[derive(Debug)]
enum Call {
    Gold(i32),
    Location(Location),
    Tag(i32, bool),
    OnetimeFlag(i32, bool),
    Globals(BTreeMap<i32, i32>),
    Export(RangeInclusive<i32>, BTreeMap<i32, i32>),
    String(i32, Vec<u8>),
    AddItem {
        item: i32,
        count: i32,
    },
    Inventory(InventorySlot),
    AddHero(i32),
    /// For the nth hero of the party.
    Hero(usize, HeroCall),
}

#[derive(Debug)]
enum HeroCall {
    Name(Vec<u8>),
    Level(i32),
    Experience(rsav::Experience),
    Stat(usize, StatValues),
    Spell([i32; 2], Option<i32>),
    Equipment(i32, Option<i32>),
    DefaultWeapon(i32),
    Sprites([i32; 4]),
}

fn int(u: &mut Unstructured<'_>, range: RangeInclusive<i64>) -> Result<i32> {
    Ok(edges::int(u, range)? as i32)
}

fn globals(u: &mut Unstructured<'_>) -> Result<BTreeMap<i32, i32>> {
    let pairs = edges::list(u, 2, |u| Ok((int(u, -1..=50_001)?, int(u, I32)?)))?;
    Ok(pairs.into_iter().collect())
}

impl Arbitrary<'_> for Calls {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        Ok(Self {
            calls: edges::list(u, 4, call)?,
            save: u.arbitrary()?,
        })
    }
}

fn call(u: &mut Unstructured<'_>) -> Result<Call> {
    Ok(match u.int_in_range(0..=13)? {
        0 => Call::Gold(int(u, I32)?),
        1 => Call::Location(Location {
            map: MapId(int(u, -1..=999)?),
            x: int(u, I32)?,
            y: int(u, I32)?,
            facing: *u.choose(&DIRECTIONS)?,
        }),
        2 => Call::Tag(int(u, -1..=16_000)?, u.arbitrary()?),
        3 => Call::OnetimeFlag(int(u, -1..=16_000)?, u.arbitrary()?),
        4 => Call::Globals(globals(u)?),
        5 => Call::Export(int(u, -1..=50_001)?..=int(u, -1..=50_001)?, globals(u)?),
        6 => Call::String(int(u, -1..=256)?, edges::string(u)?),
        7 => Call::AddItem {
            item: int(u, -1..=32_000)?,
            count: int(u, -1..=99)?,
        },
        8 => Call::Inventory(InventorySlot {
            slot: int(u, -1..=600)?,
            item: ItemId(int(u, -1..=32_000)?),
            count: int(u, -1..=99)?,
        }),
        9 => Call::AddHero(int(u, -1..=511)?),
        _ => Call::Hero(u.choose_index(4)?, hero_call(u)?),
    })
}

fn hero_call(u: &mut Unstructured<'_>) -> Result<HeroCall> {
    let id = Some(int(u, 0..=32_000)?).filter(|id| id % 4 != 3);
    Ok(match u.int_in_range(0..=7)? {
        0 => HeroCall::Name(edges::string(u)?),
        1 => HeroCall::Level(int(u, -1..=1_000_000)?),
        2 => HeroCall::Experience(rsav::Experience {
            earned: int(u, I32)?,
            needed: int(u, I32)?,
            curve: edges::float(u)?,
        }),
        3 => {
            let values = StatValues {
                current: int(u, I32)?,
                maximum: int(u, I32)?,
                base: int(u, I32)?,
            };
            HeroCall::Stat(u.choose_index(STATS.len())?, values)
        }
        4 => HeroCall::Spell([int(u, -1..=4)?, int(u, -1..=24)?], id),
        5 => HeroCall::Equipment(int(u, -1..=5)?, id),
        6 => HeroCall::DefaultWeapon(id.unwrap_or(0)),
        _ => HeroCall::Sprites(u.arbitrary::<[u8; 4]>()?.map(i32::from)),
    })
}

/// A setter changes what it says and nothing else, and leaves the save without a warning. If its
/// arguments are out of range, it refuses and changes nothing.
pub fn follows_setters(case: &Calls) {
    let mut save = match &case.save {
        Some(save) => Save::decode(&save.bytes()).unwrap(),
        None => Save::new(HeroId(3)).unwrap(),
    };
    let mut before = plain::tree(&save.tree);
    let mut model = State::of(&before);
    for call in &case.calls {
        let result = apply(&mut save, call, &model);
        let after = plain::tree(&save.tree);
        let is_allowed = predict(&mut model, call, View::of(&before)).is_some();
        assert_eq!(result.is_ok(), is_allowed, "{call:?} gave {result:?}");
        if is_allowed {
            assert_same_state(&model, &State::of(&after));
            assert_nodes_without_getters(call, &model, &after);
        } else {
            same_tree("after a refusal", &before, &after);
        }
        before = after;
    }
    assert_conforms(&check(&rsav::FORMAT, &save.encode().unwrap()));
    if let Some(save) = &case.save {
        assert_keeps_unknown_nodes(save.0.clone(), &case.calls);
    }
}

/// A node that a later engine has put in a section or in a party slot outlasts every call.
fn assert_keeps_unknown_nodes(mut root: Node, calls: &[Call]) {
    const UNKNOWN: &str = "mine";
    let party = root.ensure("party");
    let is_free = |key: &i64| party.named("slot").all(|slot| slot.value != (*key).into());
    let empty_slot = (0..=40).find(is_free);
    party
        .children
        .extend(empty_slot.map(|key| Node::new("slot", key)));
    for slot in &mut party.children {
        slot.add(UNKNOWN, 7);
    }
    for section in root.children.iter_mut().filter(|one| !one.is("slices")) {
        section.add(UNKNOWN, 7);
    }
    let count = |root: &Node| root.descendants().filter(|node| node.is(UNKNOWN)).count();

    let mut save = Save::decode_lenient(&reload::encode(&root)).unwrap();
    for call in calls {
        let model = State::of(&plain::tree(&save.tree));
        // A refusal has its own check.
        let _ = apply(&mut save, call, &model);
    }
    if let Some(key) = empty_slot {
        save.set(&format!("party/slot[{key}]/id"), 1).unwrap();
    }
    let found = count(&plain::tree(&save.tree));
    assert_eq!(found, count(&root), "the unknown nodes");
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn slot_of_nth_hero(model: &State, nth: usize) -> i32 {
    *model.heroes.keys().cycle().nth(nth).unwrap()
}

fn apply(save: &mut Save, call: &Call, model: &State) -> Result<(), Error> {
    let typed = |values: &BTreeMap<i32, i32>| -> BTreeMap<_, _> {
        let values = values.iter();
        values.map(|(&id, &value)| (GlobalId(id), value)).collect()
    };
    match call {
        Call::Gold(gold) => save.set_gold(*gold),
        Call::Location(location) => save.set_location(*location)?,
        Call::Tag(id, on) => save.set_tag(TagId(*id), *on)?,
        Call::OnetimeFlag(id, on) => save.set_onetime_flag(OnetimeId(*id), *on)?,
        Call::Globals(values) => match values.first_key_value() {
            Some((&id, &value)) if values.len() == 1 => save.set_global(GlobalId(id), value)?,
            _ => save.set_globals(&typed(values))?,
        },
        Call::Export(range, values) => {
            let ids = GlobalId(*range.start())..=GlobalId(*range.end());
            let imported = save.import_globals(ids.clone())?;
            let mut expected = typed(&model.globals);
            expected.retain(|id, _| range.contains(&id.0));
            same_items("the imported globals", expected, imported);
            save.export_globals(ids, typed(values))?;
        }
        Call::String(id, text) => save.set_string(StringId(*id), &latin1(text))?,
        Call::AddItem { item, count } => _ = save.add_item(ItemId(*item), *count)?,
        Call::Inventory(entry) => save.set_inventory_slot(*entry)?,
        Call::AddHero(id) => _ = save.add_hero(HeroId(*id))?,
        Call::Hero(nth, call) => {
            apply_to_hero(&mut save.hero_mut(slot_of_nth_hero(model, *nth))?, call)?;
        }
    }
    Ok(())
}

fn apply_to_hero(hero: &mut rsav::HeroMut<'_>, call: &HeroCall) -> Result<(), Error> {
    let sprite = |picture, palette| Sprite { picture, palette };
    match *call {
        HeroCall::Name(ref name) => hero.set_name(&latin1(name)),
        HeroCall::Level(level) => hero.set_level(level),
        HeroCall::Experience(experience) => hero.set_experience(experience),
        HeroCall::Stat(stat, values) => hero.set_stat(STATS[stat], values),
        HeroCall::Spell([list, place], id) => hero.set_spell(list, place, id.map(AttackId)),
        HeroCall::Equipment(place, id) => hero.set_equipment(place, id.map(ItemId)),
        HeroCall::DefaultWeapon(id) => hero.set_default_weapon(ItemId(id)),
        HeroCall::Sprites([a, b, c, d]) => hero.set_sprites(sprite(a, b), sprite(c, d)),
    }
    .map(drop)
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Makes the call's change to the model; `None` if the call must be refused.
fn predict(model: &mut State, call: &Call, save: View<'_>) -> Option<()> {
    let is_global = |id: &i32| (0..=50_000).contains(id);
    let last_slot = last_inventory_slot(save.int("inventory/size").into()) as i32;
    match *call {
        Call::Gold(gold) => model.gold = gold,
        Call::Location(location) => {
            require(location.map.0 >= 0)?;
            model.map = location.map.0;
            model.x = location.x;
            model.y = location.y;
            model.facing = DIRECTIONS.iter().position(|&one| one == location.facing)? as i32;
        }
        Call::Tag(id, on) => switch(&mut model.tags, id, on, save.int("tags/count"))?,
        Call::OnetimeFlag(id, on) => {
            switch(&mut model.onetime_flags, id, on, save.int("onetime/count"))?;
        }
        Call::Globals(ref values) => {
            require(values.keys().all(is_global))?;
            model.globals.extend(values);
        }
        Call::Export(ref range, ref values) => {
            require(is_global(range.start()) && is_global(range.end()) && !range.is_empty())?;
            model.globals.retain(|id, _| !range.contains(id));
            model.globals.extend(values.range(range.clone()));
        }
        Call::String(id, ref text) => {
            require((0..=255).contains(&id))?;
            model.strings.insert(id, text.clone());
        }
        Call::AddItem { item, count } => {
            let slot = (0..=last_slot).find(|slot| !model.inventory.contains_key(slot))?;
            put_stack(model, slot, item, count)?;
        }
        Call::Inventory(entry) => {
            require((0..=last_slot).contains(&entry.slot))?;
            put_stack(model, entry.slot, entry.item.0, entry.count)?;
        }
        Call::AddHero(id) => {
            require(id >= 0)?;
            let slot = (0..=40).find(|slot| !model.heroes.contains_key(slot))?;
            model.heroes.entry(slot).or_default().id = id;
        }
        Call::Hero(nth, ref call) => {
            let slot = slot_of_nth_hero(model, nth);
            predict_for_hero(model.heroes.get_mut(&slot)?, call)?;
        }
    }
    model.globals.retain(|_, value| *value != 0);
    Some(())
}

fn switch(bits: &mut BTreeSet<i32>, id: i32, on: bool, count: i32) -> Option<()> {
    require((2..count).contains(&id))?;
    bits.remove(&id);
    bits.extend(on.then_some(id));
    Some(())
}

fn put_stack(model: &mut State, slot: i32, item: i32, count: i32) -> Option<()> {
    require(item >= 0 && count >= 0)?;
    model.inventory.remove(&slot);
    model
        .inventory
        .extend((count > 0).then_some((slot, [item, count])));
    Some(())
}

fn predict_for_hero(hero: &mut Hero, call: &HeroCall) -> Option<()> {
    match *call {
        HeroCall::Name(ref name) => hero.name = name.clone(),
        HeroCall::Level(level) => hero.level = level,
        HeroCall::Experience(experience) => {
            hero.experience = experience.earned;
            hero.experience_needed = experience.needed;
            hero.experience_curve = experience.curve.to_bits();
        }
        HeroCall::Stat(stat, values) => {
            let values = [values.current, values.maximum, values.base];
            hero.stats.insert(stat as i32, values);
        }
        HeroCall::Spell(at @ [list, place], attack) => {
            require((0..4).contains(&list) && (0..24).contains(&place))?;
            hero.spells.remove(&at);
            hero.spells.extend(attack.map(|attack| (at, attack)));
        }
        HeroCall::Equipment(place, item) => {
            require((0..5).contains(&place))?;
            hero.equipment.remove(&place);
            hero.equipment.extend(item.map(|item| (place, item)));
        }
        HeroCall::DefaultWeapon(_) | HeroCall::Sprites(_) => {}
    }
    Some(())
}

/// Looks at what a call writes that is no part of [`State`].
fn assert_nodes_without_getters(call: &Call, model: &State, root: &Node) {
    let save = View::of(root);
    let hero = |nth| save.entries("party/slot")[&slot_of_nth_hero(model, nth)];
    match *call {
        Call::Location(_) => {
            let walkers = save.entries("state/caterpillar/hero").into_values();
            let spots = walkers.map(|walker| ["x", "y", "d"].map(|name| walker.int(name)));
            same_items("the walkers", [[model.x, model.y, model.facing]; 4], spots);
        }
        Call::Hero(nth, HeroCall::DefaultWeapon(item)) => {
            assert_eq!(hero(nth).int("def_wep"), item + 1);
        }
        Call::Hero(nth, HeroCall::Sprites(expected)) => {
            let paths = [
                "in_battle/pic",
                "in_battle/pal",
                "walkabout/pic",
                "walkabout/pal",
            ];
            assert_eq!(paths.map(|path| hero(nth).int(path)), expected);
        }
        _ => {}
    }
}
