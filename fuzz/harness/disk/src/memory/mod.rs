//! The state of a disk, and what all its calls have in common.

mod entries;
mod open;
mod power;
mod walk;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use self::open::HeldLock;
pub(crate) use self::open::{OpenFile, Options};
use self::power::Change;
use self::walk::Place;
use crate::control::{Access, Action, Fault, User, WORKING_FOLDER};
use crate::metadata::{Kind, Metadata};

/// An inode's place in the table. None is ever used again.
pub(crate) type Number = usize;

const ROOT_FOLDER: Number = 0;
const UMASK: u32 = 0o022;
/// The mode that a file is asked to have unless its maker says otherwise.
pub(crate) const FILE_MODE: u32 = 0o666;
/// The same for a folder.
pub(crate) const FOLDER_MODE: u32 = 0o777;
const MAY_READ: u32 = 0o4;
const MAY_WRITE: u32 = 0o2;
/// The time at step 0, in seconds since 1970. Each step takes a second.
const START_TIME: u64 = 1_800_000_000;

#[derive(Clone)]
pub(crate) enum Body {
    File(Rc<Vec<u8>>),
    /// A file that has a length and was never written. It takes no memory until it is read.
    Sparse(usize),
    Folder(BTreeMap<OsString, Number>),
    Link(PathBuf),
    /// A named pipe, a device or a socket.
    Special,
}

#[derive(Clone, Copy)]
struct Attributes {
    mode: u32,
    owner: User,
    modified: SystemTime,
}

#[derive(Clone)]
struct Inode {
    body: Body,
    attributes: Attributes,
}

/// What a step needs, which decides the faults that it can meet.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    Space,
    WorkingDisk,
    /// It fails only for want of the right. The store rightly takes that as an answer.
    Permission,
}

#[derive(Clone)]
pub(crate) struct Memory {
    /// As a process sees them.
    inodes: Vec<Inode>,
    /// As they would be after a power cut that lost all that it may.
    durable: Vec<Inode>,
    /// The changes to folders' entries that `durable` lacks, oldest first.
    unsynced: Vec<Change>,
    locks: Vec<HeldLock>,
    files_opened: usize,
    pub(crate) steps: usize,
    /// With the step at which it comes.
    pub(crate) fault: Option<(Fault, usize)>,
    pub(crate) locks_before_rival: Option<usize>,
    pub(crate) log: Option<Vec<Access>>,
    pub(crate) user: User,
    pub(crate) home: Option<PathBuf>,
    pub(crate) stdin: Option<Number>,
}

impl Memory {
    pub(crate) fn new(user: User) -> Self {
        let mut memory = Self {
            inodes: Vec::new(),
            durable: Vec::new(),
            unsynced: Vec::new(),
            locks: Vec::new(),
            files_opened: 0,
            steps: 0,
            fault: None,
            locks_before_rival: None,
            log: None,
            user,
            home: None,
            stdin: None,
        };
        memory.allocate(Body::Folder(BTreeMap::new()), FOLDER_MODE);
        memory
            .create_folder(Path::new(WORKING_FOLDER), FOLDER_MODE)
            .expect("a new disk is empty");
        memory
    }

    pub(crate) fn metadata(&self, number: Number) -> Metadata {
        let Inode { body, attributes } = &self.inodes[number];
        let (kind, len) = match body {
            Body::File(bytes) => (Kind::File, bytes.len()),
            Body::Sparse(len) => (Kind::File, *len),
            Body::Folder(_) => (Kind::Folder, 0),
            Body::Link(_) => (Kind::Link, 0),
            Body::Special => (Kind::Special, 0),
        };
        Metadata {
            kind,
            len: len as u64,
            mode: attributes.mode,
            owner: attributes.owner,
            modified: attributes.modified,
            device: Metadata::MEMORY_DEVICE,
            inode: number as u64,
        }
    }

    /// Counts a step, and fails it if a fault is due.
    fn step(&mut self, needs: Needs) -> io::Result<()> {
        let step = self.steps;
        self.steps += 1;
        match self.fault {
            Some((Fault::Kill, first)) if step >= first => Err(io::Error::other("killed")),
            Some((Fault::Full, first)) if step >= first && needs == Needs::Space => {
                Err(ErrorKind::StorageFull.into())
            }
            Some((Fault::Error, only)) if step == only && needs != Needs::Permission => {
                Err(io::Error::other("the disk has failed"))
            }
            _ => Ok(()),
        }
    }

    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(START_TIME + self.steps as u64)
    }

    fn allocate(&mut self, body: Body, mode: u32) -> Number {
        let attributes = Attributes {
            mode: mode & !UMASK,
            owner: self.user,
            modified: self.now(),
        };
        let inode = Inode { body, attributes };
        self.durable.push(inode.clone());
        self.inodes.push(inode);
        self.inodes.len() - 1
    }

    /// `right` is a bit of the lowest three of a mode.
    fn require(&self, number: Number, right: u32) -> io::Result<()> {
        let Attributes { mode, owner, .. } = self.inodes[number].attributes;
        let rights = if owner.uid == self.user.uid {
            mode >> 6
        } else if owner.gid == self.user.gid {
            mode >> 3
        } else {
            mode
        };
        if self.user.is_root() || rights & right != 0 {
            Ok(())
        } else {
            Err(ErrorKind::PermissionDenied.into())
        }
    }

    fn record(&mut self, action: Action, place: &Place) {
        let Some(mut log) = self.log.take() else {
            return;
        };
        let locks = place.folders.iter().map(|&folder| self.lock_on(folder));
        log.push(Access {
            action,
            path: place.path.clone(),
            locks: locks.collect(),
        });
        self.log = Some(log);
    }
}
