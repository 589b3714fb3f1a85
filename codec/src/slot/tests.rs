//! Opening slots with wrong values, adding names, and saying when a check is not complete.

use super::files::is_clutter;
use super::{Fingerprints, GlobalNames, Interpreter, MANIFEST, Slot, check, reseal};
use crate::reload::{self, Tree};
use crate::rsav::Save;
use crate::{Files, GlobalId, Value};

fn small_slot() -> Slot {
    let mut save = Save::globals_only();
    save.set_global(GlobalId(7), 42).unwrap();
    let mut slot = Slot::new(save);
    slot.global_names = Some(GlobalNames::new([(GlobalId(7), "answer")]));
    slot.unknown_lumps.insert("weather.bin".into(), vec![1]);
    slot
}

fn with_edited_lump(lump: &str, edit: impl FnOnce(&mut Tree)) -> Files {
    let mut files = small_slot().encode().unwrap();
    let mut tree = Tree::decode(&files[lump]).unwrap();
    edit(&mut tree);
    files.insert(lump.into(), tree.encode().unwrap());
    reseal(&mut files).unwrap();
    files
}

#[test]
fn a_wrong_value_in_a_lump_is_opened_and_kept() {
    let wrong_values: [(&str, &[&str]); 2] = [
        ("globals.bin", &["script", "globals", "global", "int"]),
        ("names.bin", &["global"]),
    ];
    for (lump, path) in wrong_values {
        let files = with_edited_lump(lump, |tree| {
            let node = path
                .iter()
                .try_fold(tree.root(), |node, name| node.child(name));
            tree.set_value(node.unwrap().id(), Value::Bytes(b"wrong"));
        });
        assert!(Slot::decode(&files).is_err(), "{lump}");
        let slot = Slot::decode_lenient(&files).unwrap();
        assert_eq!(slot.encode().unwrap(), files, "{lump}");
    }
}

#[test]
fn a_share_with_a_wrong_root_is_refused_even_leniently() {
    let files = with_edited_lump("globals.bin", |tree| {
        let mut other = Tree::new("other");
        other.append_copy(other.root().id(), tree.root().child("script").unwrap());
        *tree = other;
    });
    assert!(!check(&files).is_complete());
    assert!(Slot::decode_lenient(&files).is_err());
}

#[test]
fn damage_is_refused_even_leniently() {
    let mut files = small_slot().encode().unwrap();
    files.get_mut("globals.bin").unwrap().pop();
    assert!(Slot::decode_lenient(&files).is_err());
}

#[test]
fn a_check_is_not_complete_if_the_manifest_could_not_vouch_for_the_lumps() {
    assert!(check(&small_slot().encode().unwrap()).is_complete());
    let files = with_edited_lump(MANIFEST, |tree| {
        let version = tree.root().child("version").unwrap();
        tree.set_value(version.id(), 0);
    });
    let findings = check(&files);
    assert!(findings.require_readable().is_ok());
    assert!(!findings.is_complete());
    assert!(Slot::decode_lenient(&files).is_err());
}

#[test]
fn a_check_is_not_complete_whenever_a_document_is_not_whole() {
    let sound = small_slot().save.encode().unwrap();
    let mut broken = 0;
    // Two damaged bytes defeat both ways of reading, where one is often only a wrong size.
    for first in 0..sound.len() {
        for second in first..sound.len() {
            let mut bytes = sound.clone();
            bytes[first] = 1;
            bytes[second] = 9;
            let decoded = reload::decode(&bytes);
            if !decoded.value.is_whole() {
                broken += 1;
                assert!(!decoded.findings.is_complete(), "{first}, {second}");
            }
        }
    }
    assert!(broken > 0);
}

fn names_of(slot: &Slot) -> Vec<String> {
    let names = slot.global_names.as_ref().unwrap().by_id();
    let show = |(id, name)| format!("{id}={name}");
    names.into_iter().map(show).collect()
}

#[test]
fn added_names_replace_those_with_the_same_id_or_spelling() {
    let mut slot = Slot::new(Save::globals_only());
    slot.add_global_names(&GlobalNames::new([
        (GlobalId(1), "one"),
        (GlobalId(2), "two"),
        (GlobalId(3), "Boss Count"),
    ]));
    slot.add_global_names(&GlobalNames::new([
        (GlobalId(2), "second"),
        (GlobalId(4), "bosscount"),
    ]));
    assert_eq!(names_of(&slot), ["1=one", "2=second", "4=bosscount"]);

    slot.add_global_names(&GlobalNames::new([
        (GlobalId(1), "second"),
        (GlobalId(2), "one"),
    ]));
    assert_eq!(names_of(&slot), ["1=second", "2=one", "4=bosscount"]);
    assert!(check(&slot.encode().unwrap()).is_empty());
}

#[test]
fn adding_names_keeps_unknown_nodes() {
    let mut names = GlobalNames::new([(GlobalId(1), "renamed"), (GlobalId(2), "taken")]);
    let root = names.tree.root();
    let parents: Vec<_> = root
        .children()
        .chain([root])
        .map(|node| node.id())
        .collect();
    for parent in parents {
        names.tree.append(parent, "unknown", Value::Null);
    }
    let mut slot = small_slot();
    slot.global_names = Some(names);
    slot.add_global_names(&GlobalNames::new([(GlobalId(1), "taken")]));

    assert_eq!(names_of(&slot), ["1=taken"]);
    let tree = slot.global_names.unwrap().tree;
    let unknown = tree.root().descendants().filter(|node| node.is("unknown"));
    assert_eq!(unknown.count(), 3);
}

#[test]
fn only_a_systems_files_are_clutter() {
    for name in [".DS_Store", "._0.rsav", "THUMBS.DB"] {
        assert!(is_clutter(name), "{name}");
    }
    assert!(!is_clutter("notes.txt"));
}

#[test]
fn an_upgrade_keeps_the_extras_of_any_slice_that_the_engine_reads() {
    let mut save = Save::globals_only();
    let mut slice = save.tree.root().id();
    for name in ["slices", "sprite_layer", "children", "named"] {
        slice = save.tree.append(slice, name, Value::Null);
    }
    save.tree.append(slice, "extra1", Value::Bytes(b"9"));
    let mut slot = Slot::new(save);
    slot.upgrade();

    let extra = slot.save.tree.node(slice).child("extra").unwrap();
    let values: Vec<_> = extra.children().map(|value| value.int()).collect();
    assert_eq!(values, [0, 9, 0]);
}

#[test]
fn a_repeated_section_of_the_manifest_does_not_come_to_count() {
    let files = with_edited_lump(MANIFEST, |tree| {
        let root = tree.root().id();
        tree.append(root, "fingerprints", Value::Null);
        let fingerprints = tree.append(root, "fingerprints", Value::Null);
        let map = tree.append(fingerprints, "map", 0);
        tree.append(map, "hash", Value::Bytes(b"8 bytes!"));
        tree.append(root, "layout", Value::Null);
        let layout = tree.append(root, "layout", Value::Null);
        tree.append(layout, "names", Value::Bytes(b"unused\0"));
    });
    let mut slot = Slot::decode(&files).unwrap();
    slot.record_fingerprints(&Fingerprints::new());

    let again = Slot::decode(&slot.encode().unwrap()).unwrap();
    assert!(again.manifest.fingerprints().is_empty());
    assert_eq!(again.save.encode().unwrap(), slot.save.encode().unwrap());
}

#[test]
fn stopping_scripts_keeps_unknown_nodes() {
    let mut tree = Tree::new("scrinterpret");
    for name in ["thread", "unknown"] {
        let node = tree.append(tree.root().id(), name, 0);
        let frame = tree.append(node, "frame", 0);
        tree.append(frame, "script", 1);
    }
    let mut interpreter = Interpreter { tree };
    interpreter.stop_scripts(|_| true);

    let left = interpreter.tree.root().children();
    assert_eq!(
        left.map(|node| node.name()).collect::<Vec<_>>(),
        [b"unknown"]
    );
}

#[test]
fn the_findings_of_a_newer_slot_are_in_order() {
    let mut files = with_edited_lump(MANIFEST, |tree| {
        let version = tree.root().child("version").unwrap();
        tree.set_value(version.id(), 2);
    });
    files.insert("STATE.BIN".into(), Vec::new());
    let findings = check(&files);
    let lumps: Vec<_> = findings.iter().map(|one| one.lump.as_deref()).collect();
    assert_eq!(lumps, [Some(MANIFEST), Some("state.bin")]);
}

#[test]
fn a_manifest_with_an_impossible_name_is_replaced() {
    let mut files = with_edited_lump(MANIFEST, |tree| {
        tree.append(tree.root().id(), "unknown", Value::Null);
    });
    // The name table is last, and this name is last in it.
    *files.get_mut(MANIFEST).unwrap().last_mut().unwrap() = 0;
    reseal(&mut files).unwrap();
    assert!(Slot::decode(&files).is_ok());
}

#[test]
fn a_repeat_of_a_shared_node_is_misplaced_outside_its_home() {
    let error_with_two_scripts_in = |lump| {
        let files = with_edited_lump(lump, |tree| {
            let root = tree.root().id();
            tree.append(root, "script", Value::Null);
            tree.append(root, "script", Value::Null);
        });
        check(&files).first_error().map(|error| error.rule.id)
    };
    assert_eq!(error_with_two_scripts_in("globals.bin"), None);
    for lump in ["gen.bin", "plotstrings.bin"] {
        assert_eq!(
            error_with_two_scripts_in(lump),
            Some("schema/misplaced-node"),
            "{lump}"
        );
    }
}
