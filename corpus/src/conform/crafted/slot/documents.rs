//! The rules about values: those of RSAV, and those of the lumps that have a table of their own.

use savecheck_fuzz::reference::reload::encode;
use savecheck_fuzz::reference::slot::lumps::{INTERPRETER, NAMES, OBJECTS};
use savecheck_fuzz::reference::table::{NPCS, ZONES};
use savecheck_fuzz::reference::{Node, Value};

use super::{Cases, Folder, small};
use crate::conform::crafted::tree::{holding, least, parent, reach, remove, set, small_save};

const VALUE: &str = "either holds a number and has no `ref`";
const REFERENCE: &str = "Every `ref` must be the id of an object";
const SAME_RULES: &str = "Values and references obey the same rules";
const BAD_VALUE: &str = "slot/bad-script-value";
const DANGLING: &str = "slot/dangling-reference";

pub(super) fn add(cases: &mut Cases) {
    merged_tree(cases);
    objects(cases);
    threads(cases);
    names(cases);
    npcs(cases);
    zones(cases);
}

fn merged_tree(cases: &mut Cases) {
    let quotes = ["The result is an RSAV tree"];
    let changed = |change: &dyn Fn(&mut Node)| {
        let mut save = small_save();
        change(&mut save);
        Folder::of(save)
    };
    let riding = changed(&|save| _ = set(save, "vehicle/state/active", -1));
    cases.accepted("tree", &quotes).add(
        "no-vehicle-id",
        "The party rides a vehicle that has no id.",
        riding,
    );
    let negative = changed(&|save| _ = set(save, "state/current_map", -1));
    cases.rejected("tree", "schema/out-of-range", &quotes).add(
        "negative-map",
        "The map is -1.",
        negative,
    );
    let text = changed(&|save| _ = set(save, "state/gold", "much"));
    cases.rejected("tree", "schema/wrong-type", &quotes).add(
        "gold-as-text",
        "The gold is a word.",
        text,
    );
    let partless = changed(&|save| remove(save, "party"));
    cases
        .rejected("tree", "schema/missing-section", &quotes)
        .add("no-party", "`heroes.bin` is empty.", partless);
}

fn reference(id: i64) -> Node {
    parent("value", [Node::new("ref", id)])
}

fn with_objects(nodes: impl IntoIterator<Item = Node>) -> Folder {
    small().with_listed(OBJECTS, encode(&parent("scriptobjs", nodes)))
}

/// Object 1, which is an array of these values.
fn array(values: impl IntoIterator<Item = Node>) -> Node {
    holding("object", 1, [parent("array", values)])
}

fn record(value: Node) -> Node {
    holding(
        "object",
        2,
        [parent("record", [holding("field", "hp", [value])])],
    )
}

fn objects(cases: &mut Cases) {
    let mut group = cases.accepted(
        "objects",
        &[VALUE, "an integer of up to 64 bits or a float"],
    );
    let numbers = [Node::new("value", i64::MIN), Node::new("value", 0.5)];
    group.add(
        "numbers",
        "An array has an integer of 64 bits and a float.",
        with_objects([array(numbers)]),
    );

    let mut group = cases.accepted("objects", &[REFERENCE, "If a global is bound to an object"]);
    let cycle = [array([reference(1), reference(2)]), record(reference(1))];
    group.add(
        "cycle",
        "Objects refer to themselves, to later ones and to earlier ones.",
        with_objects(cycle),
    );
    let bound = [array([]), holding("global", 7, [Node::new("ref", 1)])];
    group.add(
        "bound",
        "A global is bound to an object. The merged tree keeps its integer.",
        with_objects(bound),
    );

    let mut group = cases.rejected("objects", BAD_VALUE, &[VALUE]);
    let values = [
        (
            "nothing",
            "neither a number nor a `ref`",
            parent("value", []),
        ),
        (
            "both",
            "both a number and a `ref`",
            holding("value", 0, [Node::new("ref", 1)]),
        ),
        ("text", "a string", Node::new("value", "1")),
    ];
    for (name, what, value) in values {
        group.add(
            format!("value-{name}"),
            format!("An element holds {what}."),
            with_objects([array([value])]),
        );
    }
    let about = "A record's field holds neither a number nor a `ref`.";
    group.add(
        "field-nothing",
        about,
        with_objects([record(parent("value", []))]),
    );

    let mut group = cases.rejected(
        "objects",
        BAD_VALUE,
        &["The other RELOAD lumps each have a table"],
    );
    group.add(
        "no-body",
        "An object is no string, array or record.",
        with_objects([Node::new("object", 1)]),
    );
    let twofold = holding("object", 1, [Node::new("string", "a"), parent("array", [])]);
    group.add(
        "two-bodies",
        "An object is both a string and an array.",
        with_objects([twofold]),
    );

    let mut group = cases.rejected("objects", DANGLING, &[REFERENCE]);
    let binding = |name| holding(name, 7, [Node::new("ref", 0)]);
    let holders = [
        ("element", array([reference(0)])),
        ("field", record(reference(0))),
        ("global", binding("global")),
        ("npc", binding("npc")),
    ];
    for (name, holder) in holders {
        let about = format!("The {name} refers to object 0, which is not there.");
        group.add(format!("dangling-{name}"), about, with_objects([holder]));
    }
}

/// Running scripts, beside an object 1. The one thread has one frame.
fn with_thread(change: impl FnOnce(&mut Node)) -> Folder {
    let frame = holding(
        "frame",
        12,
        [Node::new("script", 1), parent("locals", [reference(1)])],
    );
    let mut thread = holding(
        "thread",
        0,
        [frame, parent("stack", [Node::new("value", 5)])],
    );
    change(&mut thread);
    with_objects([array([])]).with_listed(INTERPRETER, encode(&parent("scrinterpret", [thread])))
}

fn threads(cases: &mut Cases) {
    const SCRIPT: &str = "Every `frame` must have a `script`";
    let mut group = cases.accepted("threads", &[SCRIPT, SAME_RULES]);
    group.add(
        "one",
        "A running script has a local that refers to an object.",
        with_thread(|_| {}),
    );
    let mut group = cases.rejected("threads", "slot/frame-without-script", &[SCRIPT]);
    group.add(
        "no-script",
        "A frame has no script.",
        with_thread(|thread| remove(thread, "frame/script")),
    );
    let mut group = cases.rejected("threads", "schema/out-of-range", &[SCRIPT]);
    let zero = with_thread(|thread| thread.ensure("frame/script").value = 0.into());
    group.add("script-0", "A frame's script is 0.", zero);

    for (name, path) in [("local", "frame/locals"), ("stack", "stack")] {
        let holding = |value| with_thread(|thread| thread.ensure(path).children.push(value));
        let about = format!("A value in `{path}` refers to no object.");
        let mut group = cases.rejected("threads", DANGLING, &[SAME_RULES]);
        group.add(format!("dangling-{name}"), about, holding(reference(2)));
        let about = format!("A value in `{path}` holds nothing.");
        let mut group = cases.rejected("threads", BAD_VALUE, &[SAME_RULES]);
        group.add(format!("empty-{name}"), about, holding(parent("value", [])));
    }
    let alone = with_thread(|_| {}).without(OBJECTS).unlisted(OBJECTS);
    let mut group = cases.rejected("threads", DANGLING, &[SAME_RULES]);
    group.add(
        "no-objects",
        "A local refers to an object, and there is no `scriptobjs.bin`.",
        alone,
    );
}

fn names(cases: &mut Cases) {
    let named = |globals: [(i64, &str); 2]| {
        let globals = globals.map(|(id, name)| holding("global", id, [Node::new("name", name)]));
        small().with_listed(NAMES, encode(&parent("names", globals)))
    };
    let quotes = ["Letter case and white space are ignored"];
    let about = "The first and the last global have names.";
    cases.accepted("global-names", &quotes).add(
        "two",
        about,
        named([(0, "boss"), (50_000, "Zo\u{eb}")]),
    );
    let mut group = cases.either("global-names", "slot/duplicate-global-name", &quotes);
    group.add(
        "alike",
        "Two names differ only in case and spaces.",
        named([(0, "boss count"), (1, "BossCount")]),
    );
    let mut group = cases.rejected(
        "global-names",
        "schema/out-of-range",
        &["The other RELOAD lumps each"],
    );
    group.add(
        "id-50001",
        "Global 50001 has a name.",
        named([(0, "a"), (50_001, "b")]),
    );
}

fn npcs(cases: &mut Cases) {
    let quotes = ["the nodes of the first table below"];
    let with_npc = |instance: i64| {
        let mut root = least(&NPCS);
        reach(&mut root, &NPCS, "npc").value = instance.into();
        small().with_listed("map3_l.bin", encode(&root))
    };
    cases
        .accepted("npcs", &quotes)
        .add("299", "A map's NPC is instance 299.", with_npc(299));
    let mut group = cases.rejected("npcs", "schema/out-of-range", &quotes);
    group.add("300", "A map's NPC is instance 300.", with_npc(300));
}

fn zones(cases: &mut Cases) {
    let quotes = ["Each row's number is less than `h`"];
    let with_row = |row: i64, runs: &[u8]| {
        let mut root = least(&ZONES);
        root.ensure("w").value = 300.into();
        root.ensure("h").value = 4.into();
        reach(&mut root, &ZONES, "rows/y").value = row.into();
        reach(&mut root, &ZONES, "rows/y/zone/spans").value = Value::from(runs);
        small().with_listed("map3_z.bin", encode(&root))
    };
    let about = "The runs of the last row add up to the map's width.";
    cases
        .accepted("zones", &quotes)
        .add("full-row", about, with_row(3, &[255, 0, 44, 1]));
    let mut group = cases.rejected("zones", "slot/bad-lump", &quotes);
    group.add(
        "row-too-wide",
        "A row's runs are one tile too long.",
        with_row(3, &[255, 0, 44, 2]),
    );
    group.add(
        "row-too-low",
        "A row's number is the map's height.",
        with_row(4, &[1, 1]),
    );
}
