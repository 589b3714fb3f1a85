use savecheck_difference::assert_same;

use crate::{Sandbox, assert_has, sample};

#[test]
fn rsav_goes_to_a_slot_and_back_to_the_same_bytes() {
    let sandbox = Sandbox::with(&[("0.rsav", "invalid/rsav/unknown-nodes.rsav")]);
    sandbox.ok("convert 0.rsav 0 --to slot");
    sandbox.ok("convert 0 back.rsav --to rsav");
    assert_same!(sandbox.read("back.rsav"), sandbox.read("0.rsav"));
    sandbox.prints(0, "diff 0.rsav 0", "");
}

#[test]
fn a_legacy_file_becomes_a_folder_and_its_junk_is_skipped() {
    let sandbox = Sandbox::with(&[]);
    let slots = [
        "valid/sav/deleted.sav",
        "invalid/sav/early-marker.sav",
        "invalid/sav/bad-number.sav",
        "valid/sav/v0-globals_only.sav",
    ];
    sandbox.write("game.sav", slots.map(sample).concat());
    let ran = sandbox.run("convert game.sav out --to rsav");
    assert!(
        ran.code == 1 && ran.err.contains("slot 0 is empty") && ran.err.contains("skipped slot 2"),
        "{ran:?}"
    );
    assert_eq!(std::fs::read_dir(sandbox.path("out")).unwrap().count(), 2);
    sandbox.prints(
        0,
        "get out/1.rsav inventory/slots",
        "inventory/slots/slot[0]/item = 4\ninventory/slots/slot[0]/num = 3",
    );
    assert_eq!(
        [
            sandbox.ok("globals import out/1.rsav 7"),
            sandbox.ok("globals import out/3.rsav 100")
        ],
        ["-1", "-7"]
    );
    sandbox.ok("check out --deny warnings");
    sandbox.notes("convert game.sav one --to slot --slot 0", "leftovers");
    sandbox.refuses(
        "convert game.sav nine --to slot --slot 9",
        "no save in slot 9",
    );
}

#[test]
fn a_vehicle_needs_its_id_to_become_rsav() {
    let sandbox = Sandbox::with(&[
        ("game.sav", "valid/sav/v0-vehicle.sav"),
        ("twin.rsav", "valid/rsav/v0-vehicle.rsav"),
        ("game.rpg", "games/old.rpg"),
    ]);
    sandbox.refuses("convert game.sav out --to rsav", "--vehicle ID");
    assert!(!sandbox.path("out").exists());
    sandbox.ok("convert game.sav 0 --to slot --slot 0");
    sandbox.refuses("convert 0 0.rsav --to rsav", "--vehicle ID");
    sandbox.ok("convert 0 0.rsav --to rsav --vehicle 0");
    for path in ["vehicle/id", "vehicle/state"] {
        assert_eq!(
            sandbox.ok(&format!("get 0.rsav {path}")),
            sandbox.ok(&format!("get twin.rsav {path}"))
        );
    }
    sandbox.ok("convert game.sav 1.rsav --to rsav --slot 0 --game game.rpg");
    sandbox.prints(0, "get 1.rsav vehicle/id", "1");
}

#[test]
fn nothing_is_replaced_without_force_and_no_other_folder_ever() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", "valid/rsav/v7-fresh.rsav"),
        ("slot", "valid/slot/from-a-newer-writer"),
    ]);
    sandbox.write("photos/me.png", "mine");
    sandbox.refuses("convert 0.rsav slot --to slot", "--force");
    sandbox.refuses("convert 0.rsav photos --to slot --force", "is a folder");
    sandbox.refuses("convert 0.rsav slot --to json --force", "is a folder");
    sandbox.refuses("convert 0.rsav ./0.rsav --to json --force", "is the input");
    sandbox.refuses(
        "convert slot slot/state.bin --to json --force",
        "is the input",
    );
    let left = sandbox.ok("convert slot out.rsav --to rsav");
    for what in ["weather.bin", "notes.txt", "fix bits"] {
        assert_has(&left, what);
    }
    sandbox.ok("convert 0.rsav slot --to slot --force");
    sandbox.prints(0, "diff 0.rsav slot", "");
    assert_same!(sandbox.read("slot/notes.txt"), *b"mine\n");
}

#[test]
fn map_state_goes_out_of_a_slot_and_in_again() {
    let sandbox = Sandbox::with(&[("0", "valid/slot/every-lump")]);
    sandbox.ok("convert 0 0.rsav --to rsav --map-state temp");
    assert_same!(
        sandbox.read("temp/map0_map.tmp"),
        [1, -2, 3, 300].map(i32::to_le_bytes).concat()
    );
    sandbox.ok("convert 0.rsav 1 --to slot --map-state temp");
    for lump in [
        "map0_m", "map0_l", "map0_n", "map0_t", "map0_p", "map0_z", "state3_p",
    ] {
        assert_same!(
            sandbox.read(&format!("1/{lump}.bin")),
            sandbox.read(&format!("0/{lump}.bin")),
            "{lump}.bin"
        );
    }
    sandbox.write("temp/map0_map.tmp", 40_000_i32.to_le_bytes());
    sandbox.refuses("convert 0.rsav 2 --to slot --map-state temp", "found 40000");
}

#[test]
fn json_imports_however_an_editor_has_saved_it() {
    let sandbox = Sandbox::with(&[("in.reld", "valid/reload/every-value.reld")]);
    let (exported, _) = sandbox.raw_output("convert in.reld - --to json");
    let text = String::from_utf8(exported).unwrap();
    // As jq would: keys sorted, and another layout.
    let pretty = format!(
        "{:#}",
        serde_json::from_str::<serde_json::Value>(&text).unwrap()
    );
    let utf16: Vec<_> = format!("\u{feff}{pretty}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for variant in [
        format!("\u{feff}{}\n\n", text.replace('\n', "\r\n")).into_bytes(),
        pretty.into_bytes(),
        utf16,
    ] {
        sandbox.write("in.json", variant);
        sandbox.ok("convert in.json out.reld --to native --force");
        assert_same!(sandbox.read("out.reld"), sandbox.read("in.reld"));
    }
}

#[test]
fn an_edit_in_json_is_taken_and_a_mistake_is_reported_with_its_line() {
    let sandbox = Sandbox::with(&[("0", "valid/slot/typical")]);
    let text = sandbox.ok("convert 0 - --to json");
    let gold = r#"{"path":"state/gold","int":54321}"#;
    let line = 1 + text.lines().position(|line| line.contains(gold)).unwrap();
    let mistakes = [
        r#"{"path":"state/gold","int":1.5}"#,
        r#"{"path":"state/gold" "int":1}"#,
        r#"{"path":"state/gold","itn":1}"#,
        r#"{"path":"state/gold","text":"x"}"#,
        r#"{"path":"party/gold","int":1}"#,
        r#"{"path":"state/gold","text":"€"}"#,
    ];
    for mistake in mistakes {
        sandbox.write("0.json", text.replace(gold, mistake));
        sandbox.refuses("convert 0.json 1 --to native", &format!("line {line}:"));
    }
    sandbox.write(
        "0.json",
        text.replace("\"savecheck\": 1", "\"savecheck\": 2"),
    );
    sandbox.refuses("convert 0.json 1 --to native", "found 2");
    sandbox.refuses("convert 0.json 1 --to slot", "--to native");
    sandbox.write("0.json", text.replace("54321", "95"));
    sandbox.ok("convert 0.json 1 --to native");
    sandbox.prints(1, "diff 0 1", "state/gold: 54321 -> 95\n");
}

#[test]
fn globals_are_exported_and_imported_as_the_engine_does() {
    let sandbox = Sandbox::with(&[
        ("0.rsav", "valid/rsav/v7-globals_only.rsav"),
        ("slot", "valid/slot/every-lump"),
        ("game.sav", "valid/sav/v0-globals_only.sav"),
    ]);
    sandbox.ok("globals export new.rsav 0=5 100=-7 4095=2147483647");
    assert_same!(sandbox.read("new.rsav"), sandbox.read("0.rsav"));
    sandbox.ok("globals export 0.rsav 60=1 --range 50-200");
    sandbox.prints(
        0,
        "globals import 0.rsav",
        "global 0 = 5\nglobal 60 = 1\nglobal 4095 = 2147483647",
    );
    sandbox.ok("globals export 3 --from game.sav --range 100");
    sandbox.prints(0, "globals import 3", "global 100 = -7");
    sandbox.prints(0, "globals import game.sav 0 --slot 5", "0");
    sandbox.refuses("globals export game.sav 1=1", "convert it");
    sandbox.refuses("globals export 3 1=4294967296", "32 bits");

    assert_eq!(
        [
            sandbox.ok("globals import slot 'Pet Name'"),
            sandbox.ok("globals import slot bosscount")
        ],
        ["Zoë", "42"]
    );
    assert_eq!(
        sandbox.json_lines(0, "globals import slot scores --format json")[0]["value"][2],
        "Zoë"
    );
    sandbox.ok("globals export slot 'pet name=3'");
    sandbox.prints(0, "globals import slot 8", "3");
}
