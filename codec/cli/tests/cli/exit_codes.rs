//! The table of exit codes in `docs/output.md`, for each command that looks at a save.

use crate::{Sandbox, sample};

const TYPICAL: &str = "valid/rsav/v7-typical.rsav";

/// Each command on the save `X`, and its exit code if that has only a wrong value. The saves that
/// are compared have the same gold.
const COMMANDS: [(&str, i32); 12] = [
    ("check X", 1),
    ("check X whole.rsav", 1),
    ("check whole.rsav X --format json", 1),
    ("dump X", 1),
    ("dump X --values", 1),
    ("dump X --html -", 1),
    ("show X", 1),
    ("show X --format json", 1),
    ("get X state/gold", 0),
    ("diff X whole.rsav state/gold", 0),
    ("diff whole.rsav X state/gold", 0),
    ("diff X whole.rsav state/gold --format json", 0),
];

/// Runs each command on an RSAV file and on a slot that are alike.
fn assert_codes(sandbox: &Sandbox, expected: i32) {
    for save in ["0.rsav", "0"] {
        for (command, _) in COMMANDS {
            sandbox.exits(expected, &command.replace('X', save));
        }
    }
}

fn with_saves(of_sample: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[("whole.rsav", of_sample), ("0.rsav", of_sample)]);
    sandbox.ok("convert 0.rsav 0 --to slot");
    sandbox
}

#[test]
fn a_sound_save_gives_0() {
    assert_codes(&with_saves(TYPICAL), 0);
}

#[test]
fn a_warning_gives_0() {
    assert_codes(&with_saves("invalid/rsav/unusual-value.rsav"), 0);
}

#[test]
fn a_wrong_value_fails_only_the_commands_that_are_not_needed_to_mend_it() {
    let sandbox = Sandbox::with(&[
        ("whole.rsav", TYPICAL),
        ("0.rsav", "invalid/rsav/item-minus-1.rsav"),
    ]);
    let gold = sandbox.ok("get 0.rsav state/gold");
    sandbox.ok(&format!("set whole.rsav state/gold {gold}"));
    for (command, code) in COMMANDS {
        sandbox.exits(code, &command.replace('X', "0.rsav"));
    }
}

#[test]
fn damage_gives_1_wherever_the_save_stands_and_whatever_is_asked_of_it() {
    let sandbox = with_saves(TYPICAL);
    sandbox.write("0.rsav", &sample(TYPICAL)[..20_000]);
    sandbox.write("0/inventory.bin", &sandbox.read("0/inventory.bin")[..200]);
    assert_codes(&sandbox, 1);
}

#[test]
fn a_missing_save_gives_2() {
    assert_codes(&Sandbox::with(&[("whole.rsav", TYPICAL)]), 2);
}
