//! TAG: valid saves, and those with only a warning. `damage` has the errors.

mod damage;

use savecheck_fuzz::reference::tag::{Entry, Save};

use super::{AWKWARD_TEXTS, Cases, letters, slug};

const PREFIX: &[u8] = b"ASSBF1.0";

pub(super) fn add(cases: &mut Cases) {
    entries(cases);
    lengths(cases);
    texts(cases);
    integers(cases);
    repeats(cases);
    damage::add(cases);
}

fn entry(key: impl AsRef<[u8]>, string: impl AsRef<[u8]>, integer: impl ToString) -> Vec<u8> {
    let entry = Entry {
        key: key.as_ref().to_vec(),
        string: string.as_ref().to_vec(),
        integer: integer.to_string(),
    };
    entry.encode()
}

/// Some bytes between two sound entries, so that a reader that loses its place is found out.
fn between(bytes: &[u8]) -> Vec<u8> {
    [&entry("first", "", 1), bytes, &entry("last", "", 2)].concat()
}

fn entries(cases: &mut Cases) {
    let one = entry("hp", "", 99);
    let mut group = cases.accepted("entries", &["entries back to back", "To read an entry"]);
    group.add("one", "It has one entry.", one.clone());
    group.add("three", "It has three entries.", between(&one));
    for count in [256, 1025] {
        let coin = |number| Entry {
            key: format!("coin{number}").into(),
            string: format!("Coin{number}").into(),
            integer: format!("{number}"),
        };
        let save = Save {
            has_prefix: false,
            entries: (0..count).map(coin).collect(),
        };
        group.add(
            format!("{count}"),
            format!("It has {count} entries."),
            save.encode(),
        );
    }

    let mut group = cases.accepted("entries", &["The order of entries means nothing"]);
    let unsorted = ["m", "z", "10", "a", "9"].map(|key| entry(key, "", 1));
    group.add("unsorted", "Its keys are in no order.", unsorted.concat());

    let mut group = cases.accepted(
        "prefix",
        &["A reader skips them if", "starts a file with the 8"],
    );
    group.add(
        "with-entries",
        "It starts with the prefix.",
        [PREFIX, &between(&one)].concat(),
    );
    let inner = entry(PREFIX, PREFIX, 1);
    group.add(
        "as-text",
        "A key and a string are the prefix's bytes.",
        inner.clone(),
    );
    group.add(
        "and-as-text",
        "It has the prefix, and so has a key.",
        [PREFIX, &inner].concat(),
    );
    let about = "The length that follows the prefix starts with a digit that the prefix has too.";
    group.add(
        "before-a-1",
        about,
        [PREFIX, &entry("long key", "", 100)].concat(),
    );

    let mut group = cases.accepted("prefix", &["holds only the prefix"]);
    group.add("alone", "It has the prefix and no entry.", PREFIX.to_vec());

    let quotes = ["An empty file has no entries", "A file of 0 bytes"];
    cases
        .either("entries", "tag/empty", &quotes)
        .add("none", "It has no bytes.", Vec::new());
}

fn lengths(cases: &mut Cases) {
    let mut group = cases.accepted("length", &["LENGTH | ASCII decimal"]);
    #[rustfmt::skip]
    let lengths = [
        1, 9, 10, 99, 100, 127, 128, 255, 256, 257, 999, 1000, 9999, 10_000, 32_768, 65_535, 65_536,
        100_000,
    ];
    for length in lengths {
        let about = format!("An entry's length is {length}, nearly all of it in the key.");
        group.add(
            slug(length),
            about,
            between(&entry(letters(length - 1), "", 7)),
        );
    }
    for length in [255, 256, 65_536] {
        let about = format!("A string has {length} bytes.");
        group.add(
            format!("string-{length}"),
            about,
            between(&entry("k", letters(length), 7)),
        );
    }
    let about = "The minus sign counts in the length.";
    group.add("with-minus", about, between(&entry("hp", "", -12)));
}

fn texts(cases: &mut Cases) {
    let mut group = cases.accepted("text", &["KEY, STRING | any bytes but 0"]);
    group.add(
        "empty-key",
        "A key is empty.",
        between(&entry("", "Text", 5)),
    );
    group.add(
        "empty-both",
        "A key and its string are empty.",
        between(&entry("", "", 0)),
    );
    let every_byte = Vec::from_iter(1..=u8::MAX);
    let about = "A key and a string have every byte but 0.";
    group.add("every-byte", about, entry(&every_byte, &every_byte, 5));
    let about = "A key and a string look like the start of an entry.";
    group.add("like-an-entry", about, between(&entry("4 hp", "12 34", 56)));
    for (name, what, text) in AWKWARD_TEXTS {
        group.add(
            format!("key-{name}"),
            format!("A key has {what}."),
            between(&entry(text, "", 5)),
        );
        let file = between(&entry("k", text, 5));
        group.add(
            format!("string-{name}"),
            format!("A string has {what}."),
            file,
        );
    }

    let mut group = cases.accepted("text", &["a habit of the game and no rule"]);
    let pickup = entry("chest 20 coins1977102", "Chest 20 Coins1977102", 1);
    group.add(
        "pickup",
        "A string is its key, with capitals.",
        between(&pickup),
    );
    group.add(
        "other-string",
        "A string is unlike its key.",
        between(&entry("door", "Open", 1)),
    );
}

fn integers(cases: &mut Cases) {
    let mut group = cases.accepted("integer", &["INTEGER | ASCII decimal", "INTEGER matches"]);
    #[rustfmt::skip]
    let integers = [
        0, 1, -1, 9, 10, -10, 100, 127, 128, -129, 255, 256, 32_767, 32_768, -32_769, 65_536,
        16_777_217, 1_234_567_890, i32::MAX, i32::MIN,
    ];
    for integer in integers {
        let about = format!("An integer is {integer}, and the next length follows its digits.");
        group.add(slug(integer), about, between(&entry("n", "", integer)));
    }
    group.add(
        "last-0",
        "The file ends with the integer 0.",
        entry("n", "", 0),
    );
    group.add(
        "last-negative",
        "The file ends with a negative integer.",
        entry("n", "", -120),
    );

    let quotes = [
        "Keep a larger integer exactly",
        "holds 32 signed bits",
        "It gets a warning",
    ];
    let mut group = cases.either("integer", "tag/wide-integer", &quotes);
    let powers: [i128; 6] = [1 << 31, 1 << 32, (1 << 53) + 1, 1 << 63, 1 << 64, i128::MAX];
    for integer in powers.into_iter().flat_map(|power| [power, -power - 1]) {
        let about = format!("An integer is {integer}.");
        group.add(slug(integer), about, between(&entry("n", "", integer)));
    }
    let digits = "1234567890".repeat(40);
    group.add(
        "400-digits",
        "An integer has 400 digits.",
        between(&entry("n", "", digits)),
    );
}

fn repeats(cases: &mut Cases) {
    let mut group = cases.either(
        "keys",
        "tag/duplicate-key",
        &["Of two entries with one key"],
    );
    let apart = [
        entry("hp", "Old", 1),
        entry("x", "", 2),
        entry("hp", "New", 3),
    ];
    group.add(
        "twice",
        "A key comes twice. The values list both entries.",
        apart.concat(),
    );
    group.add(
        "same-entry",
        "A whole entry comes twice in a row.",
        entry("hp", "", 1).repeat(2),
    );

    let quotes = [
        "differ only in ASCII letter case",
        "Chowdren keeps them apart",
    ];
    let mut group = cases.either("keys", "tag/key-case", &quotes);
    let both = [entry("hp", "", 1), entry("HP", "", 2)];
    group.add(
        "case",
        "Two keys differ only in letter case.",
        both.concat(),
    );

    let mut group = cases.accepted("keys", &["differ only in ASCII letter case"]);
    let both = [entry(b"\xe9", "", 1), entry(b"\xc9", "", 2)];
    group.add(
        "accented-case",
        "Two keys are the cases of a letter outside ASCII.",
        both.concat(),
    );
    let all = [entry("hp", "", 1), entry("hp ", "", 2), entry("hp2", "", 3)];
    group.add("alike", "One key is the start of two others.", all.concat());
}
