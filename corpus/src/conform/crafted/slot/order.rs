//! Steps 4 and 5 of the merge: the recorded orders, and the place of `achievements`.

use savecheck_fuzz::reference::slot::manifest::section;
use savecheck_fuzz::reference::{Node, Value};

use super::{Cases, Folder, game};
use crate::conform::crafted::tree::{parent, set, small_save};

const ORDER: &str = "Look in the manifest for a `layout/order`";
const BY_FROM: &str = "If it has exactly one `from` for each child";
const ACHIEVEMENTS: &str = "move each `achievements` to the end";

pub(super) fn add(cases: &mut Cases) {
    orders(cases);
    odd_orders(cases);
    achievements(cases);
}

fn orders(cases: &mut Cases) {
    let mut group = cases.accepted("order", &[ORDER, BY_FROM]);
    let mut all = small_save();
    for path in ["", "state", "state/camera", "script", "inventory"] {
        // A rotation, unlike a swap or a reversal, differs from its inverse.
        let rotate = |save: &mut Node| match path {
            "" => save.children.rotate_left(1),
            _ => save.ensure(path).children.rotate_left(1),
        };
        let mut save = small_save();
        rotate(&mut save);
        rotate(&mut all);
        let name = if path.is_empty() {
            "root".into()
        } else {
            path.replace('/', "-")
        };
        let about =
            format!("An order moves the first child of the shared node `{name}` to the end.");
        group.add(name, about, Folder::of(save));
    }
    group.add(
        "all",
        "Each of the five shared nodes has an order.",
        Folder::of(all),
    );
}

/// The merged `state/camera` has seven children.
fn odd_orders(cases: &mut Cases) {
    const CAMERA: &str = "state/camera";
    const ROTATED: [i64; 7] = [6, 0, 1, 2, 3, 4, 5];
    const REVERSED: [i64; 7] = [6, 5, 4, 3, 2, 1, 0];
    let mut group = cases.accepted("order", &[BY_FROM]);
    let ordered = |places: &[i64]| game().with_order(CAMERA, places.iter().copied());
    group.add(
        "ties",
        "An order has equal keys, which keep their order.",
        ordered(&[1, 0, 1, 0, 1, 0, 0]),
    );
    let about = "An order's keys have gaps, and differ in their number of digits.";
    group.add("gaps", about, ordered(&[70_000, 9, 256, 10, 100, 2, 128]));
    group.add(
        "too-few",
        "An order has one key too few, and so is ignored.",
        ordered(&REVERSED[..6]),
    );
    let about = "An order has one key too many, and so is ignored.";
    group.add("too-many", about, ordered(&[7, 6, 5, 4, 3, 2, 1, 0]));

    let mut group = cases.accepted("order", &["If there are several, take the last"]);
    group.add(
        "two",
        "One node has two orders.",
        ordered(&REVERSED).with_order(CAMERA, ROTATED),
    );
    let about = "The last of a node's two orders has too few keys, so neither counts.";
    group.add(
        "last-too-short",
        about,
        ordered(&REVERSED).with_order(CAMERA, [1, 0]),
    );

    let mut group = cases.accepted("order", &[ORDER]);
    let about = "An order is for `state/playtime`, which is not shared.";
    group.add(
        "not-shared",
        about,
        game().with_order("state/playtime", [3, 2, 1, 0]),
    );
    group.add(
        "name-for-path",
        "An order is for `camera`, which is no path.",
        game().with_order("camera", REVERSED),
    );

    let quotes = [ORDER, "If a node is repeated, the first one counts"];
    let mut group = cases.either("order", "schema/repeated-node", &quotes);
    let slot = ordered(&REVERSED).with_manifest(|root| {
        let layout = section(root, "layout").clone();
        root.ensure("layout").children.clear();
        root.children.push(layout);
    });
    group.add(
        "second-layout",
        "An order is in a second `layout`, and so is ignored.",
        slot,
    );

    let mut group = cases.either("order", "schema/odd-type", &["no string counts as empty"]);
    let mut save = small_save();
    save.children.rotate_left(1);
    let slot =
        Folder::of(save).with_manifest(|root| root.ensure("layout/order").value = Value::Null);
    group.add(
        "no-path",
        "An order has no value, and so is for the root.",
        slot,
    );

    let mut group = cases.either("order", "schema/unknown-node", &[BY_FROM]);
    let slot = ordered(&ROTATED).with_manifest(|root| {
        root.ensure("layout/order")
            .children
            .insert(0, Node::new("future", 3));
    });
    group.add(
        "unknown-child",
        "An order has an unknown child, which is no key.",
        slot,
    );
}

/// The game with achievements, and an order that moves them before these sections, which it moves
/// to the end.
fn achievements_before(sections: &[&str], more: &[Node]) -> Folder {
    let mut save = small_save();
    set(&mut save, "achievements/achievement/value", 4);
    set(&mut save, "game_client/revision", 1);
    set(&mut save, "maps/map", 3);
    save.children.extend(more.iter().cloned());
    save.children
        .sort_by_key(|node| sections.iter().any(|name| node.is(name)));
    Folder::of(save)
}

fn achievements(cases: &mut Cases) {
    let mut group = cases.accepted("achievements", &[ACHIEVEMENTS]);
    let about = "An order puts `achievements` before `party`, so the merge moves it to the end.";
    group.add("before-party", about, achievements_before(&["party"], &[]));
    let about = "An order puts `achievements` before `ver` and `tags`, so it moves past both.";
    group.add(
        "before-ver-and-tags",
        about,
        achievements_before(&["ver", "tags"], &[]),
    );
    for section in ["ver", "game_client", "maps", "shops"] {
        let about =
            format!("An order puts `achievements` before `{section}`, with which nothing is lost.");
        group.add(
            format!("before-{section}"),
            about,
            achievements_before(&[section], &[]),
        );
    }

    let unknown = [parent("future", [Node::new("x", 1)])];
    let mut group = cases.either("achievements", "schema/unknown-node", &[ACHIEVEMENTS]);
    let about = "An unknown section follows `achievements`, which stays where it is.";
    group.add("before-unknown", about, achievements_before(&[], &unknown));
    let about = "`achievements` is before `party`, and moves past an unknown section too.";
    group.add(
        "before-party-and-unknown",
        about,
        achievements_before(&["party"], &unknown),
    );

    let mut group = cases.either("achievements", "schema/repeated-node", &[ACHIEVEMENTS]);
    let second = [Node::new("achievements", Value::Null)];
    let about = "Two `achievements` are before `party`, and both move, in their order.";
    group.add("twice", about, achievements_before(&["party"], &second));
}
