//! `slots`.

mod ohrrpgce;
mod row;
mod survey;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use savecheck_codec::Severity;
use savecheck_ops::report::{Status, column_heading, status_label};
use savecheck_ops::write_json_line;

use self::row::Row;
use self::survey::Survey;
use super::options::Style;
use crate::failure::Exit;
use crate::terminal::{Out, complain, shown};

const HEADINGS: [&str; 7] = [
    "Slot",
    "Format",
    "Leader",
    "Level",
    "Play time",
    "Status",
    "Where",
];

#[derive(clap::Args)]
pub(super) struct Options {
    /// A .rpg file or .rpgdir folder, a folder with a game or with saves, or an OHRRPGCE game's name
    game: PathBuf,
    /// A table, or a line of JSON for each save
    #[arg(long, value_enum, default_value_t)]
    format: Style,
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    let survey = Survey::of(&options.game)?;
    for failure in &survey.failures {
        complain(Severity::Error, failure);
    }
    let rows = &survey.rows;
    let searched: Vec<_> = survey.searched.iter().map(|path| shown(path)).collect();
    ensure!(
        !rows.is_empty(),
        "found no save of {} in {}",
        shown(&options.game),
        searched.join(", ")
    );
    match options.format {
        Style::Human => {
            let headings = HEADINGS.map(|heading| column_heading(heading).to_string());
            out.table(std::iter::once(headings).chain(rows.iter().map(cells)))?;
        }
        Style::Json => {
            for row in rows {
                write_json_line(&mut *out, row)?;
            }
        }
    }
    let is_partial = !survey.failures.is_empty() || rows.iter().any(|row| row.is_unreadable);
    Ok(if is_partial {
        Exit::Failed
    } else if rows.iter().any(|row| row.status == Status::Error) {
        Exit::Found
    } else {
        Exit::Fine
    })
}

fn cells(row: &Row) -> [String; HEADINGS.len()] {
    let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".into());
    let place = match &row.note {
        Some(note) => format!("{}  ({note})", row.path),
        None => row.path.clone(),
    };
    [
        row.slot.clone(),
        row.format.into(),
        or_dash(row.leader.clone()),
        or_dash(row.level.map(|level| level.to_string())),
        or_dash(row.play_time.clone()),
        status_label(row.status).to_string(),
        place,
    ]
}
