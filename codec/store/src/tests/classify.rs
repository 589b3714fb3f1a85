//! What the entries of a folder are taken for.

use std::fs;

use savecheck_codec::slot::README_TEXT;

use super::support::*;
use crate::{Found, classify, temporary};

#[test]
fn files_are_told_by_name_and_then_by_content() {
    let scratch = tempfile::tempdir().unwrap();
    let rsav = &numbered(1).save.encode().unwrap()[..];
    let tag = &b"4 hp\0\099"[..];
    let text = &b"some text"[..];
    for (name, bytes, expected) in [
        ("1.RSAV", text, Found::Save),
        ("game_save_1.dat", text, Found::Save),
        ("a.dat", tag, Found::Save),
        ("zeros.dat", &[0; 9], Found::Save),
        ("b.dat", text, Found::Other),
        ("1.rsav.txt", rsav, Found::Misnamed),
        ("game_save_1.dat.txt", tag, Found::Misnamed),
        ("2.rsav.txt", tag, Found::Other),
        ("a.dat.txt", tag, Found::Other),
        ("1.rsav.bak", rsav, Found::Own),
        ("1.rsav.bak.12", text, Found::Own),
        ("mine.bak", rsav, Found::Own),
        ("notes.txt.bak", text, Found::Other),
        ("._1.rsav", rsav, Found::Other),
    ] {
        let path = scratch.path().join(name);
        fs::write(&path, bytes).unwrap();
        assert_eq!(classify(&path, false), expected, "{name}");
    }
    let temporary = temporary::path_for(&scratch.path().join("1.rsav"));
    assert_eq!(classify(&temporary, false), Found::Own);
    assert_eq!(classify(&temporary, true), Found::Own);
}

#[test]
fn folders_are_told_by_what_is_left_in_them() {
    let scratch = tempfile::tempdir().unwrap();
    let readme = ("README.TXT", README_TEXT);
    let fix_bits = ("fixbits.bin", "");
    let state = ("state.bin", "");
    let tags = ("tags.bin", "");
    for (name, files, expected) in [
        ("0", &[state][..], Found::Slot),
        ("1", &[fix_bits], Found::Slot),
        ("2", &[("README.TXT", ""), fix_bits], Found::Slot),
        ("3", &[], Found::Folder),
        ("4", &[fix_bits, ("me.png", "")], Found::Folder),
        ("2024", &[("readme.txt", "my year")], Found::Folder),
        ("a", &[state, tags], Found::Slot),
        ("b", &[state], Found::Folder),
        ("c", &[readme], Found::Slot),
        ("d", &[("README.TXT", "mine"), fix_bits], Found::Folder),
        ("game.rpgdir", &[readme, fix_bits], Found::Folder),
        ("0.bak", &[state, tags], Found::Own),
        ("0.bak.1", &[readme], Found::Own),
        ("photos.bak", &[], Found::Folder),
        (".staging", &[], Found::Own),
        (".pending", &[state, tags], Found::Own),
    ] {
        let path = scratch.path().join(name);
        fs::create_dir(&path).unwrap();
        for (file, text) in files {
            fs::write(path.join(file), text).unwrap();
        }
        assert_eq!(classify(&path, true), expected, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_numbered_folder_that_cannot_be_listed_is_left_for_reading_to_report() {
    let scratch = tempfile::tempdir().unwrap();
    for (name, expected) in [("5", Found::Slot), ("five", Found::Folder)] {
        // No mode keeps root out, but a link to itself stops anyone.
        let path = scratch.path().join(name);
        std::os::unix::fs::symlink(name, &path).unwrap();
        assert_eq!(classify(&path, true), expected);
        assert!(matches!(
            crate::read(&path, None),
            Err(crate::Error::Io { .. })
        ));
    }
}
