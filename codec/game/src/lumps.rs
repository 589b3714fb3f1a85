//! A game's lumps, from a `.rpg` container or an `.rpgdir` folder. Each is read only when asked for.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use savecheck_codec::limits::MAX_SAVE_BYTES;
use savecheck_codec::text::{excerpt, printable};

use crate::Error;

const LONGEST_NAME: u64 = 50;

trait Source: BufRead + Seek + Send {}
impl<T: BufRead + Seek + Send> Source for T {}

enum Location {
    Offset(u64),
    File(PathBuf),
}

pub(crate) struct Lumps {
    container: Mutex<Box<dyn Source>>,
    /// By name in lower case, with the length.
    index: BTreeMap<String, (Location, u64)>,
}

impl Lumps {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let metadata = fs::metadata(path)?;
        if metadata.is_file() {
            return Self::index(Box::new(BufReader::with_capacity(256, File::open(path)?)));
        } else if !metadata.is_dir() {
            return Err(Error::NotAGame("it is neither a file nor a folder".into()));
        }
        let mut lumps = Self::from_bytes(Vec::new())?;
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            if let Some(metadata) = fs::metadata(entry.path())
                .ok()
                .filter(fs::Metadata::is_file)
            {
                let name = entry.file_name().to_string_lossy().to_ascii_lowercase();
                lumps
                    .index
                    .insert(name, (Location::File(entry.path()), metadata.len()));
            }
        }
        Ok(lumps)
    }

    pub(crate) fn from_bytes(bytes: Vec<u8>) -> Result<Self, Error> {
        Self::index(Box::new(Cursor::new(bytes)))
    }

    /// Each lump is a name, a NUL, a size as two 16-bit halves with the high one first, and the data.
    fn index(mut source: Box<dyn Source>) -> Result<Self, Error> {
        let end = source.seek(SeekFrom::End(0))?;
        let (mut index, mut at) = (BTreeMap::new(), 0);
        while at < end {
            source.seek(SeekFrom::Start(at))?;
            let fault = if at == 0 {
                Error::NotAGame
            } else {
                Error::Damaged
            };
            let mut name = Vec::new();
            source
                .by_ref()
                .take(LONGEST_NAME + 1)
                .read_until(0, &mut name)?;
            let data = at + name.len() as u64 + 4;
            if name.pop_if(|last| *last == 0).is_none()
                || name.is_empty()
                || name.iter().any(u8::is_ascii_control)
            {
                return Err(fault(format!(
                    "expected a lump's name at byte {at}, found \"{}\"",
                    excerpt(&name)
                )));
            }
            let mut size = [0; 4];
            let size = source
                .read_exact(&mut size)
                .map(|()| u32::from_le_bytes(size).rotate_left(16).into());
            let Some(size) = size.ok().filter(|size| data + size <= end) else {
                return Err(fault(format!(
                    "the lump \"{}\" at byte {at} runs past the end of the file",
                    excerpt(&name)
                )));
            };
            index.insert(
                String::from_utf8_lossy(&name).to_ascii_lowercase(),
                (Location::Offset(data), size),
            );
            at = data + size;
        }
        Ok(Self {
            container: Mutex::new(source),
            index,
        })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.index.keys().map(String::as_str)
    }

    pub(crate) fn len_of(&self, name: &str) -> Option<u64> {
        self.index.get(name).map(|(_, len)| *len)
    }

    /// `None` if the game has no such lump.
    pub(crate) fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let Some((location, len)) = self.index.get(name) else {
            return Ok(None);
        };
        if *len > MAX_SAVE_BYTES as u64 {
            return Err(Error::Damaged(format!(
                "the lump {} has an impossible {len} bytes",
                printable(name)
            )));
        }
        Ok(Some(match location {
            Location::File(path) => fs::read(path)?,
            Location::Offset(offset) => {
                let mut container = self
                    .container
                    .lock()
                    .map_err(|_| io::Error::other("an earlier read failed"))?;
                let mut bytes = vec![0; *len as usize];
                container.seek(SeekFrom::Start(*offset))?;
                container.read_exact(&mut bytes)?;
                bytes
            }
        }))
    }

    /// As in the engine, a lump that the game lacks reads as an empty one.
    pub(crate) fn read_or_empty(&self, name: &str) -> Result<Vec<u8>, Error> {
        self.read(name).map(Option::unwrap_or_default)
    }

    /// A lump that is itself a container.
    pub(crate) fn nested(&self, name: &str) -> Result<Self, Error> {
        Self::from_bytes(self.read_or_empty(name)?).map_err(|error| match error {
            Error::NotAGame(why) | Error::Damaged(why) => {
                Error::Damaged(format!("in {}, {why}", printable(name)))
            }
            other => other,
        })
    }
}
