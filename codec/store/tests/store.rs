//! The store as an engine uses it.

use std::fs;

use savecheck_codec::GlobalId;
use savecheck_codec::reload::Tree;
use savecheck_codec::rsav::Save;
use savecheck_codec::slot::{self, Slot};
use savecheck_difference::assert_same;
use savecheck_store::{Decision, GameProfile, Shared, Store, Versions, folder};

const ID: GlobalId = GlobalId(7);

fn with_gold(gold: i32) -> Slot {
    let mut slot = Slot::new(Save::globals_only());
    slot.save.set("state/gold", gold).unwrap();
    slot
}

#[test]
fn what_is_unknown_or_stray_survives_load_and_save() {
    let scratch = tempfile::tempdir().unwrap();
    let store = Store::at(scratch.path());
    let mut slot = with_gold(1);
    slot.unknown_lumps
        .insert("weather.bin".into(), b"rain".into());
    slot.save
        .tree
        .append(slot.save.tree.root().id(), "mystery", 7);
    slot.fix_bits.set(21, true);
    let mut files = slot.encode().unwrap();
    let mut manifest = Tree::decode(&files[slot::MANIFEST]).unwrap();
    let entry = manifest
        .root()
        .child("lumps")
        .unwrap()
        .child("lump")
        .unwrap()
        .id();
    manifest.append(entry, "signature", 1);
    files.insert(slot::MANIFEST.into(), manifest.encode().unwrap());
    slot::reseal(&mut files).unwrap();
    let path = store.slot_path(0);
    folder::write(&path, &files).unwrap();
    fs::create_dir(path.join("photos")).unwrap();
    fs::write(path.join("photos/me.png"), "mine").unwrap();
    fs::rename(path.join("state.bin"), path.join("STATE.BIN")).unwrap();

    let mut loaded = store.load(0).unwrap().unwrap().slot;
    loaded.save.set("state/gold", 2).unwrap();
    store.save(0, &loaded).unwrap();

    let again = store.load(0).unwrap().unwrap().slot;
    assert_eq!(again.save.gold(), 2);
    assert_eq!(again.save.tree.root().child_int("mystery"), Some(7));
    assert!(again.fix_bits.get(21));
    assert_eq!(again.unknown_lumps["weather.bin"], b"rain");
    assert!(
        Tree::decode(&fs::read(path.join(slot::MANIFEST)).unwrap())
            .unwrap()
            .root()
            .descendants()
            .any(|node| node.is("signature"))
    );
    store.delete(0).unwrap();
    assert!(store.load(0).unwrap().is_none());
    assert!(store.list().unwrap().is_empty());
    assert_eq!(fs::read_dir(&path).unwrap().count(), 1);
    assert_eq!(fs::read(path.join("photos/me.png")).unwrap(), b"mine");
}

#[test]
fn loading_upgrades_in_memory_and_the_next_save_records_it() {
    let scratch = tempfile::tempdir().unwrap();
    let store = Store::at(scratch.path());
    let mut slot = with_gold(1);
    for (path, value) in [
        ("script/gameover_script", 5),
        ("slices/sprite_layer/children/#1/extra1", -99),
        ("inventory/size", 0),
    ] {
        slot.save.set(path, value).unwrap();
    }
    store.save(0, &slot).unwrap();
    store.export_globals(0, ID..=ID, [(ID, 1)]).unwrap();
    let bits = || fs::read(store.slot_path(0).join("fixbits.bin")).unwrap();

    let upgraded = store.load(0).unwrap().unwrap().slot;
    let mut expected = with_gold(1);
    expected.export_globals(ID..=ID, [(ID, 1)]).unwrap();
    expected.save.set("script/gameover_script/id", 5).unwrap();
    expected.save.set("inventory/size", 599).unwrap();
    for (step, value) in [("", 3), ("/int", 0), ("/int#2", -99), ("/int#3", 0)] {
        expected
            .save
            .set(
                &format!("slices/sprite_layer/children/#1/extra{step}"),
                value,
            )
            .unwrap();
    }
    assert_same!(upgraded.save, expected.save);
    assert_eq!(bits(), [0]);
    store.save(0, &upgraded).unwrap();
    assert_eq!(bits(), [0b111]);
}

#[test]
fn the_hooks_may_change_the_state_or_cancel() {
    let scratch = tempfile::tempdir().unwrap();
    let store = |version| {
        let store = Store::at(scratch.path()).with_game(GameProfile {
            version: Some(version),
            ..GameProfile::default()
        });
        let store = store.on_load(|versions, slot| {
            slot.save
                .set(
                    "state/gold",
                    i64::from(100 * versions.saved + versions.current),
                )
                .unwrap()
        });
        store.before_save(|number, slot| {
            slot.save.set("state/gold", i64::from(number)).unwrap();
            if number == 9 {
                Decision::Cancel
            } else {
                Decision::Save
            }
        })
    };
    assert_eq!(
        [4, 9].map(|number| store(2).save(number, &with_gold(0)).unwrap()),
        [Decision::Save, Decision::Cancel]
    );
    assert!(!store(2).slot_path(9).exists());
    for (version, gold) in [(2, 4), (3, 203), (1, 201)] {
        let versions = (version != 2).then_some(Versions {
            saved: 2,
            current: version,
        });
        let loaded = store(version).load(4).unwrap().unwrap();
        assert_eq!(loaded.slot.save.gold(), gold);
        assert_eq!(loaded.versions, versions);
        assert_eq!(store(version).list().unwrap()[0].versions, versions);
    }
}

#[test]
fn what_would_lose_something_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    let store = Store::at(scratch.path());
    let mut slot = with_gold(1);
    store.save(0, &slot).unwrap();
    fs::write(store.slot_path(0).join("notes.txt"), "mine").unwrap();
    for name in ["notes.txt", "../out.bin", "con.bin", "state.bin"] {
        let mut slot = slot.clone();
        slot.unknown_lumps.insert(name.into(), Vec::new());
        assert!(store.save(0, &slot).is_err(), "{name}");
    }
    let tree = &mut slot.save.tree;
    let state = tree.root().child("state").unwrap();
    let gold = state.child("gold").unwrap().id();
    tree.set_value(gold, &b"lots"[..]);
    assert!(store.save(0, &slot).is_err());
    assert!(store.save(1, &slot).is_err());
    assert!(!store.slot_path(1).exists());
    assert_eq!(store.load(0).unwrap().unwrap().slot.save.gold(), 1);

    fs::write(store.slot_path(0).join("tags.bin"), "damaged").unwrap();
    assert!(store.load(0).is_err());
    assert!(store.export_globals(0, ID..=ID, []).is_err());
    assert!(store.list().unwrap()[0].slot.is_err());
    assert!(
        ["..", "a/b", "", "a\0b"]
            .iter()
            .all(|game| Store::in_settings(scratch.path(), game).is_err())
    );
    // Only on Windows does a colon name a drive.
    assert_eq!(
        Store::in_settings(scratch.path(), "c:").is_err(),
        cfg!(windows)
    );
}

#[test]
fn another_games_globals_are_read_from_the_engines_file_too() {
    let scratch = tempfile::tempdir().unwrap();
    let store = Store::at(scratch.path());
    let mut save = Save::globals_only();
    save.export_globals(ID..=ID, [(ID, -1)]).unwrap();
    fs::write(scratch.path().join("3.rsav"), save.encode().unwrap()).unwrap();
    assert_eq!(
        store.shared_globals(3).unwrap().unwrap().by_id(ID),
        Shared::Int(-1)
    );
    assert!(store.shared_globals(4).unwrap().is_none());
}
