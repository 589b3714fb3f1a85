//! Conforming values from any stream of choices. When the stream ends, they take the least choice.

mod game;
mod sav;
mod slot;
mod tree;

use arbitrary::{Result, Unstructured};
use savecheck_codec::tag::{Dictionary, Entry};

pub use game::{GamePlan, container};
pub use sav::{LegacyGame, legacy_game};
pub use slot::slot;
pub use tree::{save, tree};

/// The same well-mixed bytes for the same seed, as choices for a generator.
pub fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(|| random.u8(..)).take(len).collect()
}

/// An integer in a range, often at an edge of it or of a stored width.
pub fn int(u: &mut Unstructured<'_>, (lowest, highest): (i64, i64)) -> Result<i64> {
    let value = match u.int_in_range(0..=3)? {
        0 => u.int_in_range(0..=20)?,
        1 => *u.choose(&[lowest, highest])?,
        2 => {
            (*u.choose(&[1_i64, -1])? << u.choose(&[6, 7, 13, 15, 31, 62])?)
                - u.int_in_range(0..=1)?
        }
        _ => u.int_in_range(lowest..=highest)?,
    };
    Ok(value.clamp(lowest, highest))
}

/// Up to `longest` bytes, mostly few.
pub fn bytes(u: &mut Unstructured<'_>, longest: usize) -> Result<Vec<u8>> {
    let longest = if u.ratio(1, 8)? {
        longest
    } else {
        longest.min(12)
    };
    let len = u.int_in_range(0..=longest)?.min(u.len());
    Ok(u.bytes(len)?.to_vec())
}

/// As [`bytes`], with no NUL.
pub fn text(u: &mut Unstructured<'_>, longest: usize) -> Result<Vec<u8>> {
    Ok(bytes(u, longest)?
        .into_iter()
        .filter(|&byte| byte != 0)
        .collect())
}

/// A TAG save with distinct keys and 32-bit integers.
pub fn dictionary(u: &mut Unstructured<'_>) -> Result<Dictionary> {
    let mut dictionary = Dictionary::default();
    dictionary.prefix = u.arbitrary()?;
    for _ in 0..u.int_in_range(0..=20)? {
        let key = text(u, 120)?;
        let string = text(u, 120)?;
        let integer = int(u, (i32::MIN.into(), i32::MAX.into()))?.into();
        if dictionary.get(&key).is_none() {
            dictionary
                .push(Entry {
                    key: &key,
                    string: &string,
                    integer,
                })
                .expect("no NUL");
        }
    }
    Ok(dictionary)
}
