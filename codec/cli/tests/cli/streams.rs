//! Standard output and standard error: their order, their failures, and what is safe to print.

use std::fs::File;
use std::process::{Command, Stdio};

use savecheck_difference::assert_same;

use crate::support::{CUT_RSAV, LEGACY_TWO_SLOTS, RSAV, TAG_WITH_ERROR};
use crate::{PROGRAM, Ran, Sandbox, assert_has};

fn program(sandbox: &Sandbox, line: &str) -> Command {
    let mut command = sandbox.command(PROGRAM);
    command.args(shlex::split(line).unwrap());
    command
}

fn closed_pipe() -> Stdio {
    let (_, writer) = std::io::pipe().unwrap();
    writer.into()
}

#[test]
fn a_closed_pipe_changes_no_exit_code_and_stops_no_write() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", RSAV),
        ("1.rsav", CUT_RSAV),
        ("game.sav", LEGACY_TWO_SLOTS),
    ]);
    for (line, code) in [
        ("get 0.rsav state/gold", 0),
        // This is more than a buffer holds.
        ("dump 0.rsav", 0),
        ("dump 1.rsav", 1),
        ("check 1.rsav", 1),
        ("explain", 0),
        ("set 0.rsav state/gold 1", 0),
        ("diff 0.rsav.bak 0.rsav", 1),
        ("convert game.sav out --to rsav --force", 0),
    ] {
        for colour in ["NO_COLOR", "CLICOLOR_FORCE"] {
            let mut command = program(&sandbox, line);
            command.env_remove("NO_COLOR").env(colour, "1");
            let ran = Ran::from(command.stdout(closed_pipe()).output().unwrap());
            assert_eq!((ran.code, &*ran.err), (code, ""), "{line} with {colour}");
        }
    }
    assert_eq!(sandbox.names_in("out"), ["0.rsav", "2.rsav"]);

    let mut command = program(&sandbox, "show absent");
    let status = command.stderr(closed_pipe()).status().unwrap();
    assert_eq!(status.code(), Some(2));
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_the_disk_has_no_room_for_is_a_failure() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV), ("1.dat", TAG_WITH_ERROR)]);
    for line in [
        "get 0.rsav state/gold",
        "dump 1.dat",
        "check 0.rsav",
        "convert 0.rsav - --to rsav",
        "explain",
    ] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let ran = Ran::from(program(&sandbox, line).stdout(full).output().unwrap());
        assert_eq!(ran.code, 2, "{line}: {ran:?}");
        assert_has(&ran.err, "No space left");
    }
}

#[test]
fn results_and_messages_come_in_the_order_in_which_they_arise() {
    let sandbox = Sandbox::with(&[("a.rsav", RSAV), ("c.rsav", RSAV)]);
    sandbox.write("twice.dat", "2 a\0\x0012 a\0\x002");
    sandbox.ok("convert twice.dat twice.json --to json");
    let cases: &[(&str, &[&str])] = &[
        (
            "check a.rsav b.rsav c.rsav --format json",
            &["a.rsav", "error: b.rsav", "c.rsav"],
        ),
        (
            "set a.rsav state/camera/mode 9",
            &["0 -> 9", "warning: ", "Changed a.rsav"],
        ),
        (
            "convert twice.json out --to native",
            &["Wrote out", "warning: "],
        ),
    ];
    for (line, parts) in cases {
        let log = File::create(sandbox.path("log")).unwrap();
        let mut command = program(&sandbox, line);
        command.stdout(log.try_clone().unwrap()).stderr(log);
        command.status().unwrap();
        let log = String::from_utf8(sandbox.read("log")).unwrap();
        let places: Vec<_> = parts.iter().map(|part| log.find(part)).collect();
        assert!(places[0].is_some() && places.is_sorted(), "{line}: {log}");
    }
}

#[test]
fn colour_adds_nothing_but_styles() {
    let sandbox = Sandbox::with(&[("0.rsav", CUT_RSAV), ("1.dat", TAG_WITH_ERROR)]);
    for line in ["check .", "explain", "explain tag/stale-length"] {
        let mut command = program(&sandbox, line);
        command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
        let coloured = Ran::from(command.output().unwrap()).out;
        assert_has(&coloured, "\x1b[");
        let stripped = anstream::adapter::strip_str(&coloured).to_string();
        assert_same!(stripped, sandbox.run(line).out, "{line}");
    }
}

#[cfg(unix)]
#[test]
fn control_characters_in_a_path_are_spelt_out() {
    let sandbox = Sandbox::with(&[
        ("a\x1b\tb/c\x1b\td.rsav", RSAV),
        ("a\x1b\tb/e\x1b\tf.dat", TAG_WITH_ERROR),
    ]);
    for line in [
        "show ~/absent",
        "check ~/absent",
        "slots ~",
        "set ~/c\x1b\td.rsav state/gold 1",
        "convert ~/c\x1b\td.rsav ~/out.json --to json",
        "repair ~/e\x1b\tf.dat ~/out.dat",
    ] {
        let line = line.replace('~', "a\x1b\tb");
        let output = sandbox.command(PROGRAM).args(line.split(' ')).output();
        let ran = Ran::from(output.unwrap());
        let said = ran.out + &ran.err;
        assert_has(&said, r"a\x1b\x09b");
        assert!(!said.contains(['\x1b', '\t']), "{line:?}: {said:?}");
    }
}
