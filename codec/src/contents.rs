//! A save in memory, of any format, sound or damaged.

use std::collections::BTreeSet;

use crate::detect::detect;
use crate::error::{Error, invalid};
use crate::field::{Field, Role, Visitor};
use crate::file;
use crate::finding::Findings;
use crate::format::{Files, Format, Storage};
use crate::segment::Segment;

/// A save's bytes, as they are on disk.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Data {
    /// One file.
    File(Vec<u8>),
    /// The files of a folder.
    Folder(Files),
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self::File(bytes)
    }
}

impl From<Files> for Data {
    fn from(files: Files) -> Self {
        Self::Folder(files)
    }
}

/// A save in memory, sound or damaged: its bytes, and the format to read them as.
///
/// ```
/// use savecheck_codec::Contents;
/// let save = Contents::detect(b"4 hp\0\099".to_vec(), "game_save_1.dat")?;
/// assert_eq!(save.format.name, "tag");
/// assert!(save.check().is_empty());
/// # Ok::<(), savecheck_codec::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Contents {
    /// The format.
    pub format: &'static Format,
    /// The bytes. A file where the format has a folder, or the reverse, is not a save.
    pub data: Data,
}

/// One file of a save.
#[derive(Debug, Clone, Copy)]
pub struct Part<'a> {
    /// Its name, if the save is a folder.
    pub name: Option<&'a str>,
    /// Its bytes.
    pub bytes: &'a [u8],
    format: &'static Format,
}

impl Contents {
    /// A save of a known format.
    pub fn new(format: &'static Format, data: impl Into<Data>) -> Self {
        Self {
            format,
            data: data.into(),
        }
    }

    /// A file of the format that [`detect`] finds from its content and its `name`.
    ///
    /// # Errors
    /// [`Error::Damaged`] if it is of no known format, or [`Error::Invalid`] if it is JSON.
    pub fn detect(bytes: Vec<u8>, name: &str) -> Result<Self, Error> {
        match detect(&bytes, name) {
            Some(format) => Ok(Self::new(format, bytes)),
            // An export is no damaged save. It has only been given to the wrong call.
            None if bytes.trim_ascii_start().starts_with(b"{") => {
                Err(invalid!("this is {}", file::JSON))
            }
            None => {
                // These findings always hold an error, so the second line is only a fallback.
                file::unrecognised(&bytes).require_sound()?;
                Err(invalid!("this is not a save"))
            }
        }
    }

    /// Applies every rule of the format.
    pub fn check(&self) -> Findings {
        match (&self.format.storage, &self.data) {
            (Storage::File(codec), Data::File(bytes)) => (codec.check)(bytes),
            (Storage::Folder(codec), Data::Folder(files)) => (codec.check)(files),
            _ => file::unrecognised(self.bytes(None)),
        }
    }

    /// The save's one file, or each file of its folder that is part of it.
    pub fn parts(&self) -> Vec<Part<'_>> {
        let names = match (&self.format.storage, &self.data) {
            (Storage::File(_), Data::File(_)) => vec![None],
            (Storage::Folder(codec), Data::Folder(files)) => {
                (codec.members)(files).into_iter().map(Some).collect()
            }
            _ => Vec::new(),
        };
        let part = |name| Part {
            name,
            bytes: self.bytes(name),
            format: self.format,
        };
        names.into_iter().map(part).collect()
    }

    /// The bytes of the save's one file, or of the file of its folder that has this name. They are
    /// empty if there is no such file.
    pub fn bytes(&self, name: Option<&str>) -> &[u8] {
        match (&self.data, name) {
            (Data::File(bytes), _) => bytes,
            (Data::Folder(files), Some(name)) => files.get(name).map_or(&[], Vec::as_slice),
            (Data::Folder(_), None) => &[],
        }
    }

    /// The names of files that someone has put in the save's folder, and that are no part of it.
    pub fn strays(&self) -> Vec<&str> {
        let (Storage::Folder(codec), Data::Folder(files)) = (&self.format.storage, &self.data)
        else {
            return Vec::new();
        };
        let members: BTreeSet<_> = (codec.members)(files).into_iter().collect();
        let is_stray = |name: &&str| !members.contains(name) && !(codec.is_clutter)(name);
        files.keys().map(String::as_str).filter(is_stray).collect()
    }

    /// After a folder's files were changed one by one, makes its checksums agree with them.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the format has no place for one of the files.
    pub fn seal(&mut self) -> Result<(), Error> {
        match (&self.format.storage, &mut self.data) {
            (Storage::Folder(codec), Data::Folder(files)) => (codec.seal)(files),
            _ => Ok(()),
        }
    }
}

impl<'a> Part<'a> {
    /// The one file of a save of this format.
    pub fn new(format: &'static Format, bytes: &'a [u8]) -> Self {
        Self {
            name: None,
            bytes,
            format,
        }
    }

    /// Walks the bytes as fields.
    pub fn fields(self, visit: Visitor<'_>) {
        match &self.format.storage {
            Storage::File(codec) => (codec.fields)(self.bytes, visit),
            Storage::Folder(codec) => {
                (codec.fields)(self.name.unwrap_or_default(), self.bytes, visit);
            }
        }
    }

    /// Divides one of its fields, such as a node into its size, name, type, value and count of
    /// children. The segments cover the field's bytes in order, or there are none.
    pub fn segments(self, field: &Field<'_>) -> Vec<Segment> {
        let (Role::Data, Some(own)) = (field.role, self.bytes.get(field.span.range())) else {
            return Vec::new();
        };
        match &self.format.storage {
            Storage::File(codec) => (codec.segments)(own),
            Storage::Folder(codec) => (codec.segments)(self.name.unwrap_or_default(), own),
        }
    }
}

impl PartialEq for Part<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.bytes == other.bytes
    }
}
