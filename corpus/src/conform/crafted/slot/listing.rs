//! The manifest's entries: each lump's name, size and CRC-32.

use savecheck_fuzz::reference::slot::lumps::{MANIFEST, README};
use savecheck_fuzz::reference::slot::manifest::crc32;
use savecheck_fuzz::reference::{Node, Value};

use super::files::stem;
use super::{Cases, game, optional_lumps, small, with_global};

const AS_LISTED: &str = "Each listed lump is there";
const CHARACTERS: &str = "consists of 1 to 64 ASCII";
const DOTS: &str = "neither starts nor ends with a dot";
const DEVICES: &str = "Windows's device names";
const ONCE: &str = "No name is listed twice";
const FIRST_COUNTS: &str = "If a node is repeated, the first one counts";
/// The lump whose entry most cases change.
const LUMP: &str = "globals.bin";

pub(super) fn add(cases: &mut Cases) {
    changed_lumps(cases);
    sizes(cases);
    checksums(cases);
    repeats(cases);
    names(cases);
    bad_names(cases);
}

fn changed_lumps(cases: &mut Cases) {
    let mut group = cases.rejected("changed", "slot/changed-lump", &[AS_LISTED]);
    let other = with_global(6).bytes(LUMP);
    group.add(
        "value",
        "A share is sound, and has another value of the same size.",
        small().with(LUMP, other),
    );
    let longer = [small().bytes(LUMP), vec![0]].concat();
    group.add(
        "longer",
        "A zero byte has been added to a share.",
        small().with(LUMP, longer),
    );
    group.add(
        "fix-bit",
        "A fix bit has changed.",
        small().with("fixbits.bin", [3]),
    );
    let (first, second) = (game().bytes("npc.bin"), game().bytes("stock.bin"));
    let swapped = game().with("npc.bin", second).with("stock.bin", first);
    group.add("swapped", "Two shares have each other's bytes.", swapped);

    let unknown = small().with_listed("weather.bin", "rain");
    group.add(
        "unknown",
        "An unknown lump has other bytes.",
        unknown.clone().with("weather.bin", "snow"),
    );
    let about = "An unknown lump has the same bytes in another order.";
    group.add("reordered", about, unknown.with("weather.bin", "rani"));
    let mut large = vec![1; 70_000];
    let slot = small().with_listed("weather.bin", large.clone());
    large[69_999] = 2;
    group.add(
        "last-of-70000",
        "Only the last of 70,000 bytes has changed.",
        slot.with("weather.bin", large),
    );
    let renamed = small()
        .with("GLOBALS.BIN", with_global(6).bytes(LUMP))
        .without(LUMP);
    group.add(
        "upper-case",
        "A share whose name is in upper case has another value.",
        renamed,
    );
}

fn sizes(cases: &mut Cases) {
    let size = small().bytes(LUMP).len() as i64;
    let sized = |value: Value| small().with_entry(LUMP, |entry| entry.ensure("size").value = value);
    let mut group = cases.rejected("size", "slot/changed-lump", &[AS_LISTED]);
    #[rustfmt::skip]
    let sizes = [
        ("one-over", size + 1), ("one-short", size - 1), ("zero", 0), ("wraps-at-8-bits", size + (1 << 8)),
        ("wraps-at-16-bits", size + (1 << 16)),
    ];
    for (name, listed) in sizes {
        let about =
            format!("A lump of {size} bytes is listed with {listed}, and with its true CRC-32.");
        group.add(name, about, sized(listed.into()));
    }
    let mut group = cases.rejected("size", "schema/out-of-range", &[AS_LISTED]);
    group.add(
        "negative",
        "A size is the negative of the true one.",
        sized((-size).into()),
    );
    let about = "A size is right only when it is cut to 32 bits.";
    group.add("wraps-at-32-bits", about, sized((size + (1 << 32)).into()));

    let mut group = cases.rejected("size", "schema/missing-section", &[AS_LISTED]);
    group.add(
        "none",
        "An entry has no size.",
        small().with_entry(LUMP, |entry| entry.remove("size")),
    );
    let empty = small().with_listed("empty.bin", "");
    let about = "The entry for a lump of no bytes has no size.";
    group.add(
        "none-for-empty",
        about,
        empty.with_entry("empty.bin", |entry| entry.remove("size")),
    );
}

/// Changes the bytes of an entry's CRC-32.
fn change_crc(change: impl FnOnce(&mut Vec<u8>)) -> impl FnOnce(&mut Node) {
    |entry| {
        if let Value::Bytes(bytes) = &mut entry.ensure("crc32").value {
            change(bytes);
        }
    }
}

fn checksums(cases: &mut Cases) {
    let mut group = cases.rejected(
        "crc",
        "slot/changed-lump",
        &[AS_LISTED, "the one that zlib and PNG use"],
    );
    for at in 0..4 {
        let slot = small().with_entry(LUMP, change_crc(|bytes| bytes[at] ^= 0x80));
        group.add(
            format!("byte-{at}"),
            format!("One bit is wrong in byte {at} of a CRC-32."),
            slot,
        );
    }
    let reversed = small().with_entry(LUMP, change_crc(|bytes| bytes.reverse()));
    group.add("big-endian", "A CRC-32's bytes are reversed.", reversed);
    group.add(
        "zero",
        "A CRC-32 is 0.",
        small().with_entry(LUMP, change_crc(|bytes| bytes.fill(0))),
    );

    // The first entry, the last, an empty share and each optional kind.
    let required = ["fixbits.bin", "vehicle.bin"].map(|name| (name, small().bytes(name)));
    for (name, bytes) in required.into_iter().chain(optional_lumps()) {
        let slot = small().with(name, bytes).resealed();
        let slot = slot.with_entry(name, change_crc(|bytes| bytes[0] ^= 1));
        group.add(
            format!("of-{}", stem(name)),
            format!("The CRC-32 of `{name}` is wrong."),
            slot,
        );
    }
    let empty = small().with_listed("empty.bin", "");
    let about = "A lump of no bytes has a CRC-32 that is not 0.";
    group.add(
        "of-empty",
        about,
        empty
            .clone()
            .with_entry("empty.bin", change_crc(|bytes| bytes[0] = 1)),
    );

    let mut group = cases.rejected("crc", "slot/bad-manifest", &[AS_LISTED]);
    let longer = small().with_entry(LUMP, change_crc(|bytes| bytes.push(0)));
    group.add(
        "five-bytes",
        "A true CRC-32 has a zero byte after it.",
        longer,
    );
    let shorter = small().with_entry(LUMP, change_crc(|bytes| bytes.truncate(3)));
    group.add("three-bytes", "A true CRC-32 lacks its last byte.", shorter);
    let about = "The CRC-32 of a lump of no bytes, which is 0, has no bytes.";
    group.add(
        "no-bytes",
        about,
        empty.with_entry("empty.bin", change_crc(Vec::clear)),
    );

    let mut group = cases.rejected("crc", "schema/wrong-type", &[AS_LISTED]);
    let true_crc = u32::from_le_bytes(crc32(&small().bytes(LUMP)));
    let as_int = small().with_entry(LUMP, |entry| {
        entry.ensure("crc32").value = i64::from(true_crc).into()
    });
    group.add(
        "as-integer",
        "A true CRC-32 is stored as an integer.",
        as_int,
    );

    let mut group = cases.rejected("crc", "schema/missing-section", &[AS_LISTED]);
    group.add(
        "none",
        "An entry has no CRC-32.",
        small().with_entry(LUMP, |entry| entry.remove("crc32")),
    );
}

fn repeats(cases: &mut Cases) {
    for (name, wrong) in [("size", Value::Int(1)), ("crc32", "junk".into())] {
        let wrong = Node::new(name, wrong);
        let mut group = cases.either("entry", "schema/repeated-node", &[FIRST_COUNTS]);
        let slot = small().with_entry(LUMP, |entry| entry.children.push(wrong.clone()));
        group.add(
            format!("second-{name}-wrong"),
            format!("An entry's second `{name}` is wrong."),
            slot,
        );
        let mut group = cases.rejected("entry", "slot/changed-lump", &[FIRST_COUNTS]);
        let slot = small().with_entry(LUMP, |entry| entry.children.insert(0, wrong));
        let about = format!("An entry's first `{name}` is wrong, and its second is right.");
        group.add(format!("first-{name}-wrong"), about, slot);
    }

    let mut group = cases.rejected("entry", "slot/bad-manifest", &[ONCE]);
    for (case, name) in [("twice", LUMP), ("twice-in-two-cases", "Globals.BIN")] {
        let about = format!("`{LUMP}` is listed, and then listed truly again as `{name}`.");
        group.add(case, about, small().listing(name, &small().bytes(LUMP)));
    }
    let twice = small()
        .with_listed("weather.bin", "rain")
        .listing("weather.bin", b"rain");
    group.add(
        "unknown-twice",
        "An unknown lump is listed truly twice.",
        twice,
    );
    for (case, name) in [("readme", README), ("readme-in-lower-case", "readme.txt")] {
        let about = format!("The README is listed truly, as `{name}`.");
        group.add(case, about, small().listing(name, &small().bytes(README)));
    }
    // An entry has the same length whatever it says of a file of about this size.
    let own_size = small()
        .listing(MANIFEST, &small().bytes(MANIFEST))
        .bytes(MANIFEST);
    group.add(
        "manifest",
        "The manifest lists itself, with its true size.",
        small().listing(MANIFEST, &own_size),
    );
}

fn names(cases: &mut Cases) {
    let longest = "a".repeat(64);
    #[rustfmt::skip]
    let names = [
        ("one-letter", "a", CHARACTERS), ("64-letters", &longest, CHARACTERS),
        ("every-kind", "-az_09.tar.gz", CHARACTERS), ("inner-dots", "a..b", DOTS),
        ("console", "console.bin", DEVICES), ("com10", "com10.bin", DEVICES), ("com", "com.bin", DEVICES),
        ("device-after-dot", "a.con", DEVICES), ("device-at-the-end", "bacon.bin", DEVICES),
    ];
    for (case, name, quote) in names {
        let about = format!("It lists a lump called `{name}`.");
        cases
            .accepted("names", &[quote])
            .add(case, about, small().with_listed(name, "x"));
    }
}

/// Wherever a system can hold the file, it is there, so that only its name is wrong.
fn bad_names(cases: &mut Cases) {
    let too_long = "a".repeat(65);
    #[rustfmt::skip]
    let names = [
        ("65-letters", &too_long[..], CHARACTERS), ("space", "a b.bin", CHARACTERS),
        ("plus", "a+b.bin", CHARACTERS), ("bracket", "a[b.bin", CHARACTERS),
        ("accent", "\u{e9}.bin", CHARACTERS), ("line-end", "a.bin\n", CHARACTERS),
        ("colon", "c:a.bin", CHARACTERS), ("slash", "inner/a.bin", CHARACTERS),
        ("backslash", "inner\\a.bin", CHARACTERS), ("dot-first", ".a", DOTS), ("dot-last", "a.", DOTS),
        ("device-alone", "nul", DEVICES), ("device-in-upper-case", "CON.BIN", DEVICES),
        ("device-with-two-dots", "aux.a.b", DEVICES),
    ];
    for (case, name, quote) in names {
        let about = format!(
            "It lists a file called `{}`, which is there.",
            name.escape_debug()
        );
        let slot = small().with_listed(name, "x");
        cases
            .rejected("names", "slot/bad-manifest", &[quote])
            .add(case, about, slot);
    }
    let mut group = cases.rejected("names", "slot/bad-manifest", &[DEVICES]);
    for device in [
        "con", "prn", "aux", "nul", "com0", "com1", "com9", "lpt0", "lpt1", "lpt9",
    ] {
        let name = format!("{device}.bin");
        let about = format!("It lists a file called `{name}`, which is there.");
        group.add(
            format!("device-{device}"),
            about,
            small().with_listed(&name, "x"),
        );
    }

    let mut group = cases.rejected("names", "slot/bad-manifest", &[CHARACTERS]);
    group.add(
        "empty",
        "It lists the empty name.",
        small().listing("", b""),
    );
    #[rustfmt::skip]
    let paths = [("climbing", "../climbing/a.bin"), ("this-folder", "./a.bin"), ("zero-byte", "a.bin\0")];
    for (case, path) in paths {
        let about = format!(
            "It lists `{}`, which leads to a file of the slot.",
            path.escape_debug()
        );
        group.add(case, about, small().with("a.bin", "x").listing(path, b"x"));
    }
}
