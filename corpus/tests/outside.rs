//! Other people's saves and games, which are not in the repository. Each test passes without a
//! check, and says so, where `../shared/samples/outside` does not exist.

mod common;

use std::collections::BTreeSet;

use common::{check_against, list, path, read, save};
use savecheck_codec::slot::{MapKey, MapState, Subject};
use savecheck_codec::{Contents, Entity, Severity, convert, sav};
use savecheck_game::{Comparison, Game, Names};
use savecheck_ops::state;
use savecheck_store::{GameProfile, Store};

const OUTSIDE: &str = "../../shared/samples/outside";

fn outside(relative: &str) -> String {
    format!("{OUTSIDE}/{relative}")
}

fn is_absent() -> bool {
    let absent = !path(OUTSIDE).is_dir();
    if absent {
        eprintln!("skipped: there are no outside samples");
    }
    absent
}

fn game(name: &str) -> Game {
    Game::open(&path(&outside(&format!("game/{name}.rpg")))).unwrap()
}

#[test]
fn every_save_and_document_has_no_error_and_comes_back_byte_for_byte() {
    if is_absent() {
        return;
    }
    for folder in ["rsav", "sav", "converted", "reload", "game"] {
        for name in list(&outside(folder))
            .iter()
            .filter(|name| folder != "game" || name.ends_with("sav"))
        {
            let contents = read(&outside(&format!("{folder}/{name}")));
            let findings = contents.check();
            let is_true_of_2000 =
                |id| folder == "sav" && ["sav/inventory-lost", "sav/version-2"].contains(&id);
            assert!(
                findings
                    .counts()
                    .all(|(rule, _)| rule.severity == Severity::Note || is_true_of_2000(rule.id)),
                "{name}"
            );
            savecheck_corpus::verify::round_trip(&contents, &findings).expect(name);
        }
    }
}

#[test]
fn the_saves_of_2000_keep_their_inventory_and_agree_with_the_engine() {
    if is_absent() {
        return;
    }
    for (file, commit, slots) in [
        ("wander_2000_d87e2ea", "d87e2ea03", 0..5),
        ("wander_2000_707e63e", "707e63e34", 0..1),
    ] {
        let contents = read(&outside(&format!("sav/{file}.sav")));
        let known = state::read(&contents, Some(1)).unwrap().save;
        let leader = known.party().next().unwrap();
        assert_eq!(
            (
                known.location().map.0,
                known.gold(),
                known.location().x,
                known.inventory().count()
            ),
            (5, 1081, 3020, 8)
        );
        assert_eq!(leader.name(), "Bob the Hamster");
        assert_eq!(leader.level(), 11);
        assert_eq!(leader.experience().earned, 190);
        assert_eq!(leader.experience().needed, 542);
        assert!(
            known
                .inventory()
                .eq(save(&outside("converted/d87e2ea03-wander-inv0-slot1.rsav")).inventory())
        );
        for slot in slots {
            let engine = save(&outside(&format!(
                "converted/{commit}-wander-slot{slot}.rsav"
            )));
            // Tag 50 is "own some carrots", which the engine clears once it has lost the inventory.
            let is_explained = |path: &str| path == "tags/data[50]";
            common::assert_agrees_with_engine(
                &state::read(&contents, Some(slot)).unwrap().save,
                &engine,
                is_explained,
            );
        }
    }
    let bytes = common::bytes(&outside("sav/test_2000_d87e2ea.sav"));
    let converted: Vec<_> = sav::slots(&bytes)
        .map(|slot| convert::from_legacy(slot).ok())
        .collect();
    let [None, None, None, None, Some(version_2)] = &converted[..] else {
        panic!()
    };
    assert_eq!(
        (
            version_2.save.globals().len(),
            version_2.save.inventory().count()
        ),
        (0, 0)
    );
}

#[test]
fn the_update_breaks_what_the_engine_showed_it_to_break() {
    if is_absent() {
        return;
    }
    let [before, harmless, after] = ["before", "harmless", "after"].map(game);
    let rsav = read(&outside("game/before.rsav"));
    let rules = |contents: &Contents, game, old_game| {
        let findings = check_against(
            contents,
            &Comparison {
                game: Some(game),
                old_game,
                ..Comparison::default()
            },
        );
        findings
            .iter()
            .map(|finding| &finding.rule.id[5..])
            .collect::<BTreeSet<_>>()
    };
    assert!(
        rules(&rsav, &before, None).is_empty() && rules(&rsav, &harmless, Some(&before)).is_empty()
    );
    let mut expected = BTreeSet::from([
        "missing-map",
        "missing-hero",
        "missing-item",
        "shop-changed",
        "missing-script",
    ]);
    assert_eq!(rules(&rsav, &after, None), expected);
    expected.insert("spells-changed");
    assert_eq!(rules(&rsav, &after, Some(&before)), expected);

    let scratch = tempfile::tempdir().unwrap();
    let profile = |game: &Game| GameProfile {
        fingerprints: Some(game.fingerprints().unwrap().clone()),
        ..GameProfile::default()
    };
    let store = |game| Store::at(scratch.path()).with_game(profile(game));
    store(&before)
        .save(0, &state::read(&rsav, None).unwrap())
        .unwrap();
    assert_eq!(
        rules(
            &savecheck_store::read(&scratch.path().join("0"), None).unwrap(),
            &after,
            None
        ),
        expected
    );
    assert!(store(&harmless).load(0).unwrap().unwrap().stale.is_empty());
    let loaded = store(&after).load(0).unwrap().unwrap();
    assert_eq!(
        common::stock(&loaded.slot.save)
            .iter()
            .map(|entry| entry.shop)
            .collect::<Vec<_>>(),
        [[0; 5], [2; 5]].concat()
    );
    assert!(
        loaded
            .stale
            .iter()
            .filter(|stale| stale.subject == Subject::Shop)
            .map(|stale| stale.id)
            .eq([1])
    );
}

#[test]
fn the_game_gives_a_legacy_save_its_vehicle() {
    if is_absent() {
        return;
    }
    let mut ours = save(&outside("game/riding.sav"));
    let engines = save(&outside("game/riding.rsav"));
    ours.set(
        "vehicle/id",
        game("riding").vehicle_of(&ours).unwrap().unwrap().0,
    )
    .unwrap();
    assert_eq!(ours.vehicle(), engines.vehicle());
}

#[test]
fn a_games_names_are_those_that_its_editor_exports() {
    if is_absent() {
        return;
    }
    let game = game("before");
    let exported = Names::open(&path(&outside("game/before.hsi"))).unwrap();
    for thing in [
        Entity::Hero,
        Entity::Item,
        Entity::Attack,
        Entity::Map,
        Entity::Shop,
        Entity::Tag,
    ] {
        assert!(
            game.names().all(thing).eq(exported.all(thing)) && exported.all(thing).count() > 1,
            "{thing:?}"
        );
    }
    for name in list(&outside("hsi")) {
        assert!(
            Names::open(&path(&outside(&format!("hsi/{name}"))))
                .unwrap()
                .get(Entity::Hero, 0)
                .is_some()
        );
    }
}

#[test]
fn the_engines_map_state_comes_back_from_a_slot() {
    if is_absent() {
        return;
    }
    let mut slot = state::read(&read(&outside("game/before.rsav")), None).unwrap();
    let files = list(&outside("game/mapstate")).into_iter().map(|name| {
        (
            MapKey::from_temporary_name(&name).unwrap(),
            common::bytes(&outside(&format!("game/mapstate/{name}"))),
        )
    });
    let files: Vec<_> = files.collect();
    slot.maps.extend(
        files
            .iter()
            .map(|(key, bytes)| (*key, MapState::from_temporary(key.part, bytes).unwrap())),
    );
    let lumps = slot.encode().unwrap();
    assert!(savecheck_codec::slot::check(&lumps).is_empty() && lumps["map0_m.bin"].len() == 764);
    let maps = savecheck_codec::slot::Slot::decode(&lumps).unwrap().maps;
    assert!(
        files
            .iter()
            .all(|(key, bytes)| maps[key].to_temporary().unwrap() == *bytes)
    );
    // The tile at (2, 3), after a header of 11 bytes that holds the width.
    let tiles = &lumps["map0_t.bin"];
    let width = usize::from(u16::from_le_bytes([tiles[7], tiles[8]]));
    assert_eq!(tiles[11 + 3 * width + 2], 77);
}
