//! The reader of games, against the plan that a game was written from.

use std::fs;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_game::{Comparison, Error, Game};

use super::{Refusal, assert_names, fingerprints_of};
use crate::expect::same_items;
use crate::generate::edges::one_in;
use crate::generate::game::{Lumps, StoredGame};
use crate::reference::game::container::pack;
use crate::reference::{Node, Value, reload};

/// A game, and what becomes of it before it is read.
#[derive(Debug)]
pub struct Reading {
    game: StoredGame,
    home: Home,
    damage: Option<Damage>,
}

#[derive(Debug, Clone, Copy)]
enum Home {
    Memory,
    File,
    Folder,
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Damage {
    NoGeneral,
    SecondGeneral,
    OtherPrefix,
    ShortGeneral,
    NoFirstMap,
    NoHeroes,
    NoAttacks,
    BrokenHeroes,
    BrokenOptions,
    BrokenScripts,
    BrokenSource,
    BrokenZones,
    BrokenBackdrops,
    BrokenAchievements,
}

impl Arbitrary<'_> for Reading {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        Ok(Self {
            // The disk is slow.
            home: match u.int_in_range(0..=63)? {
                61 => Home::File,
                62 | 63 => Home::Folder,
                _ => Home::Memory,
            },
            damage: if one_in(u, 5)? {
                Some(u.arbitrary()?)
            } else {
                None
            },
            game: u.arbitrary()?,
        })
    }
}

/// A game has the names, the options and the fingerprints of its plan, wherever it is kept.
pub fn reads_as_planned(case: &Reading) {
    let StoredGame { plan, editor } = &case.game;
    let mut lumps = case.game.lumps();
    let refusal = case
        .damage
        .map(|damage| damage.apply(&mut lumps, editor.prefix));
    let file = editor.pack(&lumps);
    // Each lump may be read once, and a little past its end.
    let most_bytes_read = file.len() + 64 * lumps.len();
    let bytes_read = Arc::new(AtomicUsize::new(0));
    let folder;
    let result = match case.home {
        Home::Memory => Game::from_reader(Metered::new(file, Arc::clone(&bytes_read))),
        Home::File => {
            folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("game.rpg");
            fs::write(&path, file).unwrap();
            Game::open(&path)
        }
        Home::Folder => {
            folder = tempfile::tempdir().unwrap();
            for (name, data) in &lumps {
                fs::write(folder.path().join(editor.spell(name)), data).unwrap();
            }
            // A folder is no lump.
            fs::create_dir(folder.path().join("folder.gen")).unwrap();
            Game::open(folder.path())
        }
    };
    if refusal.is_some() {
        return assert_eq!(Refusal::of(&result.and_then(read_the_rest)), refusal);
    }
    let game = result.unwrap();
    assert_names(&plan.names(), game.names());
    assert_eq!(game.save_name(), plan.options.save_folder().as_deref());

    bytes_read.store(0, Ordering::Relaxed);
    let expected = fingerprints_of(plan);
    same_items("the fingerprints", &expected, game.fingerprints().unwrap());
    let first_reading = bytes_read.swap(0, Ordering::Relaxed);
    assert!(
        first_reading <= most_bytes_read,
        "{first_reading} bytes read for fingerprints"
    );
    same_items(
        "the fingerprints again",
        &expected,
        game.fingerprints().unwrap(),
    );
    assert_eq!(
        bytes_read.load(Ordering::Relaxed),
        0,
        "bytes read for known fingerprints"
    );
}

/// Makes a game read the parts that wait until they are needed.
pub(super) fn read_the_rest(game: Game) -> Result<(), Error> {
    let mut save = Node::new("rsav", Value::Null);
    save.add("ver", 7);
    save.ensure("script").add("backdrop", 1);
    save.ensure("achievements").add("achievement", 1);
    let comparison = Comparison {
        game: Some(&game),
        ..Comparison::default()
    };
    comparison.check_rsav(&reload::encode(&save))?;
    game.fingerprints()?;
    Ok(())
}

impl Damage {
    /// Damages a game, and returns why it must now be refused.
    fn apply(self, lumps: &mut Lumps, prefix: &str) -> Refusal {
        const LEAST_GENERAL_BYTES: usize = 7 + 2 * 98;
        let prefixed = |extension: &str| format!("{prefix}.{extension}");
        let mut remove = |names: &[String]| lumps.retain(|name, _| !names.contains(name));
        match self {
            Self::NoGeneral => {
                lumps.retain(|name, _| !name.ends_with(".gen") && name != "archinym.lmp");
                return Refusal::NotAGame;
            }
            Self::SecondGeneral => {
                remove(&["archinym.lmp".into()]);
                lumps.insert("second.gen".into(), lumps[&prefixed("gen")].clone());
            }
            Self::NoFirstMap => remove(&["t00", "p00", "e00", "l00", "n00", "d00"].map(prefixed)),
            Self::NoHeroes => remove(&[prefixed("dt0"), "heroes.reld".into()]),
            Self::NoAttacks => remove(&[prefixed("dt6")]),
            Self::OtherPrefix => lumps.extend([("archinym.lmp".into(), "other\n".into())]),
            Self::ShortGeneral => {
                lumps.extend([(prefixed("gen"), vec![0; LEAST_GENERAL_BYTES - 1])])
            }
            Self::BrokenHeroes => lumps.extend([("heroes.reld".into(), "RELD".into())]),
            Self::BrokenOptions => lumps.extend([("general.reld".into(), Vec::new())]),
            Self::BrokenZones => lumps.extend([(prefixed("z00"), Vec::new())]),
            Self::BrokenBackdrops => lumps.extend([("backdrops.rgfx".into(), Vec::new())]),
            Self::BrokenAchievements => lumps.extend([("achievements.reld".into(), Vec::new())]),
            Self::BrokenScripts => {
                // Its last lump would end in the game's next.
                let mut scripts = pack([("1.hsz", "code")]);
                scripts.pop();
                lumps.insert(prefixed("hsp"), scripts);
            }
            Self::BrokenSource => {
                lumps.extend([(prefixed("hsp"), pack([("source.lumped", "\x1b")]))])
            }
        }
        Refusal::Damaged
    }
}

/// A file that counts the bytes that are read from it.
struct Metered {
    file: Cursor<Vec<u8>>,
    bytes_read: Arc<AtomicUsize>,
}

impl Metered {
    /// It does not start at its first byte, which must not matter.
    fn new(bytes: Vec<u8>, bytes_read: Arc<AtomicUsize>) -> Self {
        let mut file = Cursor::new(bytes);
        file.set_position(3);
        Self { file, bytes_read }
    }
}

impl Read for Metered {
    /// As any reader may, it gives less than it is asked for.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const MOST_AT_ONCE: u64 = 1000;
        let count = (&mut self.file).take(MOST_AT_ONCE).read(buffer)?;
        self.bytes_read.fetch_add(count, Ordering::Relaxed);
        Ok(count)
    }
}

impl Seek for Metered {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}
