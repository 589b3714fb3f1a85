//! Numbers, strings and lists that reach the formats' edges on purpose.

use std::ops::RangeInclusive;

use arbitrary::{Result, Unstructured};

/// Every integer that the engine holds.
pub const I32: RangeInclusive<i64> = i32::MIN as i64..=i32::MAX as i64;
/// Every integer that RELOAD holds.
pub const I64: RangeInclusive<i64> = i64::MIN..=i64::MAX;

/// The powers of two at which an integer or a VLI takes more bytes, or a handle has another part.
const WIDTHS: [u32; 13] = [6, 7, 8, 13, 15, 16, 20, 21, 27, 30, 31, 32, 62];

/// Numbers at which some rule changes its verdict, or a decimal takes another digit.
#[rustfmt::skip]
const LIMITS: [i64; 16] = [
    10, 14, 100, 300, 600, 1000, 1024, 4096, 10_000, 16_000, 50_000, 100_005, 10_000_000,
    1_000_000_000, 12 << 27, (12 << 27) + 2,
];

/// The lengths at which a VLI or a decimal length grows, a limit falls, or a block of 16 ends.
const LENGTHS: [usize; 9] = [16, 32, 60, 64, 100, 128, 255, 1000, 8192];

/// Bytes that mean something to a format, a path, a terminal, HTML or JSON.
const TELLING_BYTES: &[u8] = b"0 19-aAZ\0\n\r\x1b\x7f\x9b\xa0\xeb\xff/[]#\\x\"<&=";

/// True once in so many times, and false when the choices have run out.
pub fn one_in(u: &mut Unstructured<'_>, times: u8) -> Result<bool> {
    Ok(u.int_in_range(1..=times)? == times)
}

/// About `usual` items, and at most eight times that. Each has a choice of its own that says
/// whether it is there, so that to cut its choices out removes it and leaves the others alone.
pub fn list<T>(
    u: &mut Unstructured<'_>,
    usual: u8,
    mut item: impl FnMut(&mut Unstructured<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    while items.len() < 8 * usize::from(usual) && u.int_in_range(0..=usual)? != 0 {
        items.push(item(u)?);
    }
    Ok(items)
}

/// An integer in a range. It is often small, or within 1 of an end, of a width or of a limit.
pub fn int(u: &mut Unstructured<'_>, range: RangeInclusive<i64>) -> Result<i64> {
    let lowest = *range.start();
    let highest = *range.end();
    let int = match u.int_in_range(0..=7)? {
        0 | 1 => u.int_in_range(0..=20)?,
        2 => *u.choose(&[0, 1, 2, 3, 4, 5, -1, -2])?,
        3 => *u.choose(&[
            lowest,
            highest,
            lowest.saturating_add(1),
            highest.saturating_sub(1),
        ])?,
        4 => {
            let power = 1 << u.choose(&WIDTHS)?;
            beside(u, power)?
        }
        5 => {
            let limit = *u.choose(&LIMITS)?;
            beside(u, limit)?
        }
        _ => u.int_in_range(range)?,
    };
    Ok(int.clamp(lowest, highest))
}

fn beside(u: &mut Unstructured<'_>, edge: i64) -> Result<i64> {
    let sign = if one_in(u, 3)? { -1 } else { 1 };
    Ok(sign * edge + u.choose(&[0, -1, 1])?)
}

/// A float, often one that is hard to print, to compare or to take for an integer.
pub fn float(u: &mut Unstructured<'_>) -> Result<f64> {
    #[rustfmt::skip]
    const SPECIAL: [f64; 14] = [
        -0.0, 0.1, 1.0 + f64::EPSILON, 5e-324, 1e300, -1e-7, 1e21, f64::MAX, f64::MIN_POSITIVE,
        f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -f64::NAN, f64::from_bits(0x7ff0_0000_0000_0001),
    ];
    Ok(match u.int_in_range(0..=3)? {
        0 => f64::from(u.arbitrary::<i8>()?) / 4.0,
        1 => int(u, I64)? as f64,
        2 => *u.choose(&SPECIAL)?,
        _ => u.arbitrary()?,
    })
}

/// A length of at most `longest`: mostly short, and else near an edge or `longest` itself.
pub fn length(u: &mut Unstructured<'_>, longest: usize) -> Result<usize> {
    let length = match u.int_in_range(0..=15)? {
        0..=12 => u.int_in_range(0..=12)?,
        13 => u.int_in_range(0..=130)?,
        _ => u.choose(&LENGTHS)? + u.int_in_range(0..=3)? - 2,
    };
    Ok(length.min(longest))
}

/// Up to `longest` bytes. A long string repeats a short one, and so takes few choices.
pub fn bytes(u: &mut Unstructured<'_>, longest: usize) -> Result<Vec<u8>> {
    const LONGEST_PATTERN: usize = 11;
    let length = length(u, longest)?;
    let mut pattern = Vec::new();
    for _ in 0..length.min(LONGEST_PATTERN) {
        pattern.push(match u.int_in_range(0..=3)? {
            0 | 1 => u.int_in_range(b'a'..=b'z')?,
            2 => *u.choose(TELLING_BYTES)?,
            _ => u.arbitrary()?,
        });
    }
    Ok(pattern.into_iter().cycle().take(length).collect())
}

/// As [`bytes`], with no NUL.
pub fn text(u: &mut Unstructured<'_>, longest: usize) -> Result<Vec<u8>> {
    let bytes = bytes(u, longest)?.into_iter();
    Ok(bytes.map(|byte| byte.max(1)).collect())
}

/// A string of any length up to just past the third byte of a VLI.
pub fn string(u: &mut Unstructured<'_>) -> Result<Vec<u8>> {
    bytes(u, 8193)
}
