//! Each format's part in the operations. A format with no folder here gets the defaults of
//! [`Handler`].

mod reload;
mod rsav;
mod sav;
mod slot;
mod tag;

use savecheck_codec::{self as codec, Contents, Findings, Format};

use crate::error::Error;
use crate::handler::Handler;

static HANDLERS: &[(&Format, &dyn Handler)] = &[
    (&codec::reload::FORMAT, &reload::ReloadHandler),
    (&codec::rsav::FORMAT, &rsav::RsavHandler),
    (&codec::sav::FORMAT, &sav::LegacyHandler),
    (&codec::slot::FORMAT, &slot::SlotHandler),
    (&codec::tag::FORMAT, &tag::TagHandler),
];

struct DefaultHandler;

impl Handler for DefaultHandler {}

pub(crate) fn handler_of(format: &Format) -> &'static dyn Handler {
    let own = HANDLERS.iter().find(|(handled, _)| *handled == format);
    own.map_or(&DefaultHandler, |(_, handler)| *handler)
}

/// A save whose values can be read.
pub(crate) struct Opened {
    pub(crate) handler: &'static dyn Handler,
    pub(crate) findings: Findings,
}

/// How every operation on values starts: it refuses a damaged save, and a choice of slot that
/// would be ignored.
pub(crate) fn open(contents: &Contents, legacy_slot: Option<usize>) -> Result<Opened, Error> {
    let handler = handler_of(contents.format);
    if legacy_slot.is_some() && !handler.abilities().has_slots {
        return Err(Error::HasNoSlots(contents.format.name));
    }
    let findings = contents.check();
    handler.require_readable(&findings)?;
    Ok(Opened { handler, findings })
}
