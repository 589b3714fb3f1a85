//! Numbers in a save that stand for one thing in the old game, and for another in the new.

use std::collections::BTreeMap;

use savecheck_codec::Entity;

use super::context::{Check, Referrer};
use crate::game::Game;
use crate::names::Names;
use crate::rules;

impl Check<'_> {
    pub(super) fn reused_ids(&mut self) {
        if let Some(old) = self.old_game {
            self.moved_entities(old.names());
            self.replaced_scripts(old);
        }
    }

    /// A new name alone is harmless. The old name under another number is not.
    fn moved_entities(&mut self, before: &Names) {
        let now = self.game.names();
        // The search goes through all names, so it is made once for each id.
        let mut new_ids = BTreeMap::new();
        for Referrer { node, entity, id } in self.referrers() {
            let search = || new_id_of(entity, id, before, now);
            if let Some(new_id) = *new_ids.entry((entity, id)).or_insert_with(search) {
                let expected = before.label(entity, id);
                let found = now.label(entity, id);
                let message =
                    format_args!("expected {expected}, found {found}; the old one is now {new_id}");
                self.report(&rules::ID_REUSED, node, message);
            }
        }
    }

    fn replaced_scripts(&mut self, old: &Game) {
        for node in self.saved_scripts() {
            let saved = node.int().into();
            let script = self.game.scripts.resolve(saved);
            if script.exists
                && let Some(now) = script.name
                && let Some(before) = old.scripts.resolve(saved).name
                && before != now
            {
                let message = format_args!("expected script {saved} ({before}), found {now}");
                self.report(&rules::ID_REUSED, node, message);
            }
        }
    }
}

/// Where an id's old name has gone, if the id itself has another name now.
fn new_id_of(entity: Entity, id: i64, before: &Names, now: &Names) -> Option<i64> {
    let old_name = before.get(entity, id)?;
    if now.get(entity, id)? == old_name {
        return None;
    }
    let mut namesakes = now.all(entity).filter(|&(_, name)| name == old_name);
    let (new_id, _) = namesakes.find(|&(other, _)| before.get(entity, other) != Some(old_name))?;
    Some(new_id)
}
