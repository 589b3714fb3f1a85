//! Names for ids, from a game, from its `.hsi` file, or from its scripts.

mod declarations;
mod fault;
mod includes;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use savecheck_codec::slot::GlobalNames;
use savecheck_codec::text::printable;
use savecheck_codec::{Entity, GlobalId};

use crate::error::Error;
use declarations::Declarations;
use text::Text;

/// A name without its spaces and letter case, which do not count in scripts.
pub(crate) fn plain_form(name: &str) -> String {
    name.to_lowercase().replace(' ', "")
}

/// The names of a game's things, by id.
///
/// ```
/// use savecheck_codec::Entity;
/// let names = savecheck_game::Names::parse(b"define constant (3, atk:Fire)\nglobal variable (7, boss count)")?;
/// assert_eq!(names.get(Entity::Attack, 2), Some("Fire"));
/// assert_eq!(names.label(Entity::Global, 7).to_string(), "global 7 (boss count)");
/// # Ok::<(), savecheck_game::Error>(())
/// ```
///
/// Two are equal if their names are, whatever their [sources](Self::sources).
#[derive(Debug, Clone, Default)]
pub struct Names {
    by_id: BTreeMap<(Entity, i64), String>,
    sources: Vec<PathBuf>,
    missing_includes: Vec<String>,
}

impl PartialEq for Names {
    fn eq(&self, other: &Self) -> bool {
        self.by_id == other.by_id
    }
}

impl Eq for Names {}

impl Names {
    /// Reads the text of a `.hsi` file or a script, without what it includes.
    ///
    /// # Errors
    /// [`Error::Script`] for a mistake in a declaration, or past one of the [limits](crate::limits).
    pub fn parse(text: &[u8]) -> Result<Self, Error> {
        let mut declarations = Declarations::default();
        declarations.read(&Text::decode(text)?)?;
        Ok(Self {
            by_id: declarations.into_names()?,
            ..Self::default()
        })
    }

    /// Reads a `.hsi` file or a script, and the files that it includes.
    ///
    /// # Errors
    /// [`Error::Script`] for a mistake, or past one of the [limits](crate::limits). [`Error::Io`] or
    /// [`Error::TooLarge`] if the file itself cannot be read. An included file that is not there is
    /// [no error](Self::missing_includes).
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut declarations = Declarations::default();
        let files = includes::read_all(path, &mut declarations)?;
        // The missing file may be the one that defines a global's id.
        let by_id = if files.missing.is_empty() {
            declarations.into_names()?
        } else {
            declarations.into_known_names()
        };
        Ok(Self {
            by_id,
            sources: files.read,
            missing_includes: files.missing,
        })
    }

    /// The files that [`open`](Self::open) was told to include and did not find, as they were spelt.
    /// Their names are lacking.
    pub fn missing_includes(&self) -> &[String] {
        &self.missing_includes
    }

    /// Every file that [`open`](Self::open) read: the script, then the files that it includes.
    ///
    /// Each is listed once, by its [canonical](std::fs::canonicalize) path. Names from a game or
    /// from [`parse`](Self::parse) have no sources.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// The name of a thing.
    pub fn get(&self, entity: Entity, id: i64) -> Option<&str> {
        self.by_id.get(&(entity, id)).map(String::as_str)
    }

    /// `item 3 (Potion)`, or `item 3` if it has no name. Safe to print.
    pub fn label(&self, entity: Entity, id: i64) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "{} {id}", entity.name())?;
            if let Some(name) = self.get(entity, id) {
                write!(f, " ({})", printable(name))?;
            }
            Ok(())
        })
    }

    /// Each id of one kind that has a name, with the name.
    pub fn all(&self, entity: Entity) -> impl Iterator<Item = (i64, &str)> {
        self.by_id
            .range((entity, i64::MIN)..=(entity, i64::MAX))
            .map(|((_, id), name)| (*id, name.as_str()))
    }

    /// Whether there is no name at all.
    pub fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    /// Adds `other`'s names, which win where both have one, and its sources.
    pub fn extend(&mut self, other: &Self) {
        for (&key, name) in &other.by_id {
            self.by_id.insert(key, name.clone());
        }
        let known: BTreeSet<_> = self.sources.iter().cloned().collect();
        let new = other.sources.iter().filter(|path| !known.contains(*path));
        self.sources.extend(new.cloned());
    }

    /// The names of the globals, for a slot's `names.bin`; `None` if there are none.
    pub fn globals(&self) -> Option<GlobalNames> {
        let globals = self.all(Entity::Global);
        let mut globals = globals
            .map(|(id, name)| (GlobalId(id as i32), name))
            .peekable();
        globals.peek()?;
        Some(GlobalNames::new(globals))
    }

    /// The ids that have each name, by its [`plain_form`].
    pub(crate) fn by_plain_form(&self) -> BTreeMap<(Entity, String), Vec<i64>> {
        let mut index = BTreeMap::<_, Vec<_>>::new();
        for (&(entity, id), name) in &self.by_id {
            index
                .entry((entity, plain_form(name)))
                .or_default()
                .push(id);
        }
        index
    }

    /// Sets a name from a game's 8-bit text. A blank one leaves the id without a name.
    pub(crate) fn insert_8_bit(&mut self, entity: Entity, id: i64, name: &[u8]) {
        let name = encoding_rs::mem::decode_latin1(name);
        let name = name.trim();
        if name.is_empty() {
            self.by_id.remove(&(entity, id));
        } else {
            self.by_id.insert((entity, id), name.to_owned());
        }
    }

    /// Adds the globals that the files of a game's embedded source declare.
    ///
    /// The compiler accepted that source, so what looks like a mistake is no damage to the game.
    pub(crate) fn add_embedded(
        &mut self,
        files: impl Iterator<Item = Result<Vec<u8>, Error>>,
    ) -> Result<(), Error> {
        let mut declarations = Declarations::for_globals_only();
        for bytes in files {
            let outcome = Text::decode(&bytes?).and_then(|text| declarations.read(&text));
            if let Err(fault) = outcome
                && fault.is_past_limit
            {
                let why = format!("in its scripts' source, {}", fault.message);
                return Err(Error::TooLarge(why));
            }
        }
        // A global whose id cannot be worked out is passed over.
        for global in declarations.into_globals().flatten() {
            self.by_id.insert((Entity::Global, global.id), global.name);
        }
        Ok(())
    }
}
