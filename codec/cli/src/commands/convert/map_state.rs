//! The engine's temporary map-state files, into a slot and out again.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use savecheck_codec::slot::{MapKey, MapState, Slot};
use savecheck_store::file;

use super::{Form, Product};
use crate::disk::file_name;
use crate::render::shown;

pub(super) fn import(folder: &Path, slot: &mut Slot) -> Result<()> {
    let mut found = 0;
    for entry in fs::read_dir(folder).with_context(|| shown(folder))? {
        let path = entry?.path();
        if let Some(key) = MapKey::from_temporary_name(&file_name(&path)) {
            slot.maps.insert(
                key,
                MapState::from_temporary(key.part, &file::read(&path)?)
                    .with_context(|| shown(&path))?,
            );
            found += 1;
        }
    }
    ensure!(
        found > 0,
        "{} has no map-state file, such as map0_t.tmp",
        shown(folder)
    );
    Ok(())
}

/// Takes the map state out of the slot, as files to write.
pub(super) fn export(slot: &mut Slot, folder: &Path) -> Result<Vec<Product>> {
    ensure!(
        !slot.maps.is_empty(),
        "this save holds no map state to write to {}",
        shown(folder)
    );
    let file = |(key, state): (MapKey, MapState)| {
        Ok(Product {
            path: folder.join(key.temporary_name()),
            form: Form::Other(state.to_temporary()?),
            left_behind: Vec::new(),
        })
    };
    std::mem::take(&mut slot.maps)
        .into_iter()
        .map(file)
        .collect()
}
