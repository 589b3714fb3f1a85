//! Gives lumps back exactly, where damage can be undone. Their checksums are the witness.

use std::collections::BTreeMap;

use super::check::{self, crc};
use super::files::{self, MANIFEST};
use super::manifest;
use crate::format::Files;
use crate::reload::{self, Undone};
use crate::transfer;

/// Replaces each damaged file by the one that was saved, if that can be worked out, and returns
/// their names. It undoes a transfer as text, one byte inserted or lost, one bit flipped, and bytes
/// added at the end.
pub fn undo(files: &mut Files) -> Vec<String> {
    let is_sound = |bytes: &[u8]| {
        check::manifest::read(bytes)
            .findings
            .first_error()
            .is_none()
    };
    let Some((name, bytes)) = files::find(files, MANIFEST) else {
        return Vec::new();
    };
    let mut restored = Vec::new();
    let mut own = bytes.to_vec();
    if !is_sound(bytes) {
        // Nothing would confirm one mend among several.
        let mut forms = earlier_forms(bytes, |undone| undone.doubtful.is_empty());
        let Some(original) = forms.find(|form| is_sound(form)) else {
            return Vec::new();
        };
        own = original;
        restored.push((name.to_owned(), own.clone()));
    }
    let document = reload::decode(&own).value;
    let by_name = files.iter().map(|file| (file.0.to_ascii_lowercase(), file));
    let by_name: BTreeMap<_, _> = by_name.collect();
    for entry in manifest::entries(&document) {
        if let (Some(name), Some(size), Some(crc32)) = (entry.name, entry.size, entry.crc32)
            && let Some(&(name, bytes)) = by_name.get(&name.to_ascii_lowercase())
            && let Some(original) = as_saved(bytes, size as usize, crc32)
        {
            restored.push((name.clone(), original));
        }
    }
    let names = restored.iter().map(|(name, _)| name.clone()).collect();
    files.extend(restored);
    names
}

/// The size that the manifest gives for each lump, by its name in lower case.
pub fn listed_sizes(files: &Files) -> BTreeMap<String, usize> {
    let bytes = files::find(files, MANIFEST).map_or(&[][..], |(_, bytes)| bytes);
    let document = reload::decode(bytes).value;
    let sizes = manifest::entries(&document)
        .filter_map(|entry| Some((entry.name?.to_ascii_lowercase(), entry.size? as usize)));
    sizes.collect()
}

/// The file that has this size and checksum, unless `bytes` is that already.
fn as_saved(bytes: &[u8], size: usize, crc32: u32) -> Option<Vec<u8>> {
    let is_as_saved = |form: &[u8]| form.len() == size && crc32fast::hash(form) == crc32;
    if is_as_saved(bytes) {
        return None;
    }
    let shortened = bytes.get(..size).map(<[u8]>::to_vec);
    let unflipped = (bytes.len() == size).then(|| crc::unflip(crc32, bytes));
    let forms = shortened.into_iter().chain(unflipped.flatten());
    forms
        .chain(earlier_forms(bytes, |_| true))
        .find(|form| is_as_saved(form))
}

fn earlier_forms(bytes: &[u8], is_wanted: fn(&Undone) -> bool) -> impl Iterator<Item = Vec<u8>> {
    let unslipped = std::iter::once_with(|| reload::undo(bytes));
    let originals = transfer::originals(bytes).map(|original| original.bytes);
    originals.chain(
        unslipped
            .flatten()
            .filter(is_wanted)
            .map(|undone| undone.bytes),
    )
}
