//! The values that the reference decoders read, which share no code with savecheck.

use anyhow::{Context, Result, ensure};
use savecheck_codec::text::printable;
use savecheck_codec::{Data, Files};
use savecheck_fuzz::plain;
use savecheck_fuzz::reference::sav::{self, Content, at};
use savecheck_fuzz::reference::slot::lumps::{self, FIX_BITS, Lump, MANIFEST};
use savecheck_fuzz::reference::slot::{Slot, find, journal, manifest, shares};
use savecheck_fuzz::reference::{Node, reload, tag};
use serde_json::{Map, Value as Json, json};

use super::{Detail, entry, legacy_field, node, object, text};
use crate::conform::case::{Case, Format};

/// The first tag that the engine loads.
const FIRST_TAG: usize = 2;

/// The values of a case.
pub(in crate::conform) fn expected(case: &Case, detail: Detail) -> Result<Json> {
    let values = of_data(case.format, &case.data, detail);
    values.with_context(|| format!("the case {} has no values", printable(&case.name)))
}

pub(in crate::conform) fn of_data(format: Format, data: &Data, detail: Detail) -> Result<Json> {
    const UNSOUND: &str = "the reference decoder refuses it";
    match (format, data) {
        (Format::Tag, Data::File(file)) => Ok(of_tag(&tag::decode(file).context(UNSOUND)?)),
        (Format::Reload | Format::Rsav, Data::File(file)) => {
            Ok(of_tree(&reload::decode(file).context(UNSOUND)?))
        }
        (Format::Sav, Data::File(file)) => Ok(of_legacy_file(file, detail)),
        (Format::Slot, Data::Folder(folder)) => of_slot(&journal::settled(folder), detail),
        (_, Data::File(_)) => anyhow::bail!("it is a file, and not a folder"),
        (_, Data::Folder(_)) => anyhow::bail!("it is a folder, and not a file"),
    }
}

fn of_tag(save: &tag::Save) -> Json {
    let entries = save.entries.iter();
    let entries = entries.map(|each| entry(&each.key, &each.string, &each.integer));
    object("entries", entries.collect())
}

fn of_tree(root: &Node) -> Json {
    let each = |each: &Node| {
        let value = plain::to_value(&each.value);
        node(&each.name, value, each.children.len())
    };
    object("nodes", root.descendants().map(each).collect())
}

fn of_slot(files: &Files, detail: Detail) -> Result<Json> {
    let manifest = find(files, MANIFEST).and_then(reload::decode);
    let listed = manifest::listed(&manifest.context("it has no sound manifest")?);
    ensure!(listed.contains(FIX_BITS), "{FIX_BITS} is not listed");

    let mut other_lumps = Map::new();
    for name in listed {
        let bytes = find(files, &name).with_context(|| format!("{name} is missing"))?;
        if !lumps::kind(&name).is_some_and(Lump::is_share) {
            other_lumps.insert(name, text(bytes).into());
        }
    }
    // The reference takes for granted that the documents are sound.
    for (name, bytes) in files {
        let is_sound = lumps::table_of(name).is_none() || reload::read(bytes).is_some();
        ensure!(is_sound, "{name} is not a sound RELOAD document");
    }

    let mut tree = Slot::read(files).save;
    shares::put_achievements_last(&mut tree);
    let mut form = of_tree(&tree);
    if detail == Detail::Full {
        form["lumps"] = other_lumps.into();
    }
    Ok(form)
}

fn of_legacy_file(file: &[u8], detail: Detail) -> Json {
    let games = sav::slots(file).into_iter().filter(|slot| slot.is_game());
    let mut form = object("slots", games.map(of_legacy_game).collect());
    if detail == Detail::Full {
        let mut fields = Map::new();
        for field in sav::fields(file) {
            if !matches!(field.content, Content::Length | Content::Zeros) {
                fields.insert(field.path, legacy_field(plain::to_value(&field.value)));
            }
        }
        form["fields"] = fields.into();

        let mut empty_slots = Vec::new();
        for slot in sav::slots(file)
            .into_iter()
            .filter(|slot| slot.version() == 0)
        {
            empty_slots.push(json!({ "slot": slot.number, "globals": globals_of(slot) }));
        }
        form["empty_slots"] = empty_slots.into();
    }
    form
}

fn of_legacy_game(slot: sav::Slot<'_>) -> Json {
    let mut heroes = Vec::new();
    for party_slot in 0..at::PARTY_SLOTS {
        let hero = at::hero(party_slot);
        if slot.word(hero.id) > 0 {
            heroes.push(json!({
                "slot": party_slot,
                "id": slot.word(hero.id) - 1,
                "name": text(&slot.text(hero.name)),
                "level": slot.word(hero.level),
            }));
        }
    }
    let items = slot.items().into_iter();
    let inventory = items.map(|item| json!([item.slot, item.id, item.count]));

    let tags = (FIRST_TAG..at::FIRST_ONETIME_BIT).filter(|&tag| slot.bit(at::TAGS.start, tag));
    json!({
        "slot": slot.number,
        "map": slot.word(at::MAP),
        "gold": slot.number(at::GOLD),
        "heroes": heroes,
        "inventory": inventory.collect::<Json>(),
        "globals": globals_of(slot),
        "tags": tags.collect::<Json>(),
    })
}

fn globals_of(slot: sav::Slot<'_>) -> Json {
    slot.globals().into_iter().map(|pair| json!(pair)).collect()
}
