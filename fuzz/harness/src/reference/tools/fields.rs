//! A save as the list of fields that `get`, `diff` and JSON show.

use std::collections::{HashMap, HashSet};

use super::shown::Datum;
use crate::reference::paths::{Located, escape, locate};
use crate::reference::table::{Kind, Table};
use crate::reference::{Node, Value, tag};

/// A longer bit set is shown as plain bytes.
const LONGEST_BIT_SET: usize = 2048;

/// The rows of the RSAV table whose numbers stand for something in the game: the row, the kind of
/// thing, and how much more than its id is stored.
#[rustfmt::skip]
const REFERENCES: [(&str, &str, i64); 16] = [
    ("state/current_map", "map", 0),
    ("script/globals/global", "global", 0),
    ("state/stats/stat", "stat", 0),
    ("party/slot/stats/stat", "stat", 0),
    ("script/gameover_script/id", "script", 0),
    ("script/loadgame_script/id", "script", 0),
    ("maps/map", "map", 0),
    ("tags/data", "tag", 0),
    ("onetime/data", "one-time flag", 0),
    ("party/slot/id", "hero", 0),
    ("party/slot/def_wep", "item", 1),
    ("party/slot/battle_menus/menu/attack", "attack", 0),
    ("party/slot/spell_lists/list/spells/spell/attack", "attack", 0),
    ("party/slot/equipment/equip/item", "item", 0),
    ("inventory/slots/slot/item", "item", 0),
    ("shops/shop", "shop", 0),
];

/// Something that a game defines, such as hero 3.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Thing {
    pub kind: &'static str,
    pub id: i64,
}

/// How a field's numbers stand for things.
#[derive(Debug, Clone, Copy)]
pub struct Reference {
    kind: &'static str,
    bias: i64,
}

impl Reference {
    /// What a stored number, or the number of a bit, stands for.
    pub fn thing(self, stored: i64) -> Thing {
        Thing {
            kind: self.kind,
            id: stored.saturating_sub(self.bias),
        }
    }
}

/// What a field is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// It is a value.
    Value,
    /// Each of its bits is a value.
    Bits,
    /// It only holds others.
    Container,
    /// It only holds others, and its number is in its path.
    Key,
}

/// A node of a tree, or an entry of a TAG save.
#[derive(Debug, Clone)]
pub struct Field {
    /// Its path.
    pub path: String,
    /// What it has in common with its counterpart in another save. That is a path in which the
    /// copy that the engine uses has no `#n`, whichever it is.
    pub identity: String,
    /// The way to its node; empty for a root and for an entry.
    pub route: Vec<usize>,
    /// Its value.
    pub datum: Datum,
    /// What it is for.
    pub shape: Shape,
    /// Whether others are inside it.
    pub has_children: bool,
    /// An entry's string.
    pub string: Vec<u8>,
    /// For an entry that a later one overrides, which of those with its key it is.
    pub copy: Option<usize>,
    /// What it belongs to in the game.
    pub owner: Option<Thing>,
    /// What its value stands for there.
    pub reference: Option<Reference>,
}

impl Field {
    /// A value that nothing encloses.
    pub fn new(path: String, datum: Datum) -> Self {
        Self {
            identity: path.clone(),
            path,
            route: Vec::new(),
            datum,
            shape: Shape::Value,
            has_children: false,
            string: Vec::new(),
            copy: None,
            owner: None,
            reference: None,
        }
    }

    /// Whether it is more than a holder of others.
    pub fn is_value(&self) -> bool {
        matches!(self.shape, Shape::Value | Shape::Bits)
    }

    /// The last step of its path.
    pub fn step(&self) -> &str {
        last_step(&self.path)
    }
}

fn last_step(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, step)| step)
}

/// The entries of a TAG save.
pub fn of_tag(save: &tag::Save) -> Vec<Field> {
    let entries = save.entries.iter().enumerate();
    let last_places: HashMap<_, _> = entries.clone().map(|(at, one)| (&one.key, at)).collect();
    let mut counts = HashMap::<_, usize>::new();
    let mut fields = Vec::new();
    for (at, entry) in entries {
        let datum = match entry.integer.parse() {
            Ok(int) => Datum::Int(int),
            Err(_) => Datum::Text(entry.integer.clone().into()),
        };
        let mut field = Field::new(escape(&entry.key, b""), datum);
        field.string.clone_from(&entry.string);
        let nth = counts.entry(&entry.key).or_default();
        *nth += 1;
        if last_places[&entry.key] != at {
            field.copy = Some(*nth);
            // No path has a line end, so this cannot be another key's.
            field.identity += &format!("\n{nth}");
        }
        fields.push(field);
    }
    fields
}

/// The nodes of a tree, parents first.
pub fn of_tree(root: &Node, table: Option<&Table>) -> Vec<Field> {
    let located = locate(root, table);
    let paths = located.iter().map(|one| one.path.as_str());
    let numbered: HashSet<_> = paths.filter(|path| path.contains('#')).collect();
    let mut fields: Vec<Field> = Vec::new();
    let mut ancestors: Vec<usize> = Vec::new();
    for one in &located {
        let mut field = describe(one);
        ancestors.truncate(one.route.len());
        if let Some(parent) = ancestors.last().map(|&at| &fields[at]) {
            field.identity = [&parent.identity, "/", identifying_step(one, &numbered)].concat();
            field.owner = field.owner.or(parent.owner);
        }
        ancestors.push(fields.len());
        fields.push(field);
    }
    fields
}

/// A node's step, without its `#n` if it is the copy that counts among its siblings.
fn identifying_step<'a>(one: &'a Located<'_>, numbered_paths: &HashSet<&str>) -> &'a str {
    let step = last_step(&one.path);
    let Some((bare_step, nth)) = step.split_once('#') else {
        return step;
    };
    let counts = if one.row.is_some_and(|row| row.last_counts) {
        let start = &one.path[..one.path.len() - nth.len()];
        let next = nth.parse::<usize>().unwrap() + 1;
        !numbered_paths.contains(format!("{start}{next}").as_str())
    } else {
        nth == "1"
    };
    if counts { bare_step } else { step }
}

fn describe(one: &Located<'_>) -> Field {
    let kind = one.row.map_or(Kind::Any, |row| row.kind);
    let datum = match &one.node.value {
        Value::Null => Datum::Present,
        Value::Int(int) => Datum::Int(*int),
        Value::Float(bits) => Datum::Float(*bits),
        Value::Bytes(bytes) if matches!(kind, Kind::Blob | Kind::Bits) => {
            Datum::Blob(bytes.clone())
        }
        Value::Bytes(text) => Datum::Text(text.clone()),
    };
    let mut field = Field::new(one.path.clone(), datum);
    field.route.clone_from(&one.route);
    field.has_children = !one.node.children.is_empty();
    let row_path = one.row.map_or("", |row| row.path);
    let reference = REFERENCES.iter().find(|(path, ..)| *path == row_path);
    field.reference = reference.map(|&(_, kind, bias)| Reference { kind, bias });
    match (&field.datum, kind) {
        (Datum::Int(key), Kind::Key) => {
            field.shape = Shape::Key;
            field.owner = field.reference.map(|reference| reference.thing(*key));
        }
        (Datum::Blob(bytes), Kind::Bits) if one.is_used && bytes.len() <= LONGEST_BIT_SET => {
            field.shape = Shape::Bits;
        }
        (Datum::Present, _) if kind == Kind::Container || field.has_children => {
            field.shape = Shape::Container;
        }
        _ => {}
    }
    field
}
