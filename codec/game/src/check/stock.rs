//! The stock that a save holds for shops, against what the shops sell now.

use std::collections::BTreeSet;

use savecheck_codec::Entity;
use savecheck_codec::reload::NodeView;
use savecheck_codec::schema::Resolved;

use super::context::Check;
use crate::error::Error;
use crate::game::Game;
use crate::rules;
use crate::shops::{Entry, Goods, on_sale};

/// What a save holds for one entry of a shop that the player has visited.
pub(super) struct Stock<N> {
    pub(super) shop: i64,
    index: i64,
    /// What the entry sold when it was saved. Older engines do not record it.
    sold: Option<Goods>,
    /// The amount.
    pub(super) node: Resolved<N>,
}

impl<N> Stock<N> {
    fn entry_in(&self, game: &Game) -> Option<Entry> {
        game.shop(self.shop)?.entries.get(&self.index).copied()
    }
}

impl<'a, N: NodeView<'a>> Check<'a, N> {
    /// The saved stock, by shop. An amount of 0 means that the game's own is still to be loaded.
    pub(super) fn stock(&self) -> Vec<Stock<N>> {
        let mut all = Vec::new();
        for shop in self.save.root().entries("shops/shop") {
            for entry in shop.entries("slots/slot") {
                let Some(node) = entry.at("stock").filter(|amount| amount.int() != 0) else {
                    continue;
                };
                let kind = entry.at("orig_type").map(Resolved::int);
                let kind = kind.filter(|&kind| kind >= 0);
                all.push(Stock {
                    shop: shop.int().into(),
                    index: entry.int().into(),
                    sold: kind.map(|kind| on_sale(kind.into(), entry.int_at("orig_id").into())),
                    node,
                });
            }
        }
        all
    }

    /// Reports each shop that has stock and is gone, once.
    pub(super) fn missing_shops(&mut self) {
        let count = self.game.counts.shops;
        let mut stock = self.stock();
        stock.retain(|stock| stock.shop >= count);
        stock.dedup_by_key(|stock| stock.shop);
        for stock in stock {
            let found = self.label(Entity::Shop, stock.shop);
            let message = format_args!("expected shop 0 to {}, found {found}", count - 1);
            self.report(&rules::MISSING_SHOP, stock.node, message);
        }
    }

    /// Reports each entry that is known to have changed, and returns their shops.
    pub(super) fn changed_entries(&mut self) -> Result<BTreeSet<i64>, Error> {
        let mut shops = BTreeSet::new();
        for stock in self.stock() {
            if stock.shop < self.game.counts.shops
                && let Some(message) = self.change_of(&stock)?
            {
                self.report(&rules::SHOP_CHANGED, stock.node, message);
                shops.insert(stock.shop);
            }
        }
        Ok(shops)
    }

    fn change_of(&self, stock: &Stock<N>) -> Result<Option<String>, Error> {
        if let Some(update) = self.update() {
            // That the number is another shop's now is reported, and explains all of its entries.
            if update.renumbering(Entity::Shop, stock.shop)?.is_some() {
                return Ok(None);
            }
            if let Some(change) = update.stock_change(stock.shop, stock.index) {
                return Ok(Some(change.message));
            }
        }
        // Unlimited stock has no count that could be wrong.
        if stock.node.int() < 0 && stock.entry_in(self.game).is_none_or(Entry::is_unlimited) {
            return Ok(None);
        }
        Ok(self.other_goods(stock).or_else(|| self.past_the_end(stock)))
    }

    /// The engine drops a stock index past the shop's last place, even if an entry has that index.
    fn past_the_end(&self, stock: &Stock<N>) -> Option<String> {
        let last = self.game.shop(stock.shop)?.last;
        let found = stock.index;
        if found <= last {
            return None;
        }
        let shop = self.label(Entity::Shop, stock.shop);
        Some(format!(
            "expected entry 0 to {last} of {shop}, found entry {found}"
        ))
    }

    fn other_goods(&self, stock: &Stock<N>) -> Option<String> {
        let sold = stock.sold?;
        let found = match stock.entry_in(self.game) {
            None => "no such entry".to_owned(),
            Some(now) if now.sells == sold => return None,
            Some(now) => self.label(now.sells.entity, now.sells.id).to_string(),
        };
        let shop = self.label(Entity::Shop, stock.shop);
        let sold = self.label(sold.entity, sold.id);
        Some(format!(
            "expected {shop} to sell {sold} here, found {found}"
        ))
    }
}
