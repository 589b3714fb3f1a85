//! The one interface of a format, whether its saves are files or folders.

use std::collections::BTreeMap;

use crate::error::Error;
use crate::field::{Assembler, Visitor};
use crate::finding::Findings;
use crate::rule::Rule;
use crate::segment::Segment;

/// The files of a folder, by name.
pub type Files = BTreeMap<String, Vec<u8>>;

/// How strongly a file's content, or its name, suggests a format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// Not at all.
    No,
    /// It could be, but so could much else.
    Weak,
    /// Nothing else looks like this.
    Strong,
}

/// A format of saves. Formats are equal when their names are.
#[derive(Debug)]
pub struct Format {
    /// As in `--as` and in reports.
    pub name: &'static str,
    /// What the names of its saves usually end in, with the dot; empty for a folder.
    pub extension: &'static str,
    /// The rules that it adds to the catalogue.
    pub(crate) rules: &'static [&'static Rule],
    pub(crate) storage: Storage,
}

/// What a save of a format is on disk, with the functions that read and build one.
#[derive(Debug)]
pub(crate) enum Storage {
    File(FileCodec),
    Folder(FolderCodec),
}

#[derive(Debug)]
pub(crate) struct FileCodec {
    /// Judges a file's name, given in lower case.
    pub(crate) by_name: fn(&str) -> Likeness,
    pub(crate) by_content: fn(&[u8]) -> Likeness,
    pub(crate) check: fn(&[u8]) -> Findings,
    pub(crate) fields: fn(&[u8], Visitor<'_>),
    /// Divides the own bytes of a data field. It gives nothing for one that is all value.
    pub(crate) segments: fn(&[u8]) -> Vec<Segment>,
    pub(crate) assembler: fn() -> Box<dyn Assembler>,
}

#[derive(Debug)]
pub(crate) struct FolderCodec {
    pub(crate) check: fn(&Files) -> Findings,
    /// The names of the files that are part of the save.
    pub(crate) members: fn(&Files) -> Vec<&str>,
    /// Whether a file that is no part of the save is a system's or a writer's, and nobody's loss.
    pub(crate) is_clutter: fn(&str) -> bool,
    /// Takes a file's name and its bytes.
    pub(crate) fields: fn(&str, &[u8], Visitor<'_>),
    /// Takes a file's name, and the own bytes of one of its data fields.
    pub(crate) segments: fn(&str, &[u8]) -> Vec<Segment>,
    pub(crate) assembler: fn(&str) -> Box<dyn Assembler>,
    /// Makes files that were assembled one by one agree with each other.
    pub(crate) seal: fn(&mut Files) -> Result<(), Error>,
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Format {
    /// Whether a save is a folder of files, and not one file.
    pub fn is_folder(&self) -> bool {
        matches!(self.storage, Storage::Folder(_))
    }

    /// How strongly a file's name, in any letter case, suggests this format.
    pub fn by_name(&self, name: &str) -> Likeness {
        match &self.storage {
            Storage::File(codec) => (codec.by_name)(&name.to_ascii_lowercase()),
            Storage::Folder(_) => Likeness::No,
        }
    }

    /// How strongly a file's content suggests this format.
    pub fn by_content(&self, bytes: &[u8]) -> Likeness {
        match &self.storage {
            Storage::File(codec) => (codec.by_content)(bytes),
            Storage::Folder(_) => Likeness::No,
        }
    }

    /// Starts the way back from fields to the bytes of a save, or of its file with this name.
    pub fn assembler(&self, part: Option<&str>) -> Box<dyn Assembler> {
        match &self.storage {
            Storage::File(codec) => (codec.assembler)(),
            Storage::Folder(codec) => (codec.assembler)(part.unwrap_or_default()),
        }
    }
}
