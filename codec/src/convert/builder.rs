//! Writes nodes from a legacy slot's words, and remembers which words have gone into them.

use std::ops::Range;

use crate::reload::{NodeId, Tree};
use crate::rsav::SCHEMA;
use crate::sav::LegacySlot;
use crate::sav::layout::SLOT_WORDS;
use crate::schema::{Kind, Place};
use crate::value::Value;

/// The word that a node's value came from.
#[derive(Debug, Clone, Copy)]
pub(super) struct Origin {
    pub(super) node: NodeId,
    pub(super) word: usize,
}

/// What becomes of a value that a legacy slot may hold, and that would be an error in RSAV.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Misfits {
    /// It gives way to the nearest value that RSAV allows, and counts as left behind.
    Replace,
    /// It stays, so that it can be seen and mended.
    Keep,
}

pub(super) struct Builder<'a> {
    pub(super) misfits: Misfits,
    pub(super) slot: LegacySlot<'a>,
    pub(super) tree: Tree,
    /// In the order of the nodes' ids.
    pub(super) origins: Vec<Origin>,
    /// For each word of the slot, whether all that it holds has gone into the tree.
    pub(super) carried: Vec<bool>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(slot: LegacySlot<'a>, tree: Tree, misfits: Misfits) -> Self {
        Self {
            misfits,
            slot,
            tree,
            origins: Vec::new(),
            carried: vec![false; SLOT_WORDS],
        }
    }

    pub(super) fn node(&mut self, parent: NodeId, name: &str) -> NodeId {
        self.tree.append(parent, name, Value::Null)
    }

    pub(super) fn keyed(&mut self, parent: NodeId, name: &str, key: usize) -> NodeId {
        self.tree.append(parent, name, key as i64)
    }

    /// Notes that all that these words hold has gone into the tree.
    pub(super) fn carry(&mut self, words: Range<usize>) {
        self.carried[words].fill(true);
    }

    /// A node whose value is worked out from `word`.
    pub(super) fn derived<'v>(
        &mut self,
        parent: NodeId,
        name: &str,
        word: usize,
        value: impl Into<Value<'v>>,
    ) -> NodeId {
        let node = self.tree.append(parent, name, value);
        self.origins.push(Origin { node, word });
        self.carried[word] = true;
        node
    }

    pub(super) fn copy(&mut self, parent: NodeId, name: &str, word: usize) -> NodeId {
        self.derived(parent, name, word, i64::from(self.slot.word(word)))
    }

    /// A node at `path` in the schema, whose range `value` may miss though the slot has no error.
    pub(super) fn fitted(&mut self, parent: NodeId, path: &str, word: usize, value: i64) {
        let Some(row) = SCHEMA.place(path).map(Place::row) else {
            unreachable!("the schema has no `{path}`");
        };
        let fitted = match self.misfits {
            Misfits::Replace => value.clamp(*row.range.start(), *row.range.end()),
            Misfits::Keep => value,
        };
        self.derived(parent, row.name(), word, fitted);
        self.carried[word] = fitted == value;
    }

    /// As [`fitted`](Self::fitted), for a word that is stored as RSAV stores it.
    pub(super) fn copy_fitted(&mut self, parent: NodeId, path: &str, word: usize) {
        self.fitted(parent, path, word, self.slot.word(word).into());
    }

    /// Copies words that follow one another.
    pub(super) fn copy_each(&mut self, parent: NodeId, names: &[&str], first_word: usize) {
        for (name, word) in names.iter().zip(first_word..) {
            self.copy(parent, name, word);
        }
    }

    /// From a word that holds an id + 1, or 0 or less for none, which becomes -1.
    pub(super) fn unbiased(&mut self, parent: NodeId, name: &str, word: usize) {
        let id = i64::from(self.slot.word(word).max(0)) - 1;
        self.derived(parent, name, word, id);
    }

    /// As in the engine, text that is no number counts as 0.
    pub(super) fn number(&mut self, parent: NodeId, name: &str, words: Range<usize>) {
        let number = self.slot.number(words.clone()).unwrap_or(0);
        self.derived(parent, name, words.start, number);
        self.carry(words);
    }

    /// A flag for each set bit of `word`, named as the schema lists the flags under `path`.
    pub(super) fn flags(&mut self, parent: NodeId, path: &str, word: usize) {
        let mut unnamed_bits = self.slot.word(word);
        for (bit, name) in names_under(path, Kind::Flag).enumerate() {
            if self.slot.bit(word, bit) {
                self.node(parent, name);
            }
            unnamed_bits &= !(1 << bit);
        }
        self.carried[word] = unnamed_bits == 0;
    }
}

/// The names of a schema node's children of one kind, in order.
pub(super) fn names_under(path: &str, kind: Kind) -> impl Iterator<Item = &'static str> {
    let children = SCHEMA.place(path).into_iter().flat_map(Place::children);
    children
        .map(Place::row)
        .filter(move |row| row.kind == kind)
        .map(|row| row.name())
}
