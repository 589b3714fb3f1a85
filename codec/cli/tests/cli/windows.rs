//! What only Windows has: no shell that expands wildcards, files held open, attributes and Explorer.

use std::fs::{self, File};
use std::io::Write;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::os::windows::process::CommandExt;
use std::process::Command;

use crate::{PROGRAM, Ran, Sandbox, assert_has, assert_lacks, sample};

const TYPICAL: &str = "valid/rsav/v7-typical.rsav";
const SLOT: &str = "valid/slot/typical";
const PROMPT: &str = "Press Enter to close this window.";

#[test]
fn a_wildcard_is_expanded_unless_it_is_in_quotes() {
    let sandbox = Sandbox::with(&[("0.rsav", TYPICAL), ("1.RSAV", TYPICAL)]);
    let run = |line| Ran::from(sandbox.command(PROGRAM).raw_arg(line).output().unwrap());
    assert_has(&run("check *.rsav").out, "Checked 2 saves: 2 ok");
    assert_eq!(run("set 0.rsav party/slot[0]/name \"*\"").code, 0);
    assert_eq!(run("get 0.rsav party/slot[0]/name").out.trim(), "*");
}

#[test]
fn a_save_that_the_game_holds_open_is_refused_with_nothing_changed() {
    /// As the C library opens a file: others may read and write it, but not replace it.
    const SHARE_READ_AND_WRITE: u32 = 3;
    let sandbox = Sandbox::with(&[("0.rsav", TYPICAL), ("1.rsav", TYPICAL), ("0", SLOT)]);
    sandbox.write("0.rsav.bak", "an earlier backup");
    for (held, line) in [
        ("0.rsav", "set 0.rsav state/gold 1"),
        ("0.rsav", "convert 0 0.rsav --to rsav --force"),
        ("0/state.bin", "set 0 state/gold 1"),
    ] {
        sandbox.ok("set 0 state/gold 2");
        let mut options = File::options();
        options.read(true).share_mode(SHARE_READ_AND_WRITE);
        let _open = options.open(sandbox.path(held)).unwrap();
        sandbox.refuses(line, "is open in another program; close the game");
    }
    sandbox.ok("set 0.rsav state/gold 1");
}

#[test]
fn no_lock_file_stays_behind() {
    let sandbox = Sandbox::with(&[("0.rsav", TYPICAL)]);
    sandbox.ok("convert 0.rsav 0 --to slot");
    sandbox.ok("set 0 state/gold 1");
    sandbox.ok("set 0.rsav state/gold 1");
    assert_lacks(
        &Vec::from_iter(sandbox.files().into_keys()).join("\n"),
        ".lock",
    );
}

#[test]
fn a_hidden_save_stays_hidden() {
    const HIDDEN: u32 = 2;
    let sandbox = Sandbox::with(&[]);
    let mut options = File::options();
    options.write(true).create_new(true).attributes(HIDDEN);
    let file = options.open(sandbox.path("0.rsav"));
    file.unwrap().write_all(&sample(TYPICAL)).unwrap();
    sandbox.ok("set 0.rsav state/gold 1");
    for name in ["0.rsav", "0.rsav.bak"] {
        let attributes = fs::metadata(sandbox.path(name)).unwrap().file_attributes();
        assert_eq!(attributes & HIDDEN, HIDDEN, "{name}");
    }
}

/// A copy of this test's own program, under Explorer's name, stands in for Explorer.
#[test]
fn a_window_that_explorer_has_opened_stays_open() {
    const ARGUMENTS: &str = "ARGUMENTS_FROM_EXPLORER";
    if let Ok(arguments) = std::env::var(ARGUMENTS) {
        let status = Command::new(PROGRAM).raw_arg(arguments.trim()).status();
        return assert!(status.unwrap().code().is_some());
    }
    let sandbox = Sandbox::with(&[("0.rsav", TYPICAL)]);
    let explorer = sandbox.path("explorer.exe");
    fs::copy(std::env::current_exe().unwrap(), &explorer).unwrap();
    let start = |arguments: &str| {
        let mut command = sandbox.command(explorer.to_str().unwrap());
        command.arg("a_window_that_explorer_has_opened");
        Ran::from(command.env(ARGUMENTS, arguments).output().unwrap())
    };
    let dropped = start("0.rsav");
    assert_has(&dropped.out, "1 ok");
    assert_has(&dropped.err, PROMPT);
    assert_has(&start(" ").err, PROMPT);
    assert_lacks(&start("check 0.rsav").err, PROMPT);
    assert_lacks(&sandbox.run("0.rsav").err, PROMPT);
}
