//! The marker, and the two inventories between which it chooses.

use savecheck_fuzz::reference::sav::at;

use super::{Cases, EARLY, EIGHT_BIT, SIXTEEN_BIT, Slot};
use crate::conform::crafted::slug;

const THREE_WORDS: &str = "Three words say";
const IN_16_BITS: &str = "1, and not 1, 1 |";
const IN_8_BITS: &str = "0, any, any |";
const USED_IN_8_BITS: &str = "a slot is used if its low byte";
const ALL_ZEROS: &str = "So if `inv16_b` is all zeros";

pub(super) fn add(cases: &mut Cases) {
    markers(cases);
    sixteen_bits(cases);
    eight_bits(cases);
    mixed(cases);
    sizes(cases);
    releases(cases);
}

/// A game whose two inventories disagree.
fn with_both(marker: [i64; 3]) -> Slot {
    Slot::game()
        .marker(marker)
        .item(0, 16, 1)
        .item_of_8_bits(1, 8, 2)
}

fn markers(cases: &mut Cases) {
    let describe = |[a, b, c]: [i64; 3]| {
        let name = [a, b, c].map(slug).join("-");
        (
            name,
            format!("The marker is {a}, {b}, {c}, and the two inventories disagree."),
        )
    };
    let mut group = cases.accepted(
        "marker",
        &[THREE_WORDS, IN_16_BITS, "room for the inventory twice"],
    );
    for marker in [SIXTEEN_BIT, [1, 1, 0], [1, 0, 1], [1, 2, 2]] {
        let (name, about) = describe(marker);
        group.add(name, about, with_both(marker));
    }
    let mut group = cases.accepted("marker", &[THREE_WORDS, IN_8_BITS]);
    for marker in [EIGHT_BIT, [0, 1, 1], [0, -7, 9]] {
        let (name, about) = describe(marker);
        group.add(name, about, with_both(marker));
    }
    let quotes = ["1, 1, 1 | releases up to", "looks only at the first word"];
    let mut group = cases.either("marker", "sav/inventory-lost", &quotes);
    let (name, about) = describe(EARLY);
    group.add(name, about, with_both(EARLY));
    let about = "The marker is 1, 1, 1, and slots 197 to 199 are used.";
    let last = (197..200).fold(Slot::game().marker(EARLY), |game, slot| {
        game.item_of_8_bits(slot, slot as i64, 200)
    });
    group.add("1-1-1-last-slots", about, last.word(at::INV8.end, 0x0101));

    let mut group = cases.rejected("marker", "sav/bad-marker", &[THREE_WORDS]);
    for marker in [[2, 0, 0], [-1, 0, 0], [256, 0, 0], [257, 0, 0], [2, 1, 1]] {
        let (name, about) = describe(marker);
        group.add(name, about, with_both(marker));
    }
}

fn sixteen_bits(cases: &mut Cases) {
    let mut group = cases.accepted("16-bit", &[IN_16_BITS]);
    for slot in [0, 99, 100, 197, 198, 255, 256, 599] {
        let about = format!("Only inventory slot {slot} is used.");
        group.add(format!("slot-{slot}"), about, Slot::game().item(slot, 4, 3));
    }
    for (id, count) in [(0, 1), (255, 255), (256, 256), (32_767, 32_767)] {
        let about = format!("A slot has {count} of item {id}.");
        group.add(format!("item-{id}"), about, Slot::game().item(2, id, count));
    }
    let about = "A slot has an item's id and the count 0, and a used one follows it.";
    group.add("count-0", about, Slot::game().item(0, 9, 0).item(1, 9, 2));
    let about = "The words after each of the two tables are not 0.";
    let beyond = Slot::game()
        .run(at::INV16_A.end, [5, 6])
        .run(at::INV16_B.end, [7, 8]);
    group.add("after-the-tables", about, beyond);
    let fill = |game: Slot, slot| game.item(slot, 600 - slot as i64, slot as i64 % 99 + 1);
    group.add(
        "full",
        "All 600 slots are used.",
        (0..at::INVENTORY_SLOTS).fold(Slot::game(), fill),
    );

    let mut group = cases.accepted("16-bit", &["Later writers mark an empty"]);
    let marked = (0..at::INVENTORY_SLOTS).fold(Slot::game(), |game, slot| game.item(slot, -1, 0));
    let about = "Every slot but one is marked as empty, and `inv8` has a stale item in slot 150.";
    group.add(
        "marked-empty",
        about,
        marked.item(3, 4, 5).item_of_8_bits(150, 6, 7),
    );
}

fn eight_bits(cases: &mut Cases) {
    let game = || Slot::game().marker(EIGHT_BIT);
    let mut group = cases.accepted("8-bit", &[IN_8_BITS, USED_IN_8_BITS]);
    for slot in [0, 99, 100, 197] {
        let about = format!("Only inventory slot {slot} is used.");
        group.add(
            format!("slot-{slot}"),
            about,
            game().item_of_8_bits(slot, 4, 3),
        );
    }
    for (id, count) in [(0, 1), (126, 127), (127, 99), (254, 1), (9, 0)] {
        let about = format!("A slot has {count} of item {id}.");
        group.add(
            format!("item-{id}"),
            about,
            game().item_of_8_bits(2, id, count),
        );
    }
    group.add(
        "no-item",
        "A slot has a count and no item.",
        game().item_of_8_bits(2, -1, 5),
    );
    let about = "The two spare words after the table are not 0.";
    group.add(
        "spare-words",
        about,
        game().item_of_8_bits(198, 4, 3).item_of_8_bits(199, 5, 6),
    );

    let quotes = [USED_IN_8_BITS, "the count of an 8-bit slot"];
    let mut group = cases.either("8-bit", "sav/unusual-value", &quotes);
    for count in [128, 255] {
        let about = format!("A slot has {count} of an item.");
        group.add(
            format!("count-{count}"),
            about,
            game().item_of_8_bits(2, 200, count),
        );
    }
}

/// The releases that kept the first 100 slots in 16 bits, and the others in 8.
fn mixed(cases: &mut Cases) {
    let quotes = [ALL_ZEROS, "slots 100 to 197 reached only"];
    let mut group = cases.either("mixed", "sav/inventory-lost", &quotes);
    let game = [99, 100, 197, 198]
        .into_iter()
        .fold(Slot::game().item(0, 300, 1), |game, slot| {
            game.item_of_8_bits(slot, slot as i64, 2)
        });
    let about = "`inv16_b` is all zeros, and `inv8` has items in slots 99, 100, 197 and 198.";
    group.add("from-inv8", about, game.clone());

    let mut group = cases.accepted("mixed", &[ALL_ZEROS]);
    for (name, word) in [("first", at::INV16_B.start), ("last", at::INV16_B.end - 2)] {
        let about = format!("Only the {name} id in `inv16_b` is not 0, so `inv8` does not count.");
        group.add(
            format!("{name}-word-set"),
            about,
            game.clone().word(word, -1),
        );
    }
    let about = "Only the last count in `inv16_b` is not 0, so `inv8` does not count.";
    group.add("last-count-set", about, game.item(599, 0, 1));
}

fn sizes(cases: &mut Cases) {
    let quotes = ["The last slot that the engine keeps"];
    let sized = |slot| Slot::game().word(at::INVENTORY_SIZE, 3).item(slot, 4, 3);
    let mut group = cases.accepted("size", &quotes);
    group.add("last-kept", "The size is 3, and slot 5 is used.", sized(5));
    let mut group = cases.either("size", "sav/item-beyond-size", &quotes);
    group.add(
        "beyond",
        "The size is 3, and slot 6 is used. The values still list it.",
        sized(6),
    );
}

/// A game of each release, with its last inventory slot and its last global in use.
fn releases(cases: &mut Cases) {
    let early = Slot::game()
        .marker(EARLY)
        .item_of_8_bits(199, 4, 3)
        .global(1024, 9);
    let quotes = [
        "up to tirgoviste and hasta-la-qb (2006)",
        "words that it did not know as 0",
    ];
    let mut group = cases.either("releases", "sav/inventory-lost", &quotes);
    group.add(
        "hasta-la-qb",
        "It has the last item and global of hasta-la-qb.",
        early,
    );

    let eight_bit = Slot::game().marker(EIGHT_BIT).item_of_8_bits(197, 4, 3);
    let releases = [
        ("ubersetzung", "ubersetzung (2007)", eight_bit, 1024),
        (
            "voxhumana",
            "voxhumana (2008)",
            Slot::game().item(99, 4, 3),
            1024,
        ),
        (
            "werewaffle",
            "werewaffle (2008)",
            Slot::game().item(99, 4, 3),
            4095,
        ),
        (
            "xocolatl",
            "xocolatl+2 (2009)",
            Slot::game().item(197, 4, 3),
            4095,
        ),
        (
            "ypsiliform",
            "ypsiliform (2010)",
            Slot::game().item(599, 4, 3),
            4095,
        ),
    ];
    for (name, row, game, last_global) in releases {
        let about = format!("It has the last item and global of {name}.");
        let mut group = cases.accepted("releases", &[row, "its version stayed 3"]);
        group.add(name, about, game.global(last_global, -70_000));
    }
}
