//! Damaged RELOAD documents and RSAV saves.

mod compare;
mod lost_names;
mod mends;
mod misfit;
mod ruling;
mod subject;

use arbitrary::Arbitrary;
use savecheck_codec::{reload, rsav};

pub use compare::TreeSave;
pub use lost_names::{LostNames, gets_its_names_back};
pub use mends::{Known, is_mended_as_specified};

use super::judge::{Original, enforce, judge};
use crate::generate::damage::Harm;
use crate::generate::{AnyTree, EngineSave};

/// A sound file of either format.
#[derive(Debug, Arbitrary)]
enum Sound {
    Document(AnyTree),
    Save(EngineSave),
}

impl Sound {
    fn read(&self) -> TreeSave {
        match self {
            Self::Document(tree) => TreeSave::new(&reload::FORMAT, tree.bytes()),
            Self::Save(save) => TreeSave::of(save),
        }
    }
}

impl TreeSave {
    fn of(save: &EngineSave) -> Self {
        Self::new(&rsav::FORMAT, save.bytes())
    }
}

/// A file, and any harm to it.
#[derive(Debug, Arbitrary)]
pub struct Harmed {
    cause: Cause,
    save: Sound,
}

#[derive(Debug, Arbitrary)]
enum Cause {
    Harm(Harm),
    /// The names come last, and are a small part of most files.
    HarmToTheNames(Harm),
    EditByHand(u16),
}

/// Each node that differs is listed. Only a salvaged save may lose nodes, and it lists those too.
pub fn keeps_what_is_untouched(Harmed { cause, save }: &Harmed) {
    let save = save.read();
    let damage = match *cause {
        Cause::Harm(harm) => harm.damage(save.bytes()),
        Cause::HarmToTheNames(harm) => harm.damage_from(save.bytes(), save.document.table),
        Cause::EditByHand(nth) => {
            let mut edits = save.edits_by_hand();
            if edits.is_empty() {
                return;
            }
            edits.swap_remove(usize::from(nth) % edits.len())
        }
    };
    enforce(&damage, judge(&save, &damage));
}
