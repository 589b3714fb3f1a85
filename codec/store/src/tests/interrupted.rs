//! Writes that fail, or are killed, at each of their steps.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::{fs, thread};

use savecheck_codec::slot::PENDING;

use super::support::*;
use crate::{Error, Existing, folder};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Write {
    FirstOutput,
    LaterOutput,
    FirstEdit,
    /// Of a save that has a backup already.
    LaterEdit,
    /// An engine's first save, to a folder with a stray in it.
    EngineSave,
    Deletion,
}

const OLD: u32 = 2;
const NEW: u32 = 1;
const EARLIER_BACKUP: u32 = 4;

const CASES: [(&str, Write); 11] = [
    ("0.rsav", Write::FirstOutput),
    ("0.rsav", Write::LaterOutput),
    ("0.rsav", Write::FirstEdit),
    ("0.rsav", Write::LaterEdit),
    ("0", Write::FirstOutput),
    ("0", Write::LaterOutput),
    ("0", Write::FirstEdit),
    ("0", Write::LaterEdit),
    ("0", Write::EngineSave),
    ("0", Write::Deletion),
    ("game/saves/0", Write::FirstOutput),
];

impl Write {
    fn prepare(self, path: &Path) {
        match self {
            Self::FirstOutput | Self::FirstEdit => {}
            Self::LaterOutput | Self::Deletion => start(path, OLD),
            Self::LaterEdit => {
                start(path, EARLIER_BACKUP);
                edit_to(path, OLD).unwrap();
            }
            Self::EngineSave => {
                fs::create_dir(path).unwrap();
                fs::write(path.join("notes.txt"), "mine").unwrap();
            }
        }
    }

    fn run(self, path: &Path) -> Result<(), Error> {
        let save = contents(path, &numbered(NEW));
        match self {
            Self::FirstOutput => output(path, Existing::Keep, &save),
            Self::LaterOutput => output(path, Existing::Replace, &save),
            Self::FirstEdit | Self::LaterEdit => edit_to(path, NEW).map(drop),
            Self::EngineSave => folder::write(path, &numbered(NEW).encode()?),
            Self::Deletion => folder::delete(path),
        }
    }

    /// Runs with `stop` in place of one step.
    fn run_until(
        self,
        path: &Path,
        step: usize,
        stop: fn() -> io::Result<()>,
    ) -> Result<(), Error> {
        let mut steps = 0..;
        let hook = move || {
            if steps.next() == Some(step) {
                stop()
            } else {
                Ok(())
            }
        };
        with_hook(hook, || self.run(path))
    }

    fn result(self) -> Option<u32> {
        (self != Self::Deletion).then_some(NEW)
    }
}

/// `interrupt` stops a case at a step, and says whether it had finished by then.
fn at_every_step(cleans_up: bool, interrupt: impl Fn(&Path, usize, usize) -> bool) {
    for (case, (name, write)) in CASES.into_iter().enumerate() {
        let mut seen_new = Vec::new();
        for step in 0.. {
            let context = format!("{write:?} of {name}, step {step}");
            let scratch = tempfile::tempdir().unwrap();
            let path = scratch.path().join(name);
            write.prepare(&path);
            let old = number_at(&path);
            let before = snapshot(scratch.path());

            let finished = interrupt(&path, case, step);
            let after = snapshot(scratch.path());
            let found = number_at(&path);
            assert!(
                snapshot(scratch.path()) == after,
                "reading wrote: {context}"
            );
            let counts = found == write.result();
            assert!(counts || found == old, "{context}");
            if cleans_up && !counts {
                assert!(after == before, "something changed: {context}");
            }
            seen_new.push(counts);

            retry(&path, write, counts, &context);
            for left in snapshot(scratch.path()).keys() {
                let name = left.file_name().unwrap().to_string_lossy();
                assert!(!name.starts_with('.'), "{name} stays: {context}");
            }
            if finished {
                break;
            }
        }
        assert!(seen_new.len() > 4 && seen_new.is_sorted(), "{seen_new:?}");
        assert_eq!(seen_new.first(), Some(&false));
        assert_eq!(seen_new.last(), Some(&true));
    }
}

fn retry(path: &Path, write: Write, counts: bool, context: &str) {
    if write == Write::FirstOutput && counts {
        let other = output(path, Existing::Keep, &contents(path, &numbered(7)));
        assert!(matches!(other, Err(Error::Exists(_))), "{context}");
    }
    // With no journal left, a finished write is like any other save that is to be kept.
    let is_kept = write == Write::FirstOutput && counts && !path.join(PENDING).exists();
    match write.run(path) {
        Err(Error::Exists(_)) if is_kept => {}
        result => assert!(result.is_ok() && !is_kept, "{result:?}: {context}"),
    }
    assert_eq!(number_at(path), write.result(), "{context}");
    match write {
        Write::LaterEdit => {
            assert_eq!(number_at(&suffixed(path, ".bak")), Some(OLD), "{context}");
            assert_eq!(
                number_at(&suffixed(path, ".bak.1")),
                Some(EARLIER_BACKUP),
                "{context}"
            );
        }
        Write::EngineSave => assert_eq!(fs::read(path.join("notes.txt")).unwrap(), b"mine"),
        _ => {}
    }
}

#[test]
fn a_failure_before_the_commit_changes_nothing() {
    at_every_step(true, |path, case, step| {
        let (_, write) = CASES[case];
        let full_disk = || Err(io::ErrorKind::StorageFull.into());
        write.run_until(path, step, full_disk).is_ok()
    });
}

#[test]
fn a_kill_at_any_step_leaves_a_whole_save_and_never_blocks_the_retry() {
    const READY: &str = "waiting to be killed";
    if let Some((path, argument)) = job() {
        let (case, step) = argument.split_once(' ').unwrap();
        let (_, write) = CASES[case.parse::<usize>().unwrap()];
        let wait = || loop {
            println!("\n{READY}");
            thread::park();
        };
        return write.run_until(&path, step.parse().unwrap(), wait).unwrap();
    }
    at_every_step(false, |path, case, step| {
        let mut child = child(path, &format!("{case} {step}")).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let waiting = lines.any(|line| line.unwrap() == READY);
        if waiting {
            child.kill().unwrap();
        }
        assert_eq!(child.wait().unwrap().success(), !waiting);
        !waiting
    });
}

#[test]
fn nothing_is_written_under_a_name_that_a_pending_save_will_change() {
    let scratch = tempfile::tempdir().unwrap();
    let slot = scratch.path().join("0");
    start(&slot, OLD);
    let journal = slot.join(PENDING);
    fs::create_dir(&journal).unwrap();
    fs::write(journal.join(".remove"), "names.bin").unwrap();
    fs::rename(slot.join("tags.bin"), journal.join("tags.bin")).unwrap();
    let before = snapshot(scratch.path());

    for name in ["names.bin", "tags.bin", "TAGS.BIN"] {
        let path = slot.join(name);
        for like in ["0", "0.rsav"] {
            let save = contents(Path::new(like), &numbered(NEW));
            let result = output(&path, Existing::Replace, &save);
            assert!(
                matches!(result, Err(Error::InUnfinishedSlot(_))),
                "{name} like {like}: {result:?}"
            );
        }
    }
    assert!(snapshot(scratch.path()) == before);

    start(&slot.join("copy.rsav"), NEW);
    edit_to(&slot, NEW).unwrap();
    assert_eq!(number_at(&slot), Some(NEW));
    assert_eq!(number_at(&slot.join("copy.rsav")), Some(NEW));
}

#[test]
fn a_pending_folder_outside_a_slot_blocks_no_write() {
    let scratch = tempfile::tempdir().unwrap();
    let own = scratch.path().join(PENDING);
    fs::create_dir(&own).unwrap();
    fs::write(own.join("0.rsav"), "mine").unwrap();

    let path = scratch.path().join("0.rsav");
    start(&path, NEW);
    assert_eq!(number_at(&path), Some(NEW));
    assert_eq!(fs::read(own.join("0.rsav")).unwrap(), b"mine");
}
