//! A slot's files as fields, one file at a time, and back.

use super::lumps::{self, Content, Lump};
use crate::error::invalid;
use crate::field::{Assembler, Field, Role, Visitor};
use crate::{Error, Value, reload};

/// Walks one file of a slot. A file that is no RELOAD document is one field, with the empty path.
pub fn fields(name: &str, bytes: &[u8], visit: Visitor<'_>) {
    let lump = Lump::named(name);
    if let Some(schema) = lump.and_then(Lump::schema) {
        return reload::fields_by_schema(bytes, Some(schema), visit);
    }
    let value = match (lump.map(|lump| lump.name), bytes.try_into()) {
        (Some(lumps::VERSION), Ok(version)) => Value::Int(u32::from_le_bytes(version).into()),
        _ => Value::Bytes(bytes),
    };
    visit(&Field {
        binary: !lump.is_some_and(|lump| matches!(lump.content, Content::Text)),
        meaning: lump.map_or("", |lump| lump.holds),
        ..Field::new(Role::Data, "", value, 0..bytes.len())
    });
}

/// Starts the way back from one file's fields to its bytes.
pub fn assembler(name: &str) -> Box<dyn Assembler> {
    match Lump::named(name).and_then(Lump::schema) {
        Some(_) => Box::new(reload::TreeAssembler::default()),
        None => Box::new(WholeFile(None)),
    }
}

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
