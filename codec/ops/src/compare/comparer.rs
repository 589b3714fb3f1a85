//! Finds the changes between two sections.

use savecheck_codec::field::{Field, FieldKind};
use savecheck_codec::{Value, bits};

use super::change::{Change, Owner};
use super::outline::{FieldId, Outline, Outlined, TOP};
use super::pattern::Pattern;
use super::section::{Pair, Section};
use crate::datum::Datum;
use crate::fields::is_holder;
use crate::paths::PathPrinter;

/// Compares sections, and hands each change to `report` as it is found.
pub(crate) struct Comparer<'r> {
    report: &'r mut dyn FnMut(Change<'_>),
    /// If there are any, only the changes that one of these stands for are reported.
    only: &'r [Pattern<'r>],
    paths: PathPrinter,
    /// For the field in hand and each of its ancestors: what it belongs to in the game.
    owners: Vec<Option<Owner>>,
}

/// Which save a field is in, when the other lacks it.
#[derive(Clone, Copy)]
enum Side {
    Old,
    New,
}

impl<'r> Comparer<'r> {
    pub(crate) fn new(report: &'r mut dyn FnMut(Change<'_>)) -> Self {
        Self {
            report,
            only: &[],
            paths: PathPrinter::default(),
            owners: Vec::new(),
        }
    }

    /// Leaves out the changes that none of these stands for, unless there are none.
    pub(crate) fn narrowed_to(self, only: &'r [Pattern<'r>]) -> Self {
        Self { only, ..self }
    }

    fn is_wanted(&self, is_covered: impl Fn(Pattern<'_>) -> bool) -> bool {
        self.only.is_empty() || self.only.iter().copied().any(is_covered)
    }

    /// Reports changes and removals in the old section's order, and then additions in the new
    /// one's. Returns how many values are the same in both.
    pub(crate) fn compare(&mut self, pair: &Pair<'_, '_>) -> usize {
        let mut outline = match (pair.old, pair.new) {
            (Some(_), Some(new)) => Outline::of(new),
            _ => Outline::default(),
        };
        let mut kept = 0;
        if let Some(old) = pair.old {
            kept = self.match_old_fields(old, &mut outline);
        }
        let matches = outline.into_matches();
        if let Some(new) = pair.new
            && (pair.old.is_none() || matches.contains(&false))
        {
            let mut matches = matches.into_iter();
            new.data_fields(&mut |field| {
                self.track_owner(field);
                if matches.next() != Some(true) {
                    self.report_lone(new, field, Side::New);
                }
            });
        }
        kept
    }

    fn match_old_fields(&mut self, old: &Section<'_>, outline: &mut Outline) -> usize {
        let mut kept = 0;
        // The counterpart of each ancestor of the field in hand.
        let mut ancestors: Vec<Option<FieldId>> = Vec::new();
        old.data_fields(&mut |field| {
            self.track_owner(field);
            ancestors.truncate(field.depth);
            let parent = ancestors.last().copied().unwrap_or(Some(TOP));
            let counterpart = parent.and_then(|parent| outline.take_match(parent, field));
            ancestors.push(counterpart);
            let Some(new) = counterpart.map(|id| outline.get(id)) else {
                return self.report_lone(old, field, Side::Old);
            };
            if field.value != new.value || field.string.unwrap_or_default() != new.string {
                self.report_changed(old, field, &new);
            } else if !is_holder(field) {
                kept += 1;
            }
        });
        kept
    }

    /// Notes a field's owner: the id that it is keyed by, or else its parent's owner.
    fn track_owner(&mut self, field: &Field<'_>) {
        self.owners.truncate(field.depth);
        let own = match (field.kind, field.reference, field.value) {
            (FieldKind::Key, Some(reference), Value::Int(id)) => Some(Owner {
                entity: reference.entity,
                id,
            }),
            _ => None,
        };
        let inherited = self.owners.last().copied().flatten();
        self.owners.push(own.or(inherited));
    }

    /// A change at a field, whose values are still to be filled in.
    fn change_at<'f>(&mut self, section: &Section<'_>, field: &Field<'f>) -> Change<'f> {
        // Twins are siblings of one name and key. A field with a parent tells which twin it is by
        // the `#n` in its path, but an entry of a flat list cannot.
        let is_overridden_entry = field.depth == 0 && field.twin != 0;
        Change {
            path: self.paths.path(section.prefix(), field),
            string: false,
            copy: is_overridden_entry.then_some(field.twin),
            old: None,
            new: None,
            owner: self.owners.last().copied().flatten(),
            reference: field.reference,
        }
    }

    fn report_changed(&mut self, section: &Section<'_>, old: &Field<'_>, new: &Outlined<'_>) {
        // The field is asked and not the change, whose path may be cut.
        if !self.is_wanted(|pattern| section.is_covered(old, pattern)) {
            return;
        }
        let change = self.change_at(section, old);
        let other_string = old.string.filter(|&string| string != new.string);
        let of_string = other_string.map(|old_string| Change {
            string: true,
            old: Some(Datum::Text(old_string.into())),
            new: Some(Datum::Text(new.string.into())),
            ..change.clone()
        });
        if old.value != new.value {
            if let (FieldKind::Bits, Value::Bytes(old_bits)) = (old.kind, old.value)
                && let (FieldKind::Bits, Value::Bytes(new_bits)) = (new.kind, new.value)
            {
                self.report_bits(&change, old_bits, new_bits);
            } else {
                (self.report)(Change {
                    old: Some(Datum::of(old)),
                    new: Some(Datum::new(new.value, new.kind)),
                    ..change
                });
            }
        }
        if let Some(change) = of_string {
            (self.report)(change);
        }
    }

    fn report_bits(&mut self, set: &Change<'_>, old: &[u8], new: &[u8]) {
        for bit in 0..8 * old.len().max(new.len()) {
            let is_on = bits::is_set(new, bit);
            if bits::is_set(old, bit) == is_on {
                continue;
            }
            let path = format!("{}[{bit}]", set.path);
            if !self.is_wanted(|pattern| pattern.covers(None, &path)) {
                continue;
            }
            (self.report)(Change {
                path: path.into(),
                old: Some(Datum::Bit(!is_on)),
                new: Some(Datum::Bit(is_on)),
                owner: set.reference.map(|reference| Owner {
                    entity: reference.entity,
                    id: bit as i64,
                }),
                ..set.clone()
            });
        }
    }

    /// Reports a field that only one of the two saves has.
    fn report_lone(&mut self, section: &Section<'_>, field: &Field<'_>, side: Side) {
        // Its children say all that there is to say.
        if is_holder(field) && field.has_children {
            return;
        }
        if !self.is_wanted(|pattern| section.is_covered(field, pattern)) {
            return;
        }
        let change = self.change_at(section, field);
        if let (FieldKind::Bits, Value::Bytes(set)) = (field.kind, field.value)
            && section.omits_zeros
        {
            let [old, new] = side.order(set, &[]);
            return self.report_bits(&change, old, new);
        }

        let string = field.string.filter(|string| !string.is_empty());
        let of_string = string.map(|string| {
            let [old, new] = side.order(Some(Datum::Text(string.into())), None);
            Change {
                string: true,
                old,
                new,
                ..change.clone()
            }
        });
        let value = Datum::of(field);
        let other = section.omits_zeros.then(|| zero_like(&value));
        let [old, new] = side.order(Some(value), other);
        (self.report)(Change { old, new, ..change });
        if let Some(change) = of_string {
            (self.report)(change);
        }
    }
}

impl Side {
    /// The old and the new, given what this side has and what the other has.
    fn order<T>(self, own: T, other: T) -> [T; 2] {
        match self {
            Self::Old => [own, other],
            Self::New => [other, own],
        }
    }
}

fn zero_like(value: &Datum<'_>) -> Datum<'static> {
    match value {
        Datum::Text(_) => Datum::Text(Vec::new().into()),
        Datum::Blob(bytes) => Datum::Blob(vec![0; bytes.len()].into()),
        _ => Datum::Int(0),
    }
}

/// How many values a section holds. A field that only holds others is none.
pub(crate) fn count_values(section: &Section<'_>) -> usize {
    let mut count = 0;
    section.data_fields(&mut |field| count += usize::from(!is_holder(field)));
    count
}
