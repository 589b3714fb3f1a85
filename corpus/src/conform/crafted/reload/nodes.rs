//! The shape of the tree, and the sizes and counts that give it.

use savecheck_fuzz::reference::reload::encode;
use savecheck_fuzz::reference::{Node, Value};

use super::{Cases, LAST, LEAF, MIDDLE, ROOT, family};
use crate::conform::case::Layer;
use crate::conform::crafted::slug;
use crate::conform::crafted::tree::{holding, parent};
use crate::conform::respell::{Part, Sound, add_to_i32, read_i32};

const SIZE: &str = "`size` must equal";
const COUNT: &str = "`count` is the number of child nodes";
const DEEPEST: usize = 2048;

pub(super) fn add(cases: &mut Cases) {
    shapes(cases);
    sizes(cases);
    counts(cases);
    cases.in_layer(Layer::Limits, depth_limit);
}

fn nested(levels: usize) -> Vec<u8> {
    let leaf = Node::new("n", 1);
    encode(&(1..levels).fold(leaf, |inner, _| parent("n", [inner])))
}

fn shapes(cases: &mut Cases) {
    let mut group = cases.accepted("nodes", &["both a value and children"]);
    let values = [
        ("integer", Value::Int(-300)),
        ("float", 0.5.into()),
        ("string", "hi".into()),
    ];
    for (name, value) in values {
        let inner = holding("v", value.clone(), [Node::new("child", 1)]);
        let about = format!("A node has both a child and a value of the type {name}.");
        group.add(
            format!("{name}-with-child"),
            about,
            encode(&parent("r", [inner])),
        );
        let about = format!("The root has a value of the type {name}, and no child.");
        group.add(
            format!("{name}-in-root"),
            about,
            encode(&Node::new("r", value)),
        );
    }

    let mut group = cases.accepted("nodes", &["Siblings may have the same name"]);
    let named = |names: &[&str]| {
        let children = names
            .iter()
            .zip(1..)
            .map(|(name, int)| Node::new(name, int));
        encode(&parent("r", children))
    };
    group.add(
        "same-name",
        "Siblings with one name lie apart.",
        named(&["a", "b", "a", "a"]),
    );
    group.add(
        "unsorted",
        "Siblings are in no order.",
        named(&["m", "z", "10", "a", "9"]),
    );
    let twins = parent("r", [Node::new("a", 1), Node::new("a", 1)]);
    group.add(
        "twins",
        "Two siblings are the same in every byte.",
        encode(&twins),
    );

    let mut group = cases.accepted("nodes", &[COUNT]);
    let branch = |name| {
        parent(
            name,
            [parent("x", [Node::new("deep", 1)]), Node::new("y", 2)],
        )
    };
    let about = "Its nodes come in another order by depth than by breadth.";
    group.add(
        "branches",
        about,
        encode(&parent("r", [branch("a"), branch("b")])),
    );
    for count in [63, 64, 127, 128, 255, 256, 8191, 8192, 65_536] {
        let mut children = vec![parent("c", []); count - 1];
        children.push(Node::new("last", 1));
        let about = format!("The root has {count} children.");
        group.add(
            format!("children-{count}"),
            about,
            encode(&parent("r", children)),
        );
    }
    for levels in [33, 130, 257] {
        group.add(
            format!("levels-{levels}"),
            format!("It has {levels} levels."),
            nested(levels),
        );
    }
}

fn depth_limit(cases: &mut Cases) {
    let quotes = ["limits.md: savecheck refuses a save that passes"];
    let mut group = cases.accepted("limits", &quotes);
    group.add(
        "deepest",
        "It has as many levels as the limit allows.",
        nested(DEEPEST),
    );
    let mut group = cases.rejected("limits", "reload/too-deep", &quotes);
    group.add(
        "too-deep",
        "It has one level more than the limit allows.",
        nested(DEEPEST + 1),
    );
}

fn sizes(cases: &mut Cases) {
    let sound = family();
    let start_of = |node: usize| sound.document.offsets[node].size;
    let size_of = |node: usize| i64::from(read_i32(&sound.file, start_of(node)));
    let mut group = cases.rejected("size", "reload/node-size", &[SIZE]);
    for (name, node) in [
        ("root", ROOT),
        ("middle", MIDDLE),
        ("leaf", LEAF),
        ("last", LAST),
    ] {
        for change in [1, -1, 4] {
            let about = format!("The size of the {name} node is off by {change}.");
            let file = sound.with_size_changed(node, change);
            group.add(format!("{name}-off-by-{}", slug(change)), about, file);
        }
        let about = format!("The size of the {name} node is 0.");
        group.add(
            format!("{name}-zero"),
            about,
            sound.with_size_changed(node, -size_of(node)),
        );
    }
    for bits in [8, 16, 24, 31] {
        let about = format!("A size is right only when it is cut to {bits} bits.");
        group.add(
            format!("wraps-at-{bits}-bits"),
            about,
            sound.with_size_changed(LEAF, 1 << bits),
        );
    }
    let negated = sound.with_size_changed(LEAF, -2 * size_of(LEAF));
    group.add(
        "negative",
        "A size is the negative of the right one.",
        negated,
    );
    let childless = sound.with_size_changed(MIDDLE, -4 - size_of(LEAF));
    group.add(
        "without-children",
        "A size leaves out the node's child.",
        childless,
    );
    let mut balanced = sound.with_size_changed(MIDDLE, 1);
    add_to_i32(&mut balanced, start_of(LAST), -1);
    group.add(
        "balanced",
        "One size is 1 too large, and its sibling's is 1 too small.",
        balanced,
    );

    for (name, node) in [("leaf", LEAF), ("last", LAST)] {
        let about = format!("The {name} node ends with a spare byte, which every size counts.");
        group.add(
            format!("{name}-with-slack"),
            about,
            sound.with(Part::ChildCount(node), &[0, 0]),
        );
    }
    let mut slack = sound.with_gap(&[0]);
    add_to_i32(&mut slack, start_of(ROOT), 1);
    group.add(
        "root-with-slack",
        "A spare byte follows the root's children, inside its size.",
        slack,
    );

    let mut group = cases.rejected(
        "size",
        "reload/string-length",
        &[SIZE, "a string: a VLI length"],
    );
    for length in [3, 20, 1000] {
        let about = format!("A string of 2 bytes has the length {length}.");
        let file = sound.with_number(Part::StringLength(LEAF), length);
        group.add(format!("string-of-{length}"), about, file);
    }
}

fn counts(cases: &mut Cases) {
    let sound = family();
    let mut group = cases.rejected("count", "reload/child-count", &[COUNT, SIZE]);
    #[rustfmt::skip]
    let counts = [
        ("root-one-short", "The root counts one child too few.", ROOT, 1),
        ("root-none", "The root counts none of its children.", ROOT, 0),
        ("root-one-over", "The root counts one child too many.", ROOT, 3),
        ("middle-none", "A node with a child counts none.", MIDDLE, 0),
        ("last-one", "The last node counts a child that it lacks.", LAST, 1),
    ];
    for (name, about, node, count) in counts {
        group.add(
            name,
            about,
            sound.with_number(Part::ChildCount(node), count),
        );
    }

    let mut group = cases.rejected("count", "reload/node-size", &[COUNT, SIZE]);
    let mut adopted = sound.with_number(Part::ChildCount(MIDDLE), 2);
    adopted[sound.range(Part::ChildCount(ROOT)).start] = 1;
    let about = "By the counts, a node's sibling is its child. Only its size says otherwise.";
    group.add("adopted", about, adopted);

    let nameless = Sound::new(encode(&parent("", [])));
    let about = "The root counts a child that lies outside its size, in a gap before the table.";
    let mut outside = nameless.with_gap(b"\x03\0\0\0\0\0\0");
    outside[nameless.range(Part::ChildCount(ROOT)).start] = 1;
    group.add("child-outside", about, outside);
}
