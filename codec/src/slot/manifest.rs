//! `manifest.bin`: what makes a folder of files one save.

use std::ops::Range;
use std::sync::LazyLock;

use super::files;
use super::fingerprint::{Fingerprints, Subject};
use crate::Value;
use crate::reload::{self, Document, Node, NodeId, Tree, TreeNode};
use crate::schema::build::{MAX, blob, int, key, node, text};
use crate::schema::{Row, Schema};

/// The version of the slot format that this crate reads and writes.
pub(super) const FORMAT_VERSION: i64 = 1;

/// The bytes of a CRC-32.
pub(super) const CRC_LEN: usize = size_of::<u32>();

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

/// The sections that are written anew when a slot is encoded.
const SEALED_SECTIONS: [&str; 3] = ["layout", "lumps", "checksum"];

/// A slot's manifest. Nodes that this version does not know are kept.
///
/// Manifests are equal when their fingerprints are: the rest follows from the slot.
#[derive(Debug, Clone)]
pub struct Manifest {
    /// It has each section that sealing writes anew, so that sealing need not add a node.
    pub(super) tree: Tree,
}

impl Default for Manifest {
    fn default() -> Self {
        Self::with_sections(blank(), &SEALED_SECTIONS)
    }
}

impl PartialEq for Manifest {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprints() == other.fingerprints()
    }
}

impl Eq for Manifest {}

impl Manifest {
    pub(super) fn from_document(document: &Document<'_>) -> Self {
        Self::with_sections(document.into(), &SEALED_SECTIONS)
    }

    /// What can be kept of a file that may be no manifest at all, for sealing with its old layout.
    pub(super) fn salvage(bytes: Option<&[u8]>) -> Self {
        let is_manifest = |tree: &Tree| {
            let root = tree.root();
            root.is(SCHEMA.root_name) && root.child("version").is_some()
        };
        // Only the full check refuses a name that could not be written again.
        let old = bytes.and_then(|bytes| reload::decode_checked(bytes).into_result().ok());
        let old = old.as_ref().map(Tree::from);
        let tree = old.filter(is_manifest).unwrap_or_else(blank);
        // No `layout` is added, since sealing would then copy it although it is empty.
        Self::with_sections(tree, &["lumps", "checksum"])
    }

    fn with_sections(tree: Tree, names: &[&str]) -> Self {
        let mut manifest = Self { tree };
        for name in names {
            manifest.section(name);
        }
        manifest
    }

    /// The fingerprints of the game that the save was made with.
    pub fn fingerprints(&self) -> Fingerprints {
        let mut fingerprints = Fingerprints::new();
        let section = self.tree.root().child("fingerprints");
        for node in section.into_iter().flat_map(TreeNode::children) {
            if let Some(subject) = subject_of(node)
                && let Some(hash) = node.child_bytes("hash")
                && let Ok(hash) = hash.try_into()
            {
                fingerprints.insert((subject, node.int()), u64::from_le_bytes(hash));
            }
        }
        fingerprints
    }

    /// Replaces the fingerprints, and leaves their section out if it ends up empty.
    pub(super) fn set_fingerprints(&mut self, fingerprints: &Fingerprints) {
        let section = self.section("fingerprints");
        let tree = &mut self.tree;
        tree.retain_children(section, |child| subject_of(child).is_none());
        for (&(subject, id), hash) in fingerprints {
            let node = tree.append(section, subject.name(), id);
            tree.append(node, "hash", &hash.to_le_bytes()[..]);
        }
        // Without the section, a repeat of it would come to count.
        let is_repeated = tree.root().children_named("fingerprints").nth(1).is_some();
        if tree.node(section).children().next().is_none() && !is_repeated {
            tree.remove(section);
        }
    }

    /// The root's first child with this name, added in its proper place if there is none.
    fn section(&mut self, name: &str) -> NodeId {
        let root = self.tree.root();
        if let Some(section) = root.child(name) {
            return section.id();
        }
        let rank = |name: &[u8]| SCHEMA.root().child(name).map(|place| place.rank());
        let own_rank = rank(name.as_bytes());
        let section = self.tree.append(root.id(), name, Value::Null);
        self.tree
            .move_before(section, |other| rank(other.name()) > own_rank);
        section
    }
}

/// A manifest that has only its version.
fn blank() -> Tree {
    let mut tree = Tree::new(SCHEMA.root_name);
    tree.append(tree.root().id(), "version", FORMAT_VERSION);
    tree
}

fn subject_of(fingerprint: TreeNode<'_>) -> Option<Subject> {
    let mut subjects = Subject::ALL.into_iter();
    subjects.find(|subject| fingerprint.is(subject.name()))
}

/// Where the manifest's own checksum is.
pub(super) fn checksum_range(manifest: &Document<'_>) -> Option<Range<usize>> {
    let node = manifest.root()?.child("checksum")?;
    let is_crc = node.value().bytes()?.len() == CRC_LEN;
    let end = node.value_span().range().end;
    is_crc.then(|| end - CRC_LEN..end)
}

/// The checksum of a manifest, with zeros in place of the one that it holds at `field`.
pub(super) fn checksum_of(manifest: &[u8], field: Range<usize>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&manifest[..field.start]);
    hasher.update(&[0; CRC_LEN]);
    hasher.update(&manifest[field.end..]);
    hasher.finalize()
}

/// One lump in the list. A part is `None` if it is malformed.
pub(super) struct Entry<'d> {
    pub(super) node: Node<'d>,
    pub(super) name: Option<&'d str>,
    pub(super) size: Option<i64>,
    pub(super) crc32: Option<u32>,
}

/// The lumps that a manifest lists.
pub(super) fn entries<'d>(manifest: &'d Document<'_>) -> impl Iterator<Item = Entry<'d>> {
    let list = manifest.root().and_then(|root| root.child("lumps"));
    let nodes = list
        .into_iter()
        .flat_map(|list| list.children_named("lump"));
    nodes.map(|node| Entry {
        node,
        name: listed_name(node),
        size: node.child_int("size"),
        crc32: listed_crc32(node),
    })
}

fn listed_name(entry: Node<'_>) -> Option<&str> {
    let name = str::from_utf8(entry.value().bytes()?).ok()?;
    files::is_listable(name).then_some(name)
}

fn listed_crc32(entry: Node<'_>) -> Option<u32> {
    let bytes = entry.child("crc32")?.value().bytes()?;
    bytes.try_into().ok().map(u32::from_le_bytes)
}
