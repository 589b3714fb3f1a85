//! Says how a file differs from its checksum.

use crate::Span;

/// The polynomial of the CRC-32 of zlib and PNG, with its bits reversed.
const POLYNOMIAL: u32 = 0xedb8_8320;

/// Past this many bytes, chance alone would explain too many mismatches by one flipped bit.
const LONGEST_SEARCH: usize = 1 << 20;

/// Where a file is not as it was saved, and how.
pub(super) struct Damage {
    pub(super) span: Span,
    pub(super) message: String,
}

/// Compares the checksums of a file of `len` bytes. The damage is at the byte where one flipped bit
/// explains it, or else at `fallback`.
pub(super) fn mismatch(expected: u32, found: u32, len: usize, fallback: Span) -> Option<Damage> {
    if expected == found {
        return None;
    }
    let mut span = fallback;
    let mut message = format!("expected the checksum {expected:08x}, found {found:08x}");
    if let Some(bit) = flipped_bit(expected ^ found, len) {
        span = (bit / 8..bit / 8 + 1).into();
        message += &format!("; bit {} of this byte has flipped", bit % 8);
    }
    Some(Damage { span, message })
}

/// The file with the one bit flipped back that gives it this checksum, if there is such a bit.
pub(in crate::slot) fn unflip(expected: u32, bytes: &[u8]) -> Option<Vec<u8>> {
    let bit = flipped_bit(expected ^ crc32fast::hash(bytes), bytes.len())?;
    let mut mended = bytes.to_vec();
    mended[bit / 8] ^= 1 << (bit % 8);
    Some(mended)
}

/// The bit whose flipping changes the checksum of `len` bytes by `difference`.
fn flipped_bit(difference: u32, len: usize) -> Option<usize> {
    if len > LONGEST_SEARCH {
        return None;
    }
    // A CRC is linear: flipping a bit changes it by a value that depends only on how far the bit is
    // from the end.
    let mut change = POLYNOMIAL;
    for bit in (0..8 * len).rev() {
        if change == difference {
            return Some(bit);
        }
        let carry = if change & 1 != 0 { POLYNOMIAL } else { 0 };
        change = (change >> 1) ^ carry;
    }
    None
}
