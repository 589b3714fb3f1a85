//! What is known of a file, on either disk.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt as _, PermissionsExt};
use std::time::SystemTime;

use crate::control::User;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    File,
    Folder,
    Link,
    Special,
}

/// As [`std::fs::Metadata`].
#[derive(Debug, Clone)]
pub struct Metadata {
    pub(crate) kind: Kind,
    pub(crate) len: u64,
    pub(crate) mode: u32,
    pub(crate) owner: User,
    pub(crate) modified: SystemTime,
    pub(crate) device: u64,
    pub(crate) inode: u64,
}

#[expect(missing_docs, clippy::len_without_is_empty, reason = "as in std")]
impl Metadata {
    /// A number that no real device has.
    pub(crate) const MEMORY_DEVICE: u64 = u64::MAX;

    pub fn is_file(&self) -> bool {
        self.kind == Kind::File
    }

    pub fn is_dir(&self) -> bool {
        self.kind == Kind::Folder
    }

    pub fn is_symlink(&self) -> bool {
        self.kind == Kind::Link
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn permissions(&self) -> Permissions {
        Permissions::from_mode(self.mode)
    }

    pub fn modified(&self) -> io::Result<SystemTime> {
        Ok(self.modified)
    }
}

impl From<fs::Metadata> for Metadata {
    fn from(real: fs::Metadata) -> Self {
        let kind = if real.is_file() {
            Kind::File
        } else if real.is_dir() {
            Kind::Folder
        } else if real.is_symlink() {
            Kind::Link
        } else {
            Kind::Special
        };
        Self {
            kind,
            len: real.len(),
            mode: real.mode(),
            owner: User {
                uid: real.uid(),
                gid: real.gid(),
            },
            modified: real.modified().expect("Unix has times"),
            device: real.dev(),
            inode: real.ino(),
        }
    }
}

/// As [`std::os::unix::fs::MetadataExt`].
#[expect(missing_docs, reason = "as in std")]
pub trait MetadataExt {
    fn mode(&self) -> u32;
    fn uid(&self) -> u32;
    fn gid(&self) -> u32;
    fn dev(&self) -> u64;
    fn ino(&self) -> u64;
}

impl MetadataExt for Metadata {
    fn mode(&self) -> u32 {
        self.mode
    }

    fn uid(&self) -> u32 {
        self.owner.uid
    }

    fn gid(&self) -> u32 {
        self.owner.gid
    }

    fn dev(&self) -> u64 {
        self.device
    }

    fn ino(&self) -> u64 {
        self.inode
    }
}
