//! The rules that take more than one node into account.

use savecheck_fuzz::reference::{Node, Value};

use super::{Cases, changed, with};
use crate::conform::crafted::slug;
use crate::conform::crafted::tree::{parent, remove, set};

pub(super) fn add(cases: &mut Cases) {
    bit_sets(cases);
    sections(cases);
    hangs(cases);
    party(cases);
    camera(cases);
    inventory(cases);
    vehicle(cases);
    scripts(cases);
}

fn bit_sets(cases: &mut Cases) {
    let with_tags = |count: i64, data: &[u8]| {
        changed(|save| {
            set(save, "tags/count", count);
            set(save, "tags/data", data);
        })
    };
    let quotes = [
        "hold a `count` of bits",
        "The engine writes 2 ×",
        "It reads longer data",
    ];
    let mut group = cases.accepted("bits", &quotes);
    group.add(
        "124-bytes",
        "1000 tags have the engine's 124 bytes.",
        with_tags(1000, &[0xff; 124]),
    );
    let whole = [&[0xff; 125][..], &[0]].concat();
    group.add(
        "126-bytes",
        "1000 tags have 126 bytes, and all are on.",
        with_tags(1000, &whole),
    );
    let mut group = cases.either(
        "bits",
        "rsav/bits-lost",
        &["Bits that `data` lacks are off"],
    );
    group.add(
        "short",
        "1000 tags have 123 bytes.",
        with_tags(1000, &[0; 123]),
    );
    group.add(
        "beyond",
        "Of 15 tags, bit 15 is set.",
        with_tags(15, &[0, 0x80]),
    );
}

fn sections(cases: &mut Cases) {
    let achievements_before = |section: &str| {
        changed(|save| {
            set(save, "game_client/revision", 1);
            set(save, "maps/map", 3);
            save.add("achievements", Value::Null);
            save.children.sort_by_key(|node| node.is(section));
        })
    };
    let quotes = [
        "comes after the first `achievements`",
        "reads none that comes after",
        "The sections are the children",
    ];
    let mut group = cases.rejected("sections", "rsav/section-order", &quotes);
    for section in ["state", "party"] {
        let about = format!("`{section}` comes after `achievements`.");
        group.add(
            format!("{section}-last"),
            about,
            achievements_before(section),
        );
    }
    let mut group = cases.accepted("sections", &["The exceptions are `ver`"]);
    for section in ["ver", "game_client", "maps", "shops"] {
        let about = format!("`{section}` comes after `achievements`, and nothing is lost with it.");
        group.add(
            format!("{section}-last"),
            about,
            achievements_before(section),
        );
    }
}

fn hangs(cases: &mut Cases) {
    let numbers = [
        ("party/slot/lev", "A hero's level |", 1_000_000),
        ("state/playtime/minutes", "Minutes of play |", 1_000_000),
        ("state/playtime/seconds", "Seconds of play |", 60_000_000),
    ];
    for (path, quote, limit) in numbers {
        let name = |value| format!("{}-{value}", path.replace('/', "-"));
        let quotes = [quote, "so these are warnings"];
        cases.accepted("hangs", &quotes).add(
            name(limit),
            format!("`{path}` is {limit}."),
            with(path, limit),
        );
        let above = limit + 1;
        let mut group = cases.either("hangs", "rsav/may-hang", &quotes);
        group.add(
            name(above),
            format!("`{path}` is {above}."),
            with(path, above),
        );
    }
}

fn party(cases: &mut Cases) {
    let with_absent = |party_slot: i64| {
        changed(|save| {
            let mut slot = save.ensure("party/slot").clone();
            slot.value = party_slot.into();
            slot.ensure("id").value = (-1).into();
            save.ensure("party").children.push(slot);
        })
    };
    let mut group = cases.rejected(
        "party",
        "rsav/absent-hero",
        &["An `id` of -1 in party slots 0 to 3"],
    );
    group.add("absent-in-3", "Party slot 3 has the id -1.", with_absent(3));
    let mut group = cases.accepted("party", &["In the reserve it leaves the slot empty"]);
    group.add("absent-in-4", "Party slot 4 has the id -1.", with_absent(4));

    let quotes = ["It also looks up `ver`"];
    let with_id_at = |at: usize| {
        changed(|save| {
            save.ensure("party/slot")
                .children
                .insert(at, Node::new("id", -1))
        })
    };
    let mut group = cases.rejected("party", "rsav/absent-hero", &quotes);
    group.add(
        "first-id-absent",
        "The first of the leader's two ids is -1.",
        with_id_at(0),
    );
    let mut group = cases.either("party", "schema/repeated-node", &quotes);
    group.add(
        "second-id-absent",
        "The second of the leader's two ids is -1.",
        with_id_at(1),
    );

    let mut group = cases.either(
        "party",
        "rsav/empty-party",
        &["A party in which no slot has an `id`"],
    );
    group.add(
        "nobody",
        "The only party slot has no id.",
        changed(|save| remove(save, "party/slot/id")),
    );
    let quotes = [
        "no active slot with an `id`, gets a warning",
        "party slots are 0 to 3",
    ];
    let mut group = cases.either("party", "rsav/no-active-hero", &quotes);
    group.add(
        "reserve-only",
        "The only hero is in party slot 4.",
        with("party/slot", 4),
    );

    let mut group = cases.accepted(
        "party",
        &["the hero of each such slot is dead", "A hero is dead if"],
    );
    group.add(
        "dead",
        "The only hero is dead, which is a note.",
        with("party/slot/stats/stat/max", 10),
    );
    let mut group = cases.accepted("party", &["if it is no multiple of 20"]);
    let about = "The leader is between tiles, which is a note.";
    group.add("off-grid", about, with("state/caterpillar/hero/x", 25));
}

fn camera(cases: &mut Cases) {
    let quotes = ["an `arg1` outside 0 to 3 is an error"];
    cases.accepted("camera", &quotes).add(
        "hero-3",
        "The camera follows hero 3.",
        with("state/camera/arg1", 3),
    );
    let mut group = cases.rejected("camera", "rsav/camera-target", &quotes);
    for hero in [-1, 4] {
        let about = format!("The camera follows hero {hero}.");
        group.add(
            format!("hero-{}", slug(hero)),
            about,
            with("state/camera/arg1", hero),
        );
    }
    let aimed = |change: &dyn Fn(&mut Node)| {
        changed(|save| {
            set(save, "state/camera/arg1", 4);
            change(save.ensure("state/camera"));
        })
    };
    group.add(
        "no-mode",
        "The camera has no mode, and `arg1` is 4.",
        aimed(&|camera| camera.remove("mode")),
    );
    let mut group = cases.accepted("camera", &["The other modes take any"]);
    group.add(
        "npc-4",
        "The camera follows NPC 4.",
        aimed(&|camera| camera.ensure("mode").value = 1.into()),
    );

    let quotes = [
        "so that the last copy counts",
        "These are the root, `state`",
        "Which copy counts depends",
    ];
    let mut group = cases.either("camera", "schema/repeated-node", &quotes);
    let about = "The camera's mode is 0 and then 1, so it follows NPC 4.";
    group.add(
        "last-mode-1",
        about,
        aimed(&|camera| _ = camera.add("mode", 1)),
    );
    let mut group = cases.rejected("camera", "rsav/camera-target", &quotes);
    let about = "The camera's mode is 1 and then 0, so it follows hero 4.";
    group.add(
        "last-mode-0",
        about,
        aimed(&|camera| camera.children.insert(0, Node::new("mode", 1))),
    );
}

fn inventory(cases: &mut Cases) {
    let quotes = ["past the last one is a warning", "The last slot is 599 if"];
    let with_item = |slot: i64| {
        changed(|save| {
            set(save, "inventory/size", 3);
            set(save, "inventory/slots/slot", slot);
        })
    };
    cases.accepted("inventory", &quotes).add(
        "last-kept",
        "The size is 3, and slot 5 is used.",
        with_item(5),
    );
    let mut group = cases.either("inventory", "rsav/item-beyond-size", &quotes);
    group.add("beyond", "The size is 3, and slot 6 is used.", with_item(6));
}

fn vehicle(cases: &mut Cases) {
    let quotes = ["an absent `vehicle/id` is a warning"];
    let vehicle = |active: i64, id: Option<i64>| {
        changed(|save| {
            set(save, "vehicle/state/active", active);
            id.map(|id| set(save, "vehicle/id", id));
        })
    };
    let mut group = cases.accepted("vehicle", &quotes);
    group.add("riding", "The party rides vehicle 0.", vehicle(-1, Some(0)));
    group.add(
        "on-foot",
        "The party is on foot, and the vehicle's id is -1.",
        vehicle(0, Some(-1)),
    );
    let mut group = cases.either("vehicle", "rsav/vehicle-unknown", &quotes);
    group.add(
        "no-id",
        "The party rides a vehicle that has no id.",
        vehicle(-1, None),
    );
    let mut group = cases.rejected("vehicle", "rsav/vehicle-stuck", &quotes);
    group.add(
        "id-minus-1",
        "The party rides vehicle -1.",
        vehicle(-1, Some(-1)),
    );
}

fn scripts(cases: &mut Cases) {
    let mut group = cases.either(
        "scripts",
        "rsav/script-name",
        &["A script trigger that has a `name`"],
    );
    group.add(
        "name",
        "The game-over script has a name.",
        with("script/gameover_script/name", "ending"),
    );
    let mut group = cases.accepted("scripts", &["`script/suspend/player` gets a note"]);
    let suspended = changed(|save| {
        save.ensure("script/suspend")
            .children
            .push(parent("player", []))
    });
    group.add(
        "suspended",
        "Control is suspended, which is a note.",
        suspended,
    );
}
