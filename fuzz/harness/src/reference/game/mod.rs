//! A game as plain values, and what `games.md` says that follows from them.

mod blueprint;
mod checks;
pub mod container;
mod fingerprints;
pub mod pictures;
mod update;
mod walls;

pub use blueprint::{
    Blueprint, Cells, Entry, Hero, Instance, Kind, Listing, Map, Name, Names, Npc, Options,
    Scripts, Shop, Spell, Table, Zone,
};
pub use checks::{Finding, SlotExtras, Sources, findings, label, vehicle_of};
pub use fingerprints::{Fingerprints, fingerprint, fingerprint_of_lumps, fingerprints};
pub use update::{Change, Update};

/// Sets a little-endian word of 16 bits.
pub fn put_word(bytes: &mut [u8], index: usize, word: i64) {
    bytes[2 * index..][..2].copy_from_slice(&(word as i16).to_le_bytes());
}

/// The bytes up to the last that is not 0.
pub fn without_trailing_zeros(bytes: &[u8]) -> &[u8] {
    const ZEROS: [u8; 64] = [0; 64];
    let mut rest = bytes;
    // Lumps are mostly zeros, and a byte at a time is slow in a fuzzer.
    while let Some(start) = rest.strip_suffix(&ZEROS) {
        rest = start;
    }
    while let [start @ .., 0] = rest {
        rest = start;
    }
    rest
}
