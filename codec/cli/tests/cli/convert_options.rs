//! Which options each kind of conversion takes, refuses, or has no use for.

use savecheck_difference::assert_same;

use crate::support::{
    CUT_RSAV, FULL_SLOT, GAME, LEGACY, LEGACY_RIDING, RSAV, RSAV_WITH_NOTES, TAG, TAG_WITH_ERROR,
};
use crate::{Sandbox, assert_has, assert_lacks};

#[test]
fn an_option_that_the_result_cannot_hold_is_refused() {
    let sandbox = Sandbox::with(&[("game.sav", LEGACY), ("0.rsav", RSAV)]);
    sandbox.ok("convert 0.rsav 0.json --to json");
    for option in [
        "--slot 0",
        "--vehicle 0",
        "--map-state temp",
        "--game-version 0",
    ] {
        for arguments in ["game.sav out --to json", "0.json out --to native"] {
            sandbox.refuses_up_front(&format!("convert {arguments} {option}"), "do not apply");
        }
    }
    for input in ["0.rsav", "game.sav"] {
        let line = format!("convert {input} out --to rsav --game-version 1");
        sandbox.refuses_up_front(&line, "only a slot");
    }
}

#[test]
fn an_option_gets_a_note_exactly_if_it_has_had_nothing_to_do() {
    const VEHICLE: &str = "--vehicle does nothing";
    const NAMING: &str = "--game and --names do nothing";
    let sandbox = Sandbox::with(&[
        ("0.rsav", RSAV),
        ("foot.sav", LEGACY),
        ("ride.sav", LEGACY_RIDING),
        ("game.rpg", GAME),
        ("names.hss", "games/one-global.hss"),
    ]);
    sandbox.quietly("convert 0.rsav 0.json --to json");
    let cases: &[(&str, &[&str])] = &[
        ("0.rsav --to rsav", &[]),
        ("0.rsav --to slot --game game.rpg", &[]),
        ("0.rsav --to slot --names names.hss", &[]),
        ("0.rsav --to rsav --names names.hss", &[NAMING]),
        ("ride.sav --to rsav --slot 0 --game game.rpg", &[]),
        ("ride.sav --to rsav --slot 0 --vehicle 1", &[]),
        (
            "foot.sav --to rsav --vehicle 1 --game game.rpg",
            &[VEHICLE, NAMING],
        ),
        ("0.rsav --to json --as rsav", &[]),
        ("0.rsav --to json --names names.hss", &[NAMING]),
        ("0.json --to native", &[]),
        ("0.json --to native --game game.rpg", &[NAMING]),
        ("0.json --to native --as tag", &["--as does nothing"]),
    ];
    for (index, (arguments, notes)) in cases.iter().enumerate() {
        let ran = sandbox.exits(0, &format!("convert {arguments} out{index}"));
        assert_eq!(ran.err.lines().count(), notes.len(), "{arguments}: {ran:?}");
        notes.iter().for_each(|note| assert_has(&ran.err, note));
        assert_has(&ran.out, &format!("Wrote out{index}"));
    }
}

#[test]
fn a_slot_keeps_its_version_unless_another_is_given() {
    let sandbox = Sandbox::with(&[("0", FULL_SLOT)]);
    sandbox.ok("convert 0 kept --to slot");
    sandbox.prints(0, "get kept version.bin", "3");
    sandbox.ok("convert 0 given --to slot --game-version 0");
    sandbox.prints(0, "get given version.bin", "0");
}

#[test]
fn what_cannot_be_converted_is_named_and_nothing_is_written() {
    let sandbox = Sandbox::with(&[
        ("cut.rsav", CUT_RSAV),
        ("stale.dat", TAG_WITH_ERROR),
        ("1.dat", TAG),
    ]);
    sandbox.write("bad.json", "{");
    sandbox.write("taken", "mine");
    let before = sandbox.files();
    for (input, to, code, reason) in [
        ("cut.rsav", "rsav", 1, "cut.rsav: "),
        ("cut.rsav", "json", 1, "cut.rsav: "),
        ("stale.dat", "json", 1, "stale.dat: "),
        ("1.dat", "rsav", 2, "1.dat: "),
        ("1.dat", "native", 2, "1.dat: this is a save already"),
        ("bad.json", "native", 2, "bad.json: "),
        ("absent.json", "native", 2, "absent.json: "),
    ] {
        for output in ["new", "taken --force"] {
            let ran = sandbox.exits(code, &format!("convert {input} {output} --to {to}"));
            assert_has(&ran.err, reason);
            assert_lacks(&ran.out, "Wrote");
        }
    }
    assert_same!(sandbox.files(), before);
}

#[test]
fn a_save_from_json_has_each_warning_printed_and_no_note() {
    let sandbox = Sandbox::with(&[("notes.rsav", RSAV_WITH_NOTES)]);
    sandbox.quietly("convert notes.rsav notes.json --to json");
    sandbox.quietly("convert notes.json back.rsav --to native");

    sandbox.write("twice.dat", "2 a\0\x0012 a\0\x0022 b\0\x0032 b\0\x004");
    sandbox.quietly("convert twice.dat twice.json --to json");
    let ran = sandbox.exits(0, "convert twice.json back.dat --to native");
    assert_eq!(ran.err.matches("tag/duplicate-key").count(), 2, "{ran:?}");
    assert_same!(sandbox.read("back.dat"), sandbox.read("twice.dat"));
}

#[test]
fn a_wrong_value_goes_out_to_json_and_does_not_come_back() {
    let sandbox = Sandbox::with(&[("0.rsav", "invalid/rsav/wrong-type.rsav")]);
    sandbox.notes("convert 0.rsav 0.json --to json", "will refuse");
    for output in ["1.rsav", "-"] {
        let ran = sandbox.run(&format!("convert 0.json {output} --to native"));
        assert!(ran.code != 0 && ran.out.is_empty(), "{ran:?}");
    }
    assert_eq!(sandbox.names_in(""), ["0.json", "0.rsav"]);
}

#[test]
fn a_file_of_json_is_not_held_to_the_limit_on_saves() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write_too_large("zeros.json");
    let said = sandbox.exits(2, "convert zeros.json out --to native").err;
    assert_has(&said, "line 1");
}
