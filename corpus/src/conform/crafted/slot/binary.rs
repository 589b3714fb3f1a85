//! The lumps that have a layout of their own: the version, the fix bits and map state.

use savecheck_fuzz::reference::slot::lumps::{FIX_BITS, VERSION};

use super::{Cases, Folder, grid, small};
use crate::conform::crafted::Group;
use crate::conform::crafted::tree::{add_slice, set, small_save};

const BAD_LUMP: &str = "slot/bad-lump";

pub(super) fn add(cases: &mut Cases) {
    version(cases);
    fix_bits(cases);
    upgrades(cases);
    words(cases);
    grids(cases);
}

fn version(cases: &mut Cases) {
    let quotes = ["`version.bin` has exactly 4 bytes"];
    let mut group = cases.accepted("game-version", &quotes);
    group.add(
        "zero",
        "The game's version is 0.",
        small().with_listed(VERSION, [0; 4]),
    );
    group.add(
        "highest",
        "The game's version is 2^32 - 1.",
        small().with_listed(VERSION, [0xff; 4]),
    );
    let mut group = cases.rejected("game-version", BAD_LUMP, &quotes);
    for len in [0, 2, 3, 5, 8] {
        let about = format!("`version.bin` has {len} bytes.");
        group.add(
            format!("{len}-bytes"),
            about,
            small().with_listed(VERSION, vec![1; len]),
        );
    }
}

fn fix_bits(cases: &mut Cases) {
    let quotes = ["a bit set of one byte or more"];
    let with_bits = |bytes: &[u8]| small().with_listed(FIX_BITS, bytes);
    let mut group = cases.accepted("fix-bits", &quotes);
    group.add("clear", "No fix bit is set.", with_bits(&[0]));
    group.add(
        "three-bytes",
        "The fix bits take three bytes.",
        with_bits(&[7, 0, 0]),
    );
    let mut group = cases.accepted("fix-bits", &["unknown fix bits"]);
    group.add(
        "unknown",
        "Fix bits are set that stand for no known upgrade.",
        with_bits(&[0xff, 0x81]),
    );
    let mut group = cases.rejected("fix-bits", BAD_LUMP, &quotes);
    group.add("no-bytes", "`fixbits.bin` has no bytes.", with_bits(&[]));
}

fn upgrades(cases: &mut Cases) {
    let quotes = [
        "compares the values as they are before any upgrade",
        "Each bit stands for an upgrade",
        "clear the bit of each upgrade that it still needs",
    ];
    let mut save = small_save();
    set(&mut save, "script/gameover_script", 11)
        .children
        .clear();
    let about = "A script's id is its node's own value, and fix bit 0 is clear.";
    cases
        .either("upgrade", "rsav/script-id", &quotes)
        .add("script-id", about, Folder::of(save));

    let mut group = cases.accepted("upgrade", &quotes);
    let mut save = small_save();
    add_slice(&mut save, "Container").add("extra1", 5);
    group.add(
        "slice-extras",
        "A slice has `extra1`, and fix bit 1 is clear.",
        Folder::of(save),
    );
    let mut save = small_save();
    set(&mut save, "inventory/size", 0);
    group.add(
        "inventory-size",
        "The inventory's size is 0, and fix bit 2 is clear.",
        Folder::of(save),
    );
}

fn words(cases: &mut Cases) {
    let parts: [(char, &str, &[usize], &[usize]); 2] = [
        ('m', "one i16 or more", &[2, 4, 6], &[0, 1, 3]),
        (
            'n',
            "7 meaningless bytes, then any",
            &[7, 9, 11],
            &[0, 5, 6, 8, 10],
        ),
    ];
    for (part, quote, sound, unsound) in parts {
        let name = format!("map3_{part}.bin");
        let add = |group: &mut Group<'_>, len: usize| {
            let slot = small().with_listed(&name, vec![0xfe; len]);
            group.add(
                format!("{part}-of-{len}-bytes"),
                format!("`{name}` has {len} bytes."),
                slot,
            );
        };
        for &len in sound {
            add(&mut cases.accepted("map", &[quote]), len);
        }
        for &len in unsound {
            add(&mut cases.rejected("map", BAD_LUMP, &[quote]), len);
        }
    }

    let quotes = [
        "holds the same kind of state",
        "holds what the engine keeps",
        "The `?` says which part",
    ];
    let mut group = cases.rejected("map", BAD_LUMP, &quotes);
    for name in ["state3_m.bin", "map65535_m.bin", "MAP3_M.BIN"] {
        let case = format!("odd-{}", name.to_ascii_lowercase().trim_end_matches(".bin"));
        group.add(
            case,
            format!("`{name}` has 3 bytes."),
            small().with_listed(name, [0; 3]),
        );
    }
}

fn grids(cases: &mut Cases) {
    const TILES: &str = "u16 width and u16 height";
    const WALLS: &str = "with exactly one layer";
    let add = |group: &mut Group<'_>, part: char, (width, height, tiles)| {
        let name = format!("map3_{part}.bin");
        let about = format!("`{name}` is {width} by {height}, and has {tiles} bytes of tiles.");
        let slot = small().with_listed(&name, grid(width, height, tiles));
        group.add(
            format!("{part}-{width}-by-{height}-with-{tiles}"),
            about,
            slot,
        );
    };
    let one_layer = [
        (1, 1, 1),
        (2, 3, 6),
        (257, 2, 514),
        (1, 32_768, 32_768),
        (256, 256, 65_536),
    ];
    let unsound = [
        (0, 3, 0),
        (2, 0, 0),
        (0, 0, 6),
        (2, 3, 0),
        (2, 3, 5),
        (2, 3, 7),
        (2, 3, 8),
        (257, 1, 1),
    ];
    for (part, quote) in [('t', TILES), ('p', WALLS)] {
        for size in one_layer {
            add(&mut cases.accepted("map", &[quote]), part, size);
        }
        let mut group = cases.rejected("map", BAD_LUMP, &[quote]);
        for size in unsound {
            add(&mut group, part, size);
        }
        let name = format!("map3_{part}.bin");
        let cut = small().with_listed(&name, &grid(1, 1, 1)[..10]);
        group.add(
            format!("{part}-cut-in-height"),
            format!("`{name}` ends inside its height."),
            cut,
        );
    }
    add(&mut cases.accepted("map", &[TILES]), 't', (2, 3, 12));
    add(&mut cases.accepted("map", &[TILES]), 't', (2, 3, 120));
    add(
        &mut cases.rejected("map", BAD_LUMP, &[WALLS]),
        'p',
        (2, 3, 12),
    );
}
