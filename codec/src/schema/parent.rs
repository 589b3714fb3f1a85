//! What the checker keeps for a node while it checks that node's children.

use super::row_set::RowSet;
use super::table::{Relations, RowId};

/// In [`Parent::last_key`]: a key has failed to rise, so some key may be there twice.
pub(super) const UNORDERED: i64 = i64::MAX;

/// A node whose children are being checked.
pub(super) struct Parent {
    /// The children that have come up, as bits.
    pub(super) seen: RowSet,
    /// The key of its last keyed child. Keys that only rise cannot repeat.
    pub(super) last_key: i64,
    /// Where its bytes start.
    pub(super) start: usize,
    /// The lumps whose nodes may be below it.
    pub(super) lumps: u32,
    /// Its row's line of children, kept here to spare the hot loop a look-up.
    pub(super) line: u32,
    pub(super) row: RowId,
}

impl Parent {
    #[inline]
    pub(super) fn new(start: usize, row: RowId, relations: &Relations, lumps: u32) -> Self {
        Self {
            seen: RowSet::default(),
            last_key: i64::MIN,
            start,
            lumps,
            line: relations.line,
            row,
        }
    }

    /// Whether a child that may not repeat has come up before.
    #[inline]
    pub(super) fn has_had(&self, child: &Relations) -> bool {
        self.seen.contains(child.member) && !child.repeats
    }

    #[inline]
    pub(super) fn count(&mut self, child: &Relations) {
        self.seen.insert(child.member);
    }

    #[inline]
    pub(super) fn note_key(&mut self, key: i64) {
        let has_risen = key > self.last_key;
        self.last_key = if has_risen { key } else { UNORDERED };
    }
}
