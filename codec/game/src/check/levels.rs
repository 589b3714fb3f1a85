//! Levels and the level cap, against the game's maximum level.

use super::context::Check;
use crate::rules;

impl Check<'_> {
    pub(super) fn levels(&mut self) {
        let most = self.game.limits.level;
        let cap = self.node("state/level_cap");
        let cap = cap.map(|node| (&rules::CAP_BEYOND_LIMIT, node));
        let levels = self
            .slot
            .save
            .party()
            .filter_map(|hero| hero.node().at("lev"));
        let levels = levels.map(|node| (&rules::LEVEL_BEYOND_LIMIT, node));
        for (rule, node) in cap.into_iter().chain(levels) {
            let found = i64::from(node.int());
            if found > most {
                let message = format_args!("expected a level up to {most}, found {found}");
                self.report(rule, node, message);
            }
        }
    }
}
