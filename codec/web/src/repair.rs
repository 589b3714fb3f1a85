//! `repair`.

use savecheck_ops::account::Purpose;
use savecheck_ops::repair;
use serde::Deserialize;

use crate::account::Made;
use crate::download::Download;
use crate::error::Error;
use crate::open::OpenFiles;

/// Which save to repair, and how.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Repairing {
    id: usize,
    /// The save from which to take what is gone.
    from: Option<usize>,
    #[serde(default)]
    new_manifest: bool,
}

/// There is no download if the repair has changed nothing.
pub(crate) fn repair(open: &OpenFiles, how: &Repairing) -> Result<(Made, Option<Download>), Error> {
    let damaged = open.save(how.id)?;
    let options = repair::Options {
        new_manifest: how.new_manifest,
        from: how.from.map(|id| open.save(id)).transpose()?,
    };
    let repaired = repair::repair(damaged, options)?;
    let is_copy = repaired.contents == *damaged;
    let made = Made::new(
        repair::conclusion(&repaired.account, is_copy),
        &repaired.contents,
        &repaired.account,
        Purpose::Repair,
        open.names(),
    );
    if is_copy {
        return Ok((made, None));
    }
    let download = Download::of(open.file(how.id)?.name(), repaired.contents)?;
    Ok((made, Some(download)))
}
