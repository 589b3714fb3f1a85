//! Edits of a legacy slot by the paths of the RSAV tree, and the words that they stand for.

use std::collections::{BTreeMap, BTreeSet};

use arbitrary::{Result as Choice, Unstructured};

use super::refusal::{self, Refusal};
use crate::generate::edges::{I32, int, one_in};
use crate::generate::{legacy_global, legacy_text, legacy_value, legacy_word};
use crate::reference::paths::escape;
use crate::reference::sav::{self, Element, Misfits, Shape, Slot, Sourced, Words, at};
use crate::reference::table::Kind;
use crate::reference::{Node, Value};

/// The engine never loads bits 0 and 1, so they cannot be set.
const FIRST_BIT: usize = 2;

/// A `set` or an `unset`.
#[derive(Debug)]
pub(super) enum StateEdit {
    /// Gives the node that is nearest to a word whichever of the two values suits it.
    Set {
        word: usize,
        int: i64,
        text: Vec<u8>,
    },
    /// Removes the node that is nearest to a word.
    Remove(usize),
    Global(usize, Option<i64>),
    Bit(BitSet, usize, bool),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct BitSet {
    name: &'static str,
    count: usize,
    /// Its bit 0 in the slot's one set.
    first: usize,
}

const BIT_SETS: [BitSet; 2] = [
    BitSet {
        name: "tags",
        count: 1000,
        first: 0,
    },
    BitSet {
        name: "onetime",
        count: 16_000,
        first: at::FIRST_ONETIME_BIT,
    },
];

impl StateEdit {
    pub(super) fn any(u: &mut Unstructured<'_>, party: &[usize]) -> Choice<Self> {
        Ok(match u.int_in_range(0..=11)? {
            0..=5 => Self::Set {
                word: legacy_word(u, party)?,
                int: if one_in(u, 4)? {
                    int(u, I32)?
                } else {
                    legacy_value(u)?
                },
                text: legacy_text(u, at::hero(0).name.len())?,
            },
            6..=8 => {
                let id = legacy_global(u, at::LAST_GLOBAL + 1)?;
                let value = int(u, I32)?;
                Self::Global(id, (!one_in(u, 8)?).then_some(value))
            }
            9 | 10 => {
                let set = *u.choose(&BIT_SETS)?;
                let past_the_slots = set.count.min(at::TAG_BITS - set.first);
                let bit = int(u, 0..=past_the_slots as i64)? as usize;
                Self::Bit(set, bit, !one_in(u, 3)?)
            }
            _ => Self::Remove(legacy_word(u, party)?),
        })
    }
}

/// What some edits ask of a slot.
pub(super) struct Wish {
    /// Each edit's path and value, as a user types them.
    pub(super) typed: Vec<(String, Option<String>)>,
    /// Whether the RSAV tree itself refuses one of them.
    pub(super) is_forbidden: bool,
    /// The file with each edit written in the plain way. That may not give the tree.
    pub(super) file: Vec<u8>,
    slot: usize,
    tree: Sourced,
    globals: BTreeMap<usize, i64>,
    edited_words: BTreeSet<usize>,
}

impl Wish {
    /// `slot` is one of `file`.
    pub(super) fn of(edits: &[StateEdit], file: &[u8], slot: Slot<'_>) -> Result<Self, Refusal> {
        let mut wish = Self {
            typed: Vec::new(),
            is_forbidden: false,
            file: file.to_vec(),
            slot: slot.number,
            // A wrong value must not stand in the way of its own mending.
            tree: refusal::convert(slot, Misfits::Kept)?.tree,
            globals: slot.globals(),
            edited_words: BTreeSet::new(),
        };
        for edit in edits {
            match *edit {
                StateEdit::Set {
                    word,
                    int,
                    ref text,
                } => wish.set(slot, word, int, text),
                StateEdit::Remove(word) => wish.remove(word),
                StateEdit::Global(id, value) => wish.global(id, value),
                StateEdit::Bit(set, bit, on) => wish.bit(slot, set, bit, on),
            }
        }
        wish.write_globals(slot);
        // The slot says once what the tree says twice: which map the NPCs are on.
        if slot.is_game() {
            let map = sav::slots(&wish.file)[slot.number].word(at::MAP);
            wish.tree.at_mut("maps/map").value = map.into();
        }
        Ok(wish)
    }

    /// The tree that the slot has to convert to.
    pub(super) fn tree(&self) -> Node {
        self.tree.to_node()
    }

    /// The tree that the slot converts to in a changed file, if it has one.
    pub(super) fn tree_in(&self, file: &[u8]) -> Option<Node> {
        let slot = sav::slots(sav::without_footer(file))[self.slot];
        let conversion = refusal::convert(slot, Misfits::Kept).ok()?;
        Some(conversion.tree.to_node())
    }

    fn words(&mut self) -> Words<'_> {
        Words {
            file: &mut self.file,
            slot: self.slot,
        }
    }

    /// The route to the number or the text that is nearest to a word, unless it has been edited.
    fn target(&mut self, word: usize) -> Option<Vec<usize>> {
        let route = self.tree.nearest(word)?;
        let is_value = matches!(self.tree.path(&route).1.kind, Kind::Int | Kind::Text);
        let is_fresh = self.edited_words.insert(self.tree.descend(&route).word?);
        (is_value && is_fresh).then_some(route)
    }

    fn set(&mut self, slot: Slot<'_>, near: usize, int: i64, text: &[u8]) {
        let Some(route) = self.target(near) else {
            return;
        };
        let (path, row) = self.tree.path(&route);
        let (new, typed) = match row.kind {
            Kind::Text => (Value::from(text), escape(text, b"")),
            _ => (Value::Int(int), int.to_string()),
        };
        self.is_forbidden |= row.kind == Kind::Int && !row.range.contains(&int);
        self.typed.push((path, Some(typed.clone())));

        let node = self.tree.descend_mut(&route);
        let word = node.word.expect("it was found by its word");
        let old = std::mem::replace(&mut node.value, new.clone());
        if old == new {
            return;
        }
        let element = Element::holding(word);
        match (element.block().shape, old) {
            (Shape::Number, _) => self.words().put_text(element.words, typed.as_bytes()),
            (Shape::Text, _) if text.len() <= element.words.len() && !text.contains(&0) => {
                self.words().put_text(element.words, text);
            }
            // A word may hold an id + 1, so it moves by as much as its value does.
            (Shape::Word, Value::Int(old)) => {
                if let Ok(moved) = i16::try_from(slot.word(word) + int - old) {
                    self.words().put(word, moved.into());
                }
            }
            _ => {}
        }
    }

    fn remove(&mut self, near: usize) {
        if let Some(route) = self.target(near) {
            self.typed.push((self.tree.path(&route).0, None));
            let (&place, above) = route.split_last().expect("the root has no word");
            self.tree.descend_mut(above).children.remove(place);
        }
    }

    fn global(&mut self, id: usize, value: Option<i64>) {
        let path = format!("script/globals/global[{id}]");
        if let Some(value) = value {
            self.typed.push((path + "/int", Some(value.to_string())));
            self.globals.insert(id, value);
        } else {
            self.typed.push((path, None));
            self.is_forbidden |= self.globals.remove(&id).is_none();
        }
    }

    fn write_globals(&mut self, slot: Slot<'_>) {
        let old = slot.globals();
        let mut new = std::mem::take(&mut self.globals);
        new.retain(|_, value| *value != 0);
        *self.tree.at_mut("script/globals") = sav::globals_node(&new);
        for &id in old.keys().chain(new.keys()) {
            if old.get(&id) != new.get(&id) && id <= at::LAST_GLOBAL {
                let value = new.get(&id).copied().unwrap_or(0);
                let has_16_bits = slot.has_16_bit_globals();
                self.words().put_global(id, value, has_16_bits);
            }
        }
    }

    fn bit(&mut self, slot: Slot<'_>, set: BitSet, bit: usize, on: bool) {
        let data = format!("{}/data", set.name);
        let path = format!("{data}[{bit}]");
        self.typed.push((path, Some(u8::from(on).to_string())));
        if !slot.is_game() || !(FIRST_BIT..set.count).contains(&bit) {
            self.is_forbidden = true;
            return;
        }
        if let Value::Bytes(bytes) = &mut self.tree.at_mut(&data).value {
            bytes[bit / 8] &= !(1 << (bit % 8));
            bytes[bit / 8] |= u8::from(on) << (bit % 8);
        }
        if set.first + bit < at::TAG_BITS {
            self.words().put_bit(at::TAGS, set.first + bit, on);
        }
    }
}
