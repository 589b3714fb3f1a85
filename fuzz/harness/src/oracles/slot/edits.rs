//! `set` and `unset` on a slot: on the lumps that are not shares, and on the state beside them.

use std::collections::BTreeMap;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::{Data, slot};
use savecheck_ops::edit;

use super::calls::{adopt_name_tables, replace_globals};
use super::tools::{as_typed, assert_diff, respelt, text_of, values};
use super::verdict::Verdict;
use super::{contents_of, same_files};
use crate::expect::same_bytes;
use crate::generate::edges::{self, I32, one_in};
use crate::generate::slot::{SoundSlot, global_id};
use crate::generate::usual_value;
use crate::reference::paths::locate;
use crate::reference::slot::lumps::{self, FIX_BITS, MANIFEST, NAMES, README, VERSION};
use crate::reference::slot::{Files, Slot, key};
use crate::reference::state::State;
use crate::reference::table::Kind;
use crate::reference::{Node, Value};

/// A sound slot, and edits that are made as one change.
#[derive(Debug)]
pub struct Edited {
    slot: Slot,
    /// Whether the files have their names in upper case.
    is_upper_case: bool,
    /// A global of the state, and the integer that it is given.
    global: Option<(i32, i32)>,
    edits: Vec<Edit>,
    /// Whether `--string` is given, which the version refuses.
    wants_text: bool,
}

#[derive(Debug)]
struct Edit {
    path: String,
    /// `None` for `unset`.
    text: Option<String>,
    effect: Effect,
}

/// What the manual says that an edit does to a lump.
#[derive(Debug)]
enum Effect {
    Refusal,
    Version(u32),
    Removal(String),
    /// The node at the end of a route gets a value, or with none is removed.
    Node(String, Vec<usize>, Option<Value>),
    /// A global that has no name gets one.
    NewName(i32, String),
}

impl Effect {
    fn apply(&self, slot: &mut Slot) {
        match self {
            Self::Refusal => {}
            Self::Version(version) => {
                _ = slot
                    .lumps
                    .insert(VERSION.into(), version.to_le_bytes().into());
            }
            Self::Removal(lump) => _ = slot.lumps.remove(lump),
            Self::Node(lump, route, Some(value)) => {
                slot.change(lump, |root| root.descend_mut(route).value = value.clone());
            }
            Self::Node(lump, route, None) => slot.change(lump, |root| {
                let (&last, above) = route.split_last().unwrap();
                root.descend_mut(above).children.remove(last);
            }),
            Self::NewName(id, name) => slot.change(NAMES, |root| {
                let id = i64::from(*id);
                let at = root
                    .children
                    .iter()
                    .take_while(|other| key(other) < id)
                    .count();
                let global = root.children.insert_mut(at, Node::new("global", id));
                global.add("name", name.as_str());
            }),
        }
    }
}

impl Arbitrary<'_> for Edited {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let SoundSlot(slot) = u.arbitrary()?;
        let mut model = slot.clone();
        let mut global = None;
        if one_in(u, 3)? {
            let id = global_id(u)?;
            global = Some((id, edges::int(u, I32)? as i32));
            model.unbind(|other| other == id);
        }
        let mut edits = Vec::new();
        for _ in 0..u.int_in_range(usize::from(global.is_none())..=3)? {
            let mut edit = next_edit(u, &model)?;
            edit.effect.apply(&mut model);
            edit.path = as_typed(u, &edit.path)?;
            edits.push(edit);
        }
        let sets_the_version = edits
            .iter()
            .any(|edit| matches!(edit.effect, Effect::Version(_)));
        Ok(Self {
            wants_text: sets_the_version && one_in(u, 8)?,
            slot,
            is_upper_case: one_in(u, 4)?,
            global,
            edits,
        })
    }
}

fn next_edit(u: &mut Unstructured<'_>, slot: &Slot) -> Result<Edit> {
    let edit = |path: &str, text: Option<&str>, effect| Edit {
        path: path.into(),
        text: text.map(String::from),
        effect,
    };
    let names = Vec::from_iter(slot.lumps.keys());
    let lump = if names.is_empty() {
        VERSION
    } else {
        u.choose(&names)?
    };
    Ok(match u.int_in_range(0..=15)? {
        0..=7 if let Some(edit) = edit_of_a_node(u, slot, lump)? => edit,
        8 | 9 if let Some(root) = slot.document(NAMES) => {
            let mut id = global_id(u)?;
            while root
                .children
                .iter()
                .any(|other| key(other) == i64::from(id))
            {
                id = (id + 1) % 50_000;
            }
            let path = format!("{NAMES}/global[{id}]/name");
            edit(&path, Some("new"), Effect::NewName(id, "new".into()))
        }
        10 | 11 if !names.is_empty() => edit(lump, None, Effect::Removal(lump.into())),
        12 => {
            let (path, text) = *u.choose(&[
                (MANIFEST, None),
                ("manifest.bin/version", Some("1")),
                ("manifest.bin/fingerprints", None),
                (FIX_BITS, None),
                (FIX_BITS, Some("07")),
                (README, None),
                ("version.bin/x", Some("1")),
                ("map77_t.bin", Some("1")),
                ("state.bin", None),
                (NAMES, Some("1")),
            ])?;
            edit(path, text, Effect::Refusal)
        }
        13 if !slot.lumps.contains_key(NAMES) => {
            let (path, text) =
                *u.choose(&[(NAMES, None), ("names.bin/global[1]/name", Some("a"))])?;
            edit(path, text, Effect::Refusal)
        }
        _ => {
            let version = edges::int(u, -1..=1 << 32)?;
            let effect = version.try_into().map_or(Effect::Refusal, Effect::Version);
            edit(VERSION, Some(&version.to_string()), effect)
        }
    })
}

/// Sets or removes a node that is there. `None` if the lump has no nodes.
fn edit_of_a_node(u: &mut Unstructured<'_>, slot: &Slot, lump: &str) -> Result<Option<Edit>> {
    let table = lumps::table_of(lump);
    let root = table.and_then(|_| slot.document(lump));
    let Some(root) = root.filter(|root| !root.children.is_empty()) else {
        return Ok(None);
    };
    let located = locate(&root, table);
    let target = u.choose(&located[1..])?;
    let row = target.row.unwrap();
    let mut value = None;
    if matches!(row.kind, Kind::Int | Kind::Text | Kind::Blob) && !one_in(u, 4)? {
        value = Some(usual_value(u, row)?);
    }
    let text = |value| text_of(value, row.kind == Kind::Blob);
    Ok(Some(Edit {
        path: format!("{lump}/{}", target.path),
        text: value.as_ref().and_then(text),
        effect: Effect::Node(lump.into(), target.route.clone(), value),
    }))
}

/// Edits give the files of the edited model and a manifest for them, or are refused as a whole if
/// one is not allowed or the result would have an error.
pub fn follows_edits(case: &Edited) {
    let before = case.slot.write();
    let given = respelt(&before, case.is_upper_case);
    let mut model = case.slot.clone();
    let mut typed = Vec::new();
    if let Some((id, value)) = case.global {
        typed.push((
            format!("script/globals/global[{id}]/int"),
            Some(value.to_string()),
        ));
        model.unbind(|other| other == id);
    }
    for edit in &case.edits {
        typed.push((edit.path.clone(), edit.text.clone()));
        edit.effect.apply(&mut model);
    }
    // The global's edit comes first or last, unless another has to see what it has done.
    let is_about_objects = |edit: &Edit| edit.path.to_ascii_lowercase().starts_with(lumps::OBJECTS);
    if case.global.is_some_and(|(_, value)| value % 2 != 0)
        && !case.edits.iter().any(is_about_objects)
    {
        typed.rotate_left(1);
    }
    let is_forbidden = case
        .edits
        .iter()
        .any(|edit| matches!(edit.effect, Effect::Refusal));
    let is_refused =
        is_forbidden || case.wants_text || Verdict::of(&model.write()).unwrap().has_error;

    let edits = typed.iter().map(|(path, text)| edit::Edit {
        path,
        value: text.as_deref(),
    });
    let old = contents_of(&given);
    let options = edit::Options {
        string: case.wants_text,
        legacy_slot: None,
    };
    let result = edit::apply(&old, &Vec::from_iter(edits), options);
    let new = match result {
        Ok(rewritten) if !is_refused => rewritten.contents,
        Ok(_) => panic!("expected a refusal"),
        Err(error) => return assert!(is_refused, "refused: {error}"),
    };
    let Data::Folder(found) = &new.data else {
        panic!("a slot has become a file");
    };
    let decoded = slot::Slot::decode(found).unwrap();
    if let Some((id, value)) = case.global {
        let given = BTreeMap::from([(id, value)]);
        replace_globals(&mut model, &decoded, |other| other == id, &given);
    }
    // Edits that change no value leave the files as they are.
    let is_same_state = State::of(&model.save) == State::of(&case.slot.save);
    if *found == given && is_same_state && values(&before) == values(&model.write()) {
        return;
    }
    adopt_name_tables(&mut model, found);
    same_files("the edited slot", &model.write(), found);
    leaves_the_rest_alone(case, &before, found);
    if case.global.is_none() {
        assert_diff((&old, &before), (&new, found));
    }
}

/// A file that no edit is about keeps its bytes. That goes for the README too, since someone may
/// have written in it.
fn leaves_the_rest_alone(case: &Edited, before: &Files, after: &Files) {
    for (name, bytes) in before {
        let is_about_it = |edit: &Edit| edit.path.to_ascii_lowercase().starts_with(name);
        let holds_globals = ["globals.bin", lumps::OBJECTS].contains(&&name[..]);
        let is_edited =
            case.edits.iter().any(is_about_it) || case.global.is_some() && holds_globals;
        if !is_edited && name != MANIFEST {
            same_bytes(name, bytes, &after[name]);
        }
    }
}
