//! `set` and `unset`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use savecheck_codec::Contents;
use savecheck_game::Names;
use savecheck_ops::edit::{self, Edit};

use super::in_place::InPlace;
use super::options::{Addressing, Reading};
use crate::failure::Exit;
use crate::terminal::Out;

// A path or a value may start with a hyphen. But a list that allowed that would swallow every
// option after it, so the first path and value stand apart from the list, and only they allow it.

#[derive(clap::Args)]
pub(super) struct Set {
    /// A file, or a slot's folder
    save: PathBuf,
    /// Such as state/gold, party/slot[3]/name or tags/data[42]; in a TAG save, the entry's key
    #[arg(allow_hyphen_values = true)]
    path: String,
    /// A number; text, with \xNN for any byte; true or false for a flag; 1 or 0 for a bit
    #[arg(allow_hyphen_values = true)]
    value: String,
    /// More pairs. All are made as one change with one backup, or none is
    #[arg(value_name = "PATH VALUE", allow_negative_numbers = true)]
    more: Vec<String>,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
pub(super) struct Unset {
    /// A file, or a slot's folder
    save: PathBuf,
    /// Such as party/slot[3]/locked or tags/data[42]; in a TAG save, the entry's key
    #[arg(allow_hyphen_values = true)]
    path: String,
    /// More paths. All are removed as one change with one backup, or none is
    #[arg(value_name = "PATH", allow_negative_numbers = true)]
    more: Vec<String>,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
struct Common {
    /// Print what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    addressing: Addressing,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn set(options: &Set, out: &mut Out) -> Result<Exit> {
    let (pairs, rest) = options.more.as_chunks();
    if let [path] = rest {
        bail!("expected a value after {path:?}; a key or a value with spaces needs quotes");
    }
    let mut edits = vec![Edit {
        path: &options.path,
        value: Some(&options.value),
    }];
    for [path, value] in pairs {
        let value = Some(value.as_str());
        edits.push(Edit { path, value });
    }
    let format = options.common.reading.format_for_new(&options.save);
    let blank = format.and_then(edit::blank);
    apply(&options.save, blank, &edits, &options.common, out)
}

pub(super) fn unset(options: &Unset, out: &mut Out) -> Result<Exit> {
    let paths = std::iter::once(&options.path).chain(&options.more);
    let edits: Vec<_> = paths.map(|path| Edit { path, value: None }).collect();
    apply(&options.save, None, &edits, &options.common, out)
}

fn apply(
    save: &Path,
    blank: Option<Contents>,
    edits: &[Edit<'_>],
    common: &Common,
    out: &mut Out,
) -> Result<Exit> {
    let in_place = InPlace {
        save,
        forced: common.reading.forced,
        blank,
        names: &Names::default(),
        is_dry_run: common.dry_run,
    };
    let options = common.addressing.options();
    in_place.run(|old| edit::apply(old, edits, options), out)
}
