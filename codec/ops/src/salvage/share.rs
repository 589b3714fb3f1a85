//! What is known of a lump that holds a part of the tree.

use savecheck_codec::schema::Place;

/// A slot's lump that is to be salvaged.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    /// Its name.
    pub(crate) lump: &'static str,
    /// The save's version, if another lump gives that.
    pub(crate) version: Option<i64>,
    /// Whether the slot is a saved game, and not only exported globals.
    pub(crate) is_of_a_game: bool,
}

impl Share {
    /// Whether it holds the nodes of a row, or some of their descendants. Without a share, as in a
    /// whole file, every row is held.
    pub(super) fn holds(share: Option<Self>, place: Place) -> bool {
        let Some(Self { lump, .. }) = share else {
            return true;
        };
        let holds_a_child = || place.children().any(|child| Self::holds(share, child));
        place.lump() == lump || place.is_shared() && holds_a_child()
    }
}
