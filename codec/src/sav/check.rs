use std::fmt::{self, Display};
use std::ops::{Range, RangeInclusive};

use super::layout::*;
use super::{LegacySlot, Marker, SlotKind, rules, slots};
use crate::limits::MAX_SAVE_BYTES;
use crate::rsav::{LAST_NPC, last_inventory_slot};
use crate::text::{escape, plural};
use crate::{Findings, Rule, file};

/// Applies every rule.
pub fn check(bytes: &[u8]) -> Findings {
    if bytes.len() > MAX_SAVE_BYTES {
        return file::too_large();
    }
    if let Some(findings) = file::foreign(bytes) {
        return findings;
    }
    let mut findings = Findings::default();
    if is_another_games(bytes) {
        let message = "expected a slot that is empty or holds a game, found none";
        findings.add(&rules::OTHER_GAME, 0..bytes.len().min(16), "", message);
        return findings;
    }
    for slot in slots(bytes) {
        SlotCheck {
            slot,
            findings: &mut findings,
        }
        .run();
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

/// Whether there is data, and no slot shows any sign of OHRRPGCE.
fn is_another_games(bytes: &[u8]) -> bool {
    let is_ours = |slot: LegacySlot<'_>| {
        slot.has_gold()
            || slot.is_used()
                && (slot.bytes.len() == SLOT_BYTES || slot.bytes.len() < 2 * GOLD.end())
            || slot.kind() == SlotKind::Globals
            || slot.kind() == SlotKind::Leftovers && bytes.len().is_multiple_of(SLOT_BYTES)
    };
    !slots(bytes).any(is_ours) && slots(bytes).any(|slot| slot.kind() != SlotKind::Nothing)
}

struct SlotCheck<'a> {
    slot: LegacySlot<'a>,
    findings: &'a mut Findings,
}

impl SlotCheck<'_> {
    fn run(&mut self) {
        let slot = self.slot;
        let version = VERSION.word..VERSION.end();
        match slot.kind() {
            SlotKind::Nothing | SlotKind::Globals => {}
            SlotKind::Leftovers => {
                let what = if slot.has_gold() {
                    "a deleted save"
                } else {
                    "other data"
                };
                self.report(
                    &rules::LEFTOVERS,
                    version,
                    format_args!("expected zeros, found {what}"),
                );
            }
            SlotKind::Unknown => {
                let message = format_args!("expected 0, 2 or 3, found {}", slot.word(VERSION.word));
                self.report(&rules::UNKNOWN_VERSION, version, message);
            }
            SlotKind::Game if slot.bytes.len() < SLOT_BYTES => {
                let message =
                    format_args!("expected {SLOT_BYTES} bytes, found {}", slot.bytes.len());
                let field = format_args!("slot[{}]", slot.index());
                self.findings.add(
                    &rules::TRUNCATED_SLOT,
                    slot.span(SLOT_WORDS..SLOT_WORDS),
                    field,
                    message,
                );
            }
            SlotKind::Game => {
                if slot.word(VERSION.word) == 2 {
                    self.report(&rules::VERSION_2, version, "expected 3, found 2");
                }
                self.slot = slot.trusted();
                self.check_state();
                self.check_party();
                self.check_inventory();
                self.check_globals();
            }
        }
    }

    fn check_state(&mut self) {
        self.range(MAP.word, 0..=i16::MAX);
        for position in [
            LEADER.word,
            FOLLOWERS.at(0),
            FOLLOWERS.at(1),
            FOLLOWERS.at(2),
        ] {
            self.range(position + DIRECTION.word, 0..=3);
        }
        self.range(CAMERA_MODE.word, -1..=4);
        self.number(GOLD.word..GOLD.end());
        if self.slot.word(VEHICLE.word + RIDING.word) != 0 {
            self.range(VEHICLE.word + RIDE_NPC.word, 0..=LAST_NPC as i16);
        }
    }

    fn check_party(&mut self) {
        for hero in self.slot.party() {
            self.characters(HERO_NAME.at(hero)..HERO_NAME.at(hero + 1));
            for part in [EXP, EXP_NEXT] {
                self.number(EXPERIENCE.at(hero) + part.word..EXPERIENCE.at(hero) + part.end());
            }
        }
        if self.slot.party().next().is_none() {
            self.report(
                &rules::EMPTY_PARTY,
                HERO_ID.word..HERO_ID.end(),
                "expected a hero, found none",
            );
        }
    }

    fn check_inventory(&mut self) {
        let (slot, marker) = (self.slot, INV_MODE.word..INV_MODE.end());
        if slot.marker() == Marker::Unknown {
            let message = format_args!("expected 0 or 1, found {}", slot.word(INV_MODE.word));
            return self.report(&rules::BAD_MARKER, INV_MODE.word..INV_MODE.at(1), message);
        }
        let last = last_inventory_slot(slot.word(INVENTORY_SIZE.word).into()) as usize;
        let mut in_8_bit_table = 0;
        for item in slot.inventory() {
            in_8_bit_table += usize::from(item.is_8_bit());
            if item.id < -1 {
                self.range(item.word, -1..=i16::MAX);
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
            self.report(&rules::INVENTORY_LOST, marker, message);
        }
    }

    fn check_globals(&mut self) {
        if self.slot.has_16_bit_globals() {
            for word in GLOBALS_LOW.word..GLOBALS_LOW.end() {
                let value = self.slot.word(word);
                if value < 0 {
                    let message =
                        format_args!("found {value}, which would load as {}", value as u16);
                    self.report(&rules::GLOBAL_SIGN_LOST, word..word + 1, message);
                }
            }
        }
    }

    fn range(&mut self, word: usize, range: RangeInclusive<i16>) {
        let value = self.slot.word(word);
        if !range.contains(&value) {
            let message = format_args!(
                "expected {} to {}, found {value}",
                range.start(),
                range.end()
            );
            self.report(&rules::OUT_OF_RANGE, word..word + 1, message);
        }
    }

    fn number(&mut self, words: Range<usize>) {
        if self.slot.number(words.clone()).is_some() {
            return self.characters(words);
        }
        let text: Vec<_> = self.slot.text(words.clone()).collect();
        let message = format_args!(
            "expected a 32-bit decimal number, found \"{}\"",
            escape(&text)
        );
        self.report(&rules::BAD_NUMBER, words, message);
    }

    fn characters(&mut self, mut words: Range<usize>) {
        if let Some(word) = words.find(|&word| u8::try_from(self.slot.word(word)).is_err()) {
            let message = format_args!("expected 0 to 255, found {}", self.slot.word(word));
            self.report(&rules::BAD_CHARACTER, word..word + 1, message);
        }
    }

    #[cold]
    fn report(&mut self, rule: &'static Rule, words: Range<usize>, message: impl Display) {
        let field = fmt::from_fn(|f| {
            let (path, ..) = locate(words.start).ok_or(fmt::Error)?;
            write!(f, "slot[{}]/{path}", self.slot.index())
        });
        self.findings
            .add(rule, self.slot.span(words.clone()), field, message);
    }
}
