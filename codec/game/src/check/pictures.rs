//! The pictures, frames and palettes that a save shows, against those that the game has.
//!
//! A negative picture is wrong in any game, and so is left to the checks that need none.

use savecheck_codec::reload::NodeView;
use savecheck_codec::schema::Resolved;

use super::context::Check;
use super::slice::Slice;
use crate::error::Error;
use crate::rules;
use crate::sprites::{self, Kind};

/// The nodes of a hero that hold a picture and a palette.
static HERO_SPRITES: [(&str, &Kind); 3] = [
    ("in_battle", sprites::HERO),
    ("walkabout", sprites::WALKABOUT),
    ("portrait", sprites::PORTRAIT),
];

const BACKDROPS: [&str; 2] = ["state/textbox/backdrop", "script/backdrop"];

impl<'a, N: NodeView<'a>> Check<'a, N> {
    pub(super) fn pictures(&mut self) -> Result<(), Error> {
        self.backdrops()?;
        self.slice_pictures()?;
        self.hero_pictures()
    }

    fn backdrops(&mut self) -> Result<(), Error> {
        for path in BACKDROPS {
            // It is stored plus 1, so that 0 can mean none.
            if let Some(node) = self.node(path) {
                self.picture(sprites::BACKDROP, node.int().saturating_sub(1), node)?;
            }
        }
        Ok(())
    }

    fn hero_pictures(&mut self) -> Result<(), Error> {
        for hero in self.party.clone() {
            for (name, kind) in HERO_SPRITES {
                let Some(sprite) = hero.node().at(name) else {
                    continue;
                };
                if let Some(node) = sprite.at("pic") {
                    self.picture(kind, node.int(), node)?;
                }
                self.palette(sprite.at("pal"));
            }
        }
        Ok(())
    }

    fn slice_pictures(&mut self) -> Result<(), Error> {
        let layer = self.node("slices/sprite_layer");
        let Some(layer) = layer.filter(|_| self.game.saving.keeps_slices) else {
            return Ok(());
        };
        // A stack of unfinished lists of children, since slices may nest very deeply.
        let children = self.slice(layer.node)?;
        let mut open = Vec::from_iter(children.map(N::children));
        while let Some(siblings) = open.last_mut() {
            let Some(slice) = siblings.next() else {
                open.pop();
                continue;
            };
            let children = self.slice(slice)?;
            open.extend(children.map(N::children));
        }
        Ok(())
    }

    /// Checks one slice, and returns the node that holds its children.
    fn slice(&mut self, node: N) -> Result<Option<N>, Error> {
        let slice = Slice::of(node);
        let slice_type = slice
            .slice_type
            .and_then(|found| found.node.value().bytes());
        match (slice_type, slice.box_border) {
            (Some(b"Sprite"), _) => self.sprite_slice(&slice)?,
            (Some(b"Rectangle"), Some(border)) => {
                self.picture(sprites::BOX_BORDER, border.int(), border)?;
            }
            _ => {}
        }
        Ok(slice.children.map(|children| children.node))
    }

    fn sprite_slice(&mut self, slice: &Slice<N>) -> Result<(), Error> {
        let Some(kind) = Kind::numbered(slice.sprite_kind.map_or(0, Resolved::int)) else {
            return Ok(());
        };
        let id = slice.picture.map_or(0, Resolved::int);
        let frames = self.picture(kind, id, slice.picture.unwrap_or(slice.node))?;
        if let Some(frames) = frames
            && let Some(node) = slice.frame
            && usize::try_from(node.int()).is_ok_and(|frame| frame >= frames)
        {
            let last = frames.saturating_sub(1);
            let name = kind.name;
            let found = node.int();
            let message = format_args!("expected frame 0 to {last} of {name} {id}, found {found}");
            self.report(&rules::MISSING_FRAME, node, message);
        }
        if kind.has_palette() {
            self.palette(slice.palette);
        }
        Ok(())
    }

    /// Reports a picture that the game lacks. Returns its number of frames, if that is known.
    fn picture(&mut self, kind: &Kind, id: i32, at: Resolved<N>) -> Result<Option<usize>, Error> {
        if id < 0 {
            return Ok(None);
        }
        let game = self.game;
        let Some(pictures) = game.sprites.of(&game.layout, kind)? else {
            return Ok(None);
        };
        let frames = pictures.frames_of(id);
        if frames.is_none() {
            let name = kind.name;
            let message = format_args!("expected one of the game's pictures, found {name} {id}");
            self.report(&rules::MISSING_PICTURE, at, message);
        }
        Ok(frames)
    }

    /// Any negative palette stands for the picture's own.
    fn palette(&mut self, palette: Option<Resolved<N>>) {
        if let Some(count) = self.game.palettes
            && let Some(node) = palette
            && u64::try_from(node.int()).is_ok_and(|palette| palette >= count)
        {
            let last = count.saturating_sub(1);
            let message = format_args!("expected palette 0 to {last}, found {}", node.int());
            self.report(&rules::MISSING_PALETTE, node, message);
        }
    }
}
