//! Which slots hold a game, and where a file may end.

use savecheck_fuzz::generate::damage::{Harm, Transfer};
use savecheck_fuzz::reference::sav::{BLOCKS, Shape, at};

use super::{Cases, EARLY, SIXTEEN_BIT, Slot, file};
use crate::conform::crafted::slug;

const GAME: &str = "3 | holds a game";
const EMPTY: &str = "0 | is empty";

pub(super) fn add(cases: &mut Cases) {
    games(cases);
    empty_slots(cases);
    versions(cases);
    cuts(cases);
    unnoticed_damage(cases);
    transfers(cases);
    layout(cases);
}

fn other_game() -> Slot {
    Slot::game()
        .word(at::MAP, 8)
        .text(at::GOLD, "9")
        .hero(0, 1, "Bo")
}

fn deleted() -> Slot {
    Slot::game().word(at::VERSION, 0)
}

fn games(cases: &mut Cases) {
    let mut group = cases.accepted("slots", &[GAME, "There is no header", "at least one hero"]);
    group.add(
        "one-game",
        "It has one game. Most other cases are made from it.",
        Slot::game(),
    );
    let second = other_game()
        .global(3, -4)
        .item(5, 6, 7)
        .word(at::TAGS.start, 1 << 9);
    group.add(
        "two-games",
        "Its two games differ in every value.",
        file([Slot::game(), second]),
    );
    for number in [1, 4, 32, 33] {
        let mut slots = vec![Slot::zeros(); number];
        slots.push(Slot::game());
        group.add(
            format!("game-in-{number}"),
            format!("Its only game is in slot {number}."),
            file(slots),
        );
    }
    for map in [0, 255, 256, 32_767] {
        let game = Slot::game().word(at::MAP, map);
        group.add(
            format!("map-{map}"),
            format!("The party is on map {map}."),
            game,
        );
    }
}

fn empty_slots(cases: &mut Cases) {
    let mut group = cases.accepted("slots", &["may be empty"]);
    group.add("empty-file", "It has no bytes.", Vec::new());

    let mut group = cases.accepted("slots", &[EMPTY, "Deleting a save zeroes only word 0"]);
    group.add("deleted", "Its only slot is a deleted save.", deleted());
    let about = "A deleted save lies between two games.";
    group.add(
        "deleted-between",
        about,
        file([Slot::game(), deleted(), other_game()]),
    );
    let junk = Slot::zeros().run(1, (1..at::SLOT_WORDS as i64).map(|word| word % 4 * -99));
    let about = "An empty slot holds old disk contents, which would be errors in a game.";
    group.add("junk", about, file([junk, Slot::game()]));

    let mut group = cases.accepted("slots", &[EMPTY, "Words past its end read as 0"]);
    let about = "An empty slot of one word follows a game.";
    group.add(
        "short-empty",
        about,
        file([Slot::game(), Slot::zeros().cut(2)]),
    );
    let about = "A deleted save after a game ends halfway.";
    group.add(
        "short-deleted",
        about,
        file([Slot::game(), deleted().cut(30_000)]),
    );

    let quotes = ["one short empty slot"];
    let mut group = cases.accepted("slots", &quotes);
    group.add(
        "only-short-deleted",
        "Its only slot is a deleted save, which ends halfway.",
        deleted().cut(30_000),
    );
    let mut group = cases.rejected("slots", "sav/other-game", &quotes);
    let foreign = b"\0\0another game's save!".to_vec();
    group.add(
        "short-junk",
        "It starts with the word 0, and goes on with 20 bytes of text.",
        foreign,
    );

    let quotes = [
        "can also export globals",
        "From ubersetzung on",
        "Unasked, it should take nothing",
    ];
    let mut group = cases.accepted("slots", &quotes);
    let export = Slot::zeros().global(5, -6).cut(2 * at::GLOBALS_EXT.end);
    group.add(
        "export",
        "Its only slot holds exported globals, and ends after them.",
        export.clone(),
    );
    group.add(
        "export-after-game",
        "Exported globals follow a game.",
        file([Slot::game(), export]),
    );
}

fn versions(cases: &mut Cases) {
    let mut group = cases.rejected("version", "sav/unknown-version", &["other | is damaged"]);
    for version in [1, 4, -1, -3, 0x0100, 0x0103, 0x0300] {
        let game = Slot::game().word(at::VERSION, version);
        group.add(
            slug(version),
            format!("A game has the version {version}."),
            game,
        );
    }
    let bad = Slot::game().word(at::VERSION, 4);
    group.add(
        "after-a-game",
        "Slot 1 has the version 4.",
        file([Slot::game(), bad.clone()]),
    );
    let about = "A slot with the version 4 lies between an empty one and a game.";
    group.add(
        "after-an-empty-slot",
        about,
        file([Slot::zeros(), bad, Slot::game()]),
    );

    let quotes = ["2 | holds a game that today's menus"];
    let mut group = cases.either("version", "sav/version-2", &quotes);
    let old = Slot::game().word(at::VERSION, 2).marker(EARLY);
    group.add(
        "2",
        "A game has the version 2.",
        old.clone().global(1024, 5),
    );
    let with_memory = old
        .word(at::GLOBALS_LOW.start + 7, 5)
        .run(at::VEHICLE.start, [-1; 8])
        .word(at::PICS_MAGIC, at::MAGIC)
        .run(at::hero(0).battle_picture, [-1, -1])
        .run(at::GLOBALS_HIGH.start, [1; 8])
        .run(at::GLOBALS_EXT.start, [2; 8]);
    let about = "A game of version 2 has old memory where the vehicle and later globals would be.";
    group.add("2-with-old-memory", about, with_memory.clone());
    let later_marker = with_memory
        .marker(SIXTEEN_BIT)
        .item(0, 4, 3)
        .item(100, 5, 6);
    let about = "A game of version 2 has old memory where the later inventory would be.";
    group.add("2-with-old-items", about, later_marker);
}

fn cuts(cases: &mut Cases) {
    let mut group = cases.rejected("cut", "sav/truncated-slot", &[GAME]);
    let words = [
        1,
        at::GOLD.end,
        at::GLOBALS_LOW.end,
        at::PAD_END.start,
        at::SLOT_WORDS - 1,
    ];
    for len in words
        .map(|words| 2 * words)
        .into_iter()
        .chain([1, at::SLOT_BYTES - 1])
    {
        let about = format!("A game is cut after {len} bytes.");
        group.add(format!("after-{len}"), about, Slot::game().cut(len));
    }
    for len in [2, at::SLOT_BYTES - 2] {
        let about = format!("The second game is cut after {len} bytes.");
        group.add(
            format!("second-after-{len}"),
            about,
            file([Slot::game(), other_game().cut(len)]),
        );
    }
    let old = Slot::game().word(at::VERSION, 2).marker(EARLY);
    let about = "A game of version 2 is cut in its old memory.";
    let mut group = cases.rejected("cut", "sav/truncated-slot", &["2 | holds a game that"]);
    group.add("version-2", about, old.cut(at::SLOT_BYTES - 2));
}

fn unnoticed_damage(cases: &mut Cases) {
    const WARNING: &str = "each is a warning";
    let after_a_game = |bytes: &[u8]| [&Slot::game().0, bytes].concat();

    let mut group = cases.either("end", "sav/odd-length", &[WARNING, "has an odd length"]);
    group.add(
        "odd-length",
        "One zero byte follows a game.",
        after_a_game(&[0]),
    );

    let quotes = [WARNING, "The file has a footer", "A footer is no slot"];
    let mut group = cases.either("end", "sav/footer", &quotes);
    group.add(
        "footer",
        "A line of text follows a game.",
        after_a_game(b"sent by mail\n"),
    );

    let mut group = cases.rejected("end", "sav/unknown-version", &["The file has a footer"]);
    let about = "The bytes after a game start with no known version, and end in 0.";
    group.add("footer-ending-in-zero", about, after_a_game(b"text\0\0"));
    let about =
        "The bytes after a game start with no known version, and are too many for a footer.";
    let long = Slot::zeros()
        .word(at::VERSION, 9)
        .word(at::GLOBALS_LOW.start - 1, -1);
    group.add(
        "footer-too-long",
        about,
        after_a_game(&long.cut(2 * at::GLOBALS_LOW.start).0),
    );

    let about = "A line of text follows a game whose last spare word is not 0.";
    let shifted = Slot::game().word(at::SLOT_WORDS - 1, 1);
    group.add(
        "footer-after-data",
        about,
        [&shifted.0[..], b"sent by mail\n"].concat(),
    );

    let mut group = cases.either(
        "zeros",
        "sav/zeroed",
        &[WARNING, "not empty and holds only zeros"],
    );
    group.add("all", "It has one slot of zeros.", Slot::zeros());

    let quotes = [WARNING, "zero from its start to the end of its gold"];
    let mut group = cases.either("zeros", "sav/zeroed", &quotes);
    let about = "The start of a game is zeros, and its hero is still there.";
    group.add("start", about, Slot::game().run(0, [0; at::GOLD.end]));
}

/// The byte that grows is in a global, so all that it shifts is still in range.
fn transfers(cases: &mut Cases) {
    let mut group = cases.rejected(
        "transfer",
        "file/text-editor",
        &["whole slots again once a transfer"],
    );
    let transfers = [
        ("crlf", "an LF has become CRLF", Transfer::LfToCrlf, b'\n'),
        (
            "utf-8",
            "a byte above 127 has become UTF-8",
            Transfer::Latin1ToUtf8,
            0xe9,
        ),
    ];
    for (name, what, transfer, byte) in transfers {
        let game = Slot::game().global(7, byte.into()).global(8, 1).0;
        let about = format!("In a global, {what}, which shifts the globals after it.");
        group.add(
            name,
            about,
            Harm::Transfer(transfer).damage(&game).apply(&game),
        );
    }

    let quotes = ["would displace a landmark", "landmarks are its gold"];
    let mut group = cases.either("transfer", "sav/odd-length", &quotes);
    let crlf = i16::from_le_bytes(*b"\r\n");
    let first = Slot::game().global(7, crlf.into()).0;
    let about = "A global holds a CRLF by chance, and one zero byte follows a second game.";
    let bytes = [&first[..], &Slot::game().0, &[0]].concat();
    group.add("crlf-by-chance", about, bytes);
}

/// Values at both ends of each block, so that a block which is a word out of place shows.
fn layout(cases: &mut Cases) {
    let mut game = Slot::game();
    for (block, value) in BLOCKS.iter().zip(1..) {
        let is_free = block.shape != Shape::Number && block.first != at::VERSION;
        let is_constrained = [at::MARKER.start, at::HERO_IDS.start, at::hero(0).exp.start];
        if is_free && !is_constrained.contains(&block.first) {
            game = game
                .word(block.first, value)
                .word(block.words().end - 1, value);
        }
    }
    // Most other values of these few would get a finding.
    let game = game
        .run(at::WALKERS[0], [40, -60, 2])
        .word(at::DIRECTIONS[3], 3)
        .word(at::CAMERA_MODE, 2)
        .word(at::SUSPEND, 1)
        .word(at::INVENTORY_SIZE, 599)
        .word(at::VEHICLE_SPEED, 4);
    let quotes = [
        "counts from the start of a record",
        "A hero's position may be negative",
    ];
    let mut group = cases.accepted("layout", &quotes);
    group.add(
        "every-block",
        "Nearly every block has a value in its first and its last word.",
        game,
    );
}
