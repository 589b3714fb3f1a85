//! The options of `globals import` and `globals export`.

use serde_json::{Value, json};

use crate::support::{CUT_RSAV, FULL_SLOT, LEGACY, RSAV, SLOT, TAG, column};
use crate::{Sandbox, assert_has};

/// The id and the value of each global that `globals import` prints.
#[track_caller]
fn imported(sandbox: &Sandbox, arguments: &str) -> Value {
    let lines = sandbox.json_lines(0, &format!("globals import {arguments} --format json"));
    let pairs = lines.iter().map(|line| json!([line["id"], line["value"]]));
    pairs.collect()
}

#[test]
fn a_range_includes_both_of_its_ends_and_nothing_beyond() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("globals export 0.rsav 0=9 1=1 2=2 3=3 4=4 50000=5");
    for (arguments, expected) in [
        ("--range 1-3", json!([[1, 1], [2, 2], [3, 3]])),
        ("--range ' 1 - 2 '", json!([[1, 1], [2, 2]])),
        ("--range 2", json!([[2, 2]])),
        ("--range 0-0", json!([[0, 9]])),
        ("--range 5-50000", json!([[50000, 5]])),
        ("3 7 1", json!([[3, 3], [7, 0], [1, 1]])),
    ] {
        let found = imported(&sandbox, &format!("0.rsav {arguments}"));
        assert_eq!(found, expected, "{arguments}");
    }
    sandbox.ok("globals export 0.rsav --range 1-3");
    assert_eq!(
        imported(&sandbox, "0.rsav"),
        json!([[0, 9], [4, 4], [50000, 5]])
    );
}

#[test]
fn wrong_usage_is_refused() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV)]);
    for range in ["3-2", "0-50001", "50001", "1-", "a-b", "1-2-3"] {
        for command in ["import", "export"] {
            let line = format!("globals {command} 0.rsav --range {range}");
            sandbox.refuses(&line, "invalid value");
        }
    }
    sandbox.refuses("globals import 0.rsav 1 --range 1-2", "cannot be used");
    sandbox.refuses("globals export 0.rsav", "required");
    sandbox.refuses("globals export 0.rsav 1=1 5=1 --range 1-2", "outside");
}

#[test]
fn a_new_save_takes_its_format_from_the_option_or_else_from_its_name() {
    let sandbox = Sandbox::with(&[]);
    for (save, option, format) in [
        ("a.rsav", "", "rsav"),
        ("B.RSAV", "", "rsav"),
        ("c", "", "slot"),
        ("d", "--as rsav", "rsav"),
        ("e.rsav", "--as slot", "slot"),
    ] {
        sandbox.quietly(&format!("globals export {save} 1=2 {option}"));
        let reports = sandbox.json_lines(0, &format!("check {save} --format json"));
        assert_eq!(column(&reports, "format"), [format], "{save}");
    }
    for arguments in ["new.sav", "game_save_1.dat", "new --as sav"] {
        let line = format!("globals export {arguments} 1=2");
        sandbox.refuses_up_front(&line, "only to an RSAV file or a slot");
    }
}

#[test]
fn a_save_that_exists_keeps_its_format_and_the_rest_of_its_state() {
    for (save, source) in [("a.sav", RSAV), ("b", RSAV), ("c.rsav", SLOT)] {
        let sandbox = Sandbox::with(&[(save, source), ("original", source)]);
        sandbox.quietly(&format!("globals export {save} 3000=2"));
        let changes = sandbox.json_lines(1, &format!("diff original {save} --format json"));
        assert_eq!(
            column(&changes, "path"),
            ["script/globals/global[3000]/int"]
        );
        sandbox.prints(0, &format!("diff original {save}.bak"), "");
    }
}

#[test]
fn a_value_that_is_given_wins_over_one_that_is_copied() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("globals export from 1=1 2=2");
    sandbox.quietly("globals export to --from from 2=5 3=6");
    assert_eq!(imported(&sandbox, "to"), json!([[1, 1], [2, 5], [3, 6]]));
    assert_eq!(imported(&sandbox, "from"), json!([[1, 1], [2, 2]]));
}

#[test]
fn globals_come_from_the_legacy_slot_that_is_picked() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write_legacy("game.sav", &[LEGACY, "valid/sav/v0-globals_only.sav"]);
    let expected = json!([[0, 5], [100, -7], [4095, i32::MAX]]);
    assert_eq!(imported(&sandbox, "game.sav --slot 1"), expected);
    sandbox.quietly("globals export 0.rsav --from game.sav --slot 1");
    assert_eq!(imported(&sandbox, "0.rsav"), expected);
    sandbox.notes("globals import game.sav --slot 2", "reads as 0");
}

#[test]
fn the_format_that_is_named_holds_for_the_source_and_for_the_target() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV), ("0", SLOT)]);
    sandbox.refuses_up_front("globals export 0 --from 0.rsav --as slot", "not a slot");
    sandbox.refuses_up_front("globals export 0.rsav --from 0 --as slot", "slot");
}

#[test]
fn objects_are_not_copied_and_a_note_counts_them() {
    let sandbox = Sandbox::with(&[("full", FULL_SLOT)]);
    sandbox.notes("globals export a --from full", "out 2 globals of full");
    assert_eq!(imported(&sandbox, "a"), json!([[7, 42]]));
    sandbox.ok("globals export full 8=1");
    sandbox.notes("globals export b --from full", "out 1 global of full");
    sandbox.ok("globals export full 9=1");
    sandbox.quietly("globals export c --from full");
}

#[test]
fn a_source_that_cannot_be_read_starts_no_save() {
    let sandbox = Sandbox::with(&[("cut.rsav", CUT_RSAV), ("1.dat", TAG)]);
    for (source, code) in [("cut.rsav", 1), ("1.dat", 2), ("absent", 2)] {
        let ran = sandbox.exits(code, &format!("globals export new 1=1 --from {source}"));
        assert_has(&ran.err, source);
    }
    assert_eq!(sandbox.names_in(""), ["1.dat", "cut.rsav"]);
}

#[test]
fn names_from_a_file_pick_globals_and_label_them() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("names.hss", "global variable (4, lives)\n");
    let said = sandbox.quietly("globals export 0.rsav lives=3 --names names.hss");
    assert_has(&said, "(lives)");
    assert_eq!(
        sandbox.json_lines(
            0,
            "globals import 0.rsav lives --names names.hss --format json"
        ),
        [json!({"id": 4, "name": "lives", "value": 3})]
    );
}
