//! Which files a slot has, and how their names match.

use savecheck_fuzz::reference::slot::lumps::{LUMPS, MANIFEST, README};

use super::{Cases, Folder, game, grid, optional_lumps, small};

const ANY_CASE: &str = "File names match in any ASCII letter case";
const MISSING: &str = "any other missing required lump is an error";
const LISTED_IS_THERE: &str = "Each listed lump is there";
const KNOWN_IS_LISTED: &str = "Each file in the folder that the lump table names";
const REJECTS_UNLESS: &str = "A reader rejects the slot unless";

pub(super) fn add(cases: &mut Cases) {
    whole_slots(cases);
    missing(cases);
    unlisted(cases);
    strays(cases);
    letter_case(cases);
}

fn whole_slots(cases: &mut Cases) {
    let quotes = [
        "consists of that root alone",
        "A writer uses lower case",
        "says what the folder is",
    ];
    let mut group = cases.accepted("files", &quotes);
    group.add(
        "small",
        "It holds one global. Most other cases are made from it.",
        small(),
    );
    group.add(
        "game",
        "It holds a small game, with a node in most shares.",
        game(),
    );

    let mut group = cases.accepted(
        "files",
        &["also stand for `state#_?.bin`", "may have any of the parts"],
    );
    let mut all = small();
    for (name, bytes) in optional_lumps() {
        let slot = small().with_listed(name, bytes.clone());
        group.add(
            format!("with-{}", stem(name)),
            format!("It also has `{name}`."),
            slot,
        );
        all = all.with_listed(name, bytes);
    }
    group.add("with-all", "It has a lump of every kind.", all);

    let mut group = cases.accepted("files", &["unknown lumps that the manifest lists"]);
    let unknown = |bytes: &[u8]| small().with_listed("weather.bin", bytes);
    group.add(
        "unknown-lump",
        "It lists a lump that is not in the table.",
        unknown(b"\0rain\r\n\xff"),
    );
    group.add(
        "unknown-empty",
        "It lists an unknown lump of no bytes.",
        unknown(b""),
    );
    let about = "It lists an unknown lump that looks like a share, and is not merged.";
    group.add(
        "unknown-like-a-share",
        about,
        unknown(&game().bytes("heroes.bin")),
    );
    let large = Vec::from_iter((0..70_000_u32).map(|at| (at % 251) as u8));
    group.add(
        "unknown-large",
        "It lists an unknown lump of 70,000 bytes.",
        unknown(&large),
    );

    let mut group = cases.accepted("files", &["lists the other lumps, so that"]);
    group.add(
        "readme-empty",
        "Its README is empty, and no checksum covers it.",
        small().with(README, ""),
    );
}

/// A lump's name as a part of a case's name.
pub(super) fn stem(lump: &str) -> &str {
    lump.trim_end_matches(".bin")
}

fn missing(cases: &mut Cases) {
    let mut group = cases.either("missing", "slot/no-readme", &[MISSING]);
    group.add("readme", "It has no README.", small().without(README));
    let mut group = cases.rejected("missing", "slot/no-manifest", &[MISSING]);
    group.add("manifest", "It has no manifest.", small().without(MANIFEST));

    let mut group = cases.rejected("missing", "slot/missing-lump", &[MISSING]);
    let required = LUMPS.iter().filter(|lump| lump.is_required);
    for name in required
        .map(|lump| lump.name)
        .filter(|name| ![README, MANIFEST].contains(name))
    {
        let about = format!("`{name}` is neither there nor listed.");
        group.add(stem(name), about, small().without(name).unlisted(name));
    }

    let mut group = cases.rejected(
        "missing",
        "slot/missing-lump",
        &[LISTED_IS_THERE, REJECTS_UNLESS],
    );
    group.add(
        "listed-required",
        "`tags.bin` is listed and not there.",
        small().without("tags.bin"),
    );
    let folder = small().renamed("tags.bin", "tags.bin/tags.bin");
    group.add("folder-for-a-file", "`tags.bin` is a folder.", folder);
    let absent = [
        ("version.bin", vec![0; 4]),
        ("extra.bin", small().bytes("tags.bin")),
        ("map0_t.bin", grid(1, 1, 1)),
        ("weather.bin", b"rain".to_vec()),
        ("empty.bin", Vec::new()),
    ];
    for (name, bytes) in absent {
        let about = format!(
            "`{name}` is listed with {} bytes, and is not there.",
            bytes.len()
        );
        group.add(
            format!("listed-{}", stem(name)),
            about,
            small().listing(name, &bytes),
        );
    }
}

fn unlisted(cases: &mut Cases) {
    let mut group = cases.rejected(
        "unlisted",
        "slot/unlisted-lump",
        &[KNOWN_IS_LISTED, REJECTS_UNLESS],
    );
    for name in ["fixbits.bin", "globals.bin", "tags.bin"] {
        group.add(
            stem(name),
            format!("`{name}` is there and not listed."),
            small().unlisted(name),
        );
    }
    for (name, bytes) in optional_lumps() {
        group.add(
            stem(name),
            format!("`{name}` is there and not listed."),
            small().with(name, bytes),
        );
    }
    let nothing = small().with_manifest(|root| root.ensure("lumps").children.clear());
    group.add("all", "The manifest lists nothing.", nothing);

    let mut group = cases.rejected(
        "unlisted",
        "slot/unlisted-lump",
        &[KNOWN_IS_LISTED, ANY_CASE],
    );
    for name in ["VERSION.BIN", "MAP3_M.BIN"] {
        let about = format!("`{name}` is there and not listed.");
        let case = format!("upper-case-{}", stem(&name.to_ascii_lowercase()));
        group.add(case, about, small().with(name, [0; 4]));
    }
}

fn strays(cases: &mut Cases) {
    let quotes = [
        "neither in the table below nor in the manifest",
        "A reader ignores it",
    ];
    let mut group = cases.accepted("strays", &quotes);
    #[rustfmt::skip]
    let names = [
        ("text", "my notes.txt"), ("bin", "weather.bin"), ("backup", "state.bin.bak"),
        ("prefixed", "old-state.bin"), ("ds-store", ".DS_Store"), ("lock", ".lock"),
        ("in-a-folder", "old/state.bin"),
    ];
    for (case, name) in names {
        group.add(
            case,
            format!("`{name}` is there and not listed."),
            small().with(name, "?"),
        );
    }
    let about = "A stray file is a sound share, and is not merged.";
    group.add(
        "like-a-share",
        about,
        small().with("copy.bin", game().bytes("heroes.bin")),
    );

    let mut group = cases.accepted("strays", &["A folder is never a lump"]);
    let folder = small().with("version.bin/notes.txt", "?");
    group.add(
        "folder",
        "`version.bin` is a folder, and is not listed.",
        folder,
    );

    let quotes = [
        "written in another way is a stray",
        "holds the same kind of state",
    ];
    let mut group = cases.accepted("strays", &quotes);
    #[rustfmt::skip]
    let names = [
        "map01_t.bin", "map00_t.bin", "map65536_t.bin", "map4294967296_t.bin", "map-1_t.bin",
        "map+1_t.bin", "map_t.bin", "map1_x.bin", "map1_tt.bin", "map1_t.tmp", "state01_t.bin",
    ];
    for name in names {
        let about = format!("`{name}` is there and not listed, and is no lump of map state.");
        group.add(
            stem(name).replace('+', "-plus-"),
            about,
            small().with(name, "?"),
        );
    }
    let about = "`map01_t.bin` is listed. It is an unknown lump, and so may hold anything.";
    group.add(
        "map01_t-listed",
        about,
        small().with_listed("map01_t.bin", "?"),
    );
}

fn letter_case(cases: &mut Cases) {
    let mut group = cases.accepted("case", &[ANY_CASE]);
    #[rustfmt::skip]
    let renames = [
        ("manifest", MANIFEST, "Manifest.BIN"), ("readme", README, "readme.txt"),
        ("share", "state.bin", "STATE.BIN"), ("optional-share", "extra.bin", "Extra.bin"),
        ("fixbits", "fixbits.bin", "FixBits.bin"),
    ];
    for (case, old, new) in renames {
        group.add(
            case,
            format!("`{old}` is called `{new}` on disk."),
            game().renamed(old, new),
        );
    }
    let shouted = game().with_entry("heroes.bin", |entry| entry.value = "HEROES.BIN".into());
    group.add(
        "in-the-manifest",
        "The manifest lists `heroes.bin` in upper case.",
        shouted,
    );
    let unknown = small()
        .with_listed("Weather.bin", "rain")
        .renamed("Weather.bin", "WEATHER.BIN");
    group.add(
        "unknown",
        "An unknown lump is listed in one case, and is on disk in another.",
        unknown,
    );
    let upper = game()
        .0
        .into_iter()
        .map(|(name, bytes)| (name.to_ascii_uppercase(), bytes));
    group.add(
        "all",
        "Every file's name is in upper case.",
        Folder(upper.collect()),
    );
    let twins = small().with("notes.txt", "a").with("NOTES.TXT", "b");
    group.add(
        "twin-strays",
        "Two strays, which are no lumps, differ only in case.",
        twins,
    );

    let mut group = cases.rejected("case", "slot/ambiguous-name", &[ANY_CASE]);
    let readmes = small().with("readme.txt", small().bytes(README));
    group.add(
        "twin-readme",
        "The README is there in two letter cases.",
        readmes,
    );
    let slot = small().with_listed("weather.bin", "rain");
    for name in ["tags.bin", MANIFEST, "weather.bin"] {
        let twins = slot
            .clone()
            .with(&name.to_ascii_uppercase(), slot.bytes(name));
        let about = format!("`{name}` is there in two letter cases, with the same bytes.");
        group.add(format!("twin-{}", stem(name)), about, twins);
    }
}
