use savecheck_difference::{assert_same, clip};

use crate::Sandbox;

#[test]
fn set_then_get_gives_the_value_and_diff_shows_only_it() {
    let changes = [
        ("state/gold", "-5", "state/gold: 54321 -> -5"),
        (
            "party/slot[3]/name",
            r"Zoë\x1b",
            r#"party/slot[3]/name: "Dov" -> "Zoë\x1b""#,
        ),
        (
            "script/globals/global[1]/int",
            "7",
            "script/globals/global[1]/int: absent -> 7",
        ),
        ("tags/data[43]", "1", "tag 43 set"),
        ("onetime/data[9]", "1", "one-time flag 9 set"),
        (
            "party/slot[0]/exp_mult",
            "0.25",
            "party/slot[0]/exp_mult: 0.2 -> 0.25",
        ),
        (
            "party/slot[0]/locked",
            "true",
            "party/slot[0]/locked: absent -> present",
        ),
    ];
    let sandbox = Sandbox::with(&[
        ("0.rsav", "valid/rsav/v7-typical.rsav"),
        ("0", "valid/slot/typical"),
    ]);
    for (save, (path, value, difference)) in ["0.rsav", "0"]
        .into_iter()
        .flat_map(|save| changes.map(|change| (save, change)))
    {
        sandbox.ok(&format!("set {save} '{path}' '{value}'"));
        sandbox.prints(0, &format!("get {save} '{path}'"), value);
        sandbox.prints(1, &format!("diff {save}.bak {save}"), difference);
    }
    assert_same!(
        sandbox.read("0.rsav.bak.1"),
        crate::sample("valid/rsav/v7-typical.rsav")
    );
    sandbox.ok("unset 0/ party/slot[0]/locked");
    sandbox.prints(
        1,
        "diff 0.bak 0",
        "party/slot[0]/locked: present -> absent\n",
    );
    assert!(
        sandbox
            .ok("check . --deny warnings")
            .starts_with("Checked 2 saves")
    );
}

#[test]
fn a_tag_save_is_started_and_changed_by_any_key() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("set game_save_1.dat hp -12");
    sandbox.ok(r"set game_save_1.dat --string -- '-a/b[1] é\x01' --text");
    sandbox.ok("set game_save_1.dat '' 7");
    assert_same!(
        sandbox.read("game_save_1.dat"),
        *b"5 hp\0\0-1217 -a/b[1] \xe9\x01\0--text\x0001 \0\x007"
    );
    sandbox.prints(
        0,
        r"get game_save_1.dat --string -- '-a/b[1] \xe9\x01'",
        "--text",
    );
    assert!(
        sandbox
            .ok("set game_save_1.dat hp 100")
            .starts_with("hp: -12 -> 100\n")
    );
    sandbox.prints(
        1,
        "diff game_save_1.dat.bak game_save_1.dat",
        "hp: -12 -> 100\n",
    );
    sandbox.ok("unset game_save_1.dat hp");
    sandbox.refuses("get game_save_1.dat hp", "has no `hp`");
    sandbox.refuses(r"set game_save_1.dat 'a\x00' 1", "NUL");
    sandbox.refuses("set game_save_1.dat hp 1.5", "expected an integer");
}

#[test]
fn what_the_schema_forbids_is_refused_and_nothing_changes() {
    let sandbox = Sandbox::with(&[("0.rsav", "valid/rsav/v7-fresh.rsav")]);
    let refusals = [
        (
            "set 0.rsav state/caterpillar/hero[0]/d 4",
            "expected -1 to 3",
        ),
        ("set 0.rsav state/gold 2147483648", "to 2147483647"),
        ("set 0.rsav state/gold lots", "expected an integer"),
        ("set 0.rsav state/glod 1", "did you mean `state/gold`"),
        ("get 0.rsav Gold", "did you mean `state/gold`"),
        ("set 0.rsav state/gold 1 --slot 1", "legacy file"),
        ("set 0.rsav party/slot[41]/lev 1", "expected 0 to 40"),
        ("set 0.rsav party/slot/lev 1", "needs a key"),
        ("set 0.rsav party/slot[0]/name Ω", "Latin-1"),
        ("set 0.rsav tags/data[1] 1", "expected 2 to 15999"),
        ("unset 0.rsav party", "cannot do without"),
        ("set absent.rsav state/gold 1", "absent.rsav"),
    ];
    refusals
        .into_iter()
        .for_each(|(line, reason)| sandbox.refuses(line, reason));
    assert_same!(
        sandbox.read("0.rsav"),
        crate::sample("valid/rsav/v7-fresh.rsav")
    );
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn set_mends_a_wrong_value_but_does_not_touch_a_damaged_file() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", "invalid/rsav/wrong-type.rsav"),
        ("1.rsav", "invalid/rsav/trunc_mid_table.rsav"),
        ("2.rsav", "invalid/rsav/repeated-node.rsav"),
    ]);
    sandbox.ok("set 0.rsav state/gold 5");
    sandbox.expect(1, "set 1.rsav state/gold 5");
    sandbox.ok("unset 2.rsav 'state/gold#1'");
    sandbox.prints(0, "get 2.rsav state/gold", "9");
    sandbox.ok("check 0.rsav 2.rsav --deny warnings");
}

#[test]
fn a_legacy_file_takes_what_it_has_room_for() {
    let sandbox = Sandbox::with(&[("game.sav", "valid/sav/ypsiliform-two_slots.sav")]);
    sandbox.refuses("get game.sav state/gold", "slots 0, 2");
    sandbox.refuses("set game.sav slot[0]/map 1 --slot 2", "not in slot 2");
    let changes = [
        ("state/gold", "-95", r#"slot[2]/gold: "333" -> "-95""#),
        ("state/current_map", "3", "slot[2]/map: 0 -> 3"),
        (
            "party/slot[0]/equipment/equip[0]/item",
            "6",
            "slot[2]/equipment[0]/equip[0]: 1 -> 7",
        ),
        (
            "script/globals/global[9]/int",
            "5",
            "slot[2]/globals_low[9]: 0 -> 5",
        ),
        ("tags/data[42]", "1", "slot[2]/tags[42] set"),
        (
            "slot[2]/hero_name[0]",
            "Bob",
            r#"slot[2]/hero_name[0]: "Ada" -> "Bob""#,
        ),
    ];
    for (path, value, difference) in changes {
        sandbox.ok(&format!("set game.sav {path} {value} --slot 2"));
        sandbox.prints(0, &format!("get game.sav {path} --slot 2"), value);
        sandbox.prints(1, "diff game.sav.bak game.sav", difference);
    }
    for change in [
        "party/slot[0]/lev 40000",
        "party/slot[0]/exp_mult 0.5",
        "script/globals/global[5000]/int 1",
        "party/slot[0]/name MoreThanSeventeenLetters",
    ] {
        sandbox.refuses(&format!("set game.sav {change} --slot 2"), "convert it");
    }
}

#[test]
fn a_slots_other_lumps_have_paths_too() {
    let sandbox = Sandbox::with(&[("0", "valid/slot/every-lump")]);
    for (path, value) in [
        ("version.bin", "4"),
        ("names.bin/global[7]/name", "kills"),
        ("map0_l.bin/npc[5]/x", "-20"),
    ] {
        sandbox.ok(&format!("set 0 {path} {value}"));
        sandbox.prints(0, &format!("get 0 {path}"), value);
        let changes = sandbox.expect(1, "diff 0.bak 0");
        assert!(
            changes.starts_with(path) && changes.lines().count() == 1,
            "expected one change, at {path}, found:\n{}",
            clip(&changes)
        );
    }
    sandbox.refuses("set 0 scriptobjs.bin/global[8]/ref 99", "dangling");
}
