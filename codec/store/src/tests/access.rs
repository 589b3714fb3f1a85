//! Modes, owners and times.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::support::*;
use crate::{Error, Existing, folder};

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

#[derive(Debug, PartialEq)]
struct Access {
    mode: u32,
    user: u32,
    group: u32,
}

fn access(path: &Path) -> Access {
    let metadata = fs::metadata(path).unwrap();
    Access {
        mode: metadata.mode() & 0o7777,
        user: metadata.uid(),
        group: metadata.gid(),
    }
}

fn modified(path: &Path) -> SystemTime {
    fs::metadata(path).unwrap().modified().unwrap()
}

/// A file, or a slot's lumps.
fn files(save: &Path) -> Vec<PathBuf> {
    if save.is_dir() {
        snapshot(save).into_keys().collect()
    } else {
        vec![save.to_owned()]
    }
}

#[test]
fn a_save_and_its_backup_keep_mode_and_owner_and_the_backup_its_time() {
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let disguise = |path: &Path, mode| {
        // Only root can give a file away. For another user, the owner stays that user.
        let _ = chown(path, Some(1234), Some(5678));
        set_mode(path, mode);
        File::open(path).unwrap().set_modified(long_ago).unwrap();
        access(path)
    };
    for name in NAMES {
        let scratch = tempfile::tempdir().unwrap();
        let path = &scratch.path().join(name);
        start(path, 1);
        let of_files: Vec<_> = files(path)
            .iter()
            .map(|file| disguise(file, 0o660))
            .collect();
        let of_save = disguise(path, if path.is_dir() { 0o750 } else { 0o660 });

        // In a slot this adds two lumps.
        edit_to(path, 2).unwrap();
        let backup = &suffixed(path, ".bak");
        for save in [path, backup] {
            assert_eq!(access(save), of_save);
            for file in files(save) {
                assert_eq!(access(&file), of_files[0], "{file:?}");
            }
        }
        assert_eq!(modified(backup), long_ago);
        assert!(files(backup).iter().all(|file| modified(file) == long_ago));
    }
}

#[test]
fn each_lump_keeps_a_mode_of_its_own() {
    let scratch = tempfile::tempdir().unwrap();
    let path = &scratch.path().join("0");
    start(path, 1);
    set_mode(&path.join("state.bin"), 0o604);
    folder::write(path, &numbered(2).encode().unwrap()).unwrap();
    assert_eq!(access(&path.join("state.bin")).mode, 0o604);
}

#[test]
fn a_private_save_is_private_at_every_step() {
    for name in NAMES {
        let scratch = tempfile::tempdir().unwrap();
        let path = &scratch.path().join(name);
        start(path, 1);
        for file in files(path) {
            set_mode(&file, 0o600);
        }
        let root = scratch.path().to_owned();
        let inspect = move || {
            for file in snapshot(&root).keys().filter(|path| path.is_file()) {
                assert_eq!(access(file).mode, 0o600, "{file:?}");
            }
            Ok(())
        };
        with_hook(inspect, || edit_to(path, 2)).unwrap();
    }
}

#[test]
fn what_is_read_only_is_refused_if_it_would_change() {
    for (name, read_only) in [
        ("0.rsav", "0.rsav"),
        ("0", "0/state.bin"),
        ("0", "0/only1.bin"),
        ("0", "0"),
    ] {
        let scratch = tempfile::tempdir().unwrap();
        let path = &scratch.path().join(name);
        let read_only = scratch.path().join(read_only);
        start(path, 1);
        set_mode(&read_only, 0o555);
        let before = snapshot(scratch.path());
        let is_refusal = |error| matches!(error, Error::ReadOnly(named) if named == read_only);
        assert!(edit_to(path, 2).is_err_and(is_refusal));
        let save = contents(path, &numbered(2));
        assert!(output(path, Existing::Replace, &save).is_err_and(is_refusal));
        assert_eq!(snapshot(scratch.path()), before);
        set_mode(&read_only, 0o755);
    }

    let scratch = tempfile::tempdir().unwrap();
    let path = &scratch.path().join("0");
    start(path, 1);
    set_mode(&path.join("tags.bin"), 0o444);
    edit_to(path, 2).unwrap();
    assert_eq!(access(&suffixed(path, ".bak/tags.bin")).mode, 0o444);
}
