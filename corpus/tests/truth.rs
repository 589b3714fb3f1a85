//! Decoded values against what the writers were told to save, and against the engine's own readings.

mod common;

use std::fmt;

use base64::Engine;
use common::{bytes, list, list_where, read, save};
use savecheck_codec::reload::{Tree, TreeNode};
use savecheck_codec::rsav::{SCHEMA, Save, Stat};
use savecheck_codec::text::{escape, unescape};
use savecheck_codec::{Contents, ItemId, StringId, Value, VehicleId, convert, sav, tag};
use savecheck_corpus::verify::compare_with_engine;
use savecheck_difference::{assert_same, assert_same_debug};
use savecheck_ops::{edit, state};
use serde_json::{Value as Json, json};

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn by_key<T: Into<Json>>(pairs: impl IntoIterator<Item = (i32, T)>) -> Json {
    pairs
        .into_iter()
        .map(|(key, value)| (key.to_string(), value))
        .collect()
}

fn as_truth(save: &Save) -> Json {
    let location = save.location();
    let heroes = save
        .party()
        .map(|hero| (hero.slot(), latin1(hero.name().0)));
    let inventory = save
        .inventory()
        .map(|entry| (entry.slot, [entry.item.0, entry.count]));
    let globals = save.globals().into_iter().map(|(id, value)| (id.0, value));
    let strings = save
        .strings()
        .into_iter()
        .map(|(id, text)| (id.0, latin1(text.0)));
    json!({
        "gold": save.gold(),
        "map": location.map.0,
        "x": location.x,
        "y": location.y,
        "d": location.facing as i32,
        "tags": save.tags().map(|tag| tag.0).collect::<Json>(),
        "onetime": save.onetime_flags().map(|flag| flag.0).collect::<Json>(),
        "heroes": by_key(heroes),
        "inventory": by_key(inventory),
        "globals": by_key(globals),
        "strings": by_key(strings),
    })
}

/// The first slot of a legacy sample, converted after some of its words are replaced.
fn converted_with(sample: &str, words: &[(usize, i16)]) -> convert::Converted {
    let mut file = bytes(sample);
    for &(word, value) in words {
        file[2 * word..2 * word + 2].copy_from_slice(&value.to_le_bytes());
    }
    convert::from_legacy(sav::slots(&file).next().unwrap()).unwrap()
}

/// What `savecheck get` prints, if the save has the value.
fn get(contents: &Contents, path: &str) -> Option<String> {
    let mut line = Vec::new();
    edit::get(contents, path, edit::Options::default(), &mut line).ok()?;
    Some(String::from_utf8(line).unwrap().trim_end().to_owned())
}

#[test]
fn every_engine_sample_holds_what_its_script_set() {
    let truth: serde_json::Map<_, _> = serde_json::from_slice(&bytes("truth/truth.json")).unwrap();
    assert_eq!(truth.len(), 131);
    for (name, record) in &truth {
        let contents = read(&format!(
            "valid/{}",
            name.replace("converted/", "rsav/converted-")
        ));
        let legacy_slot = name.contains("two_slots").then_some(2);
        let found = as_truth(&state::read(&contents, legacy_slot).unwrap().save);
        let mut expected = record["values"].clone();
        if let Some(loss) = record["file_differs"].as_str() {
            let dropped: Vec<Json> =
                serde_json::from_str(loss.strip_prefix("engine dropped tags ").expect(loss))
                    .unwrap();
            expected["tags"]
                .as_array_mut()
                .unwrap()
                .retain(|tag| !dropped.contains(tag));
        }
        let expected = expected.as_object().unwrap();
        assert!(!expected.is_empty(), "{name} has no recorded value");
        for (key, value) in expected {
            assert_same_debug!(&found[key], value, "{name}: {key}");
        }
    }
}

/// Each record of `eras.json` has the engine's own variables for some `slots`, may have more of slot
/// 0 as RSAV `paths`, and lists as `lost` what the file does not hold.
#[test]
fn every_early_legacy_sample_holds_what_its_engine_held() {
    let truth: serde_json::Map<_, _> = serde_json::from_slice(&bytes("truth/eras.json")).unwrap();
    assert!(!truth.is_empty());
    for (name, record) in &truth {
        let contents = read(name);
        let lost = record["lost"].as_array().cloned().unwrap_or_default();
        let slots = record["slots"].as_object().unwrap();
        assert!(!slots.is_empty(), "{name} has no recorded slot");
        for (slot, values) in slots {
            let state = state::read(&contents, slot.parse().ok()).unwrap();
            let found = as_truth(&state.save);
            for (key, value) in values.as_object().unwrap() {
                if !lost.contains(&json!(format!("{slot}/{key}"))) {
                    assert_same_debug!(&found[key], value, "{name}: slot {slot}: {key}");
                }
            }
        }
        let Some(paths) = record["paths"].as_object() else {
            continue;
        };
        let mut save = state::read(&contents, Some(0)).unwrap().save;
        if save.vehicle().is_some() {
            save.set("vehicle/id", 0).unwrap();
        }
        let converted = common::as_rsav(&save);
        for (path, value) in paths {
            let found = get(&converted, path);
            assert_eq!(found.as_deref(), value.as_str(), "{name}: {path}");
        }
    }
}

#[test]
fn typed_access_gives_what_the_notes_in_the_truth_say() {
    let detail = save("valid/rsav/v7-hero_detail.rsav");
    let [first, second] = detail.party().collect::<Vec<_>>()[..] else {
        panic!()
    };
    let equipment = first.equipment().map(|worn| (worn.slot, worn.item));
    assert!(equipment.eq((0..5).map(|slot| (slot, ItemId(slot + 1)))));
    assert!(
        first
            .spells()
            .all(|spell| [0, 5, 23].contains(&spell.place))
    );
    assert!(first.spells().count() >= 3);
    assert_eq!(second.stat(Stat::Attack).unwrap().current, -5);
    assert_eq!(second.stat(Stat::Aim).unwrap().maximum, 100_000);
    let four = save("valid/rsav/v7-party4.rsav");
    assert_eq!(
        four.party()
            .map(|hero| hero.is_locked())
            .collect::<Vec<_>>(),
        [false, false, false, true]
    );
    assert_eq!(four.party().nth(1).unwrap().level(), 30);
    assert!(
        save("valid/rsav/v7-suspend_camera_caps.rsav")
            .play_time()
            .to_string()
            .starts_with("3d 23:59:1")
    );
    let riding = save("valid/rsav/v7-vehicle.rsav").vehicle().unwrap();
    assert_eq!((riding.id, riding.npc), (Some(VehicleId(0)), 299));
    let shops = save("valid/rsav/v7-shop_stock.rsav");
    let third = common::stock(&shops)
        .into_iter()
        .filter(|entry| entry.shop == 2);
    assert!(third.map(|entry| entry.count).eq([8, -1, 1, 2, 301]));
    for (name, value) in [("orig_type", 0), ("orig_id", 14)] {
        let path = format!("shops/shop[2]/slots/slot[4]/{name}");
        assert_eq!(shops.get(&path).unwrap(), Some(Value::Int(value)));
    }
    let strings = save("valid/rsav/v7-strings.rsav");
    let hello = strings
        .root()
        .entries("script/strings/string")
        .next()
        .unwrap();
    let first_id = strings.strings().into_keys().next();
    assert_eq!(first_id, Some(StringId(hello.int())));
    let style = ["x", "y", "col", "bgcol", "visible"].map(|name| hello.int_at(name));
    assert_eq!(style, [-10, 50, 15, 4, 1]);
}

#[test]
fn every_tag_sample_holds_the_entries_that_chowdren_was_given() {
    for name in ["bytes", "numbers", "taglike", "taglike-with-prefix"] {
        let table = String::from_utf8(bytes(&format!(
            "truth/{}.tsv",
            name.trim_end_matches("-with-prefix")
        )))
        .unwrap();
        let row = |line: &str| {
            let cell = |cell| escape(&unescape(cell).unwrap()).to_string();
            line.split('\t').map(cell).collect::<Vec<_>>().join(" | ")
        };
        // Two keys of `bytes.dat` differ only in case, which is a warning.
        let folder = if name == "bytes" { "invalid" } else { "valid" };
        let file = bytes(&format!("{folder}/tag/{name}.dat"));
        let dictionary = tag::Dictionary::decode(&file).unwrap();
        let entries = dictionary.entries().map(|entry| {
            let key = escape(entry.key);
            let string = escape(entry.string);
            format!("{key} | {string} | {}", entry.integer)
        });
        let mut expected: Vec<_> = table.lines().map(row).collect();
        let mut found: Vec<_> = entries.collect();
        // Chowdren writes in the order of its hash table.
        expected.sort();
        found.sort();
        assert_same!(found.join("\n"), expected.join("\n"), "{name}.dat");
        assert_eq!(dictionary.prefix, name.ends_with("prefix"), "{name}.dat");
    }
}

fn assert_as_in_xml(file: &str, node: TreeNode<'_>, element: roxmltree::Node<'_, '_>) {
    let place = fmt::from_fn(|f| write!(f, "{file}: {}", SCHEMA.path_of(node)));
    let name = element.tag_name().name();
    let name = if name == "_" { "" } else { name };
    assert_same!(latin1(node.name()), name, "the name of {place}");
    let is_wrapper = |child: &roxmltree::Node<'_, '_>| child.has_tag_name("ws");
    let text = match element.children().find(is_wrapper) {
        Some(wrapper) => wrapper.text().unwrap_or_default(),
        None => element
            .text()
            .unwrap_or_default()
            .trim_matches([' ', '\t', '\n']),
    };
    match node.value() {
        Value::Null => assert_same!("", text, "{place}"),
        Value::Int(int) => assert_same!(int.to_string(), text, "{place}"),
        Value::Float(float) => {
            let error = (text.parse::<f64>().unwrap() - float).abs();
            let is_close = error <= 1e-15 * float.abs();
            assert!(is_close, "{place}: expected {text}, found {float}");
        }
        Value::Bytes(bytes) if element.attributes().len() > 0 => {
            let expected = base64::prelude::BASE64_STANDARD.decode(text).unwrap();
            assert_same!(bytes, expected, "{place}");
        }
        Value::Bytes(bytes) => assert_same!(latin1(bytes), text, "{place}"),
    }
    let children: Vec<_> = element
        .children()
        .filter(|child| child.is_element() && !is_wrapper(child))
        .collect();
    let count = node.children().count();
    assert_eq!(count, children.len(), "the children of {place}");
    for (node, element) in node.children().zip(children) {
        assert_as_in_xml(file, node, element);
    }
}

#[test]
fn every_node_is_what_the_engines_xml_says() {
    for name in list("truth/xml") {
        let text = latin1(&bytes(&format!("truth/xml/{name}")));
        let xml = roxmltree::Document::parse(&text).unwrap();
        let file = format!("valid/rsav/{}", name.replace(".xml", ".rsav"));
        let tree = Tree::decode(&bytes(&file)).expect(&file);
        assert_as_in_xml(&file, tree.root(), xml.root_element());
    }
}

#[test]
fn legacy_conversions_agree_with_the_engines() {
    for name in list_where("valid/rsav", |name| name.starts_with("converted-")) {
        let stem = name["converted-".len()..]
            .strip_suffix("-slot0.rsav")
            .expect(&name);
        let ours = convert::from_legacy(
            sav::slots(&bytes(&format!("valid/sav/{stem}.sav")))
                .next()
                .unwrap(),
        )
        .unwrap()
        .save;
        let is_explained = |path: &str| {
            // The engine drops tags 992 to 999.
            let is_dropped_tag = (992..1000).any(|tag| path == format!("tags/data[{tag}]"));
            // The blank game ignores saved script ids, so the engine saves the game's own; and it
            // moves the camera to the leader before it saves.
            is_dropped_tag
                || [
                    "state/camera/x",
                    "state/camera/y",
                    "script/gameover_script/id",
                    "script/loadgame_script/id",
                ]
                .contains(&path)
        };
        let engine = save(&format!("valid/rsav/{name}"));
        let compared = compare_with_engine(&ours, &engine, is_explained).expect(&name);
        assert!(compared > 1000, "{name}: {compared}");
    }
}

#[test]
fn a_legacy_slot_converts_to_what_the_same_save_call_wrote_as_rsav() {
    for stem in [
        "fresh",
        "hero_detail",
        "party41",
        "suspend_camera_caps",
        "typical",
        "vehicle",
        "inventory_full",
    ] {
        let mut ours = save(&format!("valid/sav/v0-{stem}.sav"));
        let twin = save(&format!("valid/rsav/v0-{stem}.rsav"));
        if stem == "vehicle" {
            ours.set("vehicle/id", 0).unwrap();
        }
        assert_eq!(ours.vehicle(), twin.vehicle());
        // The engine of 2010 wrote version 0 and a size of 0, dropped tag 999 from the RSAV file,
        // and cut 32-bit stats to 16 bits in the legacy one.
        let explained = [
            "ver",
            "tags/data[999]",
            "onetime/count",
            "inventory/size",
            "party/slot[1]/stats/stat[3]/max",
        ];
        let is_explained = |path: &str| explained.contains(&path);
        let compared = compare_with_engine(&ours, &twin, is_explained).expect(stem);
        assert!(compared > 1000, "{stem}: {compared}");
    }
}

#[test]
fn an_occupied_party_slot_says_what_is_empty_and_nothing_is_invented() {
    let converted = converted_with("valid/sav/v0-fresh.sav", &[(14595, 0), (21060, 0)]);
    let contents = common::as_rsav(&converted.save);
    let get = |path: &str| get(&contents, path);
    let explicit = [
        ("equipment/equip[0]/item", "-1"),
        ("spell_lists/list[3]/spells/spell[23]/attack", "-1"),
        ("level_mp/lev[7]/val", "0"),
    ];
    for (path, value) in explicit {
        assert_eq!(
            get(&format!("party/slot[0]/{path}")).as_deref(),
            Some(value)
        );
        assert_eq!(get(&format!("party/slot[1]/{path}")), None);
    }
    for unknown in [
        "def_wep",
        "in_battle",
        "walkabout",
        "exp_mult",
        "stats/stat[0]/base",
        "hand",
        "equipment/equip[1]",
    ] {
        assert_eq!(get(&format!("party/slot[0]/{unknown}")), None, "{unknown}");
    }
}

#[test]
fn what_only_a_legacy_save_holds_finds_its_obsolete_node() {
    let words = [
        (1137, -4),
        (537, 61),
        (837, 62),
        (1437, 3),
        (1737, 1),
        (2037, -8),
        (3318, 11),
        (3332, 12),
        (4453, 6),
        (4454, -2),
        (4455, -10),
        (21307, 4444),
        (21308, 0x0201),
        (21309, 0x0504),
        (21044, 0b10_0010),
        (21046, 10),
        (21047, 0x101),
        (21052, 78),
        (21059, 9),
        (78, 0x0602),
    ];
    let converted = converted_with("valid/sav/v0-vehicle.sav", &words);
    assert!(
        converted.left_behind.contains(&"suspend"),
        "{:?}",
        converted.left_behind
    );
    let contents = common::as_rsav(&converted.save);
    let expected = [
        (
            "maps/map[0]/npcs/npc[2]",
            "id=3 hidden=true x=61 y=62 d=3 fr=1 xgo=-8",
        ),
        (
            "party/slot[0]",
            "wep/pic=11 wep/pal=12 rename_on_add=true hide_empty_lists=true elements/weak=0 elements/strong=1 elements/absorb=2",
        ),
        (
            "party/slot[0]/battle_menus",
            "menu[0]/attack=5 menu[1]/spells=1 menu[2]/items=true",
        ),
        (
            "vehicle",
            "state/rising=true state/ahead=true def/speed=10 def/pass_walls=true def/disable_flying_shadow=true def/riding_tag=78 def/elevation=9",
        ),
        ("script/suspend", "player=true ambientmusic=true"),
    ];
    for (parent, (leaf, value)) in expected.iter().flat_map(|(parent, leaves)| {
        leaves
            .split(' ')
            .map(move |leaf| (parent, leaf.split_once('=').unwrap()))
    }) {
        let path = format!("{parent}/{leaf}");
        assert_eq!(get(&contents, &path).as_deref(), Some(value), "{path}");
    }
}
