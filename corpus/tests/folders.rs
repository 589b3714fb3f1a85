//! `corpus verify DIR`, on someone's own saves.

mod common;

use std::fs;
use std::path::PathBuf;

use common::workshop::{run, workshop};
use common::{bytes, path};
use savecheck_difference::{assert_same, clip};
use tempfile::TempDir;

const TYPICAL: &str = "valid/rsav/v7-typical.rsav";
const FRESH: &str = "valid/rsav/v7-fresh.rsav";

struct Folder(TempDir);

impl Folder {
    fn with(samples: &[&str]) -> Self {
        Self(workshop(samples))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn snapshot(&self, name: &str) -> String {
        fs::read_to_string(self.path(&format!(".savecheck-snapshots/{name}"))).expect(name)
    }

    /// Stores the snapshot that release 0.1.0 wrote of a sample, and returns it.
    fn store_old_snapshot(&self, name: &str) -> String {
        let old = path(&format!("releases/0.1.0/snapshots/{name}.txt"));
        let old = fs::read_to_string(old).expect(name);
        self.write(&format!(".savecheck-snapshots/{name}.snap"), &old);
        old
    }

    /// Verifying it must exit with `code`, and say `message`.
    #[track_caller]
    fn verify(&self, options: &str, code: i32, message: &str) {
        let line = format!("corpus verify . {options}");
        let (found, output) = run(self.0.path(), line.trim_end(), &[]);
        assert!(
            found == code && output.contains(message),
            "{line}: expected {code} and {message:?}, found {found} and:\n{}",
            clip(&output)
        );
    }
}

#[test]
fn a_change_is_told_by_its_field_until_it_is_accepted() {
    let folder = Folder::with(&[FRESH]);
    folder.verify("", 0, "v7-fresh.rsav.snap: written");
    folder.verify("", 0, "Saves: 1. Problems: 0.");
    let mut save = common::save(FRESH);
    save.set("party/slot[17]/lev", 9).unwrap();
    folder.write("v7-fresh.rsav", save.encode().unwrap());
    folder.verify("", 1, "\nparty/slot[17]/lev: expected 0, found 9\nSaves");
    folder.verify("--accept", 0, "written");
    folder.verify("", 0, "Problems: 0.");
}

#[test]
fn a_snapshot_is_never_replaced_or_left_over_in_silence() {
    let folder = Folder::with(&[FRESH]);
    folder.write(".savecheck-snapshots/v7-fresh.rsav.snap", b"\xff");
    folder.verify("", 1, "its snapshot cannot be read");
    folder.write(".savecheck-snapshots/other.rsav.snap", "");
    folder.verify("--accept", 1, "other.rsav.snap: its save is gone");
}

#[test]
fn nothing_to_verify_is_no_success() {
    let folder = Folder::with(&[]);
    folder.verify("", 2, "no folder with saves");
    assert_eq!(run(folder.0.path(), "corpus verify", &[]).0, 2);
}

#[test]
fn snapshots_of_the_first_release_are_upgraded_and_kept() {
    let files = [
        TYPICAL,
        "valid/rsav/v7-slices_deep.rsav",
        "invalid/rsav/repeated-key.rsav",
        "invalid/rsav/repeated-node.rsav",
        "valid/sav/v0-fresh.sav",
        "valid/tag/numbers.dat",
        "invalid/tag/dup.dat",
    ];
    let slot = "valid/slot/typical";
    let folder = Folder::with(&files);
    for lump in common::list(slot) {
        folder.write(&format!("typical/{lump}"), bytes(&format!("{slot}/{lump}")));
    }
    let mut stored = Vec::new();
    for sample in files.into_iter().chain([slot]) {
        let name = sample.rsplit('/').next().unwrap();
        stored.push((name, folder.store_old_snapshot(name)));
    }

    folder.verify("", 0, "upgraded from release 0.1.0");
    for (name, old) in stored {
        assert_same!(folder.snapshot(&format!("{name}.snap.old")), old, "{name}");
        let new = folder.snapshot(&format!("{name}.snap"));
        assert!(new.contains("\nfields:\n"), "{name} lists no fields");
    }
    folder.verify("", 0, "Saves: 8. Problems: 0.");
}

#[test]
fn an_old_snapshot_of_other_values_fails_and_stays() {
    let folder = Folder::with(&[]);
    let mut save = common::save(TYPICAL);
    // The summary does not show this value, so only the digest can tell.
    save.set("state/camera/x", 1).unwrap();
    folder.write("v7-typical.rsav", save.encode().unwrap());
    let old = folder.store_old_snapshot("v7-typical.rsav");
    folder.verify("", 1, "not those in its snapshot of release 0.1.0");
    assert_same!(folder.snapshot("v7-typical.rsav.snap"), old);
    folder.verify("--accept", 0, "upgraded");
    assert_same!(folder.snapshot("v7-typical.rsav.snap.old"), old);
}

#[test]
fn a_finding_that_an_old_snapshot_words_differently_is_told_and_is_no_failure() {
    let folder = Folder::with(&["invalid/tag/dup.dat"]);
    let old = folder.store_old_snapshot("dup.dat");
    let reworded = old.replace("a new key", "another key");
    folder.write(".savecheck-snapshots/dup.dat.snap", reworded);
    folder.verify("", 0, "have changed since, at line 2");
}

#[test]
fn the_findings_that_count_can_be_chosen() {
    let folder = Folder::with(&["invalid/tag/dup.dat", "invalid/tag/len-plus1.dat"]);
    folder.verify("", 1, "len-plus1.dat: error[tag/stale-length]");
    folder.verify("--deny nothing", 0, "Problems: 0.");
    folder.verify("--allow tag/stale-length", 0, "Problems: 0.");
    folder.verify("--deny warnings", 1, "dup.dat: warning[tag/duplicate-key]");
    folder.verify("--allow stale", 2, "there is no rule stale");
}

#[test]
fn a_legacy_slot_is_held_to_the_engines_conversion() {
    let folder = Folder::with(&["valid/sav/v0-fresh.sav"]);
    let mut engine = common::save("valid/rsav/converted-v0-fresh-slot0.rsav");
    folder.write("v0-fresh.slot0.rsav", engine.encode().unwrap());
    folder.verify("--game-files", 0, "Saves: 2.");
    engine.set_gold(5);
    folder.write("v0-fresh.slot0.rsav", engine.encode().unwrap());
    folder.verify("--game-files --accept", 1, "state/gold: 5 -> 0");
    folder.verify("--game-files --may-differ state/gold", 0, "Problems: 0.");
}

#[test]
fn a_save_is_held_to_the_game_of_its_name() {
    let folder = Folder::with(&[]);
    folder.write("demo.rsav", bytes("invalid/rsav/game-updated.rsav"));
    folder.write("demo.rpg", bytes("games/old.rpg"));
    folder.verify("--game-files", 0, "Game files: 1. Problems: 0.");
    folder.write("demo.rpg", bytes("games/new.rpg"));
    folder.verify("--game-files", 1, "demo.rsav: error[game/missing-map]");
    folder.verify("", 0, "Saves: 1. Problems: 0.");
}

#[test]
fn each_kind_of_game_file_is_verified() {
    let sound = [FRESH, "valid/reload/every-value.reld", "games/old.rpg"];
    let folder = Folder::with(&sound);
    folder.write("map0_map.tmp", 7_i32.to_le_bytes());
    folder.verify("--game-files", 0, "Game files: 3. Problems: 0.");

    let document = bytes("valid/reload/every-value.reld");
    let faulty: [(&str, &[u8], &str); 4] = [
        ("cut.rpg", b"hello", "cut.rpg: "),
        ("cut.slice", &document[..40], "cut.slice: error[reload/"),
        ("map0_t.tmp", b"abc", "map0_t.tmp: expected a header"),
        (
            "old.hsi",
            b"define constant (0, hero:Nobody)",
            "other names of the kind Hero",
        ),
    ];
    for (name, bytes, message) in faulty {
        let folder = Folder::with(&sound);
        folder.write(name, bytes);
        folder.verify("--game-files", 1, message);
    }
}
