//! Damaged RELOAD documents and RSAV saves.

mod compare;
mod lost_names;
mod mends;
mod misfit;
mod ruling;
mod subject;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::{reload, rsav};

pub use compare::TreeSave;
pub use lost_names::{LostNames, gets_its_names_back};
pub use mends::{Known, is_mended_as_specified};

use super::judge::{Original, enforce, judge};
use crate::generate::damage::Harm;
use crate::generate::{AnyTree, SoundSave, edges};
use crate::reference::{self, Node, names};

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
            Self::Save(save) => save.read(),
        }
    }
}

/// A saved game, or only its globals, with the nodes that the engine writes and in its order. Repair
/// relies on that where it takes the schema for a witness.
#[derive(Debug)]
struct EngineSave(Node);

impl EngineSave {
    fn read(&self) -> TreeSave {
        TreeSave::new(&rsav::FORMAT, reference::reload::encode(&self.0))
    }
}

impl Arbitrary<'_> for EngineSave {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let has_only_globals = edges::one_in(u, 8)?;
        let SoundSave(mut root) = u.arbitrary()?;
        names::put_as_the_engine_writes(&mut root);
        if has_only_globals {
            let mut globals = root.ensure("script/globals").clone();
            if globals.children.is_empty() {
                globals.add("global", 7).add("int", 1);
            }
            root.children.clear();
            root.ensure("script").children.push(globals);
        }
        Ok(Self(root))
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

/// The tree keeps its shape, and each node that differs was touched and is listed as assumed.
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
