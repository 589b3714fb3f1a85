//! RSAV: the schema. Its container has its cases under RELOAD.

mod across;
mod slices;
mod table;

use savecheck_fuzz::reference::reload::encode;
use savecheck_fuzz::reference::{Node, Value};

use super::Cases;
use super::tree::{holding, parent, remove, set, small_save};
use crate::conform::case::Layer;

pub(super) fn add(cases: &mut Cases) {
    whole_saves(cases);
    cases.in_layer(Layer::Values, |cases| {
        roots(cases);
        table::add(cases);
        slices::add(cases);
        across::add(cases);
    });
}

/// The small save, after a change.
fn changed(change: impl FnOnce(&mut Node)) -> Vec<u8> {
    let mut save = small_save();
    change(&mut save);
    encode(&save)
}

/// The small save, with another value at one path.
fn with(path: &str, value: impl Into<Value>) -> Vec<u8> {
    changed(|save| _ = set(save, path, value))
}

fn only_globals() -> Node {
    let global = holding("global", 7, [Node::new("int", 5)]);
    parent("rsav", [parent("script", [parent("globals", [global])])])
}

fn whole_saves(cases: &mut Cases) {
    let mut group = cases.accepted(
        "saves",
        &[
            "An RSAV file is one save slot",
            "The table lists every node",
        ],
    );
    group.add(
        "small",
        "It has one hero. Most other cases are made from it.",
        changed(|_| {}),
    );

    let mut group = cases.accepted("saves", &["Siblings may come in any order"]);
    let reversed = changed(|save| {
        save.ensure("party/slot").children.reverse();
        save.ensure("state").children.reverse();
        save.children.reverse();
    });
    group.add(
        "reversed",
        "Its sections, and the children of two nodes, are reversed.",
        reversed,
    );

    let quotes = [
        "reads every version in the same way",
        "does not tell which optional nodes",
    ];
    let mut group = cases.accepted("saves", &quotes);
    for version in 0..7 {
        group.add(
            format!("version-{version}"),
            format!("Its version is {version}."),
            with("ver", version),
        );
    }

    let quotes = [
        "may therefore lack any of the top-level",
        "it writes only `script/globals`",
        "The lack of `ver`",
    ];
    let mut group = cases.accepted("saves", &quotes);
    group.add(
        "only-globals",
        "It holds one exported global.",
        encode(&only_globals()),
    );

    let quotes = ["a writer must spell it out", "Never drop such a node"];
    let mut group = cases.accepted("saves", &quotes);
    let spelt_out = changed(|save| {
        set(save, "party/slot/level_mp/lev/val", 0);
        set(save, "party/slot/spell_lists/list/spells/spell/attack", -1);
        set(save, "party/slot/stats/stat/cur", 0);
        set(save, "party/slot/equipment/equip/item", -1);
    });
    group.add(
        "empty-spelt-out",
        "A hero has an empty level MP, spell, stat and weapon.",
        spelt_out,
    );
}

fn roots(cases: &mut Cases) {
    let quotes = [
        "whose root has another name",
        "a warning if the root has an essential section",
    ];
    let mut group = cases.either("root", "rsav/root-name", &quotes);
    group.add(
        "other-name",
        "Its root is named `RSAV`.",
        changed(|save| save.name = "RSAV".into()),
    );
    let mut group = cases.rejected(
        "root",
        "schema/wrong-root",
        &["the file is some other document"],
    );
    let other = parent("npcs", [Node::new("ver", 7)]);
    group.add(
        "other-document",
        "Its root is named `npcs`, and has no essential section.",
        encode(&other),
    );

    let mut group = cases.either(
        "root",
        "rsav/no-version",
        &["If it has a party all the same"],
    );
    group.add(
        "party-without-version",
        "It has a party and no `ver`.",
        changed(|save| remove(save, "ver")),
    );
    let mut group = cases.either(
        "root",
        "rsav/newer-version",
        &["reads every version in the same way"],
    );
    group.add("version-8", "Its version is 8.", with("ver", 8));
}
