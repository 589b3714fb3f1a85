//! "What changed".

use std::collections::BTreeSet;

use super::references::{Reference, Stock};
use super::{Check, SlotExtras, int, label};
use crate::reference::game::{Blueprint, Entry, Kind, fingerprint};
use crate::reference::paths::escape;

impl Check<'_> {
    pub(super) fn changes(&mut self, extras: &SlotExtras) {
        self.changed_shops();
        self.changed_spells();
        self.changed_maps(&extras.maps);
        for &id in &extras.scripts {
            if self.has_changed(Kind::Script, id) {
                self.report("game/script-changed", None, [format!("script {id}")]);
            }
        }
        if let Some(old) = self.sources.old_game {
            self.moved_names();
            self.renamed_scripts(old);
        }
    }

    /// Whether the save's own game had it, and it is now different or gone.
    fn has_changed(&self, kind: Kind, id: i64) -> bool {
        let old = self.sources.old_game.or(self.sources.recorded_game);
        let before = old.and_then(|old| fingerprint(old, kind, id));
        before.is_some() && before != fingerprint(self.game, kind, id)
    }

    fn changed_shops(&mut self) {
        for stock in self.stock().chunk_by(|one, next| one.shop == next.shop) {
            let shop = stock[0].shop;
            if !self.game.shops.has(shop) {
                continue;
            }
            let mut is_explained = false;
            for amount in stock {
                if let Some(mentions) = self.change_of(amount) {
                    self.report("game/shop-changed", amount.node, mentions);
                    is_explained = true;
                }
            }
            // A fingerprint cannot tell which entry it is. The old game tells of each.
            if !is_explained
                && self.sources.old_game.is_none()
                && self.has_changed(Kind::Shop, shop)
            {
                self.report(
                    "game/shop-changed",
                    stock[0].node,
                    [self.label(Kind::Shop, shop)],
                );
            }
        }
    }

    /// What the message must mention, if the entry of this stock is known to have changed.
    fn change_of(&self, stock: &Stock<'_>) -> Option<Vec<String>> {
        let entry_in = |game: &Blueprint| -> Option<Entry> {
            game.shops
                .get(stock.shop)?
                .by_stock_index()
                .remove(&stock.index)
        };
        let shop = self.label(Kind::Shop, stock.shop);
        let before = self.sources.old_game.and_then(entry_in);
        if let Some((kind, id)) = stock.goods.or(before.map(|entry| entry.goods())) {
            let sold = self.label(kind, id);
            let Some(now) = entry_in(self.game) else {
                return Some(vec![shop, sold]);
            };
            let (kind_now, id_now) = now.goods();
            if (kind_now, id_now) != (kind, id) {
                return Some(vec![shop, sold, self.label(kind_now, id_now)]);
            }
            if let Some(before) = before.filter(|old| old.starting_stock != now.starting_stock) {
                let amounts = [now, before].map(|entry| entry.starting_stock.to_string());
                return Some([[shop, sold], amounts].concat());
            }
        }
        let last = self.game.shops.stored(stock.shop).last();
        (stock.index > last).then(|| vec![format!("0 to {last}"), shop, stock.index.to_string()])
    }

    fn changed_spells(&mut self) {
        let mut seen = BTreeSet::new();
        for hero in self.party.clone() {
            let id = hero.int("id").into();
            if seen.insert(id) && self.game.heroes.has(id) && self.has_changed(Kind::Hero, id) {
                let mut mentions = vec![self.label(Kind::Hero, id)];
                mentions.extend(self.sources.old_game.map(|old| self.new_spells(old, id)));
                self.report(
                    "game/spells-changed",
                    hero.at("id").map(|view| view.node),
                    mentions,
                );
            }
        }
    }

    /// What a hero has now in the first few places that differ.
    fn new_spells(&self, old: &Blueprint, hero: i64) -> String {
        const NAMED: usize = 4;
        let before = old.heroes.stored(hero).spells;
        let now = self.game.heroes.stored(hero).spells;
        let mut places: BTreeSet<_> = before.keys().chain(now.keys()).collect();
        places.retain(|place| before.get(*place) != now.get(*place));
        let mut parts = Vec::new();
        for key @ [list, place] in places {
            let spell = now
                .get(key)
                .map(|spell| self.label(Kind::Attack, spell.attack));
            let spell = spell.unwrap_or("nothing".into());
            parts.push(format!("{spell} at list {list} place {place}"));
        }
        if parts.len() > NAMED {
            parts.splice(NAMED.., ["more".into()]);
        }
        parts.join(", ")
    }

    fn changed_maps(&mut self, with_state: &BTreeSet<i64>) {
        let current = i64::from(self.state.map);
        let node = self.save.at("state/current_map").map(|view| view.node);
        for id in with_state | &BTreeSet::from([current]) {
            let node = node.filter(|_| id == current);
            let is_reported_missing = node.is_some() && !self.game.maps.has(id);
            if self.has_changed(Kind::Map, id) && !is_reported_missing {
                self.report("game/map-changed", node, [self.label(Kind::Map, id)]);
            }
        }
    }

    fn moved_names(&mut self) {
        for Reference { node, kind, id } in self.references() {
            let before = self.old_names.get(&(kind, id));
            let now = self.names.get(&(kind, id));
            if now.is_none() || now == before {
                continue;
            }
            // A namesake that was there before is not where the name has gone.
            let has_taken_it = |key: &&(Kind, i64)| {
                key.0 == kind && self.names.get(key) == before && self.old_names.get(key) != before
            };
            if let Some((_, new_id)) = self.names.keys().find(has_taken_it) {
                let mentions = [
                    label(kind, id, before),
                    label(kind, id, now),
                    new_id.to_string(),
                ];
                self.report("game/id-reused", node, mentions);
            }
        }
    }

    fn renamed_scripts(&mut self, old: &Blueprint) {
        for node in self.script_numbers() {
            let saved = int(node);
            if let (id, Some(now)) = self.game.scripts.resolve(saved)
                && let (_, Some(before)) = old.scripts.resolve(saved)
                && before != now
                && self.game.scripts.code.contains_key(&id)
            {
                let before = format!("script {saved} ({})", escape(&before.0, b""));
                self.report("game/id-reused", node, [before, escape(&now.0, b"")]);
            }
        }
    }
}
