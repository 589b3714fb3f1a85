//! `diff` of two games.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use savecheck_codec::text::plural;
use savecheck_game::{Game, Update};
use savecheck_ops::update;

use super::options::{open_game, rule};
use crate::failure::Exit;
use crate::input::is_stream;
use crate::terminal::{Out, note};

/// The values of `--format`.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum DiffStyle {
    #[default]
    Human,
    Json,
    Github,
}

/// A damaged game is still told by its name, so that its own fault is what gets reported.
pub(super) fn is_game(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    extension == "rpg" || extension == "rpgdir" || !is_stream(path) && Game::open(path).is_ok()
}

pub(super) fn run(
    [old_path, new_path]: [&Path; 2],
    style: DiffStyle,
    allowed: &[String],
    out: &mut Out,
) -> Result<Exit> {
    let allowed = allowed.iter().map(|id| rule(id));
    let allowed: Vec<_> = allowed.collect::<Result<_>>()?;
    let update = Update {
        old: &open_game(old_path)?,
        new: &open_game(new_path)?,
    };
    let mut changes = update.changes()?;
    let found = changes.len();
    changes.retain(|change| !allowed.contains(&change.harm.rule));
    match style {
        DiffStyle::Human => {
            let mut text = Vec::new();
            update::write_text(&changes, &mut text)?;
            out.styled(&String::from_utf8(text)?)?;
        }
        DiffStyle::Json => update::write_json(&changes, out)?,
        DiffStyle::Github => update::write_annotations(&changes, new_path, out)?,
    }
    out.flush()?;
    if found > changes.len() {
        let hidden = plural(found - changes.len(), "change");
        note(format_args!("--allow has left out {hidden}"));
    }
    if !update.knows_globals() {
        note("globals were not compared, since a game does not embed its scripts' source");
    }
    Ok(if changes.is_empty() {
        Exit::Fine
    } else {
        Exit::Found
    })
}
