//! "Vehicles".

use super::{Check, ids_below};
use crate::reference::game::{Blueprint, Map};
use crate::reference::state::State;

/// The vehicle that the ridden NPC is; `None` on foot, or if that NPC is gone, hidden or no vehicle.
pub fn vehicle_of(game: &Blueprint, state: &State) -> Option<i64> {
    let map = game.maps.get(state.map.into())?;
    let instance = map.instances.get(&state.vehicle?.npc.into())?;
    let pool = if instance.is_global {
        &game.global_npcs
    } else {
        &map.npcs
    };
    let npc = pool.get(instance.definition)?;
    for condition in npc.tag_conditions {
        let is_on = state.tags.contains(&(condition.abs() as i32));
        if condition > 0 && !is_on || condition < 0 && is_on {
            return None;
        }
    }
    let is_used_up = state.onetime_flags.contains(&(npc.onetime_flag as i32));
    npc.vehicle.filter(|_| !is_used_up)
}

impl Check<'_> {
    pub(super) fn vehicle(&mut self) {
        let Some(ridden) = self.state.vehicle else {
            return;
        };
        let npc_node = self
            .save
            .at("vehicle/state/npc")
            .or(self.save.at("vehicle/state"));
        let npc_node = npc_node.map(|view| view.node);
        let id_node = self
            .save
            .at("vehicle/id")
            .map(|view| view.node)
            .or(npc_node);
        let saved = ridden.id.map(i64::from);
        let in_game = vehicle_of(self.game, &self.state);

        if let Some(id) = saved.or(in_game).filter(|&id| id >= self.game.vehicles) {
            let mentions = [ids_below(self.game.vehicles), format!("vehicle {id}")];
            return self.report("game/missing-vehicle", id_node, mentions);
        }
        // One cause gives one finding, and these two have rules of their own.
        let is_instance = (0..Map::INSTANCES as i32).contains(&ridden.npc);
        if !is_instance || !self.game.maps.has(self.state.map.into()) {
            return;
        }
        let npc = format!("NPC {}", ridden.npc);
        let Some(in_game) = in_game else {
            return self.report("game/missing-vehicle", npc_node, [npc]);
        };
        if let Some(saved) = saved.filter(|&saved| saved >= 0 && saved != in_game) {
            let mentions = [
                format!("vehicle {in_game}"),
                npc,
                format!("vehicle {saved}"),
            ];
            self.report("game/vehicle-changed", id_node, mentions);
        }
    }
}
