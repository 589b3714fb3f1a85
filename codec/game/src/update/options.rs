//! Changes to a game's options that make it drop a part of a save, or miss the save.

use savecheck_codec::text::printable;

use super::change::Change;
use super::{Update, harms};
use crate::error::Error;

impl Update<'_> {
    pub(super) fn changed_options(self) -> Result<Vec<Change>, Error> {
        let Self { old, new } = self;
        let mut changes = Vec::from_iter(self.save_name_change());
        let mut add = |harm, message: String| changes.push(Change::to_game(harm, message));
        if old.saving.keeps_strings && !new.saving.keeps_strings {
            add(&harms::STRINGS, "the option to save strings is off".into());
        }
        if old.saving.keeps_slices && !new.saving.keeps_slices {
            add(&harms::SLICES, "the option to save slices is off".into());
        }
        if new.tags < old.tags {
            let message = format!("tags {} to {} are gone", new.tags, old.tags - 1);
            add(&harms::FEWER_TAGS, message);
        }
        let elements = [old, new].map(|game| game.limits.elements);
        if let [before, now] = elements
            && now < before
        {
            let message = format!("there were {before} elements, and now there are {now}");
            add(&harms::FEWER_ELEMENTS, message);
        }
        for &id in old.achievements()? {
            if !new.has_achievement(id)? {
                let message = format!("achievement {id} is gone");
                add(&harms::ACHIEVEMENT_REMOVED, message);
            }
        }
        Ok(changes)
    }

    /// Without the option, the folder is named after the game's file, whose name for players is not
    /// known here.
    pub(crate) fn save_name_change(self) -> Option<Change> {
        let before = printable(self.old.save_name()?).to_string();
        let now = printable(self.new.save_name()?).to_string();
        let message = format_args!("saves were kept under \"{before}\", and now under \"{now}\"");
        (before != now).then(|| Change::to_game(&harms::SAVE_NAME, message))
    }
}
