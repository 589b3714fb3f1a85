//! Text in a save that a person or their machine chose, and that they may not want to publish.

use std::collections::BTreeSet;

use savecheck_codec::field::{Field, FieldKind, Role};
use savecheck_codec::text::{escape, printable};
use savecheck_codec::{Contents, Data, Severity, Value, sav, slot};

use crate::error::Error;

/// Text that the format or the engine fixes.
const FIXED: [&str; 6] = [
    "game_client",
    "type",
    "lump",
    "order",
    "wait",
    "branch_name",
];
/// In bytes that cannot be parsed, so many printable ones in a row count as text.
const SHORTEST_RUN: usize = 4;

/// The free text of a save.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FreeText {
    /// A line for each piece, with its path.
    pub lines: Vec<String>,
    /// The save with each piece overwritten in place.
    pub blanked: Contents,
    /// Whether that has the faults of the original and no others, so that it can stand for it.
    pub can_be_blanked: bool,
}

/// Finds the text in a save, sound or damaged, that whoever publishes it should read first.
///
/// # Errors
/// If the checksums of a slot cannot be made to agree with its blanked lumps.
pub fn free_text(contents: &Contents) -> Result<FreeText, Error> {
    let mut texts = Vec::new();
    let mut blanked = contents.clone();
    let is_legacy = *contents.format == sav::FORMAT;
    for part in contents.parts() {
        if part.bytes == slot::README_TEXT.as_bytes() {
            continue;
        }
        let lump = part.name;
        let mut copy = part.bytes.to_vec();
        part.fields(&mut |field| {
            let own = &mut copy[field.span.range()];
            let found = match field.role {
                Role::Unparsed => blank_runs(own),
                Role::Data => text_of(field)
                    .map(|text| blank(own, text, is_legacy))
                    .into_iter()
                    .collect(),
                _ => Vec::new(),
            };
            let place = lump
                .map(|lump| format!("{}: ", printable(lump)))
                .unwrap_or_default();
            texts.extend(
                found
                    .iter()
                    .map(|text| format!("{place}{} = \"{text}\"", field.path)),
            );
        });
        match (&mut blanked.data, lump) {
            (Data::Folder(files), Some(lump)) => _ = files.insert(lump.to_owned(), copy),
            (Data::File(bytes), _) => *bytes = copy,
            (Data::Folder(_), None) => {}
        }
    }
    match &mut blanked.data {
        Data::File(bytes) if is_legacy => blank_leftovers(bytes, &mut texts),
        Data::File(_) => {}
        Data::Folder(files) => {
            let parts = contents.parts();
            // Not `Contents::strays`, which passes over a system's files: those can be private too.
            let is_part = |name: &str| parts.iter().any(|part| part.name == Some(name));
            for (name, bytes) in files.iter_mut().filter(|(name, _)| !is_part(name)) {
                let len = std::mem::take(bytes).len();
                texts.push(format!(
                    "the stray file {}, of {len} bytes",
                    printable(name)
                ));
            }
        }
    }
    if contents.check().first_error().is_none() {
        blanked.seal()?;
    }
    Ok(FreeText {
        lines: texts,
        can_be_blanked: faults(&blanked) == faults(contents),
        blanked,
    })
}

/// The ids of the rules that a save breaks, notes aside.
fn faults(contents: &Contents) -> BTreeSet<&'static str> {
    let findings = contents.check();
    let rules = findings.counts().map(|(rule, _)| rule);
    let faults = rules.filter(|rule| rule.severity > Severity::Note);
    faults.map(|rule| rule.id).collect()
}

fn text_of<'f>(field: &Field<'f>) -> Option<&'f [u8]> {
    let name = field.name;
    let is_binary = matches!(field.kind, FieldKind::Blob | FieldKind::Bits);
    let text = match (field.string, field.value) {
        // A TAG string that repeats its key is the game's.
        (Some(string), _) => Some(string)
            .filter(|string| !escape(string).to_string().eq_ignore_ascii_case(field.path))?,
        (None, Value::Bytes(bytes)) if !is_binary && !FIXED.contains(&name) => bytes,
        _ => return None,
    };
    // Where names are lost, a bit set looks like text but for its zeros.
    let is_blob = name.starts_with('?') && text.contains(&0);
    (!is_blob
        && text
            .iter()
            .any(|&byte| char::from(byte).is_alphabetic() && byte != b'x'))
    .then_some(text)
}

/// Overwrites the last copy of `text` in a field's bytes; a legacy file has a word for each letter.
fn blank(own: &mut [u8], text: &[u8], is_legacy: bool) -> String {
    let step = if is_legacy { 2 } else { 1 };
    let start = own
        .windows(text.len())
        .rposition(|window| window == text)
        .filter(|_| !is_legacy)
        .unwrap_or(0);
    own[start..]
        .iter_mut()
        .step_by(step)
        .take(text.len())
        .for_each(|byte| *byte = b'x');
    escape(text).to_string()
}

fn blank_runs(bytes: &mut [u8]) -> Vec<String> {
    let runs = bytes
        .split_mut(|byte| !byte.is_ascii_graphic() && *byte != b' ')
        .filter(|run| run.len() >= SHORTEST_RUN);
    let blank = |run: &mut [u8]| {
        let text = escape(run).to_string();
        run.iter_mut()
            .filter(|byte| byte.is_ascii_alphabetic())
            .for_each(|byte| *byte = b'x');
        text
    };
    runs.map(blank).collect()
}

/// An empty slot may hold anything that was once on the disk.
fn blank_leftovers(bytes: &mut [u8], texts: &mut Vec<String>) {
    let leftovers = sav::slots(bytes).filter(|slot| slot.kind() == sav::SlotKind::Leftovers);
    let indices: Vec<_> = leftovers.map(|slot| slot.index).collect();
    for index in indices {
        texts.push(format!(
            "slot[{index}] is empty but holds leftovers, which may be old disk contents"
        ));
        let start = index * sav::SLOT_BYTES;
        let end = bytes.len().min(start + sav::SLOT_BYTES);
        bytes[start..end].fill(0);
    }
}
