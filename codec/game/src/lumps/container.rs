//! A run of lumps with no header, index or checksum: a `.rpg` file, or a lump that holds others.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, MutexGuard};

use savecheck_codec::text::excerpt;

use crate::error::Error;
use crate::limits::MAX_LUMPS;

const LONGEST_NAME: u64 = 50;
const SIZE_BYTES: u64 = 4;

/// Enough for a lump's name and size. More would be read in vain, since indexing skips the data.
const BUFFER_BYTES: usize = 64;

trait Source: BufRead + Seek + Send {}
impl<T: BufRead + Seek + Send> Source for T {}

/// A part of the source.
#[derive(Clone, Copy)]
struct Extent {
    start: u64,
    len: u64,
}

pub(crate) struct Container {
    /// Shared with the containers inside this one, so that none of them is copied.
    source: Arc<Mutex<dyn Source>>,
    /// Each lump's data, by its name in lower case.
    index: BTreeMap<Box<str>, Extent>,
}

impl Container {
    /// Indexes all of `reader`, from its start.
    pub(super) fn new(mut reader: impl Read + Seek + Send + 'static) -> Result<Self, Error> {
        let len = reader.seek(SeekFrom::End(0))?;
        let source = Mutex::new(BufReader::with_capacity(BUFFER_BYTES, reader));
        Self::within(Arc::new(source), Extent { start: 0, len })
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.index.keys().map(Box::as_ref)
    }

    pub(super) fn len_of(&self, name: &str) -> Option<u64> {
        self.index.get(name).map(|data| data.len)
    }

    /// Fills `bytes` from the start of a lump that is at least as long.
    pub(super) fn fill(&self, name: &str, bytes: &mut [u8]) -> io::Result<()> {
        let data = self.index.get(name).ok_or(io::ErrorKind::NotFound)?;
        let mut source = lock(&self.source)?;
        source.seek(SeekFrom::Start(data.start))?;
        source.read_exact(bytes)
    }

    /// The container that a lump is; an empty one if there is no such lump.
    pub(super) fn nested(&self, name: &str) -> Result<Self, Error> {
        let empty = Extent { start: 0, len: 0 };
        let data = self.index.get(name).copied().unwrap_or(empty);
        Self::within(Arc::clone(&self.source), data)
    }

    fn within(source: Arc<Mutex<dyn Source>>, whole: Extent) -> Result<Self, Error> {
        let index = read_index(&mut *lock(&source)?, whole)?;
        Ok(Self { source, index })
    }
}

fn lock<'a>(
    source: &'a Mutex<dyn Source + 'static>,
) -> io::Result<MutexGuard<'a, dyn Source + 'static>> {
    source
        .lock()
        .map_err(|_| io::Error::other("an earlier read failed"))
}

fn read_index(source: &mut dyn Source, whole: Extent) -> Result<BTreeMap<Box<str>, Extent>, Error> {
    let mut index = BTreeMap::new();
    let mut count = 0;
    let mut at = 0;
    while at < whole.len {
        count += 1;
        if count > MAX_LUMPS {
            return Err(Error::too_many(MAX_LUMPS, "lumps"));
        }
        source.seek(SeekFrom::Start(whole.start + at))?;
        let mut rest = Read::take(&mut *source, whole.len - at);
        let name = read_name(&mut rest, at)?;
        let Some(len) = read_size(&mut rest)? else {
            let name = excerpt(&name);
            let why = format!("the lump \"{name}\" at byte {at} runs past the end of the file");
            return Err(fault(at, why));
        };
        let data_at = whole.len - rest.limit();
        let data = Extent {
            start: whole.start + data_at,
            len,
        };
        // The engine unpacks lumps to files in lower case, so the last of one name wins.
        let name = String::from_utf8_lossy(&name).to_ascii_lowercase();
        index.insert(name.into(), data);
        at = data_at + len;
    }
    Ok(index)
}

/// Reads the name of the lump at `at`, and the NUL after it.
fn read_name(rest: &mut impl BufRead, at: u64) -> Result<Vec<u8>, Error> {
    let mut name = Vec::new();
    rest.take(LONGEST_NAME + 1).read_until(0, &mut name)?;
    let has_end = name.pop_if(|last| *last == 0).is_some();
    if !has_end || name.is_empty() || name.iter().any(u8::is_ascii_control) {
        let found = excerpt(&name);
        let why = format!("expected a lump's name at byte {at}, found \"{found}\"");
        return Err(fault(at, why));
    }
    Ok(name)
}

/// `None` if the size, or the data that it promises, does not fit in the rest of the container.
fn read_size(rest: &mut io::Take<impl Read>) -> io::Result<Option<u64>> {
    if rest.limit() < SIZE_BYTES {
        return Ok(None);
    }
    let mut bytes = [0; SIZE_BYTES as usize];
    rest.read_exact(&mut bytes)?;
    // Two little-endian halves, with the high one first.
    let size = u64::from(u32::from_le_bytes(bytes).rotate_left(16));
    Ok((size <= rest.limit()).then_some(size))
}

/// A container has no magic number, so only a sound first lump shows that a file is one.
fn fault(at: u64, why: String) -> Error {
    if at == 0 {
        Error::NotAGame(why)
    } else {
        Error::Damaged(why)
    }
}
