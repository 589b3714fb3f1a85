//! Reading one file, within the size limit.

use std::io::{self, Read};
use std::path::Path;

use savecheck_codec::limits::MAX_SAVE_BYTES;

use crate::disk::fs::{self, File};
use crate::error::{At, Error};

/// Reads a regular file.
///
/// # Errors
/// [`Error::TooLarge`], or [`Error::Io`]. A named pipe or a device is refused, since opening it
/// could block for ever.
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    read_within(path, MAX_SAVE_BYTES)
}

pub(crate) fn read_within(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    let metadata = fs::metadata(path).at(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file")).at(path);
    }
    if metadata.len() > limit as u64 {
        return Err(Error::TooLarge(path.to_owned()));
    }
    let file = File::open(path).at(path)?;
    read_all(file, path, metadata.len() as usize, limit)
}

/// Reads a stream to its end. `name` stands for it in errors.
///
/// # Errors
/// [`Error::TooLarge`], or [`Error::Io`].
pub fn read_stream(stream: impl Read, name: &Path) -> Result<Vec<u8>, Error> {
    read_all(stream, name, 0, MAX_SAVE_BYTES)
}

fn read_all(
    stream: impl Read,
    name: &Path,
    expected: usize,
    limit: usize,
) -> Result<Vec<u8>, Error> {
    // The spare byte lets the read find the end without growing the buffer.
    let mut bytes = vec![0; expected + 1];
    let mut stream = stream.take(limit as u64 + 1);
    // `read_to_end` alone would start with small reads. It also retries one that is interrupted.
    let first = match stream.read(&mut bytes) {
        Err(error) if error.kind() == io::ErrorKind::Interrupted => 0,
        result => result.at(name)?,
    };
    bytes.truncate(first);
    stream.read_to_end(&mut bytes).at(name)?;
    if bytes.len() > limit {
        return Err(Error::TooLarge(name.to_owned()));
    }
    Ok(bytes)
}
