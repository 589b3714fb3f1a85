//! What a save depends on, and the game has changed.

use savecheck_codec::Entity;
use savecheck_codec::reload::NodeView;
use savecheck_codec::rsav::Hero;
use savecheck_codec::slot::{Dependency, MapOwner, Slot, Subject};
use savecheck_codec::text::plural;

use super::context::Check;
use crate::error::Error;
use crate::heroes::SpellSlot;
use crate::rules;
use crate::update::Update;

impl<'a, N: NodeView<'a>> Check<'a, N> {
    pub(super) fn changes(&mut self) -> Result<(), Error> {
        let explained_shops = self.changed_entries()?;
        for Dependency { subject, id } in self.changed_dependencies()? {
            match subject {
                Subject::Shop if explained_shops.contains(&id) => {}
                Subject::Shop => self.changed_shop(id),
                Subject::Hero => self.changed_hero(id)?,
                Subject::Map | Subject::MapLumps => self.changed_map(id)?,
                Subject::Script => {
                    let message =
                        format_args!("expected script {id} as it was, found other code or none");
                    self.findings.add(&rules::SCRIPT_CHANGED, 0..0, "", message);
                }
            }
        }
        if let Some(change) = self.update().and_then(Update::save_name_change) {
            self.findings
                .add(change.harm.rule, 0..0, "", change.message);
        }
        Ok(())
    }

    /// By the old game if there is one, and otherwise by the fingerprints that a slot records.
    fn changed_dependencies(&self) -> Result<Vec<Dependency>, Error> {
        if let Some(old) = self.old_game {
            let old = old.fingerprints()?;
            let new = self.game.fingerprints()?;
            let all = self
                .slot
                .map_or_else(|| self.save.dependencies(), Slot::dependencies);
            let all = all.into_iter();
            return Ok(all.filter(|one| one.has_changed(old, new)).collect());
        }
        // Fingerprints take a reading of every map, so they are not made for nothing.
        match self.slot {
            Some(slot) if !slot.manifest.fingerprints().is_empty() => {
                Ok(slot.changed_in(self.game.fingerprints()?))
            }
            _ => Ok(Vec::new()),
        }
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

    fn changed_hero(&mut self, id: i64) -> Result<(), Error> {
        let mut copies = self.party.clone();
        copies.retain(|hero| i64::from(hero.id()) == id);
        let node = copies.first().and_then(|hero| hero.node().at("id"));
        let Some(node) = node.filter(|_| id < self.game.counts.heroes) else {
            return Ok(());
        };
        let Some(update) = self.update() else {
            let hero = self.label(Entity::Hero, id);
            let message = format_args!("expected the spells of {hero} as they were, found others");
            self.report(&rules::SPELLS_CHANGED, node, message);
            return Ok(());
        };
        let is_known = |slot, attack| copies.iter().any(|&hero| knows(hero, slot, attack));
        if update.renumbering(Entity::Hero, id)?.is_none()
            && let Some(change) = update.spell_change(id, is_known)
        {
            self.report_change(&change, node);
        }
        Ok(())
    }

    fn changed_map(&mut self, id: i64) -> Result<(), Error> {
        let current = self.node("state/current_map");
        let current = current.filter(|current| i64::from(current.int()) == id);
        // That the current map is gone has been reported.
        if current.is_some() && id >= self.game.counts.maps {
            return Ok(());
        }
        let map = self.label(Entity::Map, id);
        let message =
            format_args!("expected {map} as it was, found other tiles, walls, zones or NPCs");
        let keys = self.slot.into_iter().flat_map(|slot| slot.maps.keys());
        let mut owners = keys.map(|key| key.owner);
        let has_state = owners.any(|owner| matches!(owner, MapOwner::Map(map) if id == map.into()));
        match current {
            Some(node) if has_state => self.report(&rules::MAP_CHANGED, node, message),
            Some(node) if self.old_game.is_none() => self.report(&rules::MAP_EDITED, node, message),
            None if has_state => self.findings.add(&rules::MAP_CHANGED, 0..0, "", message),
            _ => {}
        }
        match self.update() {
            Some(update) if current.is_some() => self.walled_in(update),
            _ => Ok(()),
        }
    }

    fn walled_in(&mut self, update: Update<'_>) -> Result<(), Error> {
        let save = self.save;
        // Vehicles have rules of their own for walls.
        let passes_walls =
            save.vehicle().is_some() || self.node("script/suspend/herowalls").is_some();
        let Some(node) = self.node("state/current_map").filter(|_| !passes_walls) else {
            return Ok(());
        };
        let place = save.location();
        let map = place.map.into();
        if update.renumbering(Entity::Map, map)?.is_none()
            && let Some(tiles) = update.walled_in(map, place.x.into(), place.y.into())?
        {
            let map = self.label(Entity::Map, map);
            let area = plural(tiles, "tile");
            let message = format_args!(
                "expected a way on from {}, {} on {map}, found {area} and no door",
                place.x, place.y
            );
            self.report(&rules::WALLED_IN, node, message);
        }
        Ok(())
    }
}

fn knows<'a>(hero: Hero<'a, impl NodeView<'a>>, slot: SpellSlot, attack: i64) -> bool {
    hero.spells().any(|spell| {
        let is_there = slot.list == spell.list.into() && slot.place == spell.place.into();
        is_there && attack == spell.attack.into()
    })
}
