//! What only the game can show of a save: the last value that fits, and the first that does not.

mod common;

use common::lumps::{HEADER_BYTES, Lumps};
use savecheck_codec::reload::Tree;
use savecheck_codec::rsav::Save;
use savecheck_codec::{Contents, Value};
use savecheck_game::{Comparison, Error, Game};

const FRESH: &str = "valid/rsav/v7-fresh.rsav";
const LEADER_X: &str = "state/caterpillar/hero[0]/x";
const SLICE: &str = "slices/sprite_layer/children/#1/children/#1";

/// An `.rgfx` document, from each picture's id and number of frames.
fn pictures(frames_by_id: &[(i64, usize)]) -> Tree {
    let mut tree = Tree::new("rgfx");
    let all = tree.append(tree.root().id(), "spritesets", Value::Null);
    for &(id, frames) in frames_by_id {
        let picture = tree.append(all, "spriteset", id);
        let frameset = tree.append(picture, "frameset", Value::Null);
        for _ in 0..frames {
            tree.append(frameset, "frame", Value::Null);
        }
    }
    tree
}

fn comparison(game: &Game) -> Comparison<'_> {
    Comparison {
        game: Some(game),
        ..Comparison::default()
    }
}

fn findings(game: &Game, contents: &Contents) -> Vec<String> {
    let findings = common::check_against(contents, &comparison(game));
    let lines = findings.iter();
    lines
        .map(|finding| format!("{} {}", finding.rule.id, finding.field))
        .collect()
}

fn findings_with(game: &Game, save: &Save, path: &str, value: i64) -> Vec<String> {
    let mut save = save.clone();
    save.set(path, value).expect(path);
    findings(game, &common::as_rsav(&save))
}

/// At `path`, the first value gives no finding, and the second only one of `rule`.
#[track_caller]
fn assert_edge(game: &Game, save: &Save, path: &str, [fits, breaks]: [i64; 2], rule: &str) {
    assert_eq!(findings_with(game, save, path, fits), [""; 0]);
    assert_eq!(
        findings_with(game, save, path, breaks),
        [format!("game/{rule} {path}")]
    );
}

/// A save with one slice inside another.
fn with_slice(slice_type: &str, properties: &[(&str, i64)]) -> Save {
    let mut save = common::save(FRESH);
    let types = [
        ("slices/sprite_layer", "Special"),
        ("slices/sprite_layer/children/#1", "Container"),
        (SLICE, slice_type),
    ];
    for (slice, name) in types {
        save.set(&format!("{slice}/type"), name.as_bytes()).unwrap();
    }
    for &(name, value) in properties {
        save.set(&format!("{SLICE}/{name}"), value).unwrap();
    }
    save
}

#[test]
fn a_position_counts_from_the_save_offset_and_further_on_a_wrapping_map() {
    let save = common::save(FRESH);
    let map = |settings: &[(usize, i16)]| {
        let sized = Lumps::new().with_words("demo.t00", HEADER_BYTES, &[(0, 30), (1, 20)]);
        sized.with_map_settings(settings).open()
    };
    let follower_y = "state/caterpillar/hero[3]/y";
    assert_edge(&map(&[]), &save, LEADER_X, [0, -1], "off-map");
    assert_edge(&map(&[]), &save, LEADER_X, [580, 581], "off-map");
    assert_edge(&map(&[]), &save, follower_y, [380, 381], "off-map");

    let wrapping = map(&[(5, 1)]);
    assert_edge(&wrapping, &save, LEADER_X, [599, 600], "off-map");

    let offset = map(&[(20, 2), (21, 3)]);
    assert_edge(&offset, &save, LEADER_X, [-40, -41], "off-map");
    assert_edge(&offset, &save, LEADER_X, [540, 541], "off-map");
    assert_edge(&offset, &save, follower_y, [320, 321], "off-map");
}

#[test]
fn a_legacy_party_off_the_map_is_one_finding_at_its_word() {
    let game = Lumps::new().with_map_settings(&[(20, 100)]).open();
    let contents = common::read("valid/sav/v0-fresh.sav");
    let found = common::check_against(&contents, &comparison(&game));
    let places = found.iter().map(|one| (one.rule.id, one.span.offset));
    assert_eq!(Vec::from_iter(places), [("game/off-map", 4)]);
}

#[test]
fn a_vehicle_needs_its_npc_and_that_npcs_id() {
    let riding = common::save("valid/rsav/v7-vehicle.rsav");
    let game = |vehicle| Lumps::planned(|plan| plan.vehicle = vehicle).open();
    let boat = game((299, 0, 0));
    let npc = "vehicle/state/npc";
    assert_edge(&boat, &riding, "vehicle/id", [0, 2], "vehicle-changed");
    assert_edge(&boat, &riding, "vehicle/id", [0, 3], "missing-vehicle");
    assert_edge(&boat, &riding, npc, [299, 298], "missing-vehicle");

    let hidden = game((299, 0, 5));
    let found = findings(&hidden, &common::as_rsav(&riding));
    assert_eq!(found, [format!("game/missing-vehicle {npc}")]);
}

#[test]
fn a_heros_pictures_and_the_backdrop_are_counted_in_old_lumps() {
    let game = Lumps::new()
        .with("demo.pt0", vec![0; 2 * 5120])
        .with("demo.pt4", vec![0; 3 * 1600])
        .with("demo.pt8", Vec::new())
        .with("demo.mxs", vec![0; 64_001])
        .open();
    let save = common::save(FRESH);
    for (path, edge) in [
        ("party/slot[0]/in_battle/pic", [1, 2]),
        ("party/slot[0]/walkabout/pic", [2, 3]),
        ("party/slot[0]/portrait/pic", [0, 1]),
        ("party/slot[0]/portrait/pic", [-1, 1]),
        ("script/backdrop", [2, 3]),
        ("state/textbox/backdrop", [2, 3]),
    ] {
        assert_edge(&game, &save, path, edge, "missing-picture");
    }
    let empty_slot = "party/slot[9]/walkabout/pic";
    assert_eq!(findings_with(&game, &save, empty_slot, 3), [""; 0]);
}

#[test]
fn a_slices_picture_and_frame_are_looked_up_by_id() {
    let weapons = pictures(&[(0, 1), (4, 9), (4, 3)]);
    let mut enemies = pictures(&[(0, 1), (1, 5)]);
    let old_ids = enemies.append(enemies.root().id(), "backcompat_ids", Value::Null);
    let key = enemies.append(old_ids, "key", 2_000_000);
    enemies.append(key, "idx", 1);
    let game = Lumps::new()
        .with_option("sprite_layer")
        .with("weapons.rgfx", weapons.encode().unwrap())
        .with("demo.pt5", vec![0; 9 * 576])
        .with("enemies.rgfx", enemies.encode().unwrap())
        .with("demo.pt7", vec![0; 2 * 2048])
        .open();
    let id = &format!("{SLICE}/rec");
    let frame = &format!("{SLICE}/frame");

    let weapon = with_slice("Sprite", &[("sprtype", 5), ("rec", 4)]);
    assert_edge(&game, &weapon, id, [4, 3], "missing-picture");
    assert_edge(&game, &weapon, frame, [2, 3], "missing-frame");

    let medium_enemy = with_slice("Sprite", &[("sprtype", 2)]);
    assert_edge(&game, &medium_enemy, id, [0, 1], "missing-picture");
    assert_edge(&game, &medium_enemy, frame, [4, 5], "missing-frame");

    let rectangle = with_slice("Rectangle", &[]);
    let border = &format!("{SLICE}/raw_box_border");
    assert_edge(&game, &rectangle, border, [1, 2], "missing-picture");
}

#[test]
fn pictures_are_read_only_for_a_save_that_shows_them() {
    let game = Lumps::new().with("backdrops.rgfx", b"junk".into()).open();
    let mut save = common::save(FRESH);
    let check = |save: &Save| comparison(&game).check_rsav(&save.encode().unwrap());
    assert!(check(&save).unwrap().is_empty());
    save.set("script/backdrop", 1).unwrap();
    assert!(matches!(check(&save), Err(Error::Damaged(_))));
}

#[test]
fn palettes_are_counted_from_format_5() {
    let game = |format| {
        let lumps = Lumps::new().with("demo.pal", vec![0; 4 * 16]);
        lumps
            .with_words("demo.gen", HEADER_BYTES, &[(95, format)])
            .open()
    };
    let save = common::save(FRESH);
    let path = "party/slot[0]/in_battle/pal";
    assert_edge(&game(5), &save, path, [2, 3], "missing-palette");
    assert_eq!(findings_with(&game(4), &save, path, 3), [""; 0]);
}

#[test]
fn strings_and_slices_each_need_their_option() {
    let mut save = with_slice("Container", &[]);
    save.set("script/strings/string[3]/x", 1).unwrap();
    let contents = common::as_rsav(&save);
    let found = |option| findings(&Lumps::new().with_option(option).open(), &contents);
    assert_eq!(
        found("strings"),
        ["game/slices-dropped slices/sprite_layer"]
    );
    assert_eq!(
        found("sprite_layer"),
        ["game/strings-dropped script/strings"]
    );

    save.remove("slices/sprite_layer/children").unwrap();
    let game = Lumps::new().with_option("strings").open();
    assert_eq!(findings(&game, &common::as_rsav(&save)), [""; 0]);
}

#[test]
fn levels_and_elements_are_believed_once_their_fix_bits_are_set() {
    let stated = || Lumps::new().with_words("demo.gen", HEADER_BYTES, &[(89, 20), (191, 50)]);
    let old = stated().open();
    let new = stated().with("fixbits.bin", vec![0, 0, 0x50]).open();
    let save = common::save(FRESH);
    for (game, level, elements) in [(&old, 99, 16), (&new, 50, 20)] {
        let edge = [level, level + 1];
        assert_edge(game, &save, "state/level_cap", edge, "cap-beyond-limit");
        assert_edge(game, &save, "party/slot[0]/lev", edge, "level-beyond-limit");

        let with_element = |id: i64| {
            let mut save = save.clone();
            let path = format!("party/slot[0]/elements/element[{id}]/damage");
            save.set(&path, 0.5).unwrap();
            findings(game, &common::as_rsav(&save))
        };
        assert_eq!(with_element(elements - 1), [""; 0]);
        let lost = format!("game/missing-element party/slot[0]/elements/element[{elements}]");
        assert_eq!(with_element(elements), [lost]);
    }
}

#[test]
fn an_achievement_is_found_by_its_id() {
    let mut tree = Tree::new("achievements");
    for id in [9, 7, 2] {
        tree.append(tree.root().id(), "achievement", id);
    }
    let lumps = Lumps::new().with("achievements.reld", tree.encode().unwrap());
    let game = lumps.open();
    let save = common::save(FRESH);
    let found = |id| {
        let path = format!("achievements/achievement[{id}]/value");
        findings_with(&game, &save, &path, 1)
    };
    assert_eq!(found(9), [""; 0]);
    assert_eq!(
        found(1),
        ["game/missing-achievement achievements/achievement[1]"]
    );
}

#[test]
fn stock_past_a_shops_last_place_is_lost_even_if_an_entry_has_its_index() {
    let game = Lumps::planned(|plan| _ = plan.shops[0].remove(0)).open();
    let save = common::save(FRESH);
    let stock = |index| format!("shops/shop[0]/slots/slot[{index}]/stock");
    assert_eq!(findings_with(&game, &save, &stock(3), 2), [""; 0]);
    assert_eq!(
        findings_with(&game, &save, &stock(4), 2),
        [format!("game/shop-changed {}", stock(4))]
    );
}
