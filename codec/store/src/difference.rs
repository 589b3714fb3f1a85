//! Works out which files of a slot a save has to put and to remove.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use savecheck_codec::Files;
use savecheck_codec::limits::MAX_SLOT_FILES;
use savecheck_codec::slot::LumpSet;

use crate::access::require_writable;
use crate::disk;
use crate::disk::fs::{self, Metadata};
use crate::error::{At, Error};
use crate::journal::{Changes, Put, locate};
use crate::lumps::is_manifest;
use crate::paths::Entries;

/// The changes that turn the lumps `old` into the lumps `new`; `None` if they are the same.
///
/// It refuses to touch a stray, or anything that is read-only.
pub(crate) fn between<'a>(
    folder: &Path,
    old: Option<&Files>,
    new: &'a Files,
) -> Result<Option<Changes<'a>>, Error> {
    let no_files = Files::new();
    let old = old.unwrap_or(&no_files);
    let old_lumps = LumpSet::of(old);
    let new_lumps = LumpSet::of(new);
    let entries = locate(folder).at(folder)?;
    let by_lower_case: BTreeMap<_, _> = entries
        .keys()
        .map(|name| (name.to_ascii_lowercase(), name))
        .collect();

    let mut changes = Changes {
        model: typical_lump(&entries, &old_lumps),
        ..Changes::default()
    };
    // The lumps on disk that the new save has too, with the same bytes or with others.
    let mut kept = BTreeSet::new();
    let mut added = 0;
    for (name, bytes) in new.iter().filter(|(name, _)| new_lumps.has(name)) {
        // A lump keeps the letter case that it has on disk.
        let name = match by_lower_case.get(&name.to_ascii_lowercase()) {
            Some(&twin) if !entries.contains_key(name) => twin,
            _ => name,
        };
        let mut model = None;
        if let Some(path) = entries.get(name) {
            if !old_lumps.has(name) || disk::is_dir(path) {
                return Err(Error::Stray(path.clone()));
            }
            kept.insert(name);
            if old.get(name) == Some(bytes) {
                continue;
            }
            model = require_writable(path)?.filter(Metadata::is_file);
        } else {
            added += 1;
        }
        changes.put.push(Put {
            name: name.clone(),
            bytes,
            model: model.or_else(|| changes.model.clone()),
        });
    }
    for (name, path) in &entries {
        if old.contains_key(name) && old_lumps.has(name) && !kept.contains(name) {
            require_writable(path)?;
            changes.remove.push(name.clone());
        }
    }

    if changes.put.is_empty() && changes.remove.is_empty() {
        return Ok(None);
    }
    let files_after = entries.len() + added - changes.remove.len();
    if files_after > MAX_SLOT_FILES {
        return Err(Error::TooManyFiles(folder.to_owned()));
    }
    require_writable(folder)?;
    Ok(Some(changes))
}

/// The lump whose mode and owner a new one takes: the manifest, or else the first there is.
fn typical_lump(entries: &Entries, lumps: &LumpSet) -> Option<Metadata> {
    let manifests = entries.iter().filter(|(name, _)| is_manifest(name));
    let others = entries.iter().filter(|(name, _)| lumps.has(name));
    manifests
        .chain(others)
        .filter_map(|(_, path)| fs::metadata(path).ok())
        .find(Metadata::is_file)
}
