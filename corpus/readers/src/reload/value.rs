//! A node's type and value.

use super::cursor::Cursor;
use super::fault::{Fault, Faults};
use crate::error::Result;

const TYPE_NONE: u8 = 0;
const TYPE_BYTE: u8 = 1;
const TYPE_SHORT: u8 = 2;
const TYPE_INT: u8 = 3;
const TYPE_LONG: u8 = 4;
const TYPE_FLOAT: u8 = 5;
const TYPE_STRING: u8 = 6;

/// What a node holds.
#[derive(PartialEq, Eq)]
pub(crate) enum Value {
    None,
    Integer(i64),
    /// The bits of the float, so that a NaN stays as it was.
    Float(u64),
    String(Vec<u8>),
}

/// Reads a type byte and the value after it.
pub(super) fn read(cursor: &mut Cursor, faults: Faults) -> Result<Value> {
    let value = match cursor.byte()? {
        TYPE_NONE => Value::None,
        TYPE_BYTE => Value::Integer(decode_byte(cursor.array()?, faults)),
        TYPE_SHORT => Value::Integer(decode_short(cursor.array()?, faults)),
        TYPE_INT => Value::Integer(cursor.i32()?.into()),
        TYPE_LONG => Value::Integer(decode_long(cursor.array()?, faults)),
        TYPE_FLOAT => Value::Float(decode_float(cursor.array()?, faults)),
        TYPE_STRING => Value::String(read_string(cursor, faults)?),
        _ if faults.has(Fault::UnknownTypeAsNone) => Value::None,
        _ => return cursor.reject("a node's type is unknown"),
    };
    Ok(value)
}

fn decode_byte(bytes: [u8; 1], faults: Faults) -> i64 {
    if faults.has(Fault::UnsignedByte) {
        return u8::from_le_bytes(bytes).into();
    }
    i8::from_le_bytes(bytes).into()
}

fn decode_short(bytes: [u8; 2], faults: Faults) -> i64 {
    if faults.has(Fault::UnsignedShort) {
        return u16::from_le_bytes(bytes).into();
    }
    i16::from_le_bytes(bytes).into()
}

fn decode_long(bytes: [u8; 8], faults: Faults) -> i64 {
    let long = i64::from_le_bytes(bytes);
    if faults.has(Fault::LongCutTo32Bits) {
        return i64::from(long as i32);
    }
    long
}

fn decode_float(bytes: [u8; 8], faults: Faults) -> u64 {
    if faults.has(Fault::FloatAsSingle) {
        let single = f64::from_le_bytes(bytes) as f32;
        return f64::from(single).to_bits();
    }
    u64::from_le_bytes(bytes)
}

fn read_string(cursor: &mut Cursor, faults: Faults) -> Result<Vec<u8>> {
    let length = cursor.vli()?;
    let mut string = cursor.take(length)?.to_vec();
    if faults.has(Fault::StringEndsAtZero)
        && let Some(zero) = string.iter().position(|&byte| byte == 0)
    {
        string.truncate(zero);
    }
    Ok(string)
}
