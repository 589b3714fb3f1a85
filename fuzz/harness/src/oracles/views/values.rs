//! What the dumps say of each value, against the tree or the entries that a save was made from.

use savecheck_codec::{Contents, Severity, reload, rsav, tag};
use savecheck_ops::{Screen, dump};

use super::dump::meanings;
use super::names::{self, NAMES};
use crate::expect::same_items;
use crate::oracles::promises::assert_inert;
use crate::reference::paths::{Located, escape, locate};
use crate::reference::table::{Kind, Table};
use crate::reference::{self, Node, Value};

/// The nodes whose number stands for something in the game: its kind, and what is added to its id.
const REFERENCES: [(&str, &str, i64); 11] = [
    ("state/current_map", "map", 0),
    ("script/globals/global", "global", 0),
    ("maps/map", "map", 0),
    ("tags/data", "tag", 0),
    ("party/slot/id", "hero", 0),
    ("party/slot/def_wep", "item", 1),
    ("party/slot/battle_menus/menu/attack", "atk", 0),
    ("party/slot/spell_lists/list/spells/spell/attack", "atk", 0),
    ("party/slot/equipment/equip/item", "item", 0),
    ("inventory/slots/slot/item", "item", 0),
    ("shops/shop", "shop", 0),
];

/// A dump shows only the end of a longer path.
const LONGEST_PATH: usize = 120;
/// The dump in columns shows only the start of longer text.
const LONGEST_TEXT: usize = 60;
/// A longer bit set is listed as bytes.
const LONGEST_BIT_SET: usize = 2048;

/// `dump --values` has a line for each node, and then the faults. `dump` has each value in short.
pub fn lists_the_nodes(root: &Node, table: Option<&Table>) {
    let format = table.map_or(&reload::FORMAT, |_| &rsav::FORMAT);
    let contents = Contents::new(format, reference::reload::encode(root));
    let located = locate(root, table);
    assert_values(&contents, located.iter().flat_map(full_lines));

    let found = meanings(&contents);
    let after_header = found.into_iter().skip(1).take(located.len());
    same_items("the dump", located.iter().map(short_line), after_header);
}

/// As [`lists_the_nodes`], for a TAG save.
pub fn lists_the_entries(save: &reference::tag::Save) {
    let contents = Contents::new(&tag::FORMAT, save.encode());
    let lines = save.entries.iter().map(|entry| {
        let key = shortened(&escape(&entry.key, b""));
        let string = escape(&entry.string, b"");
        format!("{key} = {}, \"{string}\"", entry.integer)
    });
    assert_values(&contents, lines);
}

fn assert_values(contents: &Contents, lines: impl Iterator<Item = String>) {
    let findings = contents.check();
    let faults = findings.iter();
    let faults = faults.filter(|finding| finding.rule.severity > Severity::Note);
    let expected = lines.chain(faults.map(ToString::to_string));
    let mut output = Vec::new();
    dump::values(contents, &NAMES, Screen::default(), &mut output).unwrap();
    let found = assert_inert(&output).lines().map(String::from);
    same_items("the values", expected, found);
}

fn shortened(path: &str) -> String {
    let mut end = path.chars();
    while end.as_str().len() > LONGEST_PATH {
        end.next();
    }
    match end.as_str() {
        "" => "/".into(),
        whole if whole == path => whole.into(),
        end => format!("…{end}"),
    }
}

fn name_of(node: &Located<'_>, stored: i64) -> String {
    let mut references = REFERENCES.iter();
    let reference = references.find(|(path, ..)| node.row.is_some_and(|row| row.path == *path));
    reference.map_or(String::new(), |(_, kind, bias)| {
        names::suffix(kind, stored.saturating_sub(*bias))
    })
}

fn kind_of(node: &Located<'_>) -> Kind {
    node.row.map_or(Kind::Any, |row| row.kind)
}

/// The line of a node that holds no string, which is the same in both dumps.
fn line_without_string(node: &Located<'_>) -> String {
    let path = shortened(&node.path);
    match node.node.value {
        Value::Int(key) if kind_of(node) == Kind::Key => format!("{path}{}", name_of(node, key)),
        Value::Int(int) => format!("{path} = {int}{}", name_of(node, int)),
        Value::Float(bits) => format!("{path} = {:?}", f64::from_bits(bits)),
        Value::Null | Value::Bytes(_) => path,
    }
}

fn full_lines(node: &Located<'_>) -> Vec<String> {
    let Value::Bytes(bytes) = &node.node.value else {
        return vec![line_without_string(node)];
    };
    let path = shortened(&node.path);
    match kind_of(node) {
        Kind::Bits if node.is_used && bytes.len() <= LONGEST_BIT_SET => {
            let on = (0..8 * bytes.len()).filter(|bit| bytes[bit / 8] >> (bit % 8) & 1 == 1);
            let line = |bit| format!("{path}[{bit}] = 1{}", name_of(node, bit as i64));
            on.map(line).collect()
        }
        Kind::Bits | Kind::Blob => {
            let digits: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            vec![format!("{path} = {digits}")]
        }
        _ => vec![format!("{path} = {}", escape(bytes, b""))],
    }
}

fn short_line(node: &Located<'_>) -> String {
    let Value::Bytes(bytes) = &node.node.value else {
        return line_without_string(node);
    };
    let path = shortened(&node.path);
    match (kind_of(node), bytes.len()) {
        (Kind::Bits | Kind::Blob, 1) => format!("{path} = 1 byte"),
        (Kind::Bits | Kind::Blob, len) => format!("{path} = {len} bytes"),
        (_, ..=LONGEST_TEXT) => format!("{path} = \"{}\"", escape(bytes, b"")),
        _ => format!("{path} = \"{}…\"", escape(&bytes[..LONGEST_TEXT], b"")),
    }
}
