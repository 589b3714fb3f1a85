//! What has been synced, and what a power cut leaves.
//!
//! It promises as little as a journalling file system may. A file's bytes, mode, owner and time are
//! safe once the file is synced, and a name once its folder is. A rename happens whole or not at
//! all. Changes reach the disk in any order, unless they are to the same name.

use std::ffi::OsString;
use std::mem;

use super::walk::Place;
use super::{Body, Inode, Memory, Number};

/// Gives a name in a folder to an inode, or to none.
#[derive(Clone)]
struct Naming {
    folder: Number,
    name: OsString,
    occupant: Option<Number>,
}

/// Namings that happen as one.
#[derive(Clone)]
pub(super) struct Change(Vec<Naming>);

impl Change {
    fn apply(&self, inodes: &mut [Inode]) {
        for naming in &self.0 {
            if let Body::Folder(entries) = &mut inodes[naming.folder].body {
                match naming.occupant {
                    Some(number) => entries.insert(naming.name.clone(), number),
                    None => entries.remove(&naming.name),
                };
            }
        }
    }

    fn is_in(&self, folder: Number) -> bool {
        self.0.iter().any(|naming| naming.folder == folder)
    }

    fn shares_a_name_with(&self, others: &[Self]) -> bool {
        let is_same = |a: &Naming, b: &Naming| a.folder == b.folder && a.name == b.name;
        let mut others = others.iter().flat_map(|other| &other.0);
        others.any(|other| self.0.iter().any(|own| is_same(own, other)))
    }
}

impl Memory {
    /// Gives places new occupants, all at once.
    pub(super) fn change(&mut self, occupants: &[(&Place, Option<Number>)]) {
        let mut namings = Vec::new();
        for &(place, occupant) in occupants {
            let folder = place.folder();
            self.inodes[folder].attributes.modified = self.now();
            namings.push(Naming {
                folder,
                name: place.name().to_owned(),
                occupant,
            });
        }
        let change = Change(namings);
        change.apply(&mut self.inodes);
        self.unsynced.push(change);
    }

    pub(super) fn sync(&mut self, number: Number) {
        self.sync_all_but_entries(number);
        if self.entries(number).is_err() {
            return;
        }
        // From the newest back, so that a change takes along the earlier ones that it rests on.
        let mut synced = Vec::new();
        for change in mem::take(&mut self.unsynced).into_iter().rev() {
            if change.is_in(number) || change.shares_a_name_with(&synced) {
                synced.push(change);
            } else {
                self.unsynced.push(change);
            }
        }
        self.unsynced.reverse();
        for change in synced.iter().rev() {
            change.apply(&mut self.durable);
        }
    }

    pub(crate) fn sync_everything(&mut self) {
        self.durable.clone_from(&self.inodes);
        self.unsynced.clear();
    }

    /// `survives` is asked for each thing that could be lost.
    pub(crate) fn cut_power(&mut self, mut survives: impl FnMut() -> bool) {
        for number in 0..self.inodes.len() {
            if survives() {
                self.sync_all_but_entries(number);
            }
        }
        let mut lost = Vec::new();
        for change in mem::take(&mut self.unsynced) {
            if survives() && !change.shares_a_name_with(&lost) {
                change.apply(&mut self.durable);
            } else {
                lost.push(change);
            }
        }
        self.inodes.clone_from(&self.durable);
    }

    fn sync_all_but_entries(&mut self, number: Number) {
        let inode = &self.inodes[number];
        self.durable[number].attributes = inode.attributes;
        if let Body::File(_) | Body::Sparse(_) = inode.body {
            self.durable[number].body = inode.body.clone();
        }
    }
}
