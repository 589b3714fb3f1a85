//! Options that several commands share. Each means the same wherever it is taken.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use savecheck_codec::text::printable;
use savecheck_codec::{Contents, FORMATS, Format, Rule, Severity, detect};
use savecheck_game::{Game, Names};
use savecheck_ops::check::rules;
use savecheck_ops::{edit, state};
use savecheck_store::Inputs;

use crate::input;
use crate::terminal::{complain, note, shown};

/// The values of `--format`, for every command but `check`.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Style {
    #[default]
    Human,
    Json,
}

impl From<Style> for savecheck_ops::Style {
    fn from(style: Style) -> Self {
        match style {
            Style::Human => Self::Human,
            Style::Json => Self::Json,
        }
    }
}

/// How to read a save.
#[derive(clap::Args)]
pub(super) struct Reading {
    /// Read each save as this format, whatever it looks like and is named
    #[arg(long = "as", value_name = "FORMAT", value_parser = format_parser())]
    pub(super) forced: Option<&'static Format>,
}

fn format_parser() -> impl TypedValueParser<Value = &'static Format> {
    let names = FORMATS.iter().map(|format| format.name);
    PossibleValuesParser::new(names).try_map(|name| Format::named(&name).ok_or("unknown format"))
}

impl Reading {
    pub(super) fn read(&self, path: &Path) -> Result<Contents> {
        input::read(path, self.forced)
    }

    /// The format for a save that is not there yet, so that only `--as` or its name can tell.
    pub(super) fn format_for_new(&self, path: &Path) -> Option<&'static Format> {
        self.forced.or_else(|| detect(&[], &input::file_name(path)))
    }
}

/// What the paths of `get`, `set` and `unset` mean.
#[derive(clap::Args)]
pub(super) struct Addressing {
    /// In a TAG save: the entry's string, not its integer
    #[arg(long)]
    string: bool,
    /// Which save of a legacy file, from 0
    #[arg(long, value_name = "N")]
    slot: Option<usize>,
}

impl Addressing {
    pub(super) fn options(&self) -> edit::Options {
        edit::Options {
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

/// What `--game` and `--names` have given.
pub(super) struct GameAndNames {
    pub(super) game: Option<Game>,
    /// The game's names, with those of the files over them.
    pub(super) names: Names,
    /// Every file that was read for them.
    pub(super) inputs: Inputs,
}

pub(super) fn open_game(path: &Path) -> Result<Game> {
    Game::open(path).with_context(|| shown(path))
}

impl Naming {
    pub(super) fn is_given(&self) -> bool {
        self.game.is_some() || !self.names.is_empty()
    }

    pub(super) fn load(&self) -> Result<GameAndNames> {
        let mut named = GameAndNames {
            game: None,
            names: Names::default(),
            inputs: Inputs::default(),
        };
        if let Some(path) = &self.game {
            let game = open_game(path)?;
            named.names = game.names().clone();
            named.game = Some(game);
            named.inputs.add(path);
        }
        for path in &self.names {
            let names = Names::open(path).with_context(|| shown(path))?;
            for include in names.missing_includes() {
                let include = printable(include);
                let message = format!(
                    "{}: {include} is not there, so its names are lacking",
                    shown(path)
                );
                complain(Severity::Warning, message);
            }
            ensure!(
                !names.is_empty(),
                "{}: found no `define constant` block with names, and no `global variable`",
                shown(path)
            );
            named.names.extend(&names);
        }
        for source in named.names.sources() {
            named.inputs.add(source);
        }
        Ok(named)
    }

    /// Says so if the options were given for a save that has no ids to name.
    pub(super) fn note_if_unused(&self, format: &Format) {
        if self.is_given() && !state::is_held_by(format) {
            note(format_args!(
                "--game and --names are for OHRRPGCE's saves, and do nothing for the format {}",
                format.name
            ));
        }
    }
}

/// The rule with this id, in any letter case.
pub(super) fn rule(id: &str) -> Result<&'static Rule> {
    let id = id.to_ascii_lowercase();
    if let Some(rule) = rules().find(|rule| rule.id == id) {
        return Ok(rule);
    }
    // An id that holds all of what was typed is nearer than any that does not.
    let distance = |rule: &&Rule| (!rule.id.contains(&id), strsim::levenshtein(rule.id, &id));
    let nearest = rules().min_by_key(distance).map_or("", |rule| rule.id);
    bail!(
        "there is no rule {id:?}; the nearest is {nearest}, and `savecheck explain` lists them all"
    )
}
