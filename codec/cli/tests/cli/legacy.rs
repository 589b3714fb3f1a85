//! Legacy files: the quirks of old releases, and values that today's engine does not survive.

use savecheck_difference::assert_same;

use crate::{Sandbox, assert_has, assert_lacks, sample};

const FRESH: &str = "valid/sav/ypsiliform-fresh.sav";
const SLOT_BYTES: usize = 60_000;
const CAMERA_MODE: usize = 79;
const CAMERA_ARG: usize = 80;

/// A sample as `game.sav`, after some of its words are replaced.
fn with_words(path: &str, words: &[(usize, i16)]) -> Sandbox {
    let mut bytes = sample(path);
    for &(word, value) in words {
        bytes[2 * word..2 * word + 2].copy_from_slice(&value.to_le_bytes());
    }
    with_bytes(&bytes)
}

fn with_bytes(bytes: &[u8]) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("game.sav", bytes);
    sandbox
}

/// The rule of each finding in `game.sav`, with a space between them.
fn broken_rules(sandbox: &Sandbox) -> String {
    let report = sandbox.run("check game.sav --format json").out;
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let findings = report["findings"].as_array().unwrap().iter();
    let rules: Vec<_> = findings
        .map(|each| each["rule"].as_str().unwrap())
        .collect();
    rules.join(" ")
}

#[test]
fn a_value_is_judged_by_what_the_engine_does_with_it() {
    const SECOND_HERO: usize = 2764;
    const ARMOUR: usize = 14596;
    const FIRST_COUNT: usize = 14801;
    const MARKER: usize = 11956;
    const FIRST_8_BIT_SLOT: usize = 11959;
    const PICS_MAGIC: usize = 21060;
    const PICTURE: usize = 21061;
    const PALETTE: usize = 21062;
    const DEFAULT_WEAPON: usize = 21063;
    let cases: &[(&[(usize, i16)], &str)] = &[
        (&[(CAMERA_ARG, 3)], ""),
        (&[(CAMERA_ARG, 4)], "sav/camera-hero"),
        (&[(CAMERA_MODE, 1), (CAMERA_ARG, -1)], ""),
        (&[(CAMERA_MODE, 5)], "sav/unusual-value"),
        (&[(SECOND_HERO, -1)], "sav/negative-id"),
        (&[(ARMOUR, -1)], "sav/negative-id"),
        (&[(DEFAULT_WEAPON, -1)], "sav/negative-id"),
        (&[(PICTURE, -1), (PALETTE, 0)], "sav/negative-id"),
        (&[(PICTURE, -1), (PALETTE, -1)], "sav/out-of-range"),
        (&[(PICTURE, -1), (PALETTE, -1), (PICS_MAGIC, 0)], ""),
        (&[(FIRST_COUNT, -1)], "sav/unusual-value"),
        (&[(MARKER, 0), (FIRST_8_BIT_SLOT, 0x7F01)], ""),
        (
            &[(MARKER, 0), (FIRST_8_BIT_SLOT, -0x7FFF)],
            "sav/unusual-value",
        ),
    ];
    for (words, rules) in cases {
        let sandbox = with_words(FRESH, words);
        assert_eq!(broken_rules(&sandbox), *rules, "{words:?}");
        if sandbox.run("check game.sav").code == 0 {
            sandbox.ok("convert game.sav 0.rsav --to rsav --slot 0");
        }
    }
}

#[test]
fn a_condemned_value_can_be_read_and_mended_by_either_path() {
    for path in ["state/camera/arg1", "slot[0]/camera_args[0]"] {
        let sandbox = with_words("invalid/sav/camera-arg1.sav", &[]);
        sandbox.prints(0, &format!("get game.sav {path}"), "-1");
        sandbox.ok(&format!("set game.sav {path} 0"));
        assert_same!(sandbox.read("game.sav"), sample(FRESH));
        sandbox.refuses(&format!("set game.sav {path} 4"), "sav/camera-hero");
    }
}

#[test]
fn a_negative_weapon_is_left_behind_or_mended() {
    const WEAPON: &str = "party/slot[0]/equipment/equip[0]/item";
    let sandbox = with_words("invalid/sav/negative-weapon.sav", &[]);
    let said = sandbox.run("convert game.sav 0.rsav --to rsav --slot 0");
    assert_has(&(said.out + &said.err), "equipment");
    sandbox.prints(0, &format!("get 0.rsav {WEAPON}"), "-1");
    sandbox.ok(&format!("set game.sav {WEAPON} 0"));
    assert_same!(sandbox.read("game.sav"), sample(FRESH));
}

#[test]
fn repair_renumbers_the_hero_whom_the_camera_follows() {
    let sandbox = with_words(FRESH, &[(CAMERA_ARG, 10)]);
    sandbox.ok("repair game.sav new.sav");
    sandbox.prints(0, "get new.sav state/camera/arg1", "2");
    with_words(FRESH, &[(CAMERA_ARG, 20)]).refuses("repair game.sav new.sav", "savecheck set");
}

#[test]
fn repair_keeps_inventory_slots_198_and_199() {
    let sandbox = with_words("invalid/sav/hasta-la-qb-overfull.sav", &[]);
    let before = sandbox.ok("get game.sav inventory/slots");
    assert_has(&before, "slot[199]/item");
    let said = sandbox.run("repair game.sav new.sav");
    assert_lacks(&(said.out + &said.err), "low 8 bits");
    sandbox.ok("check new.sav --deny warnings");
    sandbox.prints(0, "get new.sav inventory/slots", &before);
}

#[test]
fn globals_amid_junk_are_read_only_from_a_named_slot_and_with_a_warning() {
    const WARNING: &str = "warning: slot 2 holds no saved game";
    let sandbox = with_words("valid/sav/hasta-la-qb-exportonly.sav", &[]);
    sandbox.refuses("globals import game.sav 1", "no ");
    for line in [
        "globals import game.sav 1",
        "get game.sav script/globals/global[1]/int",
    ] {
        assert_eq!(sandbox.notes(&format!("{line} --slot 2"), WARNING), "-1\n");
    }
    sandbox.notes("show game.sav --slot 2", WARNING);
    sandbox.notes("convert game.sav 2.rsav --to rsav --slot 2", WARNING);
    sandbox.prints(0, "globals import 2.rsav 1", "-1");
}

#[test]
fn globals_are_imported_whatever_the_first_word_is() {
    let sandbox = with_words("valid/sav/ubersetzung-export.sav", &[(0, 7)]);
    let global = sandbox.notes("globals import game.sav 1 --slot 0", "warning: slot 0");
    assert_eq!(global, "-1\n");
}

#[test]
fn exported_globals_are_signed_only_where_the_file_shows_16_bits() {
    let early = sample("invalid/sav/hasta-la-qb-export.sav");
    let early_game = &early[..SLOT_BYTES];
    let export = &early[2 * SLOT_BYTES..];
    let empty = &[0; SLOT_BYTES][..];
    let later_game = &sample(FRESH)[..];
    let cases = [
        ([early_game, export, empty], "-1"),
        ([empty, export, &[]], "-1"),
        ([empty, export, empty], "65535"),
        ([later_game, export, &[]], "65535"),
        ([early_game, &export[..45_076], &[]], "65535"),
    ];
    for (index, (slots, value)) in cases.iter().enumerate() {
        let ran = with_bytes(&slots.concat()).run("globals import game.sav 1 --slot 1");
        assert_eq!(
            (ran.out.trim_end(), &*ran.err),
            (*value, ""),
            "case {index}"
        );
    }

    // A repair takes the early marker away, so it must write the sign down.
    let sandbox = with_bytes(&[early_game, export, empty].concat());
    sandbox.ok("repair game.sav new.sav");
    sandbox.prints(0, "globals import new.sav 1 --slot 1", "-1");
}

#[test]
fn a_footer_is_one_finding_and_no_slot() {
    let sandbox = with_words("invalid/sav/footer.sav", &[]);
    assert_eq!(broken_rules(&sandbox), "sav/footer");
    sandbox.prints(0, "get game.sav state/gold", "0");
    sandbox.ok("repair game.sav new.sav");
    assert_same!(sandbox.read("new.sav"), sample(FRESH));
}

#[test]
fn repair_says_of_a_file_of_zeros_only_that_it_is_one() {
    for len in [3, 4, SLOT_BYTES] {
        let ran = with_bytes(&vec![0; len]).run("repair game.sav new.sav");
        let said = ran.out + &ran.err;
        assert_has(&said, "sav/zeroed");
        assert_lacks(&said, "added");
    }
}
