//! What text for people calls a game's things.

use savecheck_codec::Entity;
use savecheck_codec::rsav::Stat;
use savecheck_game::Names;

/// The game's name for a thing, or else the engine's, which only stats have.
pub(crate) fn name_or_default(names: &Names, entity: Entity, id: i64) -> Option<&str> {
    names.get(entity, id).or_else(|| {
        let stat = Stat::ALL.get(usize::try_from(id).ok()?)?;
        (entity == Entity::Stat).then(|| stat.default_name())
    })
}
