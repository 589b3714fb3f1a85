//! The findings that a save's tree must get in a game.

mod changes;
mod dropped;
mod pictures;
mod references;
mod vehicle;

use std::collections::BTreeSet;

pub use vehicle::vehicle_of;

use super::blueprint::{Blueprint, Kind, Names};
use crate::reference::Node;
use crate::reference::state::{State, View};

/// What a save is compared with.
#[derive(Debug, Clone, Copy)]
pub struct Sources<'a> {
    /// The game as it is now.
    pub game: &'a Blueprint,
    /// The game that the save was made with, if the user gives it.
    pub old_game: Option<&'a Blueprint>,
    /// The game whose fingerprints the save records.
    pub recorded_game: Option<&'a Blueprint>,
    /// Names for what neither game names.
    pub names: &'a Names,
}

/// What a slot depends on besides its tree.
#[derive(Debug, Clone, Default)]
pub struct SlotExtras {
    /// The maps that have saved state.
    pub maps: BTreeSet<i64>,
    /// The scripts that are running.
    pub scripts: BTreeSet<i64>,
}

/// One finding.
#[derive(Debug, Clone)]
pub struct Finding<'a> {
    /// The rule's id.
    pub rule: &'static str,
    /// The node that it is at, if any.
    pub node: Option<&'a Node>,
    /// The numbers and names that its message must give, in order. The rest is the product's to word.
    pub mentions: Vec<String>,
}

/// The findings of every `game/*` rule but the two about the game's version.
pub fn findings<'a>(root: &'a Node, extras: &SlotExtras, sources: Sources<'a>) -> Vec<Finding<'a>> {
    let save = View::of(root);
    // A save with no version holds only globals.
    if save.at("ver").is_none() {
        return Vec::new();
    }
    let mut party: Vec<_> = save.entries("party/slot").into_values().collect();
    party.retain(|slot| slot.optional_int("id").is_some_and(|id| id >= 0));
    let mut check = Check {
        save,
        state: State::of(root),
        party,
        game: sources.game,
        sources,
        names: sources.game.names(),
        old_names: sources.old_game.map(Blueprint::names).unwrap_or_default(),
        findings: Vec::new(),
    };
    check.missing_things();
    check.vehicle();
    // So far, each finding is of something missing.
    check.other_game(!check.findings.is_empty());
    check.position();
    check.pictures();
    check.dropped();
    check.levels();
    check.frozen_caps();
    check.changes(extras);
    check.findings
}

/// `item 3 (Potion)`, or `item 3`.
pub fn label(kind: Kind, id: i64, name: Option<&String>) -> String {
    match name {
        Some(name) => format!("{kind} {id} ({})", inert(name)),
        None => format!("{kind} {id}"),
    }
}

fn inert(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if character.is_control() {
            shown += &format!("\\x{:02x}", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

/// How a message gives the ids of so many things.
fn ids_below(count: i64) -> String {
    format!("0 to {}", count - 1)
}

fn int(node: &Node) -> i64 {
    node.value.as_int().unwrap_or(0)
}

struct Check<'a> {
    save: View<'a>,
    state: State,
    /// The party slots that hold a hero.
    party: Vec<View<'a>>,
    game: &'a Blueprint,
    sources: Sources<'a>,
    names: Names,
    old_names: Names,
    findings: Vec<Finding<'a>>,
}

impl<'a> Check<'a> {
    fn report(
        &mut self,
        rule: &'static str,
        node: impl Into<Option<&'a Node>>,
        mentions: impl Into<Vec<String>>,
    ) {
        self.findings.push(Finding {
            rule,
            node: node.into(),
            mentions: mentions.into(),
        });
    }

    fn label_in_game(&self, kind: Kind, id: i64) -> String {
        label(kind, id, self.names.get(&(kind, id)))
    }

    /// By the game's name, or else by the old game's, or else by the user's.
    fn label(&self, kind: Kind, id: i64) -> String {
        let sources = [&self.names, &self.old_names, self.sources.names];
        label(
            kind,
            id,
            sources.iter().find_map(|names| names.get(&(kind, id))),
        )
    }
}
