//! The game-over and load-game scripts that a save names.

use savecheck_codec::Entity;
use savecheck_codec::reload::NodeView;
use savecheck_codec::schema::Resolved;

use super::context::Check;
use crate::error::Error;
use crate::hooks::Hook;
use crate::rules;

impl<'a, N: NodeView<'a>> Check<'a, N> {
    /// The nodes that hold a script's number, if the game heeds them.
    fn saved_scripts(&self) -> Vec<(Hook, Resolved<N>)> {
        if self.game.ignores_saved_scripts {
            return Vec::new();
        }
        let with_node = |hook: Hook| Some((hook, self.node(hook.path())?));
        Hook::ALL.into_iter().filter_map(with_node).collect()
    }

    pub(super) fn missing_scripts(&mut self) {
        for (_, node) in self.saved_scripts() {
            let saved = node.int().into();
            if saved > 0 && !self.game.scripts.has(saved) {
                let found = self.label(Entity::Script, saved);
                let message = format_args!("expected one of the game's scripts, found {found}");
                self.report(&rules::MISSING_SCRIPT, node, message);
            }
        }
    }

    pub(super) fn overriding_scripts(&mut self) -> Result<(), Error> {
        for (hook, node) in self.saved_scripts() {
            let saved = i64::from(node.int()).max(0);
            let update = self.update();
            if let Some(change) = update.and_then(|update| update.script_change(hook, saved)) {
                self.report_change(&change, node);
                continue;
            }
            // Scripts can choose another script, or none. Only the latter is rare enough to doubt.
            let chosen = self.game.script_for(hook);
            if saved == 0 && chosen > 0 && !self.game.scripts_set_for(hook)?.contains(&0) {
                let chosen = self.game.script_label(chosen);
                let message = format_args!("expected the game's {hook} {chosen}, found none");
                self.report(&rules::SCRIPT_OVERRIDDEN, node, message);
            }
        }
        Ok(())
    }
}
