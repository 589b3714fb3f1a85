//! How a command ends, and what it advises when it fails.
//!
//! The libraries know nothing of commands and flags, so the advice that names one is added here.

use savecheck_codec::{Class, Error as CodecError, Finding, Severity};
use savecheck_ops::Error as OpsError;
use savecheck_store::Error as StoreError;

use crate::terminal::{complain, note};

/// The exit code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Fine = 0,
    /// An error in a save, or a difference.
    Found = 1,
    /// Wrong usage, an unreadable path, or a refusal.
    Failed = 2,
}

/// Prints why a command has failed, and what may help.
pub(crate) fn report(error: &anyhow::Error) -> Exit {
    match remedy(error) {
        Some(remedy) => complain(Severity::Error, format_args!("{error:#}; {remedy}")),
        None => complain(Severity::Error, format_args!("{error:#}")),
    }
    if let Some(finding) = damage(error) {
        // Whether a repair can help depends on the save, and `check` tries one.
        if finding.rule.class == Class::Value || finding.rule.class == Class::Foreign {
            note(finding.rule.advice);
        } else {
            note("`savecheck check` tells what can be done about the damage");
        }
        return Exit::Found;
    }
    let is_too_large = matches!(error.downcast_ref(), Some(StoreError::TooLarge(_)));
    let is_lost = matches!(error.downcast_ref(), Some(OpsError::MayBeLost(_)));
    if is_too_large || is_lost {
        return Exit::Found;
    }
    Exit::Failed
}

/// The error of a save that has made a command fail.
fn damage(error: &anyhow::Error) -> Option<&Finding> {
    match codec_error(error)? {
        CodecError::Damaged(finding) => Some(finding),
        _ => None,
    }
}

fn codec_error(error: &anyhow::Error) -> Option<&CodecError> {
    if let Some(OpsError::Codec(inner)) = error.downcast_ref() {
        return Some(inner);
    }
    if let Some(StoreError::Codec(inner)) = error.downcast_ref() {
        return Some(inner);
    }
    error.downcast_ref()
}

/// The flag that gets past a refusal.
fn remedy(error: &anyhow::Error) -> Option<&'static str> {
    match codec_error(error) {
        Some(CodecError::VehicleUnknown) => {
            return Some("give the id with --vehicle ID, or a game that has it with --game");
        }
        Some(CodecError::NoRoom) => return Some("convert it with `savecheck convert` first"),
        _ => {}
    }
    if let Some(StoreError::Exists(_)) = error.downcast_ref() {
        return Some("add --force to replace it");
    }
    match error.downcast_ref()? {
        OpsError::SlotNeeded(_) => Some("pick one with --slot N"),
        OpsError::HasNoSlots(_) => Some("leave out --slot"),
        OpsError::UnknownGlobal(_) => Some("names come from a slot's names.bin, --game or --names"),
        _ => None,
    }
}
