//! Reads saves from the paths on a command line, where `-` is standard input.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use savecheck_codec::{Contents, Format, Severity};
use savecheck_ops::state;
use savecheck_store::{Error, Inputs, file};

use crate::terminal::{complain, shown};

/// Whether the path is `-`, which is standard input or standard output by where it stands.
pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// Whether a save at this path is read from standard input.
pub(crate) fn is_standard_input(path: &Path) -> bool {
    is_standard_stream(path) || path == Path::new("/dev/stdin")
}

/// Whether the path is the pipe that a shell makes for `<(command)`.
fn is_substitution(path: &Path) -> bool {
    path.starts_with("/dev/fd")
}

/// Whether a save at this path is read from a stream, so that the path is not the save's name.
pub(crate) fn is_stream(path: &Path) -> bool {
    is_standard_input(path) || is_substitution(path)
}

/// Reads a file or a stream.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    if is_standard_input(path) {
        return file::read_stream(io::stdin().lock(), path);
    }
    if is_substitution(path)
        && let Ok(pipe) = File::open(path)
    {
        return file::read_stream(pipe, path);
    }
    file::read(path)
}

/// Reads one save: as `format` if one is given, and otherwise as its content shows.
pub(crate) fn read(path: &Path, format: Option<&'static Format>) -> Result<Contents> {
    if !is_stream(path) {
        return savecheck_store::read(path, format).map_err(|error| with_path(path, error));
    }
    let bytes = read_bytes(path)?;
    match format {
        Some(format) if format.is_folder() => Err(Error::NotASlot(path.to_owned()).into()),
        Some(format) => Ok(Contents::new(format, bytes)),
        None => Contents::detect(bytes, "").with_context(|| shown(path)),
    }
}

/// Makes sure that an error of the store names its path. All do but those about a save's content.
pub(crate) fn with_path(path: &Path, error: Error) -> anyhow::Error {
    match error {
        Error::Codec(_) => anyhow::Error::from(error).context(shown(path)),
        _ => error.into(),
    }
}

/// Keeps an input from being replaced by any output.
pub(crate) fn protect(inputs: &mut Inputs, path: &Path) {
    if is_standard_input(path) {
        inputs.add_stdin();
    } else {
        inputs.add(path);
    }
}

/// Warns if the legacy slot that the user has named, and that has been read, holds junk.
pub(crate) fn warn_of_junk(contents: &Contents, legacy_slot: Option<usize>) {
    if let Some(warning) = state::junk_warning(contents, legacy_slot) {
        complain(Severity::Warning, warning);
    }
}
