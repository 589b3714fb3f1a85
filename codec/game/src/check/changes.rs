//! What a save depends on, and the game has changed.

use std::collections::BTreeSet;

use savecheck_codec::Entity;
use savecheck_codec::slot::{Dependency, Subject};

use super::context::Check;
use crate::error::Error;
use crate::heroes::SpellSlot;
use crate::rules;

/// How many changed spells a message names.
const SPELLS_NAMED: usize = 4;

impl Check<'_> {
    pub(super) fn changes(&mut self) -> Result<(), Error> {
        let explained_shops = self.changed_entries();
        for Dependency { subject, id } in self.changed_dependencies()? {
            match subject {
                Subject::Shop if explained_shops.contains(&id) => {}
                Subject::Shop => self.changed_shop(id),
                Subject::Hero => self.changed_hero(id),
                Subject::Map => self.changed_map(id),
                Subject::Script => {
                    let message =
                        format_args!("expected script {id} as it was, found other code or none");
                    self.findings.add(&rules::SCRIPT_CHANGED, 0..0, "", message);
                }
            }
        }
        Ok(())
    }

    /// By the old game if there is one, and otherwise by the fingerprints that a slot records.
    fn changed_dependencies(&self) -> Result<Vec<Dependency>, Error> {
        if let Some(old) = self.old_game {
            let old = old.fingerprints()?;
            let new = self.game.fingerprints()?;
            let all = self.slot.dependencies().into_iter();
            return Ok(all.filter(|one| one.has_changed(old, new)).collect());
        }
        // Fingerprints take a reading of every map, so they are not made for nothing.
        if self.slot.manifest.fingerprints().is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.slot.changed_in(self.game.fingerprints()?))
    }

    fn changed_shop(&mut self, id: i64) {
        // With the old game, each saved entry has been compared. A shop that is gone is reported too.
        if self.old_game.is_some() || id >= self.game.counts.shops {
            return;
        }
        if let Some(stock) = self.stock().into_iter().find(|stock| stock.shop == id) {
            let shop = self.label(Entity::Shop, id);
            let message =
                format_args!("expected {shop} as it was, found other goods or starting stock");
            self.report(&rules::SHOP_CHANGED, stock.node, message);
        }
    }

    fn changed_hero(&mut self, id: i64) {
        let mut party = self.slot.save.party();
        let hero = party.find(|hero| i64::from(hero.id()) == id);
        if id < self.game.counts.heroes
            && let Some(node) = hero.and_then(|hero| hero.node().at("id"))
        {
            let hero = self.label(Entity::Hero, id);
            let found = self.changed_spells(id);
            let message = format_args!("expected the spells of {hero} as they were, found {found}");
            self.report(&rules::SPELLS_CHANGED, node, message);
        }
    }

    fn changed_map(&mut self, id: i64) {
        let map = self.label(Entity::Map, id);
        let message =
            format_args!("expected {map} as it was, found other tiles, walls, zones or NPCs");
        let current = self.node("state/current_map");
        match current.filter(|current| i64::from(current.int()) == id) {
            // That the current map is gone has been reported.
            Some(_) if id >= self.game.counts.maps => {}
            Some(node) => self.report(&rules::MAP_CHANGED, node, message),
            None => self.findings.add(&rules::MAP_CHANGED, 0..0, "", message),
        }
    }

    /// What the hero has now, in the places that differ from the old game's.
    fn changed_spells(&self, hero: i64) -> String {
        let old = self.old_game.and_then(|old| old.heroes.get(&hero));
        let Some((old, new)) = old.zip(self.game.heroes.get(&hero)) else {
            return "others".into();
        };
        let slots = old.keys().chain(new.keys());
        let changed: BTreeSet<&SpellSlot> = slots
            .filter(|slot| old.get(slot) != new.get(slot))
            .collect();

        let mut parts = Vec::new();
        for &slot in changed.iter().take(SPELLS_NAMED) {
            let spell = match new.get(slot) {
                Some(spell) => self.label(Entity::Attack, spell.attack).to_string(),
                None => "nothing".into(),
            };
            parts.push(format!(
                "{spell} at list {} place {}",
                slot.list, slot.place
            ));
        }
        if changed.len() > SPELLS_NAMED {
            parts.push("more".into());
        }
        parts.join(", ")
    }
}
