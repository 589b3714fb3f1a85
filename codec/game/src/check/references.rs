//! What a save refers to, and the game may no longer have.

use savecheck_codec::Entity;
use savecheck_codec::reload::NodeView;

use super::context::{Check, Referrer};
use crate::error::Error;
use crate::rules;

impl<'a, N: NodeView<'a>> Check<'a, N> {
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
        let kinds = [Entity::Map, Entity::Hero, Entity::Item, Entity::Attack];
        for Referrer { node, entity, id } in self.referrers(&kinds) {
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

    fn tags_beyond_limit(&mut self) {
        let last = self.game.tags as i64 - 1;
        let tags = self.save.tags().map(i64::from);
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
}
