//! The oracles of slot.

use crate::Target;

pub(super) static TARGETS: &[Target] = &[];
