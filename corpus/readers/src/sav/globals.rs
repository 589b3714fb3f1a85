//! The script globals.

use serde_json::json;

use super::fault::{Fault, Faults};
use super::inventory::Marker;
use super::layout::{GLOBALS_EXT, GLOBALS_HIGH, GLOBALS_LOW, offset};
use super::slot::{Slot, Version};

/// A global with its value.
pub(super) struct Global {
    id: usize,
    value: i32,
}

impl Global {
    pub(super) fn to_json(&self) -> serde_json::Value {
        json!([self.id, self.value])
    }
}

/// Gives the globals that are not 0.
pub(super) fn read(slot: &Slot, marker: Marker, faults: Faults) -> Vec<Global> {
    let mut globals = Vec::new();

    let only_low_halves = has_16_bit_globals(slot, marker);
    for id in 0..GLOBALS_LOW.count {
        let low = slot.word(GLOBALS_LOW.at(id));
        let high = slot.word(GLOBALS_HIGH.at(id));
        let value = if only_low_halves && !faults.has(Fault::OldGlobalsUnsigned) {
            i32::from(low)
        } else {
            join_halves(low, high, faults)
        };
        globals.push(Global { id, value });
    }

    let mut first_id = GLOBALS_LOW.count;
    if faults.has(Fault::ExtendedGlobalsOffByOne) {
        first_id -= 1;
    }
    for index in 0..GLOBALS_EXT.count {
        let low = slot.word(GLOBALS_EXT.at(index));
        let high = slot.word(GLOBALS_EXT.at(index) + offset::HIGH_HALF);
        globals.push(Global {
            id: first_id + index,
            value: join_halves(low, high, faults),
        });
    }

    globals.retain(|global| global.value != 0);
    globals
}

/// Tells whether the slot's writer saved only the low half of each global.
fn has_16_bit_globals(slot: &Slot, marker: Marker) -> bool {
    if slot.version() == Version::Two {
        return true;
    }
    marker == Marker::Oldest && slot.is_zero(GLOBALS_HIGH.all())
}

fn join_halves(low: i16, high: i16, faults: Faults) -> i32 {
    let low = if faults.has(Fault::LowHalfSignExtended) {
        i32::from(low)
    } else {
        i32::from(low.cast_unsigned())
    };
    low | (i32::from(high) << i16::BITS)
}
