//! Two saves, each in the sections by which they are compared.

use std::io;

use savecheck_codec::Contents;

use crate::compare::{Change, Comparer, Pattern, Section, pair_up};
use crate::error::Error;
use crate::formats::{handler_of, open};

/// What the paths of a comparison are like.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Paths {
    /// The keys of a flat list.
    Keys,
    /// Those of a tree that has no schema.
    AnyTree,
    /// Those of the RSAV tree. With a slot, they can also start with the name of a lump.
    State { has_lumps: bool },
    /// Those of a legacy file's own layout.
    Words,
}

pub(super) struct Sides<'a> {
    pub(super) paths: Paths,
    pub(super) saves: [&'a Contents; 2],
    old: Vec<Section<'a>>,
    new: Vec<Section<'a>>,
}

impl<'a> Sides<'a> {
    pub(super) fn of(
        old: &'a Contents,
        new: &'a Contents,
        legacy_slot: Option<usize>,
    ) -> Result<Self, Error> {
        let old_abilities = handler_of(old.format).abilities();
        let new_abilities = handler_of(new.format).abilities();
        let is_one_format = old.format == new.format;
        let are_trees = old_abilities.is_tree && new_abilities.is_tree;
        if !is_one_format && !are_trees {
            return Err(Error::Incomparable(old.format.name, new.format.name));
        }
        if legacy_slot.is_some() && !old_abilities.has_slots && !new_abilities.has_slots {
            return Err(Error::HasNoSlots(old.format.name));
        }
        let paths = if is_one_format && old_abilities.has_slots && legacy_slot.is_none() {
            Paths::Words
        } else if old_abilities.holds_state || new_abilities.holds_state {
            let has_lumps = old.format.is_folder() || new.format.is_folder();
            Paths::State { has_lumps }
        } else if are_trees {
            Paths::AnyTree
        } else {
            Paths::Keys
        };
        let sections = |contents| {
            let handler = open(contents, None)?.handler;
            match paths {
                Paths::Words => Ok(handler.own_sections(contents)),
                _ => handler.shared_sections(contents, legacy_slot),
            }
        };
        Ok(Self {
            paths,
            saves: [old, new],
            old: sections(old)?,
            new: sections(new)?,
        })
    }

    /// Whether either save has a field that a pattern stands for.
    pub(super) fn have(&self, pattern: Pattern<'_>) -> bool {
        let mut sections = self.old.iter().chain(&self.new);
        sections.any(|section| section.has(pattern))
    }

    /// Hands each change to `report`. If `only` has patterns, they pick the changes.
    pub(super) fn compare(&self, only: &[Pattern<'_>], report: &mut dyn FnMut(Change<'_>)) {
        let mut comparer = Comparer::new(report).narrowed_to(only);
        for pair in pair_up(&self.old, &self.new) {
            if !pair.is_identical() {
                comparer.compare(&pair);
            }
        }
    }

    /// As [`compare`](Self::compare), for a step that can fail and is then not called again.
    /// Returns how many changes there are.
    pub(super) fn try_each(
        &self,
        only: &[Pattern<'_>],
        mut step: impl FnMut(&Change<'_>) -> io::Result<()>,
    ) -> io::Result<usize> {
        let mut count = 0;
        let mut result = Ok(());
        self.compare(only, &mut |change| {
            count += 1;
            if result.is_ok() {
                result = step(&change);
            }
        });
        result.map(|()| count)
    }
}
