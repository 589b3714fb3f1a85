//! Changes to a TAG save's entries.

use savecheck_codec::Contents;
use savecheck_codec::tag::Dictionary;
use savecheck_codec::text::{escape, printable, unescape};

use crate::error::Error;
use crate::flat;
use crate::options::{Edit, PathOptions};

pub(super) fn edit(
    contents: &Contents,
    edits: &[Edit<'_>],
    options: PathOptions,
    hints: &mut Vec<String>,
) -> Result<Contents, Error> {
    let mut dictionary = Dictionary::decode(contents.bytes(None))?;
    refuse_split_key(&dictionary, edits)?;
    for edit in edits {
        let key = unescape(edit.path)?;
        if dictionary.get(&key).is_none() {
            let spelling = escape(&key).to_string();
            if edit.value.is_none() {
                return Err(flat::absent(contents, &spelling));
            }
            refuse_other_case(&dictionary, &key)?;
            hints.push(new_key_hint(
                &spelling,
                &flat::similar_keys(contents, &spelling),
            ));
        }
        match (edit.value, options.string) {
            (Some(text), true) => dictionary.set_string(&key, &unescape(text)?)?,
            (Some(digits), false) => dictionary.set_integer(&key, digits.parse()?)?,
            (None, true) => dictionary.set_string(&key, b"")?,
            (None, false) => {
                dictionary.remove(&key);
            }
        }
    }
    Ok(Contents::new(contents.format, dictionary.encode()?))
}

/// Keys have spaces and numbers in them, so one that lacks its quotes can pass for several pairs.
fn refuse_split_key(dictionary: &Dictionary, edits: &[Edit<'_>]) -> Result<(), Error> {
    let [first, _, ..] = edits else {
        return Ok(());
    };
    if dictionary.get(&unescape(first.path)?).is_some() {
        return Ok(());
    }
    let words = edits.iter().flat_map(|edit| [Some(edit.path), edit.value]);
    let mut words: Vec<_> = words.flatten().collect();
    // The last word would be the value.
    words.pop();
    let joined = words.join(" ");
    if dictionary.get(&unescape(&joined)?).is_some() {
        let key = printable(&joined);
        return Err(Error::DoesNotApply(format!(
            "the save has the key `{key}`; put quotes around it"
        )));
    }
    Ok(())
}

/// An entry's string is its key with capitals, so a player who copies the string gets this wrong.
fn refuse_other_case(dictionary: &Dictionary, key: &[u8]) -> Result<(), Error> {
    let mut entries = dictionary.entries();
    match entries.find(|entry| entry.key.eq_ignore_ascii_case(key)) {
        Some(existing) => Err(Error::KeyCase {
            given: escape(key).to_string(),
            existing: escape(existing.key).to_string(),
        }),
        None => Ok(()),
    }
}

fn new_key_hint(key: &str, similar: &[String]) -> String {
    let mut hint = format!("`{key}` is a new key");
    if !similar.is_empty() {
        hint += &format!("; the save has `{}`", similar.join("` and `"));
    }
    hint
}
