//! A slot's files as fields, one file at a time, and back.

use super::files::VERSION;
use super::lumps::{Content, Lump};
use crate::error::{Error, invalid};
use crate::field::{Assembler, Field, FieldKind, Role, Visitor};
use crate::reload;
use crate::segment::Segment;
use crate::value::Value;

/// Walks one file of a slot. A file that is no RELOAD document is one field, with the empty path.
pub(super) fn fields(name: &str, bytes: &[u8], visit: Visitor<'_>) {
    let lump = Lump::named(name);
    if let Some(schema) = lump.and_then(Lump::schema) {
        return reload::fields(bytes, Some(schema.root()), visit);
    }
    let mut field = Field::new(Role::Data, "", Value::Bytes(bytes), 0..bytes.len());
    field.kind = FieldKind::Blob;
    if let Some(lump) = lump {
        field.meaning = lump.holds;
        if matches!(lump.content, Content::Text) {
            field.kind = FieldKind::Plain;
        } else if let (VERSION, Ok(version)) = (lump.name, bytes.try_into()) {
            field.kind = FieldKind::Plain;
            field.value = Value::Int(u32::from_le_bytes(version).into());
        }
    }
    visit(&field);
}

/// Divides a field of one file. Only the nodes of a document have segments.
pub(super) fn segments(name: &str, own: &[u8]) -> Vec<Segment> {
    match Lump::named(name).and_then(Lump::schema) {
        Some(_) => reload::segments(own),
        None => Vec::new(),
    }
}

/// Starts the way back from one file's fields to its bytes.
pub(super) fn assembler(name: &str) -> Box<dyn Assembler> {
    match Lump::named(name).and_then(Lump::schema) {
        Some(_) => Box::new(reload::TreeAssembler::default()),
        None => Box::new(WholeFile(None)),
    }
}

/// A file that is one field.
struct WholeFile(Option<Vec<u8>>);

impl Assembler for WholeFile {
    fn push(&mut self, field: &Field<'_>) -> Result<(), Error> {
        let bytes = match field.value {
            Value::Bytes(bytes) => Some(bytes.to_vec()),
            Value::Int(version) => u32::try_from(version)
                .ok()
                .map(|version| version.to_le_bytes().into()),
            _ => None,
        };
        if bytes.is_none() || !field.path.is_empty() || self.0.is_some() {
            return Err(invalid!(
                "expected one field, with the empty path and bytes or a version number"
            ));
        }
        self.0 = bytes;
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Vec<u8>, Error> {
        Ok(self.0.unwrap_or_default())
    }
}
