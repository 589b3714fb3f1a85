//! Names from scripts, against those that a script was made to declare.

use std::fs;
use std::path::PathBuf;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_game::{Error, Game, Names};

use super::{Refusal, assert_names};
use crate::expect::same_items;
use crate::generate::edges::one_in;
use crate::generate::script::{LONGEST_NAME, Script, ScriptFile};
use crate::reference::game::container::pack;
use crate::reference::game::{self as reference, Kind};

/// A script, where it is read from, and the mistake that its last file ends with.
#[derive(Debug)]
pub struct NamesCase {
    home: Home,
    script: Script,
    mistake: Option<Mistake>,
}

#[derive(Debug)]
enum Home {
    /// One file is parsed, and then extended by another.
    Memory { other: Script },
    /// A game embeds the files.
    Game,
    /// Each file includes the next. The number chooses how that line is spelt.
    Disk { spelling: usize },
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Mistake {
    NoEnd,
    NoEndAfterValue,
    NoName,
    BlockForName,
    NumberForName,
    LongName,
    LongValue,
    Nul,
    NegativeId,
    IdPastTheLast,
    UnknownConstant,
    SecondName,
}

impl Arbitrary<'_> for NamesCase {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let mistake = if one_in(u, 3)? {
            Some(u.arbitrary()?)
        } else {
            None
        };
        let files = u.int_in_range(1..=PATHS.len())?;
        // The disk is slow.
        let (home, files) = match u.int_in_range(0..=19)? {
            0..=12 => (
                Home::Memory {
                    other: Script::of(u, 1)?,
                },
                1,
            ),
            13..=18 => (Home::Game, files),
            _ => (
                Home::Disk {
                    spelling: u.int_in_range(0..=3)?,
                },
                files,
            ),
        };
        Ok(Self {
            home,
            script: Script::of(u, files)?,
            mistake,
        })
    }
}

/// An id that no script is likely to have, for mistakes to use.
const SPARE_ID: i64 = 4321;

impl Mistake {
    /// Appends the mistake, and returns the line that must be blamed.
    fn append_to(self, file: &mut ScriptFile) -> usize {
        let long = "n".repeat(LONGEST_NAME + 1);
        // The block starts on one line, and these are on the next.
        let (pair, lines_down) = match self {
            Self::NoEnd => (String::new(), 0),
            Self::NoEndAfterValue => ("1".into(), 0),
            Self::NoName => ("1\x1b\n)".into(), 1),
            Self::BlockForName => ("1\n())".into(), 1),
            Self::NumberForName => ("1\n0x2)".into(), 1),
            Self::LongName => (format!("1\n{long})"), 2),
            Self::LongValue => (format!("{long}\nname)"), 1),
            Self::Nul => (") # \0".into(), 1),
            Self::NegativeId => ("-1\nname)".into(), 1),
            Self::IdPastTheLast => ("50001\nname)".into(), 1),
            Self::UnknownConstant => ("un\x1bknown\nname)".into(), 1),
            Self::SecondName => (format!("{SPARE_ID}, fir\x1bst\n{SPARE_ID}\nsecond)"), 2),
        };
        let line = file.next_line() + lines_down;
        file.text += &format!("global variable (\n{pair}");
        line
    }

    /// Whether it shows only once all files have been read.
    fn is_found_late(self) -> bool {
        matches!(
            self,
            Self::NegativeId | Self::IdPastTheLast | Self::UnknownConstant | Self::SecondName
        )
    }
}

/// A script gives the names that it was made to declare, or an error at the line of its mistake.
pub fn names_values(case: &NamesCase) {
    let mut script = case.script.clone();
    let is_spare = !script.names.contains_key(&(Kind::Global, SPARE_ID));
    let mistake = case.mistake.filter(|_| is_spare);
    match &case.home {
        Home::Memory { other } => {
            let line = mistake.map(|mistake| mistake.append_to(&mut script.files[0]));
            let result = Names::parse(&script.files[0].bytes());
            if let Some(names) = assert_outcome(result, &script.names, line) {
                is_extended_by(names, &script.names, other);
            }
        }
        Home::Game => is_embedded(script, mistake),
        Home::Disk { spelling } => is_read_with_includes(script, mistake, *spelling),
    }
}

/// The line of a script's mistake, whose message must be inert; `None` for a success.
#[track_caller]
pub(super) fn line_of_mistake(result: &Result<Names, Error>) -> Option<usize> {
    match result.as_ref().err()? {
        Error::Script { line, message } if !message.contains(char::is_control) => Some(*line),
        error => panic!("expected an inert message about a line, found {error:?}"),
    }
}

#[track_caller]
fn assert_outcome(
    result: Result<Names, Error>,
    expected: &reference::Names,
    line: Option<usize>,
) -> Option<Names> {
    assert_eq!(
        line_of_mistake(&result),
        line,
        "the mistake's line, in {:.300}",
        format!("{result:?}")
    );
    result.ok().inspect(|names| assert_names(expected, names))
}

fn is_extended_by(mut names: Names, own: &reference::Names, other: &Script) {
    let others = Names::parse(&other.files[0].bytes()).unwrap();
    assert_eq!(
        names == others,
        *own == other.names,
        "whether the names are equal"
    );
    names.extend(&others);
    let mut expected = own.clone();
    expected.extend(other.names.clone());
    assert_names(&expected, &names);
}

/// The smallest game, and then more lumps, each of which replaces any earlier one of its name.
pub(super) fn smallest_game_with(lumps: &[(&str, &[u8])]) -> Vec<u8> {
    let smallest: [(&str, &[u8]); _] = [
        ("g.gen", &[0; 207]),
        ("g.dt0", &[]),
        ("g.dt6", &[]),
        ("g.t00", &[]),
    ];
    pack(smallest.iter().chain(lumps).copied())
}

/// A game that embeds these files, and names nothing else.
pub(super) fn game_with_source(files: &[Vec<u8>]) -> Result<Game, Error> {
    let source = pack((0..).map(|number| format!("{number}.hss")).zip(files));
    let scripts = pack([("source.lumped", source)]);
    Game::from_bytes(smallest_game_with(&[("g.hsp", &scripts)]))
}

/// A game takes only globals from its source, and passes over a mistake unless it is past a limit.
fn is_embedded(mut script: Script, mistake: Option<Mistake>) {
    script.names.retain(|(kind, _), _| *kind == Kind::Global);
    match mistake {
        // Such a file is not text, so the mistake gets one of its own.
        Some(Mistake::Nul) => script.files.insert(
            0,
            ScriptFile {
                text: "\0".into(),
                ..script.files[0]
            },
        ),
        Some(mistake) => _ = mistake.append_to(&mut script.files[0]),
        None => {}
    }
    if matches!(mistake, Some(Mistake::SecondName)) {
        script
            .names
            .insert((Kind::Global, SPARE_ID), "second".into());
    }
    let files: Vec<_> = script.files.iter().map(ScriptFile::bytes).collect();
    let result = game_with_source(&files);
    let is_too_large = matches!(mistake, Some(Mistake::LongName | Mistake::LongValue));
    assert_eq!(
        Refusal::of(&result),
        is_too_large.then_some(Refusal::TooLarge)
    );
    if let Ok(game) = result {
        assert_names(&script.names, game.names());
    }
}

/// Every include is relative to the first file's folder.
const PATHS: [&str; 3] = ["main.hss", "Parts/One, (1).txt", "Parts/game.HSI"];

fn include_line(path: &str, spelling: usize) -> String {
    match spelling {
        0 => format!("include, {path}\n"),
        1 => format!("INCLUDE, \"{}\" # a comment\n", path.to_uppercase()),
        2 => format!(" include ,{} # a comment\n", path.replace('/', "\\")),
        _ => format!("include, ./Parts/../{}\n", path.to_lowercase()),
    }
}

fn is_read_with_includes(mut script: Script, mistake: Option<Mistake>, spelling: usize) {
    let count = script.files.len();
    let include_at = script.files[0].next_line();
    for (place, file) in script.files.iter_mut().enumerate() {
        // The last includes the first, which must not be read again.
        file.text += &include_line(PATHS[(place + 1) % count], spelling);
        file.text += &include_line("plotscr.hsd", spelling);
    }
    // A mistake in an included file is blamed on the line that leads there.
    let line = mistake.map(|mistake| {
        let line = mistake.append_to(&mut script.files[count - 1]);
        if count == 1 || mistake.is_found_late() {
            line
        } else {
            include_at
        }
    });

    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path().canonicalize().unwrap();
    fs::create_dir(folder.join("Parts")).unwrap();
    let paths: Vec<PathBuf> = PATHS[..count]
        .iter()
        .map(|path| folder.join(path))
        .collect();
    for (path, file) in paths.iter().zip(&script.files) {
        fs::write(path, file.bytes()).unwrap();
    }
    let Some(names) = assert_outcome(Names::open(&paths[0]), &script.names, line) else {
        return;
    };
    same_items("the sources", &paths, names.sources());
    let mut twice = Names::default();
    twice.extend(&names);
    twice.extend(&names);
    same_items("the sources of extended names", &paths, twice.sources());

    // What the compiler or the editor supplies is not missed, and any other file is.
    assert_eq!(names.missing_includes(), [""; 0]);
    if count > 1 {
        fs::remove_file(&paths[1]).unwrap();
        let rest = Names::open(&paths[0]).unwrap();
        assert_eq!(rest.missing_includes().len(), 1);
        assert_eq!(rest.sources(), &paths[..1]);
        for (_, entity) in super::ENTITIES {
            assert!(
                rest.all(entity)
                    .all(|(id, _)| names.get(entity, id).is_some())
            );
        }
    }
}
