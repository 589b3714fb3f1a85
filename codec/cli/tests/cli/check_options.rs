//! The policy of `check`, and its options about a game.

use crate::support::{
    FULL_SLOT, GAME, LEGACY, RSAV, RSAV_WITH_NOTES, TAG, TAG_WITH_ERROR, TAG_WITH_WARNING, column,
    game_with_lump, rules_in,
};
use crate::{Sandbox, assert_has, assert_lacks};

#[test]
fn each_rule_that_is_denied_or_allowed_counts_and_no_other_does() {
    let sandbox = Sandbox::with(&[
        ("a.rsav", RSAV_WITH_NOTES),
        ("b.dat", TAG_WITH_WARNING),
        ("c.dat", "invalid/tag/key-case.dat"),
    ]);
    let cases = [
        ("", "ok warning warning"),
        ("--deny WARNINGS", "ok error error"),
        ("--deny tag/key-case", "ok warning error"),
        ("--deny tag/key-case,tag/duplicate-key", "ok error error"),
        ("--deny warnings,schema/obsolete-node", "error error error"),
        (
            "--deny schema/obsolete-node --deny warnings",
            "error error error",
        ),
        ("--allow tag/key-case", "ok warning ok"),
        ("--allow tag/key-case,tag/duplicate-key", "ok ok ok"),
        (
            "--allow tag/key-case --deny tag/duplicate-key",
            "ok error ok",
        ),
    ];
    for (options, statuses) in cases {
        let code = statuses.contains("error").into();
        let reports = sandbox.json_lines(code, &format!("check . --format json {options}"));
        assert_eq!(column(&reports, "status").join(" "), statuses, "{options}");
    }
}

#[test]
fn a_policy_with_a_mistake_is_refused() {
    let sandbox = Sandbox::with(&[("1.dat", TAG_WITH_ERROR)]);
    for (options, reason) in [
        ("--allow warnings", "there is no rule"),
        ("--allow tag/key-case,tag/nothing", "there is no rule"),
        ("--deny warnings,tag/nothing", "there is no rule"),
        (
            "--deny tag/stale-length,TAG/KEY-CASE --allow file/misnamed,tag/key-case",
            "tag/key-case is both denied and allowed",
        ),
    ] {
        sandbox.refuses(&format!("check 1.dat {options}"), reason);
    }
}

#[test]
fn the_old_game_adds_what_has_changed_and_needs_the_new_one() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", "invalid/rsav/game-updated.rsav"),
        ("old.rpg", GAME),
        ("new.rpg", "games/new.rpg"),
    ]);
    for (options, lacks_the_map, has_changed) in [
        ("--game old.rpg", false, false),
        ("--game new.rpg", true, false),
        ("--game new.rpg --old-game old.rpg", true, true),
        ("--game old.rpg --old-game new.rpg", false, true),
    ] {
        let reports = sandbox.run(&format!("check 0.rsav --format json {options}"));
        let reports = reports.json();
        let rules = rules_in(&reports[0]);
        let found = ["game/missing-map", "game/shop-changed"].map(|id| rules.contains(&id));
        assert_eq!(found, [lacks_the_map, has_changed], "{options}");
    }
    sandbox.refuses("check 0.rsav --old-game old.rpg", "--game");
    sandbox.refuses(
        "check 0.rsav --game new.rpg --old-game absent.rpg",
        "absent.rpg",
    );
}

#[test]
fn names_from_a_file_reach_the_findings_about_a_game() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", "invalid/rsav/game-updated.rsav"),
        ("new.rpg", "games/new.rpg"),
    ]);
    sandbox.write("a.hsi", "define constant, begin\n1,map:Grotto\nend\n");
    let line = "check 0.rsav --game new.rpg --format json";
    assert_lacks(&sandbox.expect(1, line), "Grotto");
    let ran = sandbox.exits(1, &format!("{line} --names a.hsi"));
    assert_has(&ran.out, "Grotto");
    assert_eq!(ran.err, "");
}

#[test]
fn a_slots_version_is_compared_with_or_without_a_game() {
    let sandbox = Sandbox::with(&[("0", FULL_SLOT), ("game.rpg", GAME)]);
    for game in ["", "--game game.rpg"] {
        for (version, differs) in [(0, true), (3, false), (4, true)] {
            let line = format!("check 0 --format json --game-version {version} {game}");
            let reports = sandbox.run(&line).json();
            let rules = rules_in(&reports[0]);
            assert_eq!(rules.contains(&"game/version-differs"), differs, "{line}");
        }
    }
}

#[test]
fn an_option_gets_a_note_exactly_if_it_has_had_nothing_to_do() {
    const NO_STATE: &str = "none of these is an OHRRPGCE save";
    let sandbox = Sandbox::with(&[
        ("0", FULL_SLOT),
        ("0.rsav", RSAV),
        ("a.sav", LEGACY),
        ("1.dat", TAG),
        ("game.rpg", GAME),
        ("names.hss", "games/one-global.hss"),
    ]);
    let cases: &[(&str, &[&str])] = &[
        ("1.dat", &[]),
        ("0.rsav", &[]),
        ("1.dat --game-version 3", &[NO_STATE]),
        ("1.dat --names names.hss", &[NO_STATE]),
        ("names.hss --game game.rpg", &[NO_STATE]),
        ("0 --game-version 3", &[]),
        ("0.rsav 1.dat --game game.rpg", &[]),
        ("1.dat a.sav --game game.rpg", &[]),
        ("0.rsav --game game.rpg --names names.hss", &[]),
        ("0 --game-version 3 --names names.hss", &["needs --game"]),
        ("0.rsav --deny warnings,tag/key-case", &[]),
        ("0.rsav --allow game/missing-map", &[]),
        ("0.rsav --deny game/missing-map --game game.rpg", &[]),
        ("0 --deny game/version-differs --game-version 3", &[]),
        (
            "0.rsav --deny game/missing-map,game/off-map",
            &["game/missing-map is checked", "game/off-map is checked"],
        ),
    ];
    for (arguments, notes) in cases {
        let ran = sandbox.run(&format!("check {arguments} --format json"));
        assert_eq!(ran.err.lines().count(), notes.len(), "{arguments}: {ran:?}");
        notes.iter().for_each(|note| assert_has(&ran.err, note));
    }
}

#[test]
fn a_game_that_turns_out_to_be_damaged_ends_the_run_and_is_not_blamed_on_a_save() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV), ("game.rpg", GAME)]);
    sandbox.ok("convert 0.rsav 0 --to slot --game game.rpg");
    // A map's zones are read only for its fingerprint.
    sandbox.write("bad.rpg", game_with_lump("DEMO.Z00", b"RELD, but no more"));
    sandbox.ok("show 0 --game bad.rpg");
    for line in ["check 0", "check 0.rsav 0", "convert 0.rsav 1 --to slot"] {
        let ran = sandbox.exits(2, &format!("{line} --game bad.rpg"));
        assert_has(&ran.err.to_lowercase(), "z00");
        assert_lacks(&ran.out, "Checked");
    }
    assert!(!sandbox.path("1").exists());
}
