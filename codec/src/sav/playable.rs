//! States that load as they were saved, and in which the player may not be able to go on.

use super::layout::{CURRENT, HERO_ID, HERO_STATS, LEADER, MAXIMUM, SUSPEND, X, Y};
use super::report::SlotCheck;
use super::rules;
use crate::rsav::playable::{TILE_PIXELS, is_dead, is_on_grid};
use crate::rsav::{ACTIVE_SLOTS, Stat};

/// The bit of [`SUSPEND`] for the player's control.
const PLAYER_BIT: usize = 1;

impl SlotCheck<'_> {
    pub(super) fn check_leader(&mut self) {
        let mut coordinates = [X, Y].into_iter().map(|axis| LEADER.word + axis.word);
        if let Some(word) = coordinates.find(|&word| !is_on_grid(self.slot.word(word).into())) {
            let expected = format_args!("a multiple of {TILE_PIXELS}");
            self.report_word(&rules::OFF_GRID, word, expected);
        }
    }

    pub(super) fn check_control(&mut self) {
        if self.slot.bit(SUSPEND.word, PLAYER_BIT) {
            let expected = format_args!("bit {PLAYER_BIT} to be off");
            self.report_word(&rules::CONTROL_SUSPENDED, SUSPEND.word, expected);
        }
    }

    /// For a party that has a hero.
    pub(super) fn check_active_heroes(&mut self) {
        let slot = self.slot;
        let active = || slot.party().take_while(|&hero| hero < ACTIVE_SLOTS);
        let Some(leader) = active().next() else {
            let ids = HERO_ID.word..HERO_ID.at(ACTIVE_SLOTS);
            let message = "expected a hero in party slots 0 to 3, found heroes only in the reserve";
            return self.report(&rules::NO_ACTIVE_HERO, ids, message);
        };
        let current_hp = |hero| HERO_STATS.at(hero) + CURRENT.at(Stat::Hp as usize);
        let maximum_hp = |hero| HERO_STATS.at(hero) + MAXIMUM.at(Stat::Hp as usize);
        let value = |word| i32::from(slot.word(word));
        if active().all(|hero| is_dead(value(current_hp(hero)), value(maximum_hp(hero)))) {
            let word = current_hp(leader);
            let message = "expected an active hero with HP above 0, found none";
            self.report(&rules::PARTY_DEAD, word..word + 1, message);
        }
    }
}
