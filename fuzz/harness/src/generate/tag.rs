//! TAG saves.

use std::collections::BTreeSet;

use arbitrary::{Arbitrary, Result, Unstructured};

use super::edges::{self, I32, I64, one_in};
use crate::reference::tag::{Entry, Save};

/// Any save with no error. Keys may repeat or differ only in case, and integers may be wide.
#[derive(Debug, Clone)]
pub struct AnyTag(pub Save);

impl Arbitrary<'_> for AnyTag {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let has_prefix = u.arbitrary()?;
        let mut entries: Vec<Entry> = Vec::new();
        edges::list(u, 6, |u| {
            let mut entry = tag_entry(u)?;
            if !entries.is_empty() && one_in(u, 4)? {
                entry.key = lookalike(u.choose(&entries)?.key.clone(), u)?;
            }
            entries.push(entry);
            Ok(())
        })?;
        // Enough keys that a table of them has to grow.
        if one_in(u, 16)? {
            let at = u.int_in_range(0..=entries.len())?;
            let coins = (0..edges::length(u, 1001)?).map(|n| pickup(b"Coin", n as i64, "1"));
            entries.splice(at..at, coins);
        }
        // Two keys that differ as the cases of a letter do, at an end of the alphabet or just past it.
        if one_in(u, 8)? {
            let mut entry = pickup(b"Chest", u.int_in_range(0..=99_999)?, "1");
            let at = u.choose_index(entry.key.len())?;
            let byte = *u.choose(b"az`{\xe1\xfa")?;
            for byte in [byte, byte ^ 0x20] {
                entry.key[at] = byte;
                entries.push(entry.clone());
            }
        }
        Ok(Self(Save {
            has_prefix,
            entries,
        }))
    }
}

/// The same key, or one that a careless comparison would take for it.
fn lookalike(mut key: Vec<u8>, u: &mut Unstructured<'_>) -> Result<Vec<u8>> {
    match u.int_in_range(0..=3)? {
        0 => {}
        1 => key.make_ascii_uppercase(),
        2 => key.push(b'a'),
        _ if key.is_empty() => {}
        _ => {
            // This bit is all that tells a letter's cases apart, but it changes other bytes too.
            let at = u.choose_index(key.len())?;
            key[at] = (key[at] ^ 0x20).max(1);
        }
    }
    Ok(key)
}

/// Any entry.
pub fn tag_entry(u: &mut Unstructured<'_>) -> Result<Entry> {
    Ok(Entry {
        key: edges::text(u, 8193)?,
        string: edges::text(u, 8193)?,
        integer: tag_integer(u)?,
    })
}

/// The digits of an integer, which now and then needs more than 32 or 64 bits.
pub fn tag_integer(u: &mut Unstructured<'_>) -> Result<String> {
    Ok(match u.int_in_range(0..=7)? {
        0..=5 => edges::int(u, I32)?.to_string(),
        6 => edges::int(u, I64)?.to_string(),
        _ => (i128::from(edges::int(u, I64)?) * i128::from(edges::int(u, I32)?)).to_string(),
    })
}

/// A save as the game writes one, with no finding: values with no string, and pickups whose key is
/// their string in lower case.
#[derive(Debug, Clone)]
pub struct GameTag(pub Save);

impl Arbitrary<'_> for GameTag {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let has_prefix = u.arbitrary()?;
        let mut entries = vec![game_entry(u)?];
        entries.extend(edges::list(u, 6, game_entry)?);
        let mut keys = BTreeSet::new();
        entries.retain(|entry| keys.insert(entry.key.clone()));
        Ok(Self(Save {
            has_prefix,
            entries,
        }))
    }
}

fn game_entry(u: &mut Unstructured<'_>) -> Result<Entry> {
    const VALUES: [&str; 6] = ["hp", "max", "min", "x", "greenhouse plant", "map 12"];
    const PICKUPS: [&str; 4] = ["Coin", "Chest 20 Coins", "Dig Up Coin", "Caf\u{e9} Key"];
    let integer = edges::int(u, I32)?.to_string();
    if u.arbitrary()? {
        let name: Vec<_> = u.choose(&PICKUPS)?.chars().map(|c| c as u8).collect();
        return Ok(pickup(&name, edges::int(u, 0..=9_999_999)?, &integer));
    }
    let mut key = u.choose(&VALUES)?.as_bytes().to_vec();
    // Long enough for a length of three digits.
    key.extend(std::iter::repeat_n(b'z', edges::length(u, 130)?));
    Ok(Entry {
        key,
        string: Vec::new(),
        integer,
    })
}

fn pickup(name: &[u8], place: i64, integer: &str) -> Entry {
    let string = [name, place.to_string().as_bytes()].concat();
    Entry {
        key: string.to_ascii_lowercase(),
        string,
        integer: integer.to_owned(),
    }
}
