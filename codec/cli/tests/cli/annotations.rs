//! `check --format github`.

use crate::snapshot::assert_snapshot;
use crate::{Sandbox, assert_has, assert_lacks};

fn mixed() -> Sandbox {
    Sandbox::with(&[
        ("saves/0.rsav", "valid/rsav/stuck.rsav"),
        ("saves/1", "invalid/slot/changed-lump"),
        ("saves/game_save_1.dat", "invalid/tag/dup.dat"),
    ])
}

#[test]
fn each_finding_is_an_annotation() {
    assert_snapshot!(mixed().expect(1, "check ./saves --format github --notes"));
}

#[test]
fn the_exit_code_and_the_severity_follow_the_policy() {
    let sandbox = mixed();
    let line = "check saves/0.rsav saves/game_save_1.dat --format github";
    let plain = sandbox.expect(0, line);
    assert_has(&plain, "::warning file=saves/game_save_1.dat,");
    assert_lacks(&plain, "::notice");
    let denied = sandbox.expect(1, &format!("{line} --deny warnings"));
    assert_has(&denied, "::error file=saves/game_save_1.dat,");
}

#[test]
fn an_unreadable_save_is_an_annotation_and_nothing_else() {
    let ran = mixed().run("check saves/0.rsav '##[error]a.rsav' --format github");
    assert_eq!((ran.code, &*ran.err), (2, ""));
    assert_has(&ran.out, "a.rsav,title=unreadable::");
    assert_lacks(&ran.out, "##[");
}

#[test]
fn text_from_a_save_starts_no_command() {
    let sandbox = Sandbox::with(&[("0.rsav", "valid/rsav/v7-slices.rsav")]);
    sandbox.ok(r"set 0.rsav slices/sprite_layer/type '\x0a::error::a\x0d###[[error]b%0A:::c'");
    let report = sandbox.ok("check 0.rsav --format github");
    let lines: Vec<_> = report
        .lines()
        .filter(|line| line.contains("error]b"))
        .collect();
    let [line] = lines[..] else {
        panic!("expected the text on one line of:\n{report}");
    };
    assert!(line.starts_with("::warning file=0.rsav,title=rsav/slice-type::"));
    assert_eq!(line.matches("::").count(), 2, "{line}");
    assert_lacks(line, "##[");
    assert_has(line, "b%250A");
}
