//! Comparing the files of a slot with the manifest's list.

use std::collections::BTreeMap;
use std::fs;

use super::fault::{Fault, Faults};
use super::folder::Folder;
use super::lump_table;
use super::manifest::{ListedLump, Manifest};
use crate::error::{Result, reject};
use crate::file;
use crate::limits::MAX_SAVE_BYTES;

/// The bytes of the listed lumps, by their names in lower case.
pub(super) type Lumps = BTreeMap<String, Vec<u8>>;

/// Loads the listed lumps, and checks that they are the right ones and that none is left out.
pub(super) fn load_lumps(folder: &Folder, manifest: &Manifest, faults: Faults) -> Result<Lumps> {
    check_total_size(folder, manifest, faults)?;
    let mut lumps = Lumps::new();
    for listed in &manifest.lumps {
        let Some(path) = folder.find(&listed.name, faults)? else {
            return reject(format!("{} is listed, but is not there", listed.name));
        };
        let bytes = file::read(path)?;
        check_unchanged(listed, &bytes, faults)?;
        lumps.insert(listed.name.clone(), bytes);
    }
    check_required(&lumps, faults)?;
    check_unlisted(folder, &lumps, faults)?;
    Ok(lumps)
}

fn check_total_size(folder: &Folder, manifest: &Manifest, faults: Faults) -> Result<()> {
    let listed = manifest.lumps.iter().map(|lump| lump.name.as_str());
    let mut total: u64 = 0;
    for name in listed.chain([lump_table::MANIFEST, lump_table::README]) {
        if let Some(path) = folder.find(name, faults)? {
            total = total.saturating_add(fs::metadata(path)?.len());
        }
    }
    if total > MAX_SAVE_BYTES {
        return reject("the slot is too large");
    }
    Ok(())
}

fn check_unchanged(listed: &ListedLump, bytes: &[u8], faults: Faults) -> Result<()> {
    if bytes.len() != listed.size && !faults.has(Fault::LumpSizeUnchecked) {
        return reject(format!("{} has the wrong size", listed.name));
    }
    if crc32fast::hash(bytes) != listed.crc && !faults.has(Fault::LumpCrcUnchecked) {
        return reject(format!("{} has the wrong CRC-32", listed.name));
    }
    Ok(())
}

fn check_required(lumps: &Lumps, faults: Faults) -> Result<()> {
    for name in lump_table::required() {
        if !lumps.contains_key(name) && !faults.has(Fault::RequiredLumpUnchecked) {
            return reject(format!("the manifest lacks the required lump {name}"));
        }
    }
    Ok(())
}

fn check_unlisted(folder: &Folder, lumps: &Lumps, faults: Faults) -> Result<()> {
    for name in folder.names() {
        if lumps.contains_key(name) || lump_table::is_never_listed(name) {
            continue;
        }
        let is_lump = lump_table::layout(name, faults).is_some();
        if is_lump && !faults.has(Fault::UnlistedLumpIgnored) {
            return reject(format!("{name} is not in the manifest"));
        }
        if faults.has(Fault::StrayRejected) {
            return reject(format!("{name} is no part of the save"));
        }
    }
    Ok(())
}
