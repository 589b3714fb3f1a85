//! The order of `diff`, its names, and the paths that narrow it.

use savecheck_codec::rsav::Save;

use crate::{Sandbox, assert_has, sample};

/// `a.rsav`, and `b.rsav` after some play.
fn played() -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("a.rsav", "valid/rsav/v7-fresh.rsav"),
        ("b.rsav", "valid/rsav/v7-fresh.rsav"),
    ]);
    sandbox.ok(
        "set b.rsav state/camera/x 7 state/gold 5 script/globals/global[3]/int 1 tags/data[4] 1 \
         tags/data[42] 1 party/slot[0]/stats/stat[1]/cur 2 party/slot[0]/lev 9 \
         party/slot[1]/lev 3 state/caterpillar/hero[0]/x 40",
    );
    sandbox
}

fn json_paths(sandbox: &Sandbox, line: &str) -> Vec<String> {
    let changes = sandbox.json_lines(1, &format!("{line} --format json"));
    let paths = changes
        .iter()
        .map(|change| change["path"].as_str().unwrap());
    paths.map(String::from).collect()
}

#[test]
fn text_leads_with_what_a_player_would_notice_and_json_keeps_the_order_of_the_save() {
    let sandbox = played();
    let expected = "\
state/caterpillar/hero[0]/x: 0 -> 40
state/gold: 0 -> 5
party/slot[0]/lev: 0 -> 9
party/slot[1]/lev: 0 -> 3
party/slot[0]/stats/stat[1]/cur (MP): 11 -> 2
tag 4 set
tag 42 set
script/globals/global[3]/int: absent -> 1
state/camera/x: 0 -> 7";
    sandbox.prints(1, "diff a.rsav b.rsav", expected);
    let paths = json_paths(&sandbox, "diff a.rsav b.rsav");
    assert_eq!(
        paths[1..4],
        ["state/camera/x", "state/gold", "tags/data[4]"]
    );
}

#[test]
fn a_game_names_the_scripts() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", "invalid/rsav/game-updated.rsav"),
        ("game.rpg", "games/old.rpg"),
    ]);
    sandbox.ok("set 0.rsav script/gameover_script/id 0");
    let expected = "script/gameover_script/id: 16386 (ondeath) -> 0";
    sandbox.prints(1, "diff 0.rsav.bak 0.rsav --game game.rpg", expected);
}

#[test]
fn paths_narrow_the_changes_and_the_exit_code() {
    let sandbox = played();
    let narrowed = |paths| json_paths(&sandbox, &format!("diff a.rsav b.rsav {paths}"));
    assert_eq!(
        narrowed("party/slot[1] tags/data[4]"),
        ["tags/data[4]", "party/slot[1]/lev"]
    );
    assert_eq!(
        narrowed("party/slot/lev"),
        ["party/slot[0]/lev", "party/slot[1]/lev"]
    );
    sandbox.prints(1, "diff a.rsav b.rsav tags/", "tag 4 set\ntag 42 set");
    // Neither save has these, but a save can.
    sandbox.prints(
        0,
        "diff a.rsav b.rsav inventory/slots/slot[9] tags/data[5]",
        "",
    );
}

#[test]
fn a_path_that_no_save_can_have_is_refused() {
    let sandbox = played();
    for (path, reason) in [
        (
            "gold",
            "the format has no `gold`; did you mean `state/gold`?",
        ),
        ("party/slot[41]", "the format has no `party/slot[41]`"),
        ("tags[4]", "the format has no `tags[4]`"),
        ("version.bin", "the format has no `version.bin`"),
        ("party/slot[x]", "expected `name`, `name[key]`"),
    ] {
        sandbox.refuses(&format!("diff a.rsav b.rsav tags {path}"), reason);
    }
}

#[test]
fn each_format_is_narrowed_by_its_own_paths() {
    let sandbox = Sandbox::with(&[
        ("0", "valid/slot/typical"),
        ("g.sav", "valid/sav/v0-fresh.sav"),
    ]);
    sandbox.ok("set 0 version.bin 77 state/gold 1");
    assert_eq!(
        json_paths(&sandbox, "diff 0.bak 0 version.bin names.bin/global"),
        ["version.bin"]
    );

    sandbox.ok("set g.sav slot[0]/camera_x 1 slot[0]/gold 5");
    let words = sandbox.expect(1, "diff g.sav.bak g.sav");
    assert!(words.starts_with("slot[0]/gold"), "{words}");
    assert_eq!(
        json_paths(&sandbox, "diff g.sav.bak g.sav slot/gold"),
        ["slot[0]/gold"]
    );
    assert_eq!(
        json_paths(&sandbox, "diff g.sav.bak g.sav state/gold --slot 0"),
        ["state/gold"]
    );
    sandbox.refuses("diff g.sav.bak g.sav state/gold", "unless a slot is picked");

    sandbox.write("a.dat", "4 a/b\0\x0012 a\0\x001");
    sandbox.write("b.dat", "4 a/b\0\x0022 a\0\x002");
    sandbox.prints(1, "diff a.dat b.dat a", "a: 1 -> 2");
    sandbox.refuses(
        "diff a.dat b.dat a/c",
        "neither save has `a/c`; did you mean `a/b`?",
    );
}

#[test]
fn more_changes_than_can_be_held_back_are_all_listed() {
    const STRINGS: usize = 12;
    let sandbox = played();
    let mut save = Save::decode(&sample("valid/rsav/v7-fresh.rsav")).unwrap();
    for id in 0..STRINGS {
        // The last is too long to be held at all.
        let text = vec![b'x'; if id + 1 == STRINGS { 2 << 20 } else { 500_000 }];
        save.set(&format!("script/strings/string[{id}]/str"), &text[..])
            .unwrap();
    }
    sandbox.write("c.rsav", save.encode().unwrap());
    let text = sandbox.expect(1, "diff b.rsav c.rsav");
    assert_eq!(text.matches("/str: absent -> \"xxx").count(), STRINGS);
    assert_eq!(
        text.lines().count(),
        json_paths(&sandbox, "diff b.rsav c.rsav").len()
    );
    assert_has(text.lines().last().unwrap(), "state/camera/x");
}
