//! The game that a store's saves belong to.

use savecheck_codec::slot::{Fingerprints, GlobalNames, Slot};

/// What a store knows of the game as it is now. `savecheck-game` can work it out from the game file.
#[derive(Debug, Clone, Default)]
pub struct GameProfile {
    /// The author's version number.
    pub version: Option<u32>,
    /// The fingerprints of all its shops, heroes, maps and scripts.
    pub fingerprints: Option<Fingerprints>,
    /// The names of its globals.
    pub global_names: Option<GlobalNames>,
}

impl GameProfile {
    /// Records in a slot what is known of the game that it is saved from.
    pub fn stamp(&self, slot: &mut Slot) {
        slot.game_version = self.version.or(slot.game_version);
        if let Some(fingerprints) = &self.fingerprints {
            slot.record_fingerprints(fingerprints);
        }
        if let Some(names) = &self.global_names {
            slot.global_names = Some(names.clone());
        }
    }
}
