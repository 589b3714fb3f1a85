//! Checking that each lump has the layout of its kind.

use super::fault::{Fault, Faults};
use super::listing::Lumps;
use super::lump_table::{self, Layout};
use super::merge::NodeCopy;
use super::tree_table;
use crate::error::{Result, reject};
use crate::reload::{self, Node};

const GAME_VERSION_BYTES: usize = 4;
const WORD_BYTES: usize = 2;
/// The meaningless bytes before a map's NPC definitions, tiles or walls.
const MAP_HEADER_BYTES: usize = 7;

/// Checks every lump, and gives the roots of the shares in the order of the lump table.
pub(super) fn read_shares(lumps: &Lumps, faults: Faults) -> Result<Vec<NodeCopy>> {
    for (name, bytes) in lumps {
        check(name, bytes, faults).map_err(|error| error.within(name))?;
    }

    let mut shares = Vec::new();
    for &lump in lump_table::SHARES {
        if faults.has(Fault::SlicesSkipped) && lump == lump_table::SLICES {
            continue;
        }
        if let Some(bytes) = lumps.get(lump) {
            let node = read_document(bytes, tree_table::ROOT_NAME, faults)
                .map_err(|error| error.within(lump))?;
            shares.push(NodeCopy { lump, node });
        }
    }
    Ok(shares)
}

/// Checks a lump, unless it is a share: those are checked as they are read.
fn check(name: &str, bytes: &[u8], faults: Faults) -> Result<()> {
    let Some(layout) = lump_table::layout(name, faults) else {
        if faults.has(Fault::UnknownLumpRejected) {
            return reject("the lump is unknown");
        }
        return Ok(());
    };
    let fits = match layout {
        Layout::Share => return Ok(()),
        Layout::Document(_) if faults.has(Fault::OtherDocumentsUnread) => return Ok(()),
        Layout::Document(root_name) => return read_document(bytes, root_name, faults).map(drop),
        Layout::GameVersion => bytes.len() == GAME_VERSION_BYTES,
        Layout::FixBits => !bytes.is_empty(),
        Layout::MapSettings => !bytes.is_empty() && is_whole_words(bytes),
        Layout::NpcDefinitions => bytes.get(MAP_HEADER_BYTES..).is_some_and(is_whole_words),
        Layout::Tiles => count_layers(bytes, faults).is_some_and(|layers| layers >= 1),
        Layout::Walls => count_layers(bytes, faults) == Some(1),
    };
    if !fits {
        return reject("the lump does not have the layout of its kind");
    }
    Ok(())
}

fn read_document(bytes: &[u8], root_name: &str, faults: Faults) -> Result<Node> {
    let root = reload::parse(bytes)?;
    if root.name != root_name && !faults.has(Fault::RootNameUnchecked) {
        return reject(format!("the root is not named `{root_name}`"));
    }
    Ok(root)
}

fn is_whole_words(bytes: &[u8]) -> bool {
    bytes.len().is_multiple_of(WORD_BYTES)
}

/// Counts the layers of tiles or walls, or gives `None` if the bytes are not whole layers.
fn count_layers(bytes: &[u8], faults: Faults) -> Option<usize> {
    let rest = bytes.get(MAP_HEADER_BYTES..)?;
    let (width, rest) = split_u16(rest)?;
    let (height, tiles) = split_u16(rest)?;
    let layer_bytes = usize::from(width) * usize::from(height);
    if layer_bytes == 0 {
        return None;
    }
    if !tiles.len().is_multiple_of(layer_bytes) && !faults.has(Fault::TileCountUnchecked) {
        return None;
    }
    Some(tiles.len().div_ceil(layer_bytes))
}

fn split_u16(bytes: &[u8]) -> Option<(u16, &[u8])> {
    let (first, rest) = bytes.split_first_chunk()?;
    Some((u16::from_le_bytes(*first), rest))
}
