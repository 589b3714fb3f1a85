//! The oracles of legacy.

use crate::Target;

pub(super) static TARGETS: &[Target] = &[];
