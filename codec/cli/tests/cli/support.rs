//! Samples that many tests start from, and stricter ways to run the program.

use std::fs::File;
use std::path::PathBuf;

use savecheck_codec::limits::MAX_SAVE_BYTES;
use serde_json::Value;

use crate::{PROGRAM, Ran, Sandbox, sample};

/// Sound, with no finding at all. Its leader is Ada at level 6, and it has 54321 gold.
pub(crate) const RSAV: &str = "valid/rsav/v7-typical.rsav";
/// Sound, with two notes of the rule `schema/obsolete-node`.
pub(crate) const RSAV_WITH_NOTES: &str = "valid/rsav/v3-fresh.rsav";
pub(crate) const CUT_RSAV: &str = "invalid/rsav/trunc_half.rsav";
pub(crate) const SLOT: &str = "valid/slot/typical";
/// It has map state, the game version 3, and the globals 7 to 9, of which two hold objects.
pub(crate) const FULL_SLOT: &str = "valid/slot/every-lump";
pub(crate) const TAG: &str = "valid/tag/wiki-first-entry.dat";
/// Its one finding is of the rule `tag/duplicate-key`.
pub(crate) const TAG_WITH_WARNING: &str = "invalid/tag/dup.dat";
/// Its one finding is of the rule `tag/stale-length`.
pub(crate) const TAG_WITH_ERROR: &str = "invalid/tag/len-minus1.dat";
pub(crate) const GAME: &str = "games/old.rpg";

// Each of these legacy files is one slot long, so they can be joined.
pub(crate) const LEGACY: &str = "valid/sav/v0-typical.sav";
pub(crate) const LEGACY_RIDING: &str = "valid/sav/v0-vehicle.sav";
pub(crate) const LEGACY_DAMAGED: &str = "invalid/sav/bad-number.sav";
pub(crate) const LEGACY_LEFTOVERS: &str = "valid/sav/deleted.sav";

/// It has games in slots 0 and 2. The second has 333 gold.
pub(crate) const LEGACY_TWO_SLOTS: &str = "valid/sav/ypsiliform-two_slots.sav";
/// Its slot 2 has globals amid old data.
pub(crate) const LEGACY_JUNK: &str = "valid/sav/hasta-la-qb-exportonly.sav";

impl Sandbox {
    /// Writes a legacy file with one of these samples in each slot.
    pub(crate) fn write_legacy(&self, name: &str, slots: &[&str]) {
        let bytes: Vec<_> = slots.iter().flat_map(|path| sample(path)).collect();
        self.write(name, bytes);
    }

    /// Writes a sparse file that is one byte past the limit on saves.
    pub(crate) fn write_too_large(&self, name: &str) {
        self.write(name, "");
        let file = File::create(self.path(name)).unwrap();
        file.set_len(MAX_SAVE_BYTES as u64 + 1).unwrap();
    }

    /// The names in a folder, in order.
    pub(crate) fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).expect(folder);
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    fn every_path(&self) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(self.path("")).sort_by_file_name();
        let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
        paths.collect()
    }

    /// As [`Sandbox::refuses`], and it must not leave so much as an empty folder.
    #[track_caller]
    pub(crate) fn refuses_up_front(&self, line: &str, reason: &str) {
        let before = self.every_path();
        self.refuses(line, reason);
        assert_eq!(self.every_path(), before, "the folder after `{line}`");
    }

    /// It must exit with `code`. Returns both of its outputs.
    #[track_caller]
    pub(crate) fn exits(&self, code: i32, line: &str) -> Ran {
        let ran = self.run(line);
        assert!(
            ran.code == code,
            "{line}: expected exit code {code}, found {ran:?}"
        );
        ran
    }

    /// It must succeed with nothing on standard error. Returns its standard output.
    #[track_caller]
    pub(crate) fn quietly(&self, line: &str) -> String {
        let ran = self.exits(0, line);
        assert!(ran.err.is_empty(), "{line}: expected no message: {ran:?}");
        ran.out
    }

    /// Runs it with a file as its standard input.
    pub(crate) fn run_reading(&self, input: &str, line: &str) -> Ran {
        let mut command = self.command(PROGRAM);
        command.args(shlex::split(line).unwrap());
        command.stdin(File::open(self.path(input)).unwrap());
        command.output().unwrap().into()
    }

    /// It must succeed. Returns its standard output as bytes, and its standard error.
    #[track_caller]
    pub(crate) fn raw_output(&self, line: &str) -> (Vec<u8>, String) {
        let mut command = self.command(PROGRAM);
        let output = command.args(shlex::split(line).unwrap()).output().unwrap();
        let err = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(output.status.success(), "{line}: {err}");
        (output.stdout, err)
    }
}

impl Ran {
    /// Its standard output, as lines of JSON.
    pub(crate) fn json(&self) -> Vec<Value> {
        let lines = self.out.lines();
        lines.map(|line| line.parse().expect(line)).collect()
    }
}

/// The text under one key, from each of the objects.
pub(crate) fn column<'a>(objects: &'a [Value], key: &str) -> Vec<&'a str> {
    let values = objects.iter().map(|object| &object[key]);
    values.map(|value| value.as_str().expect(key)).collect()
}

/// The rule of each finding in a report of `check`.
pub(crate) fn rules_in(report: &Value) -> Vec<&str> {
    column(report["findings"].as_array().unwrap(), "rule")
}

/// The bytes of [`GAME`] with one more lump.
pub(crate) fn game_with_lump(name: &str, lump: &[u8]) -> Vec<u8> {
    // A lump's length is two words, of which the high one comes first.
    let length = [0, u16::try_from(lump.len()).unwrap()].map(u16::to_le_bytes);
    [
        &sample(GAME),
        name.as_bytes(),
        b"\0",
        length.as_flattened(),
        lump,
    ]
    .concat()
}
