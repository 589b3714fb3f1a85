//! Puts a new file or slot in place of the old: first beside it, then by one rename.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::access;
use crate::disk;
use crate::disk::tempfile::TempPath;
use crate::error::{At, Error, is_unsupported};
use crate::journal::{self, Changes};
use crate::lock::WriteLock;
use crate::paths::{is_taken, parent, sync_folder};
use crate::recognise::holds_nothing;
use crate::step::step;
use crate::temporary::{self, Temporary};

/// Writes a file's content.
pub(crate) type Fill<'a, E> = Box<dyn FnOnce(&mut dyn Write) -> Result<(), E> + 'a>;

/// What has to be written.
pub(crate) enum Replacement<'a, E> {
    File(Fill<'a, E>),
    Slot(Box<Changes<'a>>),
}

impl<E: From<Error>> Replacement<'_, E> {
    /// Writes it all to the disk, where it does not count yet. `path` leads to `target`.
    pub(crate) fn stage(
        self,
        path: &Path,
        target: &Path,
        lock: &mut WriteLock,
    ) -> Result<Staged, E> {
        match self {
            Self::File(fill) => stage_file(path, target, fill),
            Self::Slot(changes) => Ok(stage_slot(path, target, &changes, lock)?),
        }
    }
}

fn stage_file<E: From<Error>>(path: &Path, target: &Path, fill: Fill<'_, E>) -> Result<Staged, E> {
    let old = access::require_writable(path)?;
    let temporary = Temporary {
        path: temporary::path_for(target),
    };
    let file = access::create_file(&temporary.path, old.as_ref()).at(path)?;
    let mut buffered = BufWriter::new(&file);
    fill(&mut buffered)?;
    step(|| buffered.flush()).at(path)?;
    step(|| disk::sync(&file)).at(path)?;
    Ok(match old {
        Some(_) => Staged::File(temporary),
        None => Staged::FirstFile(temporary),
    })
}

fn stage_slot(
    path: &Path,
    target: &Path,
    changes: &Changes<'_>,
    lock: &mut WriteLock,
) -> Result<Staged, Error> {
    if !disk::exists(target) {
        lock.make_slot(target).at(path)?;
        // A writer that locks only the slot's own folder may have got in first.
        if !holds_nothing(target).at(path)? {
            return Err(Error::Exists(path.to_owned()));
        }
    }
    let staging = journal::stage(target, changes).at(path)?;
    Ok(Staged::Slot { _staging: staging })
}

/// A new save that is whole and on the disk. Dropping it before the commit removes it.
pub(crate) enum Staged {
    File(Temporary),
    /// A file where there was none.
    FirstFile(Temporary),
    Slot {
        _staging: Temporary,
    },
}

impl Staged {
    /// The one step at which the new save counts.
    pub(crate) fn commit(&self, target: &Path) -> io::Result<()> {
        match self {
            Self::File(temporary) => step(|| disk::rename(&temporary.path, target)),
            Self::FirstFile(temporary) => step(|| rename_if_free(&temporary.path, target)),
            Self::Slot { .. } => journal::commit(target),
        }
    }

    /// Makes the commit durable, and moves a slot's lumps out of its journal.
    pub(crate) fn finish(self, target: &Path) -> io::Result<()> {
        match self {
            Self::File(_) | Self::FirstFile(_) => sync_folder(parent(target)),
            Self::Slot { .. } => journal::settle(target),
        }
    }
}

/// A program that takes no lock may have made a file of that name meanwhile, and it must stay.
fn rename_if_free(from: &Path, to: &Path) -> io::Result<()> {
    let mut temporary = TempPath::try_from_path(from)?;
    temporary.disable_cleanup(true);
    match temporary.persist_noclobber(to).map_err(io::Error::from) {
        // A file system that cannot do it in one step is asked first.
        Err(error) if is_unsupported(&error) && !is_taken(to)? => disk::rename(from, to),
        result => result,
    }
}
