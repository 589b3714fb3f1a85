//! Writers that race.

use std::io::{self, Read};
use std::path::Path;
use std::process::Stdio;

use savecheck_codec::Files;

use super::support::*;
use crate::{Error, edit, folder};

const WRITERS: u32 = 12;

/// Each writer adds 1 to the number that it finds, so a lost edit shows in the total.
fn race(paths: &[&Path]) {
    let mut children = Vec::new();
    for path in paths.iter().cycle().take(WRITERS as usize) {
        children.push(child(path, "").stdin(Stdio::piped()).spawn().unwrap());
    }
    // Each waits for the end of its input, so that all start together.
    for child in &mut children {
        child.stdin.take();
    }
    for child in children {
        assert!(child.wait_with_output().unwrap().status.success());
    }
}

#[test]
fn twelve_edits_at_once_are_all_in_the_save() {
    if let Some((path, _)) = job() {
        io::stdin().read_to_end(&mut Vec::new()).unwrap();
        let edited = edit(&path, None, |old| {
            let next = numbered(old.map_or(0, number_of) + 1);
            Ok::<_, Error>(contents(&path, &next))
        });
        edited.unwrap();
        return;
    }
    for name in NAMES {
        for exists in [true, false] {
            let scratch = tempfile::tempdir().unwrap();
            let path = scratch.path().join(name);
            if exists {
                start(&path, 0);
            }
            race(&[&path]);
            assert_eq!(number_at(&path), Some(WRITERS));
            // The save and a backup of each earlier state, and no lock file.
            assert_eq!(
                names(scratch.path()).len(),
                WRITERS as usize + usize::from(exists)
            );

            #[cfg(unix)]
            {
                let elsewhere = tempfile::tempdir().unwrap();
                let target = elsewhere.path().join(name);
                let link = scratch.path().join(format!("link{name}"));
                std::os::unix::fs::symlink(&target, &link).unwrap();
                if exists {
                    start(&target, 0);
                }
                race(&[&link, &target]);
                assert_eq!(number_at(&target), Some(WRITERS));
                assert!(link.is_symlink());
            }
        }
    }
}

#[test]
fn two_writers_and_a_reader_never_see_a_mixed_slot() {
    const SAVES: u32 = 60;
    if let Some((path, _)) = job() {
        let next = |old: Option<&Files>| {
            let old = savecheck_codec::slot::Slot::decode(old.unwrap())?;
            Ok::<_, Error>(numbered(old.save.gold() as u32 + 1).encode()?)
        };
        for _ in 0..SAVES {
            folder::update(&path, next).unwrap();
        }
        return;
    }
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("0");
    start(&path, 0);
    let mut writers = [(); 2].map(|()| child(&path, "").spawn().unwrap());
    let mut seen = Vec::new();
    while writers
        .iter_mut()
        .any(|writer| writer.try_wait().unwrap().is_none())
    {
        seen.push(number_at(&path).unwrap());
    }
    for mut writer in writers {
        assert!(writer.wait().unwrap().success());
    }
    assert!(seen.is_sorted());
    assert_eq!(number_at(&path), Some(2 * SAVES));
}
