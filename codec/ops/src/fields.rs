//! Helpers for walking a save's fields.

use savecheck_codec::field::{Field, FieldKind};
use savecheck_codec::{Contents, Part};

/// The one part of a save that is a single file.
pub(crate) fn whole_file(contents: &Contents) -> Part<'_> {
    Part::new(contents.format, contents.bytes(None))
}

/// Whether a field only holds others: it has no value beyond what its path says, and is no flag.
pub(crate) fn is_holder(field: &Field<'_>) -> bool {
    matches!(field.kind, FieldKind::Container | FieldKind::Key)
}

/// Runs a step that can fail for each field of a part, and stops calling it once it has failed.
pub(crate) fn try_each_field<E>(
    part: Part<'_>,
    mut step: impl FnMut(&Field<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let mut result = Ok(());
    part.fields(&mut |field| {
        if result.is_ok() {
            result = step(field);
        }
    });
    result
}
