//! Changes to a hero's spell lists.

use std::collections::BTreeSet;

use savecheck_codec::Entity;

use super::change::{Change, listed};
use super::{Update, harms};
use crate::error::Error;
use crate::game::Game;
use crate::heroes::{SpellSlot, Spells};

impl Update<'_> {
    pub(super) fn changed_heroes(self) -> Result<Vec<Change>, Error> {
        let heroes = self.kept_ids(Entity::Hero)?.into_iter();
        let changes = heroes.filter_map(|hero| self.spell_change(hero, |_, _| true));
        Ok(changes.collect())
    }

    /// The change, if a place has lost its attack and the hero `knows` that attack there.
    ///
    /// A spell in a place that was empty, or at another level, harms no save: the engine teaches it.
    pub(crate) fn spell_change(
        self,
        hero: i64,
        knows: impl Fn(SpellSlot, i64) -> bool,
    ) -> Option<Change> {
        let old = &self.old.heroes.get(&hero)?.spells;
        let new = &self.new.heroes.get(&hero)?.spells;
        let attack_now = |slot| new.get(slot).map(|spell| spell.attack);
        let mut stale = Vec::from_iter(old);
        stale.retain(|(slot, spell)| attack_now(*slot) != Some(spell.attack));
        if !stale
            .iter()
            .any(|(slot, spell)| knows(**slot, spell.attack))
        {
            return None;
        }

        let lost = &attacks(old) - &attacks(new);
        let gained = &attacks(new) - &attacks(old);
        let in_stale_places = stale.iter().filter_map(|(slot, _)| attack_now(*slot));
        let blocked = &in_stale_places.collect() & &gained;
        let mut parts = Vec::new();
        if !lost.is_empty() {
            parts.push(format!("have lost {}", labels(self.old, &lost)));
        }
        if !gained.is_empty() {
            parts.push(format!("have gained {}", labels(self.new, &gained)));
        }
        if lost.is_empty() {
            parts.push("are in another order".into());
        }
        let label = self.new.names().label(Entity::Hero, hero);
        let mut message = format!("the spell lists of {label} {}", parts.join(", and "));
        if !blocked.is_empty() {
            let blocked = labels(self.new, &blocked);
            message += &format!("; an old spell holds the place of {blocked}");
        }
        Some(Change::to(Entity::Hero, hero, &harms::SPELLS, message))
    }
}

fn attacks(spells: &Spells) -> BTreeSet<i64> {
    spells.values().map(|spell| spell.attack).collect()
}

fn labels(game: &Game, attacks: &BTreeSet<i64>) -> String {
    let names = game.names();
    listed(attacks.iter().map(|&id| names.label(Entity::Attack, id)))
}
