//! Repair never changes a value that the damage left alone, and accounts for every other difference.
//!
//! Each sound sample is damaged in the ordinary ways and repaired. The right answer comes from the
//! undamaged sample and from the place of the damage, read by decoders that are not the product's.
//!
//! A seeded sample of the cases runs unless `SAVECHECK_EXHAUSTIVE` is set, which needs `--release`.
//! `--nocapture` shows the counts.

mod cases;
mod judge;
mod legacy;
mod slot;
mod tag;
mod tally;
mod tree;

use std::fs;
use std::path::{Path, PathBuf};

use savecheck_codec::{reload, rsav};

use cases::{Kind, Place};
use legacy::LegacySave;
use tag::TagSave;
use tally::{Outcome, Tally};
use tree::TreeSave;

fn corpus(path: &str) -> PathBuf {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest.join("../../corpus").join(path)
}

fn read(path: &str) -> Vec<u8> {
    fs::read(corpus(path)).unwrap()
}

#[test]
fn tag_saves() {
    let mut tally = Tally::default();
    for path in [
        "valid/tag/wiki-first-entry.dat",
        "valid/tag/numbers.dat",
        "valid/tag/taglike.dat",
        "valid/tag/taglike-with-prefix.dat",
    ] {
        judge::damage_file(path, &TagSave::new(read(path)), 150, &mut tally);
    }
    tally.conclude("tag");
    for kind in [Kind::Insertion, Kind::Deletion, Kind::Cut, Kind::ZeroTail] {
        tally.require(75, Outcome::MENDED, kind, Place::Other);
    }
    tally.require(75, Outcome::MENDED, Kind::Edit, Place::Other);
    tally.require(50, Outcome::WHOLE, Kind::TextEditor, Place::Other);
}

#[test]
fn rsav_saves() {
    let mut tally = Tally::default();
    for path in [
        "valid/rsav/v7-globals_only.rsav",
        "valid/rsav/rare-paths.rsav",
        "valid/rsav/v7-typical.rsav",
        "valid/rsav/v7-slices.rsav",
        "valid/rsav/v3-slices.rsav",
        "valid/rsav/v0-typical.rsav",
    ] {
        let save = TreeSave::new(&rsav::FORMAT, read(path));
        judge::damage_file(path, &save, 8, &mut tally);
    }
    tally.conclude("rsav");
    require_framing_to_be_mended(&tally);
    tally.require(20, Outcome::WHOLE, Kind::Cut, Place::NameTable);
    tally.require(20, Outcome::WHOLE, Kind::ZeroTail, Place::NameTable);
}

#[test]
fn reload_documents() {
    let mut tally = Tally::default();
    for path in [
        "valid/reload/small.reld",
        "valid/reload/every-value.reld",
        // A real tree, read here without the schema that would be a second witness.
        "valid/rsav/rare-paths.rsav",
    ] {
        let save = TreeSave::new(&reload::FORMAT, read(path));
        judge::damage_file(path, &save, 30, &mut tally);
    }
    tally.conclude("reload");
    require_framing_to_be_mended(&tally);
}

fn require_framing_to_be_mended(tally: &Tally) {
    tally.require(90, Outcome::WHOLE, Kind::Flip, Place::Size);
    tally.require(95, Outcome::WHOLE, Kind::Flip, Place::TableOffset);
    tally.require(75, Outcome::WHOLE, Kind::Flip, Place::ChildCount);
    tally.require(75, Outcome::WHOLE, Kind::Flip, Place::NameCount);
    tally.require(100, Outcome::WHOLE, Kind::Appended, Place::Other);
}

#[test]
fn legacy_files() {
    let mut tally = Tally::default();
    for path in [
        "valid/sav/v0-typical.sav",
        "valid/sav/v0-globals_only.sav",
        "valid/sav/ypsiliform-two_slots.sav",
        "invalid/sav/early-marker.sav",
        "invalid/sav/inventory-of-2008.sav",
    ] {
        judge::damage_file(path, &LegacySave::new(read(path)), 8, &mut tally);
    }
    tally.conclude("sav");
    // A legacy file has no framing, so only what lies after its whole slots can be mended.
    tally.require(95, Outcome::MENDED, Kind::Cut, Place::LaterGame);
    tally.require(20, Outcome::WHOLE, Kind::TextEditor, Place::Other);
}

#[test]
fn slots() {
    let mut plain = Tally::default();
    let mut resealed = Tally::default();
    for path in [
        "valid/slot/globals-only",
        "valid/slot/every-lump",
        "valid/slot/from-a-newer-writer",
    ] {
        slot::damage_slot(path, &mut plain, &mut resealed);
    }
    plain.conclude("slot");
    resealed.conclude("slot, with a new manifest");
    plain.require(100, Outcome::WHOLE, Kind::Removal, Place::Readme);
    resealed.require(95, Outcome::MENDED, Kind::Removal, Place::Manifest);
    resealed.require(10, Outcome::MENDED, Kind::Flip, Place::Other);
}
