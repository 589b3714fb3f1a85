//! RELOAD's variable-length integer: a sign and six bits, then seven bits a byte.

use crate::output::Window;

const MORE: u8 = 0x80;
const NEGATIVE: u8 = 0x40;
const MAX_BYTES: usize = 10;

/// The integer at `at` and where it ends, or `None` if the input ends first.
///
/// One that passes 64 bits reads as `i64::MAX`, which no count, length or index can be.
#[inline(always)]
pub(super) fn read(bytes: &[u8], at: usize) -> Option<(i64, usize)> {
    let first = *bytes.get(at)?;
    if first < NEGATIVE {
        return Some((first.into(), at + 1));
    }
    match *bytes.get(at + 1).unwrap_or(&MORE) {
        second if first & (MORE | NEGATIVE) == MORE && second < MORE => {
            Some((i64::from(first & 0x3f) | i64::from(second) << 6, at + 2))
        }
        _ => read_long(bytes, at),
    }
}

#[cold]
fn read_long(bytes: &[u8], at: usize) -> Option<(i64, usize)> {
    let first = bytes[at];
    let mut magnitude = i128::from(first & 0x3f);
    let mut len = 1;
    while bytes[at + len - 1] & MORE != 0 {
        if len == MAX_BYTES {
            return Some((i64::MAX, at + len));
        }
        magnitude |= i128::from(*bytes.get(at + len)? & !MORE) << (7 * len - 1);
        len += 1;
    }
    let value = if first & NEGATIVE == 0 {
        magnitude
    } else {
        !magnitude
    };
    Some((i64::try_from(value).unwrap_or(i64::MAX), at + len))
}

/// Whether the integer that was read from `start..end` has a needless last byte.
#[inline(always)]
pub(super) fn is_padded(bytes: &[u8], start: usize, end: usize) -> bool {
    end - start > 1 && bytes[end - 1] == 0
}

/// Puts a count, a length or an index at `at`, and returns where it ends. The format has no use
/// for a negative.
#[inline(always)]
pub(super) fn put(window: &mut Window, mut at: usize, value: usize) -> usize {
    let (mut byte, mut rest) = (value as u8 & 0x3f, value >> 6);
    while rest != 0 {
        window[at] = byte | MORE;
        (byte, rest, at) = (rest as u8 & !MORE, rest >> 7, at + 1);
    }
    window[at] = byte;
    at + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_and_writes_the_spec_examples() {
        let examples: [(i64, &[u8]); 10] = [
            (0, b"\x00"),
            (63, b"\x3f"),
            (64, b"\x80\x01"),
            (365, b"\xad\x05"),
            (2000, b"\x90\x1f"),
            (8191, b"\xbf\x7f"),
            (8192, b"\x80\x80\x01"),
            (-1, b"\x40"),
            (-64, b"\x7f"),
            (-65, b"\xc0\x01"),
        ];
        for (value, bytes) in examples {
            assert_eq!(read(bytes, 0), Some((value, bytes.len())));
            assert_eq!(read(&bytes[..bytes.len() - 1], 0), None);
            if let Ok(value) = usize::try_from(value) {
                let mut window = [0; _];
                let end = put(&mut window, 0, value);
                assert_eq!(&window[..end], bytes);
            }
        }
    }

    #[test]
    fn an_endless_or_overflowing_integer_is_out_of_every_range() {
        assert_eq!(read(&[0x80; 30], 0), Some((i64::MAX, 10)));
        assert_eq!(
            read(b"\x81\x80\x80\x80\x80\x80\x80\x80\x80\x04", 0),
            Some((i64::MAX, 10))
        );
    }
}
