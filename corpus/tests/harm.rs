//! Saves that harm the engine can be mended, and no edit or conversion makes one.

mod common;

use common::{as_rsav, bytes, read, save};
use savecheck_codec::reload::{NodeId, Tree};
use savecheck_codec::rsav::{self, Save};
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Contents, GlobalId, Severity, Value};
use savecheck_ops::edit::{self, Edit};
use savecheck_ops::{Error, convert, json};

const SOUND: &str = "valid/rsav/slice-properties.rsav";
const RECTANGLE: &str = "slices/sprite_layer/children/#2";
const SPRITE: &str = "slices/sprite_layer/children/#5";
const ELLIPSE: &str = "slices/sprite_layer/children/#7";
const SCROLL: &str = "slices/sprite_layer/children/#8";

fn edited(contents: &Contents, path: &str, value: Option<&str>) -> Result<Contents, Error> {
    let edits = [Edit { path, value }];
    let rewritten = edit::apply(contents, &edits, edit::Options::default())?;
    Ok(rewritten.contents)
}

/// The ids of the errors and warnings.
fn faults(contents: &Contents) -> Vec<&'static str> {
    let findings = contents.check();
    let rules = findings.iter().map(|finding| finding.rule);
    let faults = rules.filter(|rule| rule.severity > Severity::Note);
    faults.map(|rule| rule.id).collect()
}

fn assert_ok(contents: &Contents, case: &str) {
    let faults = faults(contents);
    assert!(faults.is_empty(), "{case}: {faults:?}");
}

fn as_slot(save: Save) -> Contents {
    Contents::new(&slot::FORMAT, Slot::new(save).encode().unwrap())
}

fn to_rsav(contents: &Contents) -> Contents {
    let converted = convert::convert(contents, None, &rsav::FORMAT, convert::Options::default());
    converted.unwrap().contents
}

fn condemned(name: &str) -> Save {
    Save::decode_lenient(&bytes(&format!("invalid/rsav/{name}.rsav"))).expect(name)
}

fn node_at(save: &Save, path: &str) -> NodeId {
    let found = save.root().find(&path.parse().unwrap()).unwrap();
    found.expect(path).node.id()
}

#[test]
fn one_edit_mends_each_cause_in_a_file_and_in_a_slot() {
    let slice = |property| format!("slices/sprite_layer/children/#1/{property}");
    let cases = [
        ("hero-id-minus-1", "party/slot[1]/id".into(), None),
        ("camera-arg1", "state/camera/arg1".into(), Some("0")),
        (
            "negative-battle-pic",
            "party/slot[0]/in_battle/pic".into(),
            Some("0"),
        ),
        ("item-minus-1", "inventory/slots/slot[0]".into(), None),
        ("huge-level", "party/slot[0]/lev".into(), Some("1")),
        ("script-name", "script/gameover_script/name".into(), None),
        ("number-as-text", "state/gold".into(), Some("77")),
        ("extra-overflow-far", slice("extra"), Some("1001")),
        ("slice-negative-rec", slice("rec"), Some("0")),
        ("slice-sprtype", slice("sprtype"), Some("0")),
        ("slice-huge-ellipse", slice("w"), Some("20")),
        ("slice-no-type", slice("type"), Some("Container")),
        ("slice-bad-class", slice("class"), None),
        ("slice-bad-handle", slice("tableslot_handle"), None),
        ("slice-text-width", slice("w"), Some("20")),
    ];
    for (name, path, value) in cases {
        for contents in [as_rsav(&condemned(name)), as_slot(condemned(name))] {
            assert_eq!(faults(&contents).len(), 1, "{name}");
            assert_ok(&edited(&contents, &path, value).expect(name), name);
        }
    }
}

#[test]
fn an_edit_that_would_crash_the_engine_is_refused() {
    let sound = edited(&read(SOUND), &format!("{ELLIPSE}/h"), Some("9")).unwrap();
    let sound = edited(&sound, &format!("{SPRITE}/extra"), Some("1")).unwrap();
    let cases = [
        ("party/slot[0]/id".into(), "-1"),
        ("party/slot[0]/in_battle/pic".into(), "-1"),
        ("state/camera/arg1".into(), "4"),
        ("inventory/slots/slot[0]/item".into(), "-1"),
        (format!("{SPRITE}/rec"), "-1"),
        (format!("{SPRITE}/sprtype"), "13"),
        (format!("{SPRITE}/extra/repeat"), "2"),
        (format!("{SCROLL}/style"), "15"),
        (format!("{ELLIPSE}/w"), "2147483647"),
    ];
    let slot = as_slot(Save::decode(sound.bytes(None)).unwrap());
    for (path, value) in cases {
        for contents in [&sound, &slot] {
            assert!(edited(contents, &path, Some(value)).is_err(), "{path}");
        }
    }
}

#[test]
fn values_that_scripts_set_stay_ok() {
    let cases = [
        ("party/slot[0]/lev".into(), "100000"),
        ("party/slot[0]/portrait/pic".into(), "-1"),
        ("state/playtime/minutes".into(), "100000"),
        ("state/playtime/seconds".into(), "-5"),
        (format!("{RECTANGLE}/x"), "-2000000000"),
        (format!("{RECTANGLE}/w"), "9999999"),
        (format!("{RECTANGLE}/h"), "-30"),
        (format!("{SPRITE}/trans"), "-1"),
        (format!("{SPRITE}/tableslot_handle"), "1610612745"),
    ];
    for (path, value) in cases {
        assert_ok(&edited(&read(SOUND), &path, Some(value)).unwrap(), &path);
    }
    let on_a_slice = edited(&read(SOUND), "state/camera/mode", Some("4")).unwrap();
    let on_a_slice = edited(&on_a_slice, "state/camera/arg1", Some("1610612745"));
    assert_ok(&on_a_slice.unwrap(), "the camera on a slice");
}

#[test]
fn json_that_would_crash_the_engine_is_not_imported() {
    for name in ["after-achievements", "camera-arg1", "extra-overflow-far"] {
        let mut exported = Vec::new();
        let imported = json::export(&as_rsav(&condemned(name)), &mut exported)
            .and_then(|_| json::import(&exported));
        assert!(imported.is_err(), "{name}");
    }
}

#[test]
fn a_section_is_added_before_achievements() {
    let mut save = save(SOUND);
    save.remove("slices").unwrap();
    save.set("achievements/achievement[1]/value", 3).unwrap();
    save.set("achievements/achievement[1]/tags/tag", 2).unwrap();
    for contents in [as_rsav(&save), as_slot(save.clone())] {
        let added = edited(&contents, "slices/sprite_layer/type", Some("Special"));
        assert_ok(&to_rsav(&added.unwrap()), contents.format.name);
    }
}

#[test]
fn any_edit_puts_achievements_last() {
    let contents = read("invalid/rsav/after-achievements.rsav");
    let mended = edited(&contents, "state/gold", Some("5")).unwrap();
    assert_ok(&mended, "set");
    let mended = Save::decode(mended.bytes(None)).unwrap();
    assert!(
        mended
            .tree
            .root()
            .children()
            .last()
            .unwrap()
            .is("achievements")
    );
    assert_ok(&edited(&contents, "achievements", None).unwrap(), "unset");
}

#[test]
fn a_slot_that_records_a_harmful_order_merges_to_a_sound_save() {
    let slot = as_slot(condemned("after-achievements"));
    assert_ok(&slot, "the slot");
    assert_ok(&to_rsav(&slot), "the merged save");
}

#[test]
fn a_number_of_another_type_is_read_as_the_engine_reads_it() {
    for name in ["number-as-text", "whole-float"] {
        assert_eq!(save(&format!("invalid/rsav/{name}.rsav")).gold(), 77);
    }

    let mut save = save(SOUND);
    save.set_global(GlobalId(7), 1).unwrap();
    let value = node_at(&save, "script/globals/global[7]/int");
    save.tree.set_value(value, b"-42");
    let key = node_at(&save, "script/globals/global[7]");
    save.tree.set_value(key, 7.0);
    assert_eq!(faults(&as_rsav(&save)), ["schema/odd-type"; 2]);
    assert_eq!(save.global(GlobalId(7)), -42);
    save.set_global(GlobalId(7), 0).unwrap();
    assert_eq!(save.global(GlobalId(7)), 0);

    let rank = node_at(&save, "state/camera/arg1");
    save.tree.set_value(rank, b"4");
    assert!(faults(&as_rsav(&save)).contains(&"rsav/camera-target"));
}

#[test]
fn a_property_is_judged_only_in_the_types_of_slice_that_read_it() {
    let faults_with = |slice: &str, name: &str| {
        let mut save = save(SOUND);
        let slice = node_at(&save, slice);
        save.tree.append(slice, name, b"abc");
        faults(&as_rsav(&save))
    };
    assert!(faults_with(RECTANGLE, "rec").is_empty());
    assert!(faults_with(SPRITE, "frameid").is_empty());
    assert!(faults_with(SPRITE, "rec").contains(&"schema/wrong-type"));
}

#[test]
fn a_child_of_children_is_a_slice_whatever_its_name() {
    for name in ["other", "type"] {
        let mut save = save(SOUND);
        let children = node_at(&save, "slices/sprite_layer/children");
        let slice = save.tree.append(children, name, Value::Null);
        assert_eq!(faults(&as_rsav(&save)), ["rsav/slice-type"]);
        save.tree.append(slice, "type", b"Sprite");
        assert_ok(&as_rsav(&save), name);
        save.tree.append(slice, "rec", -1);
        assert_eq!(faults(&as_rsav(&save)), ["schema/out-of-range"]);
    }
}

#[test]
fn a_slot_holds_an_npc_of_today() {
    const NPC: &str = "maps/map[0]/npcs/npc[2]";
    let slot = as_slot(save("valid/rsav/npc-instance.rsav"));
    assert!(slot.check().is_empty());
    let lump = Tree::decode(slot.bytes(Some("npc.bin"))).unwrap();
    assert!(
        lump.root()
            .descendants()
            .any(|node| node.is("suspend_move"))
    );
    assert!(edited(&slot, &format!("{NPC}/extravec"), Some("3")).is_err());
}
