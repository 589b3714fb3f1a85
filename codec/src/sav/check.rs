//! The rules of a legacy file, slot by slot.

use std::fmt::{self, Display};
use std::ops::{Range, RangeInclusive};

use super::element::Element;
use super::layout::*;
use super::read::{LegacySlot, Marker, OLD_VERSION, SlotKind, slots};
use super::rules;
use crate::file;
use crate::finding::Findings;
use crate::limits::MAX_SAVE_BYTES;
use crate::rsav::{LAST_NPC, last_inventory_slot};
use crate::rule::Rule;
use crate::text::{escape, plural};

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
    let mut findings = Findings::default();
    if !slots(bytes).any(|slot| is_from_the_engine(slot, bytes.len())) {
        report_strange_file(bytes, &mut findings);
        return findings;
    }
    for slot in slots(bytes) {
        let findings = &mut findings;
        SlotCheck { slot, findings }.run();
    }
    // A cut that is reported explains the length already.
    if !bytes.len().is_multiple_of(WORD_BYTES) && !slots(bytes).any(LegacySlot::is_cut) {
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

struct SlotCheck<'a> {
    slot: LegacySlot<'a>,
    findings: &'a mut Findings,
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

    fn check_game(&mut self) {
        if self.slot.version() == OLD_VERSION {
            self.report(&rules::VERSION_2, VERSION.words(), "expected 3, found 2");
        }
        self.slot = self.slot.trusted();
        self.check_state();
        self.check_party();
        self.check_inventory();
        self.check_globals();
    }

    fn check_state(&mut self) {
        self.check_range(MAP.word, 0..=i16::MAX);
        for position in WALKERS {
            self.check_range(position + DIRECTION.word, 0..=3);
        }
        self.check_range(CAMERA_MODE.word, -1..=4);
        self.check_number(GOLD.words());
        if self.slot.word(VEHICLE.word + RIDING.word) != 0 {
            self.check_range(VEHICLE.word + RIDE_NPC.word, 0..=LAST_NPC as i16);
        }
    }

    fn check_party(&mut self) {
        for hero in self.slot.party() {
            self.check_characters(HERO_NAME.element(hero));
            self.check_number(EXP.within(EXPERIENCE.at(hero)));
            self.check_number(EXP_NEXT.within(EXPERIENCE.at(hero)));
        }
        if self.slot.party().next().is_none() {
            let message = "expected a hero, found none";
            self.report(&rules::EMPTY_PARTY, HERO_ID.words(), message);
        }
    }

    fn check_inventory(&mut self) {
        let slot = self.slot;
        if slot.marker() == Marker::Unknown {
            let message = format_args!("expected 0 or 1, found {}", slot.word(INV_MODE.word));
            return self.report(&rules::BAD_MARKER, INV_MODE.element(0), message);
        }
        let last = last_inventory_slot(slot.word(INVENTORY_SIZE.word).into()) as usize;
        let mut in_8_bit_table = 0;
        for item in slot.inventory() {
            if item.is_8_bit() {
                in_8_bit_table += 1;
            } else {
                self.check_range(item.word, -1..=i16::MAX);
            }
            if item.slot > last {
                let message = format_args!("expected a slot from 0 to {last}, found {}", item.slot);
                self.report(&rules::ITEM_BEYOND_SIZE, item.word..item.word + 1, message);
            }
        }
        if in_8_bit_table > 0 && slot.marker() != Marker::EightBit {
            let items = plural(in_8_bit_table, "used slot");
            let message = format_args!(
                "expected the items in the 16-bit tables, found {items} in the 8-bit one"
            );
            self.report(&rules::INVENTORY_LOST, INV_MODE.words(), message);
        }
    }

    fn check_globals(&mut self) {
        if !self.slot.has_16_bit_globals() {
            return;
        }
        for word in GLOBALS_LOW.words() {
            let value = self.slot.word(word);
            if value < 0 {
                let message = format_args!("found {value}, which would load as {}", value as u16);
                self.report(&rules::GLOBAL_SIGN_LOST, word..word + 1, message);
            }
        }
    }

    fn check_range(&mut self, word: usize, range: RangeInclusive<i16>) {
        let value = self.slot.word(word);
        if !range.contains(&value) {
            let (lowest, highest) = range.into_inner();
            let message = format_args!("expected {lowest} to {highest}, found {value}");
            self.report(&rules::OUT_OF_RANGE, word..word + 1, message);
        }
    }

    fn check_number(&mut self, words: Range<usize>) {
        if self.slot.number(words.clone()).is_some() {
            return self.check_characters(words);
        }
        let text: Vec<_> = self.slot.text(words.clone()).collect();
        let found = escape(&text);
        let message = format_args!("expected a 32-bit decimal number, found \"{found}\"");
        self.report(&rules::BAD_NUMBER, words, message);
    }

    fn check_characters(&mut self, mut words: Range<usize>) {
        let is_no_character = |word: &usize| u8::try_from(self.slot.word(*word)).is_err();
        if let Some(word) = words.find(is_no_character) {
            let message = format_args!("expected 0 to 255, found {}", self.slot.word(word));
            self.report(&rules::BAD_CHARACTER, word..word + 1, message);
        }
    }

    #[cold]
    fn report(&mut self, rule: &'static Rule, words: Range<usize>, message: impl Display) {
        let span = self.slot.span(words.clone());
        // The path is worked out only if the finding is kept.
        let field = fmt::from_fn(|f| match Element::holding(self.slot.index, words.start) {
            Some((_, path)) => f.write_str(&path),
            None => Ok(()),
        });
        self.findings.add(rule, span, field, message);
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
