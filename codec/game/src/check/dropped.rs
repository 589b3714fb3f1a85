//! What a save holds, and the engine drops when it loads the save in this game.

use savecheck_codec::reload::NodeView;

use super::context::Check;
use crate::error::Error;
use crate::rules;

impl<'a, N: NodeView<'a>> Check<'a, N> {
    pub(super) fn dropped(&mut self) -> Result<(), Error> {
        self.dropped_strings();
        self.dropped_slices();
        self.dropped_elements();
        self.dropped_achievements()
    }

    fn dropped_strings(&mut self) {
        if !self.game.saving.keeps_strings
            && let Some(strings) = self.node("script/strings")
            && let count @ 1.. = strings.entries("string").count()
        {
            let message =
                format_args!("expected no strings, as the game saves none, found {count}");
            self.report(&rules::STRINGS_DROPPED, strings, message);
        }
    }

    /// The layer itself is always there, so nothing is lost with an empty one.
    fn dropped_slices(&mut self) {
        if !self.game.saving.keeps_slices
            && let Some(layer) = self.node("slices/sprite_layer")
            && let Some(children) = layer.at("children")
            && let count @ 1.. = children.node.children().count()
        {
            let message = format_args!(
                "expected no slices, as the game saves none, found {count} on the sprite layer"
            );
            self.report(&rules::SLICES_DROPPED, layer, message);
        }
    }

    /// Every hero has every element, so only the first that is lost is reported.
    fn dropped_elements(&mut self) {
        let count = self.game.limits.elements;
        let party = self.party.clone().into_iter();
        let mut elements = party.flat_map(|hero| hero.node().entries("elements/element"));
        if let Some(node) = elements.find(|element| i64::from(element.int()) >= count) {
            let found = node.int();
            let message = format_args!("expected element 0 to {}, found {found}", count - 1);
            self.report(&rules::MISSING_ELEMENT, node, message);
        }
    }

    fn dropped_achievements(&mut self) -> Result<(), Error> {
        for node in self.save.root().entries("achievements/achievement") {
            let id = node.int();
            if !self.game.has_achievement(id)? {
                let message = format_args!("expected one of the game's achievements, found {id}");
                self.report(&rules::MISSING_ACHIEVEMENT, node, message);
            }
        }
        Ok(())
    }
}
