//! The entries of an account that share a fate, in words.

use super::entries::Capped;

/// Text lists so many of each kind of entry, and counts the rest.
const MOST_LINES: usize = 20;

/// What became of something in a save.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It has another value.
    Changed,
    /// It was put right.
    Mended,
    /// It was taken on an assumption.
    Assumed,
    /// It is lost.
    Gone,
    /// A conversion had no place for it.
    LeftBehind,
    /// It comes from another save.
    Taken,
    /// It is there as in a new game.
    Rebuilt,
}

impl Fate {
    /// What its lines start with.
    pub fn label(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Mended => "mended",
            Self::Assumed => "assumed",
            Self::Gone => "gone",
            Self::LeftBehind => "left behind",
            Self::Taken => "taken",
            Self::Rebuilt => "rebuilt",
        }
    }

    /// What that means for a player, as a sentence.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Changed => "This has another value in the copy.",
            Self::Mended => "This was put right, and nothing of it is lost.",
            Self::Assumed => "The damage left a doubt. Look at this value in the game.",
            Self::Gone => "The damage has taken this.",
            Self::LeftBehind => "The new format has no place for this.",
            Self::Taken => "This comes from the other save.",
            Self::Rebuilt => "A save needs this, so it is there as in a new game.",
        }
    }
}

/// The entries with one fate.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Group {
    /// What became of them.
    pub fate: Fate,
    /// A line for each of the first, and one that counts the rest.
    pub lines: Vec<String>,
}

impl Group {
    pub(super) fn of<T>(fate: Fate, entries: &Capped<T>, describe: impl Fn(&T) -> String) -> Self {
        let first = entries.listed.iter().take(MOST_LINES);
        let mut lines: Vec<_> = first.map(describe).collect();
        let more = entries.len() - lines.len();
        if more > 0 {
            lines.push(format!("and {more} more"));
        }
        Self { fate, lines }
    }
}
