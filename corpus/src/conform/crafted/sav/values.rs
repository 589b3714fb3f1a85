//! The ranges of values, and the states that stop the player.

use savecheck_fuzz::reference::sav::at;

use super::{Cases, EARLY, EIGHT_BIT, Slot, file};
use crate::conform::crafted::{Group, slug};

const OUT_OF_RANGE: &str = "sav/out-of-range";
const UNUSUAL: &str = "sav/unusual-value";
const NEGATIVE_ID: &str = "sav/negative-id";
const COUNTS_ONLY: &str = "count only in an occupied party slot";

pub(super) fn add(cases: &mut Cases) {
    places(cases);
    camera(cases);
    pictures(cases);
    items(cases);
    vehicle(cases);
    stopped(cases);
}

fn places(cases: &mut Cases) {
    let mut group = cases.rejected(
        "range",
        OUT_OF_RANGE,
        &["`map` | 0 or more", "gives each value that has a range"],
    );
    for map in [-1, -32_768] {
        let game = Slot::game().word(at::MAP, map);
        group.add(
            format!("map-{}", slug(map)),
            format!("The map is {map}."),
            game,
        );
    }
    let second = file([Slot::game(), Slot::game().word(at::MAP, -1)]);
    group.add(
        "map-of-second-game",
        "The map of the second game is -1.",
        second,
    );
    let old = Slot::game().word(at::VERSION, 2).word(at::MAP, -1);
    group.add(
        "map-of-version-2",
        "The map of a game of version 2 is -1.",
        old,
    );

    for (place, word) in at::DIRECTIONS.into_iter().enumerate() {
        let add = |group: &mut Group<'_>, direction: i64| {
            let about = format!("Hero {place} of the walking party has the direction {direction}.");
            let name = format!("direction-{}-of-{place}", slug(direction));
            group.add(name, about, Slot::game().word(word, direction));
        };
        let quotes = ["direction | 3 or less", "all three followers count"];
        add(&mut cases.accepted("range", &quotes), 3);
        add(&mut cases.rejected("range", OUT_OF_RANGE, &quotes), 4);
        add(
            &mut cases.either("range", UNUSUAL, &["direction | 0 or more"]),
            -1,
        );
    }
    let mut group = cases.rejected("range", OUT_OF_RANGE, &["direction | 3 or less"]);
    let about = "The leader's direction is 256, whose low byte is 0.";
    group.add(
        "direction-256",
        about,
        Slot::game().word(at::DIRECTIONS[0], 256),
    );

    let mut group = cases.accepted(
        "range",
        &["A hero's position may be negative", "No level or play time"],
    );
    let far = Slot::game()
        .run(at::WALKERS[0], [-20, -32_760])
        .run(at::WALKERS[3], [-1, -1]);
    group.add(
        "negative-position",
        "Two heroes have negative positions.",
        far,
    );
    let about = "Each part of the play time is 32767.";
    group.add(
        "longest-play",
        about,
        Slot::game().run(at::PLAYTIME, [32_767; 4]),
    );
}

fn camera(cases: &mut Cases) {
    let add = |group: &mut Group<'_>, mode: i64, argument: i64| {
        let name = format!("mode-{}-argument-{}", slug(mode), slug(argument));
        let about =
            format!("The camera has the mode {mode}, and its first argument is {argument}.");
        group.add(
            name,
            about,
            Slot::game().run(at::CAMERA_MODE, [mode, argument]),
        );
    };
    let mut group = cases.accepted(
        "camera",
        &["`camera_mode` | -1 to 4", "safe in every other mode"],
    );
    for (mode, argument) in [(-1, 4), (1, 299), (2, -1), (3, 500), (4, 9)] {
        add(&mut group, mode, argument);
    }
    let mut group = cases.either("camera", UNUSUAL, &["`camera_mode` | -1 to 4"]);
    add(&mut group, -2, 0);
    add(&mut group, 5, 0);

    const FOLLOWED: &str = "`camera_args[0]`, in mode 0";
    let mut group = cases.accepted("camera", &[FOLLOWED]);
    add(&mut group, 0, 3);
    let others = Slot::game().run(at::CAMERA_ARGS + 1, [-1, 99, 4]);
    group.add(
        "other-arguments",
        "In mode 0, the other three arguments are outside 0 to 3.",
        others,
    );
    let mut group = cases.rejected("camera", "sav/camera-hero", &[FOLLOWED]);
    add(&mut group, 0, -1);
    add(&mut group, 0, 4);
    let quotes = ["stored 5, 10 or 15", "errors although an engine wrote them"];
    let mut group = cases.rejected("camera", "sav/camera-hero", &quotes);
    for argument in [5, 10, 15] {
        add(&mut group, 0, argument);
    }
}

fn pictures(cases: &mut Cases) {
    const FATAL: &str = "a battle picture with the palette -1";
    let with_magic = || Slot::game().word(at::PICS_MAGIC, at::MAGIC);
    let pictured = |party_slot, picture, palette| {
        let game = with_magic().hero(party_slot, 9, "Bo");
        game.run(at::hero(party_slot).battle_picture, [picture, palette])
    };
    let mut group = cases.rejected("pictures", OUT_OF_RANGE, &[FATAL]);
    for party_slot in [0, 3] {
        let about =
            format!("The hero in party slot {party_slot} has the battle picture and palette -1.");
        group.add(
            format!("battle-of-{party_slot}"),
            about,
            pictured(party_slot, -1, -1),
        );
    }

    let mut group = cases.accepted("pictures", &[FATAL, COUNTS_ONLY]);
    group.add(
        "battle-0",
        "A battle picture is 0, and its palette is -1.",
        pictured(0, 0, -1),
    );
    for magic in [0, 4443] {
        let about =
            format!("A battle picture and its palette are -1, but `pics_magic` is {magic}.");
        group.add(
            format!("magic-{magic}"),
            about,
            pictured(0, -1, -1).word(at::PICS_MAGIC, magic),
        );
    }
    let stale = pictured(1, -1, -1)
        .word(at::hero(1).id, 0)
        .word(at::hero(1).equipment.start, -1);
    group.add(
        "empty-party-slot",
        "An empty party slot has negative pictures and items.",
        stale,
    );

    let hero = at::hero(0);
    let mut group = cases.either("pictures", NEGATIVE_ID, &["any other picture of a hero"]);
    group.add(
        "battle-of-4",
        "A hero in the reserve has the battle picture and palette -1.",
        pictured(4, -1, -1),
    );
    group.add(
        "battle-with-palette",
        "A battle picture is -1, and its palette is 0.",
        pictured(0, -1, 0),
    );
    let walkabout = with_magic().run(hero.walkabout_picture, [-1, -1]);
    group.add(
        "walkabout",
        "A walkabout picture and its palette are -1.",
        walkabout,
    );

    let mut group = cases.either("equipment", NEGATIVE_ID, &["the weapon and `def_wep`"]);
    group.add(
        "weapon",
        "A weapon is negative.",
        Slot::game().word(hero.equipment.start, -1),
    );
    group.add(
        "default-weapon",
        "A default weapon is negative.",
        with_magic().word(hero.default_weapon, -1),
    );
    let mut group = cases.either("equipment", NEGATIVE_ID, &["armour | 0 or more"]);
    group.add(
        "armour",
        "A piece of armour is negative.",
        Slot::game().word(hero.equipment.end - 1, -1),
    );
}

fn items(cases: &mut Cases) {
    const ITEM: &str = "the item of a used 16-bit slot";
    let mut group = cases.rejected("items", OUT_OF_RANGE, &[ITEM]);
    for slot in [0, 99, 100, 599] {
        let about = format!("Inventory slot {slot} has one of item -1.");
        group.add(
            format!("negative-in-{slot}"),
            about,
            Slot::game().item(slot, -1, 1),
        );
    }
    let mut group = cases.accepted("items", &[ITEM]);
    for (name, marker) in [("8-bit", EIGHT_BIT), ("early", EARLY)] {
        let about = format!("A 16-bit slot has item -1, but the marker is {marker:?}.");
        group.add(
            format!("negative-under-{name}-marker"),
            about,
            Slot::game().marker(marker).item(0, -1, 1),
        );
    }
    let mut group = cases.either("items", UNUSUAL, &["the count of a 16-bit slot"]);
    let about = "A slot has the count -1, and so is not used.";
    group.add(
        "negative-count",
        about,
        Slot::game().item(0, 4, -1).item(1, 5, 6),
    );
}

fn vehicle(cases: &mut Cases) {
    const NPC: &str = "the vehicle's NPC, when riding";
    const SPEED: &str = "the vehicle's speed, when riding";
    let vehicle = |riding, npc, speed| {
        let game = Slot::game().word(at::RIDING, riding);
        game.word(at::VEHICLE_NPC, npc)
            .word(at::VEHICLE_SPEED, speed)
    };
    let mut group = cases.accepted("vehicle", &[NPC, SPEED]);
    group.add(
        "npc-0",
        "The party rides NPC 0 at the speed 1.",
        vehicle(-1, 0, 1),
    );
    group.add("npc-299", "The party rides NPC 299.", vehicle(-1, 299, 4));
    group.add(
        "on-foot",
        "The party is on foot, and the vehicle's NPC is 300.",
        vehicle(0, 300, 0),
    );

    let mut group = cases.rejected("vehicle", OUT_OF_RANGE, &[NPC]);
    group.add("npc-minus-1", "The party rides NPC -1.", vehicle(-1, -1, 4));
    group.add("npc-300", "The party rides NPC 300.", vehicle(-1, 300, 4));
    group.add(
        "active-1",
        "`active` is 1, and the party rides NPC 300.",
        vehicle(1, 300, 4),
    );

    let mut group = cases.either("vehicle", "sav/vehicle-stuck", &[SPEED]);
    group.add(
        "speed-0",
        "The party rides at the speed 0.",
        vehicle(-1, 0, 0),
    );
}

fn stopped(cases: &mut Cases) {
    let hero = at::hero(0);
    let mut group = cases.either(
        "stopped",
        "sav/no-active-hero",
        &["party slots 0 to 3 have none"],
    );
    let reserve = Slot::game().hero(4, 9, "Bo").word(hero.id, 0);
    group.add("reserve-only", "The only hero is in the reserve.", reserve);

    let dead = Slot::game().word(hero.maximum_stats.start, 10);
    let mut group = cases.accepted("stopped", &["each one's `cur[0]` is 0 or less"]);
    group.add("dead", "The only hero is dead, which is a note.", dead);
    let mut group = cases.accepted("stopped", &["Bit 1 of `suspend`"]);
    group.add(
        "suspended",
        "Control is suspended, which is a note.",
        Slot::game().word(at::SUSPEND, 2),
    );
    let mut group = cases.accepted("stopped", &["no multiple of 20"]);
    let between = Slot::game().word(at::WALKERS[0], 25);
    group.add(
        "off-grid",
        "The leader is between tiles, which is a note.",
        between,
    );
}
