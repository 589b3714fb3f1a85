//! What differs between two saves, by field and key and not by position.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::hash::BuildHasher;

use anyhow::{Result, ensure};
use hashbrown::{DefaultHashBuilder, HashTable};
use savecheck_codec::field::{Entity, Field, set_bits};
use savecheck_codec::{Value, sav, tag};
use savecheck_game::Names;
use serde::Serialize;

use crate::Contents;
use crate::view::{self, Legacy};

/// One field whose value differs.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The path, as `get` takes it.
    pub path: String,
    /// Whether this is a TAG entry's string, and not its integer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub string: bool,
    /// The value in the first save; `None` if that has no such field.
    pub old: Option<Datum>,
    /// The value in the second save.
    pub new: Option<Datum>,
}

/// A field's value.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Datum {
    /// A flag or an empty container, which is `true`; or one bit of a bit set.
    Bit(bool),
    /// An integer, with the game's thing that it stands for.
    #[serde(serialize_with = "only_the_int")]
    Int(i64, Option<(Entity, i64)>),
    /// A float, as its bits.
    #[serde(serialize_with = "as_float")]
    Float(u64),
    /// Text, escaped.
    Text(String),
    /// Bytes that are no text.
    #[serde(serialize_with = "as_hex")]
    Blob(Vec<u8>),
}

fn only_the_int<S: serde::Serializer>(
    int: &i64,
    _: &Option<(Entity, i64)>,
    to: S,
) -> Result<S::Ok, S::Error> {
    int.serialize(to)
}

fn as_float<S: serde::Serializer>(bits: &u64, to: S) -> Result<S::Ok, S::Error> {
    match f64::from_bits(*bits) {
        finite if finite.is_finite() => finite.serialize(to),
        other => other.to_string().serialize(to),
    }
}

fn as_hex<S: serde::Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    hex::encode(bytes).serialize(to)
}

/// The same field in both saves.
#[derive(Default)]
struct Pair {
    parent: Option<usize>,
    name: Box<str>,
    is_string: bool,
    sides: [Option<Datum>; 2],
    /// Whether its children say all there is to say when it comes or goes.
    only_holds_children: bool,
}

#[derive(Default)]
struct Pairs {
    all: Vec<Pair>,
    /// Of `all[..index.len()]`. Two saves mostly list the same fields in the same order, so it is
    /// filled only once they do not.
    index: HashTable<usize>,
    hasher: DefaultHashBuilder,
    /// The pair after the last one that was used.
    next: usize,
    /// The last pair at each depth.
    open: Vec<usize>,
}

type Key<'a> = (Option<usize>, &'a str, bool);

impl Pair {
    fn key(&self) -> Key<'_> {
        (self.parent, &self.name, self.is_string)
    }
}

impl Pairs {
    fn add(&mut self, side: usize, field: &Field<'_>) {
        self.open.truncate(field.depth);
        let parent = self.open.last().copied();
        if let Some(pair) = parent.map(|parent| &mut self.all[parent]) {
            pair.only_holds_children |=
                pair.name.ends_with(']') || pair.sides[side] == Some(Datum::Bit(true));
        }
        for (is_string, value) in [(false, field.value)]
            .into_iter()
            .chain(field.string.map(|string| (true, string.into())))
        {
            let index = self.find_or_add(side, (parent, field.name, is_string));
            self.open.extend((!is_string).then_some(index));
            self.next = index + 1;
            self.all[index].sides[side] = Some(match value {
                Value::Null => Datum::Bit(true),
                Value::Int(int) => Datum::Int(int, field.refers_to),
                Value::Float(float) => Datum::Float(float.to_bits()),
                Value::Bytes(bytes) if field.binary => Datum::Blob(bytes.to_vec()),
                text => Datum::Text(view::bare(text, false)),
            });
        }
    }

    fn find_or_add(&mut self, side: usize, key: Key<'_>) -> usize {
        let Self {
            all,
            index,
            hasher,
            next,
            ..
        } = self;
        let (parent, name, is_string) = key;
        if all.get(*next).is_some_and(|pair| pair.key() == key) {
            return *next;
        }
        // Within one save, only a flat format can repeat a path.
        if side > 0 || parent.is_none() {
            let hash = |&pair: &usize| hasher.hash_one(all[pair].key());
            (index.len()..all.len())
                .for_each(|pair| _ = index.insert_unique(hash(&pair), pair, hash));
            if let Some(&found) = index.find(hasher.hash_one(key), |&pair| all[pair].key() == key) {
                return found;
            }
        }
        all.push(Pair {
            parent,
            name: name.into(),
            is_string,
            ..Pair::default()
        });
        all.len() - 1
    }

    fn path(&self, pair: &Pair) -> String {
        let line = std::iter::successors(Some(pair), |pair| Some(&self.all[pair.parent?]));
        let mut names: Vec<_> = line
            .map(|pair| &*pair.name)
            .filter(|name| !name.is_empty())
            .collect();
        names.reverse();
        names.join("/")
    }
}

/// Compares two TAG saves, or two OHRRPGCE saves of any formats.
///
/// Two legacy files are compared word by word. Against another format, or with `legacy_slot`, a
/// legacy file is seen as the RSAV tree of that slot.
///
/// # Errors
/// If part of a save cannot be read, or the two have nothing in common.
pub fn diff(old: &Contents, new: &Contents, legacy_slot: Option<usize>) -> Result<Vec<Change>> {
    let both = |format| [old, new].map(|contents| contents.as_file_of(format).is_some());
    ensure!(
        matches!(both(&tag::FORMAT), [true, true] | [false, false]),
        "a TAG save can only be compared with another"
    );
    let word_by_word = both(&sav::FORMAT) == [true; 2] && legacy_slot.is_none();
    let legacy = if word_by_word {
        Legacy::Native
    } else {
        Legacy::Converted(legacy_slot)
    };
    let mut pairs = Pairs::default();
    for (side, contents) in [old, new].into_iter().enumerate() {
        view::visit(contents, legacy, &mut |field| pairs.add(side, field))?;
    }

    let mut changes = Vec::new();
    for pair in pairs
        .all
        .iter()
        .filter(|pair| pair.sides[0] != pair.sides[1])
    {
        let mut sides = pair.sides.clone();
        if word_by_word {
            // A legacy file's zeros are not among its fields.
            let zero = sides.iter().flatten().map(Datum::zero).next();
            sides = sides.map(|side| side.or(zero.clone()));
        }
        let is_empty_string =
            pair.is_string && sides.iter().flatten().all(|side| *side == side.zero());
        let path = || pairs.path(pair);
        match sides {
            [None, _] | [_, None] if pair.only_holds_children || is_empty_string => {}
            [Some(Datum::Blob(old)), Some(Datum::Blob(new))] if view::is_bit_set(&path()) => {
                let (path, [old, new]) = (
                    path(),
                    [&old, &new].map(|bits| set_bits(bits).collect::<BTreeSet<_>>()),
                );
                changes.extend(old.symmetric_difference(&new).map(|bit| {
                    let [old, new] = [&old, &new].map(|bits| Some(Datum::Bit(bits.contains(bit))));
                    Change {
                        path: format!("{path}[{bit}]"),
                        string: false,
                        old,
                        new,
                    }
                }));
            }
            [old, new] => changes.push(Change {
                path: path(),
                string: pair.is_string,
                old,
                new,
            }),
        }
    }
    Ok(changes)
}

impl Datum {
    fn zero(&self) -> Self {
        match self {
            Self::Text(_) => Self::Text(String::new()),
            Self::Blob(bytes) => Self::Blob(vec![0; bytes.len()]),
            _ => Self::Int(0, None),
        }
    }

    fn named(&self, names: &Names) -> String {
        match self {
            Self::Bit(on) => if *on { "present" } else { "off" }.into(),
            Self::Int(int, thing) => match thing.and_then(|(thing, id)| names.get(thing, id)) {
                Some(name) => format!("{int} ({})", savecheck_codec::text::printable(name)),
                None => int.to_string(),
            },
            Self::Float(bits) => Value::Float(f64::from_bits(*bits)).to_string(),
            Self::Text(text) => format!("\"{text}\""),
            Self::Blob(bytes) if bytes.len() <= 16 => hex::encode(bytes),
            Self::Blob(bytes) => format!("{} bytes", bytes.len()),
        }
    }
}

impl Change {
    /// One line, such as `state/gold: 120 -> 95` or `tag 42 set`, with names for the ids.
    pub fn named(&self, names: &Names) -> String {
        let key_after = |prefix| {
            self.path
                .strip_prefix(prefix)?
                .split_once(']')?
                .0
                .parse::<i64>()
                .ok()
        };
        if let (Some(Datum::Bit(_)), Some(Datum::Bit(on))) = (&self.old, &self.new) {
            let bit = match (key_after("tags/data["), key_after("onetime/data[")) {
                (Some(tag), _) => names.label(Entity::Tag, tag).to_string(),
                (_, Some(flag)) => format!("one-time flag {flag}"),
                _ => self.path.clone(),
            };
            return format!("{bit} {}", if *on { "set" } else { "cleared" });
        }
        let keyed = [
            ("script/globals/global[", Entity::Global),
            ("shops/shop[", Entity::Shop),
        ];
        let name = keyed
            .into_iter()
            .find_map(|(prefix, thing)| names.get(thing, key_after(prefix)?));
        let aside = name
            .or(self.string.then_some("string"))
            .map(|name| format!(" ({})", savecheck_codec::text::printable(name)));
        let [old, new] = [&self.old, &self.new].map(|side| {
            side.as_ref()
                .map_or("absent".into(), |side| side.named(names))
        });
        format!("{}{}: {old} -> {new}", self.path, aside.unwrap_or_default())
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.named(&Names::default()))
    }
}
