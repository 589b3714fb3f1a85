//! Writes nodes from a legacy slot's words, and remembers which word each came from.

use std::ops::Range;

use crate::reload::{NodeId, Tree};
use crate::rsav::SCHEMA;
use crate::schema::{Kind, Place};
use crate::{Value, sav};

pub(super) struct Builder<'a> {
    pub(super) slot: sav::LegacySlot<'a>,
    pub(super) tree: Tree,
    /// In the order of the nodes' ids.
    pub(super) origins: Vec<(NodeId, usize)>,
}

impl Builder<'_> {
    pub(super) fn node(&mut self, parent: NodeId, name: &str) -> NodeId {
        self.tree.append(parent, name, Value::Null)
    }

    pub(super) fn keyed(&mut self, parent: NodeId, name: &str, key: usize) -> NodeId {
        self.tree.append(parent, name, key as i64)
    }

    /// A node whose value comes from `word`.
    pub(super) fn derived<'v>(
        &mut self,
        parent: NodeId,
        name: &str,
        word: usize,
        value: impl Into<Value<'v>>,
    ) -> NodeId {
        let node = self.tree.append(parent, name, value);
        self.origins.push((node, word));
        node
    }

    pub(super) fn copy(&mut self, parent: NodeId, name: &str, word: usize) -> NodeId {
        self.derived(parent, name, word, i64::from(self.slot.word(word)))
    }

    /// Copies words that follow one another.
    pub(super) fn copy_each(&mut self, parent: NodeId, names: &[&str], first_word: usize) {
        for (name, word) in names.iter().zip(first_word..) {
            self.copy(parent, name, word);
        }
    }

    /// From a word that holds an id + 1, or 0 or less for none, which becomes -1.
    pub(super) fn unbiased(&mut self, parent: NodeId, name: &str, word: usize) {
        self.derived(
            parent,
            name,
            word,
            i64::from(self.slot.word(word).max(0)) - 1,
        );
    }

    /// As in the engine, text that is no number counts as 0.
    pub(super) fn number(&mut self, parent: NodeId, name: &str, words: Range<usize>) {
        self.derived(
            parent,
            name,
            words.start,
            self.slot.number(words).unwrap_or(0),
        );
    }

    /// A flag for each set bit of `word`, named as the schema lists the flags under `path`.
    pub(super) fn flags(&mut self, parent: NodeId, path: &str, word: usize) {
        for (bit, name) in names_under(path, Kind::Flag).enumerate() {
            if self.slot.bit(word, bit) {
                self.node(parent, name);
            }
        }
    }
}

/// The names of a schema node's children of one kind, in order.
pub(super) fn names_under(path: &str, kind: Kind) -> impl Iterator<Item = &'static str> {
    let rows = SCHEMA
        .place(path)
        .into_iter()
        .flat_map(Place::children)
        .map(Place::row);
    rows.filter(move |row| row.kind == kind)
        .map(|row| row.name())
}
