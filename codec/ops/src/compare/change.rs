//! One difference between two saves.

use std::borrow::Cow;
use std::fmt::{self, Display};

use savecheck_codec::text::printable;
use savecheck_codec::{Entity, Reference};
use savecheck_game::Names;
use serde::Serialize;

use crate::datum::{Datum, Length};
use crate::naming::name_or_default;
use crate::report::style::{NEW, OLD};
use crate::screen::Screen;

/// One value that differs between two saves.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change<'a> {
    /// The path, as `get` takes it. In a listing that is full of very long paths, later ones have
    /// `…` in place of their middle.
    pub path: Cow<'a, str>,
    /// Whether this is a TAG entry's string, and not its integer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub string: bool,
    /// For a TAG entry that a later one with its key overrides: which of them it is, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copy: Option<usize>,
    /// The value in the first save; `None` if that has no such field.
    pub old: Option<Datum<'a>>,
    /// The value in the second save.
    pub new: Option<Datum<'a>>,
    /// What the field belongs to in the game, such as a tag or a global.
    #[serde(skip)]
    pub(super) owner: Option<Owner>,
    /// What its values stand for there.
    #[serde(skip)]
    pub(super) reference: Option<Reference>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Owner {
    pub(super) entity: Entity,
    pub(super) id: i64,
}

/// A change with the game's names for what it is about.
#[derive(Serialize)]
struct NamedChange<'c> {
    #[serde(flatten)]
    change: &'c Change<'c>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'c str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_name: Option<&'c str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new_name: Option<&'c str>,
}

impl Change<'_> {
    /// A copy that borrows nothing.
    pub fn into_owned(self) -> Change<'static> {
        Change {
            path: self.path.into_owned().into(),
            string: self.string,
            copy: self.copy,
            old: self.old.map(Datum::into_owned),
            new: self.new.map(Datum::into_owned),
            owner: self.owner,
            reference: self.reference,
        }
    }

    fn name_of_owner<'n>(&self, names: &'n Names) -> Option<&'n str> {
        let owner = self.owner?;
        names.get(owner.entity, owner.id)
    }

    fn name_of<'n>(&self, value: Option<&Datum<'_>>, names: &'n Names) -> Option<&'n str> {
        let (Some(Datum::Int(stored)), Some(reference)) = (value, self.reference) else {
            return None;
        };
        names.get(reference.entity, reference.id(*stored)?)
    }

    pub(crate) fn with_names<'c>(&'c self, names: &'c Names) -> impl Serialize {
        NamedChange {
            change: self,
            name: self.name_of_owner(names),
            old_name: self.name_of(self.old.as_ref(), names),
            new_name: self.name_of(self.new.as_ref(), names),
        }
    }

    /// One line, such as `state/gold: 120 -> 95` or `tag 42 set`.
    pub(crate) fn line(&self, names: &Names, length: Length) -> impl Display {
        self.line_on(Screen::default(), names, length)
    }

    /// As [`line`](Self::line), in colour if the screen has that.
    pub(crate) fn line_on(&self, screen: Screen, names: &Names, length: Length) -> impl Display {
        fmt::from_fn(move |f| {
            if let (Some(Datum::Bit(_)), Some(Datum::Bit(on))) = (&self.old, &self.new) {
                match self.owner {
                    Some(owner) => names.label(owner.entity, owner.id).fmt(f)?,
                    None => f.write_str(&self.path)?,
                }
                let (style, verb) = if *on { (NEW, "set") } else { (OLD, "cleared") };
                return write!(f, " {}", screen.paint(style, verb));
            }
            f.write_str(&self.path)?;
            if let Some(owner) = self.owner
                && let Some(name) = name_or_default(names, owner.entity, owner.id)
            {
                write!(f, " ({})", printable(name))?;
            }
            if let Some(copy) = self.copy {
                write!(f, " (overridden copy {copy})")?;
            }
            if self.string {
                f.write_str(" (string)")?;
            }
            let old = self.side(self.old.as_ref(), names, length);
            let new = self.side(self.new.as_ref(), names, length);
            let old = screen.paint(OLD, old);
            let new = screen.paint(NEW, new);
            write!(f, ": {old} -> {new}")
        })
    }

    fn side(&self, value: Option<&Datum<'_>>, names: &Names, length: Length) -> impl Display {
        fmt::from_fn(move |f| {
            match value {
                Some(value) => value.quoted(length).fmt(f)?,
                None => f.write_str("absent")?,
            }
            match self.name_of(value, names) {
                Some(name) => write!(f, " ({})", printable(name)),
                None => Ok(()),
            }
        })
    }
}

impl Display for Change<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line(&Names::default(), Length::Whole).fmt(f)
    }
}
