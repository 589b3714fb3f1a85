//! The manifest as a document: its checksum, its version and its nodes.

use std::ops::Range;

use savecheck_fuzz::reference::reload::{self, encode, encode_with_names};
use savecheck_fuzz::reference::slot::lumps::MANIFEST;
use savecheck_fuzz::reference::slot::manifest::{checksum_range, crc32, section};
use savecheck_fuzz::reference::{Node, Value};

use super::{Cases, Folder, game, small};
use crate::conform::crafted::slug;
use crate::conform::respell::{Part, Sound};

const CHECKSUM: &str = "The manifest is a sound RELOAD document";
const VERSION: &str = "`version` is 1";
const FIRST_COUNTS: &str = "If a node is repeated, the first one counts";
const TABLE: &str = "lists the other lumps, so that";

pub(super) fn add(cases: &mut Cases) {
    checksums(cases);
    wrong_checksums(cases);
    container(cases);
    versions(cases);
    nodes(cases);
    fingerprints(cases);
}

/// The manifest of [`small`], and where its checksum is.
fn sound() -> (Sound, Range<usize>) {
    let sound = Sound::new(small().bytes(MANIFEST));
    let range = checksum_range(&sound.document).unwrap_or_default();
    (sound, range)
}

/// The slot with these bytes as its manifest, and with their checksum in the given range.
fn sealed_at(mut file: Vec<u8>, range: Range<usize>) -> Folder {
    file[range.clone()].fill(0);
    let checksum = crc32(&file);
    file[range].copy_from_slice(&checksum);
    small().with(MANIFEST, file)
}

/// As [`sealed_at`], for a file that can be read.
fn sealed(file: Vec<u8>) -> Folder {
    let range = reload::read(&file).and_then(|document| checksum_range(&document));
    sealed_at(file, range.unwrap_or_default())
}

fn checksums(cases: &mut Cases) {
    let (sound, _) = sound();
    let mut group = cases.accepted("checksum", &[CHECKSUM, "the one that zlib and PNG use"]);
    let first = small().with_manifest(|root| root.children.rotate_right(1));
    group.add("first", "The checksum is the manifest's first node.", first);
    let names = [b"unused".to_vec(), b"checksum".to_vec()];
    let reordered = encode_with_names(&sound.document.root, &names);
    let about = "The name table is not plain, so to encode the tree again gives another checksum.";
    group.add("other-name-table", about, sealed(reordered));

    let mut group = cases.either("checksum", "reload/unused-bytes", &[CHECKSUM]);
    let about = "Bytes follow the manifest's name table, and the checksum covers them.";
    group.add(
        "covers-the-end",
        about,
        sealed([&sound.file[..], b"end"].concat()),
    );
    let mut group = cases.either("checksum", "reload/padded-number", &[CHECKSUM]);
    let last = sound.document.offsets.len() - 1;
    let about = "The length of the checksum's value is a padded VLI, so its bytes come later.";
    group.add(
        "padded-length",
        about,
        sealed(sound.with_padding(Part::StringLength(last), 2)),
    );

    let mut group = cases.either(
        "checksum",
        "schema/repeated-node",
        &[CHECKSUM, FIRST_COUNTS],
    );
    let twice = small().with_manifest(|root| _ = root.add("checksum", "junk"));
    group.add(
        "twice",
        "A second checksum is wrong, and the first one covers its bytes.",
        twice,
    );
}

fn wrong_checksums(cases: &mut Cases) {
    let (sound, range) = sound();
    let changed = |change: &dyn Fn(&mut [u8])| {
        let mut file = sound.file.clone();
        change(&mut file[range.clone()]);
        small().with(MANIFEST, file)
    };
    let mut group = cases.rejected("checksum", "slot/bad-manifest", &[CHECKSUM]);
    for at in 0..4 {
        let about = format!("One bit is wrong in byte {at} of the checksum.");
        group.add(
            format!("byte-{at}"),
            about,
            changed(&|bytes| bytes[at] ^= 0x80),
        );
    }
    group.add(
        "zero",
        "The checksum is 0.",
        changed(&|bytes| bytes.fill(0)),
    );
    group.add(
        "big-endian",
        "The checksum's bytes are reversed.",
        changed(&|bytes| bytes.reverse()),
    );
    let uncovered = small().with(MANIFEST, [&sound.file[..], b"end"].concat());
    group.add(
        "end-not-covered",
        "Bytes were added after the checksum was made.",
        uncovered,
    );

    let mut root = sound.document.root.clone();
    root.ensure("checksum").value = "12345".into();
    let long = Sound::new(encode(&root));
    let end = long.document.offsets.last().map_or(0, |node| node.count);
    let about = "The checksum has 5 bytes, of which the first 4 are right.";
    group.add("five-bytes", about, sealed_at(long.file, end - 5..end - 1));

    root.ensure("checksum").value = "junk".into();
    root.add("checksum", "junk");
    let twice = Sound::new(encode(&root));
    let end = twice.document.offsets.last().map_or(0, |node| node.count);
    let about = "Of two checksums, only the second is right.";
    group.add("second-right", about, sealed_at(twice.file, end - 4..end));

    root.remove("checksum");
    group.add(
        "none",
        "The manifest has no checksum.",
        small().with(MANIFEST, encode(&root)),
    );
}

fn container(cases: &mut Cases) {
    let (sound, range) = sound();
    let mut group = cases.rejected("manifest", "slot/bad-manifest", &[CHECKSUM]);
    group.add(
        "empty",
        "The manifest has no bytes.",
        small().with(MANIFEST, ""),
    );
    let about = "A node of the manifest has a wrong size, and the checksum is right.";
    group.add(
        "wrong-size",
        about,
        sealed_at(sound.with_size_changed(1, 1), range.clone()),
    );
    let mut newer = sound.file.clone();
    newer[4] = 2;
    let about = "The manifest has the RELOAD version 2, and the checksum is right.";
    group.add("reload-version", about, sealed_at(newer, range));

    let mut group = cases.rejected("manifest", "schema/wrong-root", &[TABLE]);
    let renamed = small().with_manifest(|root| root.name = "Manifest".into());
    group.add(
        "root-name",
        "The manifest's root is named `Manifest`.",
        renamed,
    );
}

fn versions(cases: &mut Cases) {
    let with_version =
        |value: Value| small().with_manifest(|root| root.ensure("version").value = value);
    let quotes = [VERSION, "raises `version` only for a change"];
    let mut group = cases.rejected("version", "slot/newer-version", &quotes);
    for version in [2, 257, (1 << 32) + 1] {
        group.add(
            slug(version),
            format!("Its version is {version}."),
            with_version(version.into()),
        );
    }
    let mut group = cases.rejected("version", "schema/out-of-range", &[VERSION]);
    for version in [0, -1] {
        group.add(
            slug(version),
            format!("Its version is {version}."),
            with_version(version.into()),
        );
    }
    let mut group = cases.rejected("version", "schema/wrong-type", &[VERSION]);
    group.add(
        "no-value",
        "Its `version` has no value.",
        with_version(Value::Null),
    );
    group.add(
        "text",
        "Its version is the text `one`.",
        with_version("one".into()),
    );
    let mut group = cases.rejected("version", "schema/missing-section", &[VERSION]);
    group.add(
        "none",
        "It has no version.",
        small().with_manifest(|root| root.remove("version")),
    );

    let twice = |first: i64, second: i64| {
        with_version(first.into()).with_manifest(|root| _ = root.add("version", second))
    };
    let mut group = cases.either("version", "schema/repeated-node", &[VERSION, FIRST_COUNTS]);
    group.add(
        "1-then-2",
        "It has two versions: 1, and then 2.",
        twice(1, 2),
    );
    let mut group = cases.rejected("version", "slot/newer-version", &[VERSION, FIRST_COUNTS]);
    group.add(
        "2-then-1",
        "It has two versions: 2, and then 1.",
        twice(2, 1),
    );
}

fn nodes(cases: &mut Cases) {
    let mut group = cases.accepted(
        "manifest",
        &[TABLE, "rsav.md: Siblings may come in any order"],
    );
    let reversed = game().with_manifest(|root| {
        for entry in &mut root.ensure("lumps").children {
            entry.children.reverse();
        }
        root.ensure("lumps").children.reverse();
        root.children.reverse();
    });
    group.add(
        "reversed",
        "All the manifest's nodes are in the reverse order.",
        reversed,
    );

    let quotes = ["Unknown nodes, unknown fix bits"];
    let mut group = cases.either("manifest", "schema/unknown-node", &quotes);
    for (name, path) in [
        ("list", "lumps"),
        ("entry", "lumps/lump"),
        ("checksum", "checksum"),
    ] {
        let slot = small().with_manifest(|root| {
            root.ensure(path)
                .children
                .insert(0, Node::new("future", "absent.bin"));
        });
        group.add(
            format!("unknown-in-{name}"),
            format!("`{path}` has an unknown child."),
            slot,
        );
    }
    let slot = small().with_manifest(|root| root.children.insert(0, Node::new("future", 2)));
    group.add(
        "unknown-in-root",
        "The manifest's first node is unknown.",
        slot,
    );

    let mut group = cases.rejected("manifest", "schema/missing-section", &[TABLE]);
    group.add(
        "no-list",
        "The manifest has no `lumps`.",
        small().with_manifest(|root| root.remove("lumps")),
    );

    let mut group = cases.either("manifest", "schema/repeated-node", &[FIRST_COUNTS]);
    let second = small().with_manifest(|root| {
        let entry = root.add("lumps", Value::Null).add("lump", "absent.bin");
        entry.add("size", 1);
        entry.add("crc32", "junk");
    });
    group.add(
        "second-list",
        "A second `lumps` lists a lump that is not there.",
        second,
    );
    let mut group = cases.rejected("manifest", "slot/unlisted-lump", &[FIRST_COUNTS]);
    let split = small().with_manifest(|root| {
        let last = root.ensure("lumps").children.pop();
        root.add("lumps", Value::Null).children.extend(last);
    });
    group.add(
        "split-list",
        "One lump is listed only in a second `lumps`.",
        split,
    );
}

fn fingerprints(cases: &mut Cases) {
    let with_hash = |hash: &str| {
        game().with_manifest(|root| {
            for subject in ["shop", "hero", "map", "script"] {
                section(root, "fingerprints")
                    .add(subject, 2)
                    .add("hash", hash);
            }
        })
    };
    let mut group = cases.accepted("fingerprints", &["The manifest may hold a fingerprint"]);
    group.add(
        "each-kind",
        "It has a fingerprint of each kind.",
        with_hash("8 bytes!"),
    );
    let mut group = cases.accepted("fingerprints", &["A `hash` that is not 8 bytes"]);
    group.add(
        "short-hash",
        "Its fingerprints have 3 bytes.",
        with_hash("abc"),
    );
    group.add(
        "long-hash",
        "Its fingerprints have 9 bytes.",
        with_hash("9 bytes!!"),
    );
}
