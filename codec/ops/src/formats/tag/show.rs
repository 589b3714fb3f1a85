//! A TAG save's entries, in groups whose keys are the same but for their trailing digits.

use std::io::{self, Write};

use savecheck_codec::tag::{self, Dictionary, Entry, Integer};
use savecheck_codec::text::{Text, escape};
use serde::{Serialize, Serializer};

use crate::encode::{Int, Lazy, Shown, write_json_line};
use crate::options::Style;

/// Only a chest's key is known from the game. The others are the wiki's words for its pickups.
const PICKUPS: [&str; 4] = ["chest", "dig up coin", "collectable", "coin"];

#[derive(Serialize)]
struct Summary<G> {
    format: &'static str,
    entries: usize,
    groups: G,
}

#[derive(Serialize)]
struct Group<'a> {
    name: Shown<Text<'a>>,
    kind: Kind,
    count: usize,
    entries: Members<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Pickup,
    Other,
}

/// Where an entry is shown: in its group, and there in the order of the save.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place<'a> {
    group: &'a [u8],
    index: usize,
}

/// Some of a save's entries.
#[derive(Clone, Copy)]
struct Members<'a> {
    dictionary: &'a Dictionary,
    places: &'a [Place<'a>],
}

#[derive(Serialize)]
struct EntryJson<'a> {
    key: Shown<Text<'a>>,
    string: Shown<Text<'a>>,
    #[serde(serialize_with = "serialize_integer")]
    int: Integer,
}

pub(super) fn show(dictionary: &Dictionary, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let count = dictionary.entries().len();
    let mut places = Vec::with_capacity(count);
    for (index, entry) in dictionary.entries().enumerate() {
        let group = group_name(entry.key);
        places.push(Place { group, index });
    }
    places.sort_unstable();
    let groups = || {
        let runs = places.chunk_by(|a, b| a.group == b.group);
        runs.map(|places| Group::new(places[0].group, Members { dictionary, places }))
    };

    if style == Style::Json {
        let summary = Summary {
            format: tag::FORMAT.name,
            entries: count,
            groups: Lazy(groups),
        };
        return write_json_line(out, &summary);
    }
    writeln!(out, "Entries     {count}")?;
    // A save has a few values, and hundreds of pickups that would bury them.
    let values = groups().filter(|group| group.kind == Kind::Other);
    let pickups = groups().filter(|group| group.kind == Kind::Pickup);
    values.chain(pickups).try_for_each(|group| group.write(out))
}

pub(super) fn group_name(key: &[u8]) -> &[u8] {
    let last_other = key.iter().rposition(|byte| !byte.is_ascii_digit());
    key[..last_other.map_or(0, |at| at + 1)].trim_ascii_end()
}

impl<'a> Group<'a> {
    fn new(name: &'a [u8], entries: Members<'a>) -> Self {
        let is_pickup = PICKUPS
            .iter()
            .any(|known| name.starts_with(known.as_bytes()));
        Self {
            name: Shown(escape(name)),
            kind: if is_pickup { Kind::Pickup } else { Kind::Other },
            count: entries.places.len(),
            entries,
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let kind = match self.kind {
            Kind::Pickup => "pickup",
            Kind::Other => "other",
        };
        writeln!(out, "\n\"{}\" ({kind}): {}", self.name.0, self.count)?;
        for entry in self.entries.iter() {
            write!(out, "  {} = {}", escape(entry.key), entry.integer)?;
            // The game's habit is a string that is the key with capitals, which says nothing new.
            if !entry.string.is_empty() && !entry.string.eq_ignore_ascii_case(entry.key) {
                write!(out, ", \"{}\"", escape(entry.string))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

impl<'a> Members<'a> {
    fn iter(self) -> impl Iterator<Item = Entry<'a>> {
        let places = self.places.iter();
        places.map(|place| self.dictionary.entry(place.index))
    }
}

impl Serialize for Members<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.iter().map(|entry| EntryJson {
            key: Shown(escape(entry.key)),
            string: Shown(escape(entry.string)),
            int: entry.integer,
        }))
    }
}

fn serialize_integer<S: Serializer>(integer: &Integer, to: S) -> Result<S::Ok, S::Error> {
    match integer.to_i64() {
        Some(int) => Int(int).serialize(to),
        None => Shown(integer).serialize(to),
    }
}
