//! RSAV saves: sound ones, and ones that break rules.

use std::ops::RangeInclusive;

use arbitrary::{Arbitrary, Result, Unstructured};

use super::document::{disturb, document, usual_value, value_near};
use super::edges::{self, one_in};
use crate::reference::rsav::{SLICE_TYPES, extra_values, last_inventory_slot};
use crate::reference::schema::slice_type;
use crate::reference::table::RSAV;
use crate::reference::{Node, Value, reload};

/// A saved game with no error and no warning, of any version.
#[derive(Debug, Clone)]
pub struct SoundSave(pub Node);

impl SoundSave {
    /// The file.
    pub fn bytes(&self) -> Vec<u8> {
        reload::encode(&self.0)
    }
}

impl Arbitrary<'_> for SoundSave {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let mut root = document(u, &RSAV, 16)?;
        if root.first("ver").is_none() && u.arbitrary()? {
            let version: i64 = u.int_in_range(0..=6)?;
            root.children.insert(0, Node::new("ver", version));
        }
        obey_rules_across_nodes(&mut root);
        Ok(Self(root))
    }
}

/// A sound RELOAD document that may break any rule of RSAV.
#[derive(Debug, Clone)]
pub struct OddSave(pub Node);

impl OddSave {
    /// The file.
    pub fn bytes(&self) -> Vec<u8> {
        reload::encode(&self.0)
    }
}

impl Arbitrary<'_> for OddSave {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let mut root = document(u, &RSAV, 16)?;
        if !one_in(u, 4)? {
            obey_rules_across_nodes(&mut root);
        }
        edges::list(u, 3, |u| disturb(u, &mut root, &RSAV))?;
        match u.int_in_range(0..=31)? {
            29 => root.name = b"RSAV".to_vec(),
            30 => root.remove("ver"),
            31 => root.children.retain(|section| section.is("script")),
            _ => {}
        }
        // Steps that pick among all rows seldom meet in one slice, or move a section.
        if one_in(u, 3)? {
            edges::list(u, 2, |u| {
                add_slice(u, root.ensure("slices/sprite_layer"), 3)
            })?;
        }
        if one_in(u, 8)? {
            let at = u.int_in_range(0..=root.children.len())?;
            let achievements = Node::new("achievements", Value::Null);
            root.children.insert(at, achievements);
        }
        Ok(Self(root))
    }
}

/// Adds a slice of any type, with up to so many levels of others in it. Its properties are mostly
/// those of its type, and come before or after its children.
fn add_slice(u: &mut Unstructured<'_>, parent: &mut Node, levels: u8) -> Result<()> {
    let slice = parent.ensure("children").add("", Value::Null);
    let kind = *u.choose(&SLICE_TYPES)?;
    slice.add("type", kind);
    let properties = RSAV.children(RSAV.row("slices/sprite_layer"));
    let typed: Vec<_> = properties
        .filter(|row| !row.slice_types.is_empty())
        .collect();
    let mut own = typed.clone();
    own.retain(|row| row.slice_types.contains(&kind));
    edges::list(u, 3, |u| {
        if levels > 0 && one_in(u, 3)? {
            return add_slice(u, slice, levels - 1);
        }
        if one_in(u, 4)? {
            return add_size_or_handle(u, slice);
        }
        let is_foreign = own.is_empty() || one_in(u, 4)?;
        let row = u.choose(if is_foreign { &typed } else { &own })?;
        let make_value = if u.arbitrary()? {
            value_near
        } else {
            usual_value
        };
        slice.add(row.name, make_value(u, row)?);
        Ok(())
    })?;
    Ok(())
}

/// The rules about these take several properties, or several slices, into account.
fn add_size_or_handle(u: &mut Unstructured<'_>, slice: &mut Node) -> Result<()> {
    const SIDES: [i64; 7] = [10_000, 10_001, 32_768, 32_769, 10_000_000, 10_000_001, 1];
    if one_in(u, 3)? {
        let kind = *u.choose(&[0, 11, 12, 15, 16, -1])?;
        let place = *u.choose(&[1, 1, 0, (1 << 21) - 1, (1 << 21) + 1])?;
        slice.add("tableslot_handle", kind << 27 | place);
        return Ok(());
    }
    for side in ["w", "h"] {
        slice.add(side, u.choose(&SIDES)? * u.choose(&[1, 1, -1])?);
    }
    if u.arbitrary()? {
        slice.ensure("type").value = (*u.choose(&["Ellipse", "Sprite"])?).into();
        slice.add("scaled", u.int_in_range(0..=1)?);
    }
    Ok(())
}

fn int(node: &Node) -> i64 {
    node.value.as_int().unwrap_or(0)
}

/// Brings a child's integer into a range, if the child is there.
fn confine(parent: &mut Node, name: &str, range: RangeInclusive<i64>) {
    if let Some(child) = parent.first_mut(name)
        && !range.contains(&int(child))
    {
        let span = range.end() - range.start() + 1;
        child.value = (range.start() + int(child).rem_euclid(span)).into();
    }
}

fn obey_rules_across_nodes(root: &mut Node) {
    if root.first("ver").is_none() {
        root.children.insert(0, Node::new("ver", 7));
    }
    confine(root, "ver", 0..=7);
    if int(root.ensure("state/camera/mode")) == 0 {
        confine(root, "state/camera/arg1", 0..=3);
    }
    for trigger in ["script/gameover_script/id", "script/loadgame_script/id"] {
        let id = root.ensure(trigger);
        id.value = int(id).into();
    }
    if let Some(layer) = root.first_mut("slices/sprite_layer") {
        confine(layer, "lookup", -100_005..=-100_005);
        make_slice_sound(layer, &mut 0);
    }
    make_extras_fit(root);
    make_bits_fit(root.ensure("tags"));
    make_bits_fit(root.ensure("onetime"));
    make_party_sound(root.ensure("party"));
    make_inventory_fit(root.ensure("inventory"));

    let vehicle = root.ensure("vehicle");
    if vehicle.first("state/active").is_some_and(|on| int(on) != 0) {
        let id = vehicle.first("id").map_or(0, int).max(0);
        vehicle.remove("id");
        vehicle.children.insert(0, Node::new("id", id));
    }
}

/// Makes every `extra` and `extravec` in a tree long enough for its values.
pub fn make_extras_fit(node: &mut Node) {
    if node.is("extra") || node.is("extravec") {
        for run in node.children.iter_mut().filter(|run| run.is("repeat")) {
            run.value = (int(run) % 1000).into();
        }
        node.value = int(node).max(extra_values(node)).into();
    }
    node.children.iter_mut().for_each(make_extras_fit);
}

fn make_bits_fit(set: &mut Node) {
    let count = int(set.ensure("count")) as usize;
    let data = set.ensure("data");
    let mut bytes = data.value.as_bytes().unwrap_or_default().to_vec();
    // The generated bytes go at both ends, so that the first and the last bits are in use.
    let ends = bytes.clone();
    bytes.resize(count.div_ceil(8), 0);
    for (byte, end) in bytes.iter_mut().rev().zip(ends) {
        *byte |= end.reverse_bits();
    }
    if let (Some(last), used @ 1..) = (bytes.last_mut(), count % 8) {
        *last &= (1 << used) - 1;
    }
    data.value = Value::Bytes(bytes);
}

fn make_party_sound(party: &mut Node) {
    if party.children.is_empty() {
        party.children.push(empty_party_slot());
    }
    for slot in &mut party.children {
        if int(slot) <= 3 {
            confine(slot, "id", 0..=511);
        }
        if let Some(lists) = slot.first_mut("spell_lists") {
            for list in &mut lists.children {
                list.ensure("spells").value = list.value.clone();
            }
        }
    }
    let has_hero = |slot: &Node| slot.first("id").is_some_and(|id| int(id) >= 0);
    let is_active = |slot: &Node| int(slot) <= 3;
    let mut active = party.children.iter().filter(|slot| is_active(slot));
    if !active.any(has_hero) {
        let first_active = party.children.iter().position(is_active);
        let slot = &mut party.children[first_active.unwrap_or(0)];
        if !is_active(slot) {
            slot.value = 0.into();
        }
        slot.remove("id");
        slot.children.insert(0, Node::new("id", 0));
    }
}

fn empty_party_slot() -> Node {
    let mut slot = Node::new("slot", 0);
    slot.add("stats", Value::Null);
    for number in ["lev", "lev_gain", "exp"] {
        slot.add(number, 0);
    }
    for list in ["spell_lists", "level_mp", "equipment"] {
        slot.add(list, Value::Null);
    }
    slot
}

fn make_inventory_fit(inventory: &mut Node) {
    let slots = inventory.ensure("slots").children.iter();
    let highest = slots.map(int).max().unwrap_or(0);
    let size = inventory.ensure("size");
    if highest > last_inventory_slot(int(size)) {
        // The smallest size that holds it, since the engine fills up the last row of three.
        size.value = (highest / 3 * 3).into();
    }
}

/// `handles` counts those that have been given out.
fn make_slice_sound(slice: &mut Node, handles: &mut i64) {
    let name = slice_type(slice).to_vec();
    if !SLICE_TYPES.iter().any(|known| known.as_bytes() == name) {
        slice.remove("type");
        let known = SLICE_TYPES[name.len() % SLICE_TYPES.len()];
        slice.children.insert(0, Node::new("type", known));
    }
    if let Some(class) = slice.first_mut("class") {
        class.value = "".into();
    }
    if let Some(handle) = slice.first_mut("tableslot_handle") {
        *handles += 1;
        let kind = [0, 12, 13, 15][int(handle).rem_euclid(4) as usize];
        handle.value = (kind << 27 | *handles).into();
    }
    if let Some(opacity) = slice.first_mut("opacity")
        && !(0.0..=1.0).contains(&opacity.value.as_float().unwrap_or(0.0))
    {
        opacity.value = 1.0.into();
    }
    confine(slice, "w", -10_000..=10_000);
    confine(slice, "h", -10_000..=10_000);
    confine(slice, "style", 0..=14);
    confine(slice, "trans", 0..=3);
    if let Some(list) = slice.first_mut("children") {
        for child in &mut list.children {
            // The engine writes the empty name, and reads any.
            if child.first("sort").is_some() {
                child.name = b"slice".to_vec();
            }
            make_slice_sound(child, handles);
        }
    }
}
