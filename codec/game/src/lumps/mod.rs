//! Lumps by name, from a container or a folder. Each is read only when it is asked for.

mod container;
mod folder;

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;

use savecheck_codec::text::printable;

use crate::error::Error;
use crate::limits::MAX_READ_BYTES;
use container::Container;
use folder::Folder;

/// Names are given and asked for in lower case.
pub(crate) enum Lumps {
    Container(Container),
    Folder(Folder),
}

impl Lumps {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let metadata = fs::metadata(path)?;
        if metadata.is_file() {
            Self::from_reader(File::open(path)?)
        } else if metadata.is_dir() {
            Folder::new(path).map(Self::Folder)
        } else {
            Err(Error::NotAGame("it is neither a file nor a folder".into()))
        }
    }

    pub(crate) fn from_reader(reader: impl Read + Seek + Send + 'static) -> Result<Self, Error> {
        Container::new(reader).map(Self::Container)
    }

    /// In sorted order.
    pub(crate) fn names(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        match self {
            Self::Container(container) => Box::new(container.names()),
            Self::Folder(folder) => Box::new(folder.names()),
        }
    }

    /// `None` if there is no such lump.
    pub(crate) fn len_of(&self, name: &str) -> Option<u64> {
        match self {
            Self::Container(container) => container.len_of(name),
            Self::Folder(folder) => folder.len_of(name),
        }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.len_of(name).is_some()
    }

    /// As in the engine, a lump that is not there reads as an empty one.
    pub(crate) fn read(&self, name: &str) -> Result<Vec<u8>, Error> {
        if self.len_of(name).is_some_and(|len| len > MAX_READ_BYTES) {
            let name = printable(name);
            let why = format!("the lump {name} has more than {MAX_READ_BYTES} bytes");
            return Err(Error::TooLarge(why));
        }
        self.read_start(name, MAX_READ_BYTES)
    }

    /// As [`read`](Self::read), but no more than the first `most` bytes.
    pub(crate) fn read_start(&self, name: &str, most: u64) -> Result<Vec<u8>, Error> {
        let Some(len) = self.len_of(name) else {
            return Ok(Vec::new());
        };
        let mut bytes = vec![0; len.min(most) as usize];
        match self {
            Self::Container(container) => container.fill(name, &mut bytes)?,
            Self::Folder(folder) => folder.open(name)?.read_exact(&mut bytes)?,
        }
        Ok(bytes)
    }

    /// The lumps in a lump that is itself a container; none if it is not there.
    pub(crate) fn nested(&self, name: &str) -> Result<Self, Error> {
        let nested = match self {
            Self::Container(container) => container.nested(name),
            Self::Folder(folder) if self.has(name) => Container::new(folder.open(name)?),
            Self::Folder(_) => Container::new(io::empty()),
        };
        let inside = |why| format!("in {}, {why}", printable(name));
        match nested {
            Ok(container) => Ok(Self::Container(container)),
            Err(Error::NotAGame(why) | Error::Damaged(why)) => Err(Error::Damaged(inside(why))),
            Err(Error::TooLarge(why)) => Err(Error::TooLarge(inside(why))),
            Err(other) => Err(other),
        }
    }
}
