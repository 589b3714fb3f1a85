//! A slot's globals, which grew from 16 bits to 32 with nothing to mark the change.

use super::layout::*;
use super::read::{Exporter, LegacySlot, Marker, OLD_VERSION};

/// The last id of a global that a legacy save can hold.
pub(crate) const LAST_GLOBAL: usize = GLOBALS_LOW.count + GLOBALS_EXT.count - 1;

/// The words of a global's two halves.
pub(crate) struct GlobalWords {
    pub(crate) low: usize,
    pub(crate) high: usize,
}

impl GlobalWords {
    pub(crate) fn of(id: usize) -> Self {
        match id.checked_sub(GLOBALS_LOW.count) {
            None => Self {
                low: GLOBALS_LOW.at(id),
                high: GLOBALS_HIGH.at(id),
            },
            Some(index) => Self {
                low: GLOBALS_EXT.at(index) + LOW.word,
                high: GLOBALS_EXT.at(index) + HIGH.word,
            },
        }
    }
}

impl LegacySlot<'_> {
    /// Whether the globals are the signed 16-bit ones of an early release.
    pub(crate) fn has_16_bit_globals(self) -> bool {
        if self.version() == OLD_VERSION {
            return true;
        }
        if self.has_marker() {
            return self.marker() == Marker::Early && self.is_zero(GLOBALS_HIGH.words());
        }
        let is_early = match self.exporter {
            Exporter::SixteenBit => self.bytes.len() == SLOT_BYTES,
            Exporter::EndsWithSlot(last) => self.index == last,
            Exporter::Unknown => false,
        };
        is_early && self.is_zero(GLOBALS_HIGH.word..GLOBALS_EXT.end())
    }

    /// Whether the marker is there to tell the slot's age. A deleted save keeps it, with its gold.
    pub(super) fn has_marker(self) -> bool {
        self.is_used() || self.has_gold()
    }

    /// Whether today's engine would read one of its negative globals as positive.
    pub(super) fn loses_a_sign(self) -> bool {
        let is_negative = |word| self.word(word) < 0;
        self.has_16_bit_globals() && GLOBALS_LOW.words().any(is_negative)
    }

    /// The ids of the globals that are not 0, each with its value.
    pub(crate) fn globals(self) -> impl Iterator<Item = (usize, i32)> {
        let slot = self.trusted();
        let are_narrow = self.has_16_bit_globals();
        let value_of = move |id| {
            let words = GlobalWords::of(id);
            let low = slot.word(words.low);
            if are_narrow && id < GLOBALS_LOW.count {
                i32::from(low)
            } else {
                (i32::from(slot.word(words.high)) << 16) | i32::from(low as u16)
            }
        };
        let all = (0..=LAST_GLOBAL).map(move |id| (id, value_of(id)));
        all.filter(|&(_, value)| value != 0)
    }
}
