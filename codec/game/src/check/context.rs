//! One save's check while it is under way, and what its parts share.

use std::fmt::{self, Display};

use savecheck_codec::reload::NodeView;
use savecheck_codec::rsav::{Hero, SCHEMA, SaveView};
use savecheck_codec::schema::Resolved;
use savecheck_codec::slot::Slot;
use savecheck_codec::{Entity, Findings, Rule, Span};

use crate::game::Game;
use crate::names::Names;
use crate::update::{Change, Update};

pub(super) struct Check<'a, N> {
    pub(super) game: &'a Game,
    pub(super) old_game: Option<&'a Game>,
    pub(super) names: Option<&'a Names>,
    pub(super) save: SaveView<'a, N>,
    /// The save's heroes, since most checks go through them.
    pub(super) party: Vec<Hero<'a, N>>,
    /// The slot that holds the save, if it is in one.
    pub(super) slot: Option<&'a Slot>,
    /// A node's bytes in the file. Where it cannot tell, `locate` finds them afterwards.
    pub(super) span_of: fn(N) -> Span,
    pub(super) findings: Findings,
}

/// A node that names a thing of the game.
pub(super) struct Referrer<N> {
    pub(super) node: Resolved<N>,
    pub(super) entity: Entity,
    pub(super) id: i64,
}

impl<'a, N: NodeView<'a>> Check<'a, N> {
    /// Adds a finding about a node.
    pub(super) fn report(&mut self, rule: &'static Rule, at: Resolved<N>, message: impl Display) {
        let path = fmt::from_fn(|f| f.write_str(&SCHEMA.path_of(at.node)));
        let span = (self.span_of)(at.node);
        self.findings.add(rule, span, path, message);
    }

    /// Reports that a change of the update touches the save at a node.
    pub(super) fn report_change(&mut self, change: &Change, at: Resolved<N>) {
        self.report(change.harm.rule, at, &change.message);
    }

    /// `None` without the old game.
    pub(super) fn update(&self) -> Option<Update<'a>> {
        let new = self.game;
        self.old_game.map(|old| Update { old, new })
    }

    pub(super) fn node(&self, names: &str) -> Option<Resolved<N>> {
        self.save.root().at(names)
    }

    /// An entity by the name that it has now, or failing that by one that it had.
    pub(super) fn label(&self, entity: Entity, id: i64) -> impl Display + use<'a, N> {
        let current = self.game.names();
        let sources = [Some(current), self.old_game.map(Game::names), self.names];
        let mut sources = sources.into_iter().flatten();
        let names = sources.find(|names| names.get(entity, id).is_some());
        names.unwrap_or(current).label(entity, id)
    }

    /// Each reference to these kinds of thing that the game will follow, in the order of the save.
    pub(super) fn referrers(&self, kinds: &[Entity]) -> Vec<Referrer<N>> {
        // An empty party slot keeps the fields of its last hero, which the engine ignores.
        let heroes = self.party.iter().map(|hero| hero.node());
        let sections = ["state", "inventory"].map(|name| self.node(name));
        let mut referrers = Vec::new();
        for top in heroes.chain(sections.into_iter().flatten()) {
            top.for_each_reference(kinds, &mut |node, entity, id| {
                referrers.push(Referrer { node, entity, id });
            });
        }
        referrers.sort_by_key(|referrer| referrer.node.node.position());
        referrers
    }
}
