//! The lump table of `slot.md`. Every name here is in lower case.

use super::fault::{Fault, Faults};

pub(super) const README: &str = "readme.txt";
pub(super) const MANIFEST: &str = "manifest.bin";
pub(super) const VERSION: &str = "version.bin";
pub(super) const FIX_BITS: &str = "fixbits.bin";
pub(super) const STATE: &str = "state.bin";
pub(super) const GEN: &str = "gen.bin";
pub(super) const NPC: &str = "npc.bin";
pub(super) const TAGS: &str = "tags.bin";
pub(super) const ONETIME: &str = "onetime.bin";
pub(super) const HEROES: &str = "heroes.bin";
pub(super) const INVENTORY: &str = "inventory.bin";
pub(super) const STOCK: &str = "stock.bin";
pub(super) const GLOBALS: &str = "globals.bin";
pub(super) const VEHICLE: &str = "vehicle.bin";
pub(super) const PLOT_STRINGS: &str = "plotstrings.bin";
pub(super) const SLICES: &str = "slices.bin";
pub(super) const EXTRA: &str = "extra.bin";

/// The shares, in the order in which they are merged.
pub(super) const SHARES: &[&str] = &[
    STATE,
    GEN,
    NPC,
    TAGS,
    ONETIME,
    HEROES,
    INVENTORY,
    STOCK,
    GLOBALS,
    VEHICLE,
    PLOT_STRINGS,
    SLICES,
    EXTRA,
];

const OPTIONAL_SHARES: &[&str] = &[SLICES, EXTRA];

/// How the name of a lump of map state starts.
const MAP_STATE_PREFIXES: &[&str] = &["map", "state"];

/// How a lump is laid out.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// A part of the RSAV tree.
    Share,
    /// Another RELOAD document, whose root has this name.
    Document(&'static str),
    GameVersion,
    FixBits,
    MapSettings,
    NpcDefinitions,
    Tiles,
    Walls,
}

/// Gives the lumps that every manifest must list.
pub(super) fn required() -> impl Iterator<Item = &'static str> {
    let shares = SHARES.iter().filter(|name| !OPTIONAL_SHARES.contains(name));
    shares.copied().chain([FIX_BITS])
}

/// Tells whether this is one of the two lumps that no manifest lists.
pub(super) fn is_never_listed(name: &str) -> bool {
    name == MANIFEST || name == README
}

/// Gives the layout of a lump that the table names and that a manifest lists.
pub(super) fn layout(name: &str, faults: Faults) -> Option<Layout> {
    match name {
        VERSION => Some(Layout::GameVersion),
        FIX_BITS => Some(Layout::FixBits),
        "scriptobjs.bin" => Some(Layout::Document("scriptobjs")),
        "scrinterpret.bin" => Some(Layout::Document("scrinterpret")),
        "names.bin" => Some(Layout::Document("names")),
        _ if SHARES.contains(&name) => Some(Layout::Share),
        _ => map_state_layout(name, faults),
    }
}

/// Gives the layout of a lump with a name of the form `map#_?.bin` or `state#_?.bin`.
fn map_state_layout(name: &str, faults: Faults) -> Option<Layout> {
    let mut prefixes = MAP_STATE_PREFIXES.iter();
    let rest = prefixes.find_map(|prefix| name.strip_prefix(prefix))?;
    let (number, part) = rest.strip_suffix(".bin")?.split_once('_')?;
    if !is_map_number(number, faults) {
        return None;
    }
    match part {
        "m" => Some(Layout::MapSettings),
        "l" => Some(Layout::Document("npcs")),
        "n" => Some(Layout::NpcDefinitions),
        "t" => Some(Layout::Tiles),
        "p" => Some(Layout::Walls),
        "z" => Some(Layout::Document("zonemap")),
        _ => None,
    }
}

fn is_map_number(text: &str, faults: Faults) -> bool {
    if !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let has_leading_zero = text.len() > 1 && text.starts_with('0');
    if has_leading_zero && !faults.has(Fault::MapNumberLeadingZero) {
        return false;
    }
    text.parse::<u16>().is_ok()
}
