//! Changes to the things that a save knows by number: heroes, items, tags and the like.

use savecheck_codec::{Entity, GlobalId, TagId};

use crate::common::{self, lumps::Lumps};
use crate::{FRESH, QUIET, assert_touches, changes, findings, fresh_with};

impl Lumps {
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
