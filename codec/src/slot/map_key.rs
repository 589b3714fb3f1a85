//! The names of the lumps of map state, and of the engine's temporary files that they come from.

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
#[non_exhaustive]
pub enum MapPart {
    /// The map's settings record, as 16-bit words.
    Settings,
    /// The NPC instances, as a RELOAD document.
    Npcs,
    /// A header, and then the records of the NPC definitions.
    NpcDefinitions,
    /// A byte for each tile of each layer.
    Tiles,
    /// A byte for each tile, in one layer.
    Walls,
    /// The zones, as a RELOAD document.
    Zones,
}

impl MapPart {
    const ALL: [Self; 6] = [
        Self::Settings,
        Self::Npcs,
        Self::NpcDefinitions,
        Self::Tiles,
        Self::Walls,
        Self::Zones,
    ];

    /// What follows the `_` in its lump's name.
    pub(super) fn lump_suffix(self) -> &'static str {
        match self {
            Self::Settings => "m.bin",
            Self::Npcs => "l.bin",
            Self::NpcDefinitions => "n.bin",
            Self::Tiles => "t.bin",
            Self::Walls => "p.bin",
            Self::Zones => "z.bin",
        }
    }

    fn temporary_suffix(self) -> &'static str {
        match self {
            Self::Settings => "map.tmp",
            Self::Npcs => "l.reld.tmp",
            Self::NpcDefinitions => "n.tmp",
            Self::Tiles => "t.tmp",
            Self::Walls => "p.tmp",
            Self::Zones => "z.tmp",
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
        self.name(self.part.lump_suffix())
    }

    /// The name of the engine's temporary file.
    pub fn temporary_name(self) -> String {
        self.name(self.part.temporary_suffix())
    }

    fn name(self, suffix: &str) -> String {
        match self.owner {
            MapOwner::Map(id) => format!("map{id}_{suffix}"),
            MapOwner::Custom(id) => format!("state{id}_{suffix}"),
        }
    }

    fn parse(name: &str, suffix_of: fn(MapPart) -> &'static str) -> Option<Self> {
        let (stem, suffix) = name.split_once('_')?;
        let id = stem.trim_start_matches(char::is_alphabetic).parse().ok()?;
        let has_suffix = |&part: &MapPart| suffix_of(part).eq_ignore_ascii_case(suffix);
        let part = MapPart::ALL.into_iter().find(has_suffix)?;
        // Spelling the name again refuses an id with a sign or a leading zero.
        [MapOwner::Map(id), MapOwner::Custom(id)]
            .into_iter()
            .map(|owner| Self { owner, part })
            .find(|key| key.name(suffix).eq_ignore_ascii_case(name))
    }
}
