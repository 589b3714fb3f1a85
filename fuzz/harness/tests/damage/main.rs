//! Repair never changes a value that the damage left alone, and accounts for every other difference.
//!
//! Each sound sample is damaged in the ordinary ways and repaired. The right answer comes from the
//! undamaged sample and from the place of the damage, by the judges that the fuzzers use.
//!
//! A seeded sample of the cases runs unless `SAVECHECK_EXHAUSTIVE` is set, which needs `--release`.
//! `--nocapture` shows the counts.

mod cases;
mod samples;
mod tally;

use savecheck_codec::{reload, rsav};
use savecheck_fuzz::generate::damage::Kind;

use cases::Place;
use tally::{MENDED, Tally, WHOLE};

#[test]
fn tag_saves() {
    let mut tally = Tally::default();
    for path in [
        "valid/tag/wiki-first-entry.dat",
        "valid/tag/numbers.dat",
        "valid/tag/taglike.dat",
        "valid/tag/taglike-with-prefix.dat",
    ] {
        samples::damage_tag(path, 150, &mut tally);
    }
    tally.conclude("tag");
    for kind in [Kind::Insertion, Kind::Deletion, Kind::Cut, Kind::ZeroTail] {
        tally.require(75, MENDED, kind, Place::Other);
    }
    tally.require(75, MENDED, Kind::Edit, Place::Other);
    tally.require(50, WHOLE, Kind::TextEditor, Place::Other);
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
        samples::damage_tree(path, &rsav::FORMAT, 8, &mut tally);
    }
    tally.conclude("rsav");
    require_framing_to_be_mended(&tally);
    for kind in [Kind::Insertion, Kind::Deletion] {
        tally.require(85, MENDED, kind, Place::Other);
    }
    tally.require(95, MENDED, Kind::Cut, Place::NameTable);
    tally.require(20, WHOLE, Kind::Cut, Place::NameTable);
    tally.require(20, WHOLE, Kind::ZeroTail, Place::NameTable);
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
        samples::damage_tree(path, &reload::FORMAT, 30, &mut tally);
    }
    tally.conclude("reload");
    require_framing_to_be_mended(&tally);
}

fn require_framing_to_be_mended(tally: &Tally) {
    tally.require(90, WHOLE, Kind::Flip, Place::Size);
    tally.require(95, WHOLE, Kind::Flip, Place::TableOffset);
    tally.require(75, WHOLE, Kind::Flip, Place::ChildCount);
    tally.require(75, WHOLE, Kind::Flip, Place::NameCount);
    tally.require(100, WHOLE, Kind::SecondCopy, Place::Other);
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
        samples::damage_legacy(path, 8, &mut tally);
    }
    tally.conclude("sav");
    // A legacy file has no framing, so only damage at its end, or to all of it, can be mended.
    tally.require(95, MENDED, Kind::Cut, Place::LaterGame);
    tally.require(20, WHOLE, Kind::TextEditor, Place::Other);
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
        samples::damage_slot(path, &mut plain, &mut resealed);
    }
    plain.conclude("slot");
    resealed.conclude("slot, with a new manifest");
    plain.require(100, WHOLE, Kind::Removal, Place::Readme);
    plain.require(100, WHOLE, Kind::Flip, Place::Other);
    resealed.require(95, MENDED, Kind::Removal, Place::Manifest);
    resealed.require(10, MENDED, Kind::Flip, Place::Other);
}
