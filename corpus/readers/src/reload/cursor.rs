//! Reading bytes and numbers, without running past the end of the file.

use super::fault::{Fault, Faults};
use crate::error::{Result, reject};

const VLI_MORE: u8 = 0x80;
const VLI_SIGN: u8 = 0x40;
const VLI_FIRST_MASK: u8 = 0x3F;
const VLI_FIRST_BITS: u32 = 6;
const VLI_LATER_MASK: u8 = 0x7F;
const VLI_LATER_BITS: u32 = 7;
const VLI_MAX_BYTES: usize = 10;

/// A position in a file.
pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    position: usize,
    faults: Faults,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(bytes: &'a [u8], faults: Faults) -> Self {
        Self {
            bytes,
            position: 0,
            faults,
        }
    }

    pub(super) fn position(&self) -> usize {
        self.position
    }

    pub(super) fn remaining(&self) -> usize {
        self.bytes.len() - self.position
    }

    /// Rejects the file for something that was found just before the position.
    pub(super) fn reject<T>(&self, reason: &str) -> Result<T> {
        reject(format!("near byte {}: {reason}", self.position))
    }

    pub(super) fn seek(&mut self, position: usize) -> Result<()> {
        if position > self.bytes.len() {
            return self.reject("an offset is past the end of the file");
        }
        self.position = position;
        Ok(())
    }

    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        if count > self.remaining() {
            return self.reject("the file ends too early");
        }
        let start = self.position;
        self.position += count;
        Ok(&self.bytes[start..self.position])
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    pub(super) fn byte(&mut self) -> Result<u8> {
        Ok(u8::from_le_bytes(self.array()?))
    }

    pub(super) fn i32(&mut self) -> Result<i32> {
        Ok(i32::from_le_bytes(self.array()?))
    }

    /// Reads a variable-length integer. Each is a count, a length or an index, so none is negative.
    pub(super) fn vli(&mut self) -> Result<usize> {
        let mut byte = self.byte()?;
        if byte & VLI_SIGN != 0 && !self.faults.has(Fault::VliSignIgnored) {
            return self.reject("a VLI is negative");
        }
        // Ten bytes hold 69 bits, which is too many for a `u64`.
        let mut value = u128::from(byte & VLI_FIRST_MASK);
        let mut byte_count = 1;
        let mut shift = VLI_FIRST_BITS;
        if self.faults.has(Fault::VliSecondByteShift) {
            shift = VLI_LATER_BITS;
        }
        while byte & VLI_MORE != 0 {
            if byte_count == VLI_MAX_BYTES && !self.faults.has(Fault::VliLengthUnchecked) {
                return self.reject("a VLI has too many bytes");
            }
            byte = self.byte()?;
            byte_count += 1;
            value |= u128::from(byte & VLI_LATER_MASK).unbounded_shl(shift);
            if self.faults.has(Fault::VliThirdByteShift) {
                shift += VLI_FIRST_BITS;
            } else {
                shift += VLI_LATER_BITS;
            }
        }
        usize::try_from(value).or_else(|_| self.reject("a VLI is too large"))
    }
}
