//! Extra data: the array of integers that scripts can keep on a slice, an NPC or a zone.

use super::rules;
use super::table::MAX_EXTRA_LENGTH;
use crate::finding::Findings;
use crate::reload::Node;

/// Checks that the values fit in the array, which the engine does not.
pub(crate) fn check_extra(extra: Node<'_>, findings: &mut Findings) {
    let Some(length @ 0..) = extra.value().exact_int() else {
        return;
    };
    let mut values = 0;
    for run in extra.children() {
        if run.is("int") {
            values += 1;
        } else if run.is("repeat") {
            let count = run.value().exact_int().unwrap_or(0);
            values += count.clamp(0, MAX_EXTRA_LENGTH);
        } else {
            // The engine shows an error here, and reads no further.
            break;
        }
    }
    if values > length {
        let message = format_args!("expected at most {length} values, found {values}");
        findings.add(&rules::EXTRA_OVERFLOW, extra.value_span(), "", message);
    }
}
