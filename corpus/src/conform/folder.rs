//! Changes to a slot's folder, from which crafted and generated cases are made.

use savecheck_codec::{Data, Files};
use savecheck_fuzz::reference::slot::lumps::MANIFEST;
use savecheck_fuzz::reference::slot::{Slot, manifest};
use savecheck_fuzz::reference::table::RSAV;
use savecheck_fuzz::reference::{Node, Value, reload};

/// A slot's files. Each change leaves the manifest as it is, unless it says otherwise.
#[derive(Debug, Clone)]
pub(super) struct Folder(pub(super) Files);

impl Folder {
    /// The slot into which the reference splits a save.
    pub(super) fn of(save: Node) -> Self {
        Self(Slot::new(save).write())
    }

    pub(super) fn bytes(&self, name: &str) -> Vec<u8> {
        self.0.get(name).cloned().unwrap_or_default()
    }

    pub(super) fn with(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.insert(name.into(), bytes.into());
        self
    }

    pub(super) fn without(mut self, name: &str) -> Self {
        self.0.remove(name);
        self
    }

    pub(super) fn renamed(self, old: &str, new: &str) -> Self {
        let bytes = self.bytes(old);
        self.without(old).with(new, bytes)
    }

    /// Makes the manifest vouch for the lumps as they now are.
    pub(super) fn resealed(mut self) -> Self {
        manifest::reseal(&mut self.0);
        self
    }

    /// Writes a file, and lists it truly under this very name, whether or not a lump may have it.
    pub(super) fn with_listed(self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        let listed = self.unlisted(name).listing(name, &bytes);
        listed.with(name, bytes)
    }

    /// Adds an entry to the manifest, and no file.
    pub(super) fn listing(self, name: &str, bytes: &[u8]) -> Self {
        self.with_manifest(|root| {
            let entry = root.ensure("lumps").add("lump", name);
            entry.add("size", bytes.len() as i64);
            entry.add("crc32", &manifest::crc32(bytes)[..]);
        })
    }

    /// Takes a file's entry out of the manifest.
    pub(super) fn unlisted(self, name: &str) -> Self {
        self.with_manifest(|root| {
            let entries = &mut root.ensure("lumps").children;
            entries.retain(|entry| entry.value != name.into());
        })
    }

    /// Changes the manifest's tree, and gives it a right checksum.
    pub(super) fn with_manifest(self, change: impl FnOnce(&mut Node)) -> Self {
        let mut root = reload::decode(&self.bytes(MANIFEST)).unwrap_or_else(manifest::blank);
        change(&mut root);
        self.with(MANIFEST, manifest::encode(root))
    }

    /// Changes the manifest's entry for a file.
    pub(super) fn with_entry(self, name: &str, change: impl FnOnce(&mut Node)) -> Self {
        self.with_manifest(|root| {
            let mut entries = root.ensure("lumps").children.iter_mut();
            entries.find(|entry| entry.value == name.into()).map(change);
        })
    }

    /// Changes the tree of a share, which is added if need be, and lists the result.
    pub(super) fn with_share(self, name: &str, change: impl FnOnce(&mut Node)) -> Self {
        let root = reload::decode(&self.bytes(name));
        let mut root = root.unwrap_or(Node::new(RSAV.root_name, Value::Null));
        change(&mut root);
        self.with(name, reload::encode(&root)).resealed()
    }

    /// Adds a `layout/order` to the manifest.
    pub(super) fn with_order(self, path: &str, places: impl IntoIterator<Item = i64>) -> Self {
        self.with_manifest(|root| {
            let order = manifest::section(root, "layout").add("order", path);
            for place in places {
                order.add("from", place);
            }
        })
    }
}

impl From<Folder> for Data {
    fn from(folder: Folder) -> Self {
        Self::Folder(folder.0)
    }
}
