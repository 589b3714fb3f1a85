//! The manifest.
//!
//! Of a repeated node the first counts, but every copy must have the type and the range that the
//! manifest's table gives it.

use std::collections::BTreeSet;

use super::fault::{Fault, Faults};
use super::lump_name;
use crate::error::{Result, reject};
use crate::reload::{self, Node, Value};
use crate::text;

const ROOT_NAME: &str = "manifest";
const FORMAT_VERSION: usize = 1;
const CRC_BYTES: usize = 4;
const FINGERPRINT_KINDS: &[&str] = &["shop", "hero", "map", "script"];

/// What a reader needs of a manifest.
pub(super) struct Manifest {
    pub(super) lumps: Vec<ListedLump>,
    pub(super) orders: Vec<Order>,
}

/// What the manifest says of one lump.
pub(super) struct ListedLump {
    /// In lower case.
    pub(super) name: String,
    pub(super) size: usize,
    pub(super) crc: u32,
}

/// The order that the children of a shared node had before the tree was split.
pub(super) struct Order {
    /// The path of the shared node.
    pub(super) path: String,
    /// For each child in merged order, the place that it had.
    pub(super) places: Vec<usize>,
}

impl Manifest {
    pub(super) fn parse(bytes: &[u8], faults: Faults) -> Result<Self> {
        let root = reload::parse(bytes)?;
        if root.name != ROOT_NAME {
            return reject("the root has the wrong name");
        }
        check_checksum(&root, bytes, faults)?;

        let version = essential(&root, "version", read_version)?;
        if version != FORMAT_VERSION && !faults.has(Fault::VersionUnchecked) {
            return reject("the slot is of a newer version");
        }

        let lumps = essential(&root, "lumps", read_lumps)?;
        check_names(&lumps, faults)?;

        every(&root, "fingerprints", check_fingerprints)?;
        let orders = optional(&root, "layout", read_layout)?.unwrap_or_default();
        Ok(Self { lumps, orders })
    }
}

fn check_checksum(root: &Node, bytes: &[u8], faults: Faults) -> Result<()> {
    let stored = essential(root, "checksum", read_crc)?;
    let end = essential(root, "checksum", |node| Ok(node.value_end))?;
    let mut zeroed = bytes.to_vec();
    zeroed[end - CRC_BYTES..end].fill(0);
    if crc32fast::hash(&zeroed) != stored && !faults.has(Fault::ManifestChecksumUnchecked) {
        return reject("the checksum is wrong");
    }
    Ok(())
}

fn read_version(node: &Node) -> Result<usize> {
    match read_number(node)? {
        0 => reject("the version is 0"),
        version => Ok(version),
    }
}

fn read_lumps(lumps: &Node) -> Result<Vec<ListedLump>> {
    every(lumps, "lump", |lump| {
        Ok(ListedLump {
            name: read_text(lump).to_ascii_lowercase(),
            size: essential(lump, "size", read_number)?,
            crc: essential(lump, "crc32", read_crc)?,
        })
    })
}

fn check_names(lumps: &[ListedLump], faults: Faults) -> Result<()> {
    let mut seen = BTreeSet::new();
    for lump in lumps {
        lump_name::check(&lump.name, faults)?;
        let is_new = seen.insert(&lump.name);
        if !is_new && !faults.has(Fault::ListedTwice) {
            return reject(format!("{} is listed twice", lump.name));
        }
    }
    Ok(())
}

/// Checks only types and ranges, since a fingerprint means nothing without the game.
fn check_fingerprints(fingerprints: &Node) -> Result<()> {
    for kind in FINGERPRINT_KINDS {
        for fingerprint in fingerprints.children_named(kind) {
            read_number(fingerprint)?;
            every(fingerprint, "hash", read_blob)?;
        }
    }
    Ok(())
}

fn read_layout(layout: &Node) -> Result<Vec<Order>> {
    every(layout, "names", read_blob)?;
    every(layout, "order", |order| {
        Ok(Order {
            path: read_text(order),
            places: every(order, "from", read_number)?,
        })
    })
}

/// Reads each child that has this name.
fn every<'a, T>(
    parent: &'a Node,
    name: &str,
    read: impl Fn(&'a Node) -> Result<T>,
) -> Result<Vec<T>> {
    parent.children_named(name).map(read).collect()
}

/// Reads each child that has this name, and gives the one that counts.
fn optional<T>(parent: &Node, name: &str, read: impl Fn(&Node) -> Result<T>) -> Result<Option<T>> {
    Ok(every(parent, name, read)?.into_iter().next())
}

/// Does the same as [`optional`], for a child that must be there.
fn essential<T>(parent: &Node, name: &str, read: impl Fn(&Node) -> Result<T>) -> Result<T> {
    match optional(parent, name, read)? {
        Some(value) => Ok(value),
        None => reject(format!("`{}` has no `{name}`", parent.name)),
    }
}

/// Reads an `int` or a `key`. Each has 32 bits, and in a manifest none is negative.
fn read_number(node: &Node) -> Result<usize> {
    if let Value::Integer(wide) = node.value
        && let Ok(narrow) = i32::try_from(wide)
        && let Ok(number) = usize::try_from(narrow)
    {
        return Ok(number);
    }
    reject(format!("`{}` is not an integer in its range", node.name))
}

/// Reads a `text`. A value of another type is only a warning, and stands for no text.
fn read_text(node: &Node) -> String {
    match &node.value {
        Value::String(bytes) => text::latin1(bytes),
        _ => String::new(),
    }
}

fn read_blob(node: &Node) -> Result<&[u8]> {
    match &node.value {
        Value::String(bytes) => Ok(bytes),
        _ => reject(format!("`{}` is not a string", node.name)),
    }
}

fn read_crc(node: &Node) -> Result<u32> {
    match <[u8; CRC_BYTES]>::try_from(read_blob(node)?) {
        Ok(bytes) => Ok(u32::from_le_bytes(bytes)),
        Err(_) => reject(format!("`{}` is not as long as a CRC-32", node.name)),
    }
}
