//! One lump of a sound slot is damaged, and the one finding says exactly where and how.

use std::ops::Range;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::Severity;

use super::findings::check;
use crate::generate::edges;
use crate::generate::slot::SoundSlot;
use crate::oracles::promises::listing;
use crate::reference::reload;
use crate::reference::slot::lumps::{MANIFEST, README};
use crate::reference::slot::{Slot, manifest};

/// A sound slot, and what happens to one of its files.
#[derive(Debug)]
pub struct Damaged {
    slot: Slot,
    file: String,
    damage: Damage,
}

#[derive(Debug)]
enum Damage {
    /// Bits count from the lowest of the first byte.
    FlipBit(usize),
    /// Two bits of the byte at this offset flip.
    FlipTwoBits(usize),
    /// The file is cut, or filled up with zeros, to another length.
    Resize(usize),
    Delete,
}

impl Arbitrary<'_> for Damaged {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let SoundSlot(slot) = u.arbitrary()?;
        let mut files = slot.write();
        files.remove(README);
        let (file, bytes) = u.choose_iter(files)?;
        let len = bytes.len();
        let last = len.saturating_sub(1);
        let anywhere = u.int_in_range(0..=last)?;
        let at = *u.choose(&[anywhere, anywhere, 0, last])?;
        let damage = match u.int_in_range(0..=5)? {
            0..=2 if len > 0 => Damage::FlipBit(8 * at + u.int_in_range(0..=7)?),
            3 if len > 0 => Damage::FlipTwoBits(at),
            4 if len > 0 && u.arbitrary()? => Damage::Resize(at),
            4 => Damage::Resize(len + 1 + edges::length(u, 100)?),
            _ => Damage::Delete,
        };
        Ok(Self { slot, file, damage })
    }
}

/// Damage to one file is one error, in that file, at the bytes that the checksum can tell.
pub fn reports_the_damage(case: &Damaged) {
    let mut files = case.slot.write();
    let old = files.remove(&case.file).unwrap();
    let mut new = old.clone();
    match case.damage {
        Damage::FlipBit(bit) => new[bit / 8] ^= 1 << (bit % 8),
        Damage::FlipTwoBits(at) => new[at] ^= 0b1001,
        Damage::Resize(len) => new.resize(len, 0),
        Damage::Delete => {}
    }
    if !matches!(case.damage, Damage::Delete) {
        files.insert(case.file.clone(), new.clone());
    }

    let findings = check(&files);
    let faults = findings
        .iter()
        .filter(|one| one.rule.severity > Severity::Note);
    let [finding] = Vec::from_iter(faults)[..] else {
        panic!("expected one error, found{}", listing(&findings));
    };
    assert_eq!(finding.lump.as_ref(), Some(&case.file), "{finding}");
    assert!(!findings.is_complete(), "every check is said to have run");
    let told = if case.file == MANIFEST {
        told_of_the_manifest(&case.damage, &old, &new)
    } else {
        Some(told_of_a_lump(&case.damage, &old, &new))
    };
    if let Some(Told { bytes, phrases }) = told {
        assert_eq!(bytes, finding.span.range(), "{finding}");
        for phrase in phrases {
            assert!(
                finding.message.contains(&phrase),
                "expected `{phrase}` in {finding}"
            );
        }
    }
}

/// What a finding must point at, and what its message must say.
struct Told {
    bytes: Range<usize>,
    phrases: Vec<String>,
}

impl Told {
    fn of_bit(bit: usize) -> Self {
        Self {
            bytes: bit / 8..bit / 8 + 1,
            phrases: vec![format!("bit {} ", bit % 8)],
        }
    }
}

fn told_of_a_lump(damage: &Damage, old: &[u8], new: &[u8]) -> Told {
    let size = format!(" {} byte", old.len());
    let (bytes, phrases) = match *damage {
        Damage::FlipBit(bit) => return Told::of_bit(bit),
        Damage::FlipTwoBits(_) => {
            let expected = format!("checksum {:08x}", crc32fast::hash(old));
            let found = format!("found {:08x}", crc32fast::hash(new));
            (0..new.len(), vec![expected, found])
        }
        Damage::Resize(len) => (old.len().min(len)..len, vec![size, format!("found {len}")]),
        Damage::Delete => (0..0, vec![size]),
    };
    Told { bytes, phrases }
}

/// `None` for damage that shows in the document before its checksum is compared, or that is in the
/// checksum.
fn told_of_the_manifest(damage: &Damage, old: &[u8], new: &[u8]) -> Option<Told> {
    let checksum = manifest::checksum_range(&reload::read(new)?)?;
    let is_same_checksum = old.get(checksum.clone()) == new.get(checksum.clone());
    match *damage {
        Damage::FlipBit(bit) if is_same_checksum => Some(Told::of_bit(bit)),
        Damage::FlipTwoBits(_) if is_same_checksum => Some(Told {
            bytes: checksum,
            phrases: Vec::new(),
        }),
        _ => None,
    }
}
