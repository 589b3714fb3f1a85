//! The vehicle that the party rides, against the game's vehicles and the map's NPC.

use savecheck_codec::VehicleId;
use savecheck_codec::reload::NodeView;

use super::context::Check;
use crate::error::Error;
use crate::maps::NPC_INSTANCES;
use crate::rules;

impl<'a, N: NodeView<'a>> Check<'a, N> {
    pub(super) fn vehicle(&mut self) -> Result<(), Error> {
        let save = self.save;
        let (Some(vehicle), Some(state)) = (save.vehicle(), self.node("vehicle/state")) else {
            return Ok(());
        };
        let npc = vehicle.npc;
        let npc_node = state.at("npc").unwrap_or(state);
        let id_node = self.node("vehicle/id").unwrap_or(npc_node);
        let of_npc = self.game.vehicle_in(save)?;

        // A legacy save has no id, and the engine takes that of the NPC.
        let count = self.game.counts.vehicles;
        if let Some(VehicleId(id)) = vehicle.id.or(of_npc)
            && i64::from(id) >= count
        {
            let message = format_args!("expected vehicle 0 to {}, found vehicle {id}", count - 1);
            self.report(&rules::MISSING_VEHICLE, id_node, message);
            return Ok(());
        }

        // Other rules report a map that is gone, and an NPC that no map can have.
        let has_map = (0..self.game.counts.maps).contains(&save.location().map.into());
        let is_instance = usize::try_from(npc).is_ok_and(|npc| npc < NPC_INSTANCES);
        if !has_map || !is_instance {
            return Ok(());
        }
        match (vehicle.id, of_npc) {
            (_, None) => {
                let message = format_args!(
                    "expected NPC {npc} of the map to be a visible vehicle, found none"
                );
                self.report(&rules::MISSING_VEHICLE, npc_node, message);
            }
            (Some(VehicleId(saved @ 0..)), Some(VehicleId(now))) if saved != now => {
                let message = format_args!(
                    "expected vehicle {now}, which NPC {npc} is, found vehicle {saved}"
                );
                self.report(&rules::VEHICLE_CHANGED, id_node, message);
            }
            _ => {}
        }
        Ok(())
    }
}
