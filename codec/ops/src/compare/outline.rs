//! A section's fields in a few bytes each, for another section's to be looked up in.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use savecheck_codec::Value;
use savecheck_codec::field::{Field, FieldKind};

use super::pages::Pages;
use super::section::Section;

/// A field's place in an [`Outline`], which is its place among the section's data fields.
pub(super) type FieldId = u32;

/// The parent of a field that nothing encloses.
pub(super) const TOP: FieldId = FieldId::MAX;

/// In [`Record::string`]: the field has no string, or an empty one.
const NO_STRING: u32 = u32::MAX;

/// What makes a field of one save the same field as one of another.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    parent: FieldId,
    name: u32,
    key: Option<i64>,
    twin: u32,
}

struct Record {
    parent: FieldId,
    /// An id in [`Outline::names`].
    name: u32,
    twin: u32,
    /// An id in [`Outline::texts`].
    string: u32,
    /// An integer, a float's bits, or an id in [`Outline::texts`].
    value: u64,
}

/// The small parts of a record. They are kept apart, where they need no padding.
struct Marks {
    value_type: ValueType,
    kind: FieldKind,
    is_matched: bool,
}

enum ValueType {
    Null,
    Int,
    Float,
    Bytes,
}

/// Byte strings in one buffer.
#[derive(Default)]
struct Strings {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Strings {
    fn push(&mut self, string: &[u8]) -> u32 {
        make_room(&mut self.bytes, string.len());
        make_room(&mut self.ends, 1);
        self.bytes.extend_from_slice(string);
        self.ends.push(self.bytes.len() as u32);
        self.ends.len() as u32 - 1
    }

    fn get(&self, id: u32) -> &[u8] {
        let id = id as usize;
        let start = id.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.bytes[start as usize..self.ends[id] as usize]
    }
}

/// Grows by an eighth. To double would take a large save past the limit on memory.
fn make_room<T>(items: &mut Vec<T>, more: usize) {
    const LEAST_GROWTH: usize = 256;
    if items.capacity() - items.len() < more {
        let growth = (items.len() / 8).max(LEAST_GROWTH);
        items.reserve_exact(more.max(growth));
    }
}

/// What an outline holds of one field.
pub(super) struct Outlined<'a> {
    pub(super) value: Value<'a>,
    pub(super) kind: FieldKind,
    pub(super) string: &'a [u8],
}

#[derive(Default)]
pub(super) struct Outline {
    records: Pages<Record>,
    marks: Vec<Marks>,
    texts: Strings,
    /// Each name once, since any number of fields can share one.
    names: Strings,
    name_ids: HashTable<u32>,
    /// Every field by its identity. It is filled only when the two saves fall out of step.
    index: HashTable<FieldId>,
    hasher: DefaultHashBuilder,
    /// The field after the last one that was found.
    next: FieldId,
}

impl Outline {
    pub(super) fn of(section: &Section<'_>) -> Self {
        let mut outline = Self::default();
        let mut ancestors: Vec<FieldId> = Vec::new();
        section.data_fields(&mut |field| {
            ancestors.truncate(field.depth);
            let parent = ancestors.last().copied().unwrap_or(TOP);
            ancestors.push(outline.push(parent, field));
        });
        outline
    }

    fn push(&mut self, parent: FieldId, field: &Field<'_>) -> FieldId {
        let (value_type, value) = match field.value {
            Value::Null => (ValueType::Null, 0),
            Value::Int(int) => (ValueType::Int, int as u64),
            Value::Float(float) => (ValueType::Float, float.to_bits()),
            Value::Bytes(bytes) => (ValueType::Bytes, self.texts.push(bytes).into()),
        };
        let string = field.string.filter(|string| !string.is_empty());
        let record = Record {
            parent,
            name: self.intern(field.name.as_bytes()),
            twin: field.twin as u32,
            string: string.map_or(NO_STRING, |string| self.texts.push(string)),
            value,
        };
        make_room(&mut self.marks, 1);
        self.records.push(record);
        self.marks.push(Marks {
            value_type,
            kind: field.kind,
            is_matched: false,
        });
        self.records.len() as FieldId - 1
    }

    fn name_id(&self, name: &[u8]) -> Option<u32> {
        let is_same = |&id: &u32| self.names.get(id) == name;
        let hash = self.hasher.hash_one(name);
        self.name_ids.find(hash, is_same).copied()
    }

    fn intern(&mut self, name: &[u8]) -> u32 {
        self.name_id(name).unwrap_or_else(|| {
            let id = self.names.push(name);
            let hash = |&id: &u32| self.hasher.hash_one(self.names.get(id));
            self.name_ids.insert_unique(hash(&id), id, hash);
            id
        })
    }

    fn identity(&self, id: FieldId) -> Identity {
        let record = &self.records[id as usize];
        let is_keyed = self.marks[id as usize].kind == FieldKind::Key;
        Identity {
            parent: record.parent,
            name: record.name,
            key: is_keyed.then_some(record.value as i64),
            twin: record.twin,
        }
    }

    /// Finds the field below `parent` that is the same as one of another save, and marks it.
    pub(super) fn take_match(&mut self, parent: FieldId, field: &Field<'_>) -> Option<FieldId> {
        // Two saves mostly list the same fields in the same order.
        let has_next = (self.next as usize) < self.records.len();
        let next = has_next.then(|| self.identity(self.next));
        let name = field.name.as_bytes();
        let wanted = Identity {
            parent,
            name: match &next {
                Some(next) if self.names.get(next.name) == name => next.name,
                _ => self.name_id(name)?,
            },
            key: field.value.int().filter(|_| field.kind == FieldKind::Key),
            twin: field.twin as u32,
        };
        let id = if next.as_ref() == Some(&wanted) {
            self.next
        } else {
            self.look_up(&wanted)?
        };
        self.marks[id as usize].is_matched = true;
        self.next = id + 1;
        Some(id)
    }

    fn look_up(&mut self, wanted: &Identity) -> Option<FieldId> {
        let hash = |&id: &FieldId| self.hasher.hash_one(self.identity(id));
        if self.index.is_empty() {
            let mut index = HashTable::with_capacity(self.records.len());
            for id in 0..self.records.len() as FieldId {
                index.insert_unique(hash(&id), id, hash);
            }
            self.index = index;
        }
        let is_wanted = |&id: &FieldId| self.identity(id) == *wanted;
        let found = self.index.find(self.hasher.hash_one(wanted), is_wanted);
        found.copied()
    }

    pub(super) fn get(&self, id: FieldId) -> Outlined<'_> {
        let record = &self.records[id as usize];
        let marks = &self.marks[id as usize];
        Outlined {
            value: match marks.value_type {
                ValueType::Null => Value::Null,
                ValueType::Int => Value::Int(record.value as i64),
                ValueType::Float => Value::Float(f64::from_bits(record.value)),
                ValueType::Bytes => Value::Bytes(self.texts.get(record.value as u32)),
            },
            kind: marks.kind,
            string: match record.string {
                NO_STRING => b"",
                string => self.texts.get(string),
            },
        }
    }

    /// For each field in order, whether it was matched. The rest of the outline is freed.
    pub(super) fn into_matches(self) -> Vec<bool> {
        self.marks.iter().map(|marks| marks.is_matched).collect()
    }
}
