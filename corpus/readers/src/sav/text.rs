//! Text, and numbers that are stored as text.

use super::fault::{Fault, Faults};
use crate::error::{Result, reject};

/// Reads text that has one character in each word. Any word outside 1 to 255 is skipped.
pub(super) fn read_text(words: &[i16], faults: Faults) -> String {
    let mut text = String::new();
    for &word in words {
        match u8::try_from(word) {
            Ok(0) if faults.has(Fault::TextEndsAtZero) => break,
            Ok(0) => {}
            Ok(byte) => text.push(char::from(byte)),
            Err(_) if faults.has(Fault::WideCharacterCut) => text.push(char::from(word as u8)),
            Err(_) => {}
        }
    }
    text
}

/// Reads optional white space, an optional minus sign, and digits, within 32 bits.
pub(super) fn read_number(words: &[i16], faults: Faults) -> Result<i32> {
    let text = read_text(words, faults);
    match parse_number(&text, faults) {
        Some(number) => Ok(number),
        None if faults.has(Fault::BadNumberAsZero) => Ok(0),
        None => reject(format!("{text:?} is not a number")),
    }
}

fn parse_number(text: &str, faults: Faults) -> Option<i32> {
    let signed = text.trim_ascii_start();
    let digits = match signed.strip_prefix('-') {
        Some(_) if faults.has(Fault::NegativeNumberRejected) => return None,
        Some(digits) => digits,
        None => signed,
    };
    // Rust's parser alone would allow a plus sign.
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    signed.parse().ok()
}
