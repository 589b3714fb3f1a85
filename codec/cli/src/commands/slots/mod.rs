mod survey;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::Style;
use super::{Exit, Out};
use crate::render::{Status, json, shown};
use survey::Row;

#[derive(clap::Args)]
pub(super) struct Options {
    /// A .rpg file or .rpgdir folder, a folder with a game or with saves, or an OHRRPGCE game's name
    game: PathBuf,
    /// A table, or a line of JSON for each save
    #[arg(long, value_enum, default_value_t)]
    format: Style,
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    let survey = survey::of(&options.game)?;
    let searched: Vec<_> = survey.searched.iter().map(|path| shown(path)).collect();
    ensure!(
        !survey.rows.is_empty(),
        "found no save of {} in {}",
        shown(&options.game),
        searched.join(", ")
    );
    match options.format {
        Style::Human => table(&survey.rows, out)?,
        Style::Json => survey
            .rows
            .iter()
            .try_for_each(|row| json::write_line(&mut *out, row))?,
    }
    Ok(
        if survey.rows.iter().any(|row| row.status == Status::Error) {
            Exit::Found
        } else {
            Exit::Fine
        },
    )
}

fn table(rows: &[Row], out: &mut Out) -> Result<()> {
    let cells = |row: &Row| {
        let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".into());
        [
            row.slot.clone(),
            row.format.into(),
            or_dash(row.leader.clone()),
            or_dash(row.level.map(|level| level.to_string())),
            or_dash(row.play_time.clone()),
            row.status.name().into(),
            format!(
                "{}{}",
                row.path,
                row.note
                    .as_ref()
                    .map(|note| format!("  ({note})"))
                    .unwrap_or_default()
            ),
        ]
    };
    let heading = [
        "Slot",
        "Format",
        "Leader",
        "Level",
        "Play time",
        "Status",
        "Where",
    ]
    .map(String::from);
    let lines: Vec<_> = [heading]
        .into_iter()
        .chain(rows.iter().map(cells))
        .collect();
    let widths: [_; 6] = std::array::from_fn(|column| {
        lines
            .iter()
            .map(|line| line[column].chars().count())
            .max()
            .unwrap_or(0)
    });
    for [columns @ .., place] in &lines {
        columns
            .iter()
            .zip(widths)
            .try_for_each(|(cell, width)| write!(out, "{cell:width$}  "))?;
        writeln!(out, "{place}")?;
    }
    Ok(())
}
