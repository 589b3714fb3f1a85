//! Reading, the check of an edit's result, and backups.

use std::fs;
use std::path::Path;

use savecheck_codec::limits::MAX_SAVE_BYTES;
use savecheck_codec::{Contents, rsav, slot};

use super::support::*;
use crate::{Edited, Error, Existing, edit, read, slot_of};

/// A save in which each hero faces the given way. Only 0 to 3 are directions.
fn facing(path: &Path, directions: [i64; 2]) -> Contents {
    let mut slot = numbered(1);
    let tree = &mut slot.save.tree;
    let state = tree.root().child("state").unwrap().id();
    let line = tree.append(state, "caterpillar", savecheck_codec::Value::Null);
    for (place, direction) in (0_i64..).zip(directions) {
        let hero = tree.append(line, "hero", place);
        tree.append(hero, "d", direction);
    }
    contents(path, &slot)
}

fn put_unchecked(path: &Path, save: &Contents) {
    for part in save.parts() {
        let file = part.name.map_or(path.to_owned(), |name| path.join(name));
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, part.bytes).unwrap();
    }
}

fn edit_with(path: &Path, save: Contents) -> Result<Edited, Error> {
    edit(path, None, |_| Ok(save))
}

#[test]
fn an_edit_may_keep_errors_but_not_add_one() {
    for name in NAMES {
        let scratch = tempfile::tempdir().unwrap();
        let path = &scratch.path().join(name);
        let is_unsound = |error| matches!(error, Error::Unsound { .. });

        assert!(edit_with(path, facing(path, [9, 0])).is_err_and(is_unsound));
        assert!(names(scratch.path()).is_empty());

        put_unchecked(path, &facing(path, [9, 9]));
        assert!(output(path, Existing::Replace, &facing(path, [9, 0])).is_err_and(is_unsound));
        edit_with(path, facing(path, [9, 0])).unwrap();
        let backup = read(&suffixed(path, ".bak"), None).unwrap();
        assert_eq!(backup, facing(path, [9, 9]));

        let before = snapshot(scratch.path());
        let worse = edit_with(path, facing(path, [9, 8])).unwrap_err();
        assert!(worse.to_string().contains("found 8"), "{worse}");
        assert_eq!(snapshot(scratch.path()), before);

        edit_with(path, facing(path, [0, 0])).unwrap();
        assert!(read(path, None).unwrap().check().require_sound().is_ok());
    }
}

#[test]
fn each_change_and_nothing_else_makes_a_backup() {
    for name in NAMES {
        let scratch = tempfile::tempdir().unwrap();
        let path = &scratch.path().join(name);
        assert_eq!(edit_to(path, 1).unwrap(), Edited::Started);
        let no_step = || panic!("an equal save was written");
        assert_eq!(
            with_hook(no_step, || edit_to(path, 1)).unwrap(),
            Edited::Unchanged
        );
        let same = contents(path, &numbered(1));
        with_hook(no_step, || output(path, Existing::Replace, &same)).unwrap();
        assert_eq!(names(scratch.path()), [name]);

        for number in 2..=4 {
            let backup = suffixed(path, ".bak");
            assert_eq!(edit_to(path, number).unwrap(), Edited::Changed { backup });
        }
        for (suffix, number) in [("", 4), (".bak", 3), (".bak.1", 1), (".bak.2", 2)] {
            assert_eq!(number_at(&suffixed(path, suffix)), Some(number));
        }
    }
}

#[test]
fn a_refused_edit_changes_nothing() {
    let scratch = tempfile::tempdir().unwrap();
    let [file, slot] = NAMES.map(|name| scratch.path().join(name));
    for path in [&file, &slot] {
        start(path, 1);
        edit_to(path, 2).unwrap();
    }
    fs::write(slot.join("only1.bin"), "mine").unwrap();
    let before = snapshot(scratch.path());

    let huge = Contents::new(&rsav::FORMAT, vec![0; MAX_SAVE_BYTES + 1]);
    assert!(matches!(edit_with(&file, huge), Err(Error::TooLarge(_))));
    for (path, other) in [(&file, &slot), (&slot, &file)] {
        let result = edit_with(path, contents(other, &numbered(3)));
        assert!(matches!(result, Err(Error::WrongShape { .. })));
    }
    assert!(matches!(edit_to(&slot, 3), Err(Error::Stray(_))));
    assert!(matches!(
        edit_to(&scratch.path().join("."), 3),
        Err(Error::NotASlot(_))
    ));
    let declined = edit(&scratch.path().join("a/b/1"), None, |_| Err(Error::NoHome));
    assert!(matches!(declined, Err(Error::NoHome)));
    assert_eq!(snapshot(scratch.path()), before);
}

#[test]
fn an_edit_of_a_lump_is_one_of_its_slot() {
    let scratch = tempfile::tempdir().unwrap();
    let path = &scratch.path().join("0");
    start(path, 1);
    let edited = edit(&path.join("state.bin"), None, |old| {
        assert_eq!(old.map(number_of), Some(1));
        Ok::<_, Error>(contents(path, &numbered(2)))
    });
    let backup = suffixed(path, ".bak");
    assert_eq!(edited.unwrap(), Edited::Changed { backup });
}

#[test]
fn reading_says_why_a_path_is_no_save() {
    let scratch = tempfile::tempdir().unwrap();
    let [file, slot] = NAMES.map(|name| scratch.path().join(name));
    start(&file, 1);
    start(&slot, 2);
    let lump = slot.join("state.bin");
    assert_eq!(slot_of(&lump), Some(&*slot));
    assert_eq!(slot_of(&file), None);
    assert_eq!(number_at(&lump), Some(2));
    assert_eq!(
        read(&lump, Some(&rsav::FORMAT)).unwrap().format,
        &rsav::FORMAT
    );

    let as_slot = Some(&slot::FORMAT);
    assert_eq!(number_of(&read(&slot, as_slot).unwrap()), 2);
    assert!(matches!(read(&file, as_slot), Err(Error::NotASlot(_))));
    assert!(matches!(
        read(scratch.path(), None),
        Err(Error::NotASlot(_))
    ));
    let notes = scratch.path().join("notes.txt");
    assert!(matches!(read(&notes, None), Err(Error::Io { .. })));
    fs::write(&notes, "mine").unwrap();
    let unknown = read(&notes, None);
    assert!(matches!(
        unknown,
        Err(Error::Codec(savecheck_codec::Error::Damaged(_)))
    ));
}
