//! Decoded values against what the writers were told to save, and against the engine's own readings.

mod common;

use base64::Engine;
use common::{bytes, list, read, save};
use savecheck_codec::reload::{Tree, TreeNode};
use savecheck_codec::rsav::Save;
use savecheck_codec::text::unescape;
use savecheck_codec::{Value, convert, sav, tag};
use serde_json::{Value as Json, json};

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn by_key<T: Into<Json>>(pairs: impl IntoIterator<Item = (i64, T)>) -> Json {
    pairs
        .into_iter()
        .map(|(key, value)| (key.to_string(), value))
        .collect()
}

fn as_truth(save: &Save) -> Json {
    json!({
        "gold": save.gold(),
        "map": save.map(),
        "x": save.position().x,
        "y": save.position().y,
        "d": save.position().direction,
        "tags": save.tags().collect::<Json>(),
        "onetime": save.onetime_flags().collect::<Json>(),
        "heroes": by_key(save.party().map(|hero| (hero.slot(), latin1(hero.name())))),
        "inventory": by_key(save.inventory().map(|item| (item.slot, [item.id, item.count]))),
        "globals": by_key(save.globals()),
        "strings": by_key(save.strings().map(|string| (string.id, latin1(string.text)))),
    })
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
        let found = as_truth(
            &contents
                .state(name.contains("two_slots").then_some(2))
                .unwrap()
                .save,
        );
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
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&found[key], value, "{name}: {key}");
        }
    }
}

#[test]
fn typed_access_gives_what_the_notes_in_the_truth_say() {
    let detail = save("valid/rsav/v7-hero_detail.rsav");
    let [first, second] = detail.party().collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert!(first.equipment().eq((0..5).map(|slot| (slot, slot + 1))));
    assert!(
        first
            .spells()
            .all(|(_, place, _)| [0, 5, 23].contains(&place))
            && first.spells().count() >= 3
    );
    assert!(
        second
            .stats()
            .any(|stat| (stat.index, stat.current) == (2, -5))
    );
    assert!(
        second
            .stats()
            .any(|stat| (stat.index, stat.maximum) == (3, 100_000))
    );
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
    assert_eq!((riding.id, riding.npc), (Some(0), 299));
    let stock: Vec<_> = save("valid/rsav/v7-shop_stock.rsav")
        .stock()
        .filter(|entry| entry.shop == 2)
        .collect();
    assert_eq!(
        stock.iter().map(|entry| entry.stock).collect::<Vec<_>>(),
        [8, -1, 1, 2, 301]
    );
    assert_eq!(stock[4].original, Some((0, 14)));
    let strings = save("valid/rsav/v7-strings.rsav");
    let hello = strings.strings().next().unwrap();
    assert_eq!(
        (hello.position, hello.colours, hello.visible),
        ((-10, 50), (15, 4), true)
    );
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
            line.split('\t')
                .map(|cell| unescape(cell).unwrap())
                .collect::<Vec<_>>()
        };
        let dictionary = tag::Dictionary::decode(&bytes(&format!("valid/tag/{name}.dat"))).unwrap();
        let entries = dictionary.entries().map(|entry| {
            vec![
                entry.key.into(),
                entry.string.into(),
                entry.integer.to_string().into(),
            ]
        });
        let (mut expected, mut found): (Vec<_>, Vec<Vec<Vec<u8>>>) =
            (table.lines().map(row).collect(), entries.collect());
        // Chowdren writes in the order of its hash table.
        expected.sort();
        found.sort();
        assert_eq!(
            (found, dictionary.prefix),
            (expected, name.ends_with("prefix")),
            "{name}"
        );
    }
}

fn assert_same(node: TreeNode<'_>, element: roxmltree::Node<'_, '_>) {
    let name = element.tag_name().name();
    assert_eq!(latin1(node.name()), if name == "_" { "" } else { name });
    let is_wrapper = |child: &roxmltree::Node<'_, '_>| child.has_tag_name("ws");
    let text = match element.children().find(is_wrapper) {
        Some(wrapper) => wrapper.text().unwrap_or_default(),
        None => element
            .text()
            .unwrap_or_default()
            .trim_matches([' ', '\t', '\n']),
    };
    match node.value() {
        Value::Null => assert_eq!(text, ""),
        Value::Int(int) => assert_eq!(text.parse(), Ok(int)),
        Value::Float(float) => {
            assert!((text.parse::<f64>().unwrap() - float).abs() <= 1e-15 * float.abs())
        }
        Value::Bytes(bytes) if element.attributes().len() > 0 => {
            assert_eq!(base64::prelude::BASE64_STANDARD.encode(bytes), text)
        }
        Value::Bytes(bytes) => assert_eq!(latin1(bytes), text),
    }
    let children: Vec<_> = element
        .children()
        .filter(|child| child.is_element() && !is_wrapper(child))
        .collect();
    assert_eq!(node.children().count(), children.len());
    node.children()
        .zip(children)
        .for_each(|(node, element)| assert_same(node, element));
}

#[test]
fn every_node_is_what_the_engines_xml_says() {
    for name in list("truth/xml") {
        let text = latin1(&bytes(&format!("truth/xml/{name}")));
        let tree = Tree::decode(&bytes(&format!(
            "valid/rsav/{}",
            name.replace(".xml", ".rsav")
        )))
        .unwrap();
        assert_same(
            tree.root(),
            roxmltree::Document::parse(&text).unwrap().root_element(),
        );
    }
}

#[test]
fn legacy_conversions_agree_with_the_engines() {
    for name in list("valid/rsav") {
        let Some(stem) = name
            .strip_prefix("converted-")
            .and_then(|name| name.strip_suffix("-slot0.rsav"))
        else {
            continue;
        };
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
        let compared = common::assert_agrees_with_engine(
            &ours,
            &save(&format!("valid/rsav/{name}")),
            is_explained,
        );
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
        let (mut ours, twin) = (
            save(&format!("valid/sav/v0-{stem}.sav")),
            save(&format!("valid/rsav/v0-{stem}.rsav")),
        );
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
        common::assert_agrees_with_engine(&ours, &twin, |path| explained.contains(&path));
    }
}

#[test]
fn an_occupied_party_slot_says_what_is_empty_and_nothing_is_invented() {
    let mut file = sav::LegacyFile::decode(&bytes("valid/sav/v0-fresh.sav"));
    for word in [14595, 21060] {
        file.set_word(0, word, 0).unwrap();
    }
    let converted = convert::from_legacy(sav::slots(&file.encode()).next().unwrap())
        .unwrap()
        .save;
    let contents =
        savecheck::Contents::File(&savecheck_codec::rsav::FORMAT, converted.encode().unwrap());
    let get = |path: &str| {
        savecheck::edit::get(
            &contents,
            savecheck::edit::Address {
                path,
                ..Default::default()
            },
        )
        .ok()
    };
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
    let mut file = sav::LegacyFile::decode(&bytes("valid/sav/v0-vehicle.sav"));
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
    ];
    let more = [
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
    words
        .into_iter()
        .chain(more)
        .for_each(|(word, value)| file.set_word(0, word, value).unwrap());
    let converted = convert::from_legacy(sav::slots(&file.encode()).next().unwrap()).unwrap();
    assert!(
        converted
            .left_behind
            .iter()
            .any(|phrase| phrase.contains("suspend bits"))
    );
    let contents = savecheck::Contents::File(
        &savecheck_codec::rsav::FORMAT,
        converted.save.encode().unwrap(),
    );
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
        let address = savecheck::edit::Address {
            path: &format!("{parent}/{leaf}"),
            ..Default::default()
        };
        assert_eq!(
            savecheck::edit::get(&contents, address).unwrap(),
            value,
            "{parent}/{leaf}"
        );
    }
}
