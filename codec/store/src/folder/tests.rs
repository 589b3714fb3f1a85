//! Saves that are interrupted, and saves that race. Child processes are this test program again.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::{env, thread};

use savecheck_codec::rsav::Save;
use savecheck_codec::slot::Slot;

use super::*;

/// A slot whose lumps all tell which it is. Odd and even ones have different sets of lumps.
fn numbered(number: i32) -> Slot {
    let mut save = Save::globals_only();
    save.export_globals(0..=0, [(0, number)]).unwrap();
    save.set("state/gold", number).unwrap();
    let mut slot = Slot::new(save);
    slot.game_version = (number % 2 == 0).then_some(number as u32);
    slot.unknown_lumps.insert(
        format!("only{}.bin", number % 2),
        number.to_le_bytes().into(),
    );
    slot
}

fn load(path: &Path) -> Option<Slot> {
    read(path)
        .unwrap()
        .map(|files| Slot::decode(&files).unwrap())
}

fn names(path: &Path) -> Vec<String> {
    list(path).unwrap().into_keys().collect()
}

/// A first save, a save over another, and a deletion.
const CHANGES: [(Option<i32>, Option<i32>); 3] =
    [(None, Some(1)), (Some(2), Some(1)), (Some(2), None)];

fn change_with(
    path: &Path,
    new: Option<i32>,
    at_step: usize,
    stop: fn() -> io::Result<()>,
) -> Result<(), Error> {
    let mut steps = 0;
    let files = new
        .map(|new| numbered(new).encode().unwrap())
        .unwrap_or_default();
    let mut step = || {
        steps += 1;
        if steps > at_step { stop() } else { Ok(()) }
    };
    update_in_steps(path, &mut step, |_| Ok(files))
}

/// `interrupt` stops a change at a step, and says whether the change had finished by then.
fn interrupt_at_every_step(interrupt: impl Fn(&Path, Option<i32>, usize) -> bool) {
    for (old, new) in CHANGES {
        let mut seen_new = Vec::new();
        for step in 0.. {
            let scratch = tempfile::tempdir().unwrap();
            let path = scratch.path().join("0");
            fs::create_dir(&path).unwrap();
            fs::write(path.join("notes.txt"), "mine").unwrap();
            if let Some(old) = old {
                write(&path, &numbered(old).encode().unwrap()).unwrap();
            }
            let finished = interrupt(&path, new, step);

            let before_loading = names(&path);
            let loaded = load(&path);
            assert_eq!(names(&path), before_loading);
            assert!(
                loaded == old.map(numbered) || loaded == new.map(numbered),
                "step {step}"
            );
            seen_new.push(loaded == new.map(numbered));

            let next = numbered(4).encode().unwrap();
            write(&path, &next).unwrap();
            assert_eq!(
                names(&path).len(),
                next.len() + 1,
                "step {step}: {:?}",
                names(&path)
            );
            assert_eq!(load(&path), Some(numbered(4)));
            assert_eq!(fs::read(path.join("notes.txt")).unwrap(), b"mine");
            if finished {
                break;
            }
        }
        assert!(seen_new.len() > 10 && seen_new.is_sorted(), "{seen_new:?}");
        assert_eq!((seen_new[0], seen_new[seen_new.len() - 1]), (false, true));
    }
}

/// Runs one test of this file in another process, where `job` tells it that it is the child.
fn spawn(test: &str, path: &Path, job: String) -> Child {
    Command::new(env::current_exe().unwrap())
        .args(["--exact", &format!("folder::tests::{test}"), "--nocapture"])
        .env("STORE_TEST_JOB", job)
        .env("STORE_TEST_PATH", path)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

fn job() -> Option<(PathBuf, Vec<i32>)> {
    let numbers = env::var("STORE_TEST_JOB")
        .ok()?
        .split(' ')
        .map(|n| n.parse().unwrap())
        .collect();
    Some((env::var_os("STORE_TEST_PATH")?.into(), numbers))
}

#[test]
fn a_failure_at_any_step_leaves_a_whole_slot() {
    interrupt_at_every_step(|path, new, step| {
        change_with(path, new, step, || Err(io::ErrorKind::StorageFull.into())).is_ok()
    });
}

#[test]
fn a_kill_at_any_step_leaves_a_whole_slot() {
    const READY: &str = "waiting to be killed";
    if let Some((path, job)) = job() {
        let wait = || loop {
            println!("\n{READY}");
            thread::park();
        };
        return change_with(
            &path,
            Some(job[0]).filter(|&new| new > 0),
            job[1] as usize,
            wait,
        )
        .unwrap();
    }
    interrupt_at_every_step(|path, new, step| {
        let job = format!("{} {step}", new.unwrap_or(0));
        let mut child = spawn("a_kill_at_any_step_leaves_a_whole_slot", path, job);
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
fn two_writers_and_a_reader_never_see_a_mixed_slot() {
    const SAVES: i32 = 60;
    // Each writer adds 1 to the number that it finds, so a lost update shows in the total.
    let number_in = |files: &Files| {
        let slot = Slot::decode(files).unwrap();
        assert_eq!(slot, numbered(slot.save.gold() as i32));
        slot.save.gold() as i32
    };
    if let Some((path, _)) = job() {
        for _ in 0..SAVES {
            let next = |old: Option<&Files>| {
                Ok::<_, Error>(numbered(number_in(old.unwrap()) + 1).encode()?)
            };
            update(&path, next).unwrap();
        }
        return;
    }
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("0");
    write(&path, &numbered(0).encode().unwrap()).unwrap();
    let mut writers = [0, 1].map(|_| {
        spawn(
            "two_writers_and_a_reader_never_see_a_mixed_slot",
            &path,
            "0".into(),
        )
    });
    let mut seen = Vec::new();
    while writers
        .iter_mut()
        .any(|writer| writer.try_wait().unwrap().is_none())
    {
        seen.push(number_in(&read(&path).unwrap().unwrap()));
    }
    assert!(
        writers
            .iter_mut()
            .all(|writer| writer.wait().unwrap().success())
    );
    assert!(seen.is_sorted());
    assert_eq!(number_in(&read(&path).unwrap().unwrap()), 2 * SAVES);
}
