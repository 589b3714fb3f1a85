//! What an update of a game can do to the saves of the version before it.
//!
//! Each module answers for one thing at a time, such as one hero's spells. [`Update::changes`] asks
//! about everything in the old game, and the check of a save about what that save holds.

mod change;
mod harms;
mod maps;
mod numbers;
mod options;
mod scripts;
mod spells;
mod stock;

use savecheck_codec::Entity;

pub use self::change::{Change, Harm};
use crate::error::Error;
use crate::game::Game;

/// Two versions of a game.
///
/// ```no_run
/// use savecheck_game::{Game, Update};
/// let old = Game::open("wander-1.0.rpg".as_ref())?;
/// let new = Game::open("wander.rpg".as_ref())?;
/// for change in (Update { old: &old, new: &new }).changes()? {
///     println!("{}: {}", change.harm.rule.id, change.message);
/// }
/// # Ok::<(), savecheck_game::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Update<'a> {
    /// The version that players have saves of.
    pub old: &'a Game,
    /// The version that will load those saves.
    pub new: &'a Game,
}

impl Update<'_> {
    /// Every change that can harm some save. Those with the same harm are together.
    ///
    /// # Errors
    /// If a game turns out to be damaged or unreadable.
    pub fn changes(self) -> Result<Vec<Change>, Error> {
        let mut changes = self.removed_things();
        changes.extend(self.renumbered_things()?);
        changes.extend(self.changed_maps()?);
        changes.extend(self.changed_heroes()?);
        changes.extend(self.changed_shops()?);
        changes.extend(self.changed_scripts()?);
        changes.extend(self.changed_options()?);
        changes.sort_by_key(|change| change.harm.rank());
        Ok(changes)
    }

    /// Whether globals can be compared. Only the scripts' source names them, and a game need not
    /// embed it.
    pub fn knows_globals(self) -> bool {
        self.old.scripts.has_source && self.new.scripts.has_source
    }

    /// The ids that both versions have, and that still stand for the same thing. What is inside any
    /// other has changed for a cause that is reported already.
    fn kept_ids(self, entity: Entity) -> Result<Vec<i64>, Error> {
        let mut kept = Vec::new();
        for id in 0..self.old.count(entity).min(self.new.count(entity)) {
            if self.renumbering(entity, id)?.is_none() {
                kept.push(id);
            }
        }
        Ok(kept)
    }
}
