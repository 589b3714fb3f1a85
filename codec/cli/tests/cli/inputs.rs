//! What all commands that read a save have in common: streams, `--as`, `--slot`, names and failures.

use serde_json::json;

use crate::support::{GAME, LEGACY_JUNK, LEGACY_TWO_SLOTS, RSAV, SLOT, TAG, column};
use crate::{Sandbox, assert_has, assert_lacks};

const READERS: [&str; 9] = [
    "show SAVE --format json",
    "dump SAVE",
    "diff SAVE other",
    "diff other SAVE",
    "get SAVE state/gold",
    "globals import SAVE",
    "globals export new.rsav --from SAVE --dry-run",
    "convert SAVE - --to json",
    "repair SAVE -",
];

#[test]
fn a_save_reads_the_same_from_standard_input_as_from_its_file() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV), ("other", RSAV)]);
    for command in READERS {
        let expected = sandbox.expect(0, &command.replace("SAVE", "0.rsav"));
        let ran = sandbox.run_reading("0.rsav", &command.replace("SAVE", "-"));
        assert!(ran.code == 0 && ran.out == expected, "{command}: {ran:?}");
    }
    sandbox.ok("convert 0.rsav 0.json --to json");
    let ran = sandbox.run_reading("0.json", "convert - 1.rsav --to native");
    assert_eq!(ran.code, 0, "{ran:?}");
    sandbox.prints(0, "diff 0.rsav 1.rsav", "");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_read_under_each_of_its_names() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV)]);
    for stream in ["-", "/dev/stdin", "/dev/fd/3 3<&0 </dev/null"] {
        for (command, expected) in [
            ("get SAVE state/gold", "54321"),
            ("check SAVE --format json", r#""rsav","status":"ok""#),
        ] {
            let script = format!("cat 0.rsav | \"$0\" {}", command.replace("SAVE", stream));
            let mut shell = sandbox.command("sh");
            shell.args(["-c", &script, crate::PROGRAM]);
            let ran = crate::Ran::from(shell.output().unwrap());
            assert!(ran.out.contains(expected), "{script}: {ran:?}");
        }
    }
}

#[test]
fn a_format_that_is_named_holds_for_a_stream_too() {
    // Only its name tells that this is a legacy file.
    let sandbox = Sandbox::with(&[("bare", "valid/sav/v0-globals_only.sav")]);
    let ran = sandbox.run_reading("bare", "globals import - 100 --as sav");
    assert_eq!((ran.code, &*ran.out), (0, "-7\n"), "{ran:?}");
    let ran = sandbox.run_reading("bare", "globals import - 100");
    assert!(ran.code == 1 && ran.err.contains("error: -: "), "{ran:?}");
    let ran = sandbox.run_reading("bare", "show - --as slot");
    assert!(ran.code == 2 && ran.err.contains("not a slot"), "{ran:?}");

    sandbox.prints(0, "globals import bare 100 --as sav", "-7");
    sandbox.prints(0, "diff bare bare --as sav", "");
    sandbox.ok("convert bare out --to rsav --as sav");
    sandbox.prints(0, "globals import out/0.rsav 100", "-7");
}

#[test]
fn an_input_that_fails_is_named_once_and_gives_the_exit_code_of_its_cause() {
    let sandbox = Sandbox::with(&[("other", RSAV)]);
    sandbox.write("diary", "Dear diary");
    sandbox.write_too_large("huge.rsav");
    let editors = [
        "set SAVE state/gold 1",
        "set SAVE state/gold 1 --dry-run",
        "unset SAVE state/gold",
    ];
    for command in READERS.iter().chain(&editors) {
        for (save, code) in [("absent.rsav", 2), ("diary", 1), ("huge.rsav", 1)] {
            let ran = sandbox.exits(code, &command.replace("SAVE", save));
            assert!(ran.err.starts_with(&format!("error: {save}")), "{ran:?}");
            assert_lacks(&ran.err, &format!("{save}: {save}"));
            // Only damage comes with its rule's advice.
            assert_eq!(ran.err.contains("\nnote: "), save == "diary", "{ran:?}");
            assert_eq!(ran.out, "", "{command}");
        }
    }
    assert_eq!(sandbox.names_in(""), ["diary", "huge.rsav", "other"]);
}

#[test]
fn a_refusal_names_the_save_and_the_option_that_gets_past_it() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", RSAV),
        ("game.sav", LEGACY_TWO_SLOTS),
        ("1.dat", TAG),
    ]);
    for (line, save, remedy) in [
        ("get game.sav state/gold", "game.sav", "with --slot N"),
        ("set game.sav state/gold 1", "game.sav", "with --slot N"),
        ("globals export 1 --from game.sav", "game.sav", "--slot N"),
        ("show 0.rsav --slot 0", "0.rsav", "leave out --slot"),
        ("globals import 0.rsav lives", "0.rsav", "--game or --names"),
        ("globals export 0.rsav x=1", "0.rsav", "--game or --names"),
    ] {
        let said = sandbox.exits(2, line).err;
        assert!(said.starts_with(&format!("error: {save}: ")), "{said}");
        assert_has(&said, remedy);
    }
    assert_lacks(&sandbox.exits(2, "globals import 1.dat").err, "--");
}

#[test]
fn the_slot_that_is_picked_is_the_one_that_is_read() {
    let sandbox = Sandbox::with(&[("game.sav", LEGACY_TWO_SLOTS)]);
    let shown = &sandbox.json_lines(0, "show game.sav --slot 2 --format json")[0];
    let slots = shown["slots"].as_array().unwrap().iter();
    let slots: Vec<_> = slots.map(|one| [&one["slot"], &one["gold"]]).collect();
    assert_eq!(json!(slots), json!([[2, 333]]));

    sandbox.ok("set game.sav state/gold 5 --slot 2");
    sandbox.prints(0, "diff game.sav.bak game.sav --slot 0", "");
    let changes = sandbox.json_lines(1, "diff game.sav.bak game.sav --slot 2 --format json");
    assert_eq!(
        changes,
        [json!({"path": "state/gold", "old": 333, "new": 5})]
    );
}

#[test]
fn junk_around_a_slots_globals_gets_a_warning_for_each_save_that_has_it() {
    let sandbox = Sandbox::with(&[
        ("junk.sav", LEGACY_JUNK),
        ("game.sav", LEGACY_TWO_SLOTS),
        ("0.rsav", RSAV),
    ]);
    for (command, warnings) in [
        ("diff junk.sav 0.rsav", 1),
        ("diff 0.rsav junk.sav", 1),
        ("diff game.sav 0.rsav", 0),
        ("globals export 1 --from junk.sav", 1),
        ("globals export 2 --from game.sav", 0),
        ("show game.sav", 0),
    ] {
        let ran = sandbox.run(&format!("{command} --slot 2"));
        assert_ne!(ran.code, 2, "{command}: {ran:?}");
        let found = ran.err.matches("warning: slot 2 holds no saved game");
        assert_eq!(found.count(), warnings, "{command}: {ran:?}");
    }
}

#[test]
fn later_files_of_names_go_over_earlier_ones_and_all_over_the_game() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV), ("game.rpg", GAME)]);
    let constants = |lines| format!("define constant, begin\n{lines}\nend\n");
    sandbox.write("a.hsi", constants("1,item:First\n2,item:First"));
    sandbox.write("b.hsi", constants("2,item:Second"));
    let line = "show 0.rsav --names a.hsi --names b.hsi --game game.rpg --format json";
    let shown = &sandbox.json_lines(0, line)[0];
    let equipment = shown["party"][0]["equipment"].as_array().unwrap();
    assert_eq!(
        column(&equipment[..3], "name"),
        ["First", "Second", "Item3"]
    );
    assert_has(
        &sandbox.quietly("dump 0.rsav --html - --names b.hsi"),
        "Second",
    );
}

#[test]
fn a_game_or_a_file_of_names_that_is_of_no_use_is_refused() {
    let sandbox = Sandbox::with(&[("0.rsav", RSAV), ("good.hss", "games/one-global.hss")]);
    sandbox.write("empty.hss", "# nothing\n");
    for command in [
        "check 0.rsav",
        "show 0.rsav",
        "dump 0.rsav --html page",
        "diff 0.rsav 0.rsav",
        "convert 0.rsav out --to slot",
        "globals import 0.rsav",
        "globals export 0.rsav 1=5",
    ] {
        for (options, reason) in [
            ("--names good.hss --names empty.hss", "empty.hss: found no"),
            ("--names absent.hss", "absent.hss"),
            ("--game empty.hss", "empty.hss: "),
        ] {
            sandbox.refuses_up_front(&format!("{command} {options}"), reason);
        }
    }
}

#[test]
fn names_get_a_note_only_if_they_are_given_for_a_save_without_ids() {
    let sandbox = Sandbox::with(&[
        ("0", SLOT),
        ("1.dat", TAG),
        ("names.hss", "games/one-global.hss"),
    ]);
    for command in ["show SAVE", "dump SAVE", "diff SAVE SAVE"] {
        let [tag, slot] = ["1.dat", "0"].map(|save| command.replace("SAVE", save));
        sandbox.notes(&format!("{tag} --names names.hss"), "do nothing");
        sandbox.quietly(&tag);
        sandbox.quietly(&format!("{slot} --names names.hss"));
    }
}
