//! An open file or folder, on either disk.

#![expect(missing_docs, reason = "as in std")]

use std::cell::Cell;
use std::fs::{self, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{OpenOptionsExt as _, PermissionsExt};
use std::path::Path;
use std::time::SystemTime;

use crate::control::{Lock, in_memory, mounted};
use crate::memory::{FILE_MODE, OpenFile, Options};
use crate::metadata::Metadata;

/// As [`std::fs::File`].
#[derive(Debug)]
pub struct File {
    pub(crate) backing: Backing,
    /// Where the next byte is read or written in memory.
    position: Cell<usize>,
}

#[derive(Debug)]
pub(crate) enum Backing {
    Real(fs::File),
    Memory(OpenFile),
}

impl File {
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::options().read(true).open(path)
    }

    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::options()
            .write(true)
            .create(true)
            .truncate(true)
            .open(path)
    }

    pub fn options() -> OpenOptions {
        OpenOptions(Options {
            mode: FILE_MODE,
            ..Options::default()
        })
    }

    pub fn metadata(&self) -> io::Result<Metadata> {
        match &self.backing {
            Backing::Real(file) => file.metadata().map(Metadata::from),
            Backing::Memory(file) => Ok(mounted(|memory| memory.metadata(file.number))),
        }
    }

    pub fn sync_all(&self) -> io::Result<()> {
        match &self.backing {
            Backing::Real(file) => file.sync_all(),
            Backing::Memory(file) => mounted(|memory| memory.sync_file(file)),
        }
    }

    pub fn set_len(&self, len: u64) -> io::Result<()> {
        match &self.backing {
            Backing::Real(file) => file.set_len(len),
            Backing::Memory(file) => mounted(|memory| memory.set_len(file, len as usize)),
        }
    }

    pub fn set_modified(&self, time: SystemTime) -> io::Result<()> {
        match &self.backing {
            Backing::Real(file) => file.set_modified(time),
            Backing::Memory(file) => mounted(|memory| memory.set_modified(file.number, time)),
        }
    }

    pub fn set_permissions(&self, permissions: Permissions) -> io::Result<()> {
        let mode = permissions.mode();
        match &self.backing {
            Backing::Real(file) => file.set_permissions(permissions),
            Backing::Memory(file) => mounted(|memory| memory.set_mode(file.number, mode)),
        }
    }

    pub fn lock(&self) -> io::Result<()> {
        match &self.backing {
            Backing::Real(file) => file.lock()?,
            Backing::Memory(file) => mounted(|memory| memory.lock(file, Lock::Exclusive)),
        }
        Ok(())
    }

    pub fn lock_shared(&self) -> io::Result<()> {
        match &self.backing {
            Backing::Real(file) => file.lock_shared()?,
            Backing::Memory(file) => mounted(|memory| memory.lock(file, Lock::Shared)),
        }
        Ok(())
    }
}

impl Drop for File {
    fn drop(&mut self) {
        if let Backing::Memory(file) = &self.backing {
            in_memory(|memory| memory.unlock(file));
        }
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = match &mut self.backing {
            Backing::Real(file) => return file.read(buffer),
            Backing::Memory(file) => mounted(|memory| memory.bytes(file))?,
        };
        let position = self.position.get_mut();
        let count = bytes.get(*position..).unwrap_or_default().read(buffer)?;
        *position += count;
        Ok(count)
    }
}

impl Write for &File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        /// A longer write is a short one, as any may be, so that a fault can come in its middle.
        const MOST_AT_ONCE: usize = 4096;
        let file = match &self.backing {
            Backing::Real(file) => return (&*file).write(bytes),
            Backing::Memory(file) => file,
        };
        let bytes = &bytes[..bytes.len().min(MOST_AT_ONCE)];
        let position = self.position.get();
        mounted(|memory| memory.write(file, position, bytes))?;
        self.position.set(position + bytes.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// As [`std::fs::OpenOptions`].
#[derive(Debug, Clone)]
pub struct OpenOptions(Options);

impl OpenOptions {
    pub fn read(&mut self, on: bool) -> &mut Self {
        self.0.read = on;
        self
    }

    pub fn write(&mut self, on: bool) -> &mut Self {
        self.0.write = on;
        self
    }

    pub fn append(&mut self, on: bool) -> &mut Self {
        self.0.append = on;
        self
    }

    pub fn truncate(&mut self, on: bool) -> &mut Self {
        self.0.truncate = on;
        self
    }

    pub fn create(&mut self, on: bool) -> &mut Self {
        self.0.create = on;
        self
    }

    pub fn create_new(&mut self, on: bool) -> &mut Self {
        self.0.create_new = on;
        self
    }

    pub fn open(&self, path: impl AsRef<Path>) -> io::Result<File> {
        let path = path.as_ref();
        let backing = match in_memory(|memory| memory.open(path, &self.0)) {
            Some(file) => Backing::Memory(file?),
            None => Backing::Real(self.real().open(path)?),
        };
        let file = File {
            backing,
            position: Cell::new(0),
        };
        if self.0.append {
            file.position.set(file.metadata()?.len() as usize);
        }
        Ok(file)
    }

    fn real(&self) -> fs::OpenOptions {
        let mut real = fs::File::options();
        real.read(self.0.read)
            .write(self.0.write)
            .append(self.0.append)
            .truncate(self.0.truncate)
            .create(self.0.create)
            .create_new(self.0.create_new)
            .mode(self.0.mode);
        real
    }
}

/// As [`std::os::unix::fs::OpenOptionsExt`].
pub trait OpenOptionsExt {
    fn mode(&mut self, mode: u32) -> &mut Self;
}

impl OpenOptionsExt for OpenOptions {
    fn mode(&mut self, mode: u32) -> &mut Self {
        self.0.mode = mode;
        self
    }
}
