//! Edits and JSON for any bytes: saves of every format, damaged ones, and any text.

use std::collections::BTreeMap;

use arbitrary::Unstructured;
use savecheck_codec::field::{FieldKind, Role};
use savecheck_codec::{Contents, slot};
use savecheck_ops::account::Purpose;
use savecheck_ops::edit::{self, Edit, Options};
use savecheck_ops::json::{export, import};
use savecheck_ops::{Error, diff, repair};

use super::edits::{assert_lines, commands_for, run};
use super::exported::{assert_exported, assert_same_save};
use super::message::assert_told;
use super::model::Model;
use crate::oracles::promises::{assert_inert, is_sound};
use crate::reference::Value;
use crate::{MOST_CHOICES, generate, plain, seeds};

/// Any bytes as a save. If the reference can read it, commands do to it what they do to its model.
/// In any case a damaged save is refused, an edit of one integer changes no other value, and the
/// account of a repair is told as it is.
pub fn edit_bytes(data: &[u8]) {
    let Some(contents) = seeds::contents(data) else {
        return;
    };
    // The whole input is the save, so the choices come from the sum of its bytes.
    let choice: usize = data.iter().map(|&byte| usize::from(byte)).sum();
    let findings = contents.check();
    let is_readable = findings.require_readable().is_ok();
    if let Some(model) = Model::of_file(&contents).filter(|_| is_readable) {
        let choices = generate::noise(choice as u64, MOST_CHOICES);
        let commands = commands_for(&mut Unstructured::new(&choices), &model).unwrap();
        return run(model, contents, &commands);
    }

    // In a legacy file, damage counts only for its own slot.
    if !is_readable && contents.format.name != "sav" {
        assert_refused_as_damaged(&contents);
    } else {
        changes_one_integer(&contents, choice);
    }
    if let Ok(repaired) = repair::repair(&contents, repair::Options::default()) {
        assert_told(&repaired.account, Purpose::Repair);
    }
}

fn assert_refused_as_damaged(contents: &Contents) {
    let mut output = Vec::new();
    let refusals = [
        edit::get(contents, "a", Options::default(), &mut output).err(),
        edit::apply(contents, &[], Options::default()).err(),
        diff::changes(contents, contents, None).err(),
        export(contents, &mut output).err(),
        savecheck_ops::check::require_readable(contents, None).err(),
    ];
    let is_damage = |refusal: &Option<Error>| refusal.as_ref().is_some_and(Error::is_damage);
    assert!(refusals.iter().all(is_damage), "{refusals:?}");
    assert_eq!(output, b"");
}

/// One value of a save, as its fields give it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Stored {
    /// In a slot, its file's name in lower case, unless that is a share of the state.
    lump: Option<String>,
    path: String,
    value: Value,
    is_key: bool,
}

/// Every value, in the order of its bytes.
fn values_of(contents: &Contents) -> Vec<Stored> {
    // What these hold follows from the other files.
    const DERIVED: [&str; 3] = [slot::MANIFEST, slot::FIX_BITS, slot::README];
    let mut values = Vec::new();
    for part in contents.parts() {
        let lump = part.name.and_then(slot::Lump::named);
        if lump.is_some_and(|lump| DERIVED.contains(&lump.name)) {
            continue;
        }
        // The shares hold one tree between them, and each repeats the containers above its nodes.
        let is_share = lump.is_some_and(|lump| matches!(lump.content, slot::Content::Share));
        part.fields(&mut |field| {
            let value = plain::value(field.value);
            let is_container = field.kind == FieldKind::Container || field.path.is_empty();
            if field.role == Role::Data && !(is_share && is_container && value == Value::Null) {
                values.push(Stored {
                    lump: part.name.filter(|_| !is_share).map(str::to_ascii_lowercase),
                    path: field.path.to_owned(),
                    value,
                    is_key: field.kind == FieldKind::Key,
                });
            }
        });
    }
    values
}

/// Setting one integer either is refused, or changes that one and leaves every other value alone.
fn changes_one_integer(contents: &Contents, choice: usize) {
    const INTEGERS: [i64; 7] = [1, 2, 3, 200, -1, 70_000, 1 << 40];
    let old = values_of(contents);
    let mut integers: Vec<_> = old.iter().collect();
    integers.retain(|one| matches!(one.value, Value::Int(_)) && !one.is_key);
    // Legacy text with junk in it is listed word by word. Mending a word makes it one value again.
    integers.retain(|one| !one.path.contains("/word["));
    let Some(index) = choice.checked_rem(integers.len()) else {
        return;
    };
    let path = &integers[index].path;
    let text = INTEGERS[choice / integers.len() % INTEGERS.len()].to_string();
    let value = Some(text.as_str());
    let Ok(edited) = edit::apply(contents, &[Edit { path, value }], Options::default()) else {
        return;
    };
    assert!(is_sound(&edited.contents.check()) || !is_sound(&contents.check()));
    let mut line = Vec::new();
    edit::get(&edited.contents, path, Options::default(), &mut line).unwrap();
    assert_lines(path, &[text], &line);

    let mut surplus = BTreeMap::<_, isize>::new();
    for (values, weight) in [(values_of(&edited.contents), 1), (old.clone(), -1)] {
        for value in values {
            *surplus.entry(value).or_default() += weight;
        }
    }
    surplus.retain(|_, count| *count != 0);
    let is_the_one = surplus.keys().all(|one| one.path == *path);
    assert!(is_the_one && surplus.len() <= 2, "{path}: {surplus:?}");
    let added = surplus.values().filter(|&&count| count > 0).count();
    let changed = &edited.account.changed.listed;
    assert_eq!(changed.len(), added, "{path}: {changed:?}");
    assert_told(&edited.account, Purpose::Edit);
}

/// Saves, and the JSON of each.
pub(super) fn json_seeds() -> Vec<Vec<u8>> {
    let mut all = seeds::saves();
    for save in all.clone().iter().filter_map(|save| seeds::contents(save)) {
        let mut text = Vec::new();
        if export(&save, &mut text).is_ok() {
            all.push(text);
        }
    }
    all
}

/// Any text that imports gives a sound save. That, or any other save, exports as its values and
/// comes back as it was.
pub fn json(data: &[u8]) {
    let imported = import(data).inspect_err(|error| _ = assert_inert(error.to_string().as_bytes()));
    assert!(imported.iter().all(|save| is_sound(&save.check())));
    let Some(contents) = imported.ok().or_else(|| seeds::contents(data)) else {
        return;
    };
    let findings = contents.check();
    let mut text = Vec::new();
    if export(&contents, &mut text).is_err() {
        return assert!(!is_sound(&findings));
    }
    assert_inert(&text);
    if let Some(model) = Model::of_file(&contents) {
        assert_exported(&model, &contents);
    }

    let back = import(&text);
    assert_eq!(back.is_ok(), is_sound(&findings), "{back:?}");
    if let Ok(back) = back {
        assert_eq!(diff::changes(&contents, &back, None).unwrap(), []);
        let mut rules = findings.counts().map(|(rule, _)| rule.id);
        if !rules.any(|id| id.starts_with("reload/")) {
            assert_same_save(&contents, &back);
        }
    }
}
