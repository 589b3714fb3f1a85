//! "What the game drops" and "Levels".

use super::{Check, ids_below, int};

impl Check<'_> {
    pub(super) fn dropped(&mut self) {
        let options = &self.game.options;
        let strings = self.state.strings.len();
        if strings > 0 && !options.keeps_strings {
            let node = self.save.at("script/strings").map(|view| view.node);
            self.report("game/strings-dropped", node, [strings.to_string()]);
        }

        let layer = self.save.at("slices/sprite_layer").map(|view| view.node);
        let list = layer.and_then(|layer| layer.first("children"));
        let slices = list.map_or(0, |list| list.children.len());
        if slices > 0 && !options.keeps_slices {
            self.report("game/slices-dropped", layer, [slices.to_string()]);
        }

        // Every hero has every element, so the first that is lost stands for all.
        let mut elements = self
            .party
            .iter()
            .flat_map(|hero| hero.entries("elements/element"));
        if let Some((id, view)) = elements.find(|&(id, _)| i64::from(id) >= options.elements()) {
            let mentions = [ids_below(options.elements()), id.to_string()];
            self.report("game/missing-element", view.node, mentions);
        }

        for (id, view) in self.save.entries("achievements/achievement") {
            if !self.game.achievements.contains(&id.into()) {
                self.report("game/missing-achievement", view.node, [id.to_string()]);
            }
        }
    }

    pub(super) fn levels(&mut self) {
        let most = self.game.options.max_level();
        let mut levels = vec![("game/cap-beyond-limit", self.save.at("state/level_cap"))];
        for hero in &self.party {
            levels.push(("game/level-beyond-limit", hero.at("lev")));
        }
        for (rule, view) in levels {
            if let Some(view) = view.filter(|view| int(view.node) > most) {
                self.report(
                    rule,
                    view.node,
                    [most.to_string(), int(view.node).to_string()],
                );
            }
        }
    }
}
