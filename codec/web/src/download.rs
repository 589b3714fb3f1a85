//! A save as the one file that a browser can download.

use std::io::{Cursor, Write};

use savecheck_ops::codec::{Contents, Data};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::error::Error;

/// A file for the browser to save.
#[derive(Debug)]
pub struct Download {
    /// What to call it.
    pub name: String,
    /// What it holds.
    pub bytes: Vec<u8>,
}

impl Download {
    /// A file as it is, or a folder in a zip archive.
    pub(crate) fn of(name: &str, contents: Contents) -> Result<Self, Error> {
        match contents.data {
            Data::File(bytes) => Ok(Self {
                name: name.to_owned(),
                bytes,
            }),
            Data::Folder(_) => Self::zipped(name, &contents),
        }
    }

    /// An archive that unpacks to the save, under this name.
    pub(crate) fn zipped(name: &str, contents: &Contents) -> Result<Self, Error> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for part in contents.parts() {
            let path = match part.name {
                Some(lump) => format!("{name}/{lump}"),
                None => name.to_owned(),
            };
            archive.start_file(path, SimpleFileOptions::default())?;
            archive.write_all(part.bytes)?;
        }
        Ok(Self {
            name: format!("{name}.zip"),
            bytes: archive.finish()?.into_inner(),
        })
    }
}
