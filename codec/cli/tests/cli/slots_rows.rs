//! What `slots` says of each save: whether the game loads it, why not, and what is in it.

use serde_json::{Value, json};

use crate::support::{
    CUT_RSAV, GAME, LEGACY, LEGACY_DAMAGED, LEGACY_LEFTOVERS, LEGACY_TWO_SLOTS, RSAV,
    RSAV_WITH_NOTES, SLOT, TAG, TAG_WITH_ERROR, TAG_WITH_WARNING, column,
};
use crate::{Sandbox, assert_has, assert_lacks};

/// The rows of the sandbox's folder `g`.
#[track_caller]
fn rows(sandbox: &Sandbox, code: i32) -> Vec<Value> {
    sandbox.json_lines(code, "slots g --format json")
}

/// The row must not be loaded, with `reason` in its note. With no reason, it must be, with no note.
#[track_caller]
fn assert_passed_over(row: &Value, reason: Option<&str>) {
    assert_eq!(row["loaded"], reason.is_none(), "{row}");
    match reason {
        Some(reason) => assert_has(row["note"].as_str().unwrap(), reason),
        None => assert_eq!(row["note"], Value::Null),
    }
}

#[test]
fn a_save_that_the_engine_does_not_load_hides_no_legacy_save() {
    for (path, source, reason) in [
        ("g/demo.saves/0.rsav.tmp", RSAV, "a lone .tmp"),
        ("g/demo.saves/0", SLOT, "slot folders"),
        ("g/demo.saves/0.rsav.txt", RSAV, "last extension"),
        ("g/demo.saves/00.rsav", RSAV, "only 0.rsav to 999.rsav"),
        (".ohrrpgce/demo/saves/0.rsav", RSAV, "not in the folder"),
    ] {
        let files = [("g/demo.rpg", GAME), ("g/demo.sav", LEGACY), (path, source)];
        let rows = rows(&Sandbox::with(&files), 0);
        assert_eq!((rows.len(), &rows[0]["format"]), (2, &json!("sav")));
        assert_passed_over(&rows[0], None);
        assert_passed_over(&rows[1], Some(reason));
        assert_lacks(&rows[1].to_string(), "hides");
    }
}

#[test]
fn an_rsav_file_hides_only_the_legacy_save_of_its_number_even_if_it_is_damaged() {
    let sandbox = Sandbox::with(&[
        ("g/demo.rpg", GAME),
        ("g/demo.sav", LEGACY_TWO_SLOTS),
        ("g/demo.saves/1.rsav", RSAV),
        ("g/demo.saves/2", SLOT),
        ("g/demo.saves/2.rsav", CUT_RSAV),
    ]);
    let rows = rows(&sandbox, 1);
    assert_eq!(column(&rows, "slot"), ["0", "1", "2", "2", "2"]);
    assert_eq!(
        column(&rows, "format"),
        ["sav", "rsav", "rsav", "slot", "sav"]
    );
    assert_passed_over(&rows[0], None);
    assert_passed_over(&rows[1], None);
    assert_eq!(rows[2]["loaded"], true);
    assert_has(&rows[2].to_string(), "hides the legacy save");
    assert_lacks(&rows[3].to_string(), "hides");
    assert_passed_over(&rows[4], Some("hidden by 2.rsav"));
}

#[test]
fn the_engine_reads_one_legacy_file_and_prefers_the_one_beside_the_game() {
    let sandbox = Sandbox::with(&[
        ("g/demo.rpg", GAME),
        (".ohrrpgce/demo/demo.sav", LEGACY_TWO_SLOTS),
    ]);
    let alone = rows(&sandbox, 0);
    assert_eq!(column(&alone, "slot"), ["0", "2"]);
    alone.iter().for_each(|row| assert_passed_over(row, None));

    sandbox.write_legacy("g/demo.sav", &[LEGACY]);
    sandbox.write("g/demo.saves/2.rsav", crate::sample(RSAV));
    let both = rows(&sandbox, 0);
    let instead = Some("reads g/demo.sav instead");
    assert_eq!(column(&both, "format"), ["sav", "sav", "rsav", "sav"]);
    for (row, reason) in both.iter().zip([None, instead, None, instead]) {
        assert_passed_over(row, reason);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_in_another_letter_case_is_listed_with_the_reason_that_it_is_not_loaded() {
    let sandbox = Sandbox::with(&[
        ("g/demo.rpg", GAME),
        ("g/DEMO.SAV", LEGACY),
        ("g/demo.saves/1.RSAV", RSAV),
    ]);
    let rows = rows(&sandbox, 0);
    assert_eq!(column(&rows, "slot"), ["0", "1"]);
    assert_passed_over(&rows[0], Some("this spelling"));
    assert_passed_over(&rows[1], Some("lower case"));
}

#[test]
fn a_temporary_file_is_lone_only_without_the_save_of_its_own_number() {
    let sandbox = Sandbox::with(&[
        ("g/1.rsav", RSAV),
        ("g/1.rsav.tmp", RSAV),
        ("g/2.RSAV", RSAV),
        ("g/2.rsav.tmp", RSAV),
        ("g/3.rsav.tmp", RSAV),
        ("g/13.rsav", RSAV),
    ]);
    let rows = rows(&sandbox, 0);
    assert_eq!(column(&rows, "slot"), ["1", "1", "2", "2", "3", "13"]);
    assert_passed_over(&rows[0], None);
    assert_passed_over(&rows[1], Some("left by an interrupted save"));
    assert_passed_over(&rows[3], Some("left by an interrupted save"));
    assert_passed_over(&rows[4], Some("a lone .tmp"));
}

#[test]
fn numbers_come_first_in_their_order_and_what_is_no_save_is_left_out() {
    let sandbox = Sandbox::with(&[
        ("g/quick0.rsav", RSAV),
        ("g/10.rsav", RSAV),
        ("g/9.rsav", RSAV),
        ("g/+1.rsav", RSAV),
        ("g/a.rsav.rsav", RSAV),
        ("g/1000", SLOT),
        ("g/9.rsav.bak", CUT_RSAV),
        ("g/9.bak", SLOT),
        ("g/copy", SLOT),
        ("g/05", SLOT),
        ("g/7/photo.rpg", GAME),
        ("g/8.rsav/photo.rpg", GAME),
    ]);
    let rows = rows(&sandbox, 0);
    assert_eq!(
        column(&rows, "slot"),
        ["+1", "9", "10", "1000", "a.rsav", "quick0"]
    );
    let loaded: Vec<_> = rows.iter().map(|row| &row["loaded"]).collect();
    assert_eq!(loaded, [false, true, true, false, false, true]);
}

#[test]
fn a_row_gives_the_leader_and_not_another_hero() {
    let sandbox = Sandbox::with(&[("g/0.rsav", RSAV)]);
    sandbox.ok("set g/0.rsav party/slot[0]/lev 17 state/playtime/hours 2");
    let expected = json!({
        "slot": "0", "format": "rsav", "path": "g/0.rsav", "status": "ok", "leader": "Ada",
        "level": 17, "play_time": "2:00:01", "loaded": true, "note": null,
    });
    assert_eq!(rows(&sandbox, 0), [expected]);
    let table = sandbox.quietly("slots g");
    for cell in ["Ada", " 17 ", "2:00:01", "g/0.rsav"] {
        assert_has(&table, cell);
    }
}

#[test]
fn a_warning_about_a_whole_legacy_file_shows_even_if_it_holds_no_save() {
    for (source, slot, reason) in [
        ("invalid/sav/footer.sav", "0", "sav/footer"),
        ("invalid/sav/zeroed.sav", "-", "sav/zeroed"),
    ] {
        let sandbox = Sandbox::with(&[("g/demo.rpg", GAME), ("g/demo.sav", source)]);
        let rows = rows(&sandbox, 0);
        assert_eq!(column(&rows, "slot"), [slot]);
        assert_eq!(column(&rows, "status"), ["warning"]);
        assert_has(rows[0]["note"].as_str().unwrap(), reason);
    }
}

#[test]
fn each_legacy_slot_has_its_own_row_and_leftovers_have_none() {
    let sandbox = Sandbox::with(&[]);
    let slots = [
        LEGACY_LEFTOVERS,
        LEGACY,
        LEGACY_DAMAGED,
        "invalid/sav/early-marker.sav",
        "valid/sav/v0-globals_only.sav",
    ];
    sandbox.write_legacy("g/demo.sav", &slots);
    let summary = |row: &Value| json!([row["slot"], row["status"], row["level"], row["note"]]);
    assert_eq!(
        rows(&sandbox, 1).iter().map(summary).collect::<Value>(),
        json!([
            ["1", "ok", 6, null],
            ["2", "error", null, null],
            ["3", "warning", 0, null],
            ["4", "ok", null, "only exported globals"],
        ])
    );
}

#[test]
fn only_an_error_gives_exit_code_1_whether_or_not_the_save_is_loaded() {
    for (name, source, status, code) in [
        ("g/0.rsav", RSAV_WITH_NOTES, "ok", 0),
        ("g/0.rsav", "invalid/rsav/unusual-value.rsav", "warning", 0),
        ("g/0.rsav.tmp", CUT_RSAV, "error", 1),
        ("g/0.rsav.txt", RSAV, "warning", 0),
        ("g/0.rsav.txt", "invalid/rsav/wrong-type.rsav", "error", 1),
        // The engine reads it as RSAV, whatever it holds.
        ("g/0.rsav", TAG, "error", 1),
    ] {
        let rows = rows(&Sandbox::with(&[(name, source), ("g/1.rsav", RSAV)]), code);
        assert_eq!(column(&rows, "status"), [status, "ok"], "{source}");
    }
}

#[test]
fn a_file_past_the_size_limit_is_a_row_with_an_error() {
    for (name, slot) in [("g/0.rsav", "0"), ("g/demo.sav", "-")] {
        let sandbox = Sandbox::with(&[]);
        sandbox.write_too_large(name);
        let rows = rows(&sandbox, 1);
        assert_eq!(column(&rows, "slot"), [slot]);
        assert_eq!(column(&rows, "status"), ["error"]);
        assert_has(column(&rows, "note")[0], "larger than the limit");
    }
}

#[test]
fn a_tag_game_loads_only_its_three_saves_under_their_own_names() {
    let sandbox = Sandbox::with(&[
        ("g/Save_Data/GAME_SAVE_2.DAT", TAG_WITH_WARNING),
        ("g/Save_Data/game_save_0.dat", TAG),
        ("g/Save_Data/game_save_1.dat", TAG),
        ("g/Save_Data/game_save_1.dat.bak", TAG_WITH_ERROR),
        ("g/Save_Data/game_save_1.dat.txt", TAG),
        ("g/Save_Data/game_save_3.dat", TAG),
        ("g/Save_Data/game_save_4.dat", TAG),
        ("g/Save_Data/old_game_save_1.dat", TAG),
        ("g/Save_Data/settings.dat", TAG),
        ("g/elsewhere/game_save_1.dat", TAG_WITH_ERROR),
    ]);
    let unused = Some("not one of the game's three");
    let expected = [
        ("2", None),
        ("0", unused),
        ("1", None),
        ("1", Some("last extension")),
        ("3", None),
        ("4", unused),
        ("old_game_save_1", unused),
    ];
    for folder in ["g", "g/Save_Data"] {
        let rows = sandbox.json_lines(0, &format!("slots {folder} --format json"));
        assert_eq!(column(&rows, "slot"), expected.map(|(slot, _)| slot));
        assert_eq!(column(&rows, "format"), ["tag"; 7]);
        for (row, (_, reason)) in rows.iter().zip(expected) {
            assert_passed_over(row, reason);
        }
    }
}
