//! The parts into which a save falls for a comparison.

use std::borrow::Cow;
use std::collections::BTreeMap;

use savecheck_codec::Part;
use savecheck_codec::field::{Field, FieldKind, Role, Visitor};

use super::pattern::Pattern;

type Walk<'a> = Box<dyn Fn(&[u8], Visitor<'_>) + 'a>;

/// A part of a save that is compared with the part of the same name in another: the whole save, a
/// lump of a slot, or a slot of a legacy file.
pub(crate) struct Section<'a> {
    /// Empty for a whole save.
    pub(crate) name: String,
    /// What it holds, for a message that says it is gone.
    pub(crate) holds: &'static str,
    /// Whether its fields' paths start with its name.
    pub(crate) is_prefix: bool,
    /// Whether it has no field for a value of 0, so that an absent field is a zero.
    pub(crate) omits_zeros: bool,
    /// Sections with equal names and equal bytes have equal fields.
    pub(crate) bytes: Cow<'a, [u8]>,
    walk: Walk<'a>,
}

impl<'a> Section<'a> {
    /// `walk` is given the bytes back.
    pub(crate) fn new(
        name: impl Into<String>,
        bytes: impl Into<Cow<'a, [u8]>>,
        walk: impl Fn(&[u8], Visitor<'_>) + 'a,
    ) -> Self {
        Self {
            name: name.into(),
            holds: "",
            is_prefix: false,
            omits_zeros: false,
            bytes: bytes.into(),
            walk: Box::new(walk),
        }
    }

    /// A file of a save, as it is.
    pub(crate) fn of_part(part: Part<'a>) -> Self {
        let name = part.name.unwrap_or_default().to_ascii_lowercase();
        let mut section = Self::new(name, part.bytes, move |_, visit| part.fields(visit));
        section.is_prefix = part.name.is_some();
        section
    }

    /// Changes which fields it has.
    pub(crate) fn set_walk(&mut self, walk: impl Fn(&[u8], Visitor<'_>) + 'a) {
        self.walk = Box::new(walk);
    }

    pub(super) fn prefix(&self) -> Option<&str> {
        self.is_prefix.then_some(&self.name)
    }

    /// Whether a pattern stands for any of its fields.
    pub(crate) fn has(&self, pattern: Pattern<'_>) -> bool {
        let mut has = false;
        self.data_fields(&mut |field| has = has || pattern.covers(self.prefix(), field.path));
        has
    }

    /// Whether a pattern stands for one of its fields, or for a bit of that.
    pub(super) fn is_covered(&self, field: &Field<'_>, pattern: Pattern<'_>) -> bool {
        match field.kind {
            FieldKind::Bits => pattern.covers_a_bit_of(self.prefix(), field.path),
            _ => pattern.covers(self.prefix(), field.path),
        }
    }

    /// Visits the fields that are part of the saved state.
    pub(super) fn data_fields(&self, visit: Visitor<'_>) {
        (self.walk)(&self.bytes, &mut |field| {
            if field.role == Role::Data {
                visit(field);
            }
        });
    }
}

/// The sections of one name in two saves. At least one is there.
pub(crate) struct Pair<'s, 'a> {
    pub(crate) old: Option<&'s Section<'a>>,
    pub(crate) new: Option<&'s Section<'a>>,
}

impl Pair<'_, '_> {
    /// Whether both saves have the section, with the same bytes, so that no field can differ.
    pub(crate) fn is_identical(&self) -> bool {
        matches!((self.old, self.new), (Some(old), Some(new)) if old.bytes == new.bytes)
    }
}

/// Pairs sections by name: the old save's in their order, and then those that only the new one has.
pub(crate) fn pair_up<'s, 'a>(old: &'s [Section<'a>], new: &'s [Section<'a>]) -> Vec<Pair<'s, 'a>> {
    let mut unpaired: BTreeMap<_, _> = new.iter().map(|new| (&new.name, new)).collect();
    let mut pairs = Vec::new();
    for old in old {
        pairs.push(Pair {
            old: Some(old),
            new: unpaired.remove(&old.name),
        });
    }
    for new in new.iter().filter(|new| unpaired.contains_key(&new.name)) {
        pairs.push(Pair {
            old: None,
            new: Some(new),
        });
    }
    pairs
}
