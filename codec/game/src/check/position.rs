//! Where the party stands, against the size of its map.

use savecheck_codec::Entity;
use savecheck_codec::reload::NodeView;

use super::context::Check;
use crate::error::Error;
use crate::rules;

impl<'a, N: NodeView<'a>> Check<'a, N> {
    /// The followers trail the leader, so only the first who is off the map is reported.
    pub(super) fn position(&mut self) -> Result<(), Error> {
        let map = self.save.location().map.into();
        let Some(bounds) = self.game.bounds_of(map)? else {
            return Ok(());
        };
        for hero in self.save.root().entries("state/caterpillar/hero") {
            for (axis, on_map) in [("x", bounds.x()), ("y", bounds.y())] {
                let found = i64::from(hero.int_at(axis));
                if on_map.contains(&found) {
                    continue;
                }
                let first = on_map.start();
                let last = on_map.end();
                let map = self.label(Entity::Map, map);
                let message =
                    format_args!("expected {axis} {first} to {last} on {map}, found {found}");
                self.report(&rules::OFF_MAP, hero.at(axis).unwrap_or(hero), message);
                return Ok(());
            }
        }
        Ok(())
    }
}
