//! Things that a save refers to, and the game has changed.

use std::collections::{BTreeMap, BTreeSet};

use savecheck_codec::field::Entity;
use savecheck_codec::reload::TreeNode;
use savecheck_codec::rsav::Stock;
use savecheck_codec::slot::Subject;

use super::Check;
use super::references::referring_nodes;
use crate::shops::on_sale;
use crate::{Error, Game, rules};

impl<'a> Check<'a> {
    pub(super) fn changes(&mut self) -> Result<(), Error> {
        let explained_shops = self.shop_entries();
        for (subject, id) in self.changed()? {
            let (save, game) = (&self.slot.save, self.game);
            match subject {
                Subject::Shop
                    if id < game.counts.shops
                        && !explained_shops.contains(&id)
                        && self.with.old_game.is_none() =>
                {
                    let message = format!(
                        "expected {} as it was, found other goods or starting stock",
                        self.label(Entity::Shop, id)
                    );
                    let entry = save
                        .stock()
                        .find(|entry| entry.shop == id && entry.stock != 0);
                    entry.into_iter().for_each(|entry| {
                        self.report(&rules::SHOP_CHANGED, self.stock_node(entry), &message)
                    });
                }
                Subject::Hero if id < game.counts.heroes => {
                    let message = format!(
                        "expected the spells of {} as they were, found {}",
                        self.label(Entity::Hero, id),
                        self.spell_change(id)
                    );
                    let hero = save
                        .party()
                        .find(|hero| hero.id() == id)
                        .and_then(|hero| hero.node().child("id"));
                    hero.into_iter()
                        .for_each(|node| self.report(&rules::SPELLS_CHANGED, node, &message));
                }
                Subject::Map if id < game.counts.maps || id != save.map() => {
                    let message = format!(
                        "expected {} as it was, found other tiles, walls, zones or NPCs",
                        self.label(Entity::Map, id)
                    );
                    match self.node("state/current_map").filter(|_| id == save.map()) {
                        Some(node) => self.report(&rules::MAP_CHANGED, node, message),
                        None => self.findings.add(&rules::MAP_CHANGED, 0..0, "", message),
                    }
                }
                Subject::Script => {
                    let message =
                        format_args!("expected script {id} as it was, found other code or none");
                    self.findings.add(&rules::SCRIPT_CHANGED, 0..0, "", message);
                }
                _ => {}
            }
        }
        if let Some(old) = self.with.old_game {
            self.reused_ids(old);
        }
        Ok(())
    }

    /// What the save depends on and has changed, by the old game if there is one.
    fn changed(&self) -> Result<Vec<(Subject, i64)>, Error> {
        Ok(match self.with.old_game {
            Some(old) => {
                let (old, new) = (old.fingerprints()?, self.game.fingerprints()?);
                let differs = |subject: &_| {
                    old.get(subject)
                        .is_some_and(|hash| new.get(subject) != Some(hash))
                };
                self.slot
                    .dependencies()
                    .into_iter()
                    .filter(differs)
                    .collect()
            }
            None if self.slot.manifest.fingerprints().is_empty() => Vec::new(),
            None => self.slot.changed_in(self.game.fingerprints()?),
        })
    }

    pub(super) fn stock_node(&self, entry: Stock) -> TreeNode<'a> {
        let node = self.slot.save.tree.node(entry.node);
        node.child("stock").unwrap_or(node)
    }

    /// Reports each entry that is known to have changed, and returns their shops.
    fn shop_entries(&mut self) -> BTreeSet<i64> {
        let mut shops = BTreeSet::new();
        for stock in self
            .slot
            .save
            .stock()
            .filter(|stock| stock.stock != 0 && stock.shop < self.game.counts.shops)
        {
            let entry_in = |game: &Game| {
                game.shops
                    .get(stock.shop as usize)?
                    .get(&stock.index)
                    .copied()
            };
            let (now, before) = (entry_in(self.game), self.with.old_game.and_then(entry_in));
            let sold = stock
                .original
                .map(|(kind, id)| on_sale(kind, id))
                .or(before.map(|entry| entry.sells));
            let Some((thing, id)) = sold else { continue };
            let found = match (before, now) {
                (_, None) => "no such entry".to_owned(),
                (_, Some(now)) if now.sells != (thing, id) => {
                    self.label(now.sells.0, now.sells.1).to_string()
                }
                (Some(before), Some(now)) if before.starting_stock != now.starting_stock => {
                    format!(
                        "a starting stock of {} in place of {}",
                        now.starting_stock, before.starting_stock
                    )
                }
                _ => continue,
            };
            let (shop, sold) = (self.label(Entity::Shop, stock.shop), self.label(thing, id));
            self.report(
                &rules::SHOP_CHANGED,
                self.stock_node(stock),
                format_args!("expected {shop} to sell {sold} here, found {found}"),
            );
            shops.insert(stock.shop);
        }
        shops
    }

    fn spell_change(&self, hero: i64) -> String {
        let old = self.with.old_game.and_then(|old| old.heroes.get(&hero));
        let Some((old, new)) = old.zip(self.game.heroes.get(&hero)) else {
            return "others".into();
        };
        let places: BTreeSet<_> = old
            .keys()
            .chain(new.keys())
            .filter(|place| old.get(place) != new.get(place))
            .collect();
        let describe = |place: &&(i64, i64)| {
            let spell = new.get(place).map_or("nothing".into(), |&(attack, _)| {
                self.label(Entity::Attack, attack).to_string()
            });
            format!("{spell} at list {} place {}", place.0, place.1)
        };
        places
            .iter()
            .take(4)
            .map(describe)
            .chain((places.len() > 4).then(|| "more".into()))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The nodes that hold a script's number, if the game heeds them, with the number.
    pub(super) fn saved_scripts(&self) -> Vec<(TreeNode<'a>, i64)> {
        let ids = ["script/gameover_script/id", "script/loadgame_script/id"]
            .into_iter()
            .filter_map(|path| self.node(path));
        ids.map(|node| (node, node.int()))
            .filter(|&(_, id)| id > 0 && !self.game.ignores_saved_scripts)
            .collect()
    }

    /// A new name alone is harmless. The old name under another number is not.
    fn reused_ids(&mut self, old: &Game) {
        let (before, now) = (old.names(), self.game.names());
        let mut new_ids = BTreeMap::new();
        for (node, thing, id) in referring_nodes(&self.slot.save) {
            let Some(name) = before
                .get(thing, id)
                .filter(|&name| now.get(thing, id).is_some_and(|new| new != name))
            else {
                continue;
            };
            let moved = || {
                now.all(thing)
                    .find(|&(other, new)| new == name && before.get(thing, other) != Some(name))
            };
            if let Some((new_id, _)) = *new_ids.entry((thing, id)).or_insert_with(moved) {
                let (expected, found) = (before.label(thing, id), now.label(thing, id));
                self.report(
                    &rules::ID_REUSED,
                    node,
                    format_args!("expected {expected}, found {found}; the old one is now {new_id}"),
                );
            }
        }
        for (node, saved) in self.saved_scripts() {
            let script = self.game.scripts.resolve(saved);
            if let (true, Some(before), Some(now)) =
                (script.exists, old.scripts.resolve(saved).name, script.name)
                && before != now
            {
                self.report(
                    &rules::ID_REUSED,
                    node,
                    format_args!("expected script {saved} ({before}), found {now}"),
                );
            }
        }
    }
}
