//! Reads a script from disk, with the files that it includes.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use savecheck_codec::text::printable;

use super::declarations::Declarations;
use super::fault::Fault;
use super::text::Text;
use crate::error::Error;
use crate::limits::{MAX_INCLUDES, MAX_READ_BYTES};

#[derive(Default)]
pub(super) struct Files {
    /// By their canonical paths.
    pub(super) read: Vec<PathBuf>,
    /// By the names that include them.
    pub(super) missing: Vec<String>,
}

/// Adds what a script and its includes declare.
pub(super) fn read_all(script: &Path, declarations: &mut Declarations) -> Result<Files, Error> {
    let mut reader = ScriptReader {
        declarations,
        folder: Path::new(".").join(script.parent().unwrap_or(script)),
        finder: FileFinder::default(),
        waiting: Vec::new(),
        includes: 0,
        seen: BTreeSet::new(),
        files: Files::default(),
    };
    reader.read_file(fs::canonicalize(script)?, None)?;
    while let Some(include) = reader.waiting.pop() {
        reader.follow(&include).map_err(|error| Error::Script {
            line: include.line,
            message: format!("in {}: {error}", printable(&include.name)),
        })?;
    }
    Ok(reader.files)
}

struct Include {
    /// The line of the first script that leads here, through however many files.
    line: usize,
    name: String,
}

struct ScriptReader<'a> {
    declarations: &'a mut Declarations,
    /// The first script's folder, which every include is relative to.
    folder: PathBuf,
    finder: FileFinder,
    waiting: Vec<Include>,
    /// How many `include` lines there have been.
    includes: usize,
    seen: BTreeSet<PathBuf>,
    files: Files,
}

impl ScriptReader<'_> {
    fn follow(&mut self, include: &Include) -> Result<(), Error> {
        match self.finder.find(&self.folder, &include.name) {
            Ok(path) => self.read_file(path, Some(include.line)),
            Err(_) if is_supplied(&include.name) => Ok(()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.files.missing.push(include.name.clone());
                Ok(())
            }
            Err(error) => Err(error.into()),
        }
    }

    /// `included_at` is the line of the first script that leads to this file.
    fn read_file(&mut self, path: PathBuf, included_at: Option<usize>) -> Result<(), Error> {
        if !self.seen.insert(path.clone()) {
            return Ok(());
        }
        let bytes = read_bytes(&path)?;
        self.files.read.push(path);
        let text = Text::decode(&bytes)?;
        self.declarations.read(&text)?;
        for file in text.includes() {
            self.includes += 1;
            Fault::check_limit(file.line, self.includes, MAX_INCLUDES, "includes")?;
            Fault::check_length(file.line, file.text)?;
            self.waiting.push(Include {
                line: included_at.unwrap_or(file.line),
                name: file.text.to_owned(),
            });
        }
        Ok(())
    }
}

/// The compiler brings its own `.hsd` and `.hsi` files, and the editor exports the game's.
fn is_supplied(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with(".hsd") || name.ends_with(".hsi")
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a text file").into());
    }
    if metadata.len() > MAX_READ_BYTES {
        let why = format!("it has more than {MAX_READ_BYTES} bytes");
        return Err(Error::TooLarge(why));
    }
    Ok(fs::read(path)?)
}

/// Finds included files. Scripts are written on systems that ignore letter case and use backslashes.
#[derive(Default)]
struct FileFinder {
    /// By canonical path, so that a folder is listed once however many includes lead through it.
    listings: BTreeMap<PathBuf, Listing>,
}

/// The names in a folder, by their lower case.
type Listing = BTreeMap<OsString, OsString>;

impl FileFinder {
    /// The canonical path of `name` in `folder`.
    fn find(&mut self, folder: &Path, name: &str) -> io::Result<PathBuf> {
        let mut path = folder.to_owned();
        for part in name.split(['/', '\\']) {
            let mut part = OsStr::new(part);
            if !path.join(part).exists() {
                part = self.in_other_case(&path, part).unwrap_or(part);
            }
            path.push(part);
        }
        fs::canonicalize(path)
    }

    fn in_other_case(&mut self, folder: &Path, name: &OsStr) -> Option<&OsStr> {
        let folder = fs::canonicalize(folder).ok()?;
        let listing = self
            .listings
            .entry(folder)
            .or_insert_with_key(|folder| list(folder));
        listing
            .get(&name.to_ascii_lowercase())
            .map(OsString::as_os_str)
    }
}

/// A folder that cannot be listed has no names to offer.
fn list(folder: &Path) -> Listing {
    let mut listing = Listing::new();
    let Ok(entries) = fs::read_dir(folder) else {
        return listing;
    };
    for entry in entries.flatten() {
        let name = entry.file_name();
        listing.entry(name.to_ascii_lowercase()).or_insert(name);
    }
    listing
}
