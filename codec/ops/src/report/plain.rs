//! The verdict on a save in a player's words.

use savecheck_codec::{Class, Findings, Severity};
use serde::Serialize;

use super::advice::{Outlook, Prospects};
use super::verdict::Status;

/// What a player needs to know of a save, in whole sentences.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PlainVerdict {
    /// The verdict as `check` gives it.
    pub status: Status,
    /// False for a file of another kind, whatever it is named.
    pub is_save: bool,
    /// A word or two, for a list of saves.
    pub label: &'static str,
    /// The verdict.
    pub headline: &'static str,
    /// What that means in the game.
    pub meaning: &'static str,
    /// What a repair can do, if the save has something that one could mend.
    pub repair: Option<&'static str>,
}

impl PlainVerdict {
    /// The verdict on a save, or on a file that is none.
    pub fn of(findings: &Findings, prospects: &Prospects) -> Self {
        let status = Status::of(findings.worst());
        let has_error = |is_of_class: fn(Class) -> bool| {
            let mut rules = findings.counts().map(|(rule, _)| rule);
            rules.any(|rule| rule.severity == Severity::Error && is_of_class(rule.class))
        };
        let is_save = !has_error(|class| class == Class::Foreign);
        let [label, headline, meaning] = match status {
            Status::Ok => SOUND,
            Status::Warning => SUSPECT,
            Status::Error if !is_save => FOREIGN,
            Status::Error if has_error(|class| class != Class::Value) => DAMAGED,
            Status::Error => WRONG_VALUE,
        };
        Self {
            status,
            is_save,
            label,
            headline,
            meaning,
            repair: describe(prospects.outlook()).filter(|_| is_save),
        }
    }
}

const SOUND: [&str; 3] = [
    "Sound",
    "This save is sound.",
    "savecheck found nothing that would trouble the game.",
];
const SUSPECT: [&str; 3] = [
    "Suspect",
    "This save should load, but something in it is suspect.",
    "The game may lose that part, or play it wrongly. Keep a copy before you save over it.",
];
const WRONG_VALUE: [&str; 3] = [
    "Wrong value",
    "This save holds something that the game cannot use.",
    "The game would refuse it, crash, or misread it. Keep a copy before you load it.",
];
const DAMAGED: [&str; 3] = [
    "Damaged",
    "This save is damaged.",
    "The game would refuse it, crash, or misread it. Do not load it, and do not save over it.",
];
const FOREIGN: [&str; 3] = [
    "Not a save",
    "This is not a save that savecheck can read.",
    "It reads the saves of Treasure Adventure Game and of OHRRPGCE games.",
];

fn describe(outlook: Outlook) -> Option<&'static str> {
    match outlook {
        Outlook::NotTried => None,
        Outlook::Hopeless => Some("A repair cannot mend it alone, so look for a backup."),
        Outlook::MendsWithLoss => Some("A repair keeps all that is whole, and lists what is gone."),
        Outlook::Mends => Some("A repair can mend it, with nothing lost."),
    }
}
