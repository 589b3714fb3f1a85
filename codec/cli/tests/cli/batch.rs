//! `check` against a game, and its folded report on many saves.

use savecheck_codec::rsav::Save;
use savecheck_codec::{HeroId, ItemId};

use crate::snapshot::assert_snapshot;
use crate::{Sandbox, assert_has, assert_lacks, sample};

/// No game of the corpus has an item from this one on.
const GONE_ITEM: i32 = 900;

fn save_with_items(items: &[i32]) -> Vec<u8> {
    let mut save = Save::new(HeroId(0)).unwrap();
    save.hero_mut(0).unwrap().set_name("Ada").unwrap();
    for &item in items {
        save.add_item(ItemId(item), 1).unwrap();
    }
    save.encode().unwrap()
}

fn with_a_game() -> Sandbox {
    Sandbox::with(&[("game.rpg", "games/new.rpg")])
}

#[test]
fn a_finding_against_a_game_has_its_field_and_advice_and_no_bytes() {
    let sandbox = with_a_game();
    sandbox.write("0.rsav", save_with_items(&[GONE_ITEM]));
    let report = sandbox.ok("check 0.rsav --game game.rpg");
    assert_snapshot!(report);
}

#[test]
fn the_same_finding_is_given_once_with_the_saves_that_have_it() {
    let sandbox = with_a_game();
    for number in 0..12 {
        let items: &[i32] = match number {
            1 => &[],
            2 => &[0, GONE_ITEM],
            9 | 11 => &[GONE_ITEM + 1],
            _ => &[GONE_ITEM],
        };
        sandbox.write(&format!("saves/{number:02}.rsav"), save_with_items(items));
    }
    let cut = sample("invalid/rsav/trunc_mid_table.rsav");
    sandbox.write("saves/old/a.rsav", &cut);
    sandbox.write("saves/old/b.rsav", &cut);
    assert_snapshot!(sandbox.expect(1, "check saves --game game.rpg"));
}

#[test]
fn saves_are_not_named_where_all_have_the_finding() {
    let sandbox = Sandbox::with(&[
        ("a", "invalid/slot/changed-lump"),
        ("b", "invalid/slot/changed-lump"),
    ]);
    let report = sandbox.expect(1, "check a b");
    assert_has(&report, "--> all 2 saves, globals.bin, byte 48 (0x30)\n");
    // A save that cannot be read is not among them.
    let report = sandbox.expect(2, "check a b absent.rsav");
    assert_has(&report, "--> 2 saves, globals.bin, byte 48 (0x30): a, b\n");
}

#[test]
fn a_batch_tells_of_omitted_findings_and_of_incomplete_checks() {
    let sandbox = with_a_game();
    let many: Vec<_> = (GONE_ITEM..GONE_ITEM + 23).collect();
    sandbox.write("many.rsav", save_with_items(&many));
    for name in ["a.rsav", "b.rsav"] {
        sandbox.write(name, sample("invalid/rsav/trunc_mid_table.rsav"));
    }
    let report =
        sandbox.ok("check a.rsav b.rsav many.rsav --game game.rpg --allow reload/truncated");
    assert_has(&report, "--> many.rsav\n     | and 3 more\n");
    assert_has(&report, "warning: a.rsav, b.rsav are not fully checked");
    assert_has(&report, "      1        23  warning[game/missing-item]");
}

#[test]
fn a_batch_of_sound_saves_gives_one_line() {
    let sandbox = Sandbox::with(&[
        ("a.rsav", "valid/rsav/v7-fresh.rsav"),
        ("b.rsav", "valid/rsav/stuck.rsav"),
    ]);
    let closing = "Checked 2 saves: 2 ok; --notes shows 3 notes.";
    sandbox.prints(0, "check a.rsav b.rsav", closing);
    let with_notes = sandbox.ok("check a.rsav b.rsav --notes");
    assert_has(&with_notes, "      1         1  note[rsav/party-dead]");
    assert_lacks(&with_notes, "help:");
}
