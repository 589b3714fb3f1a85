use serde_json::json;

use crate::{Sandbox, with_slashes};

const FRESH: &str = "valid/rsav/v7-fresh.rsav";

/// The paths, from the sandbox on, of the saves that the engine is said to load.
fn loaded(sandbox: &Sandbox, game: &str) -> Vec<String> {
    let rows = sandbox.json_lines(0, &format!("slots '{game}' --format json"));
    let loaded = rows.iter().filter(|row| row["loaded"] == true);
    let paths = loaded.map(|row| row["path"].as_str().unwrap());
    let home = with_slashes(&sandbox.path("").display().to_string());
    paths.map(|path| path.replace(&home, "")).collect()
}

/// The listing shows a folder whose letter case is not the game's, which macOS would not tell apart.
#[test]
#[cfg(target_os = "linux")]
fn every_place_is_listed_with_what_the_engine_loads() {
    use savecheck_difference::assert_same;

    use crate::snapshot::assert_snapshot;

    let sandbox = Sandbox::with(&[
        ("game/demo.rpg", "games/old.rpg"),
        ("game/demo.sav", "valid/sav/ypsiliform-two_slots.sav"),
        ("game/Demo.saves/0.rsav", "valid/rsav/v7-globals_only.rsav"),
        ("game/Demo.saves/1.rsav.tmp", "valid/rsav/v7-typical.rsav"),
        (".ohrrpgce/demo/saves/3", "valid/slot/typical"),
        (
            ".ohrrpgce/demo/saves/4.rsav",
            "invalid/rsav/trunc_half.rsav",
        ),
    ]);
    let home = sandbox.path("").display().to_string();
    assert_snapshot!(
        sandbox
            .expect(1, "slots game/demo.rpg")
            .replace(&home, "~/")
    );
    assert_same!(
        sandbox.expect(1, "slots game"),
        sandbox.expect(1, "slots game/demo.rpg")
    );
    let by_name = sandbox
        .json_lines(1, "slots demo --format json")
        .into_iter()
        .map(|row| json!([row["slot"], row["loaded"]]));
    assert_eq!(
        json!(by_name.collect::<Vec<_>>()),
        json!([["3", false], ["4", true]])
    );
    sandbox.refuses("slots other", "found no save");
}

#[test]
fn a_tag_game_has_its_three() {
    let sandbox = Sandbox::with(&[
        ("tag/save_data/game_save_1.dat", "valid/tag/taglike.dat"),
        ("tag/save_data/game_save_3.dat", "invalid/tag/len-plus1.dat"),
    ]);
    let rows = sandbox
        .json_lines(1, "slots tag --format json")
        .into_iter()
        .map(|row| json!([row["slot"], row["status"]]));
    assert_eq!(
        json!(rows.collect::<Vec<_>>()),
        json!([["1", "ok"], ["3", "error"]])
    );
}

#[test]
fn the_engine_loads_only_slots_0_to_999_and_the_quick_save() {
    let sandbox = Sandbox::with(&[]);
    for name in [
        "0", "007", "999", "1000", "5000", "quick0", "quick3", "mail0",
    ] {
        sandbox.write(&format!("saves/{name}.rsav"), crate::sample(FRESH));
    }
    let expected = ["saves/0.rsav", "saves/999.rsav", "saves/quick0.rsav"];
    assert_eq!(loaded(&sandbox, "saves"), expected);
}

#[test]
#[cfg(target_os = "linux")]
fn letter_case_counts_in_a_saves_name_but_not_in_its_folders() {
    let sandbox = Sandbox::with(&[
        ("game/demo.rpg", "games/old.rpg"),
        ("game/DEMO.SAV", "valid/sav/ypsiliform-two_slots.sav"),
        ("game/Demo.Saves/0.RSAV", FRESH),
        ("game/Demo.Saves/1.RSAV", FRESH),
        ("game/Demo.Saves/1.rsav", FRESH),
    ]);
    assert_eq!(
        loaded(&sandbox, "game/demo.rpg"),
        ["game/Demo.Saves/1.rsav"]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_game_in_a_mac_application_saves_to_the_settings() {
    let resources = "Demo.app/Contents/Resources";
    let sandbox = Sandbox::with(&[
        (&format!("{resources}/demo.rpg"), "games/old.rpg"),
        (&format!("{resources}/demo.saves/0.rsav"), FRESH),
        (".ohrrpgce/demo/saves/1.rsav", FRESH),
    ]);
    sandbox.write(&format!("{resources}/bundledgame"), "demo\n");
    assert_eq!(loaded(&sandbox, resources), [".ohrrpgce/demo/saves/1.rsav"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_game_in_another_users_folder_saves_to_the_settings() {
    let sandbox = Sandbox::with(&[
        ("game/demo.rpg", "games/old.rpg"),
        ("game/demo.saves/0.rsav", FRESH),
        (".ohrrpgce/demo/saves/1.rsav", FRESH),
    ]);
    // Root's folder is closed to others as it is, with no read-only flag. Anyone else must set one.
    if !sandbox.is_roots() {
        sandbox.set_mode("game", 0o555);
    }
    let table = sandbox.run_without_privileges("slots game").out;
    sandbox.set_mode("game", 0o755);
    crate::assert_has(
        &table,
        "0.rsav  (not in the folder that the engine searches)",
    );
    crate::assert_has(&table, "saves/1.rsav\n");
}

#[test]
#[cfg(unix)]
fn a_colon_is_allowed_in_a_games_name() {
    let sandbox = Sandbox::with(&[
        ("game/Quest: Two.rpg", "games/old.rpg"),
        ("game/Quest: Two.saves/0.rsav", FRESH),
    ]);
    assert_eq!(
        loaded(&sandbox, "game/Quest: Two.rpg"),
        ["game/Quest: Two.saves/0.rsav"]
    );
}

#[test]
fn saves_under_an_old_name_are_listed_as_not_loaded() {
    let sandbox = Sandbox::with(&[
        ("game/sequel.rpg", "games/old.rpg"),
        ("game/sequel.saves/0.rsav", FRESH),
        ("game/demo.saves/1.rsav", FRESH),
        ("game/demo.sav", "valid/sav/v0-fresh.sav"),
    ]);
    assert_eq!(loaded(&sandbox, "game"), ["game/sequel.saves/0.rsav"]);
    let table = sandbox.ok("slots game");
    assert_eq!(table.matches("so none loads it").count(), 2, "{table}");
}
