//! `convert`, among OHRRPGCE's formats.

use savecheck_ops::account::Purpose;
use savecheck_ops::codec::VehicleId;
use savecheck_ops::{convert, state};
use serde::Deserialize;

use crate::account::Made;
use crate::download::Download;
use crate::error::Error;
use crate::open::OpenFiles;

/// Which save to convert, and to what.
#[derive(Debug, Deserialize)]
pub struct Converting {
    id: usize,
    /// The name of a format.
    to: String,
    /// The save to take of a legacy file.
    slot: Option<usize>,
    /// The vehicle that is being ridden, which a legacy save does not hold.
    vehicle: Option<u16>,
}

pub(crate) fn convert(open: &OpenFiles, how: &Converting) -> Result<(Made, Download), Error> {
    let source = open.save(how.id)?;
    let mut targets = convert::targets(source.format).into_iter();
    let target = targets.find(|target| target.name == how.to);
    let target = target.ok_or(Error::NoSuchTarget)?;
    let options = convert::Options {
        game: open.game(),
        names: Some(open.names()),
        vehicle: how.vehicle.map(|id| VehicleId(id.into())),
        ..convert::Options::default()
    };
    let mut converted = convert::convert(source, how.slot, target, options)?;
    let junk_warning = state::junk_warning(source, how.slot);
    converted.account.hints.extend(junk_warning);

    let conclusion = if converted.account.gone.is_empty() {
        "Nothing is left behind."
    } else {
        "What is listed as left behind is not in it."
    };
    let made = Made::new(
        conclusion,
        &converted.contents,
        &converted.account,
        Purpose::Conversion,
        open.names(),
    );
    // The engine looks for a save under the number of its slot.
    let old_name = open.file(how.id)?.name();
    let old_stem = old_name.strip_suffix(source.format.extension);
    let stem = match how.slot {
        Some(slot) => slot.to_string(),
        None => old_stem.unwrap_or(old_name).to_owned(),
    };
    let name = stem + target.extension;
    Ok((made, Download::of(&name, converted.contents)?))
}
