//! "What a save refers to" and "Positions".

use std::collections::BTreeSet;

use super::{Check, ids_below, inert, int};
use crate::reference::Node;
use crate::reference::game::{Blueprint, Entry, Hero, Kind, Name};
use crate::reference::paths::escape;
use crate::reference::state::View;

/// A node that names a map, a hero, an item or an attack.
pub(super) struct Reference<'a> {
    pub(super) node: &'a Node,
    pub(super) kind: Kind,
    pub(super) id: i64,
}

/// The saved amount of one entry of a shop.
pub(super) struct Stock<'a> {
    pub(super) node: &'a Node,
    pub(super) shop: i64,
    pub(super) index: i64,
    /// What was on sale, if the save records it.
    pub(super) goods: Option<(Kind, i64)>,
}

impl<'a> Check<'a> {
    pub(super) fn references(&self) -> Vec<Reference<'a>> {
        // Each with how much more than the id it holds.
        let mut places = vec![(self.save.at("state/current_map"), Kind::Map, 0)];
        for hero in &self.party {
            places.push((hero.at("id"), Kind::Hero, 0));
            places.push((hero.at("def_wep"), Kind::Item, 1));
            for equipment in hero.entries("equipment/equip").values() {
                places.push((equipment.at("item"), Kind::Item, 0));
            }
            for list in hero.entries("spell_lists/list").values() {
                for spell in list.entries("spells/spell").values() {
                    places.push((spell.at("attack"), Kind::Attack, 0));
                }
            }
        }
        for slot in self.save.entries("inventory/slots/slot").values() {
            places.push((slot.at("item"), Kind::Item, 0));
        }
        let mut references = Vec::new();
        for (view, kind, bias) in places {
            let Some(view) = view else { continue };
            references.push(Reference {
                node: view.node,
                kind,
                id: int(view.node) - bias,
            });
        }
        references.retain(|reference| reference.id >= 0);
        references
    }

    /// The amounts that are not 0, by shop and stock index.
    pub(super) fn stock(&self) -> Vec<Stock<'a>> {
        let mut all = Vec::new();
        for (shop, view) in self.save.entries("shops/shop") {
            for (index, saved) in view.entries("slots/slot") {
                let Some(amount) = saved.at("stock").filter(|amount| int(amount.node) != 0) else {
                    continue;
                };
                let sold = Entry {
                    kind: saved.optional_int("orig_type").unwrap_or(-1).into(),
                    id: saved.int("orig_id").into(),
                    ..Entry::default()
                };
                all.push(Stock {
                    node: amount.node,
                    shop: shop.into(),
                    index: index.into(),
                    goods: (sold.kind >= 0).then(|| sold.goods()),
                });
            }
        }
        all
    }

    /// The game-over number as 0 and the load-game number as 1, if the game heeds them.
    pub(super) fn script_numbers(&self) -> Vec<(usize, &'a Node)> {
        let paths = ["script/gameover_script/id", "script/loadgame_script/id"];
        let nodes = paths.into_iter().enumerate();
        let nodes = nodes.filter_map(|(hook, path)| Some((hook, self.save.at(path)?.node)));
        nodes
            .filter(|_| !self.game.options.ignores_saved_scripts)
            .collect()
    }

    pub(super) fn missing_things(&mut self) {
        let game = self.game;
        for Reference { node, kind, id } in self.references() {
            let (rule, count) = match kind {
                Kind::Map => ("game/missing-map", game.maps.count),
                Kind::Hero => ("game/missing-hero", game.heroes.count),
                Kind::Item => ("game/missing-item", game.items.count),
                _ => ("game/missing-attack", game.attacks.count),
            };
            if id >= count {
                self.report(rule, node, [ids_below(count), self.label(kind, id)]);
            }
        }
        let mut seen = BTreeSet::new();
        for stock in self.stock() {
            if !game.shops.has(stock.shop) && seen.insert(stock.shop) {
                let mentions = [
                    ids_below(game.shops.count),
                    self.label(Kind::Shop, stock.shop),
                ];
                self.report("game/missing-shop", stock.node, mentions);
            }
        }
        self.missing_scripts();
        self.tags_beyond_limit();
    }

    fn missing_scripts(&mut self) {
        for (_, node) in self.script_numbers() {
            let saved = int(node);
            if saved > 0 && self.game.scripts.code_of(saved).is_none() {
                self.report(
                    "game/missing-script",
                    node,
                    [self.label(Kind::Script, saved)],
                );
            }
        }
    }

    fn tags_beyond_limit(&mut self) {
        let count = self.game.options.tags();
        let beyond: Vec<_> = self.state.tags.range(count as i32..).copied().collect();
        let [first, ref others @ ..] = beyond[..] else {
            return;
        };
        let mut mentions = vec![(count - 1).to_string(), self.label(Kind::Tag, first.into())];
        if !others.is_empty() {
            mentions.push(format!("{} more", others.len()));
        }
        let data = self.save.at("tags/data").map(|data| data.node);
        self.report("game/tag-beyond-limit", data, mentions);
    }

    /// Whether half of a hero's stats are what a game gives that hero; `None` if it gives none.
    fn has_stats_of(hero: View<'_>, game: &Blueprint) -> Option<bool> {
        let defined = game.heroes.get(hero.int("id").into())?.stats;
        let mut fits = Vec::new();
        for (stat, saved) in hero.entries("stats/stat") {
            if let Some(&ends) = defined.get(&stat.into()) {
                let expected = Hero::stat_at(ends, hero.int("lev").into());
                let saved = f64::from(saved.optional_int("base").unwrap_or(saved.int("max")));
                fits.push((saved - expected).abs() <= 1.0 + expected.abs() / 10.0);
            }
        }
        fits.first()?;
        Some(2 * fits.iter().filter(|&&fits| fits).count() >= fits.len())
    }

    pub(super) fn other_game(&mut self, is_something_missing: bool) {
        let mut games = vec![(self.game, &self.names)];
        games.extend(self.sources.old_game.map(|old| (old, &self.old_names)));
        for &hero in &self.party {
            let saved = Name(hero.bytes("name").to_vec()).shown();
            for &(game, names) in &games {
                let given = names.get(&(Kind::Hero, hero.int("id").into()));
                let has_its_stats = Self::has_stats_of(hero, game).unwrap_or(!is_something_missing);
                if given.map_or("", String::as_str) == saved || has_its_stats {
                    return;
                }
            }
        }
        if let Some(&leader) = self.party.first() {
            let given = self.names.get(&(Kind::Hero, leader.int("id").into()));
            let names = [
                inert(given.map_or("", String::as_str)),
                escape(leader.bytes("name"), b""),
            ];
            let node = leader.at("name").unwrap_or(leader).node;
            self.report(
                "game/other-game",
                node,
                names.map(|name| format!("\"{name}\"")),
            );
        }
    }

    pub(super) fn position(&mut self) {
        let id = self.state.map.into();
        let Some(ranges) = self.game.maps.get(id).and_then(|map| map.positions()) else {
            return;
        };
        for hero in self.save.entries("state/caterpillar/hero").into_values() {
            for (axis, range) in ["x", "y"].into_iter().zip(&ranges) {
                let saved = hero.int(axis).into();
                if !range.contains(&saved) {
                    let range = format!("{axis} {} to {}", range.start(), range.end());
                    let mentions = [range, self.label(Kind::Map, id), saved.to_string()];
                    return self.report(
                        "game/off-map",
                        hero.at(axis).unwrap_or(hero).node,
                        mentions,
                    );
                }
            }
        }
    }
}
