//! A game's settings, from `.gen` and `general.reld`.

use crate::error::Error;
use crate::layout::Layout;
use crate::nodes::child_name;
use crate::records::{Record, WORD_BYTES, after_header};

// Words of `.gen`.
const LAST_ATTACK: usize = 34;
const LAST_HERO: usize = 35;
const LAST_SHOP: usize = 97;

/// Preference bit 18: the game-over and load-game scripts are the game's, whatever a save says.
const IGNORE_SAVED_SCRIPTS: Bit = Bit { word: 177, mask: 4 };
/// Preference bit 32: the game has [`MOST_TAGS`] tags.
const MANY_TAGS: Bit = Bit { word: 178, mask: 1 };

const TAGS_IN_OLD_GAMES: usize = 1000;
pub(crate) const MOST_TAGS: usize = 16_000;

struct Bit {
    word: usize,
    mask: u8,
}

impl Bit {
    /// Both bits are in their word's low byte.
    fn is_set(&self, record: Record<'_>) -> bool {
        let byte = record.0.get(WORD_BYTES * self.word);
        byte.is_some_and(|byte| byte & self.mask != 0)
    }
}

/// What `.gen` says. The engine does not believe all of its counts.
pub(crate) struct General {
    pub(crate) attacks: i64,
    pub(crate) heroes: i64,
    pub(crate) shops: i64,
    pub(crate) tags: usize,
    pub(crate) ignores_saved_scripts: bool,
}

impl General {
    pub(crate) fn read(layout: &Layout) -> Result<Self, Error> {
        let lump = layout.read("gen")?;
        let record = Record(after_header(&lump));
        // The counts must be there. Later words may be absent in an old game, and then read as 0.
        if record.0.len() < WORD_BYTES * (LAST_SHOP + 1) {
            return Err(Error::Damaged("its .gen lump is cut short".into()));
        }
        let tags = if MANY_TAGS.is_set(record) {
            MOST_TAGS
        } else {
            TAGS_IN_OLD_GAMES
        };
        Ok(Self {
            attacks: record.word(LAST_ATTACK) + 1,
            heroes: record.word(LAST_HERO) + 1,
            shops: record.word(LAST_SHOP) + 1,
            tags,
            ignores_saved_scripts: IGNORE_SAVED_SCRIPTS.is_set(record),
        })
    }
}

/// The name that the author has chosen for the folder of saves, if any.
pub(crate) fn read_save_name(layout: &Layout) -> Result<Option<String>, Error> {
    let name = layout.read_document("general.reld", |root| {
        let name = match root.child("saved_games") {
            Some(options) => child_name(options, "savename")?,
            None => b"",
        };
        // The engine drops all but ASCII, and whatever some system takes for a path or a wildcard.
        let is_kept = |byte: &&u8| (b' '..=0x7f).contains(*byte) && !br"/\:*?[]<>".contains(byte);
        let kept = name.iter().filter(is_kept);
        Ok(kept.copied().map(char::from).collect::<String>())
    })?;
    Ok(name.filter(|name| !name.is_empty()))
}
