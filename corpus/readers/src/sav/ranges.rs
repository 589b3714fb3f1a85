//! The ranges outside which a value is an error. Those of heroes and items are checked as they are
//! read.

use super::fault::{Fault, Faults};
use super::layout::{
    CAMERA_FIRST_ARG, CAMERA_MODE, FOLLOWERS, LEADER, MAP, VEHICLE_ACTIVE, VEHICLE_NPC, offset,
};
use super::slot::Slot;
use crate::error::{Result, reject};

const LAST_DIRECTION: i16 = 3;
const CAMERA_FOLLOWS_HERO: i16 = 0;
const LAST_HERO_IN_LINE: i16 = 3;
const LAST_NPC: i16 = 299;

/// Checks the map, the directions, the camera and the vehicle.
pub(super) fn check(slot: &Slot, faults: Faults) -> Result<()> {
    if slot.word(MAP) < 0 && !faults.has(Fault::MapUnchecked) {
        return reject("the map is negative");
    }
    check_directions(slot, faults)?;
    check_camera(slot, faults)?;
    check_vehicle(slot, faults)
}

fn check_directions(slot: &Slot, faults: Faults) -> Result<()> {
    let mut records = vec![LEADER];
    if !faults.has(Fault::FollowersUnchecked) {
        records.extend((0..FOLLOWERS.count).map(|index| FOLLOWERS.at(index)));
    }
    for record in records {
        // A negative direction is only a warning.
        if slot.word(record + offset::DIRECTION) > LAST_DIRECTION {
            return reject("a hero's direction is too large");
        }
    }
    Ok(())
}

fn check_camera(slot: &Slot, faults: Faults) -> Result<()> {
    let follows_hero = slot.word(CAMERA_MODE) == CAMERA_FOLLOWS_HERO;
    if !follows_hero && !faults.has(Fault::CameraCheckedInEveryMode) {
        return Ok(());
    }
    let hero = slot.word(CAMERA_FIRST_ARG);
    if !(0..=LAST_HERO_IN_LINE).contains(&hero) {
        return reject("the camera follows a hero who is not in the line");
    }
    Ok(())
}

fn check_vehicle(slot: &Slot, faults: Faults) -> Result<()> {
    let is_riding = slot.word(VEHICLE_ACTIVE) != 0;
    if !is_riding {
        return Ok(());
    }
    let mut last_npc = LAST_NPC;
    if faults.has(Fault::VehicleNpcOffByOne) {
        last_npc += 1;
    }
    if !(0..=last_npc).contains(&slot.word(VEHICLE_NPC)) {
        return reject("the vehicle's NPC is out of range");
    }
    Ok(())
}
