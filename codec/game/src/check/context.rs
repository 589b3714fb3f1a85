//! One save's check while it is under way, and what its parts share.

use std::fmt::{self, Display};

use savecheck_codec::reload::TreeNode;
use savecheck_codec::rsav::SCHEMA;
use savecheck_codec::schema::Resolved;
use savecheck_codec::slot::Slot;
use savecheck_codec::{Entity, Findings, Rule};

use crate::game::Game;
use crate::names::Names;
use crate::update::{Change, Update};

/// A node of the save.
pub(super) type Node<'a> = Resolved<TreeNode<'a>>;

pub(super) struct Check<'a> {
    pub(super) game: &'a Game,
    pub(super) old_game: Option<&'a Game>,
    pub(super) names: Option<&'a Names>,
    pub(super) slot: &'a Slot,
    pub(super) findings: Findings,
}

/// A node that names a thing of the game.
pub(super) struct Referrer<'a> {
    pub(super) node: Node<'a>,
    pub(super) entity: Entity,
    pub(super) id: i64,
}

impl<'a> Check<'a> {
    /// Adds a finding that has the node's path, but not yet its bytes.
    pub(super) fn report(&mut self, rule: &'static Rule, at: Node<'_>, message: impl Display) {
        let path = fmt::from_fn(|f| f.write_str(&SCHEMA.path_of(at.node)));
        self.findings.add(rule, 0..0, path, message);
    }

    /// Reports that a change of the update touches the save at a node.
    pub(super) fn report_change(&mut self, change: &Change, at: Node<'_>) {
        self.report(change.harm.rule, at, &change.message);
    }

    /// `None` without the old game.
    pub(super) fn update(&self) -> Option<Update<'a>> {
        let new = self.game;
        self.old_game.map(|old| Update { old, new })
    }

    pub(super) fn node(&self, names: &str) -> Option<Node<'a>> {
        self.slot.save.root().at(names)
    }

    /// An entity by the name that it has now, or failing that by one that it had.
    pub(super) fn label(&self, entity: Entity, id: i64) -> impl Display + use<'a> {
        let current = self.game.names();
        let sources = [Some(current), self.old_game.map(Game::names), self.names];
        let mut sources = sources.into_iter().flatten();
        let names = sources.find(|names| names.get(entity, id).is_some());
        names.unwrap_or(current).label(entity, id)
    }

    /// Each reference that the game will follow, in the order of the save.
    pub(super) fn referrers(&self) -> Vec<Referrer<'a>> {
        // An empty party slot keeps the fields of its last hero, which the engine ignores.
        let mut open: Vec<_> = self.slot.save.party().map(|hero| hero.node()).collect();
        open.extend(self.node("state"));
        open.extend(self.node("inventory"));

        let mut referrers = Vec::new();
        while let Some(node) = open.pop() {
            open.extend(node.children());
            if let Some(reference) = node.place.and_then(|place| place.row().reference)
                && let Some(id) = reference.id(node.int().into())
            {
                let entity = reference.entity;
                referrers.push(Referrer { node, entity, id });
            }
        }
        referrers.sort_by_key(|referrer| referrer.node.node.id());
        referrers
    }
}
