//! Changes to the two scripts whose numbers a save holds.

use std::collections::BTreeSet;

use savecheck_codec::Entity;

use super::change::Change;
use super::{Update, harms};
use crate::error::Error;
use crate::hooks::Hook;

impl Update<'_> {
    pub(super) fn changed_scripts(self) -> Result<Vec<Change>, Error> {
        let mut changes = Vec::new();
        if self.new.ignores_saved_scripts {
            return Ok(changes);
        }
        for hook in Hook::ALL {
            let mut in_saves = BTreeSet::from([self.old.script_for(hook)]);
            in_saves.extend(self.old.scripts_set_for(hook)?);
            for saved in in_saves {
                let removal = self.script_removal(hook, saved);
                changes.extend(removal.or_else(|| self.script_change(hook, saved)));
            }
        }
        Ok(changes)
    }

    fn script_removal(self, hook: Hook, saved: i64) -> Option<Change> {
        let has_gone = self.old.scripts.has(saved) && !self.new.scripts.has(saved);
        let script = self.old.script_label(saved);
        let message = if saved == self.old.script_for(hook) {
            let now = self.new.script_label(self.new.script_for(hook));
            format!("{script} is gone, and the {hook} script is now {now}")
        } else {
            format!("{script} is gone, and scripts used to make it the {hook} script")
        };
        has_gone.then(|| Change::to(Entity::Script, saved, &harms::SCRIPT_REMOVED, message))
    }

    /// The change, if a saved number is no error and yet does not run what the author means it to.
    pub(crate) fn script_change(self, hook: Hook, saved: i64) -> Option<Change> {
        let change = |harm, message| Some(Change::to(Entity::Script, saved, harm, message));
        if saved > 0 && !self.new.scripts.has(saved) {
            return None;
        }
        let before = self.old.script_label(saved);
        if self.old.scripts.is_other_in(&self.new.scripts, saved) {
            let now = self.new.script_label(saved);
            let message = format!("the {hook} script was {before}, and that is now {now}");
            return change(&harms::SCRIPT_RENUMBERED, message);
        }
        let chosen = self.new.script_for(hook);
        let id_of = |number| self.new.scripts.id_of(number);
        if saved != self.old.script_for(hook) || id_of(saved) == id_of(chosen) {
            return None;
        }
        let now = self.new.script_label(chosen);
        let message = format!("the {hook} script was {before}, and is now {now}");
        change(&harms::SCRIPT_REPLACED, message)
    }
}
