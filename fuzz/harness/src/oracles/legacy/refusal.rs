//! Which slot an operation takes, and why it may take none.

use std::fmt::Debug;

use arbitrary::{Result as Choice, Unstructured};
use savecheck_codec as codec;
use savecheck_ops as ops;

use crate::generate::AnyLegacyFile;
use crate::generate::edges::one_in;
use crate::reference::sav::{self, Conversion, Fault, Kind, Misfits, Slot};

/// An error of the product, without its words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Refusal {
    Damaged,
    EmptySlot,
    SlotNeeded(Vec<usize>),
    NoSuchSlot(Option<usize>, Vec<usize>),
    UnknownPath,
    /// The RSAV tree has no such node, or forbids the value.
    NotInTheTree,
    DoesNotApply,
    PastTheEnd,
    WrongType,
    NoRoom,
    WouldBreak,
    WouldHideDamage,
    VehicleUnknown,
    NotWritable,
    Other(String),
}

impl From<codec::Error> for Refusal {
    fn from(error: codec::Error) -> Self {
        match error {
            codec::Error::Damaged(_) => Self::Damaged,
            codec::Error::Invalid(text) if text.contains("is empty") => Self::EmptySlot,
            codec::Error::UnknownPath(_) => Self::UnknownPath,
            codec::Error::OutOfRange { .. } | codec::Error::BadPath(_) => Self::NotInTheTree,
            codec::Error::PastTheEnd(_) => Self::PastTheEnd,
            codec::Error::WrongType { .. } => Self::WrongType,
            codec::Error::NoRoom => Self::NoRoom,
            codec::Error::VehicleUnknown => Self::VehicleUnknown,
            other => Self::Other(other.to_string()),
        }
    }
}

impl From<ops::Error> for Refusal {
    fn from(error: ops::Error) -> Self {
        match error {
            ops::Error::Codec(error) => error.into(),
            ops::Error::SlotNeeded(in_use) => Self::SlotNeeded(in_use),
            ops::Error::NoSuchSlot { picked, in_use } => Self::NoSuchSlot(picked, in_use),
            ops::Error::Absent { .. } => Self::NotInTheTree,
            ops::Error::DoesNotApply(_) => Self::DoesNotApply,
            ops::Error::WouldBreak(_) => Self::WouldBreak,
            ops::Error::WouldHideDamage(_) => Self::WouldHideDamage,
            ops::Error::NotWritable(_) => Self::NotWritable,
            other => Self::Other(other.to_string()),
        }
    }
}

/// The product refuses if the model does, and for the same reason. Otherwise, gives both results.
#[track_caller]
pub(super) fn same_verdict<A, B>(
    what: impl Debug,
    expected: Result<A, Refusal>,
    found: Result<B, impl Into<Refusal>>,
) -> Option<(A, B)> {
    let found = found.map_err(Into::into);
    assert!(
        expected.as_ref().err() == found.as_ref().err(),
        "{what:?}: expected {:?}, found {:?}",
        expected.map(drop),
        found.map(drop),
    );
    expected.ok().zip(found.ok())
}

/// What a user gives as `--slot`.
pub(super) fn picked_slot(u: &mut Unstructured<'_>, file: &AnyLegacyFile) -> Choice<Option<usize>> {
    let number = file.slot_number(u)?;
    Ok((!one_in(u, 3)?).then_some(number))
}

/// The slots of a file that the operations take, which is any but another kind of file.
pub(super) fn open(file: &[u8]) -> Result<Vec<Slot<'_>>, Refusal> {
    if sav::file_faults(file).iter().any(Fault::is_foreign) {
        return Err(Refusal::Damaged);
    }
    Ok(sav::slots(sav::without_footer(file)))
}

/// The slots that an operation takes unasked.
pub(super) fn in_use<'a>(slots: &[Slot<'a>]) -> Vec<Slot<'a>> {
    let is_in_use = |slot: &Slot<'_>| !matches!(slot.kind(), Kind::Nothing | Kind::Leftovers);
    slots.iter().copied().filter(is_in_use).collect()
}

/// The slot that is named, unless it is all zeros; or with no name, the only one in use.
pub(super) fn pick<'a>(slots: &[Slot<'a>], picked: Option<usize>) -> Result<Slot<'a>, Refusal> {
    let in_use = in_use(slots);
    let numbers = in_use.iter().map(|slot| slot.number).collect();
    match picked {
        Some(number) => {
            let named = slots
                .get(number)
                .filter(|slot| slot.kind() != Kind::Nothing);
            named.copied().ok_or(Refusal::NoSuchSlot(picked, numbers))
        }
        None if in_use.is_empty() => Err(Refusal::NoSuchSlot(None, numbers)),
        None if in_use.len() > 1 => Err(Refusal::SlotNeeded(numbers)),
        None => Ok(in_use[0]),
    }
}

/// A slot that holds a game or only globals. Where misfits are kept, so are wrong values.
pub(super) fn convert(slot: Slot<'_>, misfits: Misfits) -> Result<Conversion, Refusal> {
    let has_error = || sav::slot_faults(slot).iter().any(Fault::is_error);
    match slot.kind() {
        Kind::Nothing | Kind::Leftovers => Err(Refusal::EmptySlot),
        Kind::Globals => Ok(sav::convert_globals(slot)),
        Kind::Unknown => Err(Refusal::Damaged),
        Kind::Game if slot.is_cut() => Err(Refusal::Damaged),
        Kind::Game if misfits == Misfits::Replaced && has_error() => Err(Refusal::Damaged),
        Kind::Game => Ok(sav::convert(slot, misfits)),
    }
}

/// As [`convert`], for a slot that a user has picked. Of leftovers, that gives the globals.
pub(super) fn read(slot: Slot<'_>, misfits: Misfits) -> Result<Conversion, Refusal> {
    match slot.kind() {
        Kind::Leftovers => Ok(sav::convert_globals(slot)),
        _ => convert(slot, misfits),
    }
}
