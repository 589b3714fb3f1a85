//! What a crash, a bad disk or a transfer does to a file.

use std::ops::Range;

use arbitrary::Arbitrary;

/// The bytes of a sector.
pub const SECTOR: usize = 512;

/// One kind of damage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Arbitrary)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Harm {
    Cut,
    ZeroedSector,
    ZeroedTail,
    InsertedByte(u8),
    LostByte,
    /// Every LF becomes CRLF.
    Crlf,
    /// As `unix2dos` does it, which leaves a CRLF as it is.
    CrlfWhereMissing,
    Utf8 {
        has_mark: bool,
        is_windows: bool,
    },
    Utf16 {
        is_big_endian: bool,
    },
}

/// What Windows-1252 makes of the bytes from 0x80 on, as far as it differs from Latin-1.
const WINDOWS_1252: [u16; 32] = [
    0x20ac, 0x81, 0x201a, 0x192, 0x201e, 0x2026, 0x2020, 0x2021, 0x2c6, 0x2030, 0x160, 0x2039,
    0x152, 0x8d, 0x17d, 0x8f, 0x90, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014, 0x2dc,
    0x2122, 0x161, 0x203a, 0x153, 0x9d, 0x17e, 0x178,
];

impl Harm {
    /// Whether it rewrites the whole file, and takes nothing from it.
    pub fn is_a_transfer(self) -> bool {
        matches!(
            self,
            Self::Crlf | Self::CrlfWhereMissing | Self::Utf8 { .. } | Self::Utf16 { .. }
        )
    }

    /// The bytes of the original that it reaches, if it starts at `at`.
    pub fn reach(self, at: usize, len: usize) -> Range<usize> {
        match self {
            Self::Cut | Self::ZeroedTail => at..len,
            Self::ZeroedSector => at..len.min(at + SECTOR),
            // Between two nodes, an inserted byte is next to both.
            Self::InsertedByte(_) => at.saturating_sub(1)..at + 1,
            Self::LostByte => at..at + 1,
            _ => 0..0,
        }
    }

    /// The damaged file.
    pub fn apply(self, original: &[u8], at: usize) -> Vec<u8> {
        let mut bytes = original.to_vec();
        match self {
            Self::Cut => bytes.truncate(at),
            Self::ZeroedSector | Self::ZeroedTail => bytes[self.reach(at, original.len())].fill(0),
            Self::InsertedByte(byte) => bytes.insert(at, byte),
            Self::LostByte => _ = bytes.remove(at),
            Self::Crlf | Self::CrlfWhereMissing => {
                bytes.clear();
                for &byte in original {
                    let has_return = self == Self::CrlfWhereMissing && bytes.ends_with(b"\r");
                    if byte == b'\n' && !has_return {
                        bytes.push(b'\r');
                    }
                    bytes.push(byte);
                }
            }
            Self::Utf8 {
                has_mark,
                is_windows,
            } => {
                let units = as_text(original, has_mark, is_windows);
                bytes = String::from_utf16(&units).unwrap().into_bytes();
            }
            Self::Utf16 { is_big_endian } => {
                let order = if is_big_endian {
                    u16::to_be_bytes
                } else {
                    u16::to_le_bytes
                };
                let units = as_text(original, true, true).into_iter();
                bytes = units.flat_map(order).collect();
            }
        }
        bytes
    }
}

fn as_text(bytes: &[u8], has_mark: bool, is_windows: bool) -> Vec<u16> {
    let unit = |&byte: &u8| match byte {
        0x80..0xa0 if is_windows => WINDOWS_1252[usize::from(byte - 0x80)],
        _ => byte.into(),
    };
    let mark = has_mark.then_some(0xfeff);
    mark.into_iter().chain(bytes.iter().map(unit)).collect()
}
