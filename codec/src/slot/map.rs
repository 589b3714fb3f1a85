//! `map#_?.bin`: saved map state, and the engine's temporary files that it comes from.

use std::sync::LazyLock;

use super::rules;
use crate::error::invalid;
use crate::reload::{Node, Tree};
use crate::rsav::{LAST_NPC, MAX_EXTRA_LENGTH, check_extra};
use crate::schema::build::{MAX, blob, flag, int, key, node, text};
use crate::schema::{Row, Schema};
use crate::text::plural;
use crate::{Error, Findings, Value};

pub(super) static NPCS: LazyLock<Schema> = LazyLock::new(|| Schema::new("npcs", NPC_ROWS));
pub(super) static ZONES: LazyLock<Schema> = LazyLock::new(|| Schema::new("zonemap", ZONE_ROWS));

#[rustfmt::skip]
static NPC_ROWS: &[Row] = &[
    node("", "A map's NPC instances"),
    key("npc", LAST_NPC, "Instance"),
    int("npc/id", "NPC definition").range(0, MAX),
    int("npc/pool", "0 the map's definitions, 1 the global ones").optional(),
    int("npc/x", "Pixels"),
    int("npc/y", "Pixels"),
    int("npc/z", "Pixels above the ground").optional(),
    int("npc/d", "Direction").range(0, 3),
    int("npc/fr", "Walk frame"),
    int("npc/xgo", "Pixels left to move").optional(),
    int("npc/ygo", "Pixels left to move").optional(),
    int("npc/extravec", "Length of the extra data, as a slice's extra").optional().range(0, MAX_EXTRA_LENGTH),
    int("npc/extravec/int", "The next value").list(),
    int("npc/extravec/repeat", "So many more of the last value").list().range(0, MAX_EXTRA_LENGTH),
    flag("npc/ignore_walls", "Passes walls"),
    flag("npc/not_obstruction", "Can be walked through"),
    flag("npc/suspend_use", "Cannot be used"),
    flag("npc/suspend_move", "Does not move by itself"),
    int("npc/edit", "Always 0").optional(),
];

#[rustfmt::skip]
static ZONE_ROWS: &[Row] = &[
    node("", "A map's zones"),
    int("w", "Width in tiles").essential().range(0, 32_767),
    int("h", "Height in tiles").essential().range(0, 32_767),
    node("zones", "The zones in use"),
    key("zones/zone", MAX, "Zone id"),
    text("zones/zone/name", "Its name").optional(),
    int("zones/zone/extravec", "Length of the extra data, as a slice's extra").optional().range(0, MAX_EXTRA_LENGTH),
    int("zones/zone/extravec/int", "The next value").list(),
    int("zones/zone/extravec/repeat", "So many more of the last value").list().range(0, MAX_EXTRA_LENGTH),
    node("rows", "Which tiles are in which zone"),
    key("rows/y", 32_766, "Row"),
    key("rows/y/zone", MAX, "Zone id"),
    blob("rows/y/zone/spans", "Run lengths, by turns outside and inside the zone; a run over 255 is split as 255, 0"),
];

/// Whose state it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MapOwner {
    /// A map's, by id: `mapN`.
    Map(u16),
    /// That of a number which a script chose: `stateN`.
    Custom(u16),
}

/// Which part of a map's state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each is described at its `MapState`")]
pub enum MapPart {
    Settings,
    Npcs,
    NpcDefinitions,
    Tiles,
    Walls,
    Zones,
}

impl MapPart {
    /// Every part.
    pub const ALL: [Self; 6] = [
        Self::Settings,
        Self::Npcs,
        Self::NpcDefinitions,
        Self::Tiles,
        Self::Walls,
        Self::Zones,
    ];

    pub(super) fn letter(self) -> &'static str {
        ["m", "l", "n", "t", "p", "z"][self as usize]
    }

    fn lump_suffix(self) -> String {
        format!("{}.bin", self.letter())
    }

    fn temporary_suffix(self) -> String {
        match self {
            Self::Settings => "map.tmp".into(),
            Self::Npcs => "l.reld.tmp".into(),
            _ => format!("{}.tmp", self.letter()),
        }
    }
}

/// Names one lump of map state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MapKey {
    /// Whose state it is.
    pub owner: MapOwner,
    /// Which part.
    pub part: MapPart,
}

impl MapKey {
    /// From a lump's name, such as `map3_t.bin`.
    pub fn from_lump_name(name: &str) -> Option<Self> {
        Self::parse(name, MapPart::lump_suffix)
    }

    /// From the name of one of the engine's temporary files, such as `map3_l.reld.tmp`.
    pub fn from_temporary_name(name: &str) -> Option<Self> {
        Self::parse(name, MapPart::temporary_suffix)
    }

    /// The lump's name.
    pub fn lump_name(self) -> String {
        self.name(MapPart::lump_suffix)
    }

    /// The name of the engine's temporary file.
    pub fn temporary_name(self) -> String {
        self.name(MapPart::temporary_suffix)
    }

    fn name(self, suffix: fn(MapPart) -> String) -> String {
        match self.owner {
            MapOwner::Map(id) => format!("map{id}_{}", suffix(self.part)),
            MapOwner::Custom(id) => format!("state{id}_{}", suffix(self.part)),
        }
    }

    fn parse(name: &str, suffix: fn(MapPart) -> String) -> Option<Self> {
        let (stem, _) = name.split_once('_')?;
        let id = stem.trim_start_matches(char::is_alphabetic).parse().ok()?;
        let keys = [MapOwner::Map(id), MapOwner::Custom(id)]
            .map(|owner| MapPart::ALL.map(|part| Self { owner, part }));
        keys.into_iter()
            .flatten()
            .find(|key| key.name(suffix).eq_ignore_ascii_case(name))
    }
}

/// The bytes that start the engine's array files. They mean nothing.
const HEADER: usize = 7;

/// A byte for each tile of each layer, row by row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grid {
    /// Meaningless, and kept.
    pub header: [u8; HEADER],
    /// In tiles.
    pub width: u16,
    /// In tiles.
    pub height: u16,
    /// `width * height` bytes for each layer.
    pub cells: Vec<u8>,
}

impl Grid {
    /// The byte of one tile.
    pub fn get(&self, layer: usize, x: u16, y: u16) -> Option<u8> {
        let row = layer
            .checked_mul(self.height.into())?
            .checked_add(y.into())?;
        let index = row.checked_mul(self.width.into())?.checked_add(x.into())?;
        self.cells
            .get(index)
            .copied()
            .filter(|_| x < self.width && y < self.height)
    }
}

/// One part of a map's state.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MapState {
    /// The map's settings record.
    Settings(Vec<i16>),
    /// A header, then the records of the NPC definitions.
    NpcDefinitions([u8; HEADER], Vec<i16>),
    /// Tiles, in one layer or more, or walls, in one.
    Grid(Grid),
    /// NPC instances, or zones.
    Tree(Tree),
}

fn words(bytes: &[u8]) -> Option<Vec<i16>> {
    let (words, odd) = bytes.as_chunks();
    odd.is_empty()
        .then(|| words.iter().map(|&word| i16::from_le_bytes(word)).collect())
}

impl MapState {
    /// Reads a lump.
    ///
    /// # Errors
    /// [`Error::Invalid`] if its length is impossible, or [`Error::Damaged`] for a damaged document.
    pub fn decode(part: MapPart, bytes: &[u8]) -> Result<Self, Error> {
        let wrong_length =
            |expected: &str| invalid!("expected {expected}, found {}", plural(bytes.len(), "byte"));
        match part {
            MapPart::Npcs | MapPart::Zones => Tree::decode(bytes).map(Self::Tree),
            MapPart::Settings => (words(bytes)
                .filter(|words| !words.is_empty())
                .map(Self::Settings))
            .ok_or_else(|| wrong_length("16-bit words")),
            MapPart::NpcDefinitions => (bytes.split_first_chunk())
                .and_then(|(header, rest)| Some(Self::NpcDefinitions(*header, words(rest)?)))
                .ok_or_else(|| wrong_length("7 bytes and then 16-bit words")),
            MapPart::Tiles | MapPart::Walls => {
                let Some((header, [w0, w1, h0, h1, cells @ ..])) = bytes.split_first_chunk() else {
                    return Err(wrong_length("a header of 11 bytes"));
                };
                let [width, height] = [[*w0, *w1], [*h0, *h1]].map(u16::from_le_bytes);
                let layer = usize::from(width) * usize::from(height);
                let (most, layers) = if part == MapPart::Walls {
                    (layer, "one layer")
                } else {
                    (usize::MAX, "layers")
                };
                if layer == 0
                    || !cells.len().is_multiple_of(layer)
                    || !(layer..=most).contains(&cells.len())
                {
                    return Err(wrong_length(&format!(
                        "11 bytes and {layers} of {width} by {height} tiles"
                    )));
                }
                Ok(Self::Grid(Grid {
                    header: *header,
                    width,
                    height,
                    cells: cells.to_vec(),
                }))
            }
        }
    }

    /// Builds the lump.
    ///
    /// # Errors
    /// As [`Tree::encode`].
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let bytes = |words: &[i16]| {
            words
                .iter()
                .flat_map(|word| word.to_le_bytes())
                .collect::<Vec<_>>()
        };
        Ok(match self {
            Self::Settings(words) => bytes(words),
            Self::NpcDefinitions(header, words) => [&header[..], &bytes(words)].concat(),
            Self::Grid(Grid {
                header,
                width,
                height,
                cells,
            }) => [
                &header[..],
                &width.to_le_bytes(),
                &height.to_le_bytes(),
                cells,
            ]
            .concat(),
            Self::Tree(tree) => tree.encode()?,
        })
    }

    /// Reads one of the engine's temporary files, which holds settings in 32 bits each.
    ///
    /// # Errors
    /// As [`decode`](Self::decode), and [`Error::Invalid`] for a setting that 16 bits cannot hold.
    pub fn from_temporary(part: MapPart, bytes: &[u8]) -> Result<Self, Error> {
        if part != MapPart::Settings {
            return Self::decode(part, bytes);
        }
        let (values @ [_, ..], []) = bytes.as_chunks() else {
            return Err(invalid!(
                "expected 32-bit values, found {}",
                plural(bytes.len(), "byte")
            ));
        };
        let narrow = |(index, &value)| {
            let value = i32::from_le_bytes(value);
            i16::try_from(value).map_err(|_| {
                invalid!(
                    "at byte {}: expected a setting of 16 bits, found {value}",
                    4 * index
                )
            })
        };
        values
            .iter()
            .enumerate()
            .map(narrow)
            .collect::<Result<_, _>>()
            .map(Self::Settings)
    }

    /// Builds the engine's temporary file.
    ///
    /// # Errors
    /// As [`Tree::encode`].
    pub fn to_temporary(&self) -> Result<Vec<u8>, Error> {
        match self {
            Self::Settings(words) => Ok(words
                .iter()
                .flat_map(|&word| i32::from(word).to_le_bytes())
                .collect()),
            _ => self.encode(),
        }
    }
}

/// The rules for NPC instances and zones that their schemas cannot state.
pub(super) fn check(root: Node<'_>, findings: &mut Findings) {
    let zones = root.child("zones").into_iter().flat_map(Node::children);
    for extra in root
        .children()
        .chain(zones)
        .filter_map(|owner| owner.child("extravec"))
    {
        check_extra(extra, findings);
    }
    let (Some(width), Some(height)) = (root.child_int("w"), root.child_int("h")) else {
        return;
    };
    for row in root
        .child("rows")
        .into_iter()
        .flat_map(|rows| rows.children_named("y"))
    {
        if row.value().int().is_some_and(|y| y >= height) {
            let message = format_args!("expected a row below {height}, found {}", row.value());
            findings.add(&rules::BAD_LUMP, row.value_span(), "", message);
        }
        for spans in row.children().filter_map(|zone| zone.child("spans")) {
            let Value::Bytes(runs) = spans.value() else {
                continue;
            };
            let covered: i64 = runs.iter().map(|&run| i64::from(run)).sum();
            if covered > width {
                let message =
                    format_args!("expected runs of at most {width} tiles, found {covered}");
                findings.add(&rules::BAD_LUMP, spans.value_span(), "", message);
            }
        }
    }
}
