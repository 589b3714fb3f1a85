//! Things that an update has removed, renumbered, or replaced under the same number.

use savecheck_codec::Entity;

use super::change::{Change, Harm};
use super::{Update, harms};
use crate::error::Error;
use crate::heroes::Hero;
use crate::names::plain_form;
use crate::shops::Shop;

/// What the editor can remove from the end of its list.
static REMOVABLE: [(Entity, &Harm); 6] = [
    (Entity::Map, &harms::MAP_REMOVED),
    (Entity::Hero, &harms::HERO_REMOVED),
    (Entity::Item, &harms::ITEM_REMOVED),
    (Entity::Attack, &harms::ATTACK_REMOVED),
    (Entity::Shop, &harms::SHOP_REMOVED),
    (Entity::Vehicle, &harms::VEHICLE_REMOVED),
];

/// A name that more things share identifies none of them.
const MOST_NAMESAKES: usize = 64;

/// The share of their pairs of letters that two versions of one name have in common.
const LEAST_LIKENESS: f64 = 0.5;

impl Update<'_> {
    /// One change for each kind of thing, since those that are gone are in a row.
    pub(super) fn removed_things(self) -> Vec<Change> {
        let names = self.old.names();
        let mut changes = Vec::new();
        for &(entity, harm) in &REMOVABLE {
            let mut gone = self.new.count(entity)..self.old.count(entity);
            let is_in_use = |id: &i64| !self.is_blank_record(entity, *id);
            let Some(first) = gone.find(is_in_use) else {
                continue;
            };
            let label = |id| names.label(entity, id);
            let message = match gone.rfind(is_in_use) {
                Some(last) => format!("{} to {} are gone", label(first), label(last)),
                None => format!("{} is gone", label(first)),
            };
            changes.push(Change::to(entity, first, harm, message));
        }
        changes
    }

    /// Editors keep unused records at the end of some lists, and may trim them.
    fn is_blank_record(self, entity: Entity, id: i64) -> bool {
        let is_unnamed = self.old.names().get(entity, id).is_none();
        is_unnamed
            && match entity {
                // Players see these by their names.
                Entity::Item | Entity::Attack => true,
                Entity::Hero => self.old.heroes.get(&id).is_none_or(Hero::is_blank),
                _ => false,
            }
    }

    /// Whether saves can hold anything under a number that the new game can be asked about.
    fn is_comparable(self, entity: Entity, id: i64) -> bool {
        let is_in_both = id < self.old.count(entity) && id < self.new.count(entity);
        is_in_both
            && match entity {
                Entity::Global => self.knows_globals(),
                Entity::Shop => self.old.shop(id).is_some_and(Shop::has_limited_stock),
                _ => true,
            }
    }

    pub(super) fn renumbered_things(self) -> Result<Vec<Change>, Error> {
        let removable = REMOVABLE.iter().map(|&(entity, _)| entity);
        let mut changes = Vec::new();
        for entity in removable.chain([Entity::Tag, Entity::Global]) {
            for (id, _) in self.old.names().all(entity) {
                changes.extend(self.renumbering(entity, id)?);
            }
        }
        Ok(changes)
    }

    /// The change, if the new game has this number and it no longer stands for the same thing.
    pub(crate) fn renumbering(self, entity: Entity, id: i64) -> Result<Option<Change>, Error> {
        let Some(old_name) = self.old.names().get(entity, id) else {
            return Ok(None);
        };
        let new_name = self.new.names().get(entity, id);
        if !self.is_comparable(entity, id) || new_name.is_some_and(|new| is_same(old_name, new)) {
            return Ok(None);
        }
        let before = self.old.names().label(entity, id);
        let successor = match new_name {
            Some(_) => format!(
                "its number now means {}",
                self.new.names().label(entity, id)
            ),
            None => "its number now has no name".into(),
        };
        let change = |harm, message: String| Ok(Some(Change::to(entity, id, harm, message)));

        if let Some(new_id) = self.new_number(entity, id)
            && !self.has_only_lent_its_name(entity, id, new_id)?
        {
            let kind = entity.name();
            let message = format!("{before} is now {kind} {new_id}, and {successor}");
            return change(&harms::RENUMBERED, message);
        }
        let backwards = Update {
            old: self.new,
            new: self.old,
        };
        let has_another_moved_in = backwards.new_number(entity, id).is_some();
        let is_renamed = new_name.is_some_and(|new| are_alike(old_name, new));
        if !has_another_moved_in && (is_renamed || self.has_like_definition(entity, id)?) {
            return Ok(None);
        }
        let harm = match new_name {
            Some(_) => &harms::REUSED,
            None => &harms::EMPTIED,
        };
        change(harm, format!("{before} is gone, and {successor}"))
    }

    /// The number that has taken a thing's name. A namesake that was there before has not.
    fn new_number(self, entity: Entity, id: i64) -> Option<i64> {
        let name = self.old.names().get(entity, id)?;
        let had_it = |other: i64| {
            let before = self.old.names().get(entity, other);
            before.is_some_and(|before| is_same(before, name))
        };
        let mut namesakes = self.new.ids_named(entity, name).take(MOST_NAMESAKES);
        namesakes.find(|&other| !had_it(other))
    }

    /// Whether the thing is still in its place under a new name, and something else has its old one.
    fn has_only_lent_its_name(self, entity: Entity, id: i64, new_id: i64) -> Result<bool, Error> {
        let before = self.old.definition(entity, id)?;
        let is_unchanged = before == self.new.definition(entity, id)?;
        Ok(is_unchanged && before != self.new.definition(entity, new_id)?)
    }

    /// Whether half of what is defined under a number is as it was. A tag or a global has only a name.
    fn has_like_definition(self, entity: Entity, id: i64) -> Result<bool, Error> {
        let before = self.old.definition(entity, id)?;
        let now = self.new.definition(entity, id)?;
        let both = before.zip(now);
        Ok(both.is_some_and(|(before, now)| before.is_like(&now)))
    }
}

fn is_same(one: &str, other: &str) -> bool {
    one == other || plain_form(one) == plain_form(other)
}

/// Whether one name is likely to be a new spelling of the other.
fn are_alike(one: &str, other: &str) -> bool {
    let one = plain_form(one);
    let other = plain_form(other);
    let is_part = one.contains(&other) || other.contains(&one);
    is_part || strsim::sorensen_dice(&one, &other) >= LEAST_LIKENESS
}
