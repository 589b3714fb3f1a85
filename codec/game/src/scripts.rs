//! Which scripts a game has, and which one a saved number stands for.

use std::collections::BTreeMap;
use std::iter;

use savecheck_codec::Entity;
use xxhash_rust::xxh3::xxh3_64;

use crate::error::Error;
use crate::layout::{self, Layout};
use crate::limits::MAX_NAME_BYTES;
use crate::lumps::Lumps;
use crate::names::Names;
use crate::records::Record;

/// A saved number from here on is a trigger, if the game has that many. A trigger is an index into
/// `lookup1.bin`, which gives the script's id.
const FIRST_TRIGGER: i64 = 16_384;
/// A script's number has 16 bits.
const MOST_TRIGGERS: usize = 16_384;

// A record of `plotscr.lst`, or of `lookup1.bin`, which newer editors make wider.
const LISTING_BYTES: usize = 40;
const ID_WORD: usize = 0;
const NAME_LENGTH_WORD: usize = 1;
const FIRST_NAME_BYTE: usize = 4;

/// What every editor keeps of a name.
const SHORT_NAME_BYTES: usize = LISTING_BYTES - FIRST_NAME_BYTE;

pub(crate) struct Scripts {
    /// A hash of each compiled script, by id.
    pub(crate) code: BTreeMap<i64, u64>,
    /// Whether the game embeds its scripts' source, as it trivially does if it has no scripts.
    pub(crate) has_source: bool,
    /// By the number that a save holds. The id of a trigger is 0 if its script is gone.
    listings: BTreeMap<i64, Listing>,
}

/// A script as a list of the game has it.
struct Listing {
    id: i64,
    short_name: Box<[u8]>,
}

impl Scripts {
    /// Adds the scripts' names to `names`, and the globals that the embedded source declares.
    pub(crate) fn read(layout: &Layout, names: &mut Names) -> Result<Self, Error> {
        let compiled = layout.lumps.nested(&layout.name("hsp"))?;
        read_source(&compiled, names)?;
        let code = hash_code(&compiled)?;
        let has_source = code.is_empty() || compiled.has(SOURCES) || compiled.has(SINGLE_SOURCE);

        let mut listings = BTreeMap::new();
        let mut add = |number, record: Record<'_>| {
            let name = name_in(record);
            names.insert_8_bit(Entity::Script, number, name);
            let id = record.word(ID_WORD);
            let short_name = name[..name.len().min(SHORT_NAME_BYTES)].into();
            listings.insert(number, Listing { id, short_name });
        };
        for record in Record::all(&layout.lumps.read("plotscr.lst")?, LISTING_BYTES) {
            add(record.word(ID_WORD), record);
        }
        // Automatic ids count down from 32766, so a high number that is no trigger is a plain id.
        let lookup = layout.lumps.read("lookup1.bin")?;
        let triggers = Record::all(&lookup, layout.record_size(layout::TRIGGER));
        for (number, record) in (FIRST_TRIGGER..).zip(triggers.take(MOST_TRIGGERS)) {
            add(number, record);
        }
        Ok(Self {
            code,
            has_source,
            listings,
        })
    }

    /// The id of the script that a saved number stands for.
    pub(crate) fn id_of(&self, number: i64) -> i64 {
        self.listings
            .get(&number)
            .map_or(number, |script| script.id)
    }

    /// Whether a saved number stands for a script that exists.
    pub(crate) fn has(&self, number: i64) -> bool {
        self.hash_of(number).is_some()
    }

    fn hash_of(&self, number: i64) -> Option<u64> {
        let hash = self.code.get(&self.id_of(number));
        hash.copied().filter(|_| number > 0)
    }

    /// Whether a number has another name and other code in a newer game. Either alone is an edit.
    pub(crate) fn is_other_in(&self, newer: &Self, number: i64) -> bool {
        let Some((before, now)) = self.listings.get(&number).zip(newer.listings.get(&number))
        else {
            return false;
        };
        before.short_name != now.short_name && self.hash_of(number) != newer.hash_of(number)
    }

    pub(crate) fn id_named(&self, name: &str) -> Option<i64> {
        let mut scripts = self.listings.values();
        let script = scripts.find(|script| *script.short_name == *name.as_bytes())?;
        Some(script.id)
    }
}

const SOURCES: &str = "source.lumped";
/// Older compilers embed this one file instead.
const SINGLE_SOURCE: &str = "source.txt";

/// A game has no table of its globals' names. They are only in the source that the compiler embeds.
fn read_source(compiled: &Lumps, names: &mut Names) -> Result<(), Error> {
    let sources = compiled.nested(SOURCES)?;
    let files = sources.names().map(|name| sources.read(name));
    let single = iter::once_with(|| compiled.read(SINGLE_SOURCE));
    names.add_embedded(files.chain(single))
}

fn hash_code(compiled: &Lumps) -> Result<BTreeMap<i64, u64>, Error> {
    let mut code = BTreeMap::new();
    for name in compiled.names() {
        if let Some(id) = script_id(name) {
            code.insert(id, xxh3_64(&compiled.read(name)?));
        }
    }
    Ok(code)
}

/// Script 7 is the lump `7.hsz` or, in old games, `7.hsx`.
pub(crate) fn script_id(lump_name: &str) -> Option<i64> {
    match lump_name.rsplit_once('.')? {
        (id, "hsz" | "hsx") => id.parse().ok(),
        _ => None,
    }
}

fn name_in(record: Record<'_>) -> &[u8] {
    let text = record.0.get(FIRST_NAME_BYTE..).unwrap_or_default();
    &text[..record.length(NAME_LENGTH_WORD, text.len().min(MAX_NAME_BYTES))]
}
