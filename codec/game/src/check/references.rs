//! Things that a save refers to, and the game may no longer have.

use savecheck_codec::field::Entity;
use savecheck_codec::reload::TreeNode;
use savecheck_codec::rsav::{SCHEMA, Save};
use savecheck_codec::schema::Presence;
use savecheck_codec::text::{excerpt, printable};

use super::Check;
use crate::{Error, rules};

/// Each node that names a map, a hero, an item or an attack that the game will use.
pub(super) fn referring_nodes(save: &Save) -> Vec<(TreeNode<'_>, Entity, i64)> {
    let section = |name| Some((save.tree.root().child(name)?, SCHEMA.place(name)?));
    let heroes = save
        .party()
        .filter_map(|hero| Some((hero.node(), SCHEMA.place("party/slot")?)));
    let mut open: Vec<_> = ["state", "inventory"]
        .into_iter()
        .filter_map(section)
        .chain(heroes)
        .collect();
    let mut found = Vec::new();
    while let Some((node, place)) = open.pop() {
        found.extend(
            place
                .row()
                .referent(node.int())
                .map(|(thing, id)| (node, thing, id)),
        );
        let children = node
            .children()
            .filter_map(|child| Some((child, place.child(child.name())?)));
        open.extend(children.filter(|(_, place)| place.row().presence != Presence::Obsolete));
    }
    found.sort_by_key(|(node, ..)| node.id());
    found
}

impl Check<'_> {
    pub(super) fn references(&mut self) -> Result<(), Error> {
        let (save, counts) = (&self.slot.save, self.game.counts);
        for (node, thing, id) in referring_nodes(save) {
            let (rule, count) = match thing {
                Entity::Map => (&rules::MISSING_MAP, counts.maps),
                Entity::Hero => (&rules::MISSING_HERO, counts.heroes),
                Entity::Item => (&rules::MISSING_ITEM, counts.items),
                _ => (&rules::MISSING_ATTACK, counts.attacks),
            };
            if id >= count {
                let found = self.label(thing, id);
                self.report(
                    rule,
                    node,
                    format_args!(
                        "expected {} 0 to {}, found {found}",
                        thing.name(),
                        count - 1
                    ),
                );
            }
        }
        let mut last_shop = None;
        for entry in save
            .stock()
            .filter(|entry| entry.stock != 0 && entry.shop >= counts.shops)
        {
            if last_shop.replace(entry.shop) != Some(entry.shop) {
                let message = format!(
                    "expected shop 0 to {}, found {}",
                    counts.shops - 1,
                    self.label(Entity::Shop, entry.shop)
                );
                self.report(&rules::MISSING_SHOP, self.stock_node(entry), message);
            }
        }
        self.scripts();
        self.vehicle()?;
        self.tags();
        self.provenance();
        Ok(())
    }

    fn scripts(&mut self) {
        for (node, saved) in self.saved_scripts() {
            let script = self.game.scripts.resolve(saved);
            if !script.exists {
                let name = script
                    .name
                    .or_else(|| self.with.old_game?.scripts.resolve(saved).name);
                let name = name.map(|name| format!(" ({name})")).unwrap_or_default();
                self.report(
                    &rules::MISSING_SCRIPT,
                    node,
                    format_args!("expected one of the game's scripts, found {saved}{name}"),
                );
            }
        }
    }

    fn vehicle(&mut self) -> Result<(), Error> {
        let (Some(vehicle), Some(state)) = (self.slot.save.vehicle(), self.node("vehicle/state"))
        else {
            return Ok(());
        };
        let count = self.game.counts.vehicles;
        let node = self
            .node("vehicle/id")
            .or(state.child("npc"))
            .unwrap_or(state);
        let message = match vehicle
            .id
            .map_or_else(|| self.game.vehicle_of(&self.slot.save), |id| Ok(Some(id)))?
        {
            Some(id) if id >= count => {
                format!("expected vehicle 0 to {}, found vehicle {id}", count - 1)
            }
            None if self.slot.save.map() < self.game.counts.maps => {
                format!(
                    "expected NPC {} of the map to be a visible vehicle, found none",
                    vehicle.npc
                )
            }
            _ => return Ok(()),
        };
        self.report(&rules::MISSING_VEHICLE, node, message);
        Ok(())
    }

    fn tags(&mut self) {
        let mut beyond = self.slot.save.tags().filter(|&tag| tag >= self.game.tags);
        if let (Some(first), Some(node)) = (beyond.next(), self.node("tags/data")) {
            let (last, first, more) = (
                self.game.tags - 1,
                self.label(Entity::Tag, first as i64),
                beyond.count(),
            );
            let more = if more > 0 {
                format!(" and {more} more")
            } else {
                String::new()
            };
            self.report(
                &rules::TAG_BEYOND_LIMIT,
                node,
                format_args!("expected tags up to {last}, found {first}{more}"),
            );
        }
    }

    /// Players rename heroes and authors remove things, so neither alone makes a save foreign.
    fn provenance(&mut self) {
        const TOO_MANY_TO_BE_RENAMED: usize = 3;
        let save = &self.slot.save;
        let games = [Some(self.game), self.with.old_game];
        let is_known = |hero: savecheck_codec::rsav::Hero<'_>| {
            let name = encoding_rs::mem::decode_latin1(hero.name());
            games.iter().flatten().any(|game| {
                game.names()
                    .get(Entity::Hero, hero.id())
                    .unwrap_or_default()
                    == name.trim()
            })
        };
        let other_signs =
            !self.findings.is_empty() || save.party().count() >= TOO_MANY_TO_BE_RENAMED;
        if let Some(leader) = save
            .party()
            .next()
            .filter(|_| other_signs && !save.party().any(is_known))
        {
            let expected = printable(
                self.game
                    .names()
                    .get(Entity::Hero, leader.id())
                    .unwrap_or_default(),
            );
            let message = format_args!(
                "expected \"{expected}\", found \"{}\"; no hero has the game's name",
                excerpt(leader.name())
            );
            self.report(
                &rules::OTHER_GAME,
                leader.node().child("name").unwrap_or(leader.node()),
                message,
            );
        }
    }
}
