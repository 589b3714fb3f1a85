//! The methods that change a slot, against the reference.

use std::collections::BTreeMap;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::GlobalId;
use savecheck_codec::slot::{self, Fingerprints, GlobalNames};

use super::getters::has_the_values;
use super::same_files;
use crate::expect::same_items;
use crate::generate::edges::{self, I32};
use crate::generate::slot::{OddSlot, fingerprints, global_id, global_name};
use crate::plain;
use crate::reference::slot::lumps::{self, INTERPRETER, NAMES};
use crate::reference::slot::{Files, Slot, Subject, fixes, manifest, names, scripts_of, shares};
use crate::reference::state::State;
use crate::reference::{Node, Value, reload};

/// A slot, and calls of its methods.
#[derive(Debug)]
pub struct Calls {
    slot: Slot,
    calls: Vec<Call>,
}

#[derive(Debug)]
enum Call {
    /// Gives the known fix bits these values, and upgrades.
    Upgrade([bool; fixes::COUNT]),
    SetFixBit(usize, bool),
    SetGlobals(BTreeMap<i32, i32>),
    ExportGlobals(i32, i32, BTreeMap<i32, i32>),
    AddNames(Vec<(i32, String)>),
    /// Asks what has changed in a game with these fingerprints, and then records them.
    MeetGame(BTreeMap<Subject, u64>),
    StopScript(i64),
}

impl Arbitrary<'_> for Calls {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let OddSlot(slot) = u.arbitrary()?;
        let mut calls = edges::list(u, 2, |u| call(u, &slot))?;
        calls.push(Call::Upgrade(u.arbitrary()?));
        Ok(Self { slot, calls })
    }
}

fn call(u: &mut Unstructured<'_>, slot: &Slot) -> Result<Call> {
    let values = |u: &mut Unstructured<'_>| {
        let values = edges::list(u, 2, |u| Ok((global_id(u)?, edges::int(u, I32)? as i32)));
        values.map(BTreeMap::from_iter)
    };
    Ok(match u.int_in_range(0..=7)? {
        0 => Call::SetFixBit(edges::int(u, 0..=70)? as usize, u.arbitrary()?),
        1 => Call::SetGlobals(values(u)?),
        2 => {
            let mut ends = [global_id(u)?, global_id(u)?];
            ends.sort_unstable();
            Call::ExportGlobals(ends[0], ends[1], values(u)?)
        }
        3 | 4 => {
            let mut given: Vec<(i32, String)> = Vec::new();
            for (id, name) in edges::list(u, 3, |u| Ok((global_id(u)?, global_name(u)?)))? {
                if given.iter().all(|(other, _)| *other != id) {
                    given.push((id, name.into()));
                }
            }
            Call::AddNames(given)
        }
        5 | 6 => Call::MeetGame(fingerprints(u, slot)?.into_iter().collect()),
        _ => {
            let mut ids = vec![1];
            ids.extend(slot.dependencies().iter().map(|&(_, id)| id));
            Call::StopScript(*u.choose(&ids)?)
        }
    })
}

/// Each call changes exactly what it says. In the end the slot is written as the reference would.
pub fn follows_calls(case: &Calls) {
    let files = case.slot.write();
    let Ok(mut found) = slot::Slot::decode_lenient(&files) else {
        return;
    };
    let mut model = Slot::read(&files);
    shares::put_achievements_last(&mut model.save);
    for call in &case.calls {
        apply(call, &mut model, &mut found);
        has_the_values(&model, &found);
    }
    let written = found.encode().unwrap();
    adopt_name_tables(&mut model, &written);
    same_files("the slot", &model.write(), &written);
}

/// Takes over the name tables of a slot's files, since a change may leave unused names in a
/// table, or add names in any order.
pub(super) fn adopt_name_tables(model: &mut Slot, files: &Files) {
    model.names = Slot::read(files).names;
    for (name, bytes) in &mut model.lumps {
        if lumps::table_of(name).is_some()
            && let Some(document) = files.get(name).and_then(|bytes| reload::read(bytes))
        {
            *bytes = reload::encode_with_names(&reload::decode(bytes).unwrap(), &document.names);
        }
    }
}

fn apply(call: &Call, model: &mut Slot, found: &mut slot::Slot) {
    let by_id = |values: &BTreeMap<i32, i32>| {
        BTreeMap::from_iter(values.iter().map(|(&id, &value)| (GlobalId(id), value)))
    };
    match call {
        Call::Upgrade(bits) => {
            for (bit, &is_on) in bits.iter().enumerate() {
                apply(&Call::SetFixBit(bit, is_on), model, found);
            }
            fixes::upgrade(&mut model.fix_bits, &mut model.save);
            found.upgrade();
        }
        &Call::SetFixBit(bit, is_on) => {
            fixes::set(&mut model.fix_bits, bit, is_on);
            found.fix_bits.set(bit, is_on);
        }
        Call::SetGlobals(values) => {
            found.set_globals(&by_id(values)).unwrap();
            replace_globals(model, found, |id| values.contains_key(&id), values);
        }
        Call::ExportGlobals(first, last, values) => {
            let range = GlobalId(*first)..=GlobalId(*last);
            found.export_globals(range, by_id(values)).unwrap();
            replace_globals(model, found, |id| (*first..=*last).contains(&id), values);
        }
        Call::AddNames(given) => {
            let empty = reload::encode(&Node::new("names", Value::Null));
            model.lumps.entry(NAMES.into()).or_insert(empty);
            model.change(NAMES, |root| names::add(root, given));
            let given = given.iter().map(|(id, name)| (GlobalId(*id), &name[..]));
            found.add_global_names(&GlobalNames::new(given));
        }
        Call::MeetGame(game) => meet_game(game, model, found),
        &Call::StopScript(script) => {
            let stops = |node: &Node| node.is("thread") && scripts_of(node).any(|id| id == script);
            model.change(INTERPRETER, |root| {
                root.children.retain(|node| !stops(node))
            });
            if let Some(interpreter) = &mut found.interpreter {
                interpreter.stop_scripts(|id| id == script);
            }
        }
    }
}

/// Holds a slot whose globals have been replaced to the model, which then takes over its tree.
/// Where the new nodes go is a matter for the oracles of RSAV.
pub(super) fn replace_globals(
    model: &mut Slot,
    found: &slot::Slot,
    is_replaced: impl Fn(i32) -> bool,
    values: &BTreeMap<i32, i32>,
) {
    let mut expected = State::of(&model.save).globals;
    expected.retain(|&id, _| !is_replaced(id));
    expected.extend(
        values
            .iter()
            .filter(|&(&id, &value)| is_replaced(id) && value != 0),
    );
    model.save = plain::tree(&found.save.tree);
    same_items("the globals", expected, State::of(&model.save).globals);
    model.unbind(is_replaced);
}

fn meet_game(game: &BTreeMap<Subject, u64>, model: &mut Slot, found: &mut slot::Slot) {
    use slot::Subject::{Hero, Map, Script, Shop};
    let mut hashes = Fingerprints::new();
    let mut changed = Vec::new();
    let recorded = manifest::fingerprints(&model.manifest);
    let dependencies = model.dependencies();
    for (name, subject) in manifest::SUBJECTS
        .into_iter()
        .zip([Shop, Hero, Map, Script])
    {
        let own = game.iter().filter(|((of, _), _)| *of == name);
        hashes.extend(own.map(|(&(_, id), &hash)| ((subject, id), hash)));
        for one in dependencies.iter().filter(|(of, _)| *of == name) {
            if recorded
                .get(one)
                .is_some_and(|old| game.get(one) != Some(old))
            {
                changed.push((subject, one.1));
            }
        }
    }
    let reported = found.changed_in(&hashes).into_iter();
    same_items(
        "what has changed",
        changed,
        reported.map(|one| (one.subject, one.id)),
    );

    let mut needed = game.clone();
    needed.retain(|subject, _| dependencies.contains(subject));
    manifest::set_fingerprints(&mut model.manifest, &needed);
    let before = found.manifest.clone();
    found.record_fingerprints(&hashes);
    assert_eq!(
        before == found.manifest,
        recorded == needed,
        "equal manifests"
    );
}
