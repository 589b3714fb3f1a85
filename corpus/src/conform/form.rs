//! The small JSON form of a save's values that programs under test print and read.

use anyhow::{Context, Result};

use savecheck_codec::field::Role;
use savecheck_codec::reload::{Tree, TreeNode};
use savecheck_codec::text::latin1;
use savecheck_codec::{Contents, Value, convert, reload, rsav, sav, tag};
use savecheck_fuzz::{plain, reference};
use savecheck_ops::state;
use serde_json::{Value as Json, json};

/// The formats whose form says all that a file holds.
pub(super) const ENCODABLE: [&str; 3] = [tag::FORMAT.name, reload::FORMAT.name, rsav::FORMAT.name];

fn text(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn entry(key: &[u8], string: &[u8], int: &str) -> Json {
    json!({ "key": text(key), "string": text(string), "int": int })
}

fn node(name: &[u8], value: Value<'_>, children: usize) -> Json {
    let mut node = json!({ "name": text(name), "children": children });
    match value {
        Value::Null => {}
        Value::Int(int) => node["int"] = int.to_string().into(),
        Value::Float(float) => node["float"] = format!("{:016x}", float.to_bits()).into(),
        Value::Bytes(bytes) => node["string"] = text(bytes).into(),
    }
    node
}

/// From the reference decoders where there is one, so that they do not come from the code under test.
pub(super) fn expected(contents: &Contents) -> Result<Json> {
    let format = contents.format.name;
    if ENCODABLE.contains(&format) {
        by_reference(format, contents.bytes(None)).context("the reference decoder refuses it")
    } else {
        by_codec(contents)
    }
}

pub(super) fn by_reference(format: &str, bytes: &[u8]) -> Option<Json> {
    if format == tag::FORMAT.name {
        let entries = reference::tag::decode(bytes)?.entries.into_iter();
        let entries = entries.map(|each| entry(&each.key, &each.string, &each.integer));
        return Some(json!({ "entries": entries.collect::<Json>() }));
    }
    let root = reference::reload::decode(bytes)?;
    let nodes = root.descendants().map(|each| {
        let value = plain::to_value(&each.value);
        node(&each.name, value, each.children.len())
    });
    Some(json!({ "nodes": nodes.collect::<Json>() }))
}

pub(super) fn by_codec(contents: &Contents) -> Result<Json> {
    let format = contents.format;
    let bytes = contents.bytes(None);
    if *format == tag::FORMAT {
        let document = tag::decode(bytes).into_result()?;
        let entries = document
            .entries()
            .map(|each| entry(each.key, each.string, &each.integer.to_string()));
        return Ok(json!({ "entries": entries.collect::<Json>() }));
    }
    contents.check().require_sound()?;
    if *format == sav::FORMAT {
        let games = sav::slots(bytes).filter(|slot| slot.kind() == sav::SlotKind::Game);
        let slots: Result<Json> = games.map(legacy_slot).collect();
        return Ok(json!({ "slots": slots? }));
    }
    let tree = if *format == reload::FORMAT {
        Tree::decode(bytes)?
    } else if state::is_held_by(format) {
        state::read(contents, None)?.save.tree
    } else {
        return Ok(by_fields(contents));
    };
    let each = |each: TreeNode<'_>| node(each.name(), each.value(), each.children().count());
    Ok(json!({ "nodes": tree.root().descendants().map(each).collect::<Json>() }))
}

/// The form of a format that has none of its own: each value, named by its path.
fn by_fields(contents: &Contents) -> Json {
    let mut nodes = Vec::new();
    for part in contents.parts() {
        part.fields(&mut |field| {
            if field.role == Role::Data {
                nodes.push(node(field.path.as_bytes(), field.value, 0));
            }
        });
    }
    json!({ "nodes": nodes })
}

fn legacy_slot(slot: sav::LegacySlot<'_>) -> Result<Json> {
    let save = convert::from_legacy(slot)?.save;
    let heroes = save.party().map(|hero| {
        json!({
            "slot": hero.slot(),
            "id": hero.id().0,
            "name": text(hero.name().0),
            "level": hero.level(),
        })
    });
    let inventory = save
        .inventory()
        .map(|entry| json!([entry.slot, entry.item.0, entry.count]));
    let globals = save
        .globals()
        .into_iter()
        .map(|(id, value)| json!([id.0, value]));
    Ok(json!({
        "slot": slot.index,
        "map": save.location().map.0,
        "gold": save.gold(),
        "heroes": heroes.collect::<Json>(),
        "inventory": inventory.collect::<Json>(),
        "globals": globals.collect::<Json>(),
        "tags": save.tags().map(|tag| tag.0).collect::<Json>(),
    }))
}

pub(super) fn encode(form: &Json) -> Option<Vec<u8>> {
    let bytes = |json: &Json| latin1(json.as_str()?).ok();
    if let Some(entries) = form["entries"].as_array() {
        let mut dictionary = tag::Dictionary::default();
        for each in entries {
            let integer = each["int"].as_str()?.parse().ok()?;
            dictionary
                .push(tag::Entry {
                    key: &bytes(&each["key"])?,
                    string: &bytes(&each["string"])?,
                    integer,
                })
                .ok()?;
        }
        return dictionary.encode().ok();
    }
    let nodes = form["nodes"].as_array()?;
    let mut tree = Tree::new(bytes(&nodes.first()?["name"])?);
    let mut awaiting = Vec::new();
    for each in nodes {
        let id = match awaiting.pop() {
            Some(parent) => tree.append(parent, bytes(&each["name"])?, Value::Null),
            None => tree.root().id(),
        };
        match (
            each["int"].as_str(),
            each["float"].as_str(),
            bytes(&each["string"]),
        ) {
            (Some(int), ..) => tree.set_value(id, int.parse::<i64>().ok()?),
            (_, Some(bits), _) => tree.set_value(
                id,
                Value::Float(f64::from_bits(u64::from_str_radix(bits, 16).ok()?)),
            ),
            (.., Some(string)) => tree.set_value(id, &string[..]),
            _ => {}
        }
        awaiting.extend((0..each["children"].as_u64()?).map(|_| id));
    }
    tree.encode().ok()
}

/// Where two forms first differ.
pub(super) fn difference(expected: &Json, found: &Json) -> Option<String> {
    let within = |step: &dyn std::fmt::Display, expected, found| {
        Some(format!("/{step}{}", difference(expected, found)?))
    };
    match (expected, found) {
        _ if expected == found => None,
        (Json::Array(a), Json::Array(b)) => (0..a.len().max(b.len()))
            .find_map(|index| within(&index, &expected[index], &found[index])),
        (Json::Object(a), Json::Object(b)) => a
            .keys()
            .chain(b.keys())
            .find_map(|key| within(&key.escape_debug(), &expected[key], &found[key])),
        _ => Some(format!(
            ": expected {:.60}, found {:.60}",
            expected.to_string(),
            found.to_string()
        )),
    }
}
