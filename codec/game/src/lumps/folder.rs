//! An `.rpgdir` folder, which has one file for each lump.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::limits::MAX_LUMPS;

struct LumpFile {
    /// As the file system spells it.
    name: Box<OsStr>,
    len: u64,
}

pub(crate) struct Folder {
    path: PathBuf,
    /// By name in lower case.
    index: BTreeMap<Box<str>, LumpFile>,
}

impl Folder {
    pub(super) fn new(path: &Path) -> Result<Self, Error> {
        let mut index = BTreeMap::new();
        for (earlier, entry) in fs::read_dir(path)?.enumerate() {
            if earlier == MAX_LUMPS {
                return Err(Error::too_many(MAX_LUMPS, "lumps"));
            }
            let entry = entry?;
            // Unlike the entry's own metadata, this follows a link.
            if let Ok(metadata) = fs::metadata(entry.path())
                && metadata.is_file()
            {
                let file = LumpFile {
                    name: entry.file_name().into(),
                    len: metadata.len(),
                };
                let name = file.name.to_string_lossy().to_ascii_lowercase();
                index.insert(name.into(), file);
            }
        }
        Ok(Self {
            path: path.to_owned(),
            index,
        })
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.index.keys().map(Box::as_ref)
    }

    pub(super) fn len_of(&self, name: &str) -> Option<u64> {
        self.index.get(name).map(|file| file.len)
    }

    pub(super) fn open(&self, name: &str) -> io::Result<File> {
        let file = self.index.get(name).ok_or(io::ErrorKind::NotFound)?;
        File::open(self.path.join(&*file.name))
    }
}
