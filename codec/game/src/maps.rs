//! A map's NPCs, and the vehicle that one of them is.

use savecheck_codec::reload::NodeView;
use savecheck_codec::rsav::{Save, SaveView};
use savecheck_codec::{TagId, VehicleId};

use crate::error::Error;
use crate::game::Game;
use crate::layout::{self, MapLump};
use crate::lazy::get_or_read;
use crate::records::{Record, after_header};

/// A map's instances are arrays of this many words: x, y, definition, direction, frame and pool.
pub(crate) const NPC_INSTANCES: usize = 300;
const DEFINITION_ARRAY: usize = 2;
const POOL_ARRAY: usize = 5;
/// All but the frame, which means nothing.
const PLACEMENT_ARRAYS: [usize; 5] = [0, 1, DEFINITION_ARRAY, 3, POOL_ARRAY];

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
        self.vehicle_in(save.view())
    }

    /// As [`vehicle_of`](Self::vehicle_of), for a save in any form.
    pub(crate) fn vehicle_in<'a>(
        &self,
        save: SaveView<'a, impl NodeView<'a>>,
    ) -> Result<Option<VehicleId>, Error> {
        let instance = save
            .vehicle()
            .and_then(|vehicle| usize::try_from(vehicle.npc).ok());
        let Some(instance) = instance.filter(|&instance| instance < NPC_INSTANCES) else {
            return Ok(None);
        };
        // The engine looks in the game's own map. The save's NPCs play no part.
        let map = save.location().map.into();
        let npcs = Npcs::read(self, map)?;
        let is_there = npcs
            .definition(instance)
            .is_some_and(|npc| is_visible(npc, save));
        let id = npcs.vehicle(instance).filter(|_| is_there);
        Ok(id.map(|id| VehicleId(id as i32)))
    }
}

/// The NPCs with which a map starts.
pub(crate) struct Npcs<'g> {
    instances: Vec<u8>,
    own_definitions: Vec<u8>,
    global_definitions: &'g [u8],
    definition_bytes: usize,
}

impl<'g> Npcs<'g> {
    pub(crate) fn read(game: &'g Game, map: i64) -> Result<Self, Error> {
        let layout = &game.layout;
        Ok(Self {
            instances: layout.read_map_lump(map, MapLump::NpcInstances)?,
            own_definitions: layout.read_map_lump(map, MapLump::NpcDefinitions)?,
            global_definitions: get_or_read(&game.global_npcs, || {
                layout.lumps.read("globalnpcs1.n")
            })?,
            definition_bytes: layout.record_size(layout::NPC_DEFINITION),
        })
    }

    /// The arrays of all instances.
    pub(crate) fn arrays(&self) -> Record<'_> {
        Record(after_header(&self.instances))
    }

    /// The definitions that are the map's own, used or not.
    pub(crate) fn own_definitions(&self) -> impl Iterator<Item = Record<'_>> {
        Record::all(after_header(&self.own_definitions), self.definition_bytes)
    }

    /// The instances that are not empty.
    pub(crate) fn in_use(&self) -> impl Iterator<Item = usize> {
        (0..NPC_INSTANCES).filter(|&instance| self.word(DEFINITION_ARRAY, instance) > 0)
    }

    /// An instance's x, y, definition, direction and pool, as they are stored.
    pub(crate) fn placement(&self, instance: usize) -> [i64; 5] {
        PLACEMENT_ARRAYS.map(|array| self.word(array, instance))
    }

    fn word(&self, array: usize, instance: usize) -> i64 {
        self.arrays().word(array * NPC_INSTANCES + instance)
    }

    pub(crate) fn is_global(&self, instance: usize) -> bool {
        self.word(POOL_ARRAY, instance) == GLOBAL_POOL
    }

    /// `None` if the instance is empty, or its definition is missing.
    pub(crate) fn definition(&self, instance: usize) -> Option<Record<'_>> {
        // The definition is stored plus 1, so that 0 can mean an empty instance.
        let index = usize::try_from(self.word(DEFINITION_ARRAY, instance) - 1).ok()?;
        let pool = if self.is_global(instance) {
            self.global_definitions
        } else {
            &self.own_definitions
        };
        Record::nth(after_header(pool), self.definition_bytes, index)
    }

    /// The id of the vehicle that an instance is.
    pub(crate) fn vehicle(&self, instance: usize) -> Option<i64> {
        let id = self.definition(instance)?.word(VEHICLE) - 1;
        (id >= 0).then_some(id)
    }
}

/// A condition of n needs tag n on, one of -n needs it off, and 0 is none.
fn is_visible<'a>(npc: Record<'_>, save: SaveView<'a, impl NodeView<'a>>) -> bool {
    let is_on = |id: i64| save.tag(TagId(id as i32));
    let holds = |condition: i64| condition == 0 || is_on(condition.abs()) == (condition > 0);
    let flag = npc.word(ONETIME_FLAG);
    let is_used_up = save.onetime_flags().any(|set| i64::from(set) == flag);
    holds(npc.word(FIRST_TAG_CONDITION)) && holds(npc.word(SECOND_TAG_CONDITION)) && !is_used_up
}
