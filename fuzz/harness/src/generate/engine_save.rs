//! Saves that an engine could have written.

use arbitrary::{Arbitrary, Result, Unstructured};

use super::{SoundSave, edges};
use crate::reference::{Node, names, reload};

/// A saved game, or only its globals, with the nodes that the engine writes and in its order. Repair
/// relies on that where it takes the schema for a witness.
#[derive(Debug)]
pub struct EngineSave(pub Node);

impl EngineSave {
    /// The file.
    pub fn bytes(&self) -> Vec<u8> {
        reload::encode(&self.0)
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
