//! `show`, `dump` and `diff`.

use savecheck_difference::{assert_same, assert_same_debug};
use serde_json::json;

use crate::snapshot::assert_snapshot;
use crate::{Sandbox, assert_has};

#[test]
fn names_come_from_the_game_or_a_file() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", "invalid/rsav/game-updated.rsav"),
        ("game.rpg", "games/old.rpg"),
    ]);
    sandbox.write(
        "game.hsi",
        "define constant, begin\r\n1000,tag:Far Flag\r\n5,item:Sword\r\nend\r\n",
    );
    assert_snapshot!(sandbox.ok("show 0.rsav --game game.rpg --names game.hsi"));
    let shown = &sandbox.json_lines(0, "show 0.rsav --names game.hsi --format json")[0];
    assert_eq!(
        shown["inventory"],
        json!([{"slot": 0, "count": 1, "id": 5, "name": "Sword"}])
    );
    let dump = sandbox.ok("dump 0.rsav --names game.hsi");
    assert_has(&dump, "inventory/slots/slot[0]/item = 5 (Sword)");
    sandbox.ok("set 0.rsav tags/data[1000] 0");
    sandbox.prints(
        1,
        "diff 0.rsav.bak 0.rsav --names game.hsi",
        "tag 1000 (Far Flag) cleared\n",
    );
    assert_same_debug!(
        sandbox.json_lines(1, "diff 0.rsav.bak 0.rsav --format json"),
        vec![json!({"path": "tags/data[1000]", "old": true, "new": false})]
    );
}

#[test]
fn tag_entries_are_grouped_with_counts() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("1.dat", "6 coin1\0\x0017 coin22\0\x0013 hp\0\x009");
    let groups = sandbox.json_lines(0, "show 1.dat --format json")[0]["groups"].take();
    let counts = groups
        .as_array()
        .unwrap()
        .iter()
        .map(|group| json!([group["name"], group["kind"], group["count"]]));
    assert_eq!(
        json!(counts.collect::<Vec<_>>()),
        json!([["coin", "pickup", 2], ["hp", "other", 1]])
    );
}

#[test]
fn a_tag_save_shows_its_values_before_its_pickups() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("1.dat", "6 coin1\0\x0013 hp\0\x009");
    let shown = sandbox.ok("show 1.dat");
    let entries: Vec<_> = shown.lines().filter(|line| line.contains(" = ")).collect();
    assert_eq!(entries, ["  hp = 9", "  coin1 = 1"]);
}

#[test]
fn every_stat_the_caps_and_what_is_suspended_are_shown() {
    let sandbox = Sandbox::with(&[("0.rsav", "valid/rsav/stuck.rsav")]);
    sandbox.ok(
        "set 0.rsav state/level_cap 50 state/damage_cap 999 state/stats/stat[8]/cap 30 \
         script/suspend/npcs true party/slot[0]/stats/stat[2]/max 15",
    );
    sandbox.ok("unset 0.rsav party/slot[0]/stats/stat[3]");
    let shown = sandbox.ok("show 0.rsav");
    assert_has(&shown, "\nSuspended   npcs, player\n");
    assert_has(&shown, "\nCaps        level 50, damage 999, Speed 30\n");
    assert_has(&shown, "\n  Stats     Atk 12/15 (base 12), Aim -, Def ");
    let json = &sandbox.json_lines(0, "show 0.rsav --format json")[0];
    assert_eq!(json["suspended"], json!(["npcs", "player"]));
    assert_eq!(
        json["caps"]["stats"],
        json!([{"id": 8, "name": "Speed", "cap": 30}])
    );
    assert_eq!(
        json["party"][0]["stats"][2],
        json!({"id": 2, "name": "Atk", "current": 12, "maximum": 15, "base": 12})
    );
}

#[test]
fn a_dump_goes_up_to_the_damage_and_past_it() {
    let sandbox = Sandbox::with(&[("1.dat", "invalid/tag/len-alpha.dat")]);
    assert_snapshot!(sandbox.expect(1, "dump 1.dat"));
}

#[test]
fn order_makes_no_difference() {
    let sandbox = Sandbox::with(&[("0.rsav", "valid/rsav/v7-fresh.rsav")]);
    sandbox.write("a.dat", "2 a\0\x0012 b\0\x002");
    sandbox.write("b.dat", "2 b\0\x0022 a\0\x001");
    sandbox.prints(0, "diff a.dat b.dat", "");
    sandbox.refuses("diff a.dat 0.rsav", "nothing in common");
}

#[test]
fn text_from_a_save_stays_text_in_every_output() {
    const HOSTILE: &str = r"\x1b]0;x\x07\x9b2J</script><img src=x>]]>&amp;";
    let sandbox = Sandbox::with(&[("g.saves/0.rsav", "valid/rsav/v7-slices.rsav")]);
    sandbox.ok(&format!(
        "set g.saves/0.rsav party/slot[0]/name '{HOSTILE}'"
    ));
    sandbox.ok(&format!(
        "set g.saves/0.rsav slices/sprite_layer/type '{HOSTILE}'"
    ));
    let lines = [
        "check _",
        "check _ --format json",
        "check _ --format junit",
        "show _",
        "show _ --format json",
        "dump _",
        "dump _ --html -",
        "diff _ _.bak",
        "diff _ _.bak --format json",
        "get _ party/slot[0]",
        "convert _ - --to json",
        "slots g.saves",
    ];
    for line in lines {
        let ran = sandbox.run(&line.replace(" _", " g.saves/0.rsav"));
        assert!(
            ran.out.contains("img src") && !ran.out.contains(|c: char| c.is_control() && c != '\n'),
            "{line}: {ran:?}"
        );
        let is_markup = line.contains("junit") || line.contains("html");
        assert!(!is_markup || !ran.out.contains("<img"), "{line}");
    }
}

#[test]
fn a_dump_of_values_changes_only_where_a_value_does() {
    let sandbox = Sandbox::with(&[("0.rsav", "valid/rsav/v7-fresh.rsav")]);
    let before = sandbox.ok("dump 0.rsav --values");
    sandbox.ok("set 0.rsav state/gold 70000");
    sandbox.ok("set 0.rsav tags/data[42] 1");
    let after = sandbox.ok("dump 0.rsav --values");
    let new_lines: Vec<_> = after
        .lines()
        .filter(|line| !before.contains(line))
        .collect();
    assert_same!(
        new_lines.join("\n"),
        "state/gold = 70000\ntags/data[42] = 1"
    );
}
