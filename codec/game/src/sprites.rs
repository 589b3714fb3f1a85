//! Which pictures and palettes a game has. The engine calls a picture with its frames a sprite set.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use savecheck_codec::reload::Node;

use crate::error::Error;
use crate::layout::Layout;
use crate::lazy::get_or_read;
use crate::limits::MAX_READ_BYTES;
use crate::nodes::{grandchildren, int_of};

/// One kind of picture, and the lumps that hold it.
#[derive(Debug)]
pub(crate) struct Kind {
    /// As a sprite slice's `sprtype`.
    number: usize,
    pub(crate) name: &'static str,
    document: &'static str,
    /// Where a game has them if it lacks the document.
    old: Option<OldLump>,
}

/// A lump of pictures that all have one size.
#[derive(Debug)]
struct OldLump {
    extension: &'static str,
    picture_bytes: u64,
    frames: usize,
}

const fn kind(
    number: usize,
    name: &'static str,
    document: &'static str,
    old: Option<OldLump>,
) -> Kind {
    Kind {
        number,
        name,
        document,
        old,
    }
}

const fn old(extension: &'static str, picture_bytes: u64, frames: usize) -> Option<OldLump> {
    Some(OldLump {
        extension,
        picture_bytes,
        frames,
    })
}

// A kind stays on one line, so that the table reads as a table.
#[rustfmt::skip]
static KINDS: [Kind; 11] = [
    kind(0, "hero picture", "heroes.rgfx", old("pt0", 5120, 8)),
    kind(1, "small enemy picture", "enemies.rgfx", old("pt1", 578, 1)),
    kind(2, "medium enemy picture", "enemies.rgfx", old("pt2", 1250, 1)),
    kind(3, "large enemy picture", "enemies.rgfx", old("pt3", 3200, 1)),
    kind(4, "walkabout picture", "walkabouts.rgfx", old("pt4", 1600, 8)),
    kind(5, "weapon picture", "weapons.rgfx", old("pt5", 576, 2)),
    kind(6, "attack picture", "attacks.rgfx", old("pt6", 3750, 3)),
    kind(7, "box border", "boxborders.rgfx", old("pt7", 2048, 16)),
    kind(8, "portrait", "portraits.rgfx", old("pt8", 1250, 1)),
    kind(9, "backdrop", "backdrops.rgfx", old("mxs", 64_000, 1)),
    kind(10, "enemy picture", "enemies.rgfx", None),
];

pub(crate) static HERO: &Kind = &KINDS[0];
pub(crate) static WALKABOUT: &Kind = &KINDS[4];
pub(crate) static BOX_BORDER: &Kind = &KINDS[7];
pub(crate) static PORTRAIT: &Kind = &KINDS[8];
pub(crate) static BACKDROP: &Kind = &KINDS[9];

/// The three sizes of enemy share one document, which maps their old ids to its own.
const SIZED_ENEMIES: [usize; 3] = [1, 2, 3];
/// A key of that mapping is the old id plus so many times the kind's number.
const KEYS_PER_KIND: i64 = 1_000_000;

/// `.pal` has a header as long as one palette.
const PALETTE_BYTES: u64 = 16;

impl Kind {
    pub(crate) fn numbered(number: i32) -> Option<&'static Self> {
        KINDS.get(usize::try_from(number).ok()?)
    }

    /// A backdrop has all 256 colours.
    pub(crate) fn has_palette(&self) -> bool {
        self.number != BACKDROP.number
    }
}

/// The pictures of one kind.
#[derive(Debug)]
pub(crate) enum Pictures {
    /// From an old lump.
    Alike { count: u64, frames: usize },
    /// From a document: the number of frames, by id. `.gen` counts pictures in a signed word.
    Listed(BTreeMap<i16, usize>),
}

impl Pictures {
    /// How many frames a picture has; `None` if there is no such picture.
    pub(crate) fn frames_of(&self, id: i32) -> Option<usize> {
        match self {
            Self::Alike { count, frames } => (u64::try_from(id).ok()? < *count).then_some(*frames),
            Self::Listed(by_id) => by_id.get(&i16::try_from(id).ok()?).copied(),
        }
    }
}

/// Each kind's pictures, read when a save first shows one of that kind.
#[derive(Default)]
pub(crate) struct Sprites([OnceLock<Option<Pictures>>; KINDS.len()]);

impl Sprites {
    /// `None` if the game has no lump for the kind, or one that is too large to read.
    pub(crate) fn of(&self, layout: &Layout, kind: &Kind) -> Result<Option<&Pictures>, Error> {
        let pictures = get_or_read(&self.0[kind.number], || read(layout, kind))?;
        Ok(pictures.as_ref())
    }
}

/// How many 16-colour palettes there are; `None` if the game has no such lump.
pub(crate) fn count_palettes(layout: &Layout) -> Option<u64> {
    let len = layout.lumps.len_of(&layout.name("pal"))?;
    Some(len.saturating_sub(PALETTE_BYTES).div_ceil(PALETTE_BYTES))
}

fn read(layout: &Layout, kind: &Kind) -> Result<Option<Pictures>, Error> {
    match layout.lumps.len_of(kind.document) {
        None => Ok(count_old(layout, kind)),
        // Graphics may have any size, and are no reason to refuse a game.
        Some(len) if len > MAX_READ_BYTES => Ok(None),
        Some(_) => layout.read_document(kind.document, |root| {
            let mut by_id = frames_by_id(root);
            if SIZED_ENEMIES.contains(&kind.number) {
                by_id = frames_by_old_id(root, kind, &by_id);
            }
            Ok(Pictures::Listed(by_id))
        }),
    }
}

/// A part of a picture counts, and there is always one.
fn count_old(layout: &Layout, kind: &Kind) -> Option<Pictures> {
    let old = kind.old.as_ref()?;
    let len = layout.lumps.len_of(&layout.name(old.extension))?;
    Some(Pictures::Alike {
        count: len.div_ceil(old.picture_bytes).max(1),
        frames: old.frames,
    })
}

/// Of two pictures with one id, the engine takes the last.
fn frames_by_id(root: Node<'_>) -> BTreeMap<i16, usize> {
    let mut by_id = BTreeMap::new();
    for picture in grandchildren(root, "spritesets", "spriteset") {
        if let Ok(id) = i16::try_from(int_of(picture)) {
            by_id.insert(id, grandchildren(picture, "frameset", "frame").count());
        }
    }
    by_id
}

fn frames_by_old_id(
    root: Node<'_>,
    kind: &Kind,
    by_id: &BTreeMap<i16, usize>,
) -> BTreeMap<i16, usize> {
    let first_key = kind.number as i64 * KEYS_PER_KIND;
    let entry = |key: Node<'_>| {
        let old_id = i16::try_from(int_of(key).checked_sub(first_key)?).ok()?;
        let id = i16::try_from(key.child_int("idx")?).ok()?;
        Some((old_id, *by_id.get(&id)?))
    };
    let mut by_old_id = BTreeMap::new();
    by_old_id.extend(grandchildren(root, "backcompat_ids", "key").filter_map(entry));
    by_old_id
}
