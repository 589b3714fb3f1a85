//! What the page makes of the files that are dropped on it.

use std::fs;
use std::path::Path;

use savecheck_ops::codec::Data;
use savecheck_ops::codec::slot::PENDING;
use savecheck_store::{Found, classify};
use savecheck_web::MAX_SAVE_BYTES;
use serde_json::{Value as Json, json};

use crate::{Page, as_dropped, corpus};

fn column<'a>(overview: &'a Json, pointer: &str) -> Vec<&'a str> {
    let files = overview["files"].as_array().unwrap().iter();
    let cell = |file: &'a Json| file.pointer(pointer).unwrap().as_str().unwrap();
    files.map(cell).collect()
}

fn copy(from: &str, to: &Path) {
    let from = corpus(from);
    for entry in walkdir::WalkDir::new(&from).into_iter().flatten() {
        let mut target = to.to_owned();
        target.extend(entry.path().strip_prefix(&from).unwrap());
        if entry.file_type().is_file() {
            fs::create_dir_all(target.parent().unwrap()).unwrap();
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// The page must find the saves that the store finds under `root`, and read the same bytes.
fn assert_found_as_on_disk(root: &Path) {
    let mut page = Page::default();
    let overview = page.drop(&[root.to_owned()]);
    let titles = column(&overview, "/title");
    let mut count = 0;
    let kind = |entry: &walkdir::DirEntry| classify(entry.path(), entry.file_type().is_dir());
    let entries = walkdir::WalkDir::new(root).into_iter();
    for entry in entries.filter_entry(|entry| kind(entry) != Found::Own) {
        let entry = entry.unwrap();
        if !matches!(kind(&entry), Found::Save | Found::Misnamed | Found::Slot) {
            continue;
        }
        count += 1;
        let title = as_dropped(entry.path(), root);
        let id = titles
            .iter()
            .position(|found| *found == title)
            .expect(&title);
        let (verdict, _) = page.ask(json!({ "kind": "verdict", "id": id })).unwrap();
        let Ok(on_disk) = savecheck_store::read(entry.path(), None) else {
            continue;
        };
        let rules = verdict["rules"].as_array().unwrap();
        let misnamed = usize::from(kind(&entry) == Found::Misnamed);
        assert_eq!(
            rules.len(),
            on_disk.check().counts().count() + misnamed,
            "{title}"
        );
        let len = match &on_disk.data {
            Data::File(bytes) => bytes.len(),
            Data::Folder(files) => files.values().map(Vec::len).sum(),
        };
        if verdict["verdict"]["isSave"] == true {
            assert_eq!(verdict["save"]["bytes"], len, "{title}");
        }
    }
    assert_eq!(titles.len(), count, "{titles:?}");
    assert!(count > 0);
}

#[test]
fn the_samples_are_found_as_on_disk() {
    assert_found_as_on_disk(&corpus("invalid"));
}

#[test]
fn backups_journals_and_odd_names_are_treated_as_on_disk() {
    const RSAV: &str = "valid/rsav/v7-fresh.rsav";
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("game");
    for name in [
        "0.rsav",
        "0.rsav.bak",
        "0.rsav.bak.2",
        "1.rsav.txt",
        "._0.rsav",
        "notes.txt",
    ] {
        copy(RSAV, &root.join(name));
    }
    copy("games/new.rpg", &root.join("music.dat"));
    copy("valid/slot/typical/state.bin", &root.join("3/state.bin"));
    copy(
        "valid/slot/typical/state.bin",
        &root.join("notes/state.bin"),
    );
    copy("valid/slot/typical", &root.join("1.bak"));
    // A save of the typical slot counts, and none of it is in place yet.
    copy("valid/slot/typical", &root.join("2").join(PENDING));
    copy("valid/slot/every-lump/names.bin", &root.join("2/names.bin"));
    fs::write(root.join("2").join(PENDING).join(".remove"), "names.bin").unwrap();
    assert_found_as_on_disk(&root);
}

#[test]
fn each_kind_of_file_gets_its_own_verdict() {
    let cases = [
        ("valid/rsav/v7-fresh.rsav", "Sound"),
        ("invalid/tag/dup.dat", "Suspect"),
        ("invalid/rsav/wrong-type.rsav", "Wrong value"),
        ("invalid/rsav/trunc_half.rsav", "Damaged"),
        ("invalid/rsav/zip-archive.rsav", "Not a save"),
        ("samples.toml", "Not a save"),
    ];
    for (sample, label) in cases {
        let overview = Page::default().drop(&[corpus(sample)]);
        assert_eq!(column(&overview, "/verdict/label"), [label], "{sample}");
    }
}

#[test]
fn a_slots_files_without_their_folder_are_one_save() {
    let lumps = fs::read_dir(corpus("valid/slot/typical")).unwrap();
    let lumps: Vec<_> = lumps.map(|entry| entry.unwrap().path()).collect();
    let overview = Page::default().drop(&lumps);
    assert_eq!(column(&overview, "/verdict/label"), ["Sound"]);
}

#[test]
fn a_save_is_listed_once_and_a_namesake_apart() {
    let folder = tempfile::tempdir().unwrap();
    let path = [folder.path().join("0.rsav")];
    let mut page = Page::default();
    copy("valid/rsav/v7-fresh.rsav", &path[0]);
    page.drop(&path);
    assert_eq!(page.drop(&path)["added"], json!([0]));
    copy("valid/rsav/v7-typical.rsav", &path[0]);
    assert_eq!(
        column(&page.drop(&path), "/title"),
        ["0.rsav", "0.rsav (2)"]
    );
}

#[test]
fn what_cannot_be_opened_gets_a_notice() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let large = fs::File::create(at("0.rsav")).unwrap();
    large.set_len(MAX_SAVE_BYTES as u64 + 1).unwrap();
    copy("samples.toml", &at("false.rpg"));
    copy("samples.toml", &at("texts/a.txt"));
    copy("valid/slot/typical", &at("game.rpgdir"));
    let cases = [
        ("0.rsav", "too large: it has 17 MiB"),
        ("false.rpg", "not an OHRRPGCE game"),
        ("texts", "has 1 file, and no save"),
        ("game.rpgdir", "an unpacked game"),
    ];
    for (name, words) in cases {
        let overview = Page::default().drop(&[at(name)]);
        let notice = overview["notices"][0].as_str().unwrap();
        assert!(notice.contains(words), "{notice}");
        assert_eq!(overview["files"], json!([]));
    }
}

#[test]
fn only_the_kinds_that_the_corpus_lacks_are_wanted() {
    let cases = [
        ("valid/tag/taglike.dat", true),
        ("valid/tag/wiki-first-entry.dat", false),
        ("invalid/sav/early-marker.sav", true),
        ("valid/sav/ypsiliform-typical.sav", false),
        ("valid/rsav/v7-typical.rsav", false),
    ];
    for (sample, is_wanted) in cases {
        let request = json!({ "kind": "verdict", "id": 0 });
        let (verdict, _) = Page::with(&[sample]).ask(request).unwrap();
        assert_eq!(verdict["save"]["wanted"].is_object(), is_wanted, "{sample}");
    }
}
