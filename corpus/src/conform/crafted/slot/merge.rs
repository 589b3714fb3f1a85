//! Steps 1 to 3 of the merge: gathering and sorting. These cases tell in the decode mode.

use savecheck_fuzz::reference::Node;
use savecheck_fuzz::reference::slot::Slot;
use savecheck_fuzz::reference::slot::lumps::{EXTRA, GEN};

use super::files::stem;
use super::{Cases, Folder, game, small};
use crate::conform::crafted::tree::{parent, small_save};

const GATHER: &str = "Gather the children of every lump's copy";
const ONE_CHILD: &str = "Replace those copies with one child";
const HOME_VALUE: &str = "It has the value of the copy in its home";
const SORT: &str = "Sort the children by their row";
const STABLE: &str = "The sort is stable";

pub(super) fn add(cases: &mut Cases) {
    sorting(cases);
    unknown_nodes(cases);
    shared_values(cases);
    repeats(cases);
}

fn sorting(cases: &mut Cases) {
    let quotes = [
        SORT,
        "To merge the lumps, start at the root",
        "merged by these same steps",
    ];
    let mut group = cases.accepted("merge", &quotes);
    #[rustfmt::skip]
    let shared = [("state.bin", "state"), ("state.bin", "state/camera"), (GEN, "state/camera"), (GEN, "script")];
    for (lump, path) in shared {
        let slot = game().with_share(lump, |root| root.ensure(path).children.reverse());
        let name = format!("reversed-{}-in-{}", path.replace('/', "-"), stem(lump));
        group.add(
            name,
            format!("In `{lump}`, the children of `{path}` are reversed."),
            slot,
        );
    }
    let slot = game().with_share(GEN, |root| root.children.reverse());
    group.add(
        "reversed-root",
        "In `gen.bin`, the root's children are reversed.",
        slot,
    );

    let mut group = cases.accepted("merge", &["a node takes all its descendants with it"]);
    for (name, path) in [
        ("party-slot", "party/slot"),
        ("playtime", "state/playtime"),
        ("tags", "tags"),
    ] {
        let mut save = small_save();
        save.ensure(path).children.reverse();
        let about =
            format!("The children of `{path}`, which is not shared, are reversed and stay so.");
        group.add(format!("unsorted-{name}"), about, Folder::of(save));
    }
    let mut save = small_save();
    save.ensure("script/globals").add("global", 2).add("int", 1);
    group.add(
        "falling-keys",
        "The globals have falling ids, and stay so.",
        Folder::of(save),
    );

    let mut group = cases.accepted("merge", &["To get the exact bytes"]);
    let mut slot = Slot::new(small_save());
    slot.names = vec![b"unused".to_vec(), b"gold".to_vec()];
    group.add(
        "name-table",
        "The manifest has a name table, which changes no value.",
        Folder(slot.write()),
    );
}

fn unknown_nodes(cases: &mut Cases) {
    const RULE: &str = "schema/unknown-node";
    let mut group = cases.either("unknown", RULE, &["it goes to `extra.bin`", SORT]);
    for path in ["state", "state/camera", "script", "inventory"] {
        let mut save = small_save();
        save.ensure(path).add("future", 1);
        let about = format!("`extra.bin` has an unknown child of `{path}`.");
        group.add(
            format!("in-{}", path.replace('/', "-")),
            about,
            Folder::of(save),
        );
    }
    let slot = game().with_share(EXTRA, |root| {
        root.children.insert(0, Node::new("future", 1))
    });
    group.add(
        "first-in-extra",
        "An unknown section is first in `extra.bin`, and sorts last.",
        slot,
    );

    let quotes = ["is accepted in any lump", GATHER, STABLE];
    let mut group = cases.either("unknown", RULE, &quotes);
    // The names' own order, the lumps' names and the manifest's order would each give another result.
    let lumps = [
        "state.bin",
        GEN,
        "tags.bin",
        "heroes.bin",
        "plotstrings.bin",
        "slices.bin",
        EXTRA,
    ];
    let add_to = |slot: Folder, (lump, name): (&str, &str)| {
        slot.with_share(lump, |root| _ = root.add(name, lump))
    };
    let slot = lumps
        .into_iter()
        .zip(["m", "z", "a", "z", "b", "y", "c"])
        .fold(game(), add_to);
    group.add(
        "in-many-lumps",
        "Seven shares each have an unknown section.",
        slot,
    );
    let add_to = |slot: Folder, lump| {
        slot.with_share(lump, |root| {
            _ = root.ensure("state/camera").add("zoom", lump)
        })
    };
    let slot = [EXTRA, GEN, "state.bin"].into_iter().fold(game(), add_to);
    group.add(
        "in-each-camera",
        "Three shares each have an unknown child of `state/camera`.",
        slot,
    );
    let slot = game().with_share("tags.bin", |root| {
        root.children
            .extend((0..40).map(|n| Node::new(format!("u{}", n * 7 % 40), n)));
    });
    group.add(
        "forty",
        "A share has forty unknown sections, which an unstable sort would mix.",
        slot,
    );
    let slot = game().with_share("tags.bin", |root| {
        root.add("gold", 1);
        root.children.push(parent("camera", [Node::new("x", 2)]));
        root.children
            .push(parent("future", [parent("state", []), parent("party", [])]));
    });
    group.add(
        "known-names",
        "Unknown nodes have names that the table has at other paths.",
        slot,
    );
    let slot = game().with_share("heroes.bin", |root| {
        root.ensure("party/slot")
            .children
            .insert(0, Node::new("future", 1));
    });
    group.add(
        "deep",
        "A party slot's first child is unknown, and stays first.",
        slot,
    );
}

fn shared_values(cases: &mut Cases) {
    let quotes = [
        HOME_VALUE,
        "The home holds the node with its value",
        "gives a shared node is its home",
    ];
    let mut group = cases.either("value", "schema/odd-type", &quotes);
    let valued = |slot: Folder, lump: &str, path: &str| {
        slot.with_share(lump, |root| root.ensure(path).value = lump.into())
    };
    // `gen.bin` comes after the home of `state`, and before those of `script` and `inventory`.
    #[rustfmt::skip]
    let homes = [
        ("state", "state.bin"), ("state/camera", "state.bin"), ("script", "globals.bin"),
        ("inventory", "inventory.bin"),
    ];
    for (path, home) in homes {
        let name = path.replace('/', "-");
        let in_copy = valued(game(), GEN, path);
        let about = format!("`{path}` has one value in its home, and another in `gen.bin`.");
        group.add(
            format!("{name}-in-both"),
            about,
            valued(in_copy.clone(), home, path),
        );
        let about = format!("`{path}` has a value only in `gen.bin`, which is not its home.");
        group.add(format!("{name}-in-copy"), about, in_copy);
    }
    let homeless = valued(game(), GEN, "state/camera");
    let homeless = homeless.with_share("state.bin", |root| root.ensure("state").remove("camera"));
    group.add(
        "home-without-copy",
        "`state/camera` is only in `gen.bin`, with a value.",
        homeless,
    );

    let mut group = cases.accepted("value", &["The root's home is `extra.bin`"]);
    let with_root_value =
        |slot: Folder, lump: &str| slot.with_share(lump, |root| root.value = lump.into());
    let in_copy = with_root_value(small(), "state.bin");
    let about = "The root has one value in `extra.bin`, and another in `state.bin`.";
    group.add(
        "root-in-both",
        about,
        with_root_value(in_copy.clone(), EXTRA),
    );
    group.add(
        "root-in-copy",
        "The root has a value only in `state.bin`.",
        in_copy,
    );
}

fn repeats(cases: &mut Cases) {
    let quotes = [
        "only the first one is shared",
        "Each of the others goes to the home",
        "its copies are the first child with that name",
        ONE_CHILD,
    ];
    let mut group = cases.either("repeat", "schema/repeated-node", &quotes);
    for path in ["state", "script", "inventory", "state/camera"] {
        let mut save = small_save();
        let mut repeat = save.ensure(path).clone();
        repeat.children.reverse();
        let siblings = match path.rsplit_once('/') {
            Some((above, _)) => &mut save.ensure(above).children,
            None => &mut save.children,
        };
        let first = siblings.iter().position(|node| node.name == repeat.name);
        siblings.insert(first.unwrap_or(0) + 1, repeat);
        let about =
            format!("A second `{path}` is in its home, whole and with its children reversed.");
        group.add(path.replace('/', "-"), about, Folder::of(save));
    }

    let mut group = cases.either("repeat", "schema/repeated-node", &[STABLE]);
    let slot = game().with_share("state.bin", |root| {
        let state = &mut root.ensure("state").children;
        state.insert(0, Node::new("gold", 9999));
        state.push(Node::new("gold", 1));
    });
    group.add(
        "gold",
        "`state/gold` comes three times, and all stay in their order.",
        slot,
    );
    let slot = game().with_share("tags.bin", |root| {
        root.children.push(root.children[0].clone())
    });
    group.add(
        "section",
        "`tags`, which is not shared, comes twice and is not made one.",
        slot,
    );
}
