//! Where `slots` looks, for each thing that it may be given.

use savecheck_codec::Value;
use savecheck_codec::reload::Tree;

use crate::support::{CUT_RSAV, GAME, LEGACY, RSAV, column, game_with_lump};
use crate::{Sandbox, assert_has, sample};

/// Each row's path from the sandbox on, with a `*` after those that are loaded.
#[track_caller]
fn listed(sandbox: &Sandbox, game: &str) -> Vec<String> {
    let home = sandbox.path("").display().to_string();
    let rows = sandbox.json_lines(0, &format!("slots {game} --format json"));
    let describe = |row: &serde_json::Value| {
        let mark = if row["loaded"] == true { "*" } else { "" };
        row["path"].as_str().unwrap().replace(&home, "") + mark
    };
    rows.iter().map(describe).collect()
}

/// The sample game, with a lump added that gives it a `savename`.
fn game_that_saves_as(name: &str) -> Vec<u8> {
    let mut tree = Tree::new("general_data");
    let options = tree.append(tree.root().id(), "saved_games", Value::Null);
    tree.append(options, "savename", name.as_bytes());
    game_with_lump("GENERAL.RELD", &tree.encode().unwrap())
}

/// Writes the sample game's lumps into a folder.
fn unpack_game(sandbox: &Sandbox, folder: &str) {
    let game = sample(GAME);
    let mut rest = &game[..];
    while let Some(end) = rest.iter().position(|&byte| byte == 0) {
        let name = str::from_utf8(&rest[..end]).unwrap().to_lowercase();
        let length = u32::from_le_bytes([3, 4, 1, 2].map(|place| rest[end + place]));
        let (lump, after) = rest[end + 5..].split_at(length as usize);
        sandbox.write(&format!("{folder}/{name}"), lump);
        rest = after;
    }
}

#[test]
fn a_game_its_folder_and_its_legacy_file_lead_to_the_same_saves() {
    let sandbox = Sandbox::with(&[
        ("g/demo.RPG", GAME),
        ("g/demo.sav", LEGACY),
        ("g/Demo.saves/1.rsav", RSAV),
        (".ohrrpgce/demo/saves/2.rsav", RSAV),
    ]);
    let expected = [
        "g/demo.sav*",
        "g/Demo.saves/1.rsav*",
        ".ohrrpgce/demo/saves/2.rsav",
    ];
    for game in ["g", "g/demo.RPG", "g/demo.sav"] {
        assert_eq!(listed(&sandbox, game), expected, "{game}");
    }
    assert_eq!(listed(&sandbox, "g/Demo.saves"), ["g/Demo.saves/1.rsav*"]);
    assert_eq!(listed(&sandbox, "demo"), [".ohrrpgce/demo/saves/2.rsav*"]);
}

#[test]
fn an_unpacked_game_is_a_game_and_not_a_folder_of_saves() {
    let sandbox = Sandbox::with(&[("g/demo.saves/0.rsav", RSAV), ("g/old.sav", LEGACY)]);
    unpack_game(&sandbox, "g/demo.rpgdir");
    assert_eq!(listed(&sandbox, "g/demo.rpgdir"), ["g/demo.saves/0.rsav*"]);
    assert_eq!(listed(&sandbox, "g"), ["g/demo.saves/0.rsav*", "g/old.sav"]);
}

#[test]
fn a_game_with_a_savename_loads_from_there_and_not_from_under_its_files_name() {
    let sandbox = Sandbox::with(&[
        ("g/demo.saves/0.rsav", RSAV),
        ("g/demo.sav", LEGACY),
        ("g/series.saves/1.rsav", RSAV),
    ]);
    sandbox.write("g/demo.rpg", game_that_saves_as("series"));
    let expected = [
        "g/series.saves/1.rsav*",
        "g/demo.saves/0.rsav",
        "g/demo.sav",
    ];
    assert_eq!(listed(&sandbox, "g/demo.rpg"), expected);

    // A second game that shares the saves does not list them again.
    sandbox.write("g/sequel.rpg", game_that_saves_as("Series"));
    assert_eq!(listed(&sandbox, "g"), expected);
    let rows = sandbox.json_lines(0, "slots g --format json");
    assert_eq!(
        column(&rows[1..], "note"),
        ["no game here keeps its saves under this name, so none loads it"; 2]
    );
}

#[test]
fn each_game_in_a_folder_has_its_own_saves_and_hides_none_of_anothers() {
    let sandbox = Sandbox::with(&[
        ("g/a.rpg", GAME),
        ("g/a.saves/0.rsav", RSAV),
        ("g/a.saves/5.rsav", RSAV),
        ("g/b.rpg", GAME),
        ("g/b.sav", LEGACY),
    ]);
    let expected = ["g/a.saves/0.rsav*", "g/a.saves/5.rsav*", "g/b.sav*"];
    assert_eq!(listed(&sandbox, "g"), expected);
    assert_eq!(listed(&sandbox, "g/b.rpg"), expected[2..]);

    // With no game there at all, nothing says that these names are stale.
    for game in ["g/a.rpg", "g/b.rpg"] {
        std::fs::remove_file(sandbox.path(game)).unwrap();
    }
    assert_eq!(listed(&sandbox, "g"), expected);
}

#[test]
fn only_a_bare_name_is_looked_up_in_the_settings() {
    let sandbox = Sandbox::with(&[
        (".ohrrpgce/demo/saves/0.rsav", RSAV),
        (".ohrrpgce/demo 1.5/saves/1.rsav", RSAV),
    ]);
    assert_eq!(
        listed(&sandbox, "'demo 1.5'"),
        [".ohrrpgce/demo 1.5/saves/1.rsav*"]
    );
    for game in ["demo.rpg", "demo.RPGDIR", "g/demo", "./demo"] {
        sandbox.refuses(&format!("slots {game}"), "does not exist");
    }
}

#[test]
fn a_game_that_cannot_be_read_is_refused() {
    let sandbox = Sandbox::with(&[("g/demo.saves/0.rsav", RSAV)]);
    sandbox.write("g/demo.rpg", "not a game");
    for game in ["g", "g/demo.rpg"] {
        sandbox.refuses(&format!("slots {game}"), "g/demo.rpg: ");
    }
}

#[test]
fn if_there_is_no_save_the_places_that_were_searched_are_named() {
    let sandbox = Sandbox::with(&[("g/demo.rpg", GAME)]);
    // A file where a folder would be is as good as no folder.
    sandbox.write("g/demo.saves", "");
    let ran = sandbox.exits(2, "slots g --format json");
    assert_eq!((ran.err.lines().count(), &*ran.out), (1, ""), "{ran:?}");
    assert_has(&ran.err, "found no save of g in g/demo.saves, ");
    assert_has(&ran.err, ".ohrrpgce/demo/saves, g\n");
}

#[test]
fn what_cannot_be_read_gives_exit_code_2_and_the_rest_is_listed() {
    let sandbox = Sandbox::with(&[
        ("g/demo.rpg", GAME),
        ("g/demo.sav", LEGACY),
        ("g/demo.saves/1.rsav", CUT_RSAV),
        (".ohrrpgce/demo/saves/2.rsav", RSAV),
    ]);
    let cases: [(&str, &[&str]); 2] = [
        (".ohrrpgce/demo/saves", &["0", "1"]),
        ("g/demo.sav", &["1", "2", "-"]),
    ];
    for (closed, slots) in cases {
        sandbox.set_mode(closed, 0o000);
        let ran = sandbox.run_without_privileges("slots g --format json");
        sandbox.set_mode(closed, 0o755);
        assert_eq!(ran.code, 2, "{ran:?}");
        assert_eq!(column(&ran.json(), "slot"), slots);
        let reason = format!("{closed}: Permission denied");
        assert_has(&(ran.out + &ran.err), &reason);
    }
}
