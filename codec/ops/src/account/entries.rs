//! What an account holds.

use std::ops::RangeInclusive;

use savecheck_codec::{Contents, Finding, Span};

use crate::compare::Change;
use crate::datum::Datum;

/// A save that was made from another, and what became of the other's values.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Rewritten {
    /// The new save.
    pub contents: Contents,
    /// How it differs from the old one.
    pub account: Account,
}

/// What became of a save's values when another save was made from it.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Account {
    /// How many values are in the new save as they were read from the old one.
    pub kept: usize,
    /// The values that were changed or added.
    pub changed: Capped<Change<'static>>,
    /// The values that the old save does not vouch for, and that were taken all the same.
    pub assumed: Capped<Assumption>,
    /// What the old save has and the new one lacks.
    pub gone: Capped<Loss>,
    /// What a repair has put in place of something that is gone, as a new game has it.
    pub rebuilt: Capped<Supplied>,
    /// What a repair has taken from another save.
    pub taken: Capped<Supplied>,
    /// The faults in the old save's layout, and the errors in its values, that the new one does not have.
    pub mended: Capped<Finding>,
    /// The new save's warnings. After an edit, these are only the ones that it has caused.
    pub warnings: Vec<Finding>,
    /// Sentences that the user may need, such as that a key is new.
    pub hints: Vec<String>,
}

/// The first items of a list that may be very long, and a count of the rest.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Capped<T> {
    /// The first 1,000 at most.
    pub listed: Vec<T>,
    /// How many more there are.
    pub omitted: usize,
}

impl<T> Default for Capped<T> {
    fn default() -> Self {
        Self {
            listed: Vec::new(),
            omitted: 0,
        }
    }
}

impl<T> Capped<T> {
    const MOST_LISTED: usize = 1000;

    /// Whether there is none at all.
    pub fn is_empty(&self) -> bool {
        self.listed.is_empty() && self.omitted == 0
    }

    /// How many there are, listed or not.
    pub fn len(&self) -> usize {
        self.listed.len() + self.omitted
    }

    /// Adds an item. Past the cap it is only counted, and is not made.
    pub(crate) fn push(&mut self, make: impl FnOnce() -> T) {
        if self.listed.len() < Self::MOST_LISTED {
            self.listed.push(make());
        } else {
            self.omitted += 1;
        }
    }
}

/// Something that was taken on an assumption.
#[derive(Debug, Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Assumption {
    /// The path of the value, or the name of a slot's file.
    pub path: String,
    /// The value that was taken; `None` where the path holds many.
    pub value: Option<Datum<'static>>,
    /// What that assumes.
    pub reason: String,
}

/// Something in the new save that does not come from the old one.
#[derive(Debug, Clone, serde::Serialize)]
#[non_exhaustive]
pub struct Supplied {
    /// Its path, which stands for all that is below it too.
    pub path: String,
    /// Its value; `None` where the path holds many.
    pub value: Option<Datum<'static>>,
}

/// Something that the old save has, or had, and the new one lacks.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Loss {
    /// One value.
    Value(Change<'static>),
    /// A whole part: a lump of a slot, a slot of a legacy file, or a block of its words.
    Part {
        /// Its name.
        name: String,
        /// What it holds; may be empty.
        holds: &'static str,
    },
    /// Bytes that are no value, or that cannot be vouched for.
    Bytes {
        /// In a slot, the file that they are in.
        lump: Option<String>,
        /// Where they are.
        span: Span,
        /// How they start, escaped.
        excerpt: String,
        /// What is known of them.
        doubt: Option<String>,
    },
    /// Whatever the save had at a path. The damage hides whether it had anything.
    Possible {
        /// The path, without the key of its last step.
        path: String,
        /// For a keyed node, the keys in question.
        keys: Option<RangeInclusive<i64>>,
    },
    /// A node that could be read, but has lost its name, its place or a part that it needs.
    Node {
        /// The path of the nearest node above it that is known.
        under: String,
        /// Its bytes, with all that is in it.
        span: Span,
        /// Its own value.
        value: Option<Datum<'static>>,
        /// Why it cannot be kept.
        reason: String,
    },
    /// A file in the save's folder that is no part of the save.
    Stray(String),
    /// Whatever the save held beyond this byte, where it is cut or turns to zeros.
    Rest(usize),
}

impl Loss {
    /// Whether it may be of a node in the section of a tree that has this name.
    pub(crate) fn may_be_in(&self, section: &str) -> bool {
        let path = match self {
            Self::Part { name: path, .. } | Self::Possible { path, .. } => path,
            Self::Node { under, .. } => under,
            _ => return false,
        };
        path.split(['/', '[', '#']).next() == Some(section)
    }
}
