//! The slot directory. Every case has true sizes and checksums, unless they are what it is about.

mod binary;
mod documents;
mod files;
mod journal;
mod listing;
mod manifest;
mod manifest_table;
mod merge;
mod order;
mod shares;

use savecheck_fuzz::reference::Node;
use savecheck_fuzz::reference::reload::encode;
use savecheck_fuzz::reference::table::{INTERPRETER, NAMES, NPCS, OBJECTS, ZONES};

use super::Cases;
use super::tree::{holding, least, parent, small_save};
use crate::conform::case::Layer;
use crate::conform::folder::Folder;

pub(super) fn add(cases: &mut Cases) {
    files::add(cases);
    manifest::add(cases);
    manifest_table::add(cases);
    listing::add(cases);
    shares::add(cases);
    merge::add(cases);
    order::add(cases);
    binary::add(cases);
    journal::add(cases);
    cases.in_layer(Layer::Values, documents::add);
}

/// A slot with one exported global, so that all its shares but one are empty.
fn small() -> Folder {
    with_global(5)
}

fn with_global(value: i64) -> Folder {
    let global = holding("global", 7, [Node::new("int", value)]);
    let script = parent("script", [parent("globals", [global])]);
    Folder::of(parent("rsav", [script]))
}

/// A slot with a whole game.
fn game() -> Folder {
    Folder::of(small_save())
}

/// The layout of the parts `t` and `p` of map state, with so many bytes of tiles.
fn grid(width: u16, height: u16, tiles: usize) -> Vec<u8> {
    let sides = [width, height].map(u16::to_le_bytes).concat();
    [&b"\xfd\x99\x99\0\0\0\0"[..], &sides, &vec![1; tiles]].concat()
}

/// A name for each optional row of the lump table, with the least that such a lump can hold.
fn optional_lumps() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("version.bin", vec![1, 2, 3, 4]),
        ("slices.bin", encode(&parent("rsav", []))),
        ("extra.bin", encode(&parent("rsav", []))),
        ("scriptobjs.bin", encode(&least(&OBJECTS))),
        ("scrinterpret.bin", encode(&least(&INTERPRETER))),
        ("names.bin", encode(&least(&NAMES))),
        ("map0_m.bin", vec![1, 0]),
        ("map1_l.bin", encode(&least(&NPCS))),
        ("map10_n.bin", vec![0; 9]),
        ("map65535_t.bin", grid(2, 3, 6)),
        ("state0_p.bin", grid(2, 3, 6)),
        ("state99_z.bin", encode(&least(&ZONES))),
    ]
}
