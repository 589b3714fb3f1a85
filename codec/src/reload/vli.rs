//! RELOAD's variable-length integer: a sign and six bits, then seven bits a byte.

use crate::output::Window;

/// In any byte: another follows.
const MORE: u8 = 0x80;
/// In the first byte: the value is the complement of the bits.
const NEGATIVE: u8 = 0x40;
/// How many bits of the value the first byte holds.
const FIRST_BITS: usize = 6;
const FIRST_MASK: u8 = 0x3f;
/// How many bits of the value each later byte holds.
const LATER_BITS: usize = 7;
/// A value below this is one byte, which is the value itself.
pub(super) const ONE_BYTE_END: u8 = 0x40;
/// Enough for 64 bits.
const MAX_BYTES: usize = 10;

/// The integer at `at` and where it ends, or `None` if the input ends first.
///
/// One that passes 64 bits reads as `i64::MAX`, which no count, length or index can be.
#[inline]
pub(super) fn read(bytes: &[u8], at: usize) -> Option<(i64, usize)> {
    let pair = bytes.get(at..)?.first_chunk().copied();
    match pair.and_then(read_short) {
        Some((value, len)) => Some((value.into(), at + len)),
        None => read_any(bytes, at),
    }
}

/// The integer that starts with these bytes, and its length, if it ends within them and is neither
/// negative nor padded.
#[inline]
pub(super) fn read_short([first, second]: [u8; 2]) -> Option<(u16, usize)> {
    if first < ONE_BYTE_END {
        return Some((first.into(), 1));
    }
    let low = first.wrapping_sub(MORE);
    if low > FIRST_MASK || !(1..MORE).contains(&second) {
        return None;
    }
    Some((u16::from(low) | u16::from(second) << FIRST_BITS, 2))
}

#[cold]
fn read_any(bytes: &[u8], at: usize) -> Option<(i64, usize)> {
    let first = *bytes.get(at)?;
    let mut magnitude = i128::from(first & FIRST_MASK);
    let mut len = 1;
    while bytes[at + len - 1] & MORE != 0 {
        if len == MAX_BYTES {
            return Some((i64::MAX, at + len));
        }
        let bits = *bytes.get(at + len)? & !MORE;
        magnitude |= i128::from(bits) << (FIRST_BITS + LATER_BITS * (len - 1));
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
#[inline]
pub(super) fn is_padded(bytes: &[u8], start: usize, end: usize) -> bool {
    end - start > 1 && bytes[end - 1] == 0
}

/// Puts a count, a length or an index at `at`, and returns where it ends. The format has no use
/// for a negative.
#[inline]
pub(super) fn put(window: &mut Window, at: usize, value: usize) -> usize {
    // The remainders spare bounds checks. No caller comes near the window's end.
    if value < ONE_BYTE_END.into() {
        window[at % window.len()] = value as u8;
        return at + 1;
    }
    if value < 1 << (FIRST_BITS + LATER_BITS) {
        window[at % window.len()] = value as u8 & FIRST_MASK | MORE;
        window[(at + 1) % window.len()] = (value >> FIRST_BITS) as u8;
        return at + 2;
    }
    put_any(window, at, value)
}

#[cold]
fn put_any(window: &mut Window, mut at: usize, value: usize) -> usize {
    let mut byte = value as u8 & FIRST_MASK;
    let mut rest = value >> FIRST_BITS;
    while rest != 0 {
        window[at] = byte | MORE;
        at += 1;
        byte = rest as u8 & !MORE;
        rest >>= LATER_BITS;
    }
    window[at] = byte;
    at + 1
}

/// How many bytes [`put`] takes for `value`.
#[inline]
pub(super) fn len(value: usize) -> usize {
    let bits = (usize::BITS - value.leading_zeros()) as usize;
    1 + bits.saturating_sub(FIRST_BITS).div_ceil(LATER_BITS)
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
                assert_eq!(len(value), end);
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
