//! Globals: their two halves, their two blocks, and the releases in which they had 16 bits.

use savecheck_fuzz::reference::sav::at;

use super::{Cases, EARLY, EIGHT_BIT, SIXTEEN_BIT, Slot, file};
use crate::conform::crafted::slug;

const HALVES: &str = "A global is the i32";
const SIGNED: &str = "is its low half as a signed number";

pub(super) fn add(cases: &mut Cases) {
    halves(cases);
    signs(cases);
    empty_slots(cases);
}

fn halves(cases: &mut Cases) {
    let mut group = cases.accepted("globals", &[HALVES]);
    for id in [0, 1023, 1024, 1025, 1026, 4095] {
        let about = format!("Only global {id} is set, with two halves that differ.");
        group.add(
            format!("id-{id}"),
            about,
            Slot::game().global(id, 0x0102_0304),
        );
    }
    #[rustfmt::skip]
    let values = [
        1, -1, 32_767, 32_768, 65_535, 65_536, 0x1_8000, -32_769, -65_536, i32::MAX, i32::MIN,
    ];
    for value in values {
        for (block, id) in [("early", 7), ("later", 2000)] {
            let game = Slot::game().global(id, value.into());
            group.add(
                format!("{block}-{}", slug(value)),
                format!("Global {id} is {value}."),
                game,
            );
        }
    }
    let beside = [
        at::GLOBALS_LOW.start - 1,
        at::GLOBALS_HIGH.start - 1,
        at::GLOBALS_EXT.end,
    ];
    let game = beside
        .into_iter()
        .fold(Slot::game(), |game, word| game.word(word, 1));
    group.add(
        "beside-the-blocks",
        "The words next to the blocks of globals are not 0.",
        game,
    );
}

fn signs(cases: &mut Cases) {
    let low = |marker, id: usize, value| {
        let game = Slot::game().marker(marker);
        game.word(at::GLOBALS_LOW.start + id, value)
    };
    let quotes = [SIGNED, "saved only the low half"];
    let mut group = cases.either("signs", "sav/global-sign-lost", &quotes);
    for (id, value) in [(0, -1), (7, -32_768), (1024, -2)] {
        let about = format!("The marker is 1, 1, 1, and global {id} is {value} in 16 bits.");
        group.add(format!("early-{id}"), about, low(EARLY, id, value));
    }
    let about = "Global 7 is -1 in 16 bits, and global 1025, which always has 32, is 65535.";
    group.add(
        "early-and-later",
        about,
        low(EARLY, 7, -1).global(1025, 65_535),
    );

    let mut group = cases.either("signs", "sav/version-2", &[SIGNED]);
    for (name, marker) in [("version-2", EARLY), ("version-2-marker-0", EIGHT_BIT)] {
        let old = low(marker, 7, -1)
            .word(at::VERSION, 2)
            .word(at::GLOBALS_HIGH.start, 9);
        let about = format!("A game of version 2 with the marker {marker:?} has a global of -1.");
        group.add(name, about, old);
    }

    let mut group = cases.accepted("signs", &[SIGNED]);
    group.add(
        "early-positive",
        "The marker is 1, 1, 1, and a global is 32767.",
        low(EARLY, 7, 32_767),
    );
    for id in [0, 1024] {
        let about = format!(
            "The marker is 1, 1, 1, but global {id} has a high half, so global 7 is 65535."
        );
        let game = low(EARLY, 7, -1).word(at::GLOBALS_HIGH.start + id, 1);
        group.add(format!("high-half-in-{id}"), about, game);
    }
    for (name, marker) in [("marker-1-0-0", SIXTEEN_BIT), ("marker-1-1-0", [1, 1, 0])] {
        let about = format!("The marker is {marker:?}, so a low half of all ones is 65535.");
        group.add(name, about, low(marker, 7, -1));
    }

    let mut group = cases.accepted("signs", &["nothing tells a 16-bit -1"]);
    let about = "The marker is 0, 0, 0, so a low half of all ones is 65535.";
    group.add("marker-0-0-0", about, low(EIGHT_BIT, 7, -1));
}

/// Only the full form of values has the globals of an empty slot.
fn empty_slots(cases: &mut Cases) {
    let low_half = |slot: Slot| slot.word(at::GLOBALS_LOW.start + 7, -1);
    let export = || low_half(Slot::zeros());
    let game = |marker| Slot::game().marker(marker);

    let quotes = [
        "A deleted save keeps its gold",
        "imports globals from any slot",
    ];
    let mut group = cases.accepted("empty-slots", &quotes);
    for (name, marker, value) in [("early", EARLY, -1), ("later", SIXTEEN_BIT, 65_535)] {
        let about = format!("A deleted save has the marker {marker:?}, so its global is {value}.");
        group.add(
            format!("deleted-{name}"),
            about,
            low_half(game(marker)).word(at::VERSION, 0),
        );
    }

    let quotes = [
        "Any other empty slot has no marker",
        "They are signed if",
        "or the slot is the file's last",
    ];
    let mut group = cases.accepted("empty-slots", &quotes);
    group.add(
        "last",
        "A whole export is the last slot, so its global is -1.",
        export(),
    );
    let about = "A game with the marker 1, 1, 1 follows an export, so its global is -1.";
    group.add("before-early-game", about, file([export(), game(EARLY)]));
    let about = "A game with the marker 0, 0, 0 follows an export, so its global is 65535.";
    group.add(
        "before-8-bit-game",
        about,
        file([export(), game(EIGHT_BIT)]),
    );

    let quotes = [
        "The slot is whole, and",
        "exported by writing to the end of the slot",
    ];
    let mut group = cases.accepted("empty-slots", &quotes);
    let about = "An export ends after its globals, so its global is 65535.";
    group.add("short", about, export().cut(2 * at::GLOBALS_EXT.end));
    let about = "An export has a global with a high half, so the other is 65535.";
    group.add("with-high-half", about, export().global(1024, 65_536));
    let about = "An export has global 4095, so the other is 65535.";
    group.add("with-later-global", about, export().global(4095, 1));

    let mut group = cases.accepted("empty-slots", &["No game in the first 33 slots"]);
    for (number, value) in [(32, 65_535), (33, -1)] {
        let mut slots = vec![Slot::zeros(); number];
        slots.extend([game(SIXTEEN_BIT), export()]);
        let about = format!(
            "Slot {number} has a later release's game, so the export after it has {value}."
        );
        group.add(format!("later-game-in-{number}"), about, file(slots));
    }
}
