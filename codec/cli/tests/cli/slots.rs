use serde_json::json;

use crate::Sandbox;

#[test]
#[cfg(unix)]
fn every_place_is_listed_with_what_the_engine_loads() {
    let sandbox = Sandbox::with(&[
        ("game/demo.rpg", "games/old.rpg"),
        ("game/DEMO.SAV", "valid/sav/ypsiliform-two_slots.sav"),
        ("game/Demo.saves/0.rsav", "valid/rsav/v7-globals_only.rsav"),
        ("game/Demo.saves/1.rsav.tmp", "valid/rsav/v7-typical.rsav"),
        (".ohrrpgce/demo/saves/3", "valid/slot/typical"),
        (
            ".ohrrpgce/demo/saves/4.rsav",
            "invalid/rsav/trunc_half.rsav",
        ),
    ]);
    let home = sandbox.path("").display().to_string();
    insta::assert_snapshot!(
        sandbox
            .expect(1, "slots game/demo.rpg")
            .replace(&home, "~/")
    );
    assert_eq!(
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
