//! Each kind of change to a game is found, and its harmless twin is not.

mod common;

use common::lumps::{HEADER_BYTES, Lumps};
use savecheck_codec::reload::Tree;
use savecheck_codec::rsav::Save;
use savecheck_codec::{Entity, GlobalId, TagId, Value};
use savecheck_game::{Comparison, Update};

const FRESH: &str = "valid/rsav/v7-fresh.rsav";
const QUIET: [&str; 0] = [];

// Words of `.gen`.
const GAME_OVER_SCRIPT: usize = 42;
const LOAD_GAME_SCRIPT: usize = 57;
const IGNORE_SAVED_SCRIPTS: (usize, i16) = (177, 4);
// The triggers of the game's scripts.
const NEW_GAME: i16 = 16_384;
const ON_LOAD: i16 = 16_385;
const ON_DEATH: i16 = 16_386;

/// Each change, as its rule and its message.
fn changes(old: &Lumps, new: &Lumps) -> Vec<String> {
    let update = Update {
        old: &old.open(),
        new: &new.open(),
    };
    let changes = update.changes().unwrap().into_iter();
    let lines = changes.map(|change| format!("{}: {}", change.harm.rule.id, change.message));
    lines.collect()
}

/// The same for what a save gets in the new game.
fn findings(save: &Save, old: Option<&Lumps>, new: &Lumps) -> Vec<String> {
    let old_game = old.map(Lumps::open);
    let comparison = Comparison {
        game: Some(&new.open()),
        old_game: old_game.as_ref(),
        ..Comparison::default()
    };
    let findings = comparison.check_rsav(&save.encode().unwrap()).unwrap();
    let lines = findings.iter();
    let lines = lines.map(|finding| format!("{}: {}", finding.rule.id, finding.message));
    lines.collect()
}

/// The update has one change, which a save that `touches` it is told of in the same words. A fresh
/// save is told nothing.
#[track_caller]
fn assert_touches(old: &Lumps, new: &Lumps, touches: &Save, expected: &str) {
    assert_eq!(changes(old, new), [expected]);
    assert_eq!(findings(touches, Some(old), new), [expected]);
    assert_eq!(findings(&common::save(FRESH), Some(old), new), QUIET);
}

fn fresh_with(values: &[(&str, i64)]) -> Save {
    let mut save = common::save(FRESH);
    for &(path, value) in values {
        save.set(path, value).expect(path);
    }
    save
}

impl Lumps {
    fn with_general(self, words: &[(usize, i16)]) -> Self {
        self.with_words("demo.gen", HEADER_BYTES, words)
    }

    fn with_tags(mut self, names: &[(usize, &str)]) -> Self {
        const RECORD_BYTES: usize = 42;
        self = self.with("demo.tmn", Vec::new());
        for &(tag, name) in names {
            let text = name.bytes().map(i16::from);
            let words: Vec<_> = [name.len() as i16]
                .into_iter()
                .chain(text)
                .enumerate()
                .collect();
            self = self.with_words("demo.tmn", tag * RECORD_BYTES, &words);
        }
        self
    }

    fn with_vehicles(self, names: &[&str]) -> Self {
        let record = |name: &&str| {
            let mut record = [&[name.len() as u8], name.as_bytes()].concat();
            record.resize(80, 0);
            record
        };
        self.with("demo.veh", names.iter().flat_map(record).collect())
    }

    /// Gives map 0 a lump of this size, which is 0 but for some cells.
    fn with_grid(self, lump: &str, [width, height]: [u8; 2], cells: &[([u8; 2], u8)]) -> Self {
        let mut grid = vec![0; usize::from(width) * usize::from(height)];
        for &([x, y], cell) in cells {
            grid[usize::from(y) * usize::from(width) + usize::from(x)] = cell;
        }
        let size = [width, 0, height, 0];
        self.with(lump, [&[0; HEADER_BYTES][..], &size, &grid].concat())
    }

    fn with_tiles(self, size: [u8; 2], cells: &[([u8; 2], u8)]) -> Self {
        self.with_grid("demo.t00", size, cells)
    }

    /// Map 0 is then 40 by 40 tiles.
    fn with_walls(self, cells: &[([u8; 2], u8)]) -> Self {
        let sized = self.with_tiles([40, 40], &[]);
        sized.with_grid("demo.p00", [40, 40], cells)
    }
}

#[test]
fn what_is_removed_from_the_end_is_found_and_what_is_added_there_is_not() {
    let whole = Lumps::new();
    for (fewer, expected) in [
        (
            Lumps::planned(|plan| plan.maps.truncate(1)),
            "game/missing-map: map 1 (Cave) is gone",
        ),
        (
            Lumps::planned(|plan| plan.heroes.truncate(6)),
            "game/missing-hero: hero 6 (Gus) to hero 7 (Hana) are gone",
        ),
        (
            Lumps::planned(|plan| plan.items.truncate(299)),
            "game/missing-item: item 299 (Item299) is gone",
        ),
        (
            Lumps::planned(|plan| plan.attacks = 99),
            "game/missing-attack: attack 99 (Atk99) is gone",
        ),
        (
            Lumps::planned(|plan| plan.shops.truncate(2)),
            "game/missing-shop: shop 2 (Shop) is gone",
        ),
        (
            Lumps::new().with_vehicles(&["", ""]),
            "game/missing-vehicle: vehicle 2 is gone",
        ),
    ] {
        assert_eq!(changes(&whole, &fewer), [expected]);
        assert_eq!(changes(&fewer, &whole), QUIET);
    }
    let with_blank_records = Lumps::planned(|plan| {
        plan.items.push(String::new());
        plan.heroes.push(Default::default());
    });
    assert_eq!(changes(&with_blank_records, &whole), QUIET);
}

#[test]
fn things_that_change_places_are_found_and_a_new_name_is_not() {
    let old = Lumps::new().with_vehicles(&["Raft", "Boat", "Bird"]);
    for (swapped, expected) in [
        (
            Lumps::planned(|plan| plan.maps.swap(0, 1)),
            "map 0 (Home) is now map 1",
        ),
        (
            Lumps::planned(|plan| plan.heroes.swap(2, 5)),
            "hero 2 (Cleo) is now hero 5",
        ),
        (
            Lumps::planned(|plan| plan.items.swap(1, 9)),
            "item 1 (Item1) is now item 9",
        ),
        (
            Lumps::new().with_words("demo.dt6", 0, &[(29, b'1'.into()), (69, b'0'.into())]),
            "attack 0 (Atk0) is now attack 1",
        ),
    ] {
        let found = changes(&old, &swapped.with_vehicles(&["Raft", "Boat", "Bird"]));
        assert_eq!(found.len(), 2, "{found:?}");
        assert!(
            found[0].starts_with(&format!("game/id-reused: {expected}")),
            "{found:?}"
        );
    }
    let swapped = Lumps::new().with_vehicles(&["Bird", "Boat", "Raft"]);
    assert!(changes(&old, &swapped)[0].contains("vehicle 0 (Raft) is now vehicle 2"));

    let renamed = Lumps::planned(|plan| {
        plan.maps[0].0 = "Village".into();
        plan.heroes[2].0 = "Zed".into();
        plan.items[1] = "Potion".into();
    });
    assert_eq!(
        changes(&old, &renamed.with_vehicles(&["Log", "Ship", ""])),
        QUIET
    );
}

#[test]
fn a_shop_that_moves_is_one_change_whatever_it_sells() {
    let named =
        |lumps: Lumps, shop: usize| lumps.with_words("demo.sho", 40 * shop, &[(1, b'C'.into())]);
    let old = named(Lumps::new(), 0);
    let new = named(Lumps::planned(|plan| plan.shops.swap(0, 1)), 1);
    let found = changes(&old, &new);
    assert_eq!(found.len(), 2, "{found:?}");
    assert!(found[0].starts_with("game/id-reused: shop 0 (Chop) is now shop 1"));
}

#[test]
fn another_name_with_another_definition_is_another_thing() {
    const PRICE: usize = 46;
    const ITEM_1: usize = 220;
    let item = |name: &str, words: &[(usize, i16)]| {
        Lumps::planned(|plan| plan.items[1] = name.into()).with_words("demo.itm", ITEM_1, words)
    };
    let old = item("Potion", &[(PRICE, 10), (47, 3)]);
    let owner = fresh_with(&[("inventory/slots/slot[0]/item", 1)]);
    assert_touches(
        &old,
        &item("Sword", &[(PRICE, 500), (48, 7)]),
        &owner,
        "game/id-reused: item 1 (Potion) is gone, and its number now means item 1 (Sword)",
    );
    assert_touches(
        &old,
        &item("", &[]),
        &owner,
        "game/id-reused: item 1 (Potion) is gone, and its number now has no name",
    );
    assert_eq!(
        changes(&old, &item("Elixir", &[(PRICE, 20), (47, 3)])),
        QUIET
    );
    assert_eq!(
        changes(&old, &item("Potion+", &[(PRICE, 500), (48, 7)])),
        QUIET
    );

    // The old item stays under a new name, and a new one takes its name.
    let lent = Lumps::planned(|plan| {
        plan.items[1] = "Water".into();
        plan.items.push("Potion".into());
    });
    let lent = lent.with_words("demo.itm", ITEM_1, &[(PRICE, 10), (47, 3)]);
    assert_eq!(changes(&old, &lent), QUIET);
}

#[test]
fn a_tag_that_moves_or_is_used_again_touches_the_saves_that_have_it_on() {
    let tags = |names: &[_]| Lumps::new().with_tags(names);
    let old = tags(&[(5, "Met king")]);
    let mut save = common::save(FRESH);
    save.set_tag(TagId(5), true).unwrap();
    for (new, expected) in [
        (
            tags(&[(6, "Met king")]),
            "is now tag 6, and its number now has no name",
        ),
        (
            tags(&[(5, "Boat sunk")]),
            "is gone, and its number now means tag 5 (Boat sunk)",
        ),
        (tags(&[]), "is gone, and its number now has no name"),
    ] {
        let expected = format!("game/id-reused: tag 5 (Met king) {expected}");
        assert_touches(&old, &new, &save, &expected);
    }
    assert_eq!(
        changes(&old, &tags(&[(5, "met the King"), (6, "Boat sunk")])),
        QUIET
    );

    // Names that are alike are still told apart when they change places.
    let chests = tags(&[(5, "Chest 1"), (6, "Chest 2")]);
    let swapped = tags(&[(5, "Chest 2"), (6, "Chest 1")]);
    assert_eq!(changes(&chests, &swapped).len(), 2);
    assert_eq!(findings(&save, Some(&chests), &swapped).len(), 1);
}

#[test]
fn a_global_that_moves_touches_the_saves_that_have_it_set() {
    let globals = |text: &str| {
        Lumps::planned(|plan| plan.source = format!("global variable ({text})").into())
    };
    let old = globals("7, boss count");
    let mut save = common::save(FRESH);
    save.set_global(GlobalId(7), 3).unwrap();
    assert_touches(
        &old,
        &globals("7, pet, 8, BossCount"),
        &save,
        "game/id-reused: global 7 (boss count) is now global 8, and its number now means global 7 (pet)",
    );
    assert_eq!(changes(&old, &globals("7, boss counter, 8, pet")), QUIET);
}

#[test]
fn a_map_that_shrinks_is_found_and_one_that_grows_or_is_repainted_is_not() {
    let old = Lumps::new().with_tiles([40, 30], &[([3, 3], 1)]);
    let smaller = Lumps::new().with_tiles([40, 20], &[([3, 3], 1)]);
    assert_eq!(
        changes(&old, &smaller),
        ["game/off-map: map 0 (Home) was 40 by 30 tiles, and is now 40 by 20"]
    );
    assert_eq!(changes(&smaller, &old), QUIET);
    let repainted = Lumps::new().with_tiles([40, 30], &[([0, 0], 9)]);
    assert_eq!(changes(&old, &repainted), QUIET);

    let in_the_south = fresh_with(&[("state/caterpillar/hero[0]/y", 500)]);
    assert_eq!(
        findings(&in_the_south, Some(&old), &smaller),
        ["game/off-map: expected y 0 to 380 on map 0 (Home), found 500"]
    );
    assert_eq!(findings(&common::save(FRESH), Some(&old), &smaller), QUIET);
    assert_eq!(findings(&in_the_south, Some(&old), &repainted), QUIET);
}

#[test]
fn a_save_offset_may_move_only_with_the_tiles() {
    const OFFSET_X: usize = 20;
    let old = Lumps::new().with_tiles([40, 30], &[([8, 3], 1)]);
    let moved = |width, offset, x| {
        let drawn = Lumps::new().with_tiles([width, 30], &[([x, 3], 1)]);
        drawn.with_map_settings(&[(OFFSET_X, offset)])
    };
    assert_eq!(changes(&old, &moved(45, 5, 13)), QUIET);
    assert_eq!(
        changes(&old, &moved(45, 5, 8)),
        ["game/off-map: the save offset of map 0 (Home) was (0, 0), and is now (5, 0)"]
    );
    assert_eq!(
        changes(&old, &moved(45, -5, 3)),
        [
            "game/off-map: map 0 (Home) was 40 by 30 tiles, and is now 45 by 30; its save offset was (0, 0), and is now (-5, 0)"
        ]
    );
}

#[test]
fn new_walls_matter_only_to_a_party_that_they_shut_in() {
    const EAST: u8 = 2;
    const SOLID: u8 = 15;
    let open = Lumps::new().with_walls(&[]);
    let save = common::save(FRESH);
    let in_a_corner = Lumps::new().with_walls(&[([2, 0], SOLID), ([0, 1], SOLID), ([1, 1], SOLID)]);
    assert_eq!(
        findings(&save, Some(&open), &in_a_corner),
        ["game/walled-in: expected a way on from 0, 0 on map 0 (Home), found 2 tiles and no door"]
    );
    assert_eq!(changes(&open, &in_a_corner), QUIET);
    let with_a_gap = Lumps::new().with_walls(&[([2, 0], SOLID), ([0, 1], SOLID)]);
    assert_eq!(findings(&save, Some(&open), &with_a_gap), QUIET);
    let passing_walls = fresh_with(&[("script/suspend/herowalls", 1)]);
    assert_eq!(findings(&passing_walls, Some(&open), &in_a_corner), QUIET);

    // Half of the map is large, so to be kept in it matters only if the door is in the other half.
    let fence: Vec<_> = (0..40).map(|y| ([19, y], EAST)).collect();
    let halved = Lumps::new().with_walls(&fence);
    assert_eq!(findings(&save, Some(&open), &halved), QUIET);
    for (door_x, expected) in [(19, 0), (20, 1)] {
        let with_door = |lumps: &Lumps| {
            lumps
                .clone()
                .with_words("demo.dox", 0, &[(0, door_x), (100, 1), (200, 1)])
        };
        let found = findings(&save, Some(&with_door(&open)), &with_door(&halved));
        assert_eq!(found.len(), expected, "{found:?}");
    }

    let mut zones = Tree::new("zonemap");
    let rows = zones.append(zones.root().id(), "rows", Value::Null);
    let row = zones.append(rows, "y", 0);
    let one_way = zones.append(row, "zone", 10_000);
    zones.append(one_way, "spans", &[0_u8, 1][..]);
    let in_a_wall = Lumps::new().with_walls(&[([0, 0], SOLID)]);
    assert_eq!(findings(&save, Some(&open), &in_a_wall).len(), 1);
    let with_an_exit = in_a_wall.with("demo.z00", zones.encode().unwrap());
    assert_eq!(findings(&save, Some(&open), &with_an_exit), QUIET);
}

#[test]
fn a_vehicles_npc_must_stay_that_vehicle() {
    let npc = |vehicle| Lumps::planned(|plan| plan.vehicle = vehicle);
    let old = npc((299, 1, 0));
    assert_eq!(
        changes(&old, &npc((298, 1, 0))),
        ["game/missing-vehicle: NPC 299 of map 0 (Home) was vehicle 1, and is now none"]
    );
    assert_eq!(
        changes(&old, &npc((299, 2, 0))),
        ["game/vehicle-changed: NPC 299 of map 0 (Home) was vehicle 1, and is now vehicle 2"]
    );
    assert_eq!(changes(&npc((299, -1, 0)), &old), QUIET);
}

#[test]
fn a_spell_in_an_old_place_is_found_and_one_in_an_empty_place_is_not() {
    let spells = |attacks: &[i16]| Lumps::planned(|plan| plan.heroes[0].1 = attacks.into());
    let old = spells(&[3, 4]);
    let taught = fresh_with(&[(
        "party/slot[0]/spell_lists/list[0]/spells/spell[1]/attack",
        4,
    )]);
    assert_touches(
        &old,
        &spells(&[3, 9, 11]),
        &taught,
        "game/spells-changed: the spell lists of hero 0 (Ada) have lost attack 4 (Atk4), and have \
         gained attack 9 (Atk9) and attack 11 (Atk11); an old spell holds the place of attack 9 (Atk9)",
    );
    assert_touches(
        &old,
        &spells(&[4, 3]),
        &taught,
        "game/spells-changed: the spell lists of hero 0 (Ada) are in another order",
    );
    assert_eq!(changes(&old, &spells(&[3, 4, 11])), QUIET);
}

#[test]
fn limited_stock_is_found_and_unlimited_stock_or_a_new_entry_is_not() {
    let old = Lumps::new();
    let customer = fresh_with(&[("shops/shop[1]/slots/slot[0]/stock", 3)]);
    for (entry, expected) in [
        ([20, 6, 0], "6 of item 20 (Item20)"),
        ([10, -1, 0], "any number of item 10 (Item10)"),
    ] {
        let new = Lumps::planned(|plan| plan.shops[1][0] = entry);
        let expected = format!(
            "game/shop-changed: shop 1 (Shop) sells {expected} in place of 6 of item 10 (Item10)"
        );
        assert_touches(&old, &new, &customer, &expected);
    }
    let harmless = Lumps::planned(|plan| {
        plan.shops[1][1] = [20, -1, 1];
        plan.shops[1].push([21, 1, 5]);
        plan.shops[1].reverse();
    });
    assert_eq!(changes(&old, &harmless), QUIET);
}

#[test]
fn saves_override_a_new_game_over_or_load_script_unless_the_game_ignores_them() {
    let old = Lumps::new().with_general(&[(GAME_OVER_SCRIPT, ON_DEATH)]);
    let without_it = Lumps::planned(|plan| plan.triggers[2].1 = None);
    for (new, expected) in [
        (
            old.clone().with_general(&[(LOAD_GAME_SCRIPT, ON_LOAD)]),
            "game/script-overridden: the load-game script was none, and is now script 16385 (onload)",
        ),
        (
            old.clone().with_general(&[(GAME_OVER_SCRIPT, NEW_GAME)]),
            "game/script-overridden: the game-over script was script 16386 (ondeath), and is now script 16384 (newgame)",
        ),
        (
            without_it,
            "game/missing-script: script 16386 (ondeath) is gone, and the game-over script is now none",
        ),
        (
            Lumps::planned(|plan| plan.triggers.swap(0, 2)),
            "game/id-reused: the game-over script was script 16386 (ondeath), and that is now script 16386 (newgame)",
        ),
    ] {
        assert_eq!(changes(&old, &new), [expected]);
        let save = fresh_with(&[("script/gameover_script/id", ON_DEATH.into())]);
        let rules = findings(&save, Some(&old), &new);
        assert_eq!(rules.len(), 1, "{rules:?}");
        assert_eq!(rules[0].split(':').next(), expected.split(':').next());
        assert_eq!(
            changes(&old, &new.with_general(&[IGNORE_SAVED_SCRIPTS])),
            QUIET
        );
    }
    let harmless = Lumps::planned(|plan| {
        plan.triggers[1].1 = None;
        plan.triggers[2].1 = Some("other code".into());
    });
    assert_eq!(
        changes(
            &old,
            &harmless.with_general(&[(GAME_OVER_SCRIPT, ON_DEATH)])
        ),
        QUIET
    );
}

/// A compiled script that calls a command (kind 6) or a script (kind 7) with one constant.
fn calling(kind: i32, id: i32, argument: i32) -> Option<Vec<u8>> {
    let header = [8, 0, 0, 0, 0, 0, 1, 0];
    let words = [kind, id, 1, 4, 1, argument].map(i32::to_le_bytes);
    Some([&header, words.as_flattened()].concat())
}

#[test]
fn a_script_that_another_makes_the_game_over_script_is_in_saves_too() {
    const SET_DEATH_SCRIPT: i32 = 74;
    const ON_DEATH_BY_ID: i32 = 32_764;
    let game = |command, has_it: bool| {
        Lumps::planned(|plan| {
            plan.triggers[0].1 = calling(6, command, ON_DEATH_BY_ID);
            plan.triggers[2].1.take_if(|_| !has_it);
        })
    };
    assert_eq!(
        changes(
            &game(SET_DEATH_SCRIPT, true),
            &game(SET_DEATH_SCRIPT, false)
        ),
        [
            "game/missing-script: script 32764 is gone, and scripts used to make it the game-over script"
        ]
    );
    assert_eq!(changes(&game(75, true), &game(75, false)), QUIET);
}

#[test]
fn a_save_without_the_games_load_script_is_doubted_unless_a_script_turns_that_off() {
    let game = |argument| {
        let lumps = Lumps::planned(|plan| {
            plan.triggers[0].1 = calling(7, 32_763, argument);
            plan.triggers
                .push(("setloadscript".into(), Some("code".into())));
        });
        lumps.with_general(&[(LOAD_GAME_SCRIPT, ON_LOAD)])
    };
    let save = common::save(FRESH);
    assert_eq!(
        findings(&save, None, &game(5)),
        ["game/script-overridden: expected the game's load-game script 16385 (onload), found none"]
    );
    assert_eq!(findings(&save, None, &game(0)), QUIET);
}

#[test]
fn an_option_that_drops_a_part_of_a_save_is_found_and_its_reverse_is_not() {
    let plain = Lumps::planned(|plan| plan.many_tags = false);
    for (richer, expected) in [
        (
            plain.clone().with_option("strings"),
            "game/strings-dropped: the option to save strings is off",
        ),
        (
            plain.clone().with_option("sprite_layer"),
            "game/slices-dropped: the option to save slices is off",
        ),
        (
            Lumps::new(),
            "game/tag-beyond-limit: tags 1000 to 15999 are gone",
        ),
    ] {
        assert_eq!(changes(&richer, &plain), [expected]);
        assert_eq!(changes(&plain, &richer), QUIET);
    }
}

#[test]
fn what_a_newer_editor_does_by_itself_changes_no_fingerprint_that_a_slot_records() {
    const PALETTE: usize = 1;
    let drawn = Lumps::new().with_tiles([32, 22], &[]);
    let old = drawn
        .clone()
        .with_grid("demo.p00", [32, 20], &[([1, 1], 15)]);
    let padded = drawn.with_grid("demo.p00", [32, 22], &[([1, 1], 15)]);
    let upgraded = padded.with_words("demo.n00", HEADER_BYTES, &[(PALETTE, -1)]);
    let mut slot = savecheck_codec::slot::Slot::new(common::save(FRESH));
    slot.record_fingerprints(old.open().fingerprints().unwrap());
    assert_eq!(slot.changed_in(upgraded.open().fingerprints().unwrap()), []);

    // The second definition is the one that the map uses.
    let edited = upgraded.with_words("demo.n00", HEADER_BYTES + 38, &[(PALETTE, -1)]);
    assert_eq!(
        slot.changed_in(edited.open().fingerprints().unwrap()).len(),
        1
    );
}

#[test]
fn a_heros_stats_tell_a_renamed_hero_from_another_games() {
    const FIRST_STAT: usize = 23;
    let game = |[hp, mp, attack]: [i16; 3]| {
        let words = [
            (FIRST_STAT, hp),
            (FIRST_STAT + 2, mp),
            (FIRST_STAT + 4, attack),
        ];
        Lumps::planned(|plan| plan.modern = false).with_words("demo.dt0", 0, &words)
    };
    let mut save = common::save(FRESH);
    assert_eq!(findings(&save, None, &game([80, 0, 38])), QUIET);
    save.set("party/slot[0]/name", &b"Zed"[..]).unwrap();
    assert_eq!(findings(&save, None, &game([10, 11, 99])), QUIET);
    assert_eq!(
        findings(&save, None, &game([80, 0, 38])),
        ["game/other-game: expected \"Ada\", found \"Zed\"; no hero has the game's name or stats"]
    );
}

#[test]
fn stats_and_vehicles_have_the_games_names() {
    let mut strings = vec![0; 11 * 32];
    strings[11 * 5..][..7].copy_from_slice(b"\x06Armour");
    let game = Lumps::new()
        .with("demo.stt", strings)
        .with_vehicles(&["Raft"])
        .open();
    assert!(game.names().all(Entity::Stat).eq([(4, "Armour")]));
    assert!(game.names().all(Entity::Vehicle).eq([(0, "Raft")]));
}
