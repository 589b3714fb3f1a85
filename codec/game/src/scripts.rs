//! Which scripts a game has, and which one a saved number stands for.

use std::collections::BTreeMap;

use savecheck_codec::text::excerpt;
use xxhash_rust::xxh3::xxh3_64;

use crate::game::Files;
use crate::records::Record;
use crate::{Error, Names};

/// A saved number from here on is a trigger, if the game has that many.
const FIRST_TRIGGER: i64 = 16_384;

pub(crate) struct Scripts {
    /// A hash of each compiled script, by id.
    pub(crate) code: BTreeMap<i64, u64>,
    /// Each trigger's script id, 0 if the script is gone, and its name.
    triggers: Vec<(i64, String)>,
    names: BTreeMap<i64, String>,
}

/// A script as a save refers to it.
pub(crate) struct Resolved<'a> {
    pub(crate) exists: bool,
    pub(crate) name: Option<&'a str>,
}

impl Scripts {
    /// Adds the globals that the embedded source declares to `names`.
    pub(crate) fn read(files: &Files, names: &mut Names) -> Result<Self, Error> {
        let compiled = files.lumps.nested(&files.name("hsp"))?;
        let mut code = BTreeMap::new();
        for name in compiled.names() {
            let id = name
                .strip_suffix(".hsz")
                .or_else(|| name.strip_suffix(".hsx"));
            if let Some(id) = id.and_then(|id| id.parse().ok()) {
                code.insert(id, xxh3_64(&compiled.read_or_empty(name)?));
            }
        }
        let sources = compiled.nested("source.lumped")?;
        let texts = sources.names().map(|name| sources.read_or_empty(name));
        names.add_embedded(
            &texts
                .chain([compiled.read_or_empty("source.txt")])
                .collect::<Result<Vec<_>, _>>()?,
        );
        Ok(Self {
            code,
            triggers: listed(&files.lumps.read_or_empty("lookup1.bin")?).collect(),
            names: listed(&files.lumps.read_or_empty("plotscr.lst")?).collect(),
        })
    }

    /// The script that a saved game-over or load-game number stands for.
    pub(crate) fn resolve(&self, saved: i64) -> Resolved<'_> {
        match usize::try_from(saved - FIRST_TRIGGER)
            .ok()
            .and_then(|index| self.triggers.get(index))
        {
            Some((id, name)) => Resolved {
                exists: self.code.contains_key(id),
                name: Some(name),
            },
            None => Resolved {
                exists: self.code.contains_key(&saved),
                name: self.names.get(&saved).map(String::as_str),
            },
        }
    }
}

/// Records of an id, a length and 36 bytes of name.
fn listed(lump: &[u8]) -> impl Iterator<Item = (i64, String)> {
    Record::all(lump, 40).map(|record| {
        let name = record.0.get(4..).unwrap_or_default();
        (
            record.word(0),
            excerpt(&name[..record.word(1).clamp(0, name.len() as i64) as usize]).to_string(),
        )
    })
}
