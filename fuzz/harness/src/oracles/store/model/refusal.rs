//! Why a call must fail, and whether it has failed for that reason.

use std::fmt::Debug;

use savecheck_codec::{Contents, Finding, Severity};
use savecheck_store::Error;

use super::Entry;

/// One of the store's errors, without its path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Refusal {
    Io,
    Codec,
    Exists,
    IsInput,
    ReadOnly,
    NotASlot,
    OtherFolder,
    Special,
    Stray,
    IsAFolder,
    IsAFile,
    /// With the findings that it may name.
    Unsound(Vec<Flaw>),
    /// The caller's own closure has failed.
    Declined,
}

/// A finding, without its offset and message.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Flaw {
    rule: &'static str,
    lump: Option<String>,
    field: String,
}

impl Flaw {
    fn of(finding: &Finding) -> Self {
        Self {
            rule: finding.rule.id,
            lump: finding.lump.clone(),
            field: finding.field.clone(),
        }
    }
}

/// What a call with a closure can fail with.
#[derive(Debug)]
pub(crate) enum Failure {
    Store(Error),
    Declined,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Store(error)
    }
}

impl Refusal {
    /// A new save may have an error only as often as the old one has it. The refusal names one that
    /// is in a new place, if any is.
    pub(crate) fn if_worse(old: Option<&Contents>, new: &Contents) -> Result<(), Self> {
        let mut worse: Vec<_> = new.check().iter().cloned().collect();
        worse.retain(|finding| finding.rule.severity == Severity::Error);
        if worse.is_empty() {
            return Ok(());
        }
        let before = old.map(Contents::check).unwrap_or_default();
        let after = new.check();
        worse.retain(|finding| after.total(finding.rule) > before.total(finding.rule));

        let known: Vec<_> = before.iter().map(Flaw::of).collect();
        let mut flaws: Vec<_> = worse.iter().map(Flaw::of).collect();
        if flaws.iter().any(|flaw| !known.contains(flaw)) {
            flaws.retain(|flaw| !known.contains(flaw));
        }
        if flaws.is_empty() {
            Ok(())
        } else {
            Err(Self::Unsound(flaws))
        }
    }

    fn admits(&self, failure: &Failure) -> bool {
        let Failure::Store(error) = failure else {
            return *self == Self::Declined;
        };
        let says = |words| error.to_string().contains(words);
        match (self, error) {
            (Self::Io, Error::Io { .. })
            | (Self::Codec, Error::Codec(_))
            | (Self::Exists, Error::Exists(_))
            | (Self::IsInput, Error::IsInput(_))
            | (Self::ReadOnly, Error::ReadOnly(_))
            | (Self::NotASlot, Error::NotASlot(_))
            | (Self::OtherFolder, Error::OtherFolder(_))
            | (Self::Special, Error::Special(_))
            | (Self::Stray, Error::Stray(_)) => true,
            (Self::IsAFolder, Error::WrongShape { is_folder, .. }) => {
                *is_folder && says(" is a folder;")
            }
            (Self::IsAFile, Error::WrongShape { is_folder, .. }) => {
                !is_folder && says(" is a file,")
            }
            (Self::Unsound(flaws), Error::Unsound { finding, .. }) => {
                flaws.contains(&Flaw::of(finding))
            }
            _ => false,
        }
    }
}

pub(super) fn refuse_if(condition: bool, refusal: Refusal) -> Result<(), Refusal> {
    if condition { Err(refusal) } else { Ok(()) }
}

pub(super) fn require_writable(entry: Option<&Entry>) -> Result<(), Refusal> {
    const WRITE_BITS: u32 = 0o222;
    let is_read_only = entry.is_some_and(|entry| entry.rights.mode & WRITE_BITS == 0);
    refuse_if(is_read_only, Refusal::ReadOnly)
}

/// A call has given the expected value, or has failed for the expected reason.
#[track_caller]
pub(crate) fn same_result<T: PartialEq + Debug>(
    what: &str,
    expected: Result<T, Refusal>,
    found: Result<T, impl Into<Failure>>,
) {
    let found = found.map_err(Into::into);
    let is_same = match (&expected, &found) {
        (Ok(expected), Ok(found)) => expected == found,
        (Err(refusal), Err(failure)) => refusal.admits(failure),
        _ => false,
    };
    assert!(
        is_same,
        "{what}: expected {:.400}, found {:.400}",
        format!("{expected:?}"),
        format!("{found:?}")
    );
}
