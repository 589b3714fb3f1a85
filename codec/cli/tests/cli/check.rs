use std::fs::File;
use std::process::Stdio;

use serde_json::json;

use crate::snapshot::assert_snapshot;
use crate::{PROGRAM, Ran, Sandbox, assert_has, assert_lacks, sample};

fn mixed() -> Sandbox {
    let sandbox = Sandbox::with(&[
        (
            "game/Wander.saves/0 - Copy.RSAV",
            "valid/rsav/v3-fresh.rsav",
        ),
        (
            "game/Wander.saves/1.rsav.tmp",
            "invalid/rsav/trunc_mid_table.rsav",
        ),
        ("game/save_data/GAME_SAVE_1.DAT", "invalid/tag/dup.dat"),
        ("game/saves/0", "invalid/slot/changed-lump"),
        ("game/wander.rpg", "games/old.rpg"),
    ]);
    sandbox.write("game/unins000.dat", "Inno Setup");
    sandbox
}

#[test]
fn findings_for_people() {
    assert_snapshot!(mixed().expect(1, "check game"));
}

#[test]
fn json_has_a_line_for_each_save_in_order() {
    let lines = mixed().json_lines(1, "check game --format json");
    let verdicts: Vec<_> = lines
        .iter()
        .map(|line| json!([line["format"], line["status"]]))
        .collect();
    assert_eq!(
        json!(verdicts),
        json!([
            ["rsav", "ok"],
            ["rsav", "error"],
            ["tag", "warning"],
            ["slot", "error"]
        ])
    );
    let mut finding = lines[3]["findings"][0].clone();
    assert!(
        finding["message"]
            .take()
            .as_str()
            .unwrap()
            .ends_with("bit 2 of this byte has flipped")
    );
    assert_eq!(
        finding,
        json!({"rule": "slot/changed-lump", "severity": "error", "lump": "globals.bin", "offset": 48, "len": 1, "field": "", "message": null})
    );
    assert_eq!(lines[0]["findings"][0]["severity"], "note");
}

#[test]
fn junit_fails_the_saves_with_errors() {
    let xml = mixed().expect(2, "check game absent.rsav --format junit");
    assert_has(&xml, r#"tests="5" failures="2" errors="1""#);
    assert_has(&xml, r#"type="reload/truncated""#);
}

#[test]
fn deny_and_allow_change_the_verdict() {
    let sandbox = mixed();
    for (options, code) in [
        ("", 0),
        ("--deny warnings", 1),
        ("--deny tag/duplicate-key", 1),
        ("--deny warnings --allow TAG/Duplicate-Key", 0),
    ] {
        sandbox.expect(code, &format!("check game/save_data {options}"));
    }
    sandbox.expect(
        1,
        "check 'game/Wander.saves/0 - Copy.RSAV' --deny schema/obsolete-node",
    );
    sandbox.refuses(
        "check game --deny duplicate-key",
        "the nearest is tag/duplicate-key",
    );
}

#[test]
fn an_unreadable_path_does_not_stop_the_batch() {
    let sandbox = mixed();
    let ran = sandbox.run("check absent.rsav game/save_data");
    assert!(
        ran.code == 2
            && ran.err.contains("absent.rsav")
            && ran.out.contains("1 with warnings, 1 unreadable"),
        "{ran:?}"
    );
    sandbox.write("other/readme.txt", "");
    sandbox.refuses("check other", "found no save");
    sandbox.refuses(
        "check game --game game/unins000.dat",
        "not an OHRRPGCE game",
    );
}

#[test]
fn standard_input_and_as() {
    let sandbox = mixed();
    let input = File::open(sandbox.path("game/Wander.saves/1.rsav.tmp")).unwrap();
    let ran = Ran::from(
        sandbox
            .command(PROGRAM)
            .args(["check", "-"])
            .stdin(input)
            .output()
            .unwrap(),
    );
    assert!(
        ran.code == 1 && ran.out.contains("reload/truncated"),
        "{ran:?}"
    );
    sandbox.write("exported", sample("valid/sav/v0-globals_only.sav"));
    assert!(
        sandbox
            .expect(1, "check exported")
            .contains("file/zero-filled")
    );
    sandbox.ok("check exported --as sav");
    assert!(
        sandbox
            .expect(1, "check game/saves/0/state.bin")
            .contains("globals.bin")
    );
}

#[test]
fn a_closed_pipe_leaves_the_exit_code_as_it_would_have_been() {
    let sandbox = mixed();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::from(
        sandbox
            .command(PROGRAM)
            .args(["check", "game"])
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap(),
    );
    assert_eq!((ran.code, &*ran.err), (1, ""));
}

#[test]
fn colour_is_for_terminals_and_no_color_turns_it_off() {
    let sandbox = mixed();
    let is_coloured = |variables: &[&str]| {
        let mut command = sandbox.command(PROGRAM);
        command
            .args(["check", "game"])
            .env_remove("NO_COLOR")
            .envs(variables.iter().map(|name| (name, "1")));
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!(
        [
            &[][..],
            &["CLICOLOR_FORCE"],
            &["CLICOLOR_FORCE", "NO_COLOR"]
        ]
        .map(is_coloured),
        [false, true, false]
    );
}

#[test]
fn a_rule_is_marked_exactly_if_its_advice_is_to_repair() {
    for rule in savecheck_ops::check::rules() {
        let says_so = rule.advice.contains("savecheck repair");
        assert_eq!(rule.advises_repair, says_so, "{}", rule.id);
    }
}

#[test]
fn junit_gives_a_denied_rule_as_an_error() {
    let sandbox = Sandbox::with(&[("1.dat", "invalid/tag/dup.dat")]);
    let xml = sandbox.expect(1, "check 1.dat --deny warnings --format junit");
    assert_has(&xml, "error[tag/");
    assert_lacks(&xml, "warning[");
}

#[test]
fn every_rule_is_explained_and_has_its_own_id() {
    let sandbox = Sandbox::with(&[]);
    let ids: std::collections::BTreeSet<_> =
        savecheck_ops::check::rules().map(|rule| rule.id).collect();
    assert_eq!(sandbox.ok("explain").lines().count(), ids.len());
    assert!(sandbox.ok("explain reload/truncated").contains("no party"));
}
