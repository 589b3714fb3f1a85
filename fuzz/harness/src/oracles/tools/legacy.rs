//! `diff` and `globals import` on legacy files, which have no field for a value of 0.

use std::collections::{BTreeMap, BTreeSet};

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::{Contents, NewValue, sav};
use savecheck_game::Names;
use savecheck_ops::{Screen, Style, diff, globals};

use super::edits::assert_lines;
use crate::expect::same_items;
use crate::generate::edges::{self, one_in};

const SLOTS: usize = 2;

/// Two legacy files that are nearly all zeros. Setting their fields has oracles of its own.
#[derive(Debug)]
pub struct LegacyPair {
    old: Values,
    new: Values,
}

/// Numbers that are not 0, by slot and place.
type Values = BTreeMap<(usize, Place), u8>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Global(u8),
    /// The name is made from the number.
    HeroName(u8),
    /// Any number means that it is on.
    Tag(u8),
}

impl Arbitrary<'_> for LegacyPair {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let value = |u: &mut Unstructured<'_>| {
            let place = match u.int_in_range(0..=5)? {
                0..=3 => Place::Global(u.int_in_range(0..=3)?),
                4 => Place::HeroName(u.int_in_range(0..=1)?),
                _ => Place::Tag(u.int_in_range(7..=8)?),
            };
            let slot = usize::from(one_in(u, 3)?);
            Ok(((slot, place), u.int_in_range(1..=2)?))
        };
        Ok(Self {
            old: edges::list(u, 2, value)?.into_iter().collect(),
            new: edges::list(u, 2, value)?.into_iter().collect(),
        })
    }
}

fn path(slot: usize, place: Place) -> String {
    match place {
        Place::Global(id) => format!("slot[{slot}]/globals_low[{id}]"),
        Place::HeroName(hero) => format!("slot[{slot}]/hero_name[{hero}]"),
        Place::Tag(id) => format!("slot[{slot}]/tags[{id}]"),
    }
}

fn hero_name(number: u8) -> String {
    "A".repeat(number.into())
}

fn file(values: &Values) -> Contents {
    let mut file = sav::LegacyFile::decode(&vec![0; SLOTS * sav::SLOT_BYTES]);
    for (&(slot, place), &number) in values {
        let name = hero_name(number);
        let value: NewValue<'_> = match place {
            Place::Global(_) => i32::from(number).into(),
            Place::HeroName(_) => name.as_str().into(),
            Place::Tag(_) => true.into(),
        };
        file.set(&path(slot, place).parse().unwrap(), value)
            .unwrap();
    }
    Contents::new(&sav::FORMAT, file.encode())
}

/// A value that one file lacks is 0 or empty there, and so are the globals of an empty slot.
pub fn compares_word_by_word(pair: &LegacyPair) {
    let mut expected = BTreeSet::new();
    for at @ &(slot, place) in pair.old.keys().chain(pair.new.keys()) {
        let [old, new] = [&pair.old, &pair.new].map(|values| values.get(at).map_or(0, |&n| n));
        let path = path(slot, place);
        let line = match place {
            _ if old == new => continue,
            Place::Global(_) => format!("{path}: {old} -> {new}"),
            Place::HeroName(_) => format!("{path}: {:?} -> {:?}", hero_name(old), hero_name(new)),
            Place::Tag(_) if old == 0 => format!("{path} set"),
            Place::Tag(_) if new == 0 => format!("{path} cleared"),
            Place::Tag(_) => continue,
        };
        expected.insert(line);
    }
    let [old, new] = [&pair.old, &pair.new].map(file);
    let changes = diff::changes(&old, &new, None).unwrap();
    let mut found: Vec<_> = changes.iter().map(ToString::to_string).collect();
    found.sort();
    same_items("the changes", expected, found);

    assert_leads_with_the_party(&old, &new);
    assert_imports_last_slot(&pair.old, &old);
}

/// On a terminal, each topic has its heading and its changes, in the manual's order.
fn assert_leads_with_the_party(old: &Contents, new: &Contents) {
    let changes = diff::changes(old, new, None).unwrap();
    let mut expected = Vec::new();
    for (heading, block) in [
        ("Party", "/hero"),
        ("Tags", "/tags"),
        ("Globals", "/globals"),
    ] {
        let of_topic = changes.iter().filter(|change| change.path.contains(block));
        let lines: Vec<_> = of_topic.map(ToString::to_string).collect();
        if !lines.is_empty() {
            expected.push(format!("== {heading}"));
            expected.extend(lines);
        }
    }
    let options = diff::Options {
        style: Style::Human,
        names: &Names::default(),
        legacy_slot: None,
        only: &[],
        screen: Screen {
            has_colour: false,
            columns: Some(80),
        },
    };
    let mut output = Vec::new();
    diff::write(old, new, options, &mut output).unwrap();
    assert_lines("the text", &expected, &output);
}

fn assert_imports_last_slot(values: &Values, file: &Contents) {
    let last = SLOTS - 1;
    let in_slot = values.iter().filter(|((slot, _), _)| *slot == last);
    let line = |(&(_, place), number): (&(usize, Place), &u8)| match place {
        Place::Global(id) => Some(format!("global {id} = {number}")),
        _ => None,
    };
    let lines: Vec<_> = in_slot.clone().filter_map(line).collect();
    let import = globals::Import {
        wanted: &[],
        range: None,
        names: &Names::default(),
        legacy_slot: Some(last),
        style: Style::Human,
    };
    let mut output = Vec::new();
    let hints = globals::import(file, &import, &mut output).unwrap();
    assert_lines("the globals", &lines, &output);
    let is_empty = in_slot.count() == 0;
    assert_eq!(hints.len(), usize::from(is_empty), "{hints:?}");
}
