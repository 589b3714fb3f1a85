//! `set` and `unset` on a tree.

use super::target::{Target, copies};
use crate::reference::table::{Kind, Presence, RSAV, Row, Table};
use crate::reference::tools::changes::is_set;
use crate::reference::tools::typed::{self, Step};
use crate::reference::tools::{Command, Outcome, Refusal, require};
use crate::reference::{Node, Value};

const HERO_ID: &str = "party/slot/id";
const STAT_MAXIMUM: &str = "party/slot/stats/stat/max";
/// The one node whose value is its parent's key.
const SPELLS: &str = "party/slot/spell_lists/list/spells";
const FIRST_LOADED_BIT: i64 = 2;

/// Makes a command's edits, and returns for each hint words that it must have. The table is
/// RSAV's or none.
pub fn edit(
    root: &mut Node,
    table: Option<&'static Table>,
    command: &Command,
) -> Outcome<Vec<String>> {
    let mut edits = command.edits.clone();
    if table.is_some() {
        // A new hero's id clears the slot, so it goes before the edits that come with it.
        let mut others = Vec::new();
        for edit in std::mem::take(&mut edits) {
            if Target::parse(&edit.path, table)?.is_at(HERO_ID) {
                edits.push(edit);
            } else {
                others.push(edit);
            }
        }
        edits.extend(others);
    }

    let mut hints = Vec::new();
    for edit in &edits {
        let target = Target::parse(&edit.path, table)?;
        require(!target.steps.is_empty() && (!command.is_string || target.takes_text()))?;
        hints.extend(target.hints_of_repeats(root));
        match &edit.text {
            Some(text) => set(root, &target, text, command.is_string)?,
            None if remove(root, &target)? => {}
            None => return Err(Refusal::Absent(target.suggestions())),
        }
    }
    for edit in edits.iter().filter(|edit| edit.text.is_some()) {
        let target = Target::parse(&edit.path, table)?;
        hints.extend(hint_of_base(root, target, command)?);
    }
    Ok(hints)
}

/// A stat's maximum does not last unless its base is set too.
fn hint_of_base(root: &Node, mut target: Target, command: &Command) -> Outcome<Option<String>> {
    if !target.is_at(STAT_MAXIMUM) {
        return Ok(None);
    }
    target.steps.pop();
    let path = typed::spell(&target.steps) + "/base";
    let base = Target::parse(&path, target.table)?;
    let mut edited = command.edits.iter().map(|edit| typed::path(&edit.path));
    let is_edited = edited.any(|steps| steps.as_ref() == Ok(&base.steps));
    let is_left_out = !is_edited && base.find(root)?.is_some();
    Ok(is_left_out.then(|| format!("set `{path}` too")))
}

/// Says whether there was anything to remove.
fn remove(root: &mut Node, target: &Target) -> Outcome<bool> {
    if let Some(bit) = target.bit {
        set_bit(root, target, bit, false)?;
        return Ok(true);
    }
    let Some(mut route) = target.find(root)? else {
        return Ok(false);
    };
    let is_saved_game = root.first("ver").is_some();
    let place = route.pop().unwrap();
    let parent = root.descend_mut(&route);
    if let Some(row) = target.row().filter(|_| is_saved_game) {
        require(row.presence != Presence::Essential || parent.named(row.name).count() > 1)?;
    }
    parent.children.remove(place);
    Ok(true)
}

fn set(root: &mut Node, target: &Target, text: &str, is_string: bool) -> Outcome<()> {
    let kind = match target.kind() {
        Kind::Any if is_string => Kind::Text,
        Kind::Any => guess_kind(root, target, text)?,
        known => known,
    };
    if let Some(bit) = target.bit {
        set_bit(root, target, bit, typed::switch(text)?)?;
    } else if let Some(value) = parse_value(text, kind, target)? {
        let had_hero = is_id_of_a_hero(root, target)?;
        let route = reach_target(root, target)?;
        root.descend_mut(&route).value = value;
        if !had_hero && is_id_of_a_hero(root, target)? {
            clear_party_slot(root.descend_mut(&route[..route.len() - 1]));
        }
    } else {
        remove(root, target)?;
        // For a node that the table does not call a flag, this is an `unset`.
        if target.kind() == Kind::Any {
            return Ok(());
        }
    }
    if target.table.is_some() {
        put_achievements_last(root);
    }
    Ok(())
}

/// A node that no table describes holds what it holds now, or else what the text looks like.
fn guess_kind(root: &mut Node, target: &Target, text: &str) -> Outcome<Kind> {
    let route = target.find(root)?;
    let old = route.map_or(Value::Null, |route| root.descend_mut(&route).value.clone());
    Ok(match old {
        Value::Int(_) => Kind::Int,
        Value::Float(_) => Kind::Float,
        Value::Null if typed::number::<i64>(text).is_ok() => Kind::Int,
        Value::Null if text == "true" || text == "false" => Kind::Flag,
        Value::Null | Value::Bytes(_) => Kind::Text,
    })
}

/// `None` for a flag that is off, and so absent.
fn parse_value(text: &str, kind: Kind, target: &Target) -> Outcome<Option<Value>> {
    Ok(Some(match kind {
        Kind::Flag => return Ok(typed::switch(text)?.then_some(Value::Null)),
        Kind::Container => {
            require(typed::switch(text)?)?;
            Value::Null
        }
        Kind::Key => {
            require(typed::switch(text)?)?;
            let key = target.steps.last().and_then(|step| step.key);
            Value::Int(key.ok_or(Refusal::Usage)?)
        }
        Kind::Int => {
            let int = typed::number(text)?;
            let row = target.row().filter(|row| row.kind == Kind::Int);
            require(row.is_none_or(|row| row.range.contains(&int)))?;
            Value::Int(int)
        }
        Kind::Float => typed::number::<f64>(text)?.into(),
        Kind::Blob | Kind::Bits => Value::Bytes(typed::hex(text)?),
        Kind::Text | Kind::Any => Value::Bytes(typed::bytes(text)?),
    }))
}

fn set_bit(root: &mut Node, target: &Target, bit: i64, is_on: bool) -> Outcome<()> {
    let mut route = target.find(root)?.ok_or(Refusal::Usage)?;
    let place = route.pop().unwrap();
    let section = root.descend_mut(&route);
    let count = section.first("count").and_then(|node| node.value.as_int());
    require((FIRST_LOADED_BIT..count.unwrap_or(0)).contains(&bit))?;

    let bit = bit as usize;
    let data = &mut section.children[place].value;
    let mut bytes = data.as_bytes().unwrap_or_default().to_vec();
    if is_set(&bytes, bit) != is_on {
        // The engine's bit sets are made of 16-bit words.
        if bytes.len() <= bit / 8 {
            bytes.resize(bit / 16 * 2 + 2, 0);
        }
        bytes[bit / 8] ^= 1 << (bit % 8);
    }
    *data = Value::Bytes(bytes);
    Ok(())
}

/// Whether the path is that of the `id` of a party slot that has a hero.
fn is_id_of_a_hero(root: &Node, target: &Target) -> Outcome<bool> {
    let (route, _) = target.follow(root)?;
    if !target.is_at(HERO_ID) || route.len() + 1 < target.steps.len() {
        return Ok(false);
    }
    let id = root.children[route[0]].children[route[1]].first("id");
    Ok(id.is_some_and(|id| id.value.as_int().unwrap_or(0) as i32 >= 0))
}

/// Clears what an earlier hero left in a party slot, so that the engine fills it in from the game.
fn clear_party_slot(slot: &mut Node) {
    let slot_row = RSAV.row("party/slot");
    let stays = |child: &Node| child.is("id") || RSAV.child(slot_row, &child.name).is_none();
    slot.children.retain(stays);
    for row in RSAV.children(slot_row) {
        if row.presence == Presence::Always {
            let zero = (row.kind == Kind::Int).then_some(Value::Int(0));
            let child = Node::new(row.name, zero.unwrap_or_default());
            insert(slot, slot_row, row, child);
        }
    }
}

/// The node at a path of an RSAV tree, which is added with whatever is missing on the way.
pub fn reach<'n>(root: &'n mut Node, path: &str) -> Outcome<&'n mut Node> {
    let route = reach_target(root, &Target::parse(path, Some(&RSAV))?)?;
    Ok(root.descend_mut(&route))
}

fn reach_target(root: &mut Node, target: &Target) -> Outcome<Vec<usize>> {
    let (mut route, _) = target.follow(root)?;
    for index in route.len()..target.steps.len() {
        let step = &target.steps[index];
        let above = target.rows[index];
        let row = target.rows[index + 1];
        if row.is_none() && above.is_some_and(|above| !above.is_slice()) {
            return Err(Refusal::Unknown(target.suggestions()));
        }
        let parent = root.descend_mut(&route);
        require(may_add(parent, step, row))?;

        let key = match row {
            Some(row) if row.path == SPELLS => parent.value.as_int(),
            _ => step.key,
        };
        let child = Node::new(&step.name, key.map_or(Value::Null, Value::Int));
        route.push(match (above, row) {
            (Some(above), Some(row)) if !row.is_list => insert(parent, above, row, child),
            _ => {
                parent.children.push(child);
                parent.children.len() - 1
            }
        });
    }
    Ok(route)
}

/// A new node needs a key that is in range, and its `#n` can only be that of a list's next entry.
fn may_add(parent: &Node, step: &Step, row: Option<&Row>) -> bool {
    let earlier = copies(parent, step).len();
    let keyed = row.filter(|row| row.kind == Kind::Key);
    keyed.is_none_or(|row| step.key.is_some_and(|key| row.range.contains(&key)))
        && step.nth.unwrap_or(1) == earlier + 1
        && (earlier == 0 || row.is_some_and(|row| row.is_list))
}

/// Puts a child before the first that the engine would write after it, and says where that is.
fn insert(parent: &mut Node, above: &Row, row: &Row, child: Node) -> usize {
    let order = |node: &Node| {
        let rank = RSAV.child(above, &node.name).map(|row| row.rank);
        match node.value {
            Value::Int(key) if row.kind == Kind::Key => (rank, key),
            _ => (rank, 0),
        }
    };
    let mut siblings = parent.children.iter();
    let later = siblings.position(|sibling| order(sibling) > order(&child));
    let place = later.unwrap_or(parent.children.len());
    parent.children.insert(place, child);
    place
}

/// The engine reads no section after `achievements`, so that moves if one would be lost.
fn put_achievements_last(root: &mut Node) {
    const NEVER_LOST: [&str; 4] = ["ver", "game_client", "maps", "achievements"];
    let is_lost = |section: &Node| {
        let row = RSAV.child(RSAV.root(), &section.name);
        !section.children.is_empty() && row.is_some_and(|row| !NEVER_LOST.contains(&row.name))
    };
    let sections = root.children.iter();
    let mut unread = sections.skip_while(|section| !section.is("achievements"));
    if unread.any(is_lost) {
        root.children
            .sort_by_key(|section| section.is("achievements"));
    }
}
