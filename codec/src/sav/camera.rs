//! The hero whom the camera follows, whose number has changed its meaning.

use super::layout::{CAMERA_ARGS, CAMERA_MODE, WALKERS};
use super::read::LegacySlot;

/// In [`CAMERA_MODE`]: the camera follows the hero that its first argument names.
const FOLLOWS_HERO: i16 = 0;
/// Legacy engines named a hero by a place on the leader's trail, with five places to a hero.
const TRAIL_PLACES: i16 = 5;
/// The last place in the line of walking heroes. The leader's is 0.
pub(super) const LAST_RANK: i16 = WALKERS.len() as i16 - 1;

impl LegacySlot<'_> {
    /// The camera's first argument, if it names a hero. In the other modes any value is safe: the
    /// engine tests a slice's handle, and goes back from an NPC to the leader when it loads a save.
    pub(super) fn followed_hero(self) -> Option<i16> {
        let follows_hero = self.word(CAMERA_MODE.word) == FOLLOWS_HERO;
        follows_hero.then(|| self.word(CAMERA_ARGS.word))
    }

    /// The rank of the hero whom the camera follows, if it is stored as legacy engines stored it.
    pub(super) fn rank_on_trail(self) -> Option<i16> {
        let place = self.followed_hero()?;
        (1..=LAST_RANK).find(|rank| rank * TRAIL_PLACES == place)
    }
}
