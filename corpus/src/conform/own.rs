//! savecheck's own codec as a program under test.

use std::fs;

use anyhow::{Context, Result};
use savecheck_codec::field::Role;
use savecheck_codec::reload::{NodeId, Tree, TreeNode};
use savecheck_codec::rsav::Save;
use savecheck_codec::text::latin1;
use savecheck_codec::{Contents, Files, Value, convert, sav, slot, tag};
use serde_json::{Map, Value as Json, json};

use super::case::Format;
use super::disk;
use super::form::{Detail, entry, legacy_field, node, object, text};
use super::program::{Answer, Mode, Program, Question};

/// Answers with savecheck's codec, as any other program would.
#[derive(Debug)]
pub struct Savecheck;

impl Program for Savecheck {
    fn ask(&self, question: Question<'_>) -> Result<Answer> {
        Ok(answer(question).into())
    }
}

fn answer(question: Question<'_>) -> Result<Vec<u8>> {
    if question.mode == Mode::Encode {
        let form = serde_json::from_slice(&fs::read(question.input)?)?;
        return encode(&form, question);
    }
    let contents = savecheck_store::read(question.input, Some(question.format.in_savecheck()))?;
    contents.check().require_sound()?;
    if question.mode == Mode::Verdict {
        return Ok(Vec::new());
    }
    Ok(serde_json::to_vec(&decode(&contents, question)?)?)
}

fn decode(contents: &Contents, question: Question<'_>) -> Result<Json> {
    let bytes = contents.bytes(None);
    let is_full = question.detail == Detail::Full;
    match question.format {
        Format::Tag => {
            let document = tag::decode(bytes).into_result()?;
            let entries = document.entries();
            let entries = entries.map(|it| entry(it.key, it.string, &it.integer.to_string()));
            Ok(object("entries", entries.collect()))
        }
        Format::Reload | Format::Rsav => Ok(nodes(&Tree::decode(bytes)?)),
        Format::Sav => {
            let games = sav::slots(bytes).filter(|slot| slot.kind() == sav::SlotKind::Game);
            let mut form = object("slots", games.map(legacy_game).collect::<Result<_>>()?);
            if is_full {
                form["fields"] = legacy_fields(contents);
                form["empty_slots"] = empty_slots(bytes);
            }
            Ok(form)
        }
        Format::Slot => {
            let mut form = nodes(&savecheck_ops::state::read(contents, None)?.save.tree);
            if is_full {
                form["lumps"] = other_lumps(contents);
            }
            Ok(form)
        }
    }
}

fn nodes(tree: &Tree) -> Json {
    let each = |each: TreeNode<'_>| node(each.name(), each.value(), each.children().count());
    object("nodes", tree.root().descendants().map(each).collect())
}

fn other_lumps(contents: &Contents) -> Json {
    let mut lumps = Map::new();
    for part in contents.parts() {
        let name = part.name.unwrap_or_default().to_ascii_lowercase();
        let lump = slot::LUMPS.iter().find(|lump| lump.name == name);
        let is_share = lump.is_some_and(|lump| matches!(lump.content, slot::Content::Share));
        if !is_share && name != slot::MANIFEST && !name.eq_ignore_ascii_case(slot::README) {
            lumps.insert(name, text(part.bytes).into());
        }
    }
    lumps.into()
}

fn legacy_fields(contents: &Contents) -> Json {
    let mut fields = Map::new();
    for part in contents.parts() {
        part.fields(&mut |field| {
            if field.role == Role::Data {
                fields.insert(field.path.to_owned(), legacy_field(field.value));
            }
        });
    }
    fields.into()
}

fn empty_slots(file: &[u8]) -> Json {
    let empty = sav::slots(file).filter(|slot| slot.version() == 0);
    let form = |slot: sav::LegacySlot<'_>| {
        let save = convert::globals_from_legacy(slot).save;
        json!({ "slot": slot.index, "globals": globals_of(&save) })
    };
    empty.map(form).collect()
}

fn globals_of(save: &Save) -> Json {
    let globals = save.globals().into_iter();
    globals.map(|(id, value)| json!([id.0, value])).collect()
}

fn legacy_game(slot: sav::LegacySlot<'_>) -> Result<Json> {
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

    Ok(json!({
        "slot": slot.index,
        "map": save.location().map.0,
        "gold": save.gold(),
        "heroes": heroes.collect::<Json>(),
        "inventory": inventory.collect::<Json>(),
        "globals": globals_of(&save),
        "tags": save.tags().map(|tag| tag.0).collect::<Json>(),
    }))
}

fn encode(form: &Json, question: Question<'_>) -> Result<Vec<u8>> {
    match question.format {
        Format::Tag => encode_entries(form),
        Format::Reload | Format::Rsav => Ok(tree_of(form)?.encode()?),
        Format::Sav => anyhow::bail!("a legacy file has no encode mode"),
        Format::Slot => {
            disk::write(question.output, &encode_slot(form)?.into())?;
            Ok(Vec::new())
        }
    }
}

fn bytes_of(string: &Json) -> Result<Vec<u8>> {
    Ok(latin1(string.as_str().context("a string is missing")?)?)
}

fn encode_entries(form: &Json) -> Result<Vec<u8>> {
    let mut dictionary = tag::Dictionary::default();
    for each in form["entries"].as_array().context("it has no entries")? {
        dictionary.push(tag::Entry {
            key: &bytes_of(&each["key"])?,
            string: &bytes_of(&each["string"])?,
            integer: each["int"].as_str().unwrap_or_default().parse()?,
        })?;
    }
    Ok(dictionary.encode()?)
}

fn encode_slot(form: &Json) -> Result<Files> {
    let save = Save::decode_lenient(&tree_of(form)?.encode()?)?;
    let mut slot = slot::Slot::new(save);
    let mut known_lumps = Files::new();
    for (name, bytes) in form["lumps"].as_object().into_iter().flatten() {
        let is_known = slot::LumpSet::of(&Files::new()).has(name);
        let lumps = if is_known {
            &mut known_lumps
        } else {
            &mut slot.unknown_lumps
        };
        lumps.insert(name.clone(), bytes_of(bytes)?);
    }
    // The model would write the known lumps anew, and the form asks for their very bytes.
    let mut files = slot.encode()?;
    files.extend(known_lumps);
    slot::reseal(&mut files)?;
    Ok(files)
}

fn tree_of(form: &Json) -> Result<Tree> {
    let nodes = form["nodes"].as_array().context("it has no nodes")?;
    let mut tree = Tree::new(bytes_of(&form["nodes"][0]["name"])?);
    // The parent of each node that is still to come, with that of the next one last.
    let mut parents: Vec<NodeId> = Vec::new();
    for each in nodes {
        let id = match parents.pop() {
            Some(parent) => tree.append(parent, bytes_of(&each["name"])?, Value::Null),
            None => tree.root().id(),
        };
        if let Some(int) = each["int"].as_str() {
            tree.set_value(id, int.parse::<i64>()?);
        } else if let Some(bits) = each["float"].as_str() {
            let float = f64::from_bits(u64::from_str_radix(bits, 16)?);
            tree.set_value(id, Value::Float(float));
        } else if each["string"].is_string() {
            tree.set_value(id, &bytes_of(&each["string"])?[..]);
        }
        let children = each["children"].as_u64().context("a count is missing")?;
        parents.extend((0..children).map(|_| id));
    }
    Ok(tree)
}
