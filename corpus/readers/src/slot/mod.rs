//! The reader of the slot directory, after `slot.md`.
//!
//! It checks the manifest, the files and the container of each lump, and merges the shares. It does
//! not apply RSAV's rules to the merged tree. Since it reads saves that nobody is writing, it takes
//! no lock.

mod contents;
mod fault;
mod folder;
mod listing;
mod lump_name;
mod lump_table;
mod manifest;
mod merge;
mod order;
mod tree_table;

use std::path::Path;

use crate::error::{Result, reject};
use crate::fault::Switch;
use crate::{file, reload};
pub use fault::Fault;
use folder::Folder;
use lump_table::MANIFEST;
use manifest::Manifest;

/// Reads a slot's folder with at most one fault on, and gives its merged tree as JSON.
///
/// # Errors
///
/// Fails if the reader rejects the slot or cannot read it.
pub fn read(path: &Path, fault: Option<Fault>) -> Result<serde_json::Value> {
    let faults = Switch(fault);
    let folder = Folder::open(path, faults)?;
    let Some(manifest_path) = folder.find(MANIFEST, faults)? else {
        return reject("the slot has no manifest");
    };
    let manifest = Manifest::parse(&file::read(manifest_path)?, faults)
        .map_err(|error| error.within(MANIFEST))?;
    let lumps = listing::load_lumps(&folder, &manifest, faults)?;
    let shares = contents::read_shares(&lumps, faults)?;
    let root = merge::merge(shares, &manifest.orders, faults)?;
    Ok(reload::to_json(&root))
}
