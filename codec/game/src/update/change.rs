//! One change of an update, and the kind of harm that it does.

use std::fmt::Display;

use savecheck_codec::{Entity, Rule};

/// A way in which an update can harm a save.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Harm {
    /// The rule that a save gets from it.
    pub rule: &'static Rule,
    /// What has happened to the game, in a few words.
    pub summary: &'static str,
    /// What the player will see, in whole sentences.
    pub effect: &'static str,
    /// What the author can do, in whole sentences.
    pub advice: &'static str,
}

/// A change that can harm some save.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// What it does to a save.
    pub harm: &'static Harm,
    /// The thing that has changed, by its number in the old game, or the first of several. An option
    /// has none.
    pub subject: Option<(Entity, i64)>,
    /// What has changed, with names. It is safe to print.
    pub message: String,
}

impl Change {
    pub(super) fn to(entity: Entity, id: i64, harm: &'static Harm, message: impl Display) -> Self {
        Self {
            subject: Some((entity, id)),
            ..Self::to_game(harm, message)
        }
    }

    pub(super) fn to_game(harm: &'static Harm, message: impl Display) -> Self {
        Self {
            harm,
            subject: None,
            message: message.to_string(),
        }
    }
}

/// `a`, `a and b`, or `a, b and c`.
pub(super) fn listed(parts: impl IntoIterator<Item = impl Display>) -> String {
    let parts: Vec<_> = parts.into_iter().map(|part| part.to_string()).collect();
    match &parts[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => parts.concat(),
    }
}
