//! A map's lumps, and the vehicle that one of its NPCs is.

use savecheck_codec::rsav::Save;

use crate::game::{Files, NPC_DEFINITION};
use crate::records::Record;
use crate::{Error, Game};

const NPC_INSTANCES: usize = 300;

impl Files {
    /// `kind` is the letter for tiles, walls, NPCs and so on.
    pub(crate) fn map_lump(&self, map: i64, kind: char) -> String {
        if map < 100 {
            self.name(&format!("{kind}{map:02}"))
        } else {
            format!("{map}.{kind}")
        }
    }

    /// A deleted map keeps its record and its name, so only its own lumps tell.
    pub(crate) fn count_maps(&self) -> i64 {
        let exists = |map: &i64| {
            "tpelnd"
                .chars()
                .any(|kind| self.lumps.len_of(&self.map_lump(*map, kind)).is_some())
        };
        (0..).take_while(exists).count() as i64
    }
}

impl Game {
    /// The id of the vehicle that the party rides, which a legacy save leaves to the game.
    ///
    /// `None` if the party is on foot, or if the engine would make it dismount because the NPC is
    /// gone, hidden or no vehicle.
    ///
    /// # Errors
    /// [`Error::Io`] or [`Error::Damaged`] if the map's lumps cannot be read.
    pub fn vehicle_of(&self, save: &Save) -> Result<Option<i64>, Error> {
        let instance = save
            .vehicle()
            .and_then(|vehicle| usize::try_from(vehicle.npc).ok());
        let Some(instance) = instance.filter(|&instance| instance < NPC_INSTANCES) else {
            return Ok(None);
        };
        let (files, lumps) = (&self.files, &self.files.lumps);
        // Arrays of x, y, definition + 1, direction, frame and pool. The save's own NPCs play no part.
        let instances = lumps.read_or_empty(&files.map_lump(save.map(), 'l'))?;
        let [definition, pool] = [2, 5]
            .map(|array| Record::after_header(&instances).word(array * NPC_INSTANCES + instance));
        let pool = if pool == 1 {
            "globalnpcs1.n".into()
        } else {
            files.map_lump(save.map(), 'n')
        };
        let definitions = lumps.read_or_empty(&pool)?;
        let npc = usize::try_from(definition - 1).ok().and_then(|index| {
            Record::nth(
                Record::after_header(&definitions).0,
                files.record_size(NPC_DEFINITION),
                index,
            )
        });
        Ok(npc
            .filter(|&npc| is_visible(npc, save))
            .map(|npc| npc.word(14) - 1)
            .filter(|&id| id >= 0))
    }
}

fn is_visible(npc: Record<'_>, save: &Save) -> bool {
    let holds = |condition: i64| {
        condition == 0 || save.tags().any(|tag| tag as i64 == condition.abs()) == (condition > 0)
    };
    holds(npc.word(9))
        && holds(npc.word(10))
        && !save.onetime_flags().any(|flag| flag as i64 == npc.word(11))
}
