//! What a schema adds to the paths and the fields of a document.

use super::row::Kind;
use super::table::{Place, Schema};
use crate::field::{Field, FieldKind};
use crate::finding::Findings;
use crate::reload::{self, Document, Guide};
use crate::value::Value;

/// The engine's bit sets take 2,000 bytes at most. A much longer one is shown as plain bytes, so
/// that a listing of its bits cannot dwarf the save.
const LONGEST_BIT_SET: usize = 2048;

/// `None` stands for a node that the schema does not know.
impl Guide for Option<Place> {
    fn child(self, name: &[u8]) -> Self {
        self?.child(name)
    }

    fn number_of(self, name: &[u8]) -> u16 {
        self.map_or(0, |place| place.schema.column(name))
    }

    #[inline]
    fn numbered_child(self, number: u16) -> Self {
        self?.child_in(number)
    }

    fn is_keyed(self) -> bool {
        self.is_some_and(|place| place.relations().keyed)
    }

    fn last_counts(self) -> bool {
        self.is_some_and(Place::last_counts)
    }

    fn describe(self, field: &mut Field<'_>, is_used: bool) {
        let Some(row) = self.map(Place::row) else {
            return;
        };
        field.meaning = row.meaning;
        field.reference = row.reference;
        field.kind = match (row.kind, field.value) {
            (Kind::Key, Value::Int(_)) => FieldKind::Key,
            (Kind::Container, Value::Null) => FieldKind::Container,
            (Kind::Bits, Value::Bytes(bits)) if is_used && bits.len() <= LONGEST_BIT_SET => {
                FieldKind::Bits
            }
            (Kind::Bits | Kind::Blob, Value::Bytes(_)) => FieldKind::Blob,
            _ => field.kind,
        };
    }
}

/// Gives each finding the path of the node that its bytes are in, and sorts them.
pub(crate) fn name_fields(
    document: &Document<'_>,
    schema: Option<&'static Schema>,
    findings: &mut Findings,
) {
    reload::name_fields(document, schema.map(Schema::root), findings);
}
