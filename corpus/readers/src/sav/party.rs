//! The heroes.

use serde_json::json;

use super::fault::{Fault, Faults};
use super::layout::{
    ACTIVE_PARTY_SLOTS, EXPERIENCE, HERO_ID, HERO_NAME, HERO_PICS, HERO_STATS, PARTY_SLOTS,
    PICS_MAGIC, offset,
};
use super::slot::Slot;
use super::text;
use crate::error::{Result, reject};

/// The value of `pics_magic` if the pictures were written.
const PICTURES_WRITTEN: i16 = 4444;
const DEFAULT_PALETTE: i16 = -1;

/// The hero in an occupied party slot.
pub(super) struct Hero {
    party_slot: usize,
    id: i16,
    name: String,
    level: i16,
}

impl Hero {
    pub(super) fn to_json(&self) -> serde_json::Value {
        json!({
            "slot": self.party_slot,
            "id": self.id,
            "name": self.name,
            "level": self.level,
        })
    }
}

/// Checks and gives the heroes. An empty party slot may hold stale data, so it is not checked.
pub(super) fn read(slot: &Slot, faults: Faults) -> Result<Vec<Hero>> {
    let mut party_slots = PARTY_SLOTS;
    if faults.has(Fault::LastPartySlotSkipped) {
        party_slots -= 1;
    }
    let mut heroes = Vec::new();
    for party_slot in 0..party_slots {
        let stored_id = slot.word(HERO_ID.at(party_slot));
        if stored_id <= 0 {
            continue;
        }
        if !faults.has(Fault::ExperienceUnchecked) {
            check_experience(slot, party_slot, faults)?;
        }
        check_battle_picture(slot, party_slot)?;
        let id = if faults.has(Fault::HeroIdBias) {
            stored_id
        } else {
            stored_id - 1
        };
        heroes.push(Hero {
            party_slot,
            id,
            name: text::read_text(slot.words(HERO_NAME.record(party_slot)), faults),
            level: slot.word(HERO_STATS.at(party_slot) + offset::LEVEL),
        });
    }
    Ok(heroes)
}

fn check_experience(slot: &Slot, party_slot: usize, faults: Faults) -> Result<()> {
    let record = slot.words(EXPERIENCE.record(party_slot));
    let (gained, needed) = record.split_at(offset::EXP_NEXT);
    text::read_number(gained, faults)?;
    text::read_number(needed, faults)?;
    Ok(())
}

/// Rejects the one negative picture that crashes the load menu. Any other is only a warning.
fn check_battle_picture(slot: &Slot, party_slot: usize) -> Result<()> {
    if slot.word(PICS_MAGIC) != PICTURES_WRITTEN {
        return Ok(());
    }
    if party_slot >= ACTIVE_PARTY_SLOTS {
        return Ok(());
    }
    let record = HERO_PICS.at(party_slot);
    let picture = slot.word(record);
    let palette = slot.word(record + offset::BATTLE_PALETTE);
    if picture < 0 && palette == DEFAULT_PALETTE {
        return reject("a hero's battle picture is negative");
    }
    Ok(())
}
