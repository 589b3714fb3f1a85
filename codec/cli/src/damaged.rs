//! Lets the commands that only look at a save go on with what is left of a damaged one.

use std::path::Path;

use anyhow::{Context, Result};
use savecheck_codec::{Contents, Severity};
use savecheck_game::Names;
use savecheck_ops::Error;
use savecheck_ops::account::Purpose;
use savecheck_ops::partial::Partial;

use crate::terminal::{complain, note, shown};

/// What can be read of a save at which a command has failed, if the cause is damage and anything
/// can be. It says on standard error that the save is damaged, and what is gone.
pub(crate) fn read_on(path: &Path, contents: &Contents, failure: Error) -> Result<Partial> {
    let Some(partial) = Partial::after(&failure, contents) else {
        return Err(failure).with_context(|| shown(path));
    };
    let message = format_args!("{} is damaged: {failure}", shown(path));
    complain(Severity::Error, message);
    let names = Names::default();
    let doubts = partial.account.lines(Purpose::Look, &names).to_string();
    doubts.lines().for_each(note);
    note("what follows is all that can be read; `savecheck check` tells what can be done");
    Ok(partial)
}
