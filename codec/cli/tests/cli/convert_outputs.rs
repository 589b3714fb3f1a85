//! What `convert` writes for a whole legacy file and for map state, and that a refusal of any one
//! output leaves nothing written.

use std::fs;

use savecheck_difference::assert_same;

use crate::support::{
    FULL_SLOT, GAME, LEGACY, LEGACY_DAMAGED, LEGACY_LEFTOVERS, LEGACY_RIDING, LEGACY_TWO_SLOTS,
    RSAV, SLOT,
};
use crate::{Sandbox, assert_has, assert_lacks, files_under};

const MAP_FILES: [&str; 7] = [
    "map0_l.reld.tmp",
    "map0_map.tmp",
    "map0_n.tmp",
    "map0_p.tmp",
    "map0_t.tmp",
    "map0_z.tmp",
    "state3_p.tmp",
];

#[test]
fn each_slot_of_a_legacy_file_is_converted_as_it_would_be_alone() {
    let sandbox = Sandbox::with(&[("game.sav", LEGACY_TWO_SLOTS), ("game.rpg", GAME)]);
    for (to, extension, options) in [
        ("rsav", ".rsav", ""),
        ("slot", "", "--game game.rpg --game-version 5"),
    ] {
        let said = sandbox.quietly(&format!("convert game.sav {to}/all --to {to} {options}"));
        let names = [0, 2].map(|slot| format!("{slot}{extension}"));
        assert_eq!(sandbox.names_in(&format!("{to}/all")), names);
        assert_eq!(said.matches("left behind: gen_0").count(), 2, "{said}");
        for (slot, name) in [0, 2].iter().zip(&names) {
            assert_has(&said, &format!("Wrote {to}/all/{name}."));
            sandbox.quietly(&format!(
                "convert game.sav {name} --to {to} --slot {slot} {options}"
            ));
            assert_same!(
                files_under(&sandbox.path(&format!("{to}/all/{name}"))),
                files_under(&sandbox.path(name))
            );
        }
        sandbox.prints(0, &format!("get 2{extension} state/gold"), "333");
    }
}

#[test]
fn a_folder_of_results_needs_force_unless_it_is_empty() {
    let sandbox = Sandbox::with(&[("game.sav", LEGACY_TWO_SLOTS)]);
    fs::create_dir(sandbox.path("empty.rsav")).unwrap();
    sandbox.ok("convert game.sav empty.rsav --to rsav");
    assert_eq!(sandbox.names_in("empty.rsav"), ["0.rsav", "2.rsav"]);

    sandbox.write("out/1.rsav", "mine");
    sandbox.refuses_up_front("convert game.sav out --to rsav", "--force");
    sandbox.write("out/2.rsav", "old");
    sandbox.ok("convert game.sav out --to rsav --force");
    assert_eq!(sandbox.names_in("out"), ["0.rsav", "1.rsav", "2.rsav"]);
    assert_same!(sandbox.read("out/1.rsav"), *b"mine");
    sandbox.prints(0, "get out/2.rsav state/gold", "333");
}

#[test]
fn what_cannot_be_a_folder_of_results_is_refused_even_with_force() {
    let sandbox = Sandbox::with(&[("game.sav", LEGACY), ("slot", SLOT), ("0.rsav", RSAV)]);
    sandbox.write("temp/map0_map.tmp", 1_i32.to_le_bytes());
    sandbox.write("file", "mine");
    for (arguments, reason) in [
        ("- --to rsav", "standard output"),
        ("out --to rsav --map-state maps", "map state belongs"),
        ("out --to slot --map-state temp", "map state belongs"),
        ("new.sav --to slot", "named as one save"),
        ("0.rsav --to rsav", "named as one save"),
        ("slot --to slot", "is a slot"),
        ("slot --to rsav", "is a slot"),
        ("file --to rsav", "file"),
    ] {
        sandbox.refuses_up_front(&format!("convert game.sav {arguments} --force"), reason);
    }
}

#[test]
fn a_refusal_of_the_last_slots_output_leaves_the_first_unwritten() {
    let sandbox = Sandbox::with(&[
        ("game.sav", LEGACY_TWO_SLOTS),
        ("own/2.rsav", LEGACY_TWO_SLOTS),
        ("game/2.rsav", GAME),
    ]);
    sandbox.write("folders/2.rsav/photo.png", "mine");
    sandbox.write("folders/2/photo.png", "mine");
    sandbox.write("files/2", "mine");
    for (arguments, reason) in [
        ("game.sav folders --to rsav", "is a folder"),
        ("game.sav folders --to slot", "not a slot"),
        ("game.sav files --to slot", "is a file"),
        ("own/2.rsav own --to rsav --as sav", "is the input"),
        ("game.sav game --to rsav --game game/2.rsav", "is the input"),
    ] {
        sandbox.refuses_up_front(&format!("convert {arguments} --force"), reason);
    }
}

#[test]
fn a_vehicle_in_any_slot_needs_its_id_before_any_slot_is_written() {
    let sandbox = Sandbox::with(&[("game.rpg", GAME)]);
    sandbox.write_legacy("game.sav", &[LEGACY, LEGACY_RIDING, LEGACY]);
    sandbox.refuses_up_front("convert game.sav out --to rsav", "game.sav: slot 1");
    sandbox.quietly("convert game.sav given --to rsav --vehicle 3");
    sandbox.prints(0, "get given/1.rsav vehicle/id", "3");
    sandbox.quietly("convert game.sav found --to rsav --game game.rpg");
    sandbox.prints(0, "get found/1.rsav vehicle/id", "1");
}

#[test]
fn a_damaged_slot_gives_exit_code_1_and_leftovers_do_not() {
    let cases: &[(&[&str], i32, &[&str], &str)] = &[
        (&[LEGACY_DAMAGED, LEGACY], 1, &["1.rsav"], "skipped slot 0"),
        (&[LEGACY, LEGACY_DAMAGED], 1, &["0.rsav"], "skipped slot 1"),
        (&[LEGACY_DAMAGED], 1, &[], "skipped slot 0"),
        (&[LEGACY, LEGACY_LEFTOVERS], 0, &["0.rsav"], "`--slot 1`"),
        (&[LEGACY_LEFTOVERS], 2, &[], "no slot holds a save"),
        (&[], 2, &[], "no slot holds a save"),
    ];
    for &(slots, code, written, message) in cases {
        let sandbox = Sandbox::with(&[]);
        sandbox.write_legacy("game.sav", slots);
        let ran = sandbox.exits(code, "convert game.sav out --to rsav");
        assert_has(&ran.err, message);
        if written.is_empty() {
            assert_eq!(sandbox.names_in(""), ["game.sav"]);
        } else {
            assert_eq!(sandbox.names_in("out"), written);
        }
    }
}

#[test]
fn any_map_state_file_that_exists_stops_the_whole_conversion_unless_forced() {
    for name in [MAP_FILES[1], MAP_FILES[4], MAP_FILES[6]] {
        let sandbox = Sandbox::with(&[("0", FULL_SLOT)]);
        let taken = format!("temp/{name}");
        sandbox.write(&taken, "mine");
        let line = "convert 0 0.rsav --to rsav --map-state temp";
        sandbox.refuses_up_front(line, &format!("{name} already exists"));
        sandbox.ok(&format!("{line} --force"));
        assert_eq!(sandbox.names_in("temp"), MAP_FILES);
        assert_ne!(sandbox.read(&taken), b"mine");
    }
}

#[test]
fn a_refused_conversion_makes_no_folder_for_map_state_and_a_refused_folder_no_save() {
    let sandbox = Sandbox::with(&[
        ("0", FULL_SLOT),
        ("plain", SLOT),
        ("taken.rsav", RSAV),
        ("game/state3_p.tmp", GAME),
    ]);
    for (arguments, reason) in [
        ("0 taken.rsav --map-state temp", "already exists"),
        ("plain 0.rsav --map-state temp", "holds no map state"),
        ("0 0.rsav --map-state taken.rsav --force", "taken.rsav"),
        (
            "0 0.rsav --map-state game --game game/state3_p.tmp --force",
            "is the input",
        ),
    ] {
        sandbox.refuses_up_front(&format!("convert {arguments} --to rsav"), reason);
    }
}

#[test]
fn map_state_is_either_written_and_announced_or_listed_as_left_behind() {
    let sandbox = Sandbox::with(&[("0", FULL_SLOT)]);
    let said = sandbox.quietly("convert 0 a.rsav --to rsav");
    assert_has(&said, "left behind: map0_t.bin");

    let said = sandbox.quietly("convert 0 b.rsav --to rsav --map-state new/temp");
    assert_lacks(&said, "map0_t.bin");
    assert_eq!(sandbox.names_in("new/temp"), MAP_FILES);
    for name in MAP_FILES {
        assert_has(&said, &format!("Wrote new/temp/{name}."));
    }

    let (save, _) = sandbox.raw_output("convert 0 - --to rsav --map-state piped");
    assert_same!(save, sandbox.read("a.rsav"));
    assert_same!(
        files_under(&sandbox.path("piped")),
        files_under(&sandbox.path("new/temp"))
    );
}

#[test]
fn only_map_state_files_are_taken_from_a_folder_and_there_must_be_one() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV)]);
    let line = "convert 0.rsav 0 --to slot --map-state temp";
    sandbox.refuses_up_front(line, "temp: ");
    sandbox.write("temp/a.txt", "mine");
    sandbox.write("temp/z.tmp", "mine");
    sandbox.refuses_up_front(line, "has no map-state file");
    sandbox.write("temp/map2_map.tmp", 40_000_i32.to_le_bytes());
    sandbox.refuses_up_front(line, "map2_map.tmp: ");

    sandbox.write("temp/map2_map.tmp", 5_i32.to_le_bytes());
    sandbox.quietly(line);
    assert_same!(sandbox.read("0/map2_m.bin"), 5_i16.to_le_bytes());
}

#[cfg(unix)]
#[test]
fn a_map_state_file_that_is_read_is_not_replaced_as_a_lump() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV), ("0", FULL_SLOT)]);
    sandbox.ok("convert 0 1.rsav --to rsav --map-state temp");
    fs::remove_file(sandbox.path("0/map0_t.bin")).unwrap();
    fs::hard_link(
        sandbox.path("temp/map0_t.tmp"),
        sandbox.path("0/map0_t.bin"),
    )
    .unwrap();
    sandbox.refuses_up_front(
        "convert 0.rsav 0 --to slot --map-state temp --force",
        "is the input",
    );
}

#[test]
fn a_save_never_shares_its_place_with_its_map_state() {
    let sandbox = Sandbox::with(&[("slot", "valid/slot/every-lump")]);
    let convert = |output| format!("convert slot {output} --to rsav --map-state t --force");
    sandbox.refuses(&convert("t/map0_t.tmp"), "where the map state goes");
    sandbox.refuses(&convert("./t"), "where the map state goes");
    sandbox.refuses(&convert("missing/0.rsav"), "does not exist");
    assert!(!sandbox.path("t").exists());
    sandbox.ok(&convert("t/0.rsav"));
}
