//! "What changed".

use std::collections::BTreeSet;

use super::references::{Reference, Stock};
use super::{Check, SlotExtras, int};
use crate::reference::Node;
use crate::reference::game::walls::walled_in;
use crate::reference::game::{Change, Kind, Update, fingerprint};

impl<'a> Check<'a> {
    pub(super) fn changes(&mut self, extras: &SlotExtras) {
        let update = self.sources.old_game.map(|old| Update::new(old, self.game));
        let update = update.as_ref();
        self.changed_shops(update);
        self.changed_spells(update);
        self.changed_maps(&extras.maps, update);
        self.overriding_scripts(update);
        for &id in &extras.scripts {
            if self.has_changed(Kind::Script, id) {
                self.report("game/script-changed", None, [format!("script {id}")]);
            }
        }
        if let Some(update) = update {
            self.renumbered_things(update);
            if update.has_other_save_name() {
                self.report("game/save-name-changed", None, []);
            }
        }
    }

    fn report_change(&mut self, change: Option<Change>, node: &'a Node) {
        if let Some(change) = change {
            self.report(change.rule, node, change.mentions);
        }
    }

    /// Whether the save's own game had it, and it is now different or gone.
    fn has_changed(&self, kind: Kind, id: i64) -> bool {
        let old = self.sources.old_game.or(self.sources.recorded_game);
        let before = old.and_then(|old| fingerprint(old, kind, id));
        before.is_some() && before != fingerprint(self.game, kind, id)
    }

    fn changed_shops(&mut self, update: Option<&Update<'_>>) {
        for stock in self.stock().chunk_by(|one, next| one.shop == next.shop) {
            let shop = stock[0].shop;
            let renumbering = update.and_then(|update| update.renumbering(Kind::Shop, shop));
            if !self.game.shops.has(shop) || renumbering.is_some() {
                self.report_change(renumbering, stock[0].node);
                continue;
            }
            let mut is_explained = false;
            for amount in stock {
                let change = update.and_then(|update| update.stock(shop, amount.index));
                let mentions = change.map(|change| change.mentions);
                if let Some(mentions) = mentions.or_else(|| self.shown_by_the_save(amount)) {
                    self.report("game/shop-changed", amount.node, mentions);
                    is_explained = true;
                }
            }
            // A fingerprint cannot tell which entry it is. The old game tells of each.
            if !is_explained && update.is_none() && self.has_changed(Kind::Shop, shop) {
                let mentions = [self.label(Kind::Shop, shop)];
                self.report("game/shop-changed", stock[0].node, mentions);
            }
        }
    }

    /// What the message must mention, if the save itself shows that this stock's entry has changed.
    fn shown_by_the_save(&self, stock: &Stock<'_>) -> Option<Vec<String>> {
        let in_game = self.game.shops.stored(stock.shop);
        let now = in_game.by_stock_index().remove(&stock.index);
        if int(stock.node) < 0 && now.is_none_or(|now| now.starting_stock < 0) {
            return None;
        }
        let shop = self.label(Kind::Shop, stock.shop);
        let on_sale = now.map(|now| now.goods());
        if stock.goods.is_some() && stock.goods != on_sale {
            let goods = stock.goods.into_iter().chain(on_sale);
            let labels = goods.map(|(kind, id)| self.label(kind, id));
            return Some([shop].into_iter().chain(labels).collect());
        }
        let last = in_game.last();
        (stock.index > last).then(|| vec![format!("0 to {last}"), shop, stock.index.to_string()])
    }

    fn changed_spells(&mut self, update: Option<&Update<'_>>) {
        let mut seen = BTreeSet::new();
        for hero in self.party.clone() {
            let id = hero.int("id").into();
            let node = hero.at("id").unwrap().node;
            if !seen.insert(id) || !self.game.heroes.has(id) || !self.has_changed(Kind::Hero, id) {
                continue;
            }
            let Some(update) = update else {
                self.report("game/spells-changed", node, [self.label(Kind::Hero, id)]);
                continue;
            };
            let is_known = |&([list, place], attack): &([i64; 2], i64)| {
                let mut copies = self
                    .state
                    .heroes
                    .values()
                    .filter(|hero| id == i64::from(hero.id));
                copies.any(|hero| {
                    hero.spells.get(&[list as i32, place as i32]) == Some(&(attack as i32))
                })
            };
            if update.renumbering(Kind::Hero, id).is_none()
                && update.stale_spells(id).iter().any(is_known)
            {
                self.report_change(update.spells(id), node);
            }
        }
    }

    fn changed_maps(&mut self, with_state: &BTreeSet<i64>, update: Option<&Update<'_>>) {
        let current = i64::from(self.state.map);
        let node = self.save.at("state/current_map").map(|view| view.node);
        for id in with_state | &BTreeSet::from([current]) {
            let node = node.filter(|_| id == current);
            let is_reported_missing = node.is_some() && !self.game.maps.has(id);
            if !self.has_changed(Kind::Map, id) || is_reported_missing {
                continue;
            }
            let mentions = [self.label(Kind::Map, id)];
            if with_state.contains(&id) {
                self.report("game/map-changed", node, mentions.clone());
            } else if update.is_none() {
                self.report("game/map-edited", node, mentions.clone());
            }
            let is_kept = update.is_some_and(|update| update.renumbering(Kind::Map, id).is_none());
            if let Some(old) = self.sources.old_game.filter(|_| node.is_some() && is_kept)
                && self.state.vehicle.is_none()
                && self.save.at("script/suspend/herowalls").is_none()
                && let position = [self.state.x, self.state.y].map(i64::from)
                && let Some(tiles) =
                    walled_in(&old.maps.stored(id), &self.game.maps.stored(id), position)
            {
                let [map] = mentions;
                self.report("game/walled-in", node, [map, tiles.to_string()]);
            }
        }
    }

    fn overriding_scripts(&mut self, update: Option<&Update<'_>>) {
        for (hook, node) in self.script_numbers() {
            let saved = int(node).max(0);
            let change = update.and_then(|update| update.script(hook, saved));
            let chosen = self.game.options.hook_scripts[hook];
            if change.is_none()
                && saved == 0
                && chosen > 0
                && !self.game.scripts.set_for(hook).contains(&0)
            {
                self.report(
                    "game/script-overridden",
                    node,
                    [self.label_in_game(Kind::Script, chosen)],
                );
            }
            self.report_change(change, node);
        }
    }

    fn renumbered_things(&mut self, update: &Update<'_>) {
        for Reference { node, kind, id } in self.references() {
            self.report_change(update.renumbering(kind, id), node);
        }
        if let Some(id) = self
            .save
            .at("vehicle/id")
            .filter(|_| self.state.vehicle.is_some())
        {
            self.report_change(update.renumbering(Kind::Vehicle, int(id.node)), id.node);
        }
        for tag in self.state.tags.clone() {
            let node = self.save.at("tags/data").unwrap().node;
            self.report_change(update.renumbering(Kind::Tag, tag.into()), node);
        }
        for (id, global) in self.save.entries("script/globals/global") {
            if let Some(value) = global.at("int").filter(|value| int(value.node) != 0) {
                self.report_change(update.renumbering(Kind::Global, id.into()), value.node);
            }
        }
    }

    /// "Levels": an old save holds both caps, whether or not a script has changed them.
    pub(super) fn frozen_caps(&mut self) {
        let paths = ["state/damage_cap", "state/level_cap"];
        for (path, in_game) in paths.into_iter().zip(self.game.options.caps) {
            if let Some(cap) = self.save.at(path)
                && self.save.int("ver") < 5
                && int(cap.node) != in_game
            {
                let mentions = [in_game, int(cap.node)].map(|cap| cap.to_string());
                self.report("game/caps-frozen", cap.node, mentions);
            }
        }
    }
}
