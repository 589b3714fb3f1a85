//! The lump table.

use std::sync::LazyLock;

use hashbrown::HashSet;

use super::{Files, MapKey, MapPart, interpreter, manifest, map, names, objects};
use crate::limits::MAX_LUMP_NAME;
use crate::rsav;
use crate::schema::Schema;

/// The name of the lump that lists the others.
pub const MANIFEST: &str = "manifest.bin";
/// The name of the one lump that has no checksum.
pub const README: &str = "README.TXT";
/// The folder, inside a slot, in which a save is written before it counts.
pub const STAGING: &str = ".staging";
/// What [`STAGING`] is renamed to at the moment when the save counts.
pub const PENDING: &str = ".pending";
pub(super) const VERSION: &str = "version.bin";
pub(super) const FIX_BITS: &str = "fixbits.bin";
pub(super) const GEN: &str = "gen.bin";
pub(super) const EXTRA: &str = "extra.bin";
pub(super) const OBJECTS: &str = "scriptobjs.bin";
pub(super) const INTERPRETER: &str = "scrinterpret.bin";
pub(super) const NAMES: &str = "names.bin";

/// What [`README`] says.
pub const README_TEXT: &str = "\
This folder is one saved game of an OHRRPGCE game.\r\n\
\r\n\
The format was proposed at\r\n\
https://rpg.hamsterrepublic.com/ohrrpgce/Plan_for_new_save_format\r\n\
and is defined by the savecheck specification, under \"The slot directory\".\r\n\
\r\n\
Saving the game may delete any file that you put here by hand.\r\n";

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

use Content::{Binary, Document, Share, Text};
use Origin::{Ours, Proposal, Wishful};

/// Every kind of lump.
#[rustfmt::skip]
pub static LUMPS: &[Lump] = &[
    lump(README, true, Text, Proposal, "What the folder is. Never checksummed"),
    lump(MANIFEST, true, Document(&manifest::SCHEMA), Ours, "The format version, each lump's size and checksum, and the fingerprints"),
    lump(VERSION, false, Binary, Proposal, "The author's version number of the game: a little-endian u32"),
    lump(FIX_BITS, true, Binary, Proposal, "A bit for each format upgrade that has been applied"),
    lump("state.bin", true, Share, Proposal, "Map, hero positions, battle counter, camera position, money"),
    lump(GEN, true, Share, Proposal, "The saved parts of gen()"),
    lump("npc.bin", true, Share, Proposal, "The current map's NPCs"),
    lump("tags.bin", true, Share, Proposal, "Tags"),
    lump("onetime.bin", true, Share, Proposal, "One-time flags"),
    lump("heroes.bin", true, Share, Proposal, "The party"),
    lump("inventory.bin", true, Share, Proposal, "Items held"),
    lump("stock.bin", true, Share, Proposal, "Shop stock"),
    lump("globals.bin", true, Share, Proposal, "Integer script globals"),
    lump("vehicle.bin", true, Share, Proposal, "The vehicle"),
    lump("plotstrings.bin", true, Share, Proposal, "Strings, with position and colour"),
    lump("slices.bin", false, Share, Wishful, "The slice tree"),
    lump(EXTRA, false, Share, Ours, "RSAV nodes that no other lump owns"),
    lump(OBJECTS, false, Document(&objects::SCHEMA), Wishful, "Script values that are not integers"),
    lump(INTERPRETER, false, Document(&interpreter::SCHEMA), Wishful, "The running scripts"),
    lump(NAMES, false, Document(&names::SCHEMA), Ours, "The names of globals"),
    lump("map#_m.bin", false, Binary, Proposal, "A map's settings, as 16-bit words"),
    lump("map#_l.bin", false, Document(&map::NPCS), Proposal, "A map's NPC instances"),
    lump("map#_n.bin", false, Binary, Proposal, "A map's NPC definitions"),
    lump("map#_t.bin", false, Binary, Proposal, "A map's tiles"),
    lump("map#_p.bin", false, Binary, Proposal, "A map's walls"),
    lump("map#_z.bin", false, Document(&map::ZONES), Proposal, "A map's zones"),
];

impl Lump {
    /// The kind of lump that a file with this name is.
    pub fn named(name: &str) -> Option<&'static Lump> {
        let fixed = LUMPS
            .iter()
            .find(|lump| lump.name.eq_ignore_ascii_case(name));
        fixed
            .filter(|lump| !lump.name.contains('#'))
            .or_else(|| MapKey::from_lump_name(name).and_then(|key| Self::of_map_part(key.part)))
    }

    fn of_map_part(part: MapPart) -> Option<&'static Lump> {
        LUMPS.iter().find(|lump| {
            lump.name
                .strip_prefix("map#_")
                .is_some_and(|rest| rest.starts_with(part.letter()))
        })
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

pub(super) fn shares() -> impl Iterator<Item = &'static Lump> {
    LUMPS.iter().filter(|lump| matches!(lump.content, Share))
}

/// Whether a manifest may list this name. No such name leaves the folder, on any system.
pub(super) fn is_listable(name: &str) -> bool {
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let device = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_device = ["con", "prn", "aux", "nul"].contains(&&*stem)
        || ["com", "lpt"].contains(&device) && stem.len() == 4;
    name.len() <= MAX_LUMP_NAME
        && !stem.is_empty()
        && !is_device
        && !name.ends_with('.')
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
        && ![MANIFEST, README]
            .iter()
            .any(|own| own.eq_ignore_ascii_case(name))
}

/// The file with this name, in any letter case.
pub(super) fn find<'f>(files: &'f Files, name: &str) -> Option<(&'f String, &'f Vec<u8>)> {
    files.get_key_value(name).or_else(|| {
        files
            .iter()
            .find(|(other, _)| other.eq_ignore_ascii_case(name))
    })
}

/// Tells the files that belong to a save from the strays beside them.
#[derive(Debug, Clone, Default)]
pub struct LumpSet {
    listed: HashSet<String>,
}

impl LumpSet {
    /// From the manifest among `files`, as far as it can be read. No other file is looked at.
    pub fn of(files: &Files) -> Self {
        let bytes = find(files, MANIFEST).map_or(&[][..], |(_, bytes)| bytes);
        let document = crate::reload::decode(bytes).value;
        let names = manifest::entries(&document).filter_map(|entry| entry.name);
        Self {
            listed: names.map(str::to_ascii_lowercase).collect(),
        }
    }

    /// Whether a file with this name is a lump, known or listed.
    pub fn has(&self, name: &str) -> bool {
        Lump::named(name).is_some() || self.listed.contains(&name.to_ascii_lowercase())
    }
}
