//! `get` and `diff` on the lumps that are not shares.

use std::collections::BTreeMap;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::{Contents, rsav};
use savecheck_ops::{Datum, Error, diff, edit};

use super::contents_of;
use crate::expect::same_items;
use crate::generate::edges::{self, one_in};
use crate::generate::slot::{Care, SoundSlot, around, in_any_case};
use crate::reference::paths::{Located, escape, locate};
use crate::reference::slot::lumps::{self, FIX_BITS, MANIFEST, NAMES, README, VERSION};
use crate::reference::slot::{Files, Slot, fixes};
use crate::reference::table::Kind;
use crate::reference::{Value, reload};

/// What is at one path of a lump.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Entry {
    value: Value,
    is_blob: bool,
    /// Whether it has no value beyond what its path says, and is no flag.
    is_holder: bool,
    has_children: bool,
}

impl Entry {
    fn of_node(one: &Located<'_>) -> Self {
        let kind = one.row.map_or(Kind::Any, |row| row.kind);
        let value = one.node.value.clone();
        let has_children = !one.node.children.is_empty();
        Self {
            is_holder: matches!(kind, Kind::Container | Kind::Key)
                || value == Value::Null && has_children,
            value,
            is_blob: kind == Kind::Blob,
            has_children,
        }
    }

    fn of_file(name: &str, bytes: &[u8]) -> Self {
        Self {
            value: lumps::value_of(name, bytes),
            is_blob: name != README,
            is_holder: false,
            has_children: false,
        }
    }
}

/// A value as `get` prints it and `set` takes it; `None` for a float, which has several spellings.
pub(super) fn text_of(value: &Value, is_blob: bool) -> Option<String> {
    Some(match value {
        Value::Null => "true".into(),
        Value::Int(int) => int.to_string(),
        Value::Float(_) => return None,
        Value::Bytes(bytes) if is_blob => bytes.iter().map(|b| format!("{b:02x}")).collect(),
        Value::Bytes(bytes) => escape(bytes, b""),
    })
}

/// A path with its lump's name in any letter case.
pub(super) fn as_typed(u: &mut Unstructured<'_>, path: &str) -> Result<String> {
    let (lump, inside) = path.split_at(path.find('/').unwrap_or(path.len()));
    Ok(in_any_case(u, lump)? + inside)
}

/// Each path into a lump that is no share, in the order of the files and their nodes.
fn entries(files: &Files) -> Vec<(String, Entry)> {
    let mut entries = Vec::new();
    for (name, bytes) in files {
        match lumps::kind(name) {
            Some(lump) if lump.is_share() => {}
            Some(lump) if lump.table().is_some() => {
                for one in locate(&reload::decode(bytes).expect(name), lump.table()) {
                    let path = format!("{name}/{}", one.path);
                    entries.push((path.trim_end_matches('/').into(), Entry::of_node(&one)));
                }
            }
            _ => entries.push((name.clone(), Entry::of_file(name, bytes))),
        }
    }
    entries
}

/// The entries that `diff` compares: those that do not follow from the rest of the slot.
fn compared(files: &Files) -> BTreeMap<String, Entry> {
    let is_compared = |(path, entry): &(String, Entry)| match path.split_once('/') {
        Some((MANIFEST, inside)) => inside.starts_with("fingerprints"),
        None if path == FIX_BITS => fixes::first_unknown(entry.value.as_bytes().unwrap()).is_some(),
        _ => path != README,
    };
    entries(files).into_iter().filter(is_compared).collect()
}

/// The compared entries of the lumps that hold any value at all.
pub(super) fn values(files: &Files) -> BTreeMap<String, Entry> {
    let lump_of = |path: &str| path.split('/').next().map(String::from);
    let mut entries = compared(files);
    let valued = entries.iter().filter(|(_, entry)| !entry.is_holder);
    let lumps = Vec::from_iter(valued.map(|(path, _)| lump_of(path)));
    entries.retain(|path, _| lumps.contains(&lump_of(path)));
    entries
}

/// A path, with its old and its new value.
type Change = (String, [Option<Value>; 2]);

/// `diff` lists exactly what differs between the entries of two saves whose state is the same.
pub(super) fn assert_diff(old: (&Contents, &Files), new: (&Contents, &Files)) {
    let entries = [old.1, new.1].map(compared);
    let mut expected: Vec<Change> = Vec::new();
    for path in entries.iter().flat_map(BTreeMap::keys) {
        let sides = entries.each_ref().map(|all| all.get(path));
        let is_change = match sides {
            [Some(old), Some(new)] => old.value != new.value,
            // The children of a node that only holds them say all that there is to say.
            [Some(one), _] | [_, Some(one)] => !(one.is_holder && one.has_children),
            [None, None] => false,
        };
        if is_change {
            expected.push((path.clone(), sides.map(|side| Some(side?.value.clone()))));
        }
    }
    expected.sort();
    expected.dedup();

    let mut found: Vec<Change> = Vec::new();
    for change in diff::changes(old.0, new.0, None).unwrap() {
        let sides = [change.old, change.new].map(|side| side.map(value_of));
        found.push((change.path.into(), sides));
    }
    found.sort();
    same_items("the changes", expected, found);
}

fn value_of(datum: Datum<'_>) -> Value {
    match datum {
        Datum::Present => Value::Null,
        Datum::Int(int) => int.into(),
        Datum::Float(float) => float.into(),
        Datum::Text(bytes) | Datum::Blob(bytes) => bytes[..].into(),
        other => panic!("{other:?} in a lump that is no share"),
    }
}

/// Two sound slots with one state, and what to ask of the first.
#[derive(Debug)]
pub struct TwoSlots {
    old: Slot,
    new: Slot,
    /// Whether the files of the first have their names in upper case.
    is_upper_case: bool,
    questions: Vec<Question>,
}

#[derive(Debug)]
struct Question {
    /// As it is typed: a lump's name may be in any letter case.
    path: String,
    wants_text: bool,
}

impl Arbitrary<'_> for TwoSlots {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let SoundSlot(old) = u.arbitrary()?;
        let mut paths = Vec::from_iter(entries(&old.write()).into_iter().map(|(path, _)| path));
        // The manifest's list would crowd out all else.
        paths.retain(|path| !path.starts_with("manifest.bin/lumps/lump#"));
        let perhaps_absent = [
            VERSION,
            NAMES,
            "version.bin/x",
            "map10_t.bin",
            "version.bin#2",
        ];
        paths.extend(perhaps_absent.map(String::from));
        let questions = edges::list(u, 2, |u| {
            let path = u.choose(&paths)?;
            Ok(Question {
                path: as_typed(u, path)?,
                wants_text: !path.contains('/') && one_in(u, 4)?,
            })
        })?;
        let is_upper_case = one_in(u, 4)?;
        let new = around(u, old.save.clone(), Care::Full)?;
        Ok(Self {
            old,
            new,
            is_upper_case,
            questions,
        })
    }
}

/// A folder whose names are in upper case, if that is asked for.
pub(super) fn respelt(files: &Files, is_upper_case: bool) -> Files {
    let respell = |(name, bytes): (&String, &Vec<u8>)| (name.to_ascii_uppercase(), bytes.clone());
    if is_upper_case {
        files.iter().map(respell).collect()
    } else {
        files.clone()
    }
}

/// `get` prints what is at a path, and `diff` lists exactly what differs, also against RSAV.
pub fn compares_and_gets(case: &TwoSlots) {
    let old_files = case.old.write();
    let new_files = case.new.write();
    let old = contents_of(&respelt(&old_files, case.is_upper_case));
    assert_diff((&old, &old_files), (&contents_of(&new_files), &new_files));
    let rsav = Contents::new(&rsav::FORMAT, case.old.rsav());
    assert_diff((&rsav, &Files::new()), (&old, &old_files));

    let entries = entries(&old_files);
    for question in &case.questions {
        answers(&old, &entries, question);
    }
}

fn answers(contents: &Contents, entries: &[(String, Entry)], question: &Question) {
    let Question { path, wants_text } = question;
    let options = edit::Options {
        string: *wants_text,
        legacy_slot: None,
    };
    let mut out = Vec::new();
    let result = edit::get(contents, path, options, &mut out);
    let asked = entries
        .iter()
        .find(|(other, _)| other.eq_ignore_ascii_case(path));
    let Some((own_path, entry)) = asked else {
        let is_absent = matches!(result, Err(Error::Absent { .. }));
        // With a number after it, a lump's name is taken for a path of the state.
        let is_refused = path.contains('#') && result.is_err();
        return assert!(is_absent || is_refused, "get {path}: {result:?}");
    };
    if *wants_text && own_path != README {
        return assert!(result.is_err(), "get --string {path} is not refused");
    }
    assert!(result.is_ok(), "get {path}: {result:?}");

    // Each line is what it starts with, and then an entry's value.
    let mut lines = vec![(String::new(), entry)];
    if entry.is_holder {
        let below = format!("{own_path}/");
        let inside = entries
            .iter()
            .filter(|(path, one)| path.starts_with(&below) && !one.is_holder);
        lines = inside
            .map(|(path, one)| (format!("{path} = "), one))
            .collect();
    }
    let found = Vec::from_iter(str::from_utf8(&out).unwrap().split_terminator('\n'));
    assert_eq!(lines.len(), found.len(), "the lines of get {path}");
    for ((start, entry), found) in lines.into_iter().zip(found) {
        match text_of(&entry.value, entry.is_blob) {
            Some(text) => same_items(&format!("get {path}"), [&(start + &text)[..]], [found]),
            None => assert!(found.starts_with(&start), "get {path}: {found}"),
        }
    }
}
