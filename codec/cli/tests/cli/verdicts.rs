//! "Ok", and an exit code of 0, only for what is so.

use serde_json::Value;

use crate::{Sandbox, assert_has, assert_lacks, sample};

const TYPICAL: &str = "valid/rsav/v7-typical.rsav";

fn rules_of(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|one| one["rule"].as_str().unwrap()).collect()
}

#[test]
fn an_allowed_error_in_a_value_does_not_stop_the_checks_against_a_game() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", "invalid/rsav/allow-hides-game.rsav"),
        ("game.rpg", "games/new.rpg"),
    ]);
    let line = "check 0.rsav --game game.rpg --allow schema/out-of-range --format json";
    let report = &sandbox.json_lines(1, line)[0];
    let rules = rules_of(report);
    assert!(rules.contains(&"game/missing-map") && rules.contains(&"game/missing-hero"));
    assert_eq!(report.get("incomplete"), None);
}

#[test]
fn every_form_of_report_says_when_an_allowed_error_has_stopped_the_checks() {
    let cases = [
        ("invalid/rsav/trunc_half.rsav", "reload/truncated"),
        ("invalid/tag/cut-in-key.dat", "tag/truncated-entry"),
        ("invalid/slot/changed-lump", "slot/changed-lump"),
        ("invalid/sav/truncated-slot.sav", "sav/truncated-slot"),
    ];
    for (path, rule) in cases {
        let name = path.rsplit('/').next().unwrap();
        let sandbox = Sandbox::with(&[(name, path)]);
        let line = format!("check {name} --allow {rule}");
        let text = sandbox.ok(&line);
        assert_has(&text, "not fully checked");
        assert_lacks(&text, "1 ok");
        assert_has(
            &sandbox.ok(&format!("{line} --format junit")),
            "not fully checked",
        );
        let report = &sandbox.json_lines(0, &format!("{line} --format json"))[0];
        assert_eq!(report["status"], "warning");
        assert_eq!(report["incomplete"], true);
        sandbox.expect(1, &format!("{line} --deny warnings"));
    }
}

#[test]
fn what_a_crash_leaves_is_not_ok() {
    let sandbox = Sandbox::with(&[
        ("zeroed.sav", "invalid/sav/zeroed.sav"),
        ("start.sav", "invalid/sav/first-block-zeroed.sav"),
    ]);
    sandbox.write("game_save_1.dat", "");
    for name in ["game_save_1.dat", "zeroed.sav", "start.sav"] {
        sandbox.expect(1, &format!("check {name} --deny warnings"));
    }
    // The engine makes this file when a game starts.
    sandbox.write("new.sav", "");
    sandbox.ok("check new.sav --deny warnings");
}

#[test]
fn old_disk_contents_in_a_skipped_slot_are_no_crash() {
    let mut skipped = vec![0; 60_000];
    // DOS left such words. Where one is a digit's, the engine's way of reading finds a number.
    for word in skipped[5000..].chunks_mut(200) {
        word[..4].copy_from_slice(&[0x31, 0x00, 0x80, 0x11]);
    }
    let sandbox = Sandbox::with(&[]);
    sandbox.write(
        "game.sav",
        [skipped, sample("valid/sav/v0-fresh.sav")].concat(),
    );
    assert_has(
        &sandbox.ok("check game.sav --deny warnings"),
        "sav/leftovers",
    );
}

#[test]
fn the_remains_of_a_slot_and_a_misnamed_save_are_reported() {
    let sandbox = Sandbox::with(&[
        ("saves/0.rsav", TYPICAL),
        ("saves/1.rsav.txt", TYPICAL),
        ("saves/2/README.TXT", "valid/slot/typical/README.TXT"),
        ("saves/2/fixbits.bin", "valid/slot/typical/fixbits.bin"),
        ("saves/game_save_1.dat.txt", "valid/tag/taglike.dat"),
    ]);
    sandbox.write("saves/notes.rsav.txt", "not a save");
    for command in ["check", "slots"] {
        let lines = sandbox.json_lines(1, &format!("{command} saves --format json"));
        let statuses: Vec<_> = lines.iter().map(|line| &line["status"]).collect();
        assert_eq!(statuses, ["ok", "warning", "error", "warning"], "{command}");
    }
    let reports = sandbox.json_lines(1, "check saves --format json");
    assert_eq!(rules_of(&reports[1]), ["file/misnamed"]);
}

#[test]
fn slots_passes_over_the_twins_that_macos_leaves() {
    let sandbox = Sandbox::with(&[("saves/0.rsav", TYPICAL)]);
    for twin in ["._0.rsav", "._game.rpg", "._game_save_1.dat"] {
        sandbox.write(&format!("saves/{twin}"), b"\0\x05\x16\x07");
    }
    assert_eq!(sandbox.json_lines(0, "slots saves --format json").len(), 1);
}

#[cfg(unix)]
#[test]
fn slots_and_check_agree_on_a_slot_that_cannot_be_read() {
    let sandbox = Sandbox::with(&[("saves/0.rsav", TYPICAL), ("saves/1", "valid/slot/typical")]);
    sandbox.set_mode("saves/1", 0o000);
    for line in ["check saves", "slots saves"] {
        let ran = sandbox.run_without_privileges(line);
        assert_eq!(ran.code, 2, "{line}: {ran:?}");
        assert_has(&(ran.out + &ran.err), "saves/1: Permission denied");
    }
    sandbox.set_mode("saves/1", 0o755);
}

#[test]
fn slots_that_differ_only_in_fingerprints_differ() {
    let sandbox = Sandbox::with(&[("0.rsav", "valid/rsav/v7-fresh.rsav"), ("games", "games")]);
    sandbox.ok("convert 0.rsav old --to slot --game games/old.rpg");
    sandbox.ok("convert 0.rsav new --to slot --game games/new.rpg");
    assert_has(&sandbox.expect(1, "diff old new"), "manifest.bin/");
}

#[test]
fn get_invents_nothing_past_the_end_of_a_legacy_file() {
    let whole = sample("valid/sav/v0-typical.sav");
    let sandbox = Sandbox::with(&[]);
    sandbox.write("whole.sav", &whole);
    sandbox.write("cut.sav", &whole[..30_000]);
    sandbox.refuses("get whole.sav slot[99]/map", "the file ends before");
    sandbox.refuses("get cut.sav slot[0]/pad_end[319]", "the file ends before");
    assert_ne!(
        sandbox
            .run("get cut.sav script/globals/global[4095]/int")
            .code,
        0
    );
}

#[cfg(target_os = "linux")]
#[test]
fn junit_has_only_the_characters_that_xml_allows() {
    let name = "a\u{fffe}b\u{ffff}c\u{1}.rsav";
    let sandbox = Sandbox::with(&[(name, "invalid/rsav/trunc_half.rsav")]);
    let xml = sandbox.expect(1, "check . --format junit");
    assert_has(&xml, "<failure");
    // The production `Char` of XML 1.0.
    let is_allowed = |c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    assert_eq!(xml.chars().find(|&c| !is_allowed(c)), None);
}

#[test]
fn a_state_that_stops_the_player_is_told_in_every_format() {
    let stuck = ["control-suspended", "off-grid", "party-dead"];
    for (folder, name, expected) in [
        ("valid", "stuck", &stuck[..]),
        ("invalid", "reserve-only", &["no-active-hero"]),
    ] {
        let sandbox = Sandbox::with(&[
            ("0.rsav", &format!("{folder}/rsav/{name}.rsav")),
            ("g.sav", &format!("{folder}/sav/{name}.sav")),
        ]);
        sandbox.ok("convert 0.rsav 0 --to slot");
        for report in sandbox.json_lines(0, "check 0.rsav 0 g.sav --format json") {
            let rules = rules_of(&report).into_iter();
            let mut found: Vec<_> = rules.map(|id| id.split_once('/').unwrap().1).collect();
            found.sort_unstable();
            assert_eq!(found, expected, "{}", report["path"]);
        }
    }
}

#[test]
fn the_party_is_dead_only_if_no_active_hero_counts_as_alive() {
    let hp = "party/slot[0]/stats/stat[0]";
    for (edit, is_dead) in [
        (format!("{hp}/cur 0"), true),
        (format!("{hp}/cur 1"), false),
        (format!("{hp}/max 0"), false),
        // A new hero gets its HP from the game.
        ("party/slot[3]/id 1".to_owned(), false),
        ("party/slot[4]/id 1".to_owned(), true),
    ] {
        let sandbox = Sandbox::with(&[("0.rsav", "valid/rsav/party-dead.rsav")]);
        sandbox.ok(&format!("set 0.rsav {edit}"));
        let report = &sandbox.json_lines(0, "check 0.rsav --format json")[0];
        assert_eq!(
            rules_of(report).contains(&"rsav/party-dead"),
            is_dead,
            "{edit}"
        );
    }
}
