//! Saves against small games that the tests build.

mod common;

use std::fs;

use common::{check_against, read, save};
use savecheck_codec::reload::Tree;
use savecheck_codec::slot::{Object, ScriptObjects, Slot, Subject};
use savecheck_codec::{Contents, Entity, GlobalId, VehicleId};
use savecheck_difference::{assert_same, assert_same_debug};
use savecheck_fuzz::generate::{GamePlan, container};
use savecheck_game::{Comparison, Error, Game, Names};
use savecheck_ops::state;
use savecheck_store::{GameProfile, Shared, Store};

fn game(change: impl FnOnce(&mut GamePlan)) -> Game {
    let mut plan = GamePlan::default();
    change(&mut plan);
    Game::from_bytes(plan.build()).unwrap()
}

fn findings(contents: &Contents, game: &Game, old_game: Option<&Game>) -> Vec<String> {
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
        .map(|finding| format!("{} {}", finding.rule.id, finding.field))
        .collect()
}

#[test]
fn a_save_in_a_newer_editor_changes_no_fingerprint_and_no_name() {
    let many_maps = |plan: &mut GamePlan| plan.maps.resize(102, ("Far".into(), 3));
    let old = game(|plan| {
        plan.modern = false;
        many_maps(plan);
    });
    let new = game(many_maps);
    assert_same_debug!(new.fingerprints().unwrap(), old.fingerprints().unwrap());
    assert_same_debug!(new.names(), old.names());
    assert_eq!(new.fingerprints().unwrap().len(), 3 + 8 + 2 * 102 + 3);
    let named = [
        (Entity::Hero, 7, "Hana"),
        (Entity::Item, 299, "Item299"),
        (Entity::Attack, 9, "Atk9"),
        (Entity::Map, 101, "Far"),
        (Entity::Tag, 5, "Met king"),
        (Entity::Global, 7, "boss count"),
    ];
    named
        .into_iter()
        .for_each(|(thing, id, name)| assert_eq!(new.names().get(thing, id), Some(name)));
}

#[test]
fn only_changes_that_the_save_depends_on_are_reported() {
    let contents = read("valid/rsav/v7-shop_stock.rsav");
    let old = game(|_| {});
    let harmless = game(|plan| {
        plan.shops[0].reverse();
        plan.shops[1][0][0] = 99;
        plan.shops[2].push([15, 1, 5]);
        plan.heroes[5].1 = vec![9];
        plan.maps[1].1 = 9;
        plan.items[0] = "Renamed".into();
    });
    assert_eq!(findings(&contents, &harmless, Some(&old)), [""; 0]);
    let restocked = game(|plan| plan.shops[2][4][1] = 2);
    assert_eq!(findings(&contents, &restocked, None), [""; 0]);
    assert_eq!(
        findings(&contents, &restocked, Some(&old)),
        ["game/shop-changed shops/shop[2]/slots/slot[4]/stock"]
    );
}

#[test]
fn a_legacy_finding_points_at_its_word() {
    let fewer = game(|plan| plan.heroes.truncate(5));
    let comparison = Comparison {
        game: Some(&fewer),
        ..Comparison::default()
    };
    let found = check_against(&read("valid/sav/v0-typical.sav"), &comparison);
    let error = found.first_error().unwrap();
    assert_eq!(
        (error.rule.id, error.span.offset, &*error.field),
        ("game/missing-hero", 2 * (2763 + 5), "slot[0]/hero_id[5]")
    );
}

#[test]
fn the_vehicle_is_the_games_npc_unless_that_is_hidden() {
    let riding = save("valid/sav/v0-vehicle.sav");
    for (vehicle, id) in [
        ((299, 2, 0), Some(2)),
        ((299, 2, 77), Some(2)),
        ((299, 2, -77), None),
        ((299, 2, 5), None),
        ((298, 2, 0), None),
        ((299, -1, 0), None),
    ] {
        assert_eq!(
            game(|plan| plan.vehicle = vehicle)
                .vehicle_of(&riding)
                .unwrap(),
            id.map(VehicleId),
            "{vehicle:?}"
        );
    }
}

#[test]
fn a_damaged_game_is_no_game() {
    let whole = GamePlan::default().build();
    assert!(matches!(
        Game::from_bytes(whole[..whole.len() - 1].into()),
        Err(Error::Damaged(_))
    ));
    for other in [
        Vec::new(),
        b"hello".into(),
        common::bytes("valid/rsav/v7-fresh.rsav"),
    ] {
        assert!(matches!(Game::from_bytes(other), Err(Error::NotAGame(_))));
    }
    for lost in ["demo.gen", "demo.dt6", "heroes.reld"] {
        let mut lumps = GamePlan::default().lumps();
        lumps.remove(lost);
        assert!(
            matches!(Game::from_bytes(container(&lumps)), Err(Error::Damaged(_))),
            "{lost}"
        );
    }
}

#[test]
fn an_unpacked_game_is_read_once_however_many_saves_are_checked() {
    let scratch = tempfile::tempdir().unwrap();
    GamePlan::default()
        .lumps()
        .iter()
        .for_each(|(name, bytes)| {
            fs::write(scratch.path().join(name.to_uppercase()), bytes).unwrap()
        });
    let unpacked = Game::open(scratch.path()).unwrap();
    let contents = read("valid/rsav/v7-shop_stock.rsav");
    assert_same_debug!(
        unpacked.fingerprints().unwrap(),
        game(|_| {}).fingerprints().unwrap()
    );
    assert!(findings(&contents, &unpacked, None).is_empty());
    scratch.close().unwrap();
    assert!(findings(&contents, &unpacked, Some(&unpacked)).is_empty());
}

#[test]
fn loading_after_an_update_withholds_only_what_changed() {
    let scratch = tempfile::tempdir().unwrap();
    let store = |game: Game| {
        Store::at(scratch.path()).with_game(GameProfile {
            fingerprints: Some(game.fingerprints().unwrap().clone()),
            ..GameProfile::default()
        })
    };
    let mut slot = state::read(&read("valid/slot/every-lump"), None).unwrap();
    slot.save = save("valid/rsav/v7-shop_stock.rsav");
    slot.save.set("maps/map[0]/npcs/npc[3]/id", 1).unwrap();
    store(game(|_| {})).save(0, &slot).unwrap();
    let on_disk = savecheck_store::read(&scratch.path().join("0"), None).unwrap();
    let load = |change: fn(&mut GamePlan)| {
        let loaded = store(game(change)).load(0).unwrap().unwrap();
        let Slot {
            save,
            maps,
            interpreter,
            ..
        } = &loaded.slot;
        let saved_maps = save.root().entries("maps/map");
        let npcs = saved_maps.flat_map(|map| map.entries("npcs/npc"));
        let counts = [
            common::stock(save).len(),
            maps.len(),
            npcs.count(),
            interpreter.as_ref().unwrap().thread_count(),
        ];
        (
            loaded
                .stale
                .iter()
                .map(|stale| (stale.subject, stale.id))
                .collect::<Vec<_>>(),
            counts,
        )
    };
    assert_eq!(
        load(|plan| (plan.shops[1][0][0], plan.maps[1].1, plan.triggers[1].1) = (1, 9, None)),
        (vec![], [10, 7, 1, 1])
    );
    assert_eq!(
        load(|plan| plan.shops[2][0][0] = 1),
        (vec![(Subject::Shop, 2)], [5, 7, 1, 1])
    );
    assert_eq!(
        load(|plan| plan.maps[0].1 = 9),
        (vec![(Subject::Map, 0)], [10, 1, 0, 1])
    );
    assert_eq!(
        load(|plan| plan.triggers[0].1 = None),
        (vec![(Subject::Script, 32_766)], [10, 7, 1, 0])
    );
    assert_eq!(
        load(|plan| plan.heroes[0].1.clear()),
        (vec![(Subject::Hero, 0)], [10, 7, 1, 1])
    );
    assert_same!(
        savecheck_store::read(&scratch.path().join("0"), None).unwrap(),
        on_disk
    );
}

#[test]
fn two_games_share_an_integer_and_a_string_by_name() {
    let settings = tempfile::tempdir().unwrap();
    let first = game(|plan| {
        plan.source = b"global variable, begin\r\n7, boss count\r\n8, Pet Name\r\nend".into()
    });
    let mut tree = Tree::new("scriptobjs");
    let object = tree.append(tree.root().id(), "object", 1);
    tree.append(object, "string", &b"Dusty"[..]);
    let global = tree.append(tree.root().id(), "global", 8);
    tree.append(global, "ref", 1);
    let mut slot = Slot::new(save("valid/rsav/v7-fresh.rsav"));
    slot.objects = Some(ScriptObjects { tree });
    let boss_count = GlobalId(7);
    slot.export_globals(boss_count..=boss_count, [(boss_count, 3)])
        .unwrap();
    let profile = GameProfile {
        global_names: first.names().globals(),
        ..GameProfile::default()
    };
    Store::in_settings(settings.path(), "first")
        .unwrap()
        .with_game(profile)
        .save(2, &slot)
        .unwrap();

    let seen_by_the_second = Store::in_settings(settings.path(), "First")
        .unwrap()
        .shared_globals(2)
        .unwrap()
        .unwrap();
    assert_eq!(
        seen_by_the_second.by_name("BossCount"),
        Some(Shared::Int(3))
    );
    assert_eq!(
        seen_by_the_second.by_name("pet name"),
        Some(Shared::Object(&Object::String(b"Dusty".into())))
    );
    assert_eq!(
        (
            seen_by_the_second.by_name("other"),
            seen_by_the_second.by_id(GlobalId(9))
        ),
        (None, Shared::Int(0))
    );
}

#[test]
fn scripts_are_read_as_authors_save_them() {
    let text = "# (a comment\nDEFINE Constant (0x10, Base, 2, ATK : Feuer)\nscript, s, begin\n$1=\"global variable (1, no) \\\" #\"\nend\n\nGlobal Variable, Begin\n b a s e, Zoë # 1, not\n0b11,\nthree\nEND\n";
    let latin1: Vec<_> = text.chars().map(|c| c as u8).collect();
    let utf16: Vec<_> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_be_bytes)
        .collect();
    for bytes in [
        text.into(),
        latin1,
        utf16,
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        text.replace('\n', "\r").into(),
    ] {
        let names = Names::parse(&bytes).unwrap();
        assert!(
            names.all(Entity::Global).eq([(3, "three"), (16, "Zoë")])
                && names.all(Entity::Attack).eq([(1, "Feuer")])
        );
    }
    for (mistake, line) in [
        ("\nglobal variable (1, a", 2),
        ("global variable (1, a,\n1, b)", 2),
        ("\n\nglobal variable (x, a)", 3),
        ("global variable (50001, a)", 1),
        ("global variable (1)", 1),
    ] {
        assert!(
            matches!(Names::parse(mistake.as_bytes()), Err(Error::Script { line: found, .. }) if found == line),
            "{mistake}"
        );
    }

    let scratch = tempfile::tempdir().unwrap();
    fs::create_dir(scratch.path().join("My Parts")).unwrap();
    fs::write(
        scratch.path().join("My Parts/More.HSS"),
        "include, main.hss\nglobal variable (id, included)",
    )
    .unwrap();
    fs::write(
        scratch.path().join("main.hss"),
        "include, plotscr.hsd\nInclude, \"my parts\\more.hss\" # all\ndefine constant (4, id)",
    )
    .unwrap();
    assert_eq!(
        Names::open(&scratch.path().join("main.hss"))
            .unwrap()
            .get(Entity::Global, 4),
        Some("included")
    );
    fs::remove_dir_all(scratch.path().join("My Parts")).unwrap();
    let rest = Names::open(&scratch.path().join("main.hss")).unwrap();
    assert_eq!(rest.missing_includes(), ["my parts\\more.hss"]);
}
