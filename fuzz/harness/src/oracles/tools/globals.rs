//! `globals import` and `globals export`, against a plain model.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::{Contents, GlobalId};
use savecheck_ops::{Style, globals};
use serde_json::json;

use super::edits::{agree, assert_lines, assert_rewritten};
use super::model::{Lumps, Model};
use super::names::{self, GLOBAL_NAMES};
use super::samples::{Sample, global_id};
use crate::generate::edges::{self, I32, one_in};
use crate::oracles::promises::is_sound;
use crate::reference::state::State;
use crate::reference::tools::globals::{
    GlobalNames, LAST_GLOBAL, Speller, add_names, bindings, id_of,
};
use crate::reference::tools::shown::printable;
use crate::reference::tools::{Outcome, Refusal, require, tree, typed};
use crate::reference::{Node, Value};

/// A `globals import`.
#[derive(Debug)]
pub struct Import {
    wanted: Vec<String>,
    range: Option<RangeInclusive<i64>>,
    names: GlobalNames,
    is_json: bool,
    sample: Sample,
}

/// A `globals export`.
#[derive(Debug)]
pub struct Export {
    copied: BTreeMap<i64, i32>,
    assignments: Vec<String>,
    range: Option<RangeInclusive<i64>>,
    names: GlobalNames,
    sample: Sample,
}

/// A global as a user may name it.
fn spelling(u: &mut Unstructured<'_>) -> Result<String> {
    const ODD: [&str; 8] = [
        "-1",
        "50000",
        "50001",
        " 7 ",
        "+3",
        "BOSSCOUNT",
        " p e t",
        "\u{1b}",
    ];
    Ok(match u.int_in_range(0..=9)? {
        0..=6 => global_id(u)?.to_string(),
        7 | 8 => u.choose(&GLOBAL_NAMES)?.to_string(),
        _ => u.choose(&ODD)?.to_string(),
    })
}

fn assignment(u: &mut Unstructured<'_>) -> Result<String> {
    const ODD: [&str; 7] = ["=0", "= 5 ", "=+5", "=2147483648", "=1.0", "=", ""];
    let global = spelling(u)?;
    if one_in(u, 6)? {
        return Ok(global + u.choose(&ODD)?);
    }
    Ok(format!("{global}={}", edges::int(u, I32)?))
}

fn range(u: &mut Unstructured<'_>) -> Result<Option<RangeInclusive<i64>>> {
    let ends = [global_id(u)?, global_id(u)?];
    Ok(match u.int_in_range(0..=15)? {
        0..=7 => None,
        8..=13 => Some(ends[0].min(ends[1])..=ends[0].max(ends[1])),
        14 => Some(ends[0]..=ends[1]),
        _ => Some(u.int_in_range(-1..=0)?..=LAST_GLOBAL + u.int_in_range(0..=1)?),
    })
}

impl Arbitrary<'_> for Import {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        Ok(Self {
            wanted: edges::list(u, 1, spelling)?,
            range: range(u)?,
            names: names::some_globals(u)?,
            is_json: u.arbitrary()?,
            sample: Sample::with_globals(u)?,
        })
    }
}

impl Arbitrary<'_> for Export {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let copy = |u: &mut Unstructured<'_>| Ok((global_id(u)?, edges::int(u, I32)? as i32));
        let mut copied: BTreeMap<_, _> = edges::list(u, 1, copy)?.into_iter().collect();
        // About as many as an account lists.
        if one_in(u, 32)? {
            let count = *u.choose(&[19, 20, 21, 1001])?;
            copied.extend((100..100 + count).map(|id| (id, 1)));
        }
        Ok(Self {
            copied,
            assignments: edges::list(u, 1, assignment)?,
            range: range(u)?,
            names: names::some_globals(u)?,
            sample: Sample::with_globals(u)?,
        })
    }
}

fn typed_range(range: &Option<RangeInclusive<i64>>) -> Option<RangeInclusive<GlobalId>> {
    let range = range.as_ref()?;
    Some(GlobalId(*range.start() as i32)..=GlobalId(*range.end() as i32))
}

/// The state of a save that holds one and has no error.
pub(super) fn sound_state(model: &Model, contents: &Contents) -> Outcome<(Node, Lumps)> {
    let state = model.state().ok_or(Refusal::Usage)?;
    if !is_sound(&contents.check()) {
        return Err(Refusal::Damaged);
    }
    Ok(state)
}

/// `globals import` prints the globals that were asked for, with their names and their objects.
pub fn imports_globals(case: &Import) {
    let contents = case.sample.contents();
    let import = globals::Import {
        wanted: &case.wanted,
        range: typed_range(&case.range),
        names: &names::of_globals(&case.names),
        legacy_slot: None,
        style: if case.is_json {
            Style::Json
        } else {
            Style::Human
        },
    };
    let mut output = Vec::new();
    let found = globals::import(&contents, &import, &mut output);
    let state = sound_state(&case.sample.model, &contents);
    let expected = state.and_then(|(root, lumps)| imported_lines(case, &root, lumps));
    if let Some((lines, hints)) = agree(&case.wanted, expected, found) {
        assert_lines("the globals", &lines, &output);
        assert!(hints.is_empty(), "{hints:?}");
    }
}

fn imported_lines(case: &Import, root: &Node, mut lumps: Lumps) -> Outcome<Vec<String>> {
    add_names(&mut lumps.names, &case.names);
    let ints = State::of(root).globals;
    let objects = lumps.objects.unwrap_or_default();
    let bindings = bindings(&objects);
    let wanted = case.wanted.iter().map(|text| id_of(text, &lumps.names));
    let mut ids = wanted.collect::<Outcome<Vec<_>>>()?;
    if ids.is_empty() {
        let mut in_use: BTreeSet<_> = ints.keys().map(|&id| i64::from(id)).collect();
        in_use.extend(bindings.keys());
        in_use.retain(|id| case.range.as_ref().is_none_or(|range| range.contains(id)));
        ids.extend(in_use);
    }

    let mut speller = Speller::new(&objects);
    let mut lines = Vec::new();
    for id in ids {
        let name = lumps.names.iter().find(|(named, _)| *named == id);
        let name = name.map(|(_, name)| name.as_str());
        let object = bindings.get(&id).copied();
        let value = match object {
            Some(object) => speller.object(object, 0),
            None => ints.get(&(id as i32)).unwrap_or(&0).to_string(),
        };
        lines.push(if case.is_json {
            json_line(id, name, object, &value)
        } else if case.wanted.len() == 1 {
            let string = object.and_then(|object| speller.string(object));
            string.map_or(value, |string| string.bare())
        } else {
            let name = name.map_or(String::new(), |name| format!(" ({})", printable(name)));
            format!("global {id}{name} = {value}")
        });
    }
    Ok(lines)
}

fn json_line(id: i64, name: Option<&str>, object: Option<i64>, value: &str) -> String {
    let name = json!(name).to_string();
    let name = name.replace('<', "\\u003c").replace('\u{9b}', "\\u009b");
    let object = object.map_or(String::new(), |object| format!(",\"object\":{object}"));
    format!("{{\"id\":{id},\"name\":{name}{object},\"value\":{value}}}")
}

/// `globals export` writes the globals and their names, and leaves the rest of the save alone.
pub fn exports_globals(case: &Export) {
    let model = &case.sample.model;
    let contents = case.sample.contents();
    let copied = case.copied.iter();
    let export = globals::Export {
        copied: &copied
            .map(|(&id, &value)| (GlobalId(id as i32), value))
            .collect(),
        assignments: &case.assignments,
        range: typed_range(&case.range),
        names: &names::of_globals(&case.names),
    };
    let found = globals::export(&contents, &export);
    let expected = exported(case).map(|model| (model, Vec::new()));
    assert_rewritten(
        &case.assignments,
        &contents,
        &model.sections(),
        expected,
        found,
    );
    assert_blanks(model);
}

fn exported(case: &Export) -> Outcome<Model> {
    let (mut root, mut lumps) = case.sample.model.state().ok_or(Refusal::Usage)?;
    add_names(&mut lumps.names, &case.names);
    let range = case.range.clone().unwrap_or(0..=LAST_GLOBAL);
    require(0 <= *range.start() && !range.is_empty() && *range.end() <= LAST_GLOBAL)?;
    let mut values = case.copied.clone();
    values.retain(|id, _| range.contains(id));
    for assignment in &case.assignments {
        let (global, value) = assignment.rsplit_once('=').ok_or(Refusal::Usage)?;
        let id = id_of(global, &lumps.names)?;
        require(range.contains(&id))?;
        values.insert(id, typed::number(value.trim())?);
    }

    let is_replaced = |node: &Node| {
        let id = node.value.as_int().unwrap_or(0);
        let is_cleared = case.range.is_some() && range.contains(&id);
        node.is("global") && (is_cleared || values.contains_key(&id))
    };
    if let Some(objects) = &mut lumps.objects {
        objects.children.retain(|node| !is_replaced(node));
    }
    let globals = tree::reach(&mut root, "script/globals")?;
    globals.children.retain(|node| !is_replaced(node));
    for (&id, &value) in values.iter().filter(|(_, value)| **value != 0) {
        globals.add("global", id).add("int", i64::from(value));
    }
    Ok(match case.sample.model {
        Model::Slot(..) => Model::Slot(root, lumps),
        _ => Model::Rsav(root),
    })
}

/// `set` can start a TAG save, and `globals export` an RSAV file or a slot. Each is then empty.
fn assert_blanks(model: &Model) {
    let mut root = Node::new("rsav", Value::Null);
    root.ensure("script/globals");
    let for_edits = savecheck_ops::edit::blank(model.format());
    let for_globals = globals::blank(model.format()).ok();
    let (blank, found, other) = match model {
        Model::Tag(_) => (Model::Tag(Default::default()), for_edits, for_globals),
        Model::Reload(_) => return assert_eq!(for_edits.or(for_globals), None),
        Model::Rsav(_) => (Model::Rsav(root), for_globals, for_edits),
        Model::Slot(..) => (Model::Slot(root, Lumps::default()), for_globals, for_edits),
    };
    blank.assert_held_by(&found.expect("a blank save"));
    assert_eq!(other, None);
}
