//! Which scripts a game has, and which one a saved number stands for.

use std::collections::BTreeMap;
use std::iter;

use savecheck_codec::Entity;
use savecheck_codec::text::excerpt;
use xxhash_rust::xxh3::xxh3_64;

use crate::error::Error;
use crate::layout::Layout;
use crate::lumps::Lumps;
use crate::names::Names;
use crate::records::Record;

/// A saved number from here on is a trigger, if the game has that many. A trigger is an index into
/// `lookup1.bin`, which gives the script's id.
const FIRST_TRIGGER: i64 = 16_384;

// A record of `lookup1.bin` or `plotscr.lst`.
const LISTING_BYTES: usize = 40;
const ID_WORD: usize = 0;
const NAME_LENGTH_WORD: usize = 1;
const FIRST_NAME_BYTE: usize = 4;

pub(crate) struct Scripts {
    /// A hash of each compiled script, by id.
    pub(crate) code: BTreeMap<i64, u64>,
    /// The script of each trigger. Its id is 0 if the script is gone.
    triggers: Vec<Listing>,
    names: BTreeMap<i64, Box<str>>,
}

/// A script as a list of the game has it.
struct Listing {
    id: i64,
    /// Safe to print.
    name: Box<str>,
}

/// A script as a save refers to it.
pub(crate) struct SavedScript<'a> {
    pub(crate) exists: bool,
    pub(crate) name: Option<&'a str>,
}

impl Scripts {
    /// Adds the globals that the embedded source declares to `names`.
    pub(crate) fn read(layout: &Layout, names: &mut Names) -> Result<Self, Error> {
        let compiled = layout.lumps.nested(&layout.name("hsp"))?;
        read_source(&compiled, names)?;
        let code = hash_code(&compiled)?;
        let triggers = listings(&layout.lumps.read("lookup1.bin")?).collect();
        let mut script_names = BTreeMap::new();
        for script in listings(&layout.lumps.read("plotscr.lst")?) {
            script_names.insert(script.id, script.name);
        }
        let scripts = Self {
            code,
            triggers,
            names: script_names,
        };
        for number in scripts.numbers() {
            let name = scripts.resolve(number).name.unwrap_or_default();
            names.insert_8_bit(Entity::Script, number, name.as_bytes());
        }
        Ok(scripts)
    }

    /// Each trigger, and each id that has a name.
    fn numbers(&self) -> impl Iterator<Item = i64> {
        let triggers = (FIRST_TRIGGER..).take(self.triggers.len());
        triggers.chain(self.names.keys().copied())
    }

    /// The script that a saved game-over or load-game number stands for.
    pub(crate) fn resolve(&self, saved: i64) -> SavedScript<'_> {
        match self.trigger(saved) {
            Some(script) => SavedScript {
                exists: self.code.contains_key(&script.id),
                name: Some(&script.name),
            },
            // Automatic ids count down from 32766, so a high number can be a plain id too.
            None => SavedScript {
                exists: self.code.contains_key(&saved),
                name: self.names.get(&saved).map(Box::as_ref),
            },
        }
    }

    fn trigger(&self, saved: i64) -> Option<&Listing> {
        let index = saved.checked_sub(FIRST_TRIGGER)?;
        self.triggers.get(usize::try_from(index).ok()?)
    }
}

/// A game has no table of its globals' names. They are only in the source that the compiler embeds.
fn read_source(compiled: &Lumps, names: &mut Names) -> Result<(), Error> {
    let sources = compiled.nested("source.lumped")?;
    let files = sources.names().map(|name| sources.read(name));
    // Older compilers embed this one file instead.
    let single = iter::once_with(|| compiled.read("source.txt"));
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
fn script_id(lump_name: &str) -> Option<i64> {
    match lump_name.rsplit_once('.')? {
        (id, "hsz" | "hsx") => id.parse().ok(),
        _ => None,
    }
}

fn listings(lump: &[u8]) -> impl Iterator<Item = Listing> {
    Record::all(lump, LISTING_BYTES).map(|record| {
        let text = record.0.get(FIRST_NAME_BYTE..).unwrap_or_default();
        let length = record.length(NAME_LENGTH_WORD, text.len());
        Listing {
            id: record.word(ID_WORD),
            name: excerpt(&text[..length]).to_string().into(),
        }
    })
}
