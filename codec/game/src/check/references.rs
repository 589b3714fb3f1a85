//! What a save refers to, and the game may no longer have.

use savecheck_codec::Entity;
use savecheck_codec::rsav::Hero;
use savecheck_codec::text::{excerpt, printable};

use super::context::{Check, Referrer};
use crate::error::Error;
use crate::rules;

/// Players rename a hero or two, but hardly this many and all of them.
const TOO_MANY_TO_BE_RENAMED: usize = 3;

impl Check<'_> {
    pub(super) fn references(&mut self) -> Result<(), Error> {
        self.missing_entities();
        self.missing_shops();
        self.missing_scripts();
        self.vehicle()?;
        self.tags_beyond_limit();
        // This one counts the findings of the others as evidence.
        self.other_game();
        Ok(())
    }

    fn missing_entities(&mut self) {
        let counts = self.game.counts;
        for Referrer { node, entity, id } in self.referrers() {
            let (rule, count) = match entity {
                Entity::Map => (&rules::MISSING_MAP, counts.maps),
                Entity::Hero => (&rules::MISSING_HERO, counts.heroes),
                Entity::Item => (&rules::MISSING_ITEM, counts.items),
                Entity::Attack => (&rules::MISSING_ATTACK, counts.attacks),
                _ => continue,
            };
            if id >= count {
                let kind = entity.name();
                let found = self.label(entity, id);
                let message = format_args!("expected {kind} 0 to {}, found {found}", count - 1);
                self.report(rule, node, message);
            }
        }
    }

    fn missing_scripts(&mut self) {
        for node in self.saved_scripts() {
            let saved = node.int().into();
            let script = self.game.scripts.resolve(saved);
            if script.exists {
                continue;
            }
            let old_name = || self.old_game?.scripts.resolve(saved).name;
            let found = match script.name.or_else(old_name) {
                Some(name) => format!("{saved} ({name})"),
                None => saved.to_string(),
            };
            let message = format_args!("expected one of the game's scripts, found {found}");
            self.report(&rules::MISSING_SCRIPT, node, message);
        }
    }

    fn tags_beyond_limit(&mut self) {
        let last = self.game.tags as i64 - 1;
        let tags = self.slot.save.tags().map(i64::from);
        let mut beyond = tags.filter(|&tag| tag > last);
        let (Some(first), Some(node)) = (beyond.next(), self.node("tags/data")) else {
            return;
        };
        let first = self.label(Entity::Tag, first);
        let found = match beyond.count() {
            0 => first.to_string(),
            more => format!("{first} and {more} more"),
        };
        let message = format_args!("expected tags up to {last}, found {found}");
        self.report(&rules::TAG_BEYOND_LIMIT, node, message);
    }

    /// Players rename heroes and authors remove things, so neither alone makes a save foreign.
    fn other_game(&mut self) {
        let party: Vec<_> = self.slot.save.party().collect();
        let has_other_signs = !self.findings.is_empty() || party.len() >= TOO_MANY_TO_BE_RENAMED;
        if !has_other_signs || party.iter().any(|&hero| self.has_given_name(hero)) {
            return;
        }
        let Some(&leader) = party.first() else {
            return;
        };
        let given = self.game.names().get(Entity::Hero, leader.id().into());
        let expected = printable(given.unwrap_or_default());
        let found = excerpt(leader.name().0);
        let message =
            format_args!("expected \"{expected}\", found \"{found}\"; no hero has the game's name");
        let node = leader.node().at("name").unwrap_or(leader.node());
        self.report(&rules::OTHER_GAME, node, message);
    }

    /// Whether the hero is called as in the game, or as in the old game.
    fn has_given_name(&self, hero: Hero<'_>) -> bool {
        let name = encoding_rs::mem::decode_latin1(hero.name().0);
        let mut games = [Some(self.game), self.old_game].into_iter().flatten();
        games.any(|game| {
            let given = game.names().get(Entity::Hero, hero.id().into());
            given.unwrap_or_default() == name.trim()
        })
    }
}
