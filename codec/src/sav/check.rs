//! The rules of a legacy file, slot by slot.

use std::ops::Range;

use super::footer::without_footer;
use super::layout::*;
use super::read::{LegacySlot, SlotKind, slots};
use super::report::SlotCheck;
use super::rules;
use super::undo::undo;
use crate::file;
use crate::finding::Findings;
use crate::limits::MAX_SAVE_BYTES;
use crate::text::plural;

/// How many of its first bytes a finding about a whole file points at.
const SHOWN_BYTES: usize = 16;

/// Applies every rule.
pub fn check(bytes: &[u8]) -> Findings {
    if bytes.len() > MAX_SAVE_BYTES {
        return file::too_large();
    }
    if let Some(findings) = file::foreign(bytes) {
        return findings;
    }
    if let Some(original) = undo(bytes) {
        return original.blame(bytes);
    }
    let mut findings = Findings::default();
    if !slots(bytes).any(|slot| is_from_the_engine(slot, bytes.len())) {
        report_strange_file(bytes, &mut findings);
        return findings;
    }
    let body = without_footer(bytes);
    for slot in slots(body) {
        let findings = &mut findings;
        SlotCheck { slot, findings }.run();
    }
    // A footer or a cut that is reported explains the length already.
    if body.len() < bytes.len() {
        let found = plural(bytes.len() - body.len(), "more byte");
        let message = format_args!("expected the end of the file, found {found}");
        findings.add(&rules::FOOTER, body.len()..bytes.len(), "", message);
    } else if !bytes.len().is_multiple_of(WORD_BYTES) && !slots(bytes).any(LegacySlot::is_cut) {
        let message = format_args!("expected whole words, found {} bytes", bytes.len());
        let last_byte = bytes.len() - 1..bytes.len();
        findings.add(&rules::ODD_LENGTH, last_byte, "", message);
    }
    findings.sort();
    findings
}

/// Applies the rules that concern one slot.
pub fn check_slot(slot: LegacySlot<'_>) -> Findings {
    let mut findings = Findings::default();
    SlotCheck {
        slot,
        findings: &mut findings,
    }
    .run();
    findings
}

/// Whether a slot shows any sign of having been written by OHRRPGCE.
fn is_from_the_engine(slot: LegacySlot<'_>, file_len: usize) -> bool {
    let is_whole = slot.bytes.len() == SLOT_BYTES;
    let is_cut_before_gold = slot.bytes.len() < WORD_BYTES * GOLD.end();
    slot.has_gold()
        || match slot.kind() {
            SlotKind::Game => is_whole || is_cut_before_gold,
            SlotKind::Globals => true,
            SlotKind::Leftovers => file_len.is_multiple_of(SLOT_BYTES),
            SlotKind::Nothing | SlotKind::Unknown => false,
        }
}

/// For a file in which no slot shows a sign of OHRRPGCE. The engine does leave empty ones.
fn report_strange_file(bytes: &[u8], findings: &mut Findings) {
    if slots(bytes).any(|slot| slot.kind() != SlotKind::Nothing) {
        let message = "expected a slot that is empty or holds a game, found none";
        let start_of_file = 0..bytes.len().min(SHOWN_BYTES);
        findings.add(&rules::OTHER_GAME, start_of_file, "", message);
    } else if !bytes.is_empty() {
        let zeros = plural(bytes.len(), "zero byte");
        let message = format_args!("expected a save in some slot, found only {zeros}");
        findings.add(&rules::ZEROED, 0..bytes.len(), "", message);
    }
}

impl SlotCheck<'_> {
    fn run(&mut self) {
        match self.slot.kind() {
            SlotKind::Nothing | SlotKind::Globals => {}
            SlotKind::Leftovers => self.check_leftovers(),
            SlotKind::Unknown => {
                let found = self.slot.version();
                let message = format_args!("expected 0, 2 or 3, found {found}");
                self.report(&rules::UNKNOWN_VERSION, VERSION.words(), message);
                self.findings.skip_checks();
            }
            SlotKind::Game if self.slot.is_cut() => self.report_cut(),
            SlotKind::Game => self.check_game(),
        }
    }

    fn check_leftovers(&mut self) {
        let slot = self.slot;
        // Deleting a save zeroes its first word only, so its gold would still be there.
        if slot.is_zero(0..GOLD.end()) && holds_the_rest_of_a_game(slot) {
            let zeros = slot.bytes.iter().take_while(|&&byte| byte == 0).count();
            let found = plural(zeros, "zero byte");
            let message = format_args!("expected the start of a saved game, found {found}");
            return self.report(&rules::ZEROED, 0..zeros / WORD_BYTES, message);
        }
        let found = if slot.has_gold() {
            "a deleted save"
        } else {
            "other data"
        };
        let message = format_args!("expected zeros, found {found}");
        self.report(&rules::LEFTOVERS, VERSION.words(), message);
    }

    fn report_cut(&mut self) {
        let slot = self.slot;
        let end = slot.span(SLOT_WORDS..SLOT_WORDS);
        let field = format_args!("slot[{}]", slot.index);
        let message = format_args!("expected {SLOT_BYTES} bytes, found {}", slot.bytes.len());
        self.findings
            .add(&rules::TRUNCATED_SLOT, end, field, message);
        self.findings.skip_checks();
    }
}

/// Whether what is left of a slot is a saved game's, and not junk.
fn holds_the_rest_of_a_game(slot: LegacySlot<'_>) -> bool {
    // A reader skips words that are no characters, so junk with one digit in it reads as a number.
    let is_plain_number = |words: Range<usize>| {
        let mut each = words.clone().map(|word| slot.word(word));
        each.all(|word| u8::try_from(word).is_ok()) && slot.number(words).is_some()
    };
    let has_experience = |hero| {
        let record = EXPERIENCE.at(hero);
        is_plain_number(EXP.within(record)) && is_plain_number(EXP_NEXT.within(record))
    };
    let has_both_magics =
        slot.word(PICS_MAGIC.word) == MAGIC && slot.word(BITS_MAGIC.word) == MAGIC;
    (0..PARTY_SLOTS).any(has_experience) || has_both_magics
}
