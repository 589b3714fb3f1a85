//! Numbers in a save that stand for one thing in the old game, and for another in the new.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use savecheck_codec::Entity;
use savecheck_codec::reload::NodeView;

use super::context::{Check, Referrer};
use crate::error::Error;

/// What the party, the state and the inventory name by a number.
const REFERRED_TO: [Entity; 5] = [
    Entity::Map,
    Entity::Hero,
    Entity::Item,
    Entity::Attack,
    Entity::Stat,
];

impl<'a, N: NodeView<'a>> Check<'a, N> {
    pub(super) fn reused_ids(&mut self) -> Result<(), Error> {
        let Some(update) = self.update() else {
            return Ok(());
        };
        // An answer can take the reading of a map, so each is kept.
        let mut changes = BTreeMap::new();
        for Referrer { node, entity, id } in self.holders_of_numbers() {
            let change = match changes.entry((entity, id)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => unknown.insert(update.renumbering(entity, id)?),
            };
            if let Some(change) = change {
                self.report_change(change, node);
            }
        }
        Ok(())
    }

    /// What the save refers to, and the tags, globals and shops of which it has something.
    fn holders_of_numbers(&self) -> Vec<Referrer<N>> {
        let save = self.save;
        let mut all = self.referrers(&REFERRED_TO);
        let mut add = |node, entity, id: i64| all.push(Referrer { node, entity, id });
        if let Some(node) = self.node("tags/data") {
            for tag in save.tags() {
                add(node, Entity::Tag, tag.into());
            }
        }
        for global in save.root().entries("script/globals/global") {
            if let Some(value) = global.at("int").filter(|value| value.int() != 0) {
                add(value, Entity::Global, global.int().into());
            }
        }
        for stock in self.stock().chunk_by(|one, next| one.shop == next.shop) {
            add(stock[0].node, Entity::Shop, stock[0].shop);
        }
        if let Some(id) = self.node("vehicle/id").filter(|_| save.vehicle().is_some()) {
            add(id, Entity::Vehicle, id.int().into());
        }
        all
    }
}
