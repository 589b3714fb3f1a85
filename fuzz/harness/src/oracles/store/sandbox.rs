//! An empty folder for one case, in memory or on the real file system.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use savecheck_codec::{Contents, Data};
use savecheck_fuzz_disk::fs::{self, File};
use savecheck_fuzz_disk::unix::MetadataExt;
use savecheck_fuzz_disk::{Disk, User, WORKING_FOLDER};
use tempfile::TempDir;

use super::model::{Defaults, Entries, Entry, Kind, Rights};

/// Where a case runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// On a disk in memory.
    Memory,
    /// In a temporary folder. The user is the process's own, and no fault is injected.
    Real,
}

/// Someone other than root.
pub(super) const PLAYER: User = User { uid: 500, gid: 50 };

pub(super) struct Sandbox {
    /// Absolute, and with no link in it.
    pub(super) root: PathBuf,
    /// `None` on the real file system.
    pub(super) disk: Option<Disk>,
    /// Whether paths are given from the working folder.
    is_relative: bool,
    _real_folder: Option<TempDir>,
}

impl Sandbox {
    pub(super) fn new(medium: Medium, user: User) -> Self {
        let real_folder = (medium == Medium::Real).then(|| tempfile::tempdir().unwrap());
        Self {
            root: match &real_folder {
                Some(folder) => folder.path().canonicalize().unwrap(),
                None => WORKING_FOLDER.into(),
            },
            disk: (medium == Medium::Memory).then(|| Disk::mount(user)),
            is_relative: false,
            _real_folder: real_folder,
        }
    }

    /// The real working folder is the whole process's, so this has an effect only in memory.
    pub(super) fn use_relative_paths(&mut self) {
        self.is_relative = self.disk.is_some();
    }

    /// One of the model's paths, as the store is given it.
    pub(super) fn path(&self, path: &str) -> PathBuf {
        if self.is_relative {
            path.into()
        } else {
            self.root.join(path)
        }
    }

    /// Finds out what this user's new files and folders get.
    pub(super) fn defaults(&self) -> Defaults {
        let probe = self.path("probe");
        fs::create_dir(&probe).unwrap();
        let folder = snapshot(&probe).rights;
        fs::remove_dir(&probe).unwrap();
        fs::write(&probe, b"").unwrap();
        let file = snapshot(&probe).rights;
        fs::remove_file(&probe).unwrap();
        Defaults { file, folder }
    }

    /// Everything that is there.
    pub(super) fn snapshot(&self) -> Entry {
        snapshot(&self.root)
    }
}

fn snapshot(path: &Path) -> Entry {
    const PERMISSION_BITS: u32 = 0o7777;
    let metadata = fs::symlink_metadata(path).unwrap();
    let kind = if metadata.is_file() {
        Kind::File(fs::read(path).unwrap().into())
    } else if metadata.is_dir() {
        let mut entries = Entries::new();
        for entry in fs::read_dir(path).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            entries.insert(name, snapshot(&entry.path()));
        }
        Kind::Folder(entries)
    } else if metadata.is_symlink() {
        Kind::Link(fs::read_link(path).unwrap().display().to_string())
    } else {
        Kind::Special
    };
    Entry {
        kind,
        rights: Rights {
            mode: metadata.mode() & PERMISSION_BITS,
            owner: User {
                uid: metadata.uid(),
                gid: metadata.gid(),
            },
        },
        modified: metadata.modified().ok(),
        inode: metadata.ino(),
    }
}

/// Long before any write, so that a file that is written anew shows.
const LONG_AGO: Duration = Duration::from_secs(1_000_000_000);

/// Makes a file without the store's help, and any folders above it.
pub(super) fn put_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap())?;
    put_in_folder(path, bytes)
}

fn put_in_folder(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    // Files of different lengths get different times, so that none passes for another's.
    let age = Duration::from_secs(bytes.len() as u64);
    file.set_modified(SystemTime::UNIX_EPOCH + LONG_AGO - age)
}

/// Makes a save without the store's help.
pub(super) fn put_save(path: &Path, save: &Contents) -> io::Result<()> {
    let files = match &save.data {
        Data::File(bytes) => return put_file(path, bytes),
        Data::Folder(files) => files,
    };
    fs::create_dir_all(path)?;
    for (name, bytes) in files {
        put_in_folder(&path.join(name), bytes)?;
    }
    File::open(path)?.set_modified(SystemTime::UNIX_EPOCH + LONG_AGO)
}
