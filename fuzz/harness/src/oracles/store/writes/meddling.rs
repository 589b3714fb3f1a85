//! What a person does to a folder of saves, without the store.

use std::io;
use std::path::Path;

use savecheck_fuzz_disk::fs::{self, File, Permissions};
use savecheck_fuzz_disk::unix::{self, PermissionsExt};
use savecheck_fuzz_disk::{User, path};

use super::sample::Sample;
use crate::oracles::store::sandbox::{Sandbox, put_file, put_save};

/// Each of those that make something first removes what is there.
#[derive(Debug, Clone)]
pub(super) enum Meddling {
    Save(Sample),
    Text,
    Folder,
    Special,
    Link(String),
    /// Another name for this file.
    HardLink(&'static str),
    /// A backup and so many numbered ones, beside the path.
    Backups(u8),
    Remove,
    /// Renames it to capitals.
    Capitalise,
    Protect(Protection),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Protection {
    pub(super) mode: Mode,
    pub(super) has_other_owner: bool,
    pub(super) has_other_group: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, arbitrary::Arbitrary)]
pub(super) enum Mode {
    Private,
    GroupReads,
    GroupWrites,
    AllWrite,
    ReadOnly,
}

impl Meddling {
    /// It may well fail, as when a file is where it needs a folder.
    pub(super) fn apply(&self, sandbox: &Sandbox, user: User, path: &str) -> io::Result<()> {
        let at = &sandbox.root.join(path);
        match self {
            Self::Save(sample) => put_save(cleared(at), &sample.contents()),
            Self::Text => put_file(cleared(at), path.as_bytes()),
            Self::Folder => fs::create_dir_all(cleared(at)),
            Self::Special => unix::create_special(cleared(at)),
            Self::Link(target) => unix::symlink(target.as_ref(), cleared(at)),
            Self::HardLink(original) => {
                let original = fs::canonicalize(sandbox.root.join(original))?;
                fs::hard_link(original, cleared(at))
            }
            Self::Backups(count) => {
                let numbered = (1..=*count).map(|number| format!("{path}.bak.{number}"));
                let mut paths = numbered.chain([format!("{path}.bak")]);
                paths.try_for_each(|path| Self::Text.apply(sandbox, user, &path))
            }
            Self::Remove => remove(at),
            Self::Capitalise => {
                let name = at.file_name().unwrap().to_ascii_uppercase();
                fs::rename(at, at.with_file_name(name))
            }
            Self::Protect(protection) => match &sandbox.disk {
                Some(disk) => disk.as_root(|| protection.apply(at, user)),
                None => protection.apply(at, user),
            },
        }
    }
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path))
}

fn cleared(path: &Path) -> &Path {
    let _ = remove(path);
    path
}

impl Protection {
    /// The user can still read all, and write in every folder. The model leaves out what the system
    /// does otherwise.
    fn apply(self, at: &Path, user: User) -> io::Result<()> {
        const OTHER_ID: u32 = 77;
        const ALL_READ: u32 = 0o444;
        let mut mode = match self.mode {
            Mode::Private => 0o600,
            Mode::GroupReads => 0o640,
            Mode::GroupWrites => 0o664,
            Mode::AllWrite => 0o666,
            Mode::ReadOnly => ALL_READ,
        };
        if self.has_other_owner && !user.is_root() {
            mode |= ALL_READ;
        }
        let would_lock_out = self.has_other_owner || self.mode == Mode::ReadOnly;
        if path::is_dir(at) && (user.is_root() || !would_lock_out) {
            // Whoever may list a folder may enter it.
            mode |= (mode & ALL_READ) >> 2;
        } else if !path::is_file(at) {
            return Ok(());
        }
        let uid = if self.has_other_owner {
            OTHER_ID
        } else {
            user.uid
        };
        let gid = if self.has_other_group {
            OTHER_ID
        } else {
            user.gid
        };
        let file = File::open(at)?;
        file.set_permissions(Permissions::from_mode(mode))?;
        unix::fchown(&file, Some(uid), Some(gid))
    }
}
