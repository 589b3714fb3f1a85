//! The samples: what is recorded of each, what must hold for each, and what they cover.

pub mod add;
pub mod conform;
pub mod coverage;
pub mod judge;
pub mod rescue;
mod sample;
pub mod snapshot;
mod typed;
pub mod verify;

use std::path::Path;
use std::process::ExitCode;
use std::{fs, io};

pub use sample::{Against, Corpus, Generate, Origin, Outcome, Sample};
use savecheck_codec::{Contents, Data};

/// A tool's exit code: 0 if all went as expected, 1 if not, and 2 with a message if it could not run.
pub fn exit_code(result: anyhow::Result<bool>) -> ExitCode {
    match result {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Writes a save as it is, damaged or not.
fn put(path: &Path, contents: &Contents) -> io::Result<()> {
    put_data(path, &contents.data)
}

fn put_data(path: &Path, data: &Data) -> io::Result<()> {
    match data {
        Data::File(bytes) => put_bytes(path, bytes),
        Data::Folder(files) => files
            .iter()
            .try_for_each(|(name, bytes)| put_bytes(&path.join(name), bytes)),
    }
}

fn put_bytes(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, bytes)
}

/// Runs the manual's examples of the libraries as tests, in this folder.
#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct LibraryManual;
