//! The calls that change a folder's entries.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::walk::{LastLink, Place};
use super::{Body, MAY_WRITE, Memory, Needs, Number};
use crate::control::Action;

impl Memory {
    pub(crate) fn create_folder(&mut self, path: &Path, mode: u32) -> io::Result<()> {
        self.create(path, Body::Folder(BTreeMap::new()), mode)?;
        Ok(())
    }

    /// Makes something under a name that nothing has.
    pub(crate) fn create(&mut self, path: &Path, body: Body, mode: u32) -> io::Result<Number> {
        let place = self.free_place(path)?;
        let action = match body {
            Body::Folder(_) => Action::ChangeFolder,
            _ => Action::Change,
        };
        self.begin_change(action, &place, Needs::Space)?;
        let number = self.allocate(body, mode);
        self.change(&[(&place, Some(number))]);
        Ok(number)
    }

    pub(crate) fn hard_link(&mut self, original: &Path, link: &Path) -> io::Result<()> {
        let number = self.find_entry(original)?;
        if self.is_folder(number) {
            return Err(ErrorKind::PermissionDenied.into());
        }
        let place = self.free_place(link)?;
        self.begin_change(Action::Change, &place, Needs::Space)?;
        self.change(&[(&place, Some(number))]);
        Ok(())
    }

    pub(crate) fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let from = self.walk(from, LastLink::Keep)?;
        let to = self.walk(to, LastLink::Keep)?;
        let moved = from.found()?;
        match to.occupant {
            Some(replaced) if replaced == moved => return Ok(()),
            Some(replaced) if self.is_folder(moved) => self.require_empty(replaced)?,
            Some(replaced) if self.is_folder(replaced) => {
                return Err(ErrorKind::IsADirectory.into());
            }
            _ => {}
        }
        self.require(from.folder(), MAY_WRITE)?;
        self.begin_change(Action::Change, &to, Needs::WorkingDisk)?;
        self.record(Action::Change, &from);
        self.change(&[(&from, None), (&to, Some(moved))]);
        Ok(())
    }

    pub(crate) fn rename_if_free(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        self.free_place(to)?;
        self.rename(from, to)
    }

    pub(crate) fn remove_file(&mut self, path: &Path) -> io::Result<()> {
        let place = self.walk(path, LastLink::Keep)?;
        if self.is_folder(place.found()?) {
            return Err(ErrorKind::IsADirectory.into());
        }
        self.remove(Action::Change, &place)
    }

    pub(crate) fn remove_folder(&mut self, path: &Path) -> io::Result<()> {
        let place = self.walk(path, LastLink::Keep)?;
        self.require_empty(place.found()?)?;
        self.remove(Action::ChangeFolder, &place)
    }

    /// Each entry takes a step, so this can stop half way.
    pub(crate) fn remove_all(&mut self, path: &Path) -> io::Result<()> {
        if !self.is_folder(self.find_entry(path)?) {
            return self.remove_file(path);
        }
        for entry in self.list(path)? {
            self.remove_all(&entry)?;
        }
        self.remove_folder(path)
    }

    /// Fails if the user could not make a file in a folder.
    pub(crate) fn require_writable_folder(&self, path: &Path) -> io::Result<()> {
        let folder = self.find(path)?;
        self.entries(folder)?;
        self.require(folder, MAY_WRITE)
    }

    fn remove(&mut self, action: Action, place: &Place) -> io::Result<()> {
        self.begin_change(action, place, Needs::WorkingDisk)?;
        self.change(&[(place, None)]);
        Ok(())
    }

    fn begin_change(&mut self, action: Action, place: &Place, needs: Needs) -> io::Result<()> {
        self.require(place.folder(), MAY_WRITE)?;
        self.step(needs)?;
        self.record(action, place);
        Ok(())
    }

    fn free_place(&self, path: &Path) -> io::Result<Place> {
        let place = self.walk(path, LastLink::Keep)?;
        match place.occupant {
            Some(_) => Err(ErrorKind::AlreadyExists.into()),
            None => Ok(place),
        }
    }

    fn require_empty(&self, folder: Number) -> io::Result<()> {
        if self.entries(folder)?.is_empty() {
            Ok(())
        } else {
            Err(ErrorKind::DirectoryNotEmpty.into())
        }
    }

    fn is_folder(&self, number: Number) -> bool {
        matches!(self.inodes[number].body, Body::Folder(_))
    }
}
