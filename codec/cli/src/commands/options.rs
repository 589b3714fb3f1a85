//! Options that several commands share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use savecheck_codec::{FORMATS, Format, Rule};
use savecheck_game::{Game, Names};

use crate::edit::Address;
use crate::render::shown;
use crate::{Contents, disk};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Style {
    #[default]
    Human,
    Json,
}

/// How to read a save.
#[derive(clap::Args)]
pub(super) struct Reading {
    /// Read a file as this format, whatever it looks like
    #[arg(long = "as", value_name = "FORMAT", value_parser = format_parser())]
    pub(super) format_as: Option<&'static Format>,
}

fn format_parser() -> impl TypedValueParser<Value = &'static Format> {
    PossibleValuesParser::new(FORMATS.iter().map(|format| format.name))
        .try_map(|name| Format::named(&name).ok_or("unknown"))
}

impl Reading {
    pub(super) fn read(&self, path: &Path) -> Result<Contents> {
        disk::read(path, self.format_as)
    }
}

/// One value of one save.
#[derive(clap::Args)]
pub(super) struct Place {
    /// The save: a file, or a slot's folder
    pub(super) save: PathBuf,
    /// Such as state/gold, party/slot[3]/name or tags/data[42]; in a TAG save, the entry's key
    #[arg(allow_hyphen_values = true)]
    path: String,
    /// In a TAG save: the entry's string, not its integer
    #[arg(long)]
    string: bool,
    /// Which save of a legacy file, from 0
    #[arg(long, value_name = "N")]
    slot: Option<usize>,
    #[command(flatten)]
    pub(super) reading: Reading,
}

impl Place {
    pub(super) fn address(&self) -> Address<'_> {
        Address {
            path: &self.path,
            string: self.string,
            legacy_slot: self.slot,
        }
    }
}

/// Where the names for ids come from.
#[derive(clap::Args)]
pub(super) struct Naming {
    /// The game that the save belongs to: a .rpg file or an .rpgdir folder
    #[arg(long, value_name = "GAME")]
    game: Option<PathBuf>,
    /// Take names for ids from a .hsi file or a script; may be repeated
    #[arg(long, value_name = "FILE")]
    names: Vec<PathBuf>,
}

pub(super) fn open_game(path: &Path) -> Result<Game> {
    Game::open(path).with_context(|| shown(path))
}

impl Naming {
    pub(super) fn load(&self) -> Result<(Option<Game>, Names)> {
        let game = self.game.as_deref().map(open_game).transpose()?;
        let mut names = game
            .as_ref()
            .map(|game| game.names().clone())
            .unwrap_or_default();
        for path in &self.names {
            let more = Names::open(path).with_context(|| shown(path))?;
            ensure!(
                !more.is_empty(),
                "{}: found no `define constant` block with names, and no `global variable`",
                shown(path)
            );
            names.extend(&more);
        }
        Ok((game, names))
    }

    pub(super) fn names(&self) -> Result<Names> {
        Ok(self.load()?.1)
    }
}

/// The rule with this id, in any letter case.
pub(super) fn rule(id: &str) -> Result<&'static Rule> {
    let id = id.to_ascii_lowercase();
    crate::rules().find(|rule| rule.id == id).ok_or_else(|| {
        let distance = |rule: &&Rule| (!rule.id.contains(&id), strsim::levenshtein(rule.id, &id));
        let nearest = crate::rules().min_by_key(distance).map_or("", |rule| rule.id);
        anyhow!("there is no rule {id:?}; the nearest is {nearest}, and `savecheck explain` lists them all")
    })
}
