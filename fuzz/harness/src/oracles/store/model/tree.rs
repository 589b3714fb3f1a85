//! Files and folders as nested values.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::SystemTime;

use savecheck_fuzz_disk::User;

use super::Refusal;

pub(crate) type Entries = BTreeMap<String, Entry>;

/// A file, or a folder with all that is in it.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub(crate) kind: Kind,
    pub(crate) rights: Rights,
    /// `None` for one that is expected to be written, and may have any time.
    pub(crate) modified: Option<SystemTime>,
    /// Equal for all the names of one file. It is never compared between trees.
    pub(crate) inode: u64,
}

#[derive(Debug, Clone)]
pub(crate) enum Kind {
    File(Rc<[u8]>),
    Folder(Entries),
    /// It leads to a path from the root, with `../` before it if the link is in a folder.
    Link(String),
    Special,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rights {
    pub(crate) mode: u32,
    pub(crate) owner: User,
}

/// The rights of what a user makes from nothing.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Defaults {
    pub(crate) file: Rights,
    pub(crate) folder: Rights,
}

impl Defaults {
    pub(crate) fn user(self) -> User {
        self.file.owner
    }
}

/// A path's folder, which is empty for the root, and its last name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    let path = path.trim_end_matches('/');
    path.rsplit_once('/').unwrap_or(("", path))
}

/// A path and the folders above it, from the inside out, without the root.
pub(crate) fn chain(path: &str) -> impl Iterator<Item = &str> {
    let paths = std::iter::successors(Some(path), |path| Some(split(path).0));
    paths.take_while(|path| !path.is_empty())
}

fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !name.is_empty())
}

impl Entry {
    pub(crate) fn new(kind: Kind, rights: Rights) -> Self {
        Self {
            kind,
            rights,
            modified: None,
            inode: 0,
        }
    }

    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        match &self.kind {
            Kind::File(bytes) => Some(bytes),
            _ => None,
        }
    }

    pub(crate) fn entries(&self) -> Option<&Entries> {
        match &self.kind {
            Kind::Folder(entries) => Some(entries),
            _ => None,
        }
    }

    pub(crate) fn entries_mut(&mut self) -> Option<&mut Entries> {
        match &mut self.kind {
            Kind::Folder(entries) => Some(entries),
            _ => None,
        }
    }

    pub(crate) fn is_file(&self) -> bool {
        self.bytes().is_some()
    }

    pub(crate) fn is_folder(&self) -> bool {
        self.entries().is_some()
    }

    pub(crate) fn is_link(&self) -> bool {
        matches!(self.kind, Kind::Link(_))
    }

    /// What has a path's name. No link is followed.
    pub(crate) fn get(&self, path: &str) -> Option<&Self> {
        names(path).try_fold(self, |folder, name| folder.entries()?.get(name))
    }

    pub(crate) fn get_mut(&mut self, path: &str) -> Option<&mut Self> {
        names(path).try_fold(self, |folder, name| folder.entries_mut()?.get_mut(name))
    }

    pub(crate) fn take(&mut self, path: &str) -> Option<Self> {
        let (folder, name) = split(path);
        self.get_mut(folder)?.entries_mut()?.remove(name)
    }

    /// Puts an entry at a path, and makes the folders above it that are missing.
    pub(crate) fn put(&mut self, path: &str, entry: Self, defaults: Defaults) {
        let (folder, name) = split(path);
        if self.get(folder).is_none() {
            let empty = Self::new(Kind::Folder(Entries::new()), defaults.folder);
            self.put(folder, empty, defaults);
        }
        let entries = self.get_mut(folder).and_then(Self::entries_mut).unwrap();
        entries.insert(name.into(), entry);
    }

    pub(crate) fn remove_if_empty(&mut self, path: &str) {
        let entries = self.get(path).and_then(Self::entries);
        if entries.is_some_and(Entries::is_empty) {
            self.take(path);
        }
    }

    /// Where a path leads, whether or not anything is there. A link leads to another only if that
    /// is itself.
    pub(crate) fn resolve(&self, path: &str) -> Result<String, Refusal> {
        let target = match self.get(path).map(|entry| &entry.kind) {
            Some(Kind::Link(target)) => target.trim_start_matches("../"),
            _ => path.trim_end_matches('/'),
        };
        let is_circle = self.get(target).is_some_and(Self::is_link);
        let mut above = chain(target).skip(1).filter_map(|path| self.get(path));
        if is_circle || !above.all(Self::is_folder) {
            return Err(Refusal::Io);
        }
        Ok(target.into())
    }

    /// What a path leads to. Only a folder may be named with a slash at the end.
    pub(crate) fn follow(&self, path: &str) -> Result<Option<&Self>, Refusal> {
        match self.get(&self.resolve(path)?) {
            Some(entry) if path.ends_with('/') && !entry.is_folder() => Err(Refusal::Io),
            entry => Ok(entry),
        }
    }

    /// As [`follow`](Self::follow), with `None` for a path that cannot be followed.
    pub(crate) fn reach(&self, path: &str) -> Option<&Self> {
        self.follow(path).ok().flatten()
    }

    /// The first way in which a tree is not this expected one. Folders' times do not count.
    pub(crate) fn difference(&self, found: &Self) -> Option<String> {
        let is_same = match (&self.kind, &found.kind) {
            (Kind::File(own), Kind::File(other)) => {
                own == other && (self.modified.is_none() || self.modified == found.modified)
            }
            (Kind::Link(own), Kind::Link(other)) => own == other,
            (Kind::Folder(_), Kind::Folder(_)) | (Kind::Special, Kind::Special) => true,
            _ => false,
        };
        if !is_same || self.rights != found.rights {
            return Some(contrast(Some(self), Some(found)));
        }
        let own = self.entries()?;
        let other = found.entries()?;
        if !own.keys().eq(other.keys()) {
            let names: BTreeSet<_> = own.keys().chain(other.keys()).collect();
            let is_shared = |name: &&String| own.contains_key(*name) && other.contains_key(*name);
            let name = names.into_iter().find(|name| !is_shared(name))?;
            let difference = contrast(own.get(name), other.get(name));
            return Some(format!("/{name}{difference}"));
        }
        let mut pairs = own.iter().zip(other.values());
        pairs.find_map(|((name, own), other)| {
            let difference = own.difference(other)?;
            Some(format!("/{name}{difference}"))
        })
    }

    /// Fails unless a tree is this expected one.
    #[track_caller]
    pub(crate) fn expect_same(&self, what: &str, found: &Self) {
        if let Some(difference) = self.difference(found) {
            panic!("{what}, at .{difference}");
        }
    }

    fn describe(&self) -> String {
        let what = match &self.kind {
            Kind::File(bytes) => {
                let checksum = crc32fast::hash(bytes);
                format!("a file of {} bytes with CRC {checksum:08x}", bytes.len())
            }
            Kind::Folder(entries) => format!("a folder with {} entries", entries.len()),
            Kind::Link(target) => format!("a link to {target}"),
            Kind::Special => "a special file".into(),
        };
        let Rights { mode, owner } = self.rights;
        format!("{what} (mode {mode:o}, {owner:?}, {:?})", self.modified)
    }
}

fn contrast(expected: Option<&Entry>, found: Option<&Entry>) -> String {
    let describe = |entry: Option<&Entry>| entry.map_or("nothing".into(), Entry::describe);
    format!(
        ": expected {}, found {}",
        describe(expected),
        describe(found)
    )
}
