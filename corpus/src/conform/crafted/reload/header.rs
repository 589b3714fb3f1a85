//! The header, and where the root and the table lie in the file.

use savecheck_fuzz::reference::Node;
use savecheck_fuzz::reference::reload::encode;

use super::{Cases, family, with_value};
use crate::conform::crafted::tree::parent;
use crate::conform::crafted::{letters, slug};
use crate::conform::respell::{Sound, TABLE_OFFSET, add_to_i32};

const VERSION: usize = 4;
const HEADER_LENGTH: usize = 5;
const HEADER_LEN: usize = 13;

pub(super) fn add(cases: &mut Cases) {
    let quotes = [
        "consists of a header, one root node",
        "no checksum, no padding",
    ];
    let mut group = cases.accepted("header", &quotes);
    group.add(
        "smallest",
        "It is the smallest document, of 21 bytes.",
        encode(&parent("", [])),
    );
    group.add(
        "family",
        "Most of the invalid cases are made from it.",
        family().file,
    );

    fixed_fields(cases);
    table_offset(cases);
    unused_bytes(cases);
    cuts(cases);
}

fn overwritten(at: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = family().file;
    file[at..at + bytes.len()].copy_from_slice(bytes);
    file
}

fn fixed_fields(cases: &mut Cases) {
    let mut group = cases.rejected("header", "reload/bad-header", &["0 | 4 | `RELD`"]);
    for magic in ["XELD", "RXLD", "REXD", "RELX", "reld", "DLER"] {
        let name = format!("magic-{}", magic.to_ascii_lowercase());
        group.add(
            name,
            format!("It starts with `{magic}`."),
            overwritten(0, magic.as_bytes()),
        );
    }

    let mut group = cases.rejected(
        "header",
        "reload/unknown-version",
        &["the format version: 1"],
    );
    for version in [0, 2, b'1', 0x81, 0xff] {
        let about = format!("Its version is {version}.");
        group.add(
            format!("version-{version}"),
            about,
            overwritten(VERSION, &[version]),
        );
    }

    let mut group = cases.rejected("header", "reload/bad-header", &["the header's length: 13"]);
    for length in [
        0,
        12,
        14,
        -13,
        13 + (1 << 8),
        13 + (1 << 16),
        13 + (1 << 24),
        13 << 24,
    ] {
        let file = overwritten(HEADER_LENGTH, &i32::to_le_bytes(length));
        let about = format!("The header gives its length as {length}, and has 13 bytes.");
        group.add(format!("length-{}", slug(length)), about, file);
    }
    let mut longer = overwritten(HEADER_LENGTH, &[14]);
    longer.insert(HEADER_LEN, 0);
    add_to_i32(&mut longer, TABLE_OFFSET, 1);
    group.add(
        "longer",
        "The header gives its length as 14, and has 14 bytes.",
        longer,
    );
}

fn table_offset(cases: &mut Cases) {
    let quotes = ["the offset of the name table"];
    let mut group = cases.accepted("table-offset", &quotes);
    for least in [128, 256, 32_768, 65_536] {
        let about = format!("The table starts after byte {least}.");
        group.add(
            format!("past-{least}"),
            about,
            with_value(&letters(least)[..]),
        );
    }

    // With no names in use, a reader that finds no table has nothing else to object to.
    let nameless = Sound::new(encode(&parent("", [Node::new("", 1)])));
    let table = nameless.document.table as i64;
    let offsets = [
        ("zero", "is 0", 0),
        ("in-the-header", "leads to a zero byte of the header", 6),
        (
            "in-the-root",
            "leads to the root's last byte, a zero",
            table - 1,
        ),
        ("at-the-end", "is the length of the file", table + 1),
        ("past-the-end", "is past the end of the file", table + 100),
        (
            "minus-1",
            "is -1, which some languages take for the last byte",
            -1,
        ),
        (
            "wraps-at-8-bits",
            "is right only when it is cut to 8 bits",
            table + (1 << 8),
        ),
        (
            "wraps-at-16-bits",
            "is right only when it is cut to 16 bits",
            table + (1 << 16),
        ),
        (
            "wraps-at-24-bits",
            "is right only when it is cut to 24 bits",
            table + (1 << 24),
        ),
        (
            "sign-bit",
            "is right but for its sign bit",
            table + (1 << 31),
        ),
    ];
    let quotes = [
        "the offset of the name table",
        "must not start before the end",
    ];
    let mut group = cases.rejected("table-offset", "reload/table-offset", &quotes);
    for (name, what, offset) in offsets {
        let about = format!("No node has a name, and the table's offset {what}.");
        group.add(name, about, nameless.with_table_offset(offset));
    }

    let inner_table = b"\x01\x01r";
    let sound = Sound::new(encode(&Node::new("r", &inner_table[..])));
    let start = sound.document.offsets[0].count - inner_table.len();
    let about = "The table's offset leads to a string in the root, which reads as a sound table.";
    group.add("in-a-string", about, sound.with_table_offset(start as i64));
}

fn unused_bytes(cases: &mut Cases) {
    let sound = family();
    let quotes = [
        "The engine skips a gap",
        "savecheck gives a warning for each",
    ];
    let mut group = cases.either("unused", "reload/unused-bytes", &quotes);
    group.add(
        "gap",
        "One byte lies between the root and the table.",
        sound.with_gap(&[0xff]),
    );
    let about = "The gap before the table reads as a table with other names.";
    group.add(
        "gap-like-a-table",
        about,
        sound.with_gap(b"\x04\x01A\x01B\x01C\x01D"),
    );
    let about = "The gap before the table reads as a second root.";
    group.add(
        "gap-like-a-node",
        about,
        sound.with_gap(b"\x03\0\0\0\x01\0\0"),
    );
    group.add(
        "after-the-table",
        "One byte follows the table.",
        [&sound.file[..], b"\xff"].concat(),
    );
    let about = "What follows the table reads as one more name.";
    group.add(
        "name-after-the-table",
        about,
        [&sound.file[..], b"\x05extra"].concat(),
    );
}

fn cuts(cases: &mut Cases) {
    let whole = encode(&parent("r", [Node::new("ab", 300)]));
    let quotes = [
        "consists of a header, one root node",
        "must reject a file whose table",
    ];
    let mut group = cases.rejected("cut", "reload/truncated", &quotes);
    for len in 0..whole.len() {
        let about = format!("A document of {} bytes is cut after {len}.", whole.len());
        group.add(format!("after-{len}"), about, whole[..len].to_vec());
    }
    let mut nameless = encode(&parent("", []));
    nameless.pop();
    group.add(
        "no-table",
        "No node has a name, and the table's count of 0 is missing.",
        nameless,
    );
}
