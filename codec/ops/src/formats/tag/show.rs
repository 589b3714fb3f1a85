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
    kind: &'static str,
    count: usize,
    entries: Members<'a>,
}

/// Some of a save's entries, by their places in it.
#[derive(Clone, Copy)]
struct Members<'a> {
    dictionary: &'a Dictionary,
    places: &'a [u32],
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
    let group_name = |place: u32| group_name(dictionary.entry(place as usize).key);
    let mut places: Vec<_> = (0..count as u32).collect();
    places.sort_unstable_by_key(|&place| (group_name(place), place));
    let groups = || {
        let runs = places.chunk_by(|&a, &b| group_name(a) == group_name(b));
        runs.map(|places| Group::new(group_name(places[0]), Members { dictionary, places }))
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
    groups().try_for_each(|group| group.write(out))
}

fn group_name(key: &[u8]) -> &[u8] {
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
            kind: if is_pickup { "pickup" } else { "other" },
            count: entries.places.len(),
            entries,
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "\n\"{}\" ({}): {}", self.name.0, self.kind, self.count)?;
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
        places.map(|&place| self.dictionary.entry(place as usize))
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
