//! Names for ids, from a game, from its `.hsi` file, or from its scripts.

mod script;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::{fs, io};

use savecheck_codec::field::Entity;
use savecheck_codec::limits::MAX_SAVE_BYTES;
use savecheck_codec::slot::GlobalNames;
use savecheck_codec::text::printable;

use crate::Error;
use script::Declarations;

/// The names of a game's things, by id.
///
/// ```
/// use savecheck_codec::field::Entity;
/// let names = savecheck_game::Names::parse(b"define constant (3, atk:Fire)\nglobal variable (7, boss count)")?;
/// assert_eq!(names.get(Entity::Attack, 2), Some("Fire"));
/// assert_eq!(names.label(Entity::Global, 7).to_string(), "global 7 (boss count)");
/// # Ok::<(), savecheck_game::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Names(BTreeMap<(Entity, i64), String>);

impl Names {
    /// Reads the text of a `.hsi` file or a script, without what it includes.
    ///
    /// # Errors
    /// [`Error::Script`] for a mistake in a declaration.
    pub fn parse(text: &[u8]) -> Result<Self, Error> {
        let mut declarations = Declarations::default();
        declarations.read(text)?;
        declarations.into_names()
    }

    /// Reads a `.hsi` file or a script, and the files that it includes.
    ///
    /// # Errors
    /// [`Error::Script`] for a mistake, or for an included script that is not there, and [`Error::Io`].
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut declarations = Declarations::default();
        let mut includes = declarations.read(&read_text(path)?)?;
        let mut seen = BTreeSet::from([fs::canonicalize(path)?]);
        let folder = path.parent().unwrap_or(path);
        while let Some((line, name)) = includes.pop() {
            let in_file = |error: &dyn Display| Error::Script {
                line,
                message: format!("in {}: {error}", printable(&name)),
            };
            match fs::canonicalize(find(folder, &name)) {
                Ok(path) if seen.insert(path.clone()) => {
                    let more = read_text(&path).and_then(|text| declarations.read(&text));
                    includes.extend(
                        more.map_err(|error| in_file(&error))?
                            .into_iter()
                            .map(|(_, name)| (line, name)),
                    );
                }
                Ok(_) => {}
                // The compiler brings its own `.hsd` and `.hsi` files, and the editor exports the game's.
                Err(_)
                    if [".hsd", ".hsi"]
                        .iter()
                        .any(|kind| name.to_ascii_lowercase().ends_with(kind)) => {}
                Err(error) => return Err(in_file(&error)),
            }
        }
        declarations.into_names()
    }

    /// The name of a thing.
    pub fn get(&self, thing: Entity, id: i64) -> Option<&str> {
        self.0.get(&(thing, id)).map(String::as_str)
    }

    /// `item 3 (Potion)`, or `item 3` if it has no name. Safe to print.
    pub fn label(&self, thing: Entity, id: i64) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "{} {id}", thing.name())?;
            self.get(thing, id)
                .map_or(Ok(()), |name| write!(f, " ({})", printable(name)))
        })
    }

    /// Each id of one kind that has a name, with the name.
    pub fn all(&self, thing: Entity) -> impl Iterator<Item = (i64, &str)> {
        self.0
            .range((thing, i64::MIN)..=(thing, i64::MAX))
            .map(|((_, id), name)| (*id, name.as_str()))
    }

    /// Whether there is no name at all.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds `other`'s names, which win where both have one.
    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.clone());
    }

    /// The names of the globals, for a slot's `names.bin`; `None` if there are none.
    pub fn globals(&self) -> Option<GlobalNames> {
        self.all(Entity::Global)
            .next()
            .map(|_| GlobalNames::new(self.all(Entity::Global)))
    }

    pub(crate) fn insert_8_bit(&mut self, thing: Entity, id: i64, name: &[u8]) {
        match encoding_rs::mem::decode_latin1(name).trim() {
            "" => self.0.remove(&(thing, id)),
            name => self.0.insert((thing, id), name.to_owned()),
        };
    }

    /// Adds the globals that a game's embedded source declares.
    ///
    /// The compiler accepted that source, so what cannot be read here is no damage to the game.
    pub(crate) fn add_embedded(&mut self, texts: &[Vec<u8>]) {
        let mut declarations = Declarations::default();
        for text in texts {
            let _ = declarations.read(text);
        }
        self.0.extend(
            declarations
                .globals()
                .flatten()
                .map(|(_, id, name)| ((Entity::Global, id), name.to_owned())),
        );
    }
}

fn read_text(path: &Path) -> Result<Vec<u8>, Error> {
    match fs::metadata(path)? {
        file if file.is_file() && file.len() <= MAX_SAVE_BYTES as u64 => Ok(fs::read(path)?),
        _ => Err(io::Error::other("not a text file").into()),
    }
}

/// An included file. Scripts are written on systems that ignore letter case and use backslashes.
fn find(folder: &Path, name: &str) -> PathBuf {
    name.split(['/', '\\'])
        .fold(Path::new(".").join(folder), |folder, part| {
            let mut entries = fs::read_dir(&folder).into_iter().flatten().flatten();
            match folder.join(part) {
                exact if exact.exists() => exact,
                exact => entries
                    .find(|entry| entry.file_name().eq_ignore_ascii_case(part))
                    .map_or(exact, |entry| entry.path()),
            }
        })
}
