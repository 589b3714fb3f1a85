//! What differs between two lists of fields, and how that is printed.

use std::collections::HashMap;

use serde_json::{Value as Json, json};

use super::fields::{Field, Reference, Shape, Thing};
use super::shown::{Datum, Length, Listing, printable};
use crate::reference::state::STAT_NAMES;

/// Gives a thing's name in the game.
pub type Namer = fn(Thing) -> Option<String>;

/// One value that differs.
#[derive(Debug, Clone, Default)]
#[expect(
    missing_docs,
    reason = "`Field` and the manual's keys of `diff` have these"
)]
pub struct Change {
    pub path: String,
    pub is_string: bool,
    pub copy: Option<usize>,
    pub old: Option<Datum>,
    pub new: Option<Datum>,
    pub owner: Option<Thing>,
    pub reference: Option<Reference>,
}

impl Change {
    fn name_of(&self, side: &Option<Datum>, namer: Namer) -> Option<String> {
        match side {
            Some(Datum::Int(stored)) => namer(self.reference?.thing(*stored)),
            _ => None,
        }
    }

    /// Its line of text.
    pub fn line(&self, namer: Namer, length: Length) -> String {
        let aside = |name: Option<String>| {
            name.map_or(String::new(), |name| format!(" ({})", printable(&name)))
        };
        let owner_name = aside(
            self.owner
                .and_then(|owner| namer(owner).or(stat_name(owner))),
        );
        if let (Some(Datum::Bit(is_on)), Some(Thing { kind, id })) = (&self.new, self.owner) {
            let verb = if *is_on { "set" } else { "cleared" };
            return format!("{kind} {id}{owner_name} {verb}");
        }
        let copy = aside(self.copy.map(|copy| format!("overridden copy {copy}")));
        let string = aside(self.is_string.then(|| "string".into()));
        let [old, new] = [&self.old, &self.new].map(|side| match side {
            Some(datum) => datum.quoted(length) + &aside(self.name_of(side, namer)),
            None => "absent".into(),
        });
        format!("{}{owner_name}{copy}{string}: {old} -> {new}", self.path)
    }

    /// Its object of JSON.
    pub fn json(&self, namer: Namer) -> Json {
        let [old, new] = [&self.old, &self.new].map(|side| side.as_ref().map(Datum::json));
        let mut object = json!({"path": self.path, "old": old, "new": new});
        let optional = [
            ("string", json!(self.is_string.then_some(true))),
            ("copy", json!(self.copy)),
            ("name", json!(self.owner.and_then(namer))),
            ("old_name", json!(self.name_of(&self.old, namer))),
            ("new_name", json!(self.name_of(&self.new, namer))),
        ];
        for (key, value) in optional {
            if !value.is_null() {
                object[key] = value;
            }
        }
        object
    }
}

/// Text has the engine's name for a stat, and JSON has only a game's names.
fn stat_name(Thing { kind, id }: Thing) -> Option<String> {
    let name = STAT_NAMES.get(usize::try_from(id).ok()?)?;
    (kind == "stat").then(|| name.to_string())
}

/// What differs between two saves, so far.
#[derive(Debug, Default)]
pub struct Comparison {
    /// How many values are the same.
    pub kept: usize,
    /// The others.
    pub changes: Vec<Change>,
    listing: Listing,
}

impl Comparison {
    /// Adds what has changed or gone in the old fields' order, and then what is new.
    pub fn add(&mut self, old: &[Field], new: &[Field]) {
        let mut unmatched: HashMap<_, _> = new.iter().map(|one| (&one.identity, one)).collect();
        for old in old {
            match unmatched.remove(&old.identity) {
                Some(new) if is_same(&old.datum, &new.datum) && old.string == new.string => {
                    self.kept += usize::from(old.is_value());
                }
                new => self.add_field(old, Some(old), new),
            }
        }
        for new in new
            .iter()
            .filter(|one| unmatched.contains_key(&one.identity))
        {
            self.add_field(new, None, Some(new));
        }
    }

    /// `field` is the side whose path is given.
    fn add_field(&mut self, field: &Field, old: Option<&Field>, new: Option<&Field>) {
        let is_lone = old.is_none() || new.is_none();
        if is_lone && !field.is_value() && field.has_children {
            return;
        }
        let is_nested = !field.route.is_empty();
        let change = Change {
            path: if is_nested {
                self.listing.show(&field.path)
            } else {
                field.path.clone()
            },
            is_string: false,
            copy: field.copy,
            old: old.map(|old| old.datum.clone()),
            new: new.map(|new| new.datum.clone()),
            owner: field.owner,
            reference: field.reference,
        };
        match (old, new) {
            (Some(old), Some(new)) if is_same(&old.datum, &new.datum) => {}
            (Some(old), Some(new)) if [old.shape, new.shape] == [Shape::Bits; 2] => {
                self.add_bits(&change);
            }
            _ => self.changes.push(change.clone()),
        }
        let strings = [old, new].map(|side| side.map(|field| &field.string[..]));
        if strings[0].unwrap_or_default() != strings[1].unwrap_or_default() {
            let [old, new] = strings.map(|string| Some(Datum::Text(string?.to_vec())));
            self.changes.push(Change {
                is_string: true,
                old,
                new,
                ..change
            });
        }
    }

    fn add_bits(&mut self, set: &Change) {
        let (Some(Datum::Blob(old)), Some(Datum::Blob(new))) = (&set.old, &set.new) else {
            unreachable!("a bit set holds bytes");
        };
        let bytes = 0..old.len().max(new.len());
        let changed_bytes = bytes.filter(|&at| old.get(at) != new.get(at));
        for bit in changed_bytes.flat_map(|at| 8 * at..8 * at + 8) {
            if is_set(old, bit) != is_set(new, bit) {
                self.changes.push(Change {
                    path: format!("{}[{bit}]", set.path),
                    old: Some(Datum::Bit(is_set(old, bit))),
                    new: Some(Datum::Bit(is_set(new, bit))),
                    owner: set.reference.map(|reference| reference.thing(bit as i64)),
                    ..Change::default()
                });
            }
        }
    }
}

/// The same bytes are the same value, whether or not a table says that they are text.
fn is_same(old: &Datum, new: &Datum) -> bool {
    match (old, new) {
        (Datum::Text(old) | Datum::Blob(old), Datum::Text(new) | Datum::Blob(new)) => old == new,
        _ => old == new,
    }
}

/// Bits that the bytes lack are off.
pub fn is_set(bytes: &[u8], bit: usize) -> bool {
    bytes.get(bit / 8).unwrap_or(&0) >> (bit % 8) & 1 == 1
}
