//! The few things that the store needs from modules other than `std::fs`.

#![expect(missing_docs, reason = "as in the modules that these stand in for")]

/// Stands in for the methods of [`std::path::Path`] that ask the file system.
pub mod path {
    use std::path::Path;

    use crate::fs;

    pub fn exists(path: &Path) -> bool {
        fs::metadata(path).is_ok()
    }

    pub fn is_file(path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|metadata| metadata.is_file())
    }

    pub fn is_dir(path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|metadata| metadata.is_dir())
    }

    pub fn is_symlink(path: &Path) -> bool {
        fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_symlink())
    }
}

/// Stands in for [`std::env`](mod@std::env).
pub mod env {
    pub use std::env::{var, var_os};
    use std::path::PathBuf;

    use crate::control::in_memory;

    pub fn home_dir() -> Option<PathBuf> {
        in_memory(|memory| memory.home.clone()).unwrap_or_else(std::env::home_dir)
    }
}

/// Stands in for [`std::os::unix::fs`].
pub mod unix {
    use std::io;
    pub use std::os::unix::fs::PermissionsExt;
    use std::os::unix::{fs as real, net};
    use std::path::Path;

    use crate::control::{in_memory, mounted};
    pub use crate::file::OpenOptionsExt;
    use crate::file::{Backing, File};
    use crate::memory::{Body, FOLDER_MODE};
    pub use crate::metadata::MetadataExt;

    pub trait DirBuilderExt {
        fn mode(&mut self, mode: u32) -> &mut Self;
    }

    pub fn fchown(file: &File, uid: Option<u32>, gid: Option<u32>) -> io::Result<()> {
        match &file.backing {
            Backing::Real(file) => real::fchown(file, uid, gid),
            Backing::Memory(file) => mounted(|memory| memory.set_owner(file.number, uid, gid)),
        }
    }

    pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
        let body = Body::Link(target.to_owned());
        in_memory(|memory| memory.create(link, body, FOLDER_MODE).map(drop))
            .unwrap_or_else(|| real::symlink(target, link))
    }

    /// Makes something that is no file, folder or link. The only such thing that `std` can make is
    /// a socket's file, and the socket is closed at once.
    pub fn create_special(path: &Path) -> io::Result<()> {
        in_memory(|memory| memory.create(path, Body::Special, FOLDER_MODE).map(drop))
            .unwrap_or_else(|| net::UnixDatagram::bind(path).map(drop))
    }
}

/// Stands in for the crate `same_file`.
pub mod same_file {
    use std::io;
    use std::path::Path;

    use crate::control::in_memory;
    use crate::fs::{File, Metadata};

    #[derive(Debug)]
    pub struct Handle {
        device: u64,
        inode: u64,
        /// Its lock lasts for as long as it is open.
        _file: Option<File>,
    }

    impl Handle {
        pub fn from_file(file: File) -> io::Result<Self> {
            let metadata = file.metadata()?;
            Ok(Self {
                device: metadata.device,
                inode: metadata.inode,
                _file: Some(file),
            })
        }

        pub fn from_path(path: impl AsRef<Path>) -> io::Result<Self> {
            Self::from_file(File::open(path)?)
        }

        pub fn stdin() -> io::Result<Self> {
            let (device, inode) = match in_memory(|memory| memory.stdin) {
                Some(Some(number)) => (Metadata::MEMORY_DEVICE, number as u64),
                Some(None) => return Err(io::ErrorKind::NotFound.into()),
                None => ::same_file::Handle::stdin().map(|real| (real.dev(), real.ino()))?,
            };
            Ok(Self {
                device,
                inode,
                _file: None,
            })
        }

        pub fn dev(&self) -> u64 {
            self.device
        }

        pub fn ino(&self) -> u64 {
            self.inode
        }
    }

    impl PartialEq for Handle {
        fn eq(&self, other: &Self) -> bool {
            self.device == other.device && self.inode == other.inode
        }
    }
}

/// Stands in for the crate `tempfile`.
pub mod tempfile {
    use std::io;
    use std::path::{Path, PathBuf};

    use crate::control::in_memory;

    /// The file is gone again at once.
    pub fn tempfile_in(folder: impl AsRef<Path>) -> io::Result<()> {
        in_memory(|memory| memory.require_writable_folder(folder.as_ref()))
            .unwrap_or_else(|| ::tempfile::tempfile_in(folder).map(drop))
    }

    /// Unlike the original, it does not remove its file when it is dropped. The store does that.
    #[derive(Debug)]
    pub struct TempPath(PathBuf);

    impl TempPath {
        pub fn try_from_path(path: impl Into<PathBuf>) -> io::Result<Self> {
            Ok(Self(path.into()))
        }

        pub fn disable_cleanup(&mut self, _is_disabled: bool) {}

        pub fn persist(self, to: impl AsRef<Path>) -> Result<(), PathPersistError> {
            crate::fs::rename(self.0, to).map_err(PathPersistError)
        }

        pub fn persist_noclobber(self, to: impl AsRef<Path>) -> Result<(), PathPersistError> {
            let to = to.as_ref();
            let real = || Ok(::tempfile::TempPath::try_from_path(&self.0)?.persist_noclobber(to)?);
            in_memory(|memory| memory.rename_if_free(&self.0, to))
                .unwrap_or_else(real)
                .map_err(PathPersistError)
        }
    }

    #[derive(Debug)]
    pub struct PathPersistError(io::Error);

    impl From<PathPersistError> for io::Error {
        fn from(error: PathPersistError) -> Self {
            error.0
        }
    }
}
