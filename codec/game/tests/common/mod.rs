//! Builds games lump by lump, by the offsets in the engine's format.

/// The bytes that start `.gen` and the map lumps.
pub(crate) const HEADER: [u8; 7] = [0; 7];

/// What comes before a lump's data in a container.
pub(crate) fn lump_header(name: &str, len: usize) -> Vec<u8> {
    let size = (len as u32).rotate_left(16).to_le_bytes();
    [name.as_bytes(), b"\0", &size].concat()
}

pub(crate) fn lump(name: &str, data: &[u8]) -> Vec<u8> {
    [&lump_header(name, data.len()), data].concat()
}

/// A `.gen` lump that counts so many heroes and shops.
pub(crate) fn general(heroes: usize, shops: usize) -> Vec<u8> {
    const LAST_HERO: usize = 35;
    const LAST_SHOP: usize = 97;
    let mut words = [0; 500];
    words[LAST_HERO] = (heroes - 1) as i16;
    words[LAST_SHOP] = (shops - 1) as i16;
    let words = words.map(i16::to_le_bytes);
    lump("g.gen", &[&HEADER, words.as_flattened()].concat())
}

/// The smallest game, and then `lumps`, each of which replaces any earlier one of its name.
pub(crate) fn game(lumps: &[Vec<u8>]) -> Vec<u8> {
    let smallest = [
        general(1, 1),
        lump("g.dt0", b""),
        lump("g.dt6", b""),
        lump("g.t00", b""),
    ];
    [smallest.concat(), lumps.concat()].concat()
}

/// A `.hsp` lump that embeds the source of one script.
pub(crate) fn embedded(script: &[u8]) -> Vec<u8> {
    lump("g.hsp", &lump("source.lumped", &lump("main.hss", script)))
}
