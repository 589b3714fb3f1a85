//! The name table.

use savecheck_fuzz::reference::Node;
use savecheck_fuzz::reference::reload::{encode, encode_with_names};

use super::{Cases, LAST, LEAF, ROOT, family};
use crate::conform::case::Layer;
use crate::conform::crafted::tree::parent;
use crate::conform::crafted::{AWKWARD_TEXTS, letters};
use crate::conform::respell::{Part, Sound};

const TABLE: &str = "The table is a VLI count of names";
const FROM_1: &str = "numbered from 1";
const NAME: &str = "A name holds no zero byte";
const INCOMPLETE: &str = "must reject a file whose table";
const MOST_NAMES: usize = 32_767;
const LONGEST_NAME: usize = 255;

pub(super) fn add(cases: &mut Cases) {
    counts(cases);
    spellings(cases);
    orders(cases);
    repeats(cases);
    damage(cases);
    cases.in_layer(Layer::Limits, length_limit);
}

fn with_name(name: &[u8]) -> Vec<u8> {
    encode(&parent("r", [Node::new(name, 1), Node::new("z", 2)]))
}

/// A table of so many names, of which the nodes use the first and the last two.
fn with_names(count: usize) -> Vec<u8> {
    let names: Vec<Vec<u8>> = (1..=count).map(|n| format!("n{n}").into()).collect();
    let children = names[count - 2..].iter().map(|name| Node::new(name, 1));
    encode_with_names(&parent("n1", children), &names)
}

fn counts(cases: &mut Cases) {
    let mut group = cases.accepted("names", &[TABLE, FROM_1, "`name` is an index"]);
    for count in [63, 64, 127, 128, 255, 256, 257, 8191, 8192, MOST_NAMES] {
        let about = format!("The table has {count} names, and a node has the last.");
        group.add(format!("count-{count}"), about, with_names(count));
    }
    let children = (0..300).map(|n| Node::new(format!("n{n}"), n));
    group.add(
        "all-used",
        "Its nodes have 301 different names.",
        encode(&parent("r", children)),
    );

    let quotes = ["limits.md: The limit on the number of names"];
    let mut group = cases.rejected("names", "reload/bad-table", &quotes);
    let mut names: Vec<Vec<u8>> = (0..MOST_NAMES).map(|n| format!("n{n}").into()).collect();
    names.push(b"one too many".into());
    let about = "The table has 32,768 names, and no node has the last.";
    group.add(
        "count-32768",
        about,
        encode_with_names(&parent("n0", []), &names),
    );
}

fn spellings(cases: &mut Cases) {
    let mut group = cases.accepted("names", &["Index 0 stands for the empty name"]);
    group.add("empty-child", "A child has the empty name.", with_name(b""));
    let about = "The root has the empty name, and its child has another.";
    group.add(
        "empty-root",
        about,
        encode(&parent("", [Node::new("a", 1)])),
    );

    let mut group = cases.accepted("names", &[NAME]);
    for length in [63, 64, 127, 128, LONGEST_NAME] {
        let about = format!("A name has {length} bytes.");
        group.add(
            format!("length-{length}"),
            about,
            with_name(&letters(length)),
        );
    }
    for (name, what, text) in AWKWARD_TEXTS {
        group.add(name, format!("A name has {what}."), with_name(text));
    }
    let every_byte = Vec::from_iter(1..=u8::MAX);
    group.add(
        "every-byte",
        "A name has every byte but 0.",
        with_name(&every_byte),
    );

    let mut group = cases.accepted("names", &["differ in letter case"]);
    let children = ["hp", "HP", "Hp"].map(|name| Node::new(name, 1));
    group.add(
        "cases",
        "Three names differ only in letter case.",
        encode(&parent("r", children)),
    );

    let mut group = cases.rejected("names", "reload/bad-table", &[NAME]);
    for (name, text) in [("first", b"\0ab"), ("inside", b"a\0b"), ("last", b"ab\0")] {
        let about = format!("A name is `{}`.", text.escape_ascii());
        group.add(format!("zero-{name}"), about, with_name(text));
    }
    let unused = encode_with_names(&parent("r", []), &[b"a\0b".into()]);
    group.add(
        "zero-in-unused",
        "A name that no node has holds a zero byte.",
        unused,
    );
}

fn length_limit(cases: &mut Cases) {
    let mut group = cases.rejected("limits", "reload/bad-table", &[NAME]);
    group.add(
        "name-of-256",
        "A name has 256 bytes.",
        with_name(&letters(LONGEST_NAME + 1)),
    );
}

fn orders(cases: &mut Cases) {
    let root = family().document.root;
    let table = |names: &[&str]| {
        let names: Vec<Vec<u8>> = names.iter().map(|&name| name.into()).collect();
        encode_with_names(&root, &names)
    };
    let mut group = cases.accepted(
        "names",
        &["Other documents have unused names", "A table is plain if"],
    );
    group.add(
        "reversed",
        "The table is in the reverse order of use.",
        table(&["z", "l", "m", "r"]),
    );
    group.add(
        "unused-first",
        "No node has the first name.",
        table(&["unused"]),
    );
    group.add(
        "unused-last",
        "No node has the last name.",
        table(&["r", "m", "l", "z", "unused"]),
    );
}

fn repeats(cases: &mut Cases) {
    let sound = family();
    let second_name = sound.range(Part::NameLength(1)).end;
    let mut group = cases.either(
        "names",
        "reload/duplicate-name",
        &["still has its own index"],
    );

    let mut twice = sound.file.clone();
    twice[second_name] = b'r';
    group.add(
        "twice",
        "The second name repeats the first, and later ones keep their indices.",
        twice,
    );

    let mut stored_empty = sound.with(Part::NameLength(1), &[0]);
    stored_empty.remove(second_name);
    group.add(
        "stored-empty",
        "The second stored name is empty, and still has its index.",
        stored_empty,
    );
}

fn damage(cases: &mut Cases) {
    let sound = family();
    let mut group = cases.rejected("names", "reload/name-index", &[INCOMPLETE, FROM_1]);
    for (name, node) in [("root", ROOT), ("leaf", LEAF), ("last", LAST)] {
        let about = format!("The table has 4 names, and the {name} node has the index 5.");
        group.add(
            format!("{name}-past-the-end"),
            about,
            sound.with_number(Part::NameIndex(node), 5),
        );
    }
    let nameless = Sound::new(encode(&parent("", [])));
    let about = "The table has no names, and the root has the index 1.";
    group.add(
        "index-without-names",
        about,
        nameless.with_number(Part::NameIndex(ROOT), 1),
    );
    let mut group = cases.rejected("names", "reload/bad-table", &[INCOMPLETE, FROM_1]);
    let about = "The table counts one name too few, and a node has that name.";
    group.add(
        "count-one-short",
        about,
        sound.with_number(Part::NameCount, 3),
    );

    // No node has the names that are lost, so only the table itself shows the fault.
    let names = [b"r".to_vec(), b"unused".to_vec()];
    let spare = Sound::new(encode_with_names(&parent("r", []), &names));
    let mut group = cases.rejected(
        "names",
        "reload/truncated",
        &[INCOMPLETE, "The table comes last"],
    );
    let about = "The table counts one name more than it has.";
    group.add(
        "count-one-over",
        about,
        spare.with_number(Part::NameCount, 3),
    );
    let about = "The last name's length is 1 too large.";
    group.add(
        "length-one-over",
        about,
        spare.with_number(Part::NameLength(1), 7),
    );
    let about = "The file ends after the length of a name that no node has.";
    group.add(
        "cut-after-length",
        about,
        spare.file[..spare.range(Part::NameLength(1)).end].to_vec(),
    );
    let about = "The file ends inside the VLI that is the count of names.";
    group.add(
        "cut-in-count",
        about,
        nameless.with(Part::NameCount, &[0x80]),
    );
}
