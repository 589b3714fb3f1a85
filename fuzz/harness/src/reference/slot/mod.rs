//! The slot directory, by the book.

pub mod fixes;
pub mod journal;
pub mod lumps;
pub mod manifest;
pub mod maps;
pub mod names;
pub mod rules;
pub mod shares;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Debug};

use super::state::{State, View};
use super::{Node, Value, reload};
use lumps::{FIX_BITS, INTERPRETER, LUMPS, Layout, MANIFEST, README};
use maps::MapName;

/// A folder: each file's name and bytes.
pub type Files = BTreeMap<String, Vec<u8>>;

/// A shop, a hero, a map or a script: that word, and its id.
pub type Subject = (&'static str, i64);

/// What the reference's README says. The specification leaves the words open.
pub const README_TEXT: &[u8] = b"This folder is a saved game.\r\n";

/// All that a slot holds.
#[derive(Clone)]
pub struct Slot {
    /// The RSAV tree.
    pub save: Node,
    /// What the name table of the RSAV file starts with.
    pub names: Vec<Vec<u8>>,
    /// The bytes of `fixbits.bin`.
    pub fix_bits: Vec<u8>,
    /// The manifest. Writing makes its list, its layout and its checksum anew.
    pub manifest: Node,
    /// The listed lumps that are neither shares nor the fix bits, by their names in lower case.
    pub lumps: Files,
}

impl Slot {
    /// A slot that holds only a save, which claims to need no upgrade.
    pub fn new(save: Node) -> Self {
        Self {
            save,
            names: Vec::new(),
            fix_bits: vec![(1 << fixes::COUNT) - 1],
            manifest: manifest::blank(),
            lumps: Files::new(),
        }
    }

    /// Reads a folder as far as step 4 of the merge. See [`shares::put_achievements_last`].
    ///
    /// # Panics
    /// If a lump cannot be read.
    pub fn read(files: &Files) -> Self {
        let document = |name: &str| Some(reload::read(find(files, name)?).expect(name));
        let manifest = document(MANIFEST).expect(MANIFEST).root;
        let layout = manifest.first("layout");
        let shares = LUMPS.iter().filter(|lump| lump.is_share());
        let shares = shares.filter_map(|lump| Some((lump.name, document(lump.name)?.root)));
        let save = shares::merge(&shares.collect::<Vec<_>>(), layout);

        let mut lumps = Files::new();
        for name in manifest::listed(&manifest) {
            let bytes = match lumps::kind(&name).map(|lump| lump.layout) {
                Some(Layout::Share) => continue,
                Some(Layout::Document(_)) => {
                    let document = document(&name).expect(&name);
                    reload::encode_with_names(&document.root, &document.names)
                }
                _ => find(files, &name).expect(&name).to_vec(),
            };
            lumps.insert(name, bytes);
        }
        let fix_bits = lumps.remove(FIX_BITS).expect(FIX_BITS);
        Self {
            names: shares::recorded_names(layout),
            fix_bits: fixes::without_needed(&fix_bits, &save),
            save,
            manifest,
            lumps,
        }
    }

    /// The folder that holds it.
    pub fn write(&self) -> Files {
        let mut files = self.lumps.clone();
        for (name, share) in shares::split(&self.save) {
            files.insert(name.into(), reload::encode(&share));
        }
        let fix_bits = fixes::without_needed(&self.fix_bits, &self.save);
        files.insert(FIX_BITS.into(), fix_bits);

        let mut manifest = self.manifest.clone();
        manifest::set_list(&mut manifest, &files);
        manifest::set_layout(&mut manifest, shares::layout(&self.save, &self.names));
        files.insert(MANIFEST.into(), manifest::encode(manifest));
        files.insert(README.into(), README_TEXT.into());
        files
    }

    /// The RSAV file of its state.
    pub fn rsav(&self) -> Vec<u8> {
        reload::encode_with_names(&self.save, &self.names)
    }

    /// The tree of one of its own lumps.
    pub fn document(&self, lump: &str) -> Option<Node> {
        reload::decode(self.lumps.get(lump)?)
    }

    /// Changes the tree of one of its own lumps, if it has that lump.
    pub fn change(&mut self, lump: &str, change: impl FnOnce(&mut Node)) {
        if let Some(mut root) = self.document(lump) {
            change(&mut root);
            self.lumps.insert(lump.into(), reload::encode(&root));
        }
    }

    /// Frees globals from the objects that they are bound to.
    pub fn unbind(&mut self, is_freed: impl Fn(i32) -> bool) {
        self.change(lumps::OBJECTS, |root| {
            let goes = |node: &Node| node.is("global") && is_freed(key(node) as i32);
            root.children.retain(|node| !goes(node));
        });
    }

    /// What the manifest may hold a fingerprint for.
    pub fn dependencies(&self) -> BTreeSet<Subject> {
        let mut all = BTreeSet::new();
        for (id, shop) in View::of(&self.save).entries("shops/shop") {
            let entries = shop.entries("slots/slot");
            if entries.values().any(|entry| entry.int("stock") != 0) {
                all.insert(("shop", id.into()));
            }
        }
        let state = State::of(&self.save);
        all.extend(state.heroes.values().map(|hero| ("hero", hero.id.into())));
        if state.version.is_some() {
            all.insert(("map", state.map.into()));
        }
        let maps = self.lumps.keys().filter_map(|name| MapName::of_lump(name));
        let maps = maps.filter(|name| name.owner == "map");
        all.extend(maps.map(|name| ("map", name.number.into())));
        if let Some(root) = self.document(INTERPRETER) {
            let scripts = root.named("thread").flat_map(scripts_of);
            all.extend(scripts.map(|id| ("script", id)));
        }
        all
    }
}

impl Debug for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Slot");
        fields.field("save", &self.save);
        for name in &self.names {
            fields.field("name", &Value::from(&name[..]));
        }
        fields.field(FIX_BITS, &Bytes(self.fix_bits.clone()));
        fields.field(MANIFEST, &self.manifest);
        for (name, bytes) in &self.lumps {
            fields.field(name, &Bytes(bytes.clone()));
        }
        fields.finish()
    }
}

/// A file that prints as its tree, or else as its start and its length.
#[derive(Clone)]
pub struct Bytes(pub Vec<u8>);

impl Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match reload::decode(&self.0) {
            Some(root) => root.fmt(f),
            None => Value::from(&self.0[..]).fmt(f),
        }
    }
}

/// The name that a folder has for a file, in any letter case.
pub fn spelling<'f>(files: &'f Files, name: &str) -> Option<&'f str> {
    let mut names = files.keys().map(String::as_str);
    names.find(|other| other.eq_ignore_ascii_case(name))
}

/// The file with this name, in any letter case.
pub fn find<'f>(files: &'f Files, name: &str) -> Option<&'f [u8]> {
    Some(&files[spelling(files, name)?])
}

/// A node's integer. Outside the RSAV tree, nothing else counts as one.
pub fn int(node: &Node) -> Option<i64> {
    match node.value {
        Value::Int(int) => Some(int),
        _ => None,
    }
}

/// A node's key, with 0 for a value of the wrong type.
pub fn key(node: &Node) -> i64 {
    int(node).unwrap_or(0)
}

/// The ids of the scripts that a thread is inside.
pub fn scripts_of(thread: &Node) -> impl Iterator<Item = i64> {
    let frames = thread.named("frame");
    frames.filter_map(|frame| int(frame.first("script")?))
}
