//! What earlier releases wrote is still read, and is still written the same way.

mod common;

use common::{bytes, path, read};
use savecheck_codec::slot::{Slot, Subject};
use savecheck_codec::{Data, GlobalId};
use savecheck_difference::{assert_same, assert_same_debug};
use savecheck_game::{Comparison, Game};
use savecheck_ops::{diff, json, state};
use walkdir::WalkDir;

const SLOTS: &str = "releases/0.1.0/slots";
const EXPORTS: &str = "releases/0.1.0/json";

fn slot(name: &str) -> Slot {
    state::read(&read(&format!("{SLOTS}/{name}")), None).expect(name)
}

fn game(name: &str) -> Game {
    Game::open(&path(&format!("games/{name}.rpg"))).expect(name)
}

#[test]
fn each_slot_has_no_error_and_encodes_to_the_same_bytes() {
    for name in common::list(SLOTS) {
        let contents = read(&format!("{SLOTS}/{name}"));
        contents.check().require_sound().expect(&name);
        let Data::Folder(files) = contents.data else {
            panic!("{name} is no folder");
        };
        let encoded = Slot::decode(&files).unwrap().encode().unwrap();
        assert_same!(encoded, files, "{name}");
    }
}

#[test]
fn each_slot_holds_what_it_was_made_from() {
    let with_game = slot("with-game");
    assert_same!(
        with_game.save.encode().unwrap(),
        bytes("valid/rsav/v7-typical.rsav")
    );
    assert_eq!(with_game.game_version, Some(3));
    assert_same_debug!(with_game.global_names, game("old").names().globals());
    assert!(with_game.global_names.is_some());

    let every_lump = state::read(&read("valid/slot/every-lump"), None).unwrap();
    assert_same_debug!(slot("with-map-state").maps, every_lump.maps);

    let from_legacy = common::as_rsav(&slot("from-legacy").save);
    let changes = diff::changes(&from_legacy, &read("valid/sav/v0-fresh.sav"), Some(0)).unwrap();
    // The writer's name holds its version.
    let is_writer = |change: &diff::Change<'_>| change.path.starts_with("game_client");
    let other = changes.iter().find(|change| !is_writer(change));
    assert_eq!(other.map(ToString::to_string), None, "from-legacy");

    let globals_only = slot("globals-only");
    let globals = [(GlobalId(1), -7), (GlobalId(50_000), i32::MAX)];
    assert_eq!(globals_only.save.globals(), globals.into());
    let names = globals_only.global_names.unwrap();
    assert_eq!(names.id_of("other"), Some(GlobalId(1)));
}

#[test]
fn fingerprints_match_their_game_and_not_its_update() {
    let old = game("old");
    let new = game("new");
    for name in ["with-game", "with-map-state"] {
        let slot = slot(name);
        let recorded = slot.manifest.fingerprints();
        assert!(!recorded.is_empty(), "{name}");
        let today = old.fingerprints().unwrap();
        assert_eq!(slot.changed_in(today), [], "{name}");
        let changed = slot.changed_in(new.fingerprints().unwrap());
        let has_changed = |subject| {
            changed
                .iter()
                .any(|one| (one.subject, one.id) == (subject, 0))
        };
        assert!(
            has_changed(Subject::Map) && has_changed(Subject::Hero),
            "{name}: {changed:?}"
        );
    }
}

#[test]
fn a_recorded_game_version_is_compared() {
    let contents = read(&format!("{SLOTS}/with-game"));
    let is_quiet = |version| {
        let comparison = Comparison {
            version: Some(version),
            ..Comparison::default()
        };
        common::check_against(&contents, &comparison).is_empty()
    };
    assert!(is_quiet(3));
    assert!(!is_quiet(4));
}

#[test]
fn each_export_imports_to_the_bytes_of_its_sample() {
    let folder = path(EXPORTS);
    let mut count = 0;
    for entry in WalkDir::new(&folder) {
        let entry = entry.unwrap();
        if entry.file_type().is_dir() {
            continue;
        }
        let relative = entry.path().strip_prefix(&folder).unwrap();
        let sample = relative.with_extension("");
        let sample = sample.to_str().unwrap();
        let imported = json::import(&std::fs::read(entry.path()).unwrap()).expect(sample);
        assert_same!(imported, read(sample), "{sample}");
        count += 1;
    }
    assert_eq!(count, 9);
}
