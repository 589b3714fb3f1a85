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
use crate::generate::GamePlan;
use crate::generate::damage::SECTOR;
use crate::oracles::promises::input_len;
use crate::reference::reload;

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

/// Damage that takes a search to get past.
#[derive(Debug, Clone, Copy, Arbitrary)]
pub(super) enum Wreckage {
    /// The cut is in the last node, and takes the whole name table.
    CutInNodes,
    ZerosThroughout,
    ByteLost,
}

/// The first place from `at` on that splits no CRLF and no character of UTF-8. A hole that split one
/// at only one size would rule out a transfer as text there, and so spare it some passes.
fn next_boundary(bytes: &[u8], at: usize) -> usize {
    let continues = |byte: &&u8| matches!(byte, b'\n' | 0x80..=0xbf);
    at + bytes[at..].iter().take_while(continues).count()
}

impl Wreckage {
    /// In a file that is no document, the end stands in for the end of the nodes.
    fn apply(self, bytes: &mut Vec<u8>) {
        /// There are as many holes at any size, since each takes a pass over the file.
        const HOLES: usize = 40;
        let nodes_end = reload::read(bytes).map_or(bytes.len(), |document| document.table);
        let Some(in_last_node) = nodes_end.checked_sub(2) else {
            return;
        };
        match self {
            Self::CutInNodes => bytes.truncate(in_last_node),
            Self::ByteLost => _ = bytes.remove(in_last_node),
            Self::ZerosThroughout => {
                for stretch in bytes[..nodes_end]
                    .chunks_mut(nodes_end.div_ceil(HOLES))
                    .skip(2)
                {
                    let zeros = usize::from(SECTOR).min(stretch.len() / 4);
                    let hole = next_boundary(stretch, 0)..next_boundary(stretch, zeros);
                    stretch[hole].fill(0);
                }
            }
        }
    }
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
