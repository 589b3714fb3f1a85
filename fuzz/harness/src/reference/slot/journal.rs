//! What a reader sees of a folder in which a save was interrupted.

use super::Files;

/// The files of the slot, from every file below its folder. One in an inner folder has a `/` in its
/// name.
pub fn settled(folder: &Files) -> Files {
    let mut files = folder.clone();
    if let Some(list) = folder.get(".pending/.remove") {
        let list = String::from_utf8_lossy(list);
        files.retain(|name, _| !list.split('\n').any(|removed| removed == name));
    }
    for (name, bytes) in folder {
        if let Some(name) = name
            .strip_prefix(".pending/")
            .filter(|&name| name != ".remove")
        {
            files.insert(name.into(), bytes.clone());
        }
    }
    files.retain(|name, _| !name.contains('/'));
    files
}
