//! The rules for the values of a saved game. Each severity follows what today's engine does.

use std::ops::{Range, RangeInclusive};

use super::camera::LAST_RANK;
use super::inventory::{HeldItem, word_in_16_bit_tables};
use super::layout::*;
use super::read::{Marker, OLD_VERSION};
use super::report::SlotCheck;
use super::rules;
use crate::rsav::{ACTIVE_SLOTS, LAST_NPC, last_inventory_slot};
use crate::rule::Rule;
use crate::text::{escape, plural};

const NOT_NEGATIVE: RangeInclusive<i16> = 0..=i16::MAX;
const DIRECTIONS: RangeInclusive<i16> = 0..=3;
const CAMERA_MODES: RangeInclusive<i16> = -1..=4;
/// As a palette: use the picture's own.
const DEFAULT_PALETTE: i16 = -1;
/// The engine takes the count in the 8-bit table as signed.
const LARGEST_8_BIT_COUNT: i16 = i8::MAX as i16;

impl SlotCheck<'_> {
    pub(super) fn check_game(&mut self) {
        if self.slot.version() == OLD_VERSION {
            self.report(&rules::VERSION_2, VERSION.words(), "expected 3, found 2");
        }
        self.slot = self.slot.trusted();
        self.check_range(&rules::OUT_OF_RANGE, MAP.word, NOT_NEGATIVE);
        self.check_leader();
        self.check_directions();
        self.check_control();
        self.check_camera();
        self.check_number(GOLD.words());
        self.check_vehicle();
        self.check_party();
        self.check_inventory();
        self.check_globals();
    }

    fn check_directions(&mut self) {
        for position in WALKERS {
            let word = position + DIRECTION.word;
            // A direction picks a frame. The engine skips a negative one, and reports a high one.
            let rule = if self.slot.word(word) < 0 {
                &rules::UNUSUAL_VALUE
            } else {
                &rules::OUT_OF_RANGE
            };
            self.check_range(rule, word, DIRECTIONS);
        }
    }

    fn check_camera(&mut self) {
        // In a mode that the engine does not know, the camera stands still.
        self.check_range(&rules::UNUSUAL_VALUE, CAMERA_MODE.word, CAMERA_MODES);
        if self.slot.followed_hero().is_some() {
            self.check_range(&rules::CAMERA_HERO, CAMERA_ARGS.word, 0..=LAST_RANK);
        }
    }

    fn check_vehicle(&mut self) {
        if self.slot.word(VEHICLE.word + RIDING.word) == 0 {
            return;
        }
        let npc = VEHICLE.word + RIDE_NPC.word;
        self.check_range(&rules::OUT_OF_RANGE, npc, 0..=LAST_NPC as i16);
        // The leader takes this speed, and not that of the game's own vehicle.
        let speed = VEHICLE.word + SPEED.word;
        self.check_range(&rules::VEHICLE_STUCK, speed, 1..=i16::MAX);
    }

    fn check_party(&mut self) {
        if self.slot.party().next().is_none() {
            let message = "expected a hero, found none";
            return self.report(&rules::EMPTY_PARTY, HERO_ID.words(), message);
        }
        self.check_active_heroes();
        for word in HERO_ID.words() {
            self.check_range(&rules::NEGATIVE_ID, word, NOT_NEGATIVE);
        }
        for hero in self.slot.party() {
            self.check_characters(HERO_NAME.element(hero));
            self.check_number(EXP.within(EXPERIENCE.at(hero)));
            self.check_number(EXP_NEXT.within(EXPERIENCE.at(hero)));
            for word in EQUIPMENT.element(hero) {
                self.check_range(&rules::NEGATIVE_ID, word, NOT_NEGATIVE);
            }
            if self.slot.word(PICS_MAGIC.word) == MAGIC {
                self.check_pictures(hero);
            }
        }
    }

    fn check_pictures(&mut self, hero: usize) {
        let record = HERO_PICS.at(hero);
        let picture = record + BATTLE_SPRITE.word;
        let palette = record + BATTLE_SPRITE.at(1);
        // The load menu draws the active heroes. It asks the picture for its own palette, even if
        // no picture could be loaded.
        let rule = if hero < ACTIVE_SLOTS && self.slot.word(palette) == DEFAULT_PALETTE {
            &rules::OUT_OF_RANGE
        } else {
            &rules::NEGATIVE_ID
        };
        self.check_range(rule, picture, NOT_NEGATIVE);
        for part in [DEFAULT_WEAPON, WALKABOUT_SPRITE] {
            self.check_range(&rules::NEGATIVE_ID, record + part.word, NOT_NEGATIVE);
        }
    }

    fn check_inventory(&mut self) {
        let slot = self.slot;
        if slot.marker() == Marker::Unknown {
            return self.report_word(&rules::BAD_MARKER, INV_MODE.word, "0 or 1");
        }
        // The engine empties a slot whose count is negative.
        if slot.may_have_a_negative_count() {
            for word in (0..slot.wide_slots()).map(word_in_16_bit_tables) {
                self.check_range(&rules::UNUSUAL_VALUE, word + ITEM_COUNT.word, NOT_NEGATIVE);
            }
        }
        let last = last_inventory_slot(slot.word(INVENTORY_SIZE.word).into()) as usize;
        let mut in_8_bit_table = 0;
        for item in slot.inventory() {
            if item.is_8_bit() {
                in_8_bit_table += 1;
                self.check_8_bit_count(item);
            } else {
                // The engine looks up the tags of a used slot's item with no lower bound.
                self.check_range(&rules::OUT_OF_RANGE, item.word, NOT_NEGATIVE);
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

    fn check_8_bit_count(&mut self, item: HeldItem) {
        // With any other marker, the engine does not read this table at all.
        if item.count > LARGEST_8_BIT_COUNT && self.slot.marker() == Marker::EightBit {
            let found = item.count;
            let message =
                format_args!("expected a count up to {LARGEST_8_BIT_COUNT}, found {found}");
            self.report(&rules::UNUSUAL_VALUE, item.word..item.word + 1, message);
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

    #[inline]
    fn check_range(&mut self, rule: &'static Rule, word: usize, range: RangeInclusive<i16>) {
        if !range.contains(&self.slot.word(word)) {
            let (lowest, highest) = range.into_inner();
            self.report_word(rule, word, format_args!("{lowest} to {highest}"));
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
        // A word is a character if its high byte is 0. With no early exit, the loop is vectorised.
        let (all, _) = self.slot.bytes_of(words.clone()).as_chunks();
        if all
            .iter()
            .fold(0, |bits, &word| bits | u16::from_le_bytes(word))
            <= u8::MAX.into()
        {
            return;
        }
        let is_no_character = |word: &usize| u8::try_from(self.slot.word(*word)).is_err();
        if let Some(word) = words.find(is_no_character) {
            self.report_word(&rules::BAD_CHARACTER, word, "0 to 255");
        }
    }
}
