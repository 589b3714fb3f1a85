//! An entry's integer, which must match `0|-?[1-9][0-9]*`.

use super::fault::{Fault, Faults};
use crate::error::{Result, reject};
use crate::text;

const RADIX: i32 = 10;

/// Checks the spelling of an integer, and gives it in decimal.
pub(super) fn read(bytes: &[u8], faults: Faults) -> Result<String> {
    if faults.has(Fault::EmptyIntegerIsZero) && bytes.is_empty() {
        return Ok("0".to_owned());
    }
    let (negative, digits) = match bytes {
        [b'-', digits @ ..] => (true, digits),
        [b'+', digits @ ..] if faults.has(Fault::IntegerPlusSign) => (false, digits),
        digits => (false, digits),
    };
    if digits.is_empty() {
        return reject("its integer has no digits");
    }
    if !digits.iter().all(u8::is_ascii_digit) {
        return reject("its integer has a character that is no digit");
    }
    if has_leading_zero(digits) && !faults.has(Fault::IntegerLeadingZero) {
        return reject("its integer has a leading zero");
    }
    if negative && digits == b"0" && !faults.has(Fault::MinusZero) {
        return reject("its integer is -0");
    }
    Ok(to_decimal(negative, digits, faults))
}

/// Counts the digits at the start of `bytes`.
pub(super) fn count_leading_digits(bytes: &[u8]) -> usize {
    bytes
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count()
}

/// Tells whether a number starts with a zero that it does not need.
pub(super) fn has_leading_zero(digits: &[u8]) -> bool {
    matches!(digits, [b'0', _, ..])
}

fn to_decimal(negative: bool, digits: &[u8], faults: Faults) -> String {
    if faults.has(Fault::IntegerWraps) {
        return wrap_to_32_bits(negative, digits).to_string();
    }
    let mut decimal = text::latin1(digits);
    if negative && !faults.has(Fault::MinusSignDropped) {
        decimal.insert(0, '-');
    }
    if faults.has(Fault::IntegerAsDouble)
        && let Ok(double) = decimal.parse::<f64>()
    {
        return format!("{double:.0}");
    }
    decimal
}

fn wrap_to_32_bits(negative: bool, digits: &[u8]) -> i32 {
    let mut value: i32 = 0;
    for digit in digits {
        value = value.wrapping_mul(RADIX);
        value = value.wrapping_add(i32::from(digit - b'0'));
    }
    if negative {
        value.wrapping_neg()
    } else {
        value
    }
}
