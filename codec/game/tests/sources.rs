//! `Names::sources` lists the files that a program must not overwrite.

use std::fs;
use std::path::{Path, PathBuf};

use savecheck_game::Names;

fn write(folder: &Path, name: &str, text: &str) -> PathBuf {
    let path = folder.join(name);
    fs::write(&path, text).unwrap();
    fs::canonicalize(path).unwrap()
}

#[test]
fn each_file_that_was_read_is_listed_once() {
    let folder = tempfile::tempdir().unwrap();
    let text = "include, plotscr.hsd\ninclude, part.hss\ninclude, ./part.hss";
    let main = write(folder.path(), "main.hss", text);
    let part = write(
        folder.path(),
        "Part.HSS",
        "include, main.hss\ninclude, game.hsi",
    );
    let exported = write(folder.path(), "game.hsi", "");
    write(folder.path(), "unused.hss", "");
    assert_eq!(
        Names::open(&main).unwrap().sources(),
        [main, part, exported]
    );
}

#[test]
fn extending_keeps_the_sources_of_both() {
    let folder = tempfile::tempdir().unwrap();
    let first = write(folder.path(), "first.hss", "include, both.hss");
    let second = write(folder.path(), "second.hss", "include, both.hss");
    let both = write(folder.path(), "both.hss", "");
    let mut names = Names::open(&first).unwrap();
    names.extend(&Names::open(&second).unwrap());
    assert_eq!(names.sources(), [first, both, second]);
}

#[test]
fn sources_are_no_part_of_equality() {
    let folder = tempfile::tempdir().unwrap();
    let text = "global variable (1, gold)";
    let opened = Names::open(&write(folder.path(), "main.hss", text)).unwrap();
    let parsed = Names::parse(text.as_bytes()).unwrap();
    assert!(parsed.sources().is_empty());
    assert_eq!(opened, parsed);
    assert_ne!(opened, Names::default());
}
