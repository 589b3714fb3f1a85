//! Finds the saves among files that are not on a disk that we can walk, such as those that are
//! dropped on a page. It finds what `check` finds in the same folders.

mod slot;
mod tree;

use std::io;

use savecheck_codec::{Contents, FORMATS, Findings, Format, Likeness, detect};

use self::tree::Folder;

/// Enough of a file to tell any format by: a legacy file shows itself only in its whole first slot.
const TELLING_START: usize = 64 << 10;
/// Enough to tell a format by, given that the file's name suggests it.
const SHORT_START: usize = 512;

/// A file that the user has chosen, or that is in a folder that they have.
#[derive(Debug, Clone, serde::Deserialize)]
pub struct Listed {
    /// Its name, after those of its folders from the chosen one down, with `/` between them.
    pub path: String,
    /// Its size in bytes.
    pub len: u64,
}

/// Reads listed files. Most files of a folder are never asked for.
pub trait Source {
    /// The first `len` bytes of the file that has this place in the listing.
    ///
    /// # Errors
    /// If the file cannot be read.
    fn read(&self, file: usize, len: usize) -> io::Result<Vec<u8>>;
}

/// What a search has come upon.
#[derive(Debug)]
pub enum Found {
    /// A save, sound or damaged.
    Save {
        /// Its bytes.
        contents: Contents,
        /// What is wrong with its name, which a check of the bytes cannot tell.
        of_name: Findings,
    },
    /// A file that was chosen itself, and is no save. The findings say what it is.
    Other(Findings),
    /// An OHRRPGCE game that was chosen itself, by its place in the listing. It has not been read.
    Game(usize),
    /// A game's `.rpgdir` folder.
    UnpackedGame,
    /// A file or a slot of so many bytes, which is past the limit. It has not been read.
    TooLarge(u64),
    /// A file or a slot that could not be read.
    Unreadable(io::Error),
}

/// Hands `report` each find with its path, and returns how many files in folders are no saves.
///
/// No save of more than `limit` bytes is read.
pub fn search(
    listing: &[Listed],
    source: &dyn Source,
    limit: usize,
    report: &mut dyn FnMut(&str, Found),
) -> usize {
    let reader = Reader {
        listing,
        source,
        limit,
    };
    let folders = tree::folders(listing);
    let mut skipped = 0;
    for (&path, folder) in &folders {
        if tree::is_passed_over(path) {
            continue;
        }
        if has_extension(path, "rpgdir") {
            report(path, Found::UnpackedGame);
            continue;
        }
        let entries = slot::entries(path, &folders, reader);
        let is_slot = slot::is_slot(path, &entries, reader);
        if is_slot {
            // Some systems let the user choose a folder's files, but not the folder.
            let name = if path.is_empty() { "slot" } else { path };
            report(name, slot::read(&entries, reader));
        }
        skipped += search_files(path, folder, is_slot, reader, report);
    }
    skipped
}

/// Returns how many of the files are neither saves nor part of a slot.
fn search_files(
    path: &str,
    folder: &Folder<'_>,
    is_slot: bool,
    reader: Reader<'_>,
    report: &mut dyn FnMut(&str, Found),
) -> usize {
    let are_chosen = path.is_empty() && !is_slot;
    let mut skipped = 0;
    for &(name, file) in &folder.files {
        let found = if are_chosen && has_extension(name, "rpg") {
            Found::Game(file)
        } else if are_chosen || reader.looks_like_a_save(name, file) {
            reader.read_file(name, file, Findings::default())
        } else if reader.is_misnamed(name, file) {
            reader.read_file(name, file, savecheck_codec::misnamed(name))
        } else {
            skipped += usize::from(!is_slot);
            continue;
        };
        report(&reader.listing[file].path, found);
    }
    skipped
}

fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, end)| end.eq_ignore_ascii_case(extension))
}

fn format_by_name(name: &str) -> Option<(&'static Format, Likeness)> {
    // macOS leaves such a twin beside each file that it copies to another system's disk.
    if name.starts_with("._") {
        return None;
    }
    let mut all = FORMATS.iter().map(|&format| (format, format.by_name(name)));
    all.find(|(_, likeness)| *likeness != Likeness::No)
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    listing: &'a [Listed],
    source: &'a dyn Source,
    limit: usize,
}

impl Reader<'_> {
    fn len(self, file: usize) -> u64 {
        self.listing[file].len
    }

    fn start(self, file: usize, most: usize) -> io::Result<Vec<u8>> {
        let len = self.len(file).min(most as u64);
        self.source.read(file, len as usize)
    }

    /// A name as common as `*.dat` counts only if the file starts as the format does, or with zeros.
    fn looks_like_a_save(self, name: &str, file: usize) -> bool {
        match format_by_name(name) {
            None => false,
            Some((_, Likeness::Strong)) => true,
            // A file that cannot be read may be a save, and reading it reports why.
            Some((format, _)) => self.start(file, SHORT_START).map_or(true, |start| {
                let is_zeros = !start.is_empty() && start.iter().all(|&byte| byte == 0);
                is_zeros || format.by_content(&start) != Likeness::No
            }),
        }
    }

    /// Whether it is a save with an extension too many, and no backup.
    fn is_misnamed(self, name: &str, file: usize) -> bool {
        let stem = name.rsplit_once('.').map_or("", |(stem, _)| stem);
        let Some((format, Likeness::Strong)) = format_by_name(stem) else {
            return false;
        };
        let is_plain = |start: Vec<u8>| format.by_content(&start) == Likeness::Strong;
        !tree::is_backup(name) && self.start(file, TELLING_START).is_ok_and(is_plain)
    }

    fn read_file(self, name: &str, file: usize, of_name: Findings) -> Found {
        if self.len(file) > self.limit as u64 {
            return Found::TooLarge(self.len(file));
        }
        let bytes = match self.start(file, self.limit) {
            Ok(bytes) => bytes,
            Err(error) => return Found::Unreadable(error),
        };
        match detect(&bytes, name) {
            Some(format) => Found::Save {
                contents: Contents::new(format, bytes),
                of_name,
            },
            None => Found::Other(savecheck_codec::check(&bytes, name).1),
        }
    }
}
