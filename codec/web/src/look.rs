//! `show` and `diff`, which go on with what is left of a damaged save.

use std::borrow::Cow;

use savecheck_ops::account::Purpose;
use savecheck_ops::codec::Contents;
use savecheck_ops::partial::Partial;
use savecheck_ops::{Screen, Style, check, diff, show};
use serde::{Deserialize, Serialize};

use crate::account::{Group, groups};
use crate::error::Error;
use crate::open::OpenFiles;
use crate::text::{Capture, Lines};

/// Any width makes `diff` give its headings. It wraps no line.
const SCREEN: Screen = Screen {
    has_colour: false,
    columns: Some(80),
};

/// Which saves to compare.
#[derive(Debug, Deserialize)]
pub struct Comparing {
    old: usize,
    new: usize,
    /// The save to take of a legacy file.
    slot: Option<usize>,
}

/// A save's values, or how two saves' differ.
#[derive(Serialize)]
pub(crate) struct Listing {
    #[serde(flatten)]
    text: Lines,
    /// How many differences there are, if saves were compared.
    changes: Option<usize>,
    damaged: Vec<Damaged>,
}

/// A save of which only a part could be read.
#[derive(Serialize)]
struct Damaged {
    title: String,
    account: Vec<Group>,
}

pub(crate) fn show(open: &OpenFiles, id: usize) -> Result<Listing, Error> {
    let options = show::Options {
        style: Style::Human,
        names: open.names(),
        legacy_slot: None,
    };
    let mut text = Capture::default();
    let mut damaged = Vec::new();
    if let Err(failure) = show::show(open.save(id)?, options, &mut text) {
        text = Capture::default();
        read_on(open, id, failure, &mut damaged)?.show(options, &mut text)?;
    }
    Ok(Listing {
        text: text.into_lines(),
        changes: None,
        damaged,
    })
}

pub(crate) fn compare(open: &OpenFiles, saves: &Comparing) -> Result<Listing, Error> {
    let mut damaged = Vec::new();
    let mut readable = |id| -> Result<Cow<'_, Contents>, Error> {
        let contents = open.save(id)?;
        Ok(match check::require_readable(contents, saves.slot) {
            Ok(()) => Cow::Borrowed(contents),
            Err(failure) => Cow::Owned(read_on(open, id, failure, &mut damaged)?.contents),
        })
    };
    let old = readable(saves.old)?;
    let new = readable(saves.new)?;
    let options = diff::Options {
        style: Style::Human,
        names: open.names(),
        legacy_slot: saves.slot,
        only: &[],
        screen: SCREEN,
    };
    let mut text = Capture::default();
    let changes = diff::write(&old, &new, options, &mut text)?;
    Ok(Listing {
        text: text.into_lines(),
        changes: Some(changes),
        damaged,
    })
}

/// What is left of a save at which an operation has failed. It adds the save to `damaged`.
fn read_on(
    open: &OpenFiles,
    id: usize,
    failure: savecheck_ops::Error,
    damaged: &mut Vec<Damaged>,
) -> Result<Partial, Error> {
    let partial = Partial::after(&failure, open.save(id)?).ok_or(failure)?;
    damaged.push(Damaged {
        title: open.file(id)?.title.clone(),
        account: groups(&partial.account, Purpose::Look, open.names()),
    });
    Ok(partial)
}
