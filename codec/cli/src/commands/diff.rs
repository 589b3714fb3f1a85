//! `diff`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use savecheck_codec::Contents;
use savecheck_ops::{check, diff};

use super::diff_games::{self, DiffStyle};
use super::options::{Naming, Reading, Style};
use crate::damaged::read_on;
use crate::failure::Exit;
use crate::input::{is_standard_input, is_stream, warn_of_junk};
use crate::terminal::{Out, shown};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The older save, or the older game: a .rpg file or an .rpgdir folder
    a: PathBuf,
    /// The newer save, of the same format or of another of OHRRPGCE's; or the newer game
    b: PathBuf,
    /// Compare only what is at these paths or below them, such as party/slot[0] or tags
    #[arg(value_name = "PATH")]
    only: Vec<String>,
    /// Text, a line of JSON for each difference, or for games annotations for GitHub Actions
    #[arg(long, value_enum, default_value_t)]
    format: DiffStyle,
    /// For games: leave out the changes of a rule
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    allow: Vec<String>,
    /// Compare this save of a legacy file, from 0
    #[arg(long, value_name = "N")]
    slot: Option<usize>,
    #[command(flatten)]
    naming: Naming,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    let paths = [&*options.a, &*options.b];
    match paths.map(diff_games::is_game) {
        [false, false] => compare_saves(options, out),
        [true, true] => {
            let is_for_saves = !options.only.is_empty()
                || options.slot.is_some()
                || options.naming.is_given()
                || options.reading.forced.is_some();
            ensure!(
                !is_for_saves,
                "paths, --slot, --game, --names and --as are for saves, not for games"
            );
            diff_games::run(paths, options.format, &options.allow, out)
        }
        [first_is_game, _] => {
            let other = paths[usize::from(first_is_game)];
            ensure!(
                is_stream(other) || other.exists(),
                "{} is not there",
                shown(other)
            );
            bail!(
                "{} is no game. Give two games or two saves, or run `savecheck check SAVE --game GAME`",
                shown(other)
            )
        }
    }
}

fn compare_saves(options: &Options, out: &mut Out) -> Result<Exit> {
    let style = match options.format {
        DiffStyle::Human => Style::Human,
        DiffStyle::Json => Style::Json,
        DiffStyle::Github => bail!("--format github is for games, not for saves"),
    };
    ensure!(
        options.allow.is_empty(),
        "--allow is for games, not for saves"
    );
    ensure!(
        !(is_standard_input(&options.a) && is_standard_input(&options.b)),
        "only one save can be standard input"
    );
    let names = options.naming.load()?.names;
    let mut is_damaged = false;
    let old = read(&options.a, options, &mut is_damaged)?;
    let new = read(&options.b, options, &mut is_damaged)?;
    options.naming.note_if_unused(old.format);
    let how = diff::Options {
        style: style.into(),
        names: &names,
        legacy_slot: options.slot,
        only: &options.only,
        screen: out.screen(),
    };
    let changes = diff::write(&old, &new, how, &mut out.in_style(how.style))?;
    warn_of_junk(&old, options.slot);
    warn_of_junk(&new, options.slot);
    Ok(if changes == 0 && !is_damaged {
        Exit::Fine
    } else {
        Exit::Found
    })
}

/// The save, or what is left of it.
fn read(path: &Path, options: &Options, is_damaged: &mut bool) -> Result<Contents> {
    let contents = options.reading.read(path)?;
    let Err(failure) = check::require_readable(&contents, options.slot) else {
        return Ok(contents);
    };
    *is_damaged = true;
    Ok(read_on(path, &contents, failure)?.contents)
}
