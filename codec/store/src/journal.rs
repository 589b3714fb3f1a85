//! Changes many files of a folder as one.
//!
//! New files are written into `.staging`, with a list of those to remove. Renaming that to
//! `.pending` is the one step at which the save counts. The files then move into place. Readers lay
//! `.pending` over the folder, so they see the same save at every point of that move.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use savecheck_codec::slot::{PENDING, STAGING};

use crate::disk::fs::{self, Metadata};
use crate::error::Error;
use crate::paths::{Entries, is_real_folder, is_taken, list, sync_folder};
use crate::step::step;
use crate::temporary::{self, SyncBatch, Temporary};
use crate::{access, disk, file};

/// In the journal: the names to remove, one on a line. No lump's name starts with a dot.
const REMOVALS: &str = ".remove";

/// A file to put in the folder.
pub(crate) struct Put<'a> {
    pub(crate) name: String,
    pub(crate) bytes: &'a [u8],
    /// The file whose mode and owner it takes.
    pub(crate) model: Option<Metadata>,
}

/// What a save changes in the folder.
#[derive(Default)]
pub(crate) struct Changes<'a> {
    pub(crate) put: Vec<Put<'a>>,
    pub(crate) remove: Vec<String>,
    /// The file whose mode and owner the list of removals takes.
    pub(crate) model: Option<Metadata>,
}

/// A save that counts, and is not all in place yet.
struct Pending {
    put: Entries,
    remove: BTreeSet<String>,
}

/// Only a real folder is a journal: a link could lead to someone else's files.
pub(crate) fn has_pending(folder: &Path) -> io::Result<bool> {
    is_real_folder(&folder.join(PENDING))
}

fn pending(folder: &Path) -> io::Result<Option<Pending>> {
    if !has_pending(folder)? {
        return Ok(None);
    }
    let mut put = list(&folder.join(PENDING))?;
    let removals = match put.remove(REMOVALS).map(|path| file::read(&path)) {
        Some(Ok(bytes)) => bytes,
        // A caller with no lock can see the journal go, and the files are removed by then.
        Some(Err(Error::Io { cause, .. })) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
        Some(Err(error)) => return Err(io::Error::other(error)),
        None => Vec::new(),
    };
    let removals = String::from_utf8_lossy(&removals);
    let remove = removals.lines().map(str::to_owned).collect();
    Ok(Some(Pending { put, remove }))
}

/// What a pending save has yet to do to one of its folder's names.
#[derive(Clone, Copy)]
pub(crate) enum Claim {
    Put,
    Remove,
}

/// Letter case is ignored, as some file systems ignore it.
pub(crate) fn claim_on(folder: &Path, name: &str) -> io::Result<Option<Claim>> {
    let Some(pending) = pending(folder)? else {
        return Ok(None);
    };
    let is_the_name = |listed: &String| listed.eq_ignore_ascii_case(name);
    if pending.remove.iter().any(is_the_name) {
        return Ok(Some(Claim::Remove));
    }
    Ok(pending.put.keys().any(is_the_name).then_some(Claim::Put))
}

/// Where each of a folder's files is, with a pending save laid over the folder.
pub(crate) fn locate(folder: &Path) -> io::Result<Entries> {
    let mut entries = list(folder)?;
    if entries.contains_key(PENDING)
        && let Some(pending) = pending(folder)?
    {
        entries.retain(|name, _| !pending.remove.contains(name));
        entries.extend(pending.put);
    }
    Ok(entries)
}

/// Writes the changes into `.staging`, where they do not count yet.
pub(crate) fn stage(folder: &Path, changes: &Changes<'_>) -> io::Result<Temporary> {
    // Journals have been settled, so what has such a name is someone's own, and must stay.
    for name in [STAGING, PENDING] {
        if is_taken(&folder.join(name))? {
            return Err(io::Error::other(format!(
                "{name} is in the way of the journal"
            )));
        }
    }
    let staging = Temporary {
        path: folder.join(STAGING),
    };
    // Whoever can use the slot must be able to read this journal, and to settle it after a kill.
    access::create_folder(&staging.path, &fs::metadata(folder)?)?;

    let mut written = SyncBatch::default();
    let mut write = |name: &str, bytes: &[u8], model: Option<&Metadata>| {
        let mut file = access::create_file(&staging.path.join(name), model)?;
        step(|| file.write_all(bytes))?;
        written.add(file)
    };
    for put in &changes.put {
        write(&put.name, put.bytes, put.model.as_ref())?;
    }
    if !changes.remove.is_empty() {
        let removals = changes.remove.join("\n");
        write(REMOVALS, removals.as_bytes(), changes.model.as_ref())?;
    }
    written.sync()?;
    sync_folder(&staging.path)?;
    Ok(staging)
}

/// Makes the staged save count.
pub(crate) fn commit(folder: &Path) -> io::Result<()> {
    step(|| disk::rename(folder.join(STAGING), folder.join(PENDING)))
}

/// Finishes a save that counts, and discards one that does not.
pub(crate) fn settle(folder: &Path) -> io::Result<()> {
    let staging = folder.join(STAGING);
    if is_real_folder(&staging)? {
        step(|| temporary::remove(&staging))?;
    }
    let Some(pending) = pending(folder)? else {
        return Ok(());
    };
    // The commit must be on the disk before any old lump goes.
    sync_folder(folder)?;
    // Names are matched against the folder's own, so that none can lead out of it.
    for (name, path) in list(folder)? {
        if pending.remove.contains(&name) {
            step(|| fs::remove_file(path))?;
        }
    }
    for (name, path) in pending.put {
        step(|| disk::rename(path, folder.join(name)))?;
    }
    sync_folder(folder)?;
    step(|| fs::remove_dir_all(folder.join(PENDING)))
}
