//! `get`, `set` and `unset` on a TAG save.

use super::typed::{self, LETTERS_PER_SLIP};
use super::{Answer, Command, Edit, Outcome, Refusal, fields, require};
use crate::reference::paths::escape;
use crate::reference::tag::{self, Entry, Save};

/// Where the entry is that counts for a key.
fn place_of(save: &Save, key: &[u8]) -> Option<usize> {
    save.entries.iter().rposition(|entry| entry.key == key)
}

/// An entry's integer or its string.
pub fn get(save: &Save, path: &str, is_string: bool) -> Outcome<Answer> {
    let key = typed::bytes(path)?;
    let place = place_of(save, &key).ok_or_else(|| Refusal::Absent(near_keys(save, &key)))?;
    let entry = &save.entries[place];
    let line = if is_string {
        escape(&entry.string, b"")
    } else {
        entry.integer.clone()
    };
    Ok(Answer {
        lines: vec![line],
        hints: Vec::new(),
    })
}

/// Makes a command's edits, and returns for each hint words that it must have.
pub fn edit(save: &mut Save, command: &Command) -> Outcome<Vec<String>> {
    require(!lacks_quotes(save, &command.edits)?)?;
    let original = save.clone();
    let mut hints = Vec::new();
    for Edit { path, text } in &command.edits {
        let key = typed::bytes(path)?;
        if place_of(save, &key).is_none() {
            let near = near_keys(&original, &key);
            if text.is_none() {
                return Err(Refusal::Absent(near));
            }
            hints.push(new_key_hint(&key, &near));
            add_key(save, &key)?;
        }
        let place = place_of(save, &key).unwrap();
        let entry = &mut save.entries[place];
        match text {
            None if command.is_string => entry.string.clear(),
            None => save.entries.retain(|entry| entry.key != key),
            Some(text) if command.is_string => {
                entry.string = typed::bytes(text)?;
                require(!entry.string.contains(&0))?;
            }
            Some(digits) => {
                entry.integer.clone_from(digits);
                // An integer is typed as the file spells it.
                require(tag::decode(&entry.encode()).is_some())?;
            }
        }
    }
    Ok(hints)
}

fn add_key(save: &mut Save, key: &[u8]) -> Outcome<()> {
    let mut keys = save.entries.iter().map(|entry| &entry.key);
    require(!key.contains(&0) && !keys.any(|other| other.eq_ignore_ascii_case(key)))?;
    save.entries.push(Entry {
        key: key.to_vec(),
        string: Vec::new(),
        integer: "0".into(),
    });
    Ok(())
}

fn new_key_hint(key: &[u8], near: &[String]) -> String {
    let hint = format!("`{}` is a new key", escape(key, b""));
    if near.is_empty() {
        return hint;
    }
    format!("{hint}; the save has `{}`", near.join("` and `"))
}

/// Whether several edits are really one key with spaces in it, and its value.
fn lacks_quotes(save: &Save, edits: &[Edit]) -> Outcome<bool> {
    if edits.len() < 2 || place_of(save, &typed::bytes(&edits[0].path)?).is_some() {
        return Ok(false);
    }
    let mut words = Vec::new();
    for edit in edits {
        words.push(edit.path.as_str());
        words.extend(edit.text.as_deref());
    }
    let key = typed::bytes(&words[..words.len() - 1].join(" "))?;
    Ok(place_of(save, &key).is_some())
}

/// The keys that a mistyped one may stand for, the nearest first.
fn near_keys(save: &Save, key: &[u8]) -> Vec<String> {
    const LONGEST_TYPED: usize = 100;
    const MOST_SLIPS: usize = 3;
    const MOST_SUGGESTIONS: usize = 3;
    let typed = escape(key, b"").to_lowercase();
    if typed.len() > LONGEST_TYPED {
        return Vec::new();
    }
    let allowed = (typed.len() / LETTERS_PER_SLIP).clamp(1, MOST_SLIPS);
    let slips = |other: &String| typed::slips(&other.to_lowercase(), &typed);
    let fields = fields::of_tag(save).into_iter();
    let used = fields.filter(|field| field.copy.is_none());
    let mut near: Vec<_> = used.map(|field| field.path).collect();
    near.retain(|other| other.len().abs_diff(typed.len()) <= allowed && slips(other) <= allowed);
    near.sort_by_cached_key(slips);
    near.truncate(MOST_SUGGESTIONS);
    near
}
