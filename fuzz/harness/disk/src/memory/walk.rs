//! Where a path leads.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{Body, MAY_READ, Memory, Number, ROOT_FOLDER};
use crate::control::WORKING_FOLDER;

/// How many links one path may lead through, as on Linux.
const MOST_LINKS: usize = 40;

/// A name in a folder, whether or not anything has it.
#[derive(Clone)]
pub(super) struct Place {
    /// Absolute, and with no link in it.
    pub(super) path: PathBuf,
    /// Those above it, from the root down.
    pub(super) folders: Vec<Number>,
    pub(super) occupant: Option<Number>,
}

impl Place {
    fn root() -> Self {
        Self {
            path: "/".into(),
            folders: Vec::new(),
            occupant: Some(ROOT_FOLDER),
        }
    }

    pub(super) fn found(&self) -> io::Result<Number> {
        self.occupant.ok_or_else(|| ErrorKind::NotFound.into())
    }

    pub(super) fn folder(&self) -> Number {
        self.folders.last().copied().unwrap_or(ROOT_FOLDER)
    }

    pub(super) fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }
}

/// What to do if a path's last name is a link's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LastLink {
    Follow,
    Keep,
}

impl Memory {
    /// What a path leads to.
    pub(crate) fn find(&self, path: &Path) -> io::Result<Number> {
        self.walk(path, LastLink::Follow)?.found()
    }

    /// What has a path's name, even if that is a link.
    pub(crate) fn find_entry(&self, path: &Path) -> io::Result<Number> {
        self.walk(path, LastLink::Keep)?.found()
    }

    pub(crate) fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let place = self.walk(path, LastLink::Follow)?;
        place.found()?;
        Ok(place.path)
    }

    pub(crate) fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        match &self.inodes[self.find_entry(path)?].body {
            Body::Link(target) => Ok(target.clone()),
            _ => Err(ErrorKind::InvalidInput.into()),
        }
    }

    /// The newest comes first, so that no caller can rely on the order of names.
    pub(crate) fn list(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        let folder = self.find(path)?;
        let mut entries: Vec<_> = self.entries(folder)?.iter().collect();
        self.require(folder, MAY_READ)?;
        entries.sort_by_key(|&(_, number)| std::cmp::Reverse(number));
        Ok(entries.iter().map(|(name, _)| path.join(name)).collect())
    }

    pub(super) fn entries(&self, folder: Number) -> io::Result<&BTreeMap<OsString, Number>> {
        match &self.inodes[folder].body {
            Body::Folder(entries) => Ok(entries),
            _ => Err(ErrorKind::NotADirectory.into()),
        }
    }

    pub(super) fn walk(&self, path: &Path, last_link: LastLink) -> io::Result<Place> {
        let spelling = path.as_os_str().as_bytes();
        if spelling.is_empty() {
            return Err(ErrorKind::NotFound.into());
        }
        let mut place = Place::root();
        let links = &mut 0;
        if path.is_relative() {
            self.descend(&mut place, WORKING_FOLDER.as_ref(), last_link, links)?;
        }
        self.descend(&mut place, path, last_link, links)?;
        // Only a folder may be named with a slash at the end.
        if let Some(number) = place.occupant
            && spelling.ends_with(b"/")
        {
            self.entries(number)?;
        }
        Ok(place)
    }

    /// Moves `place` along a path. `links` counts those that have been followed.
    fn descend(
        &self,
        place: &mut Place,
        path: &Path,
        last_link: LastLink,
        links: &mut usize,
    ) -> io::Result<()> {
        let spelling = path.as_os_str().as_bytes();
        if spelling.starts_with(b"/") && !place.folders.is_empty() {
            *place = Place::root();
        }
        let names = spelling.split(|&byte| byte == b'/');
        let mut names = names.filter(|name| !name.is_empty()).peekable();
        while let Some(name) = names.next() {
            let folder = place.found()?;
            let entries = self.entries(folder)?;
            if name == b"." {
                continue;
            }
            if name == b".." {
                place.occupant = Some(place.folders.pop().unwrap_or(ROOT_FOLDER));
                place.path.pop();
                continue;
            }
            let name = OsStr::from_bytes(name);
            let occupant = entries.get(name).copied();
            if let Some(number) = occupant
                && let Body::Link(target) = &self.inodes[number].body
                && (last_link == LastLink::Follow || names.peek().is_some())
            {
                *links += 1;
                if *links > MOST_LINKS {
                    return Err(io::Error::other("too many levels of symbolic links"));
                }
                self.descend(place, target, LastLink::Follow, links)?;
            } else {
                place.folders.push(folder);
                place.path.push(name);
                place.occupant = occupant;
            }
        }
        Ok(())
    }
}
