//! Changes to what shops have in stock.

use savecheck_codec::Entity;

use super::change::Change;
use super::{Update, harms};
use crate::error::Error;
use crate::game::Game;
use crate::shops::Entry;

impl Update<'_> {
    pub(super) fn changed_shops(self) -> Result<Vec<Change>, Error> {
        let mut changes = Vec::new();
        for id in self.kept_ids(Entity::Shop)? {
            let shop = self.old.shop(id);
            let indices = shop.into_iter().flat_map(|shop| shop.entries.keys());
            changes.extend(indices.filter_map(|&index| self.stock_change(id, index)));
        }
        Ok(changes)
    }

    /// The change to the entry with a stock index. Unlimited stock has no count that could be wrong.
    pub(crate) fn stock_change(self, id: i64, index: i64) -> Option<Change> {
        let old_shop = self.old.shop(id)?;
        let new_shop = self.new.shop(id)?;
        let before = *old_shop.entries.get(&index)?;
        let now = new_shop.entries.get(&index).copied();
        if before.is_unlimited() && now.is_none_or(Entry::is_unlimited) {
            return None;
        }
        let sold = offer(self.old, before);
        let what = match now {
            None => format!("no longer sells {sold}"),
            Some(now) if now != before => {
                format!("sells {} in place of {sold}", offer(self.new, now))
            }
            // The engine drops a stock index past the shop's last place.
            Some(_) if index > new_shop.last && index <= old_shop.last => {
                format!("has too few entries now to keep the count of {sold}")
            }
            Some(_) => return None,
        };
        let shop = self.new.names().label(Entity::Shop, id);
        let message = format_args!("{shop} {what}");
        Some(Change::to(Entity::Shop, id, &harms::STOCK, message))
    }
}

/// Such as `6 of item 10 (Potion)`.
fn offer(game: &Game, entry: Entry) -> String {
    let goods = game.names().label(entry.sells.entity, entry.sells.id);
    if entry.is_unlimited() {
        format!("any number of {goods}")
    } else {
        format!("{} of {goods}", entry.starting_stock)
    }
}
