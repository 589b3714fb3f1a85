//! A map's NPCs, and the vehicle that one of them is.

use savecheck_codec::rsav::Save;
use savecheck_codec::{TagId, VehicleId};

use crate::error::Error;
use crate::game::Game;
use crate::layout::{self, Layout, MapLump};
use crate::records::{Record, after_header};

/// A map's instances are arrays of this many words: x, y, definition, direction, frame and pool.
pub(crate) const NPC_INSTANCES: usize = 300;
const DEFINITION_ARRAY: usize = 2;
const POOL_ARRAY: usize = 5;

/// The pool of the definitions that all maps share. Old games have no pool array, which reads as 0.
const GLOBAL_POOL: i64 = 1;

// Words of an NPC's definition.
const FIRST_TAG_CONDITION: usize = 9;
const SECOND_TAG_CONDITION: usize = 10;
const ONETIME_FLAG: usize = 11;
/// The vehicle's id plus 1; 0 for an NPC that is no vehicle.
const VEHICLE: usize = 14;

impl Game {
    /// The id of the vehicle that the party rides, which a legacy save leaves to the game.
    ///
    /// `None` if the party is on foot, or if the NPC is gone, hidden or no vehicle.
    ///
    /// # Errors
    /// [`Error::Io`] or [`Error::TooLarge`] if the map's lumps cannot be read.
    pub fn vehicle_of(&self, save: &Save) -> Result<Option<VehicleId>, Error> {
        let instance = save
            .vehicle()
            .and_then(|vehicle| usize::try_from(vehicle.npc).ok());
        let Some(instance) = instance.filter(|&instance| instance < NPC_INSTANCES) else {
            return Ok(None);
        };
        // The engine looks in the game's own map. The save's NPCs play no part.
        let map = save.location().map.into();
        let Some(definition) = npc_definition(&self.layout, map, instance)? else {
            return Ok(None);
        };
        let npc = Record(&definition);
        let id = npc.word(VEHICLE) - 1;
        Ok((id >= 0 && is_visible(npc, save)).then_some(VehicleId(id as i32)))
    }
}

/// The record that defines one of a map's NPCs; `None` if the instance is empty or has none.
fn npc_definition(layout: &Layout, map: i64, instance: usize) -> Result<Option<Vec<u8>>, Error> {
    let lump = layout.read_map_lump(map, MapLump::NpcInstances)?;
    let arrays = Record(after_header(&lump));
    let word_in = |array| arrays.word(array * NPC_INSTANCES + instance);
    // The definition is stored plus 1, so that 0 can mean an empty instance.
    let Ok(index) = usize::try_from(word_in(DEFINITION_ARRAY) - 1) else {
        return Ok(None);
    };
    let definitions = if word_in(POOL_ARRAY) == GLOBAL_POOL {
        layout.lumps.read("globalnpcs1.n")?
    } else {
        layout.read_map_lump(map, MapLump::NpcDefinitions)?
    };
    let size = layout.record_size(layout::NPC_DEFINITION);
    let definition = Record::nth(after_header(&definitions), size, index);
    Ok(definition.map(|record| record.0.to_vec()))
}

/// A condition of n needs tag n on, one of -n needs it off, and 0 is none.
fn is_visible(npc: Record<'_>, save: &Save) -> bool {
    let is_on = |id: i64| save.tag(TagId(id as i32));
    let holds = |condition: i64| condition == 0 || is_on(condition.abs()) == (condition > 0);
    let flag = npc.word(ONETIME_FLAG);
    let is_used_up = save.onetime_flags().any(|set| i64::from(set) == flag);
    holds(npc.word(FIRST_TAG_CONDITION)) && holds(npc.word(SECOND_TAG_CONDITION)) && !is_used_up
}
