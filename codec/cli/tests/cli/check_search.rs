//! Which saves `check` finds under its paths, and in which order.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{CUT_RSAV, LEGACY, RSAV, SLOT, TAG, TAG_WITH_ERROR, column, rules_in};
use crate::{Sandbox, assert_has, assert_lacks};

#[track_caller]
fn found(sandbox: &Sandbox, code: i32, arguments: &str) -> Vec<String> {
    let reports = sandbox.json_lines(code, &format!("check {arguments} --format json"));
    let paths = column(&reports, "path").into_iter();
    paths.map(str::to_owned).collect()
}

#[test]
fn arguments_keep_their_order_and_a_folder_goes_by_name_at_any_depth() {
    let in_folder = [
        "f/0",
        "f/1.rsav",
        "f/10.rsav",
        "f/2.rsav.tmp",
        "f/a/b/c/d/e/f/g/h/i/GAME.SAV",
        "f/b.dat",
        "f/c/.hidden/0.rsav",
    ];
    let samples = [SLOT, RSAV, RSAV, RSAV, LEGACY, TAG, RSAV];
    let mut files: Vec<_> = in_folder.into_iter().zip(samples).collect();
    files.extend([("z.rsav", RSAV), ("a.rsav", RSAV)]);
    assert_eq!(
        found(&Sandbox::with(&files), 0, "z.rsav f a.rsav"),
        [&["z.rsav"], &in_folder[..], &["a.rsav"]].concat()
    );
}

#[test]
fn a_slot_is_checked_once_however_it_is_named() {
    let sandbox = Sandbox::with(&[("f/0", SLOT), ("f/1", SLOT)]);
    assert_eq!(found(&sandbox, 0, "f/0/state.bin f/0/tags.bin"), ["f/0"]);
    assert_eq!(found(&sandbox, 0, "f/1/state.bin f f/0"), ["f/1", "f/0"]);
    assert_eq!(found(&sandbox, 0, "f/0/state.bin f/0 --as slot"), ["f/0"]);
}

#[test]
fn a_lump_is_only_a_file_if_a_format_of_files_is_named() {
    let sandbox = Sandbox::with(&[("0", SLOT)]);
    let reports = sandbox.json_lines(0, "check 0/state.bin --as reload --format json");
    assert_eq!(column(&reports, "path"), ["0/state.bin"]);
    assert_eq!(column(&reports, "format"), ["reload"]);
}

#[test]
fn with_a_format_named_every_file_in_a_folder_is_a_save_and_no_folder_is() {
    let sandbox = Sandbox::with(&[("f/a.txt", TAG), ("f/b.rsav", RSAV), ("0", SLOT)]);
    let reports = sandbox.json_lines(1, "check f --as tag --format json");
    assert_eq!(column(&reports, "path"), ["f/a.txt", "f/b.rsav"]);
    assert_eq!(column(&reports, "format"), ["tag", "tag"]);
    assert_eq!(column(&reports, "status"), ["ok", "error"]);
    assert_eq!(found(&sandbox, 0, "f"), ["f/b.rsav"]);

    let lumps = sandbox.names_in("0").into_iter();
    let lumps: Vec<_> = lumps.map(|name| format!("0/{name}")).collect();
    assert_eq!(found(&sandbox, 1, "0 --as tag"), lumps);
}

#[test]
fn a_folder_that_is_said_to_be_a_slot_is_not_searched() {
    let sandbox = Sandbox::with(&[("f/0", SLOT)]);
    let ran = sandbox.exits(2, "check f --as slot --format json");
    assert_has(&ran.err, "f is not a slot");
    assert_eq!(ran.out, "");
}

#[test]
fn a_backup_is_checked_only_if_it_is_named() {
    let sandbox = Sandbox::with(&[
        ("f/0", SLOT),
        ("f/0.bak", "invalid/slot/changed-lump"),
        ("f/0.bak.1", SLOT),
        ("f/0.bak.1/inside.rsav", CUT_RSAV),
        ("f/1.rsav", RSAV),
        ("f/1.rsav.bak", CUT_RSAV),
        ("f/old.bak/2.rsav", RSAV),
    ]);
    assert_eq!(
        found(&sandbox, 0, "f"),
        ["f/0", "f/1.rsav", "f/old.bak/2.rsav"]
    );
    assert_eq!(found(&sandbox, 1, "f/0.bak"), ["f/0.bak"]);
    assert_eq!(found(&sandbox, 1, "f/1.rsav.bak"), ["f/1.rsav.bak"]);
}

#[test]
fn a_save_inside_a_slots_folder_is_found_too() {
    let sandbox = Sandbox::with(&[("0", SLOT), ("0/a.rsav", RSAV), ("0/b/1.rsav", CUT_RSAV)]);
    assert_eq!(found(&sandbox, 1, "0"), ["0", "0/a.rsav", "0/b/1.rsav"]);
}

#[test]
fn other_files_are_counted_but_those_of_a_slot_are_not() {
    let sandbox = Sandbox::with(&[("f/0", SLOT)]);
    assert_lacks(&sandbox.ok("check f"), "skipped");
    for name in ["f/a.txt", "f/0/below/b.txt", "g/c.txt", "g/d/e.dat"] {
        sandbox.write(name, "not a save");
    }
    assert_has(&sandbox.ok("check f"), "skipped 2 other files");
    assert_has(&sandbox.ok("check f g"), "skipped 4 other files");
    sandbox.refuses("check g", "found no save, and skipped 2 other files");
}

#[test]
fn a_file_that_is_named_is_checked_whatever_it_is() {
    let sandbox = Sandbox::with(&[("game.rpg", "games/old.rpg"), ("save.txt", RSAV)]);
    let reports = sandbox.json_lines(1, "check game.rpg save.txt --format json");
    assert_eq!(column(&reports, "format"), ["unknown", "rsav"]);
    assert_eq!(rules_in(&reports[0]), ["file/not-a-save"]);
    assert_has(&reports[0]["findings"].to_string(), "an OHRRPGCE game");
    assert_eq!(reports[1]["status"], "ok");
}

#[test]
fn a_misnamed_save_keeps_its_other_findings() {
    let sandbox = Sandbox::with(&[("f/game_save_1.dat.txt", TAG_WITH_ERROR)]);
    let reports = sandbox.json_lines(1, "check f --format json");
    let mut rules = rules_in(&reports[0]);
    rules.sort_unstable();
    assert_eq!(rules, ["file/misnamed", "tag/stale-length"]);
}

#[test]
fn links_are_followed_and_each_folder_that_they_lead_to_is_searched_once() {
    let sandbox = Sandbox::with(&[("x/0.rsav", RSAV), ("y/1.rsav", RSAV), ("z.rsav", RSAV)]);
    fs::create_dir(sandbox.path("f")).unwrap();
    for (link, target) in [
        ("f/a", "../x"),
        ("f/b", "../y/../x"),
        ("f/c", "../y"),
        ("f/d.rsav", "../z.rsav"),
    ] {
        symlink(target, sandbox.path(link)).unwrap();
    }
    assert_eq!(
        found(&sandbox, 0, "f"),
        ["f/a/0.rsav", "f/c/1.rsav", "f/d.rsav"]
    );
    assert_eq!(found(&sandbox, 0, "f/b"), ["f/b/0.rsav"]);
}

#[test]
fn a_broken_link_is_unreadable_only_if_it_is_named_like_a_save() {
    let sandbox = Sandbox::with(&[("f/1.rsav", RSAV)]);
    symlink("nowhere", sandbox.path("f/notes")).unwrap();
    assert_has(&sandbox.quietly("check f"), "skipped 1 other file");

    symlink("nowhere", sandbox.path("f/0.rsav")).unwrap();
    let ran = sandbox.exits(2, "check f --format json");
    assert_has(&ran.err, "f/0.rsav: No such file");
    assert_eq!(column(&ran.json(), "path"), ["f/1.rsav"]);
}

#[test]
fn a_folder_that_cannot_be_listed_is_reported_once_and_the_rest_is_checked() {
    for closed in ["f/closed", "f/0"] {
        let sandbox = Sandbox::with(&[(closed, SLOT), ("f/last.rsav", RSAV)]);
        sandbox.set_mode(closed, 0o000);
        let ran = sandbox.run_without_privileges("check f --format json");
        sandbox.set_mode(closed, 0o755);
        assert_eq!((ran.code, ran.err.lines().count()), (2, 1), "{ran:?}");
        assert_has(&ran.err, &format!("{closed}: Permission denied"));
        assert_eq!(column(&ran.json(), "path"), ["f/last.rsav"]);
    }
}
