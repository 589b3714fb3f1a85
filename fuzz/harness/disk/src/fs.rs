//! Stands in for [`std::fs`].

#![expect(missing_docs, reason = "as in std")]

use std::ffi::OsString;
use std::fs;
pub use std::fs::Permissions;
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt as _, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::control::in_memory;
pub use crate::file::{File, OpenOptions};
use crate::memory::FOLDER_MODE;
pub use crate::metadata::Metadata;
use crate::unix::DirBuilderExt;

pub fn metadata(path: impl AsRef<Path>) -> io::Result<Metadata> {
    let path = path.as_ref();
    in_memory(|memory| Ok(memory.metadata(memory.find(path)?)))
        .unwrap_or_else(|| fs::metadata(path).map(Metadata::from))
}

pub fn symlink_metadata(path: impl AsRef<Path>) -> io::Result<Metadata> {
    let path = path.as_ref();
    in_memory(|memory| Ok(memory.metadata(memory.find_entry(path)?)))
        .unwrap_or_else(|| fs::symlink_metadata(path).map(Metadata::from))
}

pub fn exists(path: impl AsRef<Path>) -> io::Result<bool> {
    match metadata(path) {
        Ok(_) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}

pub fn canonicalize(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let path = path.as_ref();
    in_memory(|memory| memory.canonicalize(path)).unwrap_or_else(|| fs::canonicalize(path))
}

pub fn read_link(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let path = path.as_ref();
    in_memory(|memory| memory.read_link(path)).unwrap_or_else(|| fs::read_link(path))
}

pub fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let mut bytes = vec![0; file.metadata()?.len() as usize];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

pub fn write(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    File::create(path)?.write_all(bytes.as_ref())
}

pub fn set_permissions(path: impl AsRef<Path>, permissions: Permissions) -> io::Result<()> {
    let path = path.as_ref();
    let mode = permissions.mode();
    in_memory(|memory| memory.set_mode(memory.find(path)?, mode))
        .unwrap_or_else(|| fs::set_permissions(path, permissions))
}

pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    in_memory(|memory| memory.rename(from.as_ref(), to.as_ref()))
        .unwrap_or_else(|| fs::rename(from, to))
}

pub fn hard_link(original: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    in_memory(|memory| memory.hard_link(original.as_ref(), link.as_ref()))
        .unwrap_or_else(|| fs::hard_link(original, link))
}

pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    let path = path.as_ref();
    in_memory(|memory| memory.remove_file(path)).unwrap_or_else(|| fs::remove_file(path))
}

pub fn remove_dir(path: impl AsRef<Path>) -> io::Result<()> {
    let path = path.as_ref();
    in_memory(|memory| memory.remove_folder(path)).unwrap_or_else(|| fs::remove_dir(path))
}

pub fn remove_dir_all(path: impl AsRef<Path>) -> io::Result<()> {
    let path = path.as_ref();
    in_memory(|memory| memory.remove_all(path)).unwrap_or_else(|| fs::remove_dir_all(path))
}

pub fn create_dir(path: impl AsRef<Path>) -> io::Result<()> {
    DirBuilder::new().create(path)
}

pub fn create_dir_all(path: impl AsRef<Path>) -> io::Result<()> {
    let path = path.as_ref();
    if path.as_os_str().is_empty() || crate::path::is_dir(path) {
        return Ok(());
    }
    path.parent().map_or(Ok(()), create_dir_all)?;
    create_dir(path)
}

#[derive(Debug, Default)]
pub struct DirBuilder {
    mode: Option<u32>,
}

impl DirBuilder {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn create(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let mode = self.mode.unwrap_or(FOLDER_MODE);
        in_memory(|memory| memory.create_folder(path, mode))
            .unwrap_or_else(|| fs::DirBuilder::new().mode(mode).create(path))
    }
}

impl DirBuilderExt for DirBuilder {
    fn mode(&mut self, mode: u32) -> &mut Self {
        self.mode = Some(mode);
        self
    }
}

pub type ReadDir = Box<dyn Iterator<Item = io::Result<DirEntry>>>;

pub fn read_dir(path: impl AsRef<Path>) -> io::Result<ReadDir> {
    let path = path.as_ref();
    if let Some(paths) = in_memory(|memory| memory.list(path)) {
        return Ok(Box::new(paths?.into_iter().map(DirEntry).map(Ok)));
    }
    let entries = fs::read_dir(path)?;
    Ok(Box::new(entries.map(|entry| Ok(DirEntry(entry?.path())))))
}

#[derive(Debug)]
pub struct DirEntry(PathBuf);

impl DirEntry {
    pub fn path(&self) -> PathBuf {
        self.0.clone()
    }

    pub fn file_name(&self) -> OsString {
        self.0.file_name().unwrap_or_default().to_owned()
    }
}
