use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};
use memchr::{memchr, memchr_iter};

use super::{integer, read, rules};
use crate::Findings;
use crate::limits::MAX_SAVE_BYTES;
use crate::text::excerpt;

/// Applies every rule.
pub fn check(bytes: &[u8]) -> Findings {
    // The seed is random, so keys cannot be chosen to collide. The table holds only where each key
    // starts, and is sized once from the two NULs of each entry: that keeps memory below the input's.
    let hasher = DefaultHashBuilder::default();
    let nuls = memchr_iter(0, &bytes[..bytes.len().min(MAX_SAVE_BYTES)]).count();
    let mut keys = HashTable::<u32>::with_capacity((nuls / 2).min(bytes.len() / 6));
    let key_at = |&start: &u32| {
        let rest = &bytes[start as usize..];
        &rest[..memchr(0, rest).unwrap_or(rest.len())]
    };

    let mut findings = Findings::default();
    read::parse(bytes, &mut findings, |cell, findings| {
        let key = &bytes[cell.key_range()];
        let rehash = |start: &u32| hasher.hash_one(key_at(start));
        let with_nul = &bytes[cell.key as usize..cell.string as usize];
        let same = |&start: &u32| bytes[start as usize..].starts_with(with_nul);
        match keys.entry(hasher.hash_one(key), same, rehash) {
            Entry::Vacant(place) => drop(place.insert(cell.key)),
            Entry::Occupied(first) => findings.add(
                &rules::DUPLICATE_KEY,
                cell.key_range(),
                excerpt(key),
                format_args!(
                    "expected a new key, found the one at byte {} again",
                    first.get()
                ),
            ),
        }
        if cell.value == integer::LONG {
            let spelling = &bytes[cell.integer_range()];
            if str::from_utf8(spelling).is_ok_and(|digits| digits.parse::<i32>().is_err()) {
                let message = format_args!("expected 32 bits at most, found {}", excerpt(spelling));
                findings.add(
                    &rules::WIDE_INTEGER,
                    cell.integer_range(),
                    excerpt(key),
                    message,
                );
            }
        }
    });
    findings.sort();
    findings
}
