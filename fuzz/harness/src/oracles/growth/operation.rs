//! Every operation on a save, with its output counted.

use std::io::{self, Write};
use std::sync::LazyLock;

use arbitrary::Arbitrary;
use savecheck_codec::{Contents, Data, rsav, slot};
use savecheck_game::{Comparison, Game, Names};
use savecheck_ops::edit::{self, Edit};
use savecheck_ops::{
    Error, Screen, Style, check, convert, diff, dump, globals, json, repair, show,
};

use super::shape::Shape;
use super::wreckage::Wreckage;
use crate::generate::GamePlan;
use crate::oracles::promises::input_len;

#[derive(Debug, Clone, Copy, Arbitrary)]
pub(super) enum Operation {
    Check,
    CheckAgainstGame,
    Show,
    Dump,
    DumpValues,
    DumpPage,
    Export,
    Import,
    Diff,
    DiffWithEmpty,
    Get,
    Set,
    RepairAsItIs,
    RepairCut,
    ToRsav,
    ToSlot,
    ImportGlobals,
    ExportGlobals,
    Salvage(Wreckage),
}

/// What an operation reads. Making it is no part of the operation's cost.
pub(super) struct Input {
    save: Contents,
    other: Option<Contents>,
    exported: Vec<u8>,
    paths: [String; 2],
    /// In bytes.
    pub(super) size: usize,
}

static GAME: LazyLock<Game> =
    LazyLock::new(|| Game::from_bytes(GamePlan::default().build()).unwrap());

/// Counts what is written to it, and keeps none of it.
#[derive(Default)]
struct Counter(u64);

impl Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Operation {
    pub(super) fn prepare(self, shape: &Shape, repeats: usize) -> Input {
        let mut save = shape.build(repeats, 0);
        let mut other = None;
        let mut exported = Vec::new();
        match self {
            Self::Diff => other = Some(shape.build(repeats, 1)),
            Self::DiffWithEmpty => other = Some(shape.build(2, 0)),
            // A save that cannot be exported leaves nothing to import.
            Self::Import => _ = json::export(&save, &mut exported),
            Self::Salvage(wreckage) => match &mut save.data {
                Data::File(bytes) => wreckage.apply(bytes),
                Data::Folder(files) => {
                    let largest = files.values_mut().max_by_key(|bytes| bytes.len());
                    largest.into_iter().for_each(|bytes| wreckage.apply(bytes));
                }
            },
            Self::RepairCut => {
                if let Data::File(bytes) = &mut save.data {
                    bytes.truncate(bytes.len().saturating_sub(20));
                }
            }
            _ => {}
        }
        Input {
            size: input_len(&save).max(1),
            save,
            other,
            exported,
            paths: shape.paths(),
        }
    }

    /// The most that it allocates to hold so many bytes of its output back.
    pub(super) fn memory_for_output(self, bytes: u64) -> u64 {
        match self {
            // Lines wait for their topic's turn, in a list that doubles as it grows.
            Self::Diff | Self::DiffWithEmpty => 4 * bytes,
            _ => 0,
        }
    }

    /// Returns the size of the output. A refusal has to be as cheap as the work, so it is no failure.
    pub(super) fn run(self, input: &Input) -> u64 {
        let mut out = Counter::default();
        if let Err(error) = self.write(input, &mut out) {
            write!(out, "{error}").unwrap();
        }
        out.0
    }

    fn write(self, input: &Input, out: &mut Counter) -> Result<(), Error> {
        let save = &input.save;
        let [edited, listed] = &input.paths;
        let names = &Names::default();
        let style = Style::Human;
        match self {
            Self::Check => _ = save.check(),
            Self::CheckAgainstGame => {
                let comparison = Comparison {
                    game: Some(&GAME),
                    old_game: Some(&GAME),
                    ..Comparison::default()
                };
                check::check(save, &comparison)?;
            }
            Self::Show => {
                let options = show::Options {
                    style,
                    names,
                    legacy_slot: None,
                };
                show::show(save, options, out)?;
            }
            Self::Dump => dump::text(save, names, Screen::default(), out)?,
            Self::DumpValues => dump::values(save, names, Screen::default(), out)?,
            Self::DumpPage => dump::html(save, "", names, out)?,
            Self::Export => _ = json::export(save, out)?,
            Self::Import => _ = json::import(&input.exported)?,
            Self::Diff | Self::DiffWithEmpty => {
                let options = diff::Options {
                    style,
                    names,
                    legacy_slot: None,
                    only: &[],
                    screen: Screen::default(),
                };
                diff::write(save, input.other.as_ref().unwrap(), options, out)?;
            }
            Self::Get => _ = edit::get(save, listed, edit::Options::default(), out)?,
            Self::Set => {
                let edit = Edit {
                    path: edited,
                    value: Some("1"),
                };
                edit::apply(save, &[edit], edit::Options::default())?;
            }
            Self::RepairAsItIs | Self::RepairCut | Self::Salvage(_) => {
                let new_manifest = save.format.is_folder() && matches!(self, Self::RepairCut);
                repair::repair(
                    save,
                    repair::Options {
                        new_manifest,
                        from: None,
                    },
                )?;
            }
            Self::ToRsav => _ = convert::convert(save, None, &rsav::FORMAT, Default::default())?,
            Self::ToSlot => _ = convert::convert(save, None, &slot::FORMAT, Default::default())?,
            Self::ImportGlobals => {
                let import = globals::Import {
                    wanted: &[],
                    range: None,
                    names,
                    legacy_slot: None,
                    style,
                };
                globals::import(save, &import, out)?;
            }
            Self::ExportGlobals => {
                let export = globals::Export {
                    copied: &Default::default(),
                    assignments: &["7=1".into()],
                    range: None,
                    names,
                };
                globals::export(save, &export)?;
            }
        }
        Ok(())
    }
}
