//! What the columns of the RSAV table demand: types, ranges and presence.

use savecheck_fuzz::generate::edges::I32;
use savecheck_fuzz::reference::table::{Kind, Presence, RSAV, Row};
use savecheck_fuzz::reference::{Node, Value};

use super::{Cases, changed, with};
use crate::conform::crafted::slug;
use crate::conform::crafted::tree::{add_slice, reach, remove, set};

const RANGE: &str = "Range | An `int` or a `key` has 32 bits";
const PRESENCE: &str = "Presence | This says how grave";
const UNUSED: &str = "marks a node `unused`";
const SLICE: &str = "slices/sprite_layer/";

pub(super) fn add(cases: &mut Cases) {
    for row in RSAV
        .rows
        .iter()
        .filter(|row| matches!(row.kind, Kind::Int | Kind::Key))
    {
        range_of(cases, row);
    }
    widths(cases);
    types(cases);
    presence(cases);
    repeats(cases);
}

/// A save in which a row's node has this value, and in which no rule across nodes objects to it.
fn with_at(row: &Row, value: i64) -> Vec<u8> {
    changed(|save| {
        // The hero moves aside for a reserve slot, whose nodes may have any value.
        let mut reserve = save.ensure("party/slot").clone();
        reserve.value = 5.into();
        save.ensure("party/slot").value = 1.into();
        save.ensure("party").children.insert(0, reserve);

        if row.path.starts_with(SLICE) {
            add_slice(save, "Container");
            let kind = row.slice_types.first().unwrap_or(&"Container");
            set(save, "slices/sprite_layer/type", *kind);
        }
        if let Some(array) = row.path.strip_suffix("/repeat") {
            set(save, array, *row.range.end());
        }
        let node = set(save, row.path, value);
        if let Some(spells) = node.first_mut("spells") {
            spells.value = value.into();
        }
    })
}

/// The values at and just past each end of a range, where it is narrower than 32 bits.
fn range_of(cases: &mut Cases, row: &Row) {
    let ends = [(*row.range.start(), -1), (*row.range.end(), 1)];
    for (end, step) in ends
        .into_iter()
        .filter(|(end, step)| I32.contains(&(end + step)))
    {
        let path = row.path;
        let name = |value| format!("{}-{}", path.replace('/', "-"), slug(value));
        if row.usual.contains(&end) {
            let about = format!("`{path}` is {end}, at the end of its range.");
            cases
                .accepted("range", &[RANGE])
                .add(name(end), about, with_at(row, end));
        }
        let mut group = if row.is_unused {
            cases.either("range", "schema/unused-value", &[RANGE, UNUSED])
        } else {
            cases.rejected("range", "schema/out-of-range", &[RANGE])
        };
        let past = end + step;
        let about = format!("`{path}` is {past}, just past its range.");
        group.add(name(past), about, with_at(row, past));
    }
}

fn widths(cases: &mut Cases) {
    let mut group = cases.accepted("range", &[RANGE]);
    for gold in [*I32.start(), *I32.end()] {
        group.add(
            format!("gold-{}", slug(gold)),
            format!("The gold is {gold}."),
            with("state/gold", gold),
        );
    }
    let mut group = cases.rejected("range", "schema/out-of-range", &[RANGE]);
    for gold in [I32.start() - 1, I32.end() + 1, (1 << 32) + 5] {
        group.add(
            format!("gold-{}", slug(gold)),
            format!("The gold is {gold}."),
            with("state/gold", gold),
        );
    }
    let mut group = cases.either("range", "schema/unusual-value", &[RANGE]);
    let about = "The camera's mode is 5, outside the range in brackets.";
    group.add("camera-mode-5", about, with("state/camera/mode", 5));
}

fn types(cases: &mut Cases) {
    const INT: (&str, &str) = ("state/gold", "`int`, `key` | a whole float");
    const KEY: (&str, &str) = ("script/globals/global", INT.1);
    const FLOAT: (&str, &str) = ("party/slot/exp_mult", "`float` | an integer");
    const TEXT: (&str, &str) = ("party/slot/name", "`text` | a number");
    const BITS: (&str, &str) = ("tags/data", "`blob`, `bits` |");
    const CONTAINER: (&str, &str) = ("state/playtime", "`-`, `flag` | any value");
    const FLAG: (&str, &str) = ("party/slot/locked", CONTAINER.1);
    const JUDGED: &str = "a value of another type is judged as follows";

    #[rustfmt::skip]
    let tolerated = [
        ("int-as-float", INT, Value::from(12.0)), ("int-as-digits", INT, "-12".into()),
        ("int-with-plus", INT, "+12".into()), ("key-as-digits", KEY, "9".into()),
        ("float-as-int", FLOAT, 1.into()), ("float-as-text", FLOAT, "0.5".into()),
        ("text-as-int", TEXT, 5.into()), ("text-as-nothing", TEXT, Value::Null),
        ("container-with-value", CONTAINER, 1.into()), ("flag-with-value", FLAG, "yes".into()),
    ];
    for (name, (path, quote), value) in tolerated {
        let about = format!("`{path}` holds {value:?}.");
        let mut group = cases.either(
            "type",
            "schema/odd-type",
            &[quote, JUDGED, "Type | A node marked"],
        );
        group.add(name, about, with(path, value));
    }
    #[rustfmt::skip]
    let wrong = [
        ("int-as-fraction", INT, Value::from(1.5)), ("int-as-large-float", INT, 2_147_483_648.0.into()),
        ("int-as-nan", INT, f64::NAN.into()), ("int-as-word", INT, "12 coins".into()),
        ("int-as-large-digits", INT, "2147483648".into()), ("int-as-empty", INT, "".into()),
        ("int-as-nothing", INT, Value::Null), ("key-as-nothing", KEY, Value::Null),
        ("float-as-word", FLOAT, "half".into()), ("float-as-nothing", FLOAT, Value::Null),
        ("bits-as-int", BITS, 0.into()), ("bits-as-nothing", BITS, Value::Null),
    ];
    for (name, (path, quote), value) in wrong {
        let about = format!("`{path}` holds {value:?}.");
        cases
            .rejected("type", "schema/wrong-type", &[quote, JUDGED])
            .add(name, about, with(path, value));
    }

    let mut group = cases.rejected("type", "schema/out-of-range", &["is read as that number"]);
    group.add(
        "digits-out-of-range",
        "The map is the text `-1`.",
        with("state/current_map", "-1"),
    );
    let mut group = cases.either("type", "schema/unused-value", &[UNUSED]);
    group.add(
        "unused",
        "The unused `game_client/revision` is a word.",
        with("game_client/revision", "new"),
    );
}

fn presence(cases: &mut Cases) {
    let mut group = cases.rejected("missing", "schema/missing-section", &[PRESENCE]);
    for row in RSAV.rows[1..]
        .iter()
        .filter(|row| row.presence == Presence::Essential)
    {
        let about = format!("It has no `{}`, which is essential.", row.path);
        group.add(
            row.path.replace('/', "-"),
            about,
            changed(|save| remove(save, row.path)),
        );
    }
    let mut group = cases.either("missing", "schema/missing-node", &[PRESENCE]);
    for path in ["shops", "state/gold", "party/slot/lev"] {
        let about = format!("It has no `{path}`, which the engine always writes.");
        group.add(
            path.replace('/', "-"),
            about,
            changed(|save| remove(save, path)),
        );
    }
    let mut group = cases.accepted("presence", &[PRESENCE]);
    let about = "A hero has no name, which is a note.";
    group.add(
        "defaulted",
        about,
        changed(|save| remove(save, "party/slot/name")),
    );
    let obsolete = changed(|save| _ = reach(save, &RSAV, "party/slot/wep"));
    group.add(
        "obsolete",
        "A hero has the obsolete `wep`, which is a note.",
        obsolete,
    );

    let quotes = [
        "Each of those loses something",
        "ignores an unknown node",
        "should keep the nodes that it does not know",
    ];
    let mut group = cases.either("presence", "schema/unknown-node", &quotes);
    let unknown = changed(|save| _ = save.ensure("state").add("weather", "rain").add("wind", 3));
    group.add("unknown", "`state` has an unknown child.", unknown);
}

fn repeats(cases: &mut Cases) {
    let quotes = ["A repeated node or key is a warning"];
    let with_map = |at: usize, map: i64| {
        changed(|save| {
            save.ensure("state")
                .children
                .insert(at, Node::new("current_map", map))
        })
    };
    let mut group = cases.either("repeat", "schema/repeated-node", &quotes);
    group.add("node", "`state/current_map` comes twice.", with_map(1, 4));
    let key = changed(|save| _ = save.ensure("script/globals").add("global", 9).add("int", 1));
    group.add("key", "Global 9 comes twice.", key);
    let mut group = cases.rejected("repeat", "schema/out-of-range", &quotes);
    group.add(
        "first-wrong",
        "The first of two `current_map` is -1.",
        with_map(0, -1),
    );
    group.add(
        "second-wrong",
        "The second of two `current_map` is -1.",
        with_map(1, -1),
    );
}
