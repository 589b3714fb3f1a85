//! The saves and the game that are open on the page.

use savecheck_ops::check::check;
use savecheck_ops::codec::text::{plural, printable};
use savecheck_ops::codec::{self, Contents, Findings};
use savecheck_ops::game::{self, Comparison, Game, Names};
use savecheck_ops::report::{PlainVerdict, Prospects};
use savecheck_ops::search::{Found, Listed, Source, search};
use serde::Serialize;

use crate::error::Error;

const MIB: usize = 1 << 20;

/// The largest save that the page reads. A tab has far less memory than the program can count on.
pub const MAX_SAVE_BYTES: usize = 16 * MIB;
/// The largest game that the page reads.
pub const MAX_GAME_BYTES: usize = 512 * MIB;
/// The most that all open saves hold together.
const MAX_OPEN_BYTES: usize = 256 * MIB;
const MAX_OPEN_FILES: usize = 1000;

/// All that has been dropped on the page. A file's id is its place among them.
#[derive(Default)]
pub struct OpenFiles {
    files: Vec<OpenFile>,
    game: Option<OpenGame>,
    no_names: Names,
}

struct OpenGame {
    name: String,
    game: Game,
}

/// A save, or a file that was taken for one.
pub(crate) struct OpenFile {
    /// Where it was among what was dropped.
    path: String,
    /// The path as it is shown, which no other open file has.
    pub(crate) title: String,
    /// `None` for a file that is no save.
    pub(crate) contents: Option<Contents>,
    /// The findings that do not come from checking the contents.
    of_file: Findings,
    pub(crate) findings: Findings,
    pub(crate) prospects: Prospects,
}

/// What the page lists after any change to the open files.
#[derive(Serialize)]
pub(crate) struct Overview<'a> {
    files: Vec<Row<'a>>,
    game: Option<&'a str>,
    /// The ids of the files that were just dropped.
    added: &'a [usize],
    /// Sentences about what was dropped and is not listed.
    notices: &'a [String],
}

#[derive(Serialize)]
struct Row<'a> {
    id: usize,
    title: &'a str,
    verdict: PlainVerdict,
}

/// What one drop has come to.
#[derive(Default)]
pub(crate) struct Dropped {
    added: Vec<usize>,
    notices: Vec<String>,
    /// How many saves there was no room for.
    left_out: usize,
}

impl OpenFiles {
    pub(crate) fn file(&self, id: usize) -> Result<&OpenFile, Error> {
        self.files.get(id).ok_or(Error::NoSuchSave)
    }

    pub(crate) fn save(&self, id: usize) -> Result<&Contents, Error> {
        self.file(id)?.contents.as_ref().ok_or(Error::NoSuchSave)
    }

    pub(crate) fn game(&self) -> Option<&Game> {
        self.game.as_ref().map(|open| &open.game)
    }

    pub(crate) fn names(&self) -> &Names {
        self.game().map_or(&self.no_names, Game::names)
    }

    pub(crate) fn overview<'a>(&'a self, dropped: &'a Dropped) -> Overview<'a> {
        let row = |(id, file): (usize, &'a OpenFile)| Row {
            id,
            title: &file.title,
            verdict: PlainVerdict::of(&file.findings, &file.prospects),
        };
        Overview {
            files: self.files.iter().enumerate().map(row).collect(),
            game: self.game.as_ref().map(|open| open.name.as_str()),
            added: &dropped.added,
            notices: &dropped.notices,
        }
    }

    /// Opens the saves among some files, and the game if one is there.
    pub(crate) fn add(&mut self, listing: &[Listed], source: &dyn Source) -> Dropped {
        let mut dropped = Dropped::default();
        let mut game = None;
        let mut take = |path: &str, found| {
            let name = printable(path);
            match found {
                Found::Save { contents, of_name } => {
                    self.add_file(path, Some(contents), of_name, &mut dropped);
                }
                Found::Other(findings) => self.add_file(path, None, findings, &mut dropped),
                Found::Game(file) => game = Some(file),
                Found::UnpackedGame => dropped.notices.push(format!(
                    "{name} is an unpacked game, which the page cannot read. Choose its .rpg file."
                )),
                Found::TooLarge(len) => dropped.notices.push(too_large(path, len)),
                Found::Unreadable(error) => {
                    let notice = format!("{name} could not be read: {error}");
                    dropped.notices.push(notice);
                }
            }
        };
        let skipped = search(listing, source, MAX_SAVE_BYTES, &mut take);
        if dropped.left_out > 0 {
            dropped.notices.push(format!(
                "The page has no room for {}. Start again, and choose fewer.",
                plural(dropped.left_out, "more save")
            ));
        }
        if let Some(file) = game {
            let chosen = self.choose_game(&listing[file], file, source);
            dropped.notices.extend(chosen.notices);
        } else if dropped.added.is_empty() && dropped.notices.is_empty() {
            dropped.notices.push(match skipped {
                0 => "There is no file in what you chose.".to_owned(),
                _ => format!("That folder has {}, and no save.", plural(skipped, "file")),
            });
        }
        dropped
    }

    fn add_file(
        &mut self,
        path: &str,
        contents: Option<Contents>,
        of_file: Findings,
        dropped: &mut Dropped,
    ) {
        let is_same =
            |file: &OpenFile| file.path == path && contents.is_some() && file.contents == contents;
        if let Some(id) = self.files.iter().position(is_same) {
            return dropped.added.push(id);
        }
        let open_saves = self.files.iter().filter_map(|file| file.contents.as_ref());
        let bytes: usize = open_saves.chain(&contents).map(size).sum();
        if self.files.len() == MAX_OPEN_FILES || bytes > MAX_OPEN_BYTES {
            dropped.left_out += 1;
            return;
        }
        // A save and its repaired copy have one name.
        let title = match self.files.iter().filter(|file| file.path == path).count() {
            0 => printable(path).to_string(),
            namesakes => format!("{} ({})", printable(path), namesakes + 1),
        };
        dropped.added.push(self.files.len());
        self.files.push(OpenFile {
            path: path.to_owned(),
            title,
            contents,
            of_file,
            findings: Findings::default(),
            prospects: Prospects::default(),
        });
        self.check_from(self.files.len() - 1, dropped);
    }

    /// Opens the file at this place in the listing as the game, and checks every save against it.
    pub(crate) fn choose_game(
        &mut self,
        listed: &Listed,
        file: usize,
        source: &dyn Source,
    ) -> Dropped {
        let mut dropped = Dropped::default();
        let name = printable(&listed.path).to_string();
        match read_game(listed, file, source) {
            Ok(game) => {
                self.game = Some(OpenGame { name, game });
                self.check_from(0, &mut dropped);
            }
            Err(error) => dropped.notices.push(format!("{name}: {error}.")),
        }
        dropped
    }

    pub(crate) fn forget_game(&mut self) {
        self.game = None;
        self.check_from(0, &mut Dropped::default());
    }

    /// Checks the files from this id on. A game that turns out to be damaged is forgotten.
    fn check_from(&mut self, first: usize, dropped: &mut Dropped) {
        let game = self.game.as_ref().map(|open| &open.game);
        let mut files = self.files[first..].iter_mut();
        if let Err(error) = files.try_for_each(|file| file.check(game)) {
            let notice = format!("The saves are checked without the game, since {error}.");
            dropped.notices.push(notice);
            // Only a game can make a check fail, so this does not come round again.
            self.forget_game();
        }
    }
}

impl OpenFile {
    /// The name under which its game would look for it.
    pub(crate) fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    fn check(&mut self, game: Option<&Game>) -> Result<(), Error> {
        self.findings = self.of_file.clone();
        if let Some(contents) = &self.contents {
            let comparison = Comparison {
                game,
                ..Comparison::default()
            };
            self.findings = check(contents, &comparison)?;
            self.findings.absorb(self.of_file.clone(), None);
            self.prospects = Prospects::of(contents, &self.findings);
        }
        Ok(())
    }
}

pub(crate) fn size(save: &Contents) -> usize {
    match &save.data {
        codec::Data::File(bytes) => bytes.len(),
        codec::Data::Folder(files) => files.values().map(Vec::len).sum(),
    }
}

fn read_game(listed: &Listed, file: usize, source: &dyn Source) -> Result<Game, game::Error> {
    if listed.len > MAX_GAME_BYTES as u64 {
        let why = format!(
            "the page reads a game of up to {} MiB",
            MAX_GAME_BYTES / MIB
        );
        return Err(game::Error::TooLarge(why));
    }
    let bytes = source.read(file, listed.len as usize)?;
    Game::from_bytes(bytes)
}

fn too_large(path: &str, len: u64) -> String {
    format!(
        "{} is too large: it has {} MiB, and the page reads a save of up to {} MiB. Real saves are \
         far smaller, so check that this is the file you meant. The savecheck program reads up to \
         {} MiB.",
        printable(path),
        len.div_ceil(MIB as u64),
        MAX_SAVE_BYTES / MIB,
        codec::limits::MAX_SAVE_BYTES / MIB,
    )
}
