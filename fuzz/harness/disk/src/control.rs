//! What an oracle can do to the disk, and learn from it.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem;
use std::path::{Path, PathBuf};

use crate::memory::Memory;

/// The folder that relative paths start from. A new disk has nothing else.
pub const WORKING_FOLDER: &str = "/memory";

thread_local! {
    static MOUNTED: RefCell<Option<Memory>> = const { RefCell::new(None) };
}

/// Acts on this thread's disk; `None` if it has none.
pub(crate) fn in_memory<T>(action: impl FnOnce(&mut Memory) -> T) -> Option<T> {
    MOUNTED.with_borrow_mut(|memory| memory.as_mut().map(action))
}

/// Acts on this thread's disk, which must be there.
pub(crate) fn mounted<T>(action: impl FnOnce(&mut Memory) -> T) -> T {
    in_memory(action).expect("no disk is mounted")
}

/// Who makes the calls, or owns a file. A user is in one group only.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct User {
    /// The user's id.
    pub uid: u32,
    /// The group's id.
    pub gid: u32,
}

impl User {
    /// The user whom no mode keeps out.
    pub const ROOT: Self = Self { uid: 0, gid: 0 };

    /// Whether this is that user, in any group.
    pub fn is_root(self) -> bool {
        self.uid == Self::ROOT.uid
    }
}

/// What goes wrong at a step. A *step* is a call that changes or syncs something.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// That step fails, and the later ones work.
    Error,
    /// From that step on, whatever needs space fails.
    Full,
    /// Neither that step nor any later one happens, as if the process had been killed.
    Kill,
}

/// A lock on a folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lock {
    /// A reader's.
    Shared,
    /// A writer's.
    Exclusive,
}

/// What was done to a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// A file was opened for reading.
    Read,
    /// A folder was made, or an empty one removed.
    ChangeFolder,
    /// Anything else was made, opened for writing, renamed or removed.
    Change,
}

/// One use of a path, with the locks that were held at that moment.
#[derive(Debug, Clone)]
pub struct Access {
    /// What was done.
    pub action: Action,
    /// To what. It is absolute, and has no link in it.
    pub path: PathBuf,
    /// For each folder above it, from the root down.
    pub(crate) locks: Vec<Option<Lock>>,
}

impl Access {
    /// The lock that was held on one of the folders above the path.
    pub fn lock_on(&self, folder: &Path) -> Option<Lock> {
        self.locks[folder.components().count() - 1]
    }
}

/// This thread's disk. Dropping it brings the real file system back.
#[derive(Debug)]
pub struct Disk {
    /// It cannot move to another thread.
    _thread: PhantomData<*const ()>,
}

impl Disk {
    /// Mounts a new disk, whose working folder belongs to `user`.
    pub fn mount(user: User) -> Self {
        MOUNTED.set(Some(Memory::new(user)));
        Self {
            _thread: PhantomData,
        }
    }

    /// Runs `action` as root.
    pub fn as_root<T>(&self, action: impl FnOnce() -> T) -> T {
        let user = mounted(|memory| mem::replace(&mut memory.user, User::ROOT));
        let result = action();
        mounted(|memory| memory.user = user);
        result
    }

    /// Sets the user's home folder. At first there is none.
    pub fn set_home(&self, home: Option<PathBuf>) {
        mounted(|memory| memory.home = home);
    }

    /// Redirects standard input from a file, or with `None` from no file of this disk.
    pub fn set_stdin(&self, path: Option<&Path>) {
        mounted(|memory| memory.stdin = path.and_then(|path| memory.find(path).ok()));
    }

    /// Runs `action`, and lists what it has read and changed.
    pub fn watch<T>(&self, action: impl FnOnce() -> T) -> (T, Vec<Access>) {
        mounted(|memory| memory.log = Some(Vec::new()));
        let result = action();
        let log = mounted(|memory| memory.log.take());
        (result, log.unwrap_or_default())
    }

    /// Counts the steps that `action` takes, and undoes them.
    pub fn rehearse(&self, action: impl FnOnce()) -> usize {
        let before = mounted(|memory| memory.clone());
        let first = before.steps;
        action();
        mounted(|memory| mem::replace(memory, before).steps) - first
    }

    /// Syncs everything, and runs `action` with a fault at one of its steps, counted from 0.
    pub fn with_fault<T>(&self, fault: Fault, step: usize, action: impl FnOnce() -> T) -> T {
        mounted(|memory| {
            memory.sync_everything();
            memory.fault = Some((fault, memory.steps + step));
        });
        let result = action();
        mounted(|memory| memory.fault = None);
        result
    }

    /// Runs `action`. While it waits for one of its locks, counted from 0, another process removes
    /// that folder and makes it anew with the same contents.
    pub fn with_rival<T>(&self, lock: usize, action: impl FnOnce() -> T) -> T {
        mounted(|memory| memory.locks_before_rival = Some(lock));
        let result = action();
        mounted(|memory| memory.locks_before_rival = None);
        result
    }

    /// Loses changes that have not been synced: all of them, or with a seed about half.
    pub fn cut_power(&self, seed: Option<u64>) {
        let mut random = seed.map(fastrand::Rng::with_seed);
        let survives = || random.as_mut().is_some_and(fastrand::Rng::bool);
        mounted(|memory| memory.cut_power(survives));
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        MOUNTED.set(None);
    }
}
