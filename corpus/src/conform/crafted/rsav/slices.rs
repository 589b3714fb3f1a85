//! The rules of slices.

use savecheck_fuzz::reference::rsav::SLICE_TYPES;
use savecheck_fuzz::reference::{Node, Value};

use super::{Cases, changed};
use crate::conform::crafted::slug;
use crate::conform::crafted::tree::{add_slice, holding, set};

pub(super) fn add(cases: &mut Cases) {
    properties(cases);
    types(cases);
    handles(cases);
    styles(cases);
    sizes(cases);
    extras(cases);
}

/// A save with one slice of a type, which has these integers.
fn with_slice(kind: &str, properties: &[(&str, i64)]) -> Vec<u8> {
    changed(|save| {
        let nodes = properties
            .iter()
            .map(|&(name, value)| Node::new(name, value));
        add_slice(save, kind).children.extend(nodes);
    })
}

fn properties(cases: &mut Cases) {
    let quotes = [
        "one that is not in the table is no finding",
        "gives to other types of slice",
        "Keep the subtree whole",
    ];
    let mut group = cases.accepted("slices", &quotes);
    group.add(
        "unknown-property",
        "A slice has an unknown property.",
        with_slice("Text", &[("future", 1)]),
    );
    let about = "A Text slice has a Sprite's `rec`, outside its range.";
    group.add(
        "foreign-property",
        about,
        with_slice("Text", &[("rec", -1)]),
    );
    let mut group = cases.accepted("slices", &["A bool is an integer"]);
    group.add(
        "bool",
        "A slice's `vis` is 77.",
        with_slice("Container", &[("vis", 77)]),
    );

    let quotes = [
        "every child of its `children` is a slice",
        "reads them whatever their name",
        "has the same children as",
    ];
    let mut group = cases.rejected("slices", "schema/out-of-range", &quotes);
    let nested = changed(|save| {
        let inner = add_slice(save, "Container")
            .ensure("children")
            .add("named", Value::Null);
        inner.add("type", "Sprite");
        inner.add("rec", -1);
    });
    group.add(
        "nested",
        "A Sprite with a name, two levels down, has the `rec` -1.",
        nested,
    );

    let mut group = cases.either(
        "slices",
        "schema/repeated-node",
        &[
            "Of a repeated property the first counts",
            "and finds the first copy",
        ],
    );
    let about = "A Scroll's first `style` is 0, and its second is 15.";
    group.add(
        "second-style",
        about,
        with_slice("Scroll", &[("style", 0), ("style", 15)]),
    );
}

fn types(cases: &mut Cases) {
    let mut group = cases.accepted("slices", &["`type` is one of Special"]);
    let every = changed(|save| {
        SLICE_TYPES
            .iter()
            .for_each(|kind| _ = add_slice(save, kind))
    });
    group.add("every-type", "It has a slice of every type.", every);
    let mut group = cases.either("slices", "rsav/slice-type", &["Any other type, no type"]);
    group.add(
        "unknown-type",
        "A slice has the type `sprite`.",
        with_slice("sprite", &[]),
    );
    group.add(
        "no-type",
        "A slice has no type.",
        changed(|save| add_slice(save, "").remove("type")),
    );
    let class = changed(|save| _ = add_slice(save, "Container").add("class", "Fancy"));
    group.add("class", "A slice has a class.", class);

    let quotes = [
        "The `lookup` of `sprite_layer` itself",
        "The engine resets any other",
    ];
    let mut group = cases.either("slices", "schema/unusual-value", &quotes);
    let lookup = changed(|save| {
        add_slice(save, "Container");
        set(save, "slices/sprite_layer/lookup", 0);
    });
    group.add("layer-lookup", "The sprite layer's `lookup` is 0.", lookup);
}

fn handles(cases: &mut Cases) {
    let with_handles = |handles: &[i64]| {
        changed(|save| {
            for &handle in handles {
                add_slice(save, "Container").add("tableslot_handle", handle);
            }
        })
    };
    let quotes = ["is 0 for no handle", "its top five bits must be"];
    let about = "Two slices have no handle, and three have one of each sound kind.";
    let sound = with_handles(&[0, 0, 1, 12 << 27 | 2, 15 << 27 | 3]);
    cases
        .accepted("handles", &quotes)
        .add("sound", about, sound);
    let mut group = cases.either(
        "handles",
        "rsav/slice-handle",
        &["A handle that breaks this"],
    );
    group.add(
        "other-kind",
        "A handle's top five bits are 11.",
        with_handles(&[11 << 27 | 1]),
    );
    group.add(
        "place-0",
        "A handle's low 21 bits are 0.",
        with_handles(&[12 << 27]),
    );
    group.add(
        "shared",
        "Two handles have the same low 21 bits.",
        with_handles(&[1, 12 << 27 | 1]),
    );
}

fn styles(cases: &mut Cases) {
    let quotes = ["A Scroll's `style` outside"];
    for style in [-1, 0, 14, 15] {
        let mut group = match style {
            0..=14 => cases.accepted("styles", &quotes),
            _ => cases.rejected("styles", "schema/out-of-range", &quotes),
        };
        let file = with_slice("Scroll", &[("style", style)]);
        group.add(
            format!("scroll-{}", slug(style)),
            format!("A Scroll's style is {style}."),
            file,
        );
    }
    let mut group = cases.either(
        "styles",
        "schema/unusual-value",
        &["A Rectangle's `style` outside"],
    );
    group.add(
        "rectangle-15",
        "A Rectangle's style is 15.",
        with_slice("Rectangle", &[("style", 15)]),
    );
    group.add(
        "trans-4",
        "A Rectangle's `trans` is 4.",
        with_slice("Rectangle", &[("trans", 4)]),
    );
    let opaque = changed(|save| _ = add_slice(save, "Sprite").add("opacity", 1.5));
    group.add("opacity", "A Sprite's opacity is 1.5.", opaque);
}

fn sizes(cases: &mut Cases) {
    const SIDE: i64 = 1 << 15;
    let quotes = ["is drawn from one image", "without its sign, is above 2^30"];
    let mut group = cases.rejected("sizes", "rsav/slice-too-large", &quotes);
    let about = "An Ellipse's area is just above 2^30.";
    group.add(
        "ellipse",
        about,
        with_slice("Ellipse", &[("w", SIDE), ("h", SIDE + 1)]),
    );
    let about = "A scaled Sprite's area is just above 2^30, and its width is negative.";
    group.add(
        "sprite",
        about,
        with_slice("Sprite", &[("w", -SIDE), ("h", SIDE + 1), ("scaled", 1)]),
    );
    let about = "An Ellipse's area is 2^32, which is 0 in 32 bits.";
    group.add(
        "wraps",
        about,
        with_slice("Ellipse", &[("w", 2 * SIDE), ("h", 2 * SIDE)]),
    );
    let about = "A Sprite that is not scaled has an area above 2^30.";
    let unscaled = with_slice("Sprite", &[("w", SIDE), ("h", SIDE + 1)]);
    cases
        .accepted("sizes", &quotes)
        .add("not-scaled", about, unscaled);

    let mut group = cases.either("sizes", "rsav/may-hang", &["The area of an Ellipse or"]);
    group.add(
        "ellipse-at-limit",
        "An Ellipse's area is 2^30.",
        with_slice("Ellipse", &[("w", SIDE), ("h", SIDE)]),
    );
    let mut group = cases.either(
        "sizes",
        "rsav/may-hang",
        &["A slice's width, height or padding"],
    );
    group.add(
        "wide",
        "A slice's width is -10,000,001.",
        with_slice("Line", &[("w", -10_000_001)]),
    );
}

fn extras(cases: &mut Cases) {
    let runs = || [Node::new("int", 5), Node::new("repeat", 2)];
    let with_extra = |length: i64, children: Vec<Node>| {
        changed(|save| {
            add_slice(save, "Container")
                .children
                .push(holding("extra", length, children))
        })
    };
    let quotes = ["whose value is its length", "each `int` child adds a value"];
    let mut group = cases.accepted("extra", &quotes);
    group.add(
        "full",
        "An array of length 3 has three values.",
        with_extra(3, runs().into()),
    );

    let mut group = cases.either(
        "extra",
        "schema/unknown-node",
        &["Any other child ends the array"],
    );
    let ended = [vec![Node::new("end", 0)], runs().into()].concat();
    group.add(
        "ended",
        "An array of length 0 has values only after a child that ends it.",
        with_extra(0, ended),
    );

    let mut group = cases.rejected(
        "extra",
        "rsav/extra-overflow",
        &["More values than the length"],
    );
    group.add(
        "overflow",
        "An array of length 2 has three values.",
        with_extra(2, runs().into()),
    );
    let mut group = cases.rejected(
        "extra",
        "rsav/extra-overflow",
        &["The same holds for an NPC's"],
    );
    let of_npc = changed(|save| {
        set(save, "maps/map/npcs/npc/extravec", 2)
            .children
            .extend(runs())
    });
    group.add(
        "npc-overflow",
        "An NPC's array of length 2 has three values.",
        of_npc,
    );
}
