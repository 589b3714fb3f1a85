use std::io::{self, Write};

use anyhow::Result;
use encoding_rs::mem::decode_latin1;
use savecheck_codec::Value;
use savecheck_codec::field::{Field, Role};

use super::{LARGEST_EXACT_INT, Record, VERSION};
use crate::render::json;
use crate::{Contents, view};

/// Past this, a path is given as its last step and a depth, so that output stays linear in size.
const LONGEST_PATH: usize = 200;

/// Writes a save as JSON, one field on a line.
///
/// # Errors
/// If part of the save cannot be read, or `out` fails.
pub fn export(contents: &Contents, out: &mut impl Write) -> Result<()> {
    contents.require_readable()?;
    write!(
        out,
        "{{\n\"savecheck\": {VERSION},\n\"format\": \"{}\",\n",
        contents.format_name()
    )?;
    if let Contents::File(..) = contents {
        write_fields(contents, None, out)?;
    } else {
        write!(out, "\"files\": [")?;
        for (index, (name, _)) in contents.parts().into_iter().enumerate() {
            write!(out, "{}\n{{\"name\": ", if index > 0 { "," } else { "" })?;
            json::write(&mut *out, &name)?;
            write!(out, ", ")?;
            write_fields(contents, name, out)?;
            write!(out, "}}")?;
        }
        write!(out, "\n]")?;
    }
    Ok(writeln!(out, "\n}}")?)
}

fn write_fields(contents: &Contents, lump: Option<&str>, out: &mut impl Write) -> io::Result<()> {
    let (mut result, mut separator) = (write!(out, "\"fields\": ["), "\n  ");
    contents.fields(lump, &mut |field| {
        if result.is_ok() && matches!(field.role, Role::Data | Role::Encoding) {
            result = out
                .write_all(separator.as_bytes())
                .and_then(|()| json::write(&mut *out, &record(field)));
            separator = ",\n  ";
        }
    });
    result.and_then(|()| write!(out, "\n]"))
}

fn record<'a>(field: &Field<'a>) -> Record<'a> {
    let mut record = Record {
        string: field.string.map(decode_latin1),
        ..Record::default()
    };
    match field.role {
        Role::Data if field.path.len() > LONGEST_PATH && field.depth > 1 => {
            (record.path, record.depth) = (Some(field.name.into()), Some(field.depth));
        }
        Role::Data => record.path = Some(field.path.into()),
        _ => record.encoding = Some(field.path.into()),
    }
    match field.value {
        Value::Null => {}
        // A keyed node's value is in its path.
        Value::Int(_) if view::is_keyed(field) => {}
        Value::Int(int) if int.unsigned_abs() <= LARGEST_EXACT_INT => record.int = Some(int.into()),
        Value::Int(int) => record.int = Some(int.to_string().into()),
        Value::Float(float) if float.is_normal() || float.to_bits() == 0 => {
            record.float = Some(float.into())
        }
        Value::Float(float) => record.float = Some(format!("{:#018x}", float.to_bits()).into()),
        Value::Bytes(digits) if field.string.is_some() => {
            record.int = Some(decode_latin1(digits).into())
        }
        Value::Bytes(bytes) if field.binary => record.hex = Some(hex::encode(bytes)),
        Value::Bytes(bytes) => record.text = Some(decode_latin1(bytes)),
    }
    record
}
