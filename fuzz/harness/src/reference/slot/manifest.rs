//! The manifest: its list of lumps, its layout, its fingerprints and its checksum.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::lumps::{self, MANIFEST};
use super::{Files, Subject, key, spelling};
use crate::reference::reload::{self, Document, Offsets};
use crate::reference::table::MANIFEST as TABLE;
use crate::reference::{Node, Value};

/// What can have a fingerprint, in the order of the table.
pub const SUBJECTS: [&str; 4] = ["shop", "hero", "map", "script"];

/// A manifest that has only its version.
pub fn blank() -> Node {
    let mut root = Node::new(TABLE.root_name, Value::Null);
    root.add("version", 1);
    root
}

/// The section that counts, which is added where the table has it if there is none.
pub fn section<'a>(root: &'a mut Node, name: &str) -> &'a mut Node {
    if root.first(name).is_none() {
        let rank = |name: &[u8]| TABLE.child(TABLE.root(), name).map(|row| row.rank);
        let earlier = root.children.iter();
        let earlier = earlier.take_while(|other| rank(&other.name) < rank(name.as_bytes()));
        let at = earlier.count();
        root.children.insert(at, Node::new(name, Value::Null));
    }
    root.ensure(name)
}

/// Leaves out an empty section, unless a repeat would then come to count.
fn drop_if_empty(root: &mut Node, name: &str) {
    if root.named(name).count() == 1 && root.ensure(name).children.is_empty() {
        root.remove(name);
    }
}

/// The name of an entry of the list, if a manifest may list it.
pub fn entry_name(entry: &Node) -> Option<&str> {
    let name = str::from_utf8(entry.value.as_bytes()?).ok()?;
    lumps::is_listable(name).then_some(name)
}

/// The entries of the list.
pub fn entries(root: &Node) -> impl Iterator<Item = &Node> {
    let list = root.first("lumps").into_iter();
    list.flat_map(|list| list.named("lump"))
}

/// The names that are listed, in lower case.
pub fn listed(root: &Node) -> BTreeSet<String> {
    let names = entries(root).filter_map(entry_name);
    names.map(str::to_ascii_lowercase).collect()
}

/// A CRC-32 as the manifest stores it.
pub fn crc32(bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(bytes).to_le_bytes()
}

/// Lists these lumps, whose names are in lower case, and no others. Unknown nodes stay.
pub fn set_list(root: &mut Node, lumps: &Files) {
    let mut old = BTreeMap::new();
    for entry in entries(root) {
        if let Some(name) = entry_name(entry) {
            old.insert(name.to_ascii_lowercase(), entry.clone());
        }
    }
    let list = section(root, "lumps");
    list.remove("lump");
    for (name, bytes) in lumps {
        let entry = list.add("lump", name.as_str());
        entry.add("size", bytes.len() as i64);
        entry.add("crc32", &crc32(bytes)[..]);
        if let Some(mut old) = old.remove(name) {
            old.remove("size");
            old.remove("crc32");
            entry.children.extend(old.children);
        }
    }
}

/// Replaces the names and the orders of the layout. Unknown nodes stay.
pub fn set_layout(root: &mut Node, nodes: Vec<Node>) {
    let layout = section(root, "layout");
    layout.remove("names");
    layout.remove("order");
    layout.children.extend(nodes);
    drop_if_empty(root, "layout");
}

/// The fingerprints that count.
pub fn fingerprints(root: &Node) -> BTreeMap<Subject, u64> {
    let mut all = BTreeMap::new();
    let Some(section) = root.first("fingerprints") else {
        return all;
    };
    for subject in SUBJECTS {
        for node in section.named(subject) {
            let hash = node.first("hash").and_then(|hash| hash.value.as_bytes());
            if let Some(Ok(hash)) = hash.map(<[u8; 8]>::try_from) {
                all.insert((subject, key(node)), u64::from_le_bytes(hash));
            }
        }
    }
    all
}

/// Replaces the fingerprints. Unknown nodes stay.
pub fn set_fingerprints(root: &mut Node, fingerprints: &BTreeMap<Subject, u64>) {
    let section = section(root, "fingerprints");
    for subject in SUBJECTS {
        section.remove(subject);
        for (&(_, id), hash) in fingerprints.iter().filter(|((of, _), _)| *of == subject) {
            let node = section.add(subject, id);
            node.add("hash", &hash.to_le_bytes()[..]);
        }
    }
    drop_if_empty(root, "fingerprints");
}

/// Where one of a document's own nodes is.
pub fn offsets_of(document: &Document, node: &Node) -> Offsets {
    let mut nodes = document.root.descendants();
    let index = nodes.position(|other| std::ptr::eq(other, node));
    document.offsets[index.expect("a node of another document")]
}

/// Where the value of `checksum` is, if that has 4 bytes.
pub fn checksum_range(document: &Document) -> Option<Range<usize>> {
    let node = document.root.first("checksum")?;
    let end = offsets_of(document, node).count;
    (node.value.as_bytes()?.len() == 4).then(|| end - 4..end)
}

/// Whether a manifest matches its own checksum.
pub fn has_right_checksum(file: &[u8], document: &Document) -> bool {
    checksum_range(document).is_some_and(|range| {
        let mut zeroed = file.to_vec();
        zeroed[range.clone()].fill(0);
        crc32(&zeroed) == file[range]
    })
}

/// The file, with a right checksum.
pub fn encode(mut root: Node) -> Vec<u8> {
    section(&mut root, "checksum").value = Value::Bytes(vec![0; 4]);
    let checksum = crc32(&reload::encode(&root));
    root.ensure("checksum").value = checksum[..].into();
    reload::encode(&root)
}

/// Makes a folder's manifest vouch for the lumps as they are.
pub fn reseal(files: &mut Files) {
    let name = spelling(files, MANIFEST).unwrap_or(MANIFEST).to_owned();
    let old = files.get(&name).and_then(|bytes| reload::decode(bytes));
    let listed = old.as_ref().map(listed).unwrap_or_default();
    let mut lumps = Files::new();
    for (name, bytes) in files.iter() {
        let name = name.to_ascii_lowercase();
        if lumps::is_listable(&name) && (lumps::kind(&name).is_some() || listed.contains(&name)) {
            lumps.insert(name, bytes.clone());
        }
    }
    let is_manifest = |root: &Node| root.is(TABLE.root_name) && root.first("version").is_some();
    let mut root = old.filter(is_manifest).unwrap_or_else(blank);
    set_list(&mut root, &lumps);
    files.insert(name, encode(root));
}
