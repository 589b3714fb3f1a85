//! The engine's temporary map-state files, into a slot and out again.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use savecheck_codec::slot::{MapKey, MapState};
use savecheck_store::{Inputs, file};

use crate::input::file_name;
use crate::terminal::shown;

/// The state of maps, by map and by part.
pub(super) type MapStates = BTreeMap<MapKey, MapState>;

/// A map-state file that is still to be written.
pub(super) struct MapFile {
    pub(super) path: PathBuf,
    pub(super) bytes: Vec<u8>,
}

/// Reads the files in a folder, and adds them to `inputs`.
pub(super) fn read(folder: &Path, inputs: &mut Inputs) -> Result<MapStates> {
    let mut states = MapStates::new();
    for entry in fs::read_dir(folder).with_context(|| shown(folder))? {
        let path = entry.with_context(|| shown(folder))?.path();
        if let Some(key) = MapKey::from_temporary_name(&file_name(&path)) {
            let state = MapState::from_temporary(key.part, &file::read(&path)?);
            states.insert(key, state.with_context(|| shown(&path))?);
            inputs.add(&path);
        }
    }
    ensure!(
        !states.is_empty(),
        "{} has no map-state file, such as map0_t.tmp",
        shown(folder)
    );
    Ok(states)
}

/// The files that the engine would keep these states in.
pub(super) fn files(states: &MapStates, folder: &Path) -> Result<Vec<MapFile>> {
    ensure!(
        !states.is_empty(),
        "this save holds no map state to write to {}",
        shown(folder)
    );
    let mut files = Vec::new();
    for (key, state) in states {
        files.push(MapFile {
            path: folder.join(key.temporary_name()),
            bytes: state.to_temporary()?,
        });
    }
    Ok(files)
}
