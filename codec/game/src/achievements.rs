//! Which achievements a game defines.

use crate::error::Error;
use crate::game::Game;
use crate::layout::Layout;
use crate::lazy::get_or_read;
use crate::nodes::int_of;

impl Game {
    pub(crate) fn has_achievement(&self, id: i32) -> Result<bool, Error> {
        Ok(self.achievements()?.binary_search(&id).is_ok())
    }

    pub(crate) fn achievements(&self) -> Result<&Vec<i32>, Error> {
        get_or_read(&self.achievements, || read_ids(&self.layout))
    }
}

/// In sorted order. An id is not a place in the list: a deleted achievement leaves a gap.
fn read_ids(layout: &Layout) -> Result<Vec<i32>, Error> {
    let ids = layout.read_document("achievements.reld", |root| {
        let achievements = root.children_named("achievement");
        Ok(achievements.map(|node| int_of(node) as i32).collect())
    })?;
    let mut ids: Vec<i32> = ids.unwrap_or_default();
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}
