//! Games, their updates, and saves that fit them or just miss them.

mod blueprint;
mod documents;
mod editor;
pub mod legacy;
mod lumps;
mod sample;
mod save;
mod update;

use std::fmt::{self, Debug};

use arbitrary::{Arbitrary, Result, Unstructured};

pub use editor::Editor;
pub use lumps::Lumps;
pub use sample::{GamePlan, container};
pub use save::{SaveFormat, save_for};
pub use update::Change;

use crate::reference::game::Blueprint;

/// A game as one editor has stored it.
#[derive(Clone)]
pub struct StoredGame {
    /// What it holds.
    pub plan: Blueprint,
    /// How that is stored.
    pub editor: Editor,
}

impl StoredGame {
    /// The lumps, by their names in lower case.
    pub fn lumps(&self) -> Lumps {
        lumps::write(&self.plan, &self.editor)
    }

    /// The `.rpg` file.
    pub fn file(&self) -> Vec<u8> {
        self.editor.pack(&self.lumps())
    }
}

impl Arbitrary<'_> for StoredGame {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        Ok(Self {
            editor: u.arbitrary()?,
            plan: blueprint::blueprint(u)?,
        })
    }
}

/// Each part has one line, even with `{:#?}`, so that a game fits on a screen.
impl Debug for StoredGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plan = &self.plan;
        let parts: [(&str, &dyn Debug); _] = [
            ("editor", &self.editor),
            ("maps", &plan.maps),
            ("heroes", &plan.heroes),
            ("items", &plan.items),
            ("attacks", &plan.attacks),
            ("shops", &plan.shops),
            ("tag_names", &plan.tag_names),
            ("vehicles", &plan.vehicles),
            ("other_names", &plan.other_names),
            ("definitions", &plan.definitions),
            ("global_npcs", &plan.global_npcs),
            ("scripts", &plan.scripts),
            ("pictures", &plan.pictures),
            ("achievements", &plan.achievements),
            ("options", &plan.options),
        ];
        let mut game = f.debug_struct("StoredGame");
        for (name, part) in parts {
            let line = format!("{part:?}");
            game.field(name, &format_args!("{line}"));
        }
        game.finish()
    }
}
