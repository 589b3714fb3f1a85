//! `diff` of two games, as an author and a release script use it.

use serde_json::json;

use crate::{Sandbox, assert_lacks};

fn games() -> Sandbox {
    Sandbox::with(&[
        ("Old Game.RPG", "games/named.rpg"),
        ("new.rpg", "games/walled.rpg"),
        ("copy", "games/named.rpg"),
        ("0.rsav", "valid/rsav/v7-fresh.rsav"),
    ])
}

#[test]
fn a_harmful_update_fails_unless_its_rules_are_allowed() {
    let sandbox = games();
    let changes = sandbox.json_lines(1, "diff 'Old Game.RPG' new.rpg --format json");
    let told = changes
        .iter()
        .map(|one| json!([one["rule"], one["kind"], one["id"]]));
    assert_eq!(
        Vec::from_iter(told),
        [
            json!(["game/save-name-changed", null, null]),
            json!(["game/script-overridden", "script", 0]),
        ]
    );
    let one_left = sandbox.expect(1, "diff copy new.rpg --allow game/save-name-changed");
    assert!(one_left.contains("1 change can harm saves."), "{one_left}");
    assert_lacks(&one_left, "save-name-changed");
    sandbox.ok("diff copy new.rpg --allow game/save-name-changed,game/script-overridden");
    sandbox.prints(0, "diff copy 'Old Game.RPG'", "No change can harm a save.");
    sandbox.prints(0, "diff copy copy --format json", "");
}

#[test]
fn each_change_is_an_annotation_on_the_new_game() {
    let annotations = games().expect(1, "diff copy new.rpg --format github");
    let starts = annotations
        .lines()
        .map(|line| line.rsplit_once("::").unwrap().0);
    assert_eq!(
        Vec::from_iter(starts),
        [
            "::warning file=new.rpg,title=game/save-name-changed",
            "::warning file=new.rpg,title=game/script-overridden",
        ]
    );
}

#[test]
fn what_is_for_saves_is_refused_for_games_and_the_reverse() {
    let sandbox = games();
    sandbox.write("cut.rpg", &sandbox.read("new.rpg")[..300]);
    sandbox.refuses("diff new.rpg cut.rpg", "cut.rpg: the game is damaged");
    sandbox.refuses("diff new.rpg 0.rsav", "0.rsav is no game");
    sandbox.refuses("diff typo new.rpg", "typo is not there");
    sandbox.refuses("diff copy new.rpg tags", "are for saves");
    sandbox.refuses("diff copy new.rpg --allow game/nothing", "there is no rule");
    sandbox.refuses("diff 0.rsav 0.rsav --format github", "is for games");
    sandbox.refuses("diff 0.rsav 0.rsav --allow game/off-map", "is for games");
}

#[test]
fn a_missing_include_costs_only_its_own_names() {
    let sandbox = games();
    let script = "include, gone.hss\nglobal variable (7, boss count, from gone, unknown)";
    sandbox.write("main.hss", script);
    let ran = sandbox.run("globals export 0.rsav bosscount=3 --names main.hss");
    assert!(
        ran.code == 0 && ran.err.contains("gone.hss is not there"),
        "{ran:?}"
    );
    sandbox.prints(0, "globals import 0.rsav 7", "3");
}
