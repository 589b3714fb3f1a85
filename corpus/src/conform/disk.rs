//! A case's save on disk, exactly as it is, with a slot's journal and its strays.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use savecheck_codec::limits::MAX_SAVE_BYTES;
use savecheck_codec::{Data, Files};
use walkdir::WalkDir;

/// Reads a file, or every file below a folder.
pub(super) fn read(path: &Path) -> Result<Data> {
    let mut files = Files::new();
    let mut budget = MAX_SAVE_BYTES as u64;
    for entry in WalkDir::new(path) {
        let entry = entry?;
        if !entry.file_type().is_file() {
            continue;
        }
        let size = entry.metadata()?.len();
        ensure!(size <= budget, "{} is too large", path.display());
        budget -= size;

        let bytes = fs::read(entry.path()).with_context(|| entry.path().display().to_string())?;
        if entry.depth() == 0 {
            return Ok(Data::File(bytes));
        }
        let parts = entry.path().strip_prefix(path)?.iter();
        let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
        files.insert(parts.join("/"), bytes);
    }
    Ok(Data::Folder(files))
}

/// Writes a file or a folder, and the folders above it.
pub(super) fn write(path: &Path, data: &Data) -> Result<()> {
    let written = crate::put_data(path, data);
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Whether this system can hold the save. Some cases are about the names that a slot avoids because
/// Windows or macOS cannot hold them.
pub(super) fn can_hold(data: &Data) -> bool {
    match data {
        Data::Folder(files) if !cfg!(target_os = "linux") => is_portable(files),
        _ => true,
    }
}

fn is_portable(files: &Files) -> bool {
    let mut caseless = BTreeSet::new();
    files.keys().all(|name| {
        let name = name.to_ascii_lowercase();
        let is_reserved = name
            .split('/')
            .any(savecheck_fuzz::reference::slot::lumps::is_device);
        let is_altered = name.ends_with(['.', ' ']) || name.contains(['\\', ':', '*', '\n']);
        !is_reserved && !is_altered && caseless.insert(name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_only_linux_holds_are_not_portable() {
        let has = |names: &[&str]| {
            let empty_file = |name: &&str| (name.to_string(), Vec::new());
            is_portable(&names.iter().map(empty_file).collect())
        };
        assert!(has(&["README.TXT", ".pending/.remove", "com10", "a b"]));
        for names in [&["a.bin", "A.BIN"][..], &["NUL.bin"], &["a."], &["a\\b"]] {
            assert!(!has(names), "{names:?}");
        }
    }
}
