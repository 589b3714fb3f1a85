//! `manifest.bin`: what makes a folder of files one save.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use super::lumps::{self, LumpSet, MANIFEST};
use super::{Files, Fingerprints, Subject};
use crate::error::invalid;
use crate::reload::{self, Document, Node, NodeId, Tree, TreeNode};
use crate::schema::build::{MAX, blob, int, key, node, text};
use crate::schema::{Row, Schema};
use crate::{Error, Value};

/// The version of the slot format that this crate reads and writes.
pub const FORMAT_VERSION: i64 = 1;

pub(super) static SCHEMA: LazyLock<Schema> = LazyLock::new(|| Schema::new("manifest", ROWS));

#[rustfmt::skip]
static ROWS: &[Row] = &[
    node("", "The manifest"),
    int("version", "The slot format's version: 1").essential().range(1, MAX),
    node("lumps", "Every lump but this one and README.TXT").essential(),
    text("lumps/lump", "The file's name").list(),
    int("lumps/lump/size", "Its length in bytes").essential().range(0, MAX),
    blob("lumps/lump/crc32", "Its CRC-32: 4 bytes, little-endian").essential(),
    node("fingerprints", "The game data that the save depends on").optional(),
    key("fingerprints/shop", MAX, "Shop id"),
    blob("fingerprints/shop/hash", "8 bytes for what it sells"),
    key("fingerprints/hero", MAX, "Hero id"),
    blob("fingerprints/hero/hash", "8 bytes for the hero's spell lists"),
    key("fingerprints/map", MAX, "Map id"),
    blob("fingerprints/map/hash", "8 bytes for its tiles, walls, zones and NPCs"),
    key("fingerprints/script", MAX, "Script id"),
    blob("fingerprints/script/hash", "8 bytes for its compiled code"),
    node("layout", "What it takes to get the same RSAV file back, if that is unusual").optional(),
    blob("layout/names", "The name table, with a NUL after each name").optional(),
    text("layout/order", "The path of a shared node whose children were in another order").list(),
    int("layout/order/from", "For each child in merged order, the place that it had").list().range(0, MAX),
    blob("checksum", "The CRC-32 of this file with these 4 bytes as zeros").essential(),
];

/// A slot's manifest. Nodes that this version does not know are kept.
///
/// Manifests are equal when their fingerprints are: the rest follows from the slot.
#[derive(Debug, Clone)]
pub struct Manifest {
    tree: Tree,
}

impl Default for Manifest {
    fn default() -> Self {
        let mut tree = Tree::new(SCHEMA.root_name);
        tree.append(tree.root().id(), "version", FORMAT_VERSION);
        Self { tree }
    }
}

impl PartialEq for Manifest {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprints() == other.fingerprints()
    }
}

impl Eq for Manifest {}

/// What merging the lumps cannot tell of the RSAV file that was split.
#[derive(Debug, Default)]
pub(super) struct Layout {
    pub(super) names: Option<Vec<u8>>,
    pub(super) orders: BTreeMap<Vec<u8>, Vec<usize>>,
}

impl Manifest {
    pub(super) fn from_tree(tree: Tree) -> Self {
        Self { tree }
    }

    /// The fingerprints of the game that the save was made with.
    pub fn fingerprints(&self) -> Fingerprints {
        let all = self
            .tree
            .root()
            .child("fingerprints")
            .into_iter()
            .flat_map(TreeNode::children);
        let read = |node: TreeNode<'_>| {
            let subject = Subject::ALL
                .into_iter()
                .find(|subject| node.is(subject.name()))?;
            let hash = node.child_bytes("hash")?.try_into().ok()?;
            Some(((subject, node.int()), u64::from_le_bytes(hash)))
        };
        all.filter_map(read).collect()
    }

    /// Replaces the fingerprints.
    pub fn set_fingerprints(&mut self, fingerprints: &Fingerprints) {
        let known = Subject::ALL.map(Subject::name);
        self.replace_section("fingerprints", &known, |tree, section| {
            for (&(subject, id), hash) in fingerprints {
                let node = tree.append(section, subject.name(), id);
                tree.append(node, "hash", &hash.to_le_bytes()[..]);
            }
        });
    }

    pub(super) fn layout(&self) -> Layout {
        let Some(layout) = self.tree.root().child("layout") else {
            return Layout::default();
        };
        let order = |node: TreeNode<'_>| {
            let places = node
                .children_named("from")
                .map(|place| place.int() as usize);
            (
                node.value().bytes().unwrap_or_default().to_vec(),
                places.collect(),
            )
        };
        Layout {
            names: layout.child_bytes("names").map(<[u8]>::to_vec),
            orders: layout.children_named("order").map(order).collect(),
        }
    }

    pub(super) fn set_layout(&mut self, layout: &Layout) {
        self.replace_section("layout", &["names", "order"], |tree, section| {
            if let Some(names) = &layout.names {
                tree.append(section, "names", &names[..]);
            }
            for (path, places) in &layout.orders {
                let order = tree.append(section, "order", &path[..]);
                for &place in places {
                    tree.append(order, "from", place as i64);
                }
            }
        });
    }

    /// Replaces a section's `known` children, and leaves the section out if it ends up empty.
    fn replace_section(
        &mut self,
        name: &str,
        known: &[&str],
        fill: impl FnOnce(&mut Tree, NodeId),
    ) {
        let section = self.section(name);
        self.tree
            .retain_children(section, |child| !known.iter().any(|name| child.is(name)));
        fill(&mut self.tree, section);
        if self.tree.node(section).children().next().is_none() {
            self.tree.remove(section);
        }
    }

    /// The root's first child with this name, added in its proper place if there is none.
    fn section(&mut self, name: &str) -> NodeId {
        let rank = |name: &[u8]| SCHEMA.root().child(name).map(|place| place.rank());
        self.tree
            .root()
            .child(name)
            .map(TreeNode::id)
            .unwrap_or_else(|| {
                let section = self.tree.append(self.tree.root().id(), name, Value::Null);
                self.tree
                    .move_before(section, |other| rank(other.name()) > rank(name.as_bytes()));
                section
            })
    }

    /// Lists `lumps` and builds the file.
    pub(super) fn seal<'f>(
        mut self,
        lumps: impl Iterator<Item = (&'f String, &'f Vec<u8>)>,
    ) -> Result<Vec<u8>, Error> {
        let (old, list) = (self.tree.clone(), self.section("lumps"));
        let old_entries = old
            .root()
            .child("lumps")
            .into_iter()
            .flat_map(|list| list.children_named("lump"));
        let old_entries: BTreeMap<_, _> = old_entries
            .filter_map(|entry| Some((entry.value().bytes()?.to_ascii_lowercase(), entry)))
            .collect();
        self.tree.retain_children(list, |child| !child.is("lump"));
        let lumps: BTreeMap<_, _> = lumps
            .map(|(name, bytes)| (name.to_ascii_lowercase(), bytes))
            .collect();
        for (name, bytes) in lumps {
            if !lumps::is_listable(&name) {
                return Err(invalid!(
                    "`{}` cannot be a lump's name",
                    crate::text::printable(&name)
                ));
            }
            let entry = self.tree.append(list, "lump", name.as_bytes());
            self.tree.append(entry, "size", bytes.len() as i64);
            self.tree
                .append(entry, "crc32", &crc32fast::hash(bytes).to_le_bytes()[..]);
            let old_children = old_entries
                .get(name.as_bytes())
                .into_iter()
                .flat_map(|old| old.children());
            for unknown in old_children.filter(|child| !child.is("size") && !child.is("crc32")) {
                self.tree.append_copy(entry, unknown);
            }
        }
        let checksum = self.section("checksum");
        self.tree.set_value(checksum, Value::Bytes(&[0; 4]));
        let mut bytes = self.tree.renamed([]).encode()?;
        if let Some(place) = checksum_range(&reload::decode(&bytes).value) {
            let checksum = checksum_of(&bytes, place.clone());
            bytes[place].copy_from_slice(&checksum.to_le_bytes());
        }
        Ok(bytes)
    }
}

/// Makes the manifest vouch for the lumps as they now are. What else it holds is kept if it can be read.
///
/// # Errors
/// [`Error::Invalid`] if the manifest lists a name that no lump may have.
pub fn reseal(files: &mut Files) -> Result<(), Error> {
    let lump_set = LumpSet::of(files);
    let name = lumps::find(files, MANIFEST)
        .map_or(MANIFEST, |(name, _)| name)
        .to_owned();
    let old = files
        .remove(&name)
        .and_then(|bytes| Tree::decode(&bytes).ok());
    let old = old
        .filter(|tree| tree.root().is(SCHEMA.root_name) && tree.root().child("version").is_some());
    let lumps = files
        .iter()
        .filter(|(name, _)| lump_set.has(name) && lumps::is_listable(name));
    let bytes = old
        .map(Manifest::from_tree)
        .unwrap_or_default()
        .seal(lumps)?;
    files.insert(name, bytes);
    Ok(())
}

/// Where the manifest's own checksum is.
pub(super) fn checksum_range(manifest: &Document<'_>) -> Option<Range<usize>> {
    let node = manifest.root()?.child("checksum")?;
    let end = node.value_span().range().end;
    node.value()
        .bytes()
        .filter(|bytes| bytes.len() == 4)
        .map(|_| end - 4..end)
}

pub(super) fn checksum_of(manifest: &[u8], own: Range<usize>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for part in [&manifest[..own.start], &[0; 4], &manifest[own.end..]] {
        hasher.update(part);
    }
    hasher.finalize()
}

/// One lump in the list. A part is `None` if it is malformed.
pub(super) struct Entry<'d> {
    pub(super) node: Node<'d>,
    pub(super) name: Option<&'d str>,
    pub(super) size: Option<i64>,
    pub(super) crc32: Option<u32>,
}

pub(super) fn entries<'d>(manifest: &'d Document<'_>) -> impl Iterator<Item = Entry<'d>> {
    let list = manifest.root().and_then(|root| root.child("lumps"));
    list.into_iter()
        .flat_map(|list| list.children_named("lump"))
        .map(|node| Entry {
            node,
            name: (node
                .value()
                .bytes()
                .and_then(|name| str::from_utf8(name).ok()))
            .filter(|name| lumps::is_listable(name)),
            size: node.child_int("size"),
            crc32: (node
                .child("crc32")
                .and_then(|crc| crc.value().bytes()?.try_into().ok()))
            .map(u32::from_le_bytes),
        })
}
