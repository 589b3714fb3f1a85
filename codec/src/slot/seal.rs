//! Writes a manifest: its old nodes, with the list of lumps, the layout and the checksum made anew.
//!
//! A manifest may hold any amount that this version does not know, so it is written straight from
//! its tree, which is neither copied nor changed.

use std::collections::BTreeMap;

use super::files;
use super::layout::{self, Layout};
use super::manifest::{CRC_LEN, Manifest};
use crate::error::invalid;
use crate::reload::{self, Rewriter, TreeNode};
use crate::text::printable;
use crate::{Error, Value};

/// What the manifest says of one lump.
struct Listing<'t> {
    size: usize,
    crc32: u32,
    /// The lump's entry in the old list, whose unknown children are kept.
    old: Option<TreeNode<'t>>,
}

/// By the lump's name in lower case.
type Listings<'t> = BTreeMap<Vec<u8>, Listing<'t>>;

/// Builds the manifest that lists `lumps`. Without a `layout`, the old one stays.
pub(super) fn seal<'f>(
    manifest: &Manifest,
    lumps: impl IntoIterator<Item = (&'f String, &'f Vec<u8>)>,
    layout: Option<&Layout>,
) -> Result<Vec<u8>, Error> {
    let root = manifest.tree.root();
    let listings = listings(root, lumps)?;
    let mut checksum_end = 0;
    let mut bytes = reload::rewrite(&manifest.tree, |out| {
        checksum_end = write_root(out, root, &listings, layout)?;
        Ok(())
    })?;
    // The checksum is that of the file as it now is, with zeros in its place.
    let checksum = crc32fast::hash(&bytes).to_le_bytes();
    bytes[checksum_end - CRC_LEN..checksum_end].copy_from_slice(&checksum);
    Ok(bytes)
}

fn listings<'f, 't>(
    root: TreeNode<'t>,
    lumps: impl IntoIterator<Item = (&'f String, &'f Vec<u8>)>,
) -> Result<Listings<'t>, Error> {
    let mut listings = Listings::new();
    for (name, bytes) in lumps {
        let name = name.to_ascii_lowercase();
        if !files::is_listable(&name) {
            return Err(invalid!("`{}` cannot be a lump's name", printable(&name)));
        }
        let listing = Listing {
            size: bytes.len(),
            crc32: crc32fast::hash(bytes),
            old: None,
        };
        listings.insert(name.into_bytes(), listing);
    }
    let old_list = root.child("lumps").into_iter();
    for entry in old_list.flat_map(|list| list.children_named("lump")) {
        if let Some(name) = entry.value().bytes()
            && let Some(listing) = listings.get_mut(&name.to_ascii_lowercase())
        {
            listing.old = Some(entry);
        }
    }
    Ok(listings)
}

/// Writes the manifest with a blank checksum, and returns where that ends.
fn write_root(
    out: &mut Rewriter,
    root: TreeNode<'_>,
    listings: &Listings<'_>,
    layout: Option<&Layout>,
) -> Result<usize, Error> {
    // Of a repeated section the first counts, and the others are kept as they are.
    let first = |name| root.child(name).map(TreeNode::id);
    let list_id = first("lumps");
    let layout_id = first("layout");
    let checksum_id = first("checksum");

    // A layout with nothing to say is left out, unless a repeat would then come to count.
    let is_repeated = root.children_named("layout").nth(1).is_some();
    let left_out = match (root.child("layout"), layout) {
        (Some(old), Some(new)) if layout_len(old, new) == 0 && !is_repeated => layout_id,
        _ => None,
    };
    let sections = || root.children().filter(|child| Some(child.id()) != left_out);

    let mut checksum_end = 0;
    out.node(root.name(), root.value(), sections().count())?;
    for section in sections() {
        let id = Some(section.id());
        if id == list_id {
            write_list(out, section, listings)?;
        } else if id == layout_id
            && let Some(layout) = layout
        {
            out.node("layout", section.value(), layout_len(section, layout))?;
            copy_others(out, section, &layout::OWN_NODES)?;
            layout.write(out)?;
        } else if id == checksum_id {
            let children = section.children().count();
            out.node("checksum", Value::Bytes(&[0; CRC_LEN]), children)?;
            checksum_end = out.value_end(children);
            copy_others(out, section, &[])?;
        } else {
            out.copy(section)?;
        }
    }
    Ok(checksum_end)
}

fn layout_len(old: TreeNode<'_>, new: &Layout) -> usize {
    others(old, &layout::OWN_NODES).count() + new.node_count()
}

fn write_list(out: &mut Rewriter, old: TreeNode<'_>, listings: &Listings<'_>) -> Result<(), Error> {
    const ENTRY_NODES: [&str; 2] = ["size", "crc32"];
    let unknown = others(old, &["lump"]).count();
    out.node("lumps", old.value(), unknown + listings.len())?;
    copy_others(out, old, &["lump"])?;
    for (name, listing) in listings {
        let unknown = match listing.old {
            Some(old) => others(old, &ENTRY_NODES).count(),
            None => 0,
        };
        out.node("lump", &name[..], ENTRY_NODES.len() + unknown)?;
        out.node("size", listing.size as i64, 0)?;
        out.node("crc32", &listing.crc32.to_le_bytes()[..], 0)?;
        if let Some(old) = listing.old {
            copy_others(out, old, &ENTRY_NODES)?;
        }
    }
    Ok(())
}

/// The children that have none of these names.
fn others<'t>(parent: TreeNode<'t>, names: &[&str]) -> impl Iterator<Item = TreeNode<'t>> {
    let children = parent.children();
    children.filter(|child| !names.iter().any(|name| child.is(name)))
}

fn copy_others(out: &mut Rewriter, parent: TreeNode<'_>, names: &[&str]) -> Result<(), Error> {
    others(parent, names).try_for_each(|child| out.copy(child))
}
