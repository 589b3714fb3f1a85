//! The operations that read one save of a file, or list them all.

use std::collections::BTreeMap;

use arbitrary::{Arbitrary, Result as Choice, Unstructured};
use savecheck_codec::{Contents, sav, slot};
use savecheck_game::Names;
use savecheck_ops::state::{self, Numbered};
use savecheck_ops::{Error, Style, edit, globals, show};

use super::file::assert_faults;
use super::own_paths::{get, hex};
use super::refusal::{self, Refusal, picked_slot, same_verdict};
use crate::expect::{same_items, same_tree};
use crate::generate::{AnyLegacyFile, legacy_word};
use crate::plain;
use crate::reference::paths::escape;
use crate::reference::sav::{self as reference, Conversion, Kind, Misfits, Slot, at};
use crate::reference::{Value, table};

/// A file, what is given as `--slot`, and what to ask of it.
#[derive(Debug)]
pub struct Reading {
    question: Question,
    picked: Option<usize>,
    file: AnyLegacyFile,
}

#[derive(Debug)]
enum Question {
    /// The node of the RSAV tree that is nearest to this word.
    Get(usize),
    State,
    Globals,
    List,
    Show,
}

impl Arbitrary<'_> for Reading {
    fn arbitrary(u: &mut Unstructured<'_>) -> Choice<Self> {
        let choice = u.int_in_range(0..=5)?;
        let file: AnyLegacyFile = u.arbitrary()?;
        let question = match choice {
            0 => Question::State,
            1 => Question::Globals,
            2 => Question::List,
            3 => Question::Show,
            _ => Question::Get(legacy_word(u, &file.party())?),
        };
        Ok(Self {
            question,
            picked: picked_slot(u, &file)?,
            file,
        })
    }
}

/// An operation reads the slot that is named, or else the only one in use. Damage to another slot
/// is no obstacle, and leftovers are read only if they are named, and only as globals.
pub fn reads_the_slot_that_is_meant(case: &Reading) {
    let file = case.file.bytes();
    let reader = Reader {
        contents: Contents::new(&sav::FORMAT, file.clone()),
        slots: refusal::open(&file),
        picked: case.picked,
    };
    match case.question {
        Question::Get(word) => reader.get(word),
        Question::State => reader.state(),
        Question::Globals => reader.globals(),
        Question::List => reader.list(),
        Question::Show => reader.show(),
    }
}

struct Reader<'a> {
    contents: Contents,
    slots: Result<Vec<Slot<'a>>, Refusal>,
    picked: Option<usize>,
}

#[track_caller]
fn assert_state(expected: Result<Conversion, Refusal>, found: Result<slot::Slot, Error>) {
    if let Some((expected, found)) = same_verdict("the state", expected, found) {
        let found = plain::tree(&found.save.tree);
        same_tree("the state", &expected.tree.to_node(), &found);
    }
}

impl<'a> Reader<'a> {
    fn slot(&self) -> Result<Slot<'a>, Refusal> {
        refusal::pick(&self.slots.clone()?, self.picked)
    }

    fn read(&self, misfits: Misfits) -> Result<Conversion, Refusal> {
        refusal::read(self.slot()?, misfits)
    }

    /// `get` shows a wrong value too, as it is.
    fn get(&self, word: usize) {
        let conversion = self.read(Misfits::Kept);
        let mut path = "state/gold".to_owned();
        let expected = conversion.and_then(|Conversion { tree, .. }| {
            // Only in a tree of globals has no node a word, and that has no gold either.
            let route = tree.nearest(word).ok_or(Refusal::NotInTheTree)?;
            let row;
            (path, row) = tree.path(&route);
            Ok(match &tree.descend(&route).value {
                Value::Null => "true".into(),
                Value::Bytes(bits) if row.kind == table::Kind::Bits => hex(bits),
                Value::Bytes(text) => escape(text, b""),
                number => format!("{number:?}"),
            })
        });
        let options = edit::Options {
            legacy_slot: self.picked,
            string: false,
        };
        let found = get(&self.contents, &path, options);
        if let Some((expected, found)) = same_verdict(&path, expected, found) {
            assert_eq!(expected, found, "{path}");
        }
    }

    fn state(&self) {
        let found = state::read(&self.contents, self.picked);
        assert_state(self.read(Misfits::Replaced), found);
    }

    /// As in the engine, a slot that is named gives its globals whatever its first word is. A
    /// legacy file takes no export.
    fn globals(&self) {
        let slots = reference::slots(reference::without_footer(self.contents.bytes(None)));
        let named = self.picked.and_then(|number| slots.get(number));
        let junk = named.filter(|slot| matches!(slot.kind(), Kind::Leftovers | Kind::Unknown));
        let expected = match junk {
            Some(&slot) if self.slots.is_ok() => Ok(reference::convert_globals(slot)),
            _ => self.read(Misfits::Replaced),
        };
        assert_state(expected, state::read_globals(&self.contents, self.picked));
        let warning = state::junk_warning(&self.contents, self.picked);
        assert_eq!(junk.is_some(), warning.is_some(), "a warning of junk");

        let export = globals::Export {
            copied: &BTreeMap::new(),
            assignments: &["7=42".into()],
            range: None,
            names: &Names::default(),
        };
        let expected: Result<(), _> = self.slots.clone().and(Err(Refusal::NotWritable));
        let found = globals::export(&self.contents, &export);
        same_verdict("the export", expected, found);
    }

    fn list(&self) {
        let found = Numbered::of(&self.contents);
        let Some((mut slots, found)) = same_verdict("the list", self.slots.clone(), found) else {
            return;
        };
        let numbered = found.expect("a legacy file has slots");
        slots.retain(|slot| slot.kind() != Kind::Nothing);
        let entry = |slot: &Slot<'_>| (slot.number, slot.kind() == Kind::Leftovers);
        let saves = numbered.saves.iter();
        let found = saves.clone().map(|save| (save.slot, save.is_leftovers));
        same_items("the saves", slots.iter().map(entry), found);
        for (&slot, save) in slots.iter().zip(saves) {
            assert_faults(save.findings.clone(), &reference::slot_faults(slot));
        }
        if let Some(number) = self.picked {
            assert_state(self.read(Misfits::Replaced), numbered.read(number));
        }
    }

    /// Nothing is written unless every slot can be shown.
    fn show(&self) {
        let shown = match self.picked {
            Some(_) => self.slot().map(|slot| vec![slot]),
            None => self.slots.clone().map(|slots| refusal::in_use(&slots)),
        };
        let expected = shown.and_then(|slots| {
            let mut faults = slots.iter().flat_map(|&slot| reference::slot_faults(slot));
            let has_error = faults.any(|fault| fault.is_error());
            (!has_error).then_some(slots).ok_or(Refusal::Damaged)
        });
        let options = show::Options {
            style: Style::Json,
            names: &Names::default(),
            legacy_slot: self.picked,
        };
        let mut out = Vec::new();
        let found = show::show(&self.contents, options, &mut out);
        let Some((slots, ())) = same_verdict("show", expected, found) else {
            return assert!(out.is_empty(), "output before a refusal");
        };

        let json: serde_json::Value = serde_json::from_slice(&out).unwrap();
        let summaries = json["slots"].as_array().unwrap().iter();
        let found = summaries.map(|summary| ["slot", "gold"].map(|key| summary[key].as_i64()));
        let expected = slots.iter().map(|slot| {
            let gold = slot.number(at::GOLD).filter(|_| slot.is_game());
            [Some(slot.number as i64), gold.or(Some(0))]
        });
        same_items("each slot's number and gold", expected, found);
    }
}
