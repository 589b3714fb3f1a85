//! The few parts into which a map of a save divides it.

use std::borrow::Cow;

use savecheck_codec::field::{Field, Role};

/// The part of a save's map that a field is in.
pub(crate) enum Region<'f> {
    /// That of the field before it.
    Same,
    /// The one with this label. Its fields need not be next to each other.
    Labelled(Cow<'f, str>),
    /// As `Labelled`, for fields that are many and tell little, so that a list of fields hides them
    /// under the label.
    Folded(&'static str),
}

impl<'f> Region<'f> {
    /// For a field of a RELOAD document: the header, a child of the root, or the name table.
    pub(crate) fn in_document(field: &Field<'f>) -> Self {
        match field.role {
            Role::Data if field.depth > 1 => Self::Same,
            Role::Data if field.depth == 1 => Self::Labelled(field.name.into()),
            // A lump that is no document is one field.
            Role::Data if field.span.offset == 0 => Self::Labelled("contents".into()),
            Role::Data => Self::Labelled("root".into()),
            Role::Derived | Role::Encoding if field.span.offset > 0 => Self::Folded("name table"),
            _ => Self::of_own_name(field),
        }
    }

    pub(crate) fn of_own_name(field: &Field<'f>) -> Self {
        Self::Labelled(field.name.into())
    }
}
