//! All commands read a path and an option alike.

use savecheck_codec::Value;
use savecheck_codec::reload::Tree;
use savecheck_difference::assert_same;

use crate::{Sandbox, assert_has, sample};

const TYPICAL: &str = "valid/rsav/v7-typical.rsav";

#[test]
fn of_two_states_every_command_takes_the_last_as_the_engine_does() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", "invalid/rsav/two-states.rsav"),
        ("game.rpg", "games/new.rpg"),
    ]);
    sandbox.ok("convert 0.rsav 0 --to slot");
    for save in ["0.rsav", "0"] {
        let shown_gold =
            || sandbox.json_lines(0, &format!("show {save} --format json"))[0]["gold"].clone();
        assert_eq!(
            sandbox.notes(&format!("get {save} state/gold"), "more than one"),
            "7\n"
        );
        assert_eq!(shown_gold(), 7);
        let report = sandbox.expect(1, &format!("check {save} --game game.rpg"));
        assert_has(&report, "found map 900");

        sandbox.ok(&format!("set {save} state/gold 8"));
        assert_eq!(shown_gold(), 8);
        sandbox.prints(0, &format!("get {save} 'state#1/gold'"), "54321");
    }
}

#[test]
fn get_and_set_take_the_same_of_two_nodes_that_no_schema_knows() {
    let mut tree = Tree::new("root");
    for value in [1, 2] {
        tree.append(tree.root().id(), "a", value);
    }
    let sandbox = Sandbox::with(&[]);
    sandbox.write("x.reld", tree.encode().unwrap());
    // The engine's `GetChildByName` finds the first.
    sandbox.prints(0, "get x.reld a", "1");
    assert_has(&sandbox.ok("set x.reld a 9"), ": 1 -> 9");
    sandbox.prints(0, "get x.reld a", "9");
    sandbox.prints(0, "get x.reld 'a#2'", "2");
}

#[test]
fn a_node_that_only_holds_others_is_no_flag() {
    let sandbox = Sandbox::with(&[("stuck.rsav", "valid/rsav/stuck.rsav"), ("0.rsav", TYPICAL)]);
    sandbox.prints(
        0,
        "get stuck.rsav script/suspend",
        "script/suspend/player = true",
    );
    sandbox.prints(0, "get 0.rsav vehicle", "");
}

#[test]
fn an_absent_flag_is_false_already() {
    let sandbox = Sandbox::with(&[("0.rsav", TYPICAL)]);
    for flag in ["party/slot[0]/locked", "script/suspend/player"] {
        sandbox.prints(0, &format!("get 0.rsav {flag}"), "false");
        assert_has(
            &sandbox.ok(&format!("set 0.rsav {flag} false")),
            "already so",
        );
    }
    assert_same!(sandbox.read("0.rsav"), sample(TYPICAL));
    assert_eq!(sandbox.files().len(), 1);
}

#[test]
fn every_command_refuses_a_slot_of_what_has_none() {
    let sandbox = Sandbox::with(&[("0.rsav", TYPICAL), ("0", "valid/slot/typical")]);
    for save in ["0.rsav", "0"] {
        for command in [
            "show SAVE",
            "get SAVE state/gold",
            "set SAVE state/gold 1",
            "unset SAVE party/slot[0]/name",
            "diff SAVE SAVE",
            "convert SAVE out --to rsav",
            "globals import SAVE",
            "globals export new.rsav --from SAVE",
        ] {
            let line = format!("{} --slot 0", command.replace("SAVE", save));
            sandbox.refuses(&line, "only from a legacy file");
        }
    }
}

#[test]
fn an_option_that_does_nothing_says_so() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", TYPICAL),
        ("riding.rsav", "valid/rsav/v7-vehicle.rsav"),
        ("1.dat", "valid/tag/numbers.dat"),
        ("game.rpg", "games/old.rpg"),
    ]);
    sandbox.write("names.hss", "global variable (3, other)\n");
    sandbox.refuses("convert riding.rsav out --to slot --vehicle 7", "not 7");
    sandbox.notes(
        "convert 0.rsav out --to slot --vehicle 7",
        "--vehicle does nothing",
    );
    sandbox.notes(
        "check 0.rsav --deny game/missing-map",
        "only against a game",
    );
    sandbox.notes("check 0.rsav --names names.hss", "needs --game");
    sandbox.notes(
        "check 1.dat --game game.rpg",
        "none of these is an OHRRPGCE save",
    );
    for line in [
        "show 1.dat",
        "dump 1.dat",
        "diff 1.dat 1.dat",
        "convert 0.rsav out.json --to json",
        "convert 0.rsav out.rsav --to rsav",
    ] {
        sandbox.notes(&format!("{line} --game game.rpg"), "do nothing");
    }
    assert_has(
        &sandbox.ok("dump 0.rsav --values --names names.hss"),
        "(other)",
    );
}

#[test]
fn every_command_can_be_told_that_a_folder_is_a_slot() {
    let sandbox = Sandbox::with(&[("mine", "valid/slot/typical"), ("0.rsav", TYPICAL)]);
    for command in [
        "check SAVE",
        "show SAVE",
        "dump SAVE",
        "diff SAVE SAVE",
        "get SAVE state/gold",
        "set SAVE state/gold 1",
        "repair SAVE mended",
        "convert SAVE out.rsav --to rsav",
        "globals import SAVE",
        "globals export SAVE 1=2",
    ] {
        let line = |save| format!("{} --as slot", command.replace("SAVE", save));
        sandbox.ok(&line("mine"));
        sandbox.refuses(&line("0.rsav"), "slot");
    }
}

#[test]
fn show_refuses_what_check_calls_an_error() {
    let mut tree = Tree::new("root");
    tree.append(tree.root().id(), "a_b", Value::Null);
    let mut bytes = tree.encode().unwrap();
    let underscore = bytes.iter().rposition(|&byte| byte == b'_').unwrap();
    bytes[underscore] = 0;
    let sandbox = Sandbox::with(&[]);
    sandbox.write("x.reld", bytes);
    sandbox.expect(1, "check x.reld");
    sandbox.expect(1, "show x.reld");
}

#[test]
fn advice_fits_the_file() {
    let sandbox = Sandbox::with(&[
        ("games", "games"),
        ("0.rsav", "invalid/rsav/zip-archive.rsav"),
        ("1.dat", "valid/tag/numbers.dat"),
    ]);
    let cases = [
        ("show games/old.rpg", "`--old-game`"),
        ("repair 0.rsav out", "must be unpacked"),
        ("show 0.rsav", "must be unpacked"),
        ("get 1.dat mix", "did you mean `m"),
    ];
    for (line, advice) in cases {
        let said = sandbox.run(line).err;
        assert_has(&said, advice);
        assert!(
            !said.contains("may mend it") && !said.contains("state/"),
            "{said}"
        );
    }
}
