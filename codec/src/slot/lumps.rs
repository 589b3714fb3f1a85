//! The lump table.

use std::sync::LazyLock;

use self::Content::{Binary, Document, Share, Text};
use self::Origin::{Ours, Proposal, Wishful};
use super::files::{FIX_BITS, MANIFEST, README, VERSION};
use super::map_key::MapKey;
use super::{interpreter, manifest, map_documents, names, objects};
use crate::rsav;
use crate::schema::Schema;

pub(super) const GEN: &str = "gen.bin";
pub(super) const EXTRA: &str = "extra.bin";
/// The lump of script values that are not integers.
pub const OBJECTS: &str = "scriptobjs.bin";
/// The lump of running scripts.
pub const INTERPRETER: &str = "scrinterpret.bin";
pub(super) const NAMES: &str = "names.bin";

/// How the names of the lumps of map state start in [`LUMPS`].
const MAP_PREFIX: &str = "map#_";

/// How a lump is laid out.
#[derive(Debug, Clone, Copy)]
pub enum Content {
    /// Plain text.
    Text,
    /// A layout of its own.
    Binary,
    /// A RELOAD document with its share of the RSAV tree.
    Share,
    /// A RELOAD document with a schema of its own.
    Document(&'static LazyLock<Schema>),
}

/// Whose idea a lump is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The proposal's.
    Proposal,
    /// The proposal's, which calls it wishful.
    Wishful,
    /// This project's.
    Ours,
}

/// A kind of file in a slot.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Lump {
    /// The file's name; `#` stands for a number.
    pub name: &'static str,
    /// Whether every slot has it.
    pub required: bool,
    /// How it is laid out.
    pub content: Content,
    /// Whose idea it is.
    pub origin: Origin,
    /// What it holds.
    pub holds: &'static str,
}

const fn lump(
    name: &'static str,
    required: bool,
    content: Content,
    origin: Origin,
    holds: &'static str,
) -> Lump {
    Lump {
        name,
        required,
        content,
        origin,
        holds,
    }
}

const REQUIRED: bool = true;
const OPTIONAL: bool = false;

/// Every kind of lump.
#[rustfmt::skip]
pub static LUMPS: &[Lump] = &[
    lump(README, REQUIRED, Text, Proposal, "What the folder is. Never checksummed"),
    lump(MANIFEST, REQUIRED, Document(&manifest::SCHEMA), Ours, "The format version, each lump's size and checksum, and the fingerprints"),
    lump(VERSION, OPTIONAL, Binary, Proposal, "The author's version number of the game: a little-endian u32"),
    lump(FIX_BITS, REQUIRED, Binary, Proposal, "A bit for each format upgrade that has been applied"),
    lump("state.bin", REQUIRED, Share, Proposal, "Map, hero positions, battle counter, camera position, money"),
    lump(GEN, REQUIRED, Share, Proposal, "The saved parts of gen()"),
    lump("npc.bin", REQUIRED, Share, Proposal, "The current map's NPCs"),
    lump("tags.bin", REQUIRED, Share, Proposal, "Tags"),
    lump("onetime.bin", REQUIRED, Share, Proposal, "One-time flags"),
    lump("heroes.bin", REQUIRED, Share, Proposal, "The party"),
    lump("inventory.bin", REQUIRED, Share, Proposal, "Items held"),
    lump("stock.bin", REQUIRED, Share, Proposal, "Shop stock"),
    lump("globals.bin", REQUIRED, Share, Proposal, "Integer script globals"),
    lump("vehicle.bin", REQUIRED, Share, Proposal, "The vehicle"),
    lump("plotstrings.bin", REQUIRED, Share, Proposal, "Strings, with position and colour"),
    lump("slices.bin", OPTIONAL, Share, Wishful, "The slice tree"),
    lump(EXTRA, OPTIONAL, Share, Ours, "RSAV nodes that no other lump owns"),
    lump(OBJECTS, OPTIONAL, Document(&objects::SCHEMA), Wishful, "Script values that are not integers"),
    lump(INTERPRETER, OPTIONAL, Document(&interpreter::SCHEMA), Wishful, "The running scripts"),
    lump(NAMES, OPTIONAL, Document(&names::SCHEMA), Ours, "The names of globals"),
    lump("map#_m.bin", OPTIONAL, Binary, Proposal, "A map's settings, as 16-bit words"),
    lump("map#_l.bin", OPTIONAL, Document(&map_documents::NPCS), Proposal, "A map's NPC instances"),
    lump("map#_n.bin", OPTIONAL, Binary, Proposal, "A map's NPC definitions"),
    lump("map#_t.bin", OPTIONAL, Binary, Proposal, "A map's tiles"),
    lump("map#_p.bin", OPTIONAL, Binary, Proposal, "A map's walls"),
    lump("map#_z.bin", OPTIONAL, Document(&map_documents::ZONES), Proposal, "A map's zones"),
];

impl Lump {
    /// The kind of lump that a file with this name is.
    pub fn named(name: &str) -> Option<&'static Lump> {
        if let Some(key) = MapKey::from_lump_name(name) {
            let suffix = Some(key.part.lump_suffix());
            return LUMPS
                .iter()
                .find(|lump| lump.name.strip_prefix(MAP_PREFIX) == suffix);
        }
        LUMPS
            .iter()
            .find(|lump| lump.name.eq_ignore_ascii_case(name))
            .filter(|lump| !lump.name.starts_with(MAP_PREFIX))
    }

    /// Its schema, if it is a RELOAD document.
    pub fn schema(&self) -> Option<&'static Schema> {
        match self.content {
            Share => Some(&rsav::SCHEMA),
            Document(schema) => Some(schema),
            Text | Binary => None,
        }
    }
}

/// The lumps that hold a part of the RSAV tree, in the table's order.
pub(super) fn shares() -> impl Iterator<Item = &'static Lump> {
    LUMPS.iter().filter(|lump| matches!(lump.content, Share))
}
