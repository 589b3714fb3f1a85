//! Makes a slot that is cut short whole again, and says what the cut has cost.

use std::ops::Range;

use super::layout::*;
use super::read::LegacySlot;

/// A slot that was cut, at its full length.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Completed {
    /// Its 60,000 bytes.
    pub bytes: Vec<u8>,
    /// The blocks that the cut has reached, each with its first element that is lost.
    pub lost: Vec<(&'static Block, usize)>,
    /// Whether those come from the other slot. If not, they are zeros.
    pub is_from_other: bool,
    /// Whether a global has kept its low half and lost its high one.
    pub has_half_globals: bool,
}

impl LegacySlot<'_> {
    /// Fills the rest of a cut slot with zeros, or from `other` if that has the same party. `None` if
    /// the cut has taken the heroes, so that there is no game left.
    pub fn complete(self, other: Option<LegacySlot<'_>>) -> Option<Completed> {
        let end = self.bytes.len() / WORD_BYTES;
        let is_alike = |other: &LegacySlot<'_>| {
            let is_the_same = |words: Range<usize>| {
                let words = words.start.min(end)..words.end.min(end);
                self.bytes_of(words.clone()) == other.bytes_of(words)
            };
            let blocks = [VERSION, HERO_ID, INV_MODE].map(|block| block.words());
            other.bytes.len() == SLOT_BYTES && blocks.into_iter().all(is_the_same)
        };
        let other = other.filter(is_alike);
        if end
            < if other.is_some() {
                GOLD.end()
            } else {
                HERO_STATS.at(1)
            }
        {
            return None;
        }

        let cut_blocks = SLOT.iter().filter(|block| end < block.end());
        // Half of a number or of an item would be a wrong one.
        let first_lost = |block: &Block| end.saturating_sub(block.word) / block.stride();
        let mut lost: Vec<_> = cut_blocks.map(|block| (block, first_lost(block))).collect();
        let kept = lost
            .first()
            .map_or(end, |&(block, element)| block.at(element));
        lost.retain(|(block, _)| block.word != PAD_END.word);

        let mut bytes = self.bytes_of(0..kept).to_vec();
        bytes.extend(other.map_or(&[][..], |other| &other.bytes[bytes.len()..]));
        bytes.resize(SLOT_BYTES, 0);
        if other.is_none() {
            spell_lost_experience(&mut bytes, kept);
        }
        let halves_lost = kept.saturating_sub(GLOBALS_HIGH.word)..GLOBALS_HIGH.count;
        let mut halves = halves_lost.map(|id| GLOBALS_LOW.at(id));
        Some(Completed {
            bytes,
            lost,
            is_from_other: other.is_some(),
            has_half_globals: halves.any(|word| word < kept && self.word(word) != 0),
        })
    }

    /// Whether the marks that a save has in its second half are where they belong. If a byte was
    /// lost before them, they are not.
    pub fn has_its_last_marks(self) -> bool {
        self.word(BITS_MAGIC.word) == MAGIC
    }
}

/// Experience is text, and a hero's must spell a number.
fn spell_lost_experience(bytes: &mut [u8], kept: usize) {
    let heroes: Vec<_> = LegacySlot::alone(0, bytes).party().collect();
    let records = heroes.into_iter().map(|hero| EXPERIENCE.at(hero));
    for record in records.filter(|&record| record >= kept) {
        for number in [EXP, EXP_NEXT] {
            bytes[WORD_BYTES * number.within(record).start] = b'0';
        }
    }
}
