//! Levels and caps, against the game's.

use savecheck_codec::reload::NodeView;

use super::context::Check;
use crate::rules;

const FIRST_VERSION_WITHOUT_CAPS: i32 = 5;

impl<'a, N: NodeView<'a>> Check<'a, N> {
    pub(super) fn levels(&mut self) {
        let most = self.game.limits.level;
        let cap = self.node("state/level_cap");
        let cap = cap.map(|node| (&rules::CAP_BEYOND_LIMIT, node));
        let heroes = self.party.clone().into_iter();
        let levels = heroes.filter_map(|hero| hero.node().at("lev"));
        let levels = levels.map(|node| (&rules::LEVEL_BEYOND_LIMIT, node));
        for (rule, node) in cap.into_iter().chain(levels) {
            let found = i64::from(node.int());
            if found > most {
                let message = format_args!("expected a level up to {most}, found {found}");
                self.report(rule, node, message);
            }
        }
    }

    /// A newer save holds a cap only if a script has changed it.
    pub(super) fn frozen_caps(&mut self) {
        let version = self.save.version();
        if version.is_none_or(|version| version >= FIRST_VERSION_WITHOUT_CAPS) {
            return;
        }
        let limits = self.game.limits;
        for (path, in_game) in [
            ("state/damage_cap", limits.damage_cap),
            ("state/level_cap", limits.level_cap),
        ] {
            if let Some(node) = self.node(path)
                && i64::from(node.int()) != in_game
            {
                let message = format_args!("expected the game's {in_game}, found {}", node.int());
                self.report(&rules::CAPS_FROZEN, node, message);
            }
        }
    }
}
