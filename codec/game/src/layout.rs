//! What a game's lumps are called, and how large their records are.

use savecheck_codec::reload::{self, Node};
use savecheck_codec::text::printable;

use crate::error::Error;
use crate::lumps::Lumps;
use crate::records::Record;

/// How much of `archinym.lmp` is read. Its first line is a part of a lump's name.
const ARCHINYM_BYTES: u64 = 1024;

/// From this map on, a lump's name has no prefix.
const FIRST_UNPREFIXED_MAP: i64 = 100;

/// The size of a kind of record.
#[derive(Debug, Clone, Copy)]
pub(crate) enum RecordSize {
    Fixed(usize),
    /// Newer editors write wider records, and give their size in a word of `binsize.bin`.
    Stated {
        word: usize,
        default: usize,
    },
}

pub(crate) const ATTACK: RecordSize = RecordSize::Fixed(80);
pub(crate) const MAP_NAME: RecordSize = RecordSize::Fixed(80);
pub(crate) const SHOP: RecordSize = RecordSize::Fixed(40);
pub(crate) const TAG_NAME: RecordSize = RecordSize::Fixed(42);
pub(crate) const VEHICLE: RecordSize = RecordSize::Fixed(80);
pub(crate) const SHOP_ENTRY: RecordSize = RecordSize::Stated {
    word: 1,
    default: 64,
};
pub(crate) const MAP: RecordSize = RecordSize::Stated {
    word: 4,
    default: 40,
};
pub(crate) const NPC_DEFINITION: RecordSize = RecordSize::Stated {
    word: 9,
    default: 30,
};
pub(crate) const HERO: RecordSize = RecordSize::Stated {
    word: 10,
    default: 636,
};
pub(crate) const ITEM: RecordSize = RecordSize::Stated {
    word: 12,
    default: 200,
};

pub(crate) const TRIGGER: RecordSize = RecordSize::Stated {
    word: 14,
    default: 40,
};

/// One of the lumps that each map has.
#[derive(Debug, Clone, Copy)]
pub(crate) enum MapLump {
    Tiles,
    Walls,
    Foes,
    NpcInstances,
    NpcDefinitions,
    DoorLinks,
    Zones,
}

impl MapLump {
    fn letter(self) -> char {
        match self {
            Self::Tiles => 't',
            Self::Walls => 'p',
            Self::Foes => 'e',
            Self::NpcInstances => 'l',
            Self::NpcDefinitions => 'n',
            Self::DoorLinks => 'd',
            Self::Zones => 'z',
        }
    }
}

/// A game's lumps, with what it takes to find them and to cut them into records.
pub(crate) struct Layout {
    pub(crate) lumps: Lumps,
    /// The stem of the older lumps' names. It need not match the name of the game's file.
    prefix: String,
    binsize: Vec<u8>,
}

impl Layout {
    pub(crate) fn new(lumps: Lumps) -> Result<Self, Error> {
        Ok(Self {
            prefix: find_prefix(&lumps)?,
            binsize: lumps.read("binsize.bin")?,
            lumps,
        })
    }

    /// The name of the lump `PREFIX.extension`.
    pub(crate) fn name(&self, extension: &str) -> String {
        format!("{}.{extension}", self.prefix)
    }

    pub(crate) fn map_lump_name(&self, map: i64, lump: MapLump) -> String {
        let letter = lump.letter();
        if map < FIRST_UNPREFIXED_MAP {
            self.name(&format!("{letter}{map:02}"))
        } else {
            format!("{map}.{letter}")
        }
    }

    /// Reads the lump `PREFIX.extension`.
    pub(crate) fn read(&self, extension: &str) -> Result<Vec<u8>, Error> {
        self.lumps.read(&self.name(extension))
    }

    pub(crate) fn read_map_lump(&self, map: i64, lump: MapLump) -> Result<Vec<u8>, Error> {
        self.lumps.read(&self.map_lump_name(map, lump))
    }

    /// Gives the root of a RELOAD lump to `read`. `None` if the game has no such lump.
    pub(crate) fn read_document<T>(
        &self,
        name: &str,
        read: impl FnOnce(Node<'_>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        if !self.lumps.has(name) {
            return Ok(None);
        }
        let bytes = self.lumps.read(name)?;
        let document = reload::decode(&bytes)
            .into_result()
            .map_err(|error| Error::Damaged(format!("in {}, {error}", printable(name))))?;
        document.root().map(read).transpose()
    }

    /// In bytes, and never 0.
    pub(crate) fn record_size(&self, size: RecordSize) -> usize {
        match size {
            RecordSize::Fixed(bytes) => bytes,
            RecordSize::Stated { word, default } => match Record(&self.binsize).word(word) {
                stated @ 1.. => stated as usize,
                _ => default,
            },
        }
    }
}

/// The first line of `archinym.lmp`. Without that lump, the stem of the only `.gen` serves.
fn find_prefix(lumps: &Lumps) -> Result<String, Error> {
    let unclear = || Error::Damaged("its .gen lump is missing, or is not the only one".into());
    let mut stems = lumps.names().filter_map(|name| name.strip_suffix(".gen"));
    if lumps.has("archinym.lmp") {
        let text = lumps.read_start("archinym.lmp", ARCHINYM_BYTES)?;
        let text = String::from_utf8_lossy(&text);
        let stated = text.lines().next().unwrap_or_default().trim();
        let stem = stems.find(|stem| stem.eq_ignore_ascii_case(stated));
        return stem.map(str::to_owned).ok_or_else(unclear);
    }
    let Some(stem) = stems.next() else {
        return Err(Error::NotAGame("it has no .gen lump".into()));
    };
    if stems.next().is_some() {
        return Err(unclear());
    }
    Ok(stem.to_owned())
}
