//! Why an operation was refused.

use std::fmt::Display;
use std::io;

use savecheck_codec::Finding;
use savecheck_codec::text::{BadText, printable};

const RESTORE_A_BACKUP: &str = "restore a backup";

/// Why an operation was refused. Text from a save is escaped in every message.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The save is damaged, or its format forbids a value.
    #[error(transparent)]
    Codec(#[from] savecheck_codec::Error),
    /// The game turned out to be damaged or unreadable.
    #[error("while reading the game: {0}")]
    Game(savecheck_game::Error),
    /// The output could not be written.
    #[error(transparent)]
    Output(#[from] io::Error),
    /// The save has nothing at a path.
    #[error("the save has no `{}`{}", printable(path), suggestion(similar))]
    Absent {
        /// The path.
        path: String,
        /// Paths that may have been meant.
        similar: Vec<String>,
    },
    /// No save of the format can have anything at a path.
    #[error("the format has no `{}`{}", printable(path), suggestion(similar))]
    UnknownPath {
        /// The path.
        path: String,
        /// Paths that may have been meant.
        similar: Vec<String>,
    },
    /// Two saves are compared at a path that neither has, and their format has no list of paths.
    #[error("neither save has `{}`{}", printable(path), suggestion(similar))]
    InNeither {
        /// The path.
        path: String,
        /// Paths that may have been meant.
        similar: Vec<String>,
    },
    /// A key is new only by its letter case, so it was surely meant to be the one that is there.
    #[error("the save has `{existing}`, from which `{given}` differs only in letter case")]
    KeyCase {
        /// The key that was given.
        given: String,
        /// The key in the save.
        existing: String,
    },
    /// A value's text is not of the type that its place holds.
    #[error("expected {expected}, found \"{}\"", printable(found))]
    BadValue {
        /// What the place holds.
        expected: &'static str,
        /// The text.
        found: String,
    },
    /// The result would have this error, which the save did not have.
    #[error("refused, since it would break {}: `{}`: {}", .0.rule.id, .0.field, .0.message)]
    WouldBreak(Box<Finding>),
    /// The result would no longer show this damage, though what it cost is still gone.
    #[error("refused, since it would hide the damage that {} reports: {}", .0.rule.id, .0.message)]
    WouldHideDamage(Box<Finding>),
    /// The damage leaves more than one answer, or none.
    #[error("cannot repair {cause}: {reason}")]
    CannotRepair {
        /// The damage.
        cause: Box<Finding>,
        /// Why there is no mend, and what to do instead.
        reason: String,
    },
    /// A value is asked for that the damage to a save may have taken.
    #[error("the damage may have taken `{}`", printable(.0))]
    MayBeLost(String),
    /// A slot was picked, and the save is no legacy file.
    #[error("a slot can be picked only from a legacy file, and this save's format is {0}")]
    HasNoSlots(&'static str),
    /// A legacy file has saves in these slots, and none was picked.
    #[error("this legacy file has saves in slots {}", numbers(.0))]
    SlotNeeded(Vec<usize>),
    /// A legacy file has no save in the slot that was picked, or in any.
    #[error("{}", no_save_in(*picked, in_use))]
    NoSuchSlot {
        /// The slot that was picked.
        picked: Option<usize>,
        /// The slots that hold something.
        in_use: Vec<usize>,
    },
    /// Saves of these two formats have nothing in common.
    #[error("the formats {0} and {1} have nothing in common to compare")]
    Incomparable(&'static str, &'static str),
    /// A save of this format holds no state of an OHRRPGCE game.
    #[error("the format {0} holds no state of an OHRRPGCE game")]
    NoState(&'static str),
    /// A save of this format can be read, but not built from a state.
    #[error("the format {0} cannot be written from another save's values; convert it first")]
    NotWritable(&'static str),
    /// No global has this name.
    #[error("no global is named \"{}\"", printable(.0))]
    UnknownGlobal(String),
    /// An option does not apply to this save or this path. The text says why.
    #[error("{0}")]
    DoesNotApply(String),
    /// Exported JSON has a mistake.
    #[error("line {line}: {}", printable(message))]
    Json {
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        message: String,
    },
}

impl From<savecheck_game::Error> for Error {
    fn from(error: savecheck_game::Error) -> Self {
        Self::Game(error)
    }
}

impl From<BadText> for Error {
    fn from(error: BadText) -> Self {
        Self::Codec(error.into())
    }
}

impl Error {
    /// Whether the cause is an error in a save, and not a refusal.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Codec(savecheck_codec::Error::Damaged(_)))
    }

    pub(crate) fn bad_value(expected: &'static str, found: &str) -> Self {
        let found = found.to_owned();
        Self::BadValue { expected, found }
    }

    /// The refusal to read or set a string where the format holds something else.
    pub(crate) fn no_string(path: &str) -> Self {
        Self::DoesNotApply(format!("`{path}` holds no string"))
    }

    /// A refusal with the rule's own advice, unless that is the repair which has just failed.
    pub(crate) fn beyond_repair(cause: &Finding) -> Self {
        if cause.rule.advises_repair {
            return Self::cannot_repair(cause, RESTORE_A_BACKUP);
        }
        Self::cannot_repair(cause, cause.rule.advice)
    }

    /// A refusal to repair, for a reason that leaves the user only a backup to turn to.
    pub(crate) fn needs_backup(cause: &Finding, reason: impl Display) -> Self {
        Self::cannot_repair(cause, format_args!("{reason}; {RESTORE_A_BACKUP}"))
    }

    pub(crate) fn cannot_repair(cause: &Finding, reason: impl ToString) -> Self {
        Self::CannotRepair {
            cause: Box::new(cause.clone()),
            reason: reason.to_string(),
        }
    }
}

fn suggestion(similar: &[String]) -> String {
    if similar.is_empty() {
        return String::new();
    }
    format!("; did you mean `{}`?", similar.join("` or `"))
}

fn numbers(slots: &[usize]) -> String {
    let numbers: Vec<_> = slots.iter().map(usize::to_string).collect();
    numbers.join(", ")
}

fn no_save_in(picked: Option<usize>, in_use: &[usize]) -> String {
    match picked {
        Some(picked) if !in_use.is_empty() => format!(
            "there is no save in slot {picked}; slots count from 0, and those in use are {}",
            numbers(in_use)
        ),
        _ => "no slot of this legacy file holds a save".into(),
    }
}
