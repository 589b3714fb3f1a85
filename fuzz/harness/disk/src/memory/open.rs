//! The calls on an open file or folder.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use super::walk::LastLink;
use super::{Attributes, Body, MAY_READ, MAY_WRITE, Memory, Needs, Number};
use crate::control::{Action, Lock, User};

/// How to open a file.
#[derive(Debug, Clone, Default)]
pub(crate) struct Options {
    pub(crate) read: bool,
    pub(crate) write: bool,
    pub(crate) append: bool,
    pub(crate) truncate: bool,
    pub(crate) create: bool,
    pub(crate) create_new: bool,
    pub(crate) mode: u32,
}

#[derive(Debug)]
pub(crate) struct OpenFile {
    /// Tells it from other openings of the same inode, whose locks are not its own.
    id: usize,
    pub(crate) number: Number,
    path: PathBuf,
}

#[derive(Clone)]
pub(super) struct HeldLock {
    holder: usize,
    number: Number,
    lock: Lock,
}

impl Memory {
    pub(crate) fn open(&mut self, path: &Path, options: &Options) -> io::Result<OpenFile> {
        let is_missing = || self.find(path).is_err();
        let number = if options.create_new || options.create && is_missing() {
            self.create(path, Body::File(Rc::default()), options.mode)?
        } else {
            self.open_existing(path, options)?
        };
        self.files_opened += 1;
        let file = OpenFile {
            id: self.files_opened,
            number,
            path: path.to_owned(),
        };
        if options.truncate {
            self.set_len(&file, 0)?;
        }
        Ok(file)
    }

    fn open_existing(&mut self, path: &Path, options: &Options) -> io::Result<Number> {
        let place = self.walk(path, LastLink::Follow)?;
        let number = place.found()?;
        let writes = options.write || options.append;
        self.require(number, if writes { MAY_WRITE } else { MAY_READ })?;
        match self.inodes[number].body {
            Body::File(_) | Body::Sparse(_) if writes => self.record(Action::Change, &place),
            Body::File(_) | Body::Sparse(_) => self.record(Action::Read, &place),
            Body::Folder(_) if writes => return Err(ErrorKind::IsADirectory.into()),
            Body::Folder(_) => {}
            _ => panic!("opening {path:?}, a named pipe, would block for ever"),
        }
        Ok(number)
    }

    pub(crate) fn bytes(&self, file: &OpenFile) -> io::Result<Rc<Vec<u8>>> {
        match &self.inodes[file.number].body {
            Body::File(bytes) => Ok(Rc::clone(bytes)),
            Body::Sparse(len) => Ok(Rc::new(vec![0; *len])),
            _ => Err(ErrorKind::IsADirectory.into()),
        }
    }

    pub(crate) fn write(&mut self, file: &OpenFile, at: usize, new: &[u8]) -> io::Result<()> {
        let bytes = self.begin_write(file)?;
        let replaced = at..bytes.len().min(at + new.len());
        bytes.splice(replaced, new.iter().copied());
        Ok(())
    }

    pub(crate) fn set_len(&mut self, file: &OpenFile, len: usize) -> io::Result<()> {
        let bytes = self.begin_write(file)?;
        if bytes.is_empty() && len > 0 {
            self.inodes[file.number].body = Body::Sparse(len);
        } else {
            bytes.resize(len, 0);
        }
        Ok(())
    }

    fn begin_write(&mut self, file: &OpenFile) -> io::Result<&mut Vec<u8>> {
        self.step(Needs::Space)?;
        self.inodes[file.number].attributes.modified = self.now();
        let body = &mut self.inodes[file.number].body;
        if let Body::Sparse(len) = *body {
            *body = Body::File(Rc::new(vec![0; len]));
        }
        match body {
            Body::File(bytes) => Ok(Rc::make_mut(bytes)),
            _ => Err(ErrorKind::IsADirectory.into()),
        }
    }

    pub(crate) fn sync_file(&mut self, file: &OpenFile) -> io::Result<()> {
        self.step(Needs::WorkingDisk)?;
        self.sync(file.number);
        Ok(())
    }

    pub(crate) fn set_mode(&mut self, number: Number, mode: u32) -> io::Result<()> {
        const SETTABLE_BITS: u32 = 0o7777;
        self.own_attributes(number, Needs::WorkingDisk)?.mode = mode & SETTABLE_BITS;
        Ok(())
    }

    pub(crate) fn set_modified(&mut self, number: Number, time: SystemTime) -> io::Result<()> {
        self.own_attributes(number, Needs::WorkingDisk)?.modified = time;
        Ok(())
    }

    /// Only root can give a file away, or put it in a group that is not the user's.
    pub(crate) fn set_owner(
        &mut self,
        number: Number,
        uid: Option<u32>,
        gid: Option<u32>,
    ) -> io::Result<()> {
        let user = self.user;
        let attributes = self.own_attributes(number, Needs::Permission)?;
        let old = attributes.owner;
        let new = User {
            uid: uid.unwrap_or(old.uid),
            gid: gid.unwrap_or(old.gid),
        };
        if !user.is_root() && new != user && new != old {
            return Err(ErrorKind::PermissionDenied.into());
        }
        attributes.owner = new;
        Ok(())
    }

    fn own_attributes(&mut self, number: Number, needs: Needs) -> io::Result<&mut Attributes> {
        self.step(needs)?;
        let attributes = &mut self.inodes[number].attributes;
        if self.user.is_root() || self.user.uid == attributes.owner.uid {
            Ok(attributes)
        } else {
            Err(ErrorKind::PermissionDenied.into())
        }
    }

    /// There is one thread, so a lock that has to be waited for never comes.
    pub(crate) fn lock(&mut self, file: &OpenFile, lock: Lock) {
        self.unlock(file);
        let held = self.lock_on(file.number);
        assert!(
            held.is_none_or(|held| held.max(lock) == Lock::Shared),
            "locking {:?} a second time would wait for ever",
            file.path
        );
        if self.locks_before_rival == Some(0) {
            self.make_anew(&file.path);
        }
        self.locks_before_rival = self.locks_before_rival.and_then(|n| n.checked_sub(1));
        self.locks.push(HeldLock {
            holder: file.id,
            number: file.number,
            lock,
        });
    }

    pub(crate) fn unlock(&mut self, file: &OpenFile) {
        self.locks.retain(|held| held.holder != file.id);
    }

    pub(super) fn lock_on(&self, number: Number) -> Option<Lock> {
        let held = self.locks.iter().find(|held| held.number == number)?;
        Some(held.lock)
    }

    /// Puts another inode with the same contents in a folder's place.
    fn make_anew(&mut self, folder: &Path) {
        if let Ok(place) = self.walk(folder, LastLink::Follow)
            && let Some(old) = place.occupant
        {
            self.inodes.push(self.inodes[old].clone());
            self.change(&[(&place, Some(self.inodes.len() - 1))]);
            self.sync_everything();
        }
    }
}
