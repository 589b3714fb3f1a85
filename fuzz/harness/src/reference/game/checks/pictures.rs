//! "Pictures".

use super::{Check, ids_below, int};
use crate::reference::Node;
use crate::reference::game::pictures::{BACKDROP, BOX_BORDER, HERO, KINDS, PORTRAIT, WALKABOUT};
use crate::reference::schema::slice_type;

impl<'a> Check<'a> {
    pub(super) fn pictures(&mut self) {
        for path in ["state/textbox/backdrop", "script/backdrop"] {
            if let Some(view) = self.save.at(path) {
                self.picture(view.node, BACKDROP, int(view.node) - 1);
            }
        }
        for hero in self.party.clone() {
            for (name, kind) in [
                ("in_battle", HERO),
                ("walkabout", WALKABOUT),
                ("portrait", PORTRAIT),
            ] {
                let Some(sprite) = hero.at(name) else {
                    continue;
                };
                if let Some(view) = sprite.at("pic") {
                    self.picture(view.node, kind, int(view.node));
                }
                self.palette(sprite.at("pal").map(|view| view.node));
            }
        }
        // Slices that the game drops show nothing.
        if let Some(layer) = self.save.at("slices/sprite_layer")
            && self.game.options.keeps_slices
        {
            self.slice(layer.node);
        }
    }

    fn slice(&mut self, slice: &'a Node) {
        if slice_type(slice) == b"Sprite" {
            self.sprite(slice);
        }
        if slice_type(slice) == b"Rectangle"
            && let Some(border) = slice.first("raw_box_border")
        {
            self.picture(border, BOX_BORDER, int(border));
        }
        for child in slice
            .first("children")
            .iter()
            .flat_map(|list| &list.children)
        {
            self.slice(child);
        }
    }

    fn sprite(&mut self, slice: &'a Node) {
        let kind = slice.first("sprtype").map_or(0, int);
        if !KINDS.contains_key(&kind) {
            return;
        }
        let record = slice.first("rec");
        let id = record.map_or(0, int);
        if let Some(frames) = self.picture(record.unwrap_or(slice), kind, id)
            && let Some(frame) = slice.first("frame").filter(|frame| int(frame) >= frames)
        {
            let word = KINDS[&kind].word.to_owned();
            let mentions = [
                ids_below(frames.max(1)),
                word,
                id.to_string(),
                int(frame).to_string(),
            ];
            self.report("game/missing-frame", frame, mentions);
        }
        if kind != BACKDROP {
            self.palette(slice.first("pal"));
        }
    }

    /// Returns how many frames the picture has, if the game is known to have it.
    fn picture(&mut self, node: &'a Node, kind: i64, id: i64) -> Option<i64> {
        let frames = self.game.pictures.frames(kind)?.get(&id).copied();
        if frames.is_none() && id >= 0 {
            let word = KINDS[&kind].word.to_owned();
            self.report("game/missing-picture", node, [word, id.to_string()]);
        }
        frames
    }

    fn palette(&mut self, node: Option<&'a Node>) {
        if let Some(count) = self.game.pictures.palettes()
            && let Some(node) = node.filter(|node| int(node) >= count)
        {
            let mentions = [ids_below(count.max(1)), int(node).to_string()];
            self.report("game/missing-palette", node, mentions);
        }
    }
}
