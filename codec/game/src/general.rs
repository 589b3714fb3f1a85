//! A game's settings, from `.gen` and `general.reld`.

use crate::error::Error;
use crate::layout::Layout;
use crate::nodes::child_name;
use crate::records::{Record, WORD_BYTES, after_header};

// Words of `.gen`.
const LAST_ATTACK: usize = 34;
const LAST_HERO: usize = 35;
const GAME_OVER_SCRIPT: usize = 42;
const LOAD_GAME_SCRIPT: usize = 57;
const DAMAGE_CAP: usize = 63;
const LEVEL_CAP: usize = 87;
const ELEMENTS: usize = 89;
const FORMAT_VERSION: usize = 95;
const LAST_SHOP: usize = 97;
const MAX_LEVEL: usize = 191;

// Bits of `fixbits.bin`. Until one is set, its word of `.gen` holds junk.
const HAS_ELEMENTS: usize = 20;
const HAS_MAX_LEVEL: usize = 22;
/// As much of that lump as holds them.
const FIX_BITS_BYTES: u64 = 3;

const ELEMENTS_IN_OLD_GAMES: i64 = 16;
const MOST_ELEMENTS: i64 = 64;
const MAX_LEVEL_IN_OLD_GAMES: i64 = 99;

/// Before this format, `.pal` has another layout.
const FIRST_FORMAT_WITH_COUNTED_PALETTES: i64 = 5;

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
    /// The game-over script and the load-game script; 0 for none.
    pub(crate) hook_scripts: [i64; 2],
    pub(crate) has_counted_palettes: bool,
    pub(crate) limits: HeroLimits,
}

/// How far a hero's numbers go.
#[derive(Debug, Clone, Copy)]
pub(crate) struct HeroLimits {
    /// How many elements there are.
    pub(crate) elements: i64,
    /// The maximum level.
    pub(crate) level: i64,
    /// The caps with which a new game starts.
    pub(crate) damage_cap: i64,
    pub(crate) level_cap: i64,
}

impl HeroLimits {
    fn read(layout: &Layout, general: Record<'_>) -> Result<Self, Error> {
        let fix_bits = layout.lumps.read_start("fixbits.bin", FIX_BITS_BYTES)?;
        let is_set = |bit: usize| {
            let byte = fix_bits.get(bit / 8);
            byte.is_some_and(|byte| byte & (1 << (bit % 8)) != 0)
        };
        let elements = match general.word(ELEMENTS) {
            _ if !is_set(HAS_ELEMENTS) => ELEMENTS_IN_OLD_GAMES,
            stated @ 1.. => stated,
            _ => MOST_ELEMENTS,
        };
        let level = if is_set(HAS_MAX_LEVEL) {
            general.word(MAX_LEVEL)
        } else {
            MAX_LEVEL_IN_OLD_GAMES
        };
        Ok(Self {
            elements,
            level,
            damage_cap: general.word(DAMAGE_CAP),
            level_cap: general.word(LEVEL_CAP),
        })
    }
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
            hook_scripts: [GAME_OVER_SCRIPT, LOAD_GAME_SCRIPT].map(|word| record.word(word).max(0)),
            has_counted_palettes: record.word(FORMAT_VERSION) >= FIRST_FORMAT_WITH_COUNTED_PALETTES,
            limits: HeroLimits::read(layout, record)?,
        })
    }
}

/// The author's options for saves, from `general.reld`. A game without that lump has none on.
#[derive(Debug, Default)]
pub(crate) struct SaveOptions {
    /// The name of the folder of saves, if the author has chosen one.
    pub(crate) name: Option<String>,
    pub(crate) keeps_strings: bool,
    pub(crate) keeps_slices: bool,
}

impl SaveOptions {
    pub(crate) fn read(layout: &Layout) -> Result<Self, Error> {
        let options = layout.read_document("general.reld", |root| {
            let Some(options) = root.child("saved_games") else {
                return Ok(Self::default());
            };
            let name = as_file_name(child_name(options, "savename")?);
            Ok(Self {
                name: (!name.is_empty()).then_some(name),
                // An option is on if its node is there, whatever its value.
                keeps_strings: options.child("strings").is_some(),
                keeps_slices: options.child("sprite_layer").is_some(),
            })
        })?;
        Ok(options.unwrap_or_default())
    }
}

/// The engine drops all but ASCII, and whatever some system takes for a path or a wildcard.
fn as_file_name(name: &[u8]) -> String {
    let is_kept = |byte: &&u8| (b' '..=0x7f).contains(*byte) && !br"/\:*?[]<>".contains(byte);
    let kept = name.iter().filter(is_kept);
    kept.copied().map(char::from).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_save_name_loses_what_the_engine_drops() {
        assert_eq!(
            super::as_file_name(b"../Quest: Zo\xeb [2]\n"),
            "..Quest Zo 2"
        );
    }
}
