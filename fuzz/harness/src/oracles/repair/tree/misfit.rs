//! Saved games that do not fit the schema.

use arbitrary::{Arbitrary, Unstructured};

use super::compare::TreeSave;
use super::{EngineSave, Sound};
use crate::generate::edges;

/// A way in which a saved game does not fit the schema, and so fails as a witness to any mend.
#[derive(Debug, Clone, Copy)]
pub(super) enum Misfit {
    None,
    UnknownNode,
    MissingNode,
    RepeatedNode,
    OddType,
    UnusedValue,
    RootName,
}

impl Arbitrary<'_> for Misfit {
    fn arbitrary(u: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        use Misfit::{MissingNode, OddType, RepeatedNode, RootName, UnknownNode, UnusedValue};
        if !edges::one_in(u, 8)? {
            return Ok(Self::None);
        }
        u.choose(&[
            UnknownNode,
            MissingNode,
            RepeatedNode,
            OddType,
            UnusedValue,
            RootName,
        ])
        .copied()
    }
}

impl Misfit {
    /// The save with this misfit, if it is a saved game and this is one.
    pub(super) fn of(self, save: &Sound) -> Option<TreeSave> {
        let Sound::Save(EngineSave(root)) = save else {
            return None;
        };
        let mut root = root.clone();
        let state = root.first_mut("state")?;
        match self {
            Self::None => return None,
            Self::UnknownNode => _ = state.add("mystery", 1),
            Self::MissingNode => state.remove("gold"),
            Self::RepeatedNode => _ = state.add("gold", 1),
            // With its length, this has the size of no integer, so no changed type explains it.
            Self::OddType => state.ensure("gold").value = "55".into(),
            Self::UnusedValue => state.value = 1.into(),
            Self::RootName => root.name = b"RSAV".to_vec(),
        }
        Some(TreeSave::of(&EngineSave(root)))
    }
}
