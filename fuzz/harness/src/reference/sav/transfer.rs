//! The transfers as text that a legacy file can seem to have had by chance.

use std::collections::BTreeSet;

use super::at::{self, SLOT_BYTES};
use super::slot::{Kind, slots};

/// The first byte that a transfer has changed, and a part of the message; `None` if there was none.
pub(super) fn first_changed_byte(file: &[u8]) -> Option<(usize, &'static str)> {
    if file.len() <= SLOT_BYTES || is_whole_slots(file) {
        return None;
    }
    let latin1 = before_utf8(file);
    let originals = [
        (before_crlf(file), "CRLF"),
        (latin1.clone(), "UTF-8"),
        (latin1.as_deref().and_then(before_crlf), "UTF-8 and"),
    ];
    originals.into_iter().find_map(|(original, says)| {
        let original = original.filter(|original| is_whole_slots(original))?;
        let unchanged = file.iter().zip(&original).take_while(|(a, b)| a == b);
        let keeps_landmarks = landmarks(file).is_subset(&landmarks(&original));
        keeps_landmarks.then_some((unchanged.count(), says))
    })
}

fn before_crlf(file: &[u8]) -> Option<Vec<u8>> {
    let mut original = Vec::new();
    for &byte in file {
        if byte == b'\n' && original.pop() != Some(b'\r') {
            return None;
        }
        original.push(byte);
    }
    Some(original)
}

fn before_utf8(file: &[u8]) -> Option<Vec<u8>> {
    let letters = str::from_utf8(file).ok()?.chars();
    letters.map(|letter| u8::try_from(letter).ok()).collect()
}

fn is_whole_slots(file: &[u8]) -> bool {
    let all = slots(file);
    file.len().is_multiple_of(SLOT_BYTES)
        && all.iter().any(|slot| slot.has_gold())
        && all.iter().all(|slot| slot.kind() != Kind::Unknown)
}

/// The slot and the word of each landmark that is in place.
fn landmarks(file: &[u8]) -> BTreeSet<(usize, usize)> {
    let mut found = BTreeSet::new();
    for slot in slots(file) {
        if slot.has_gold() {
            found.insert((slot.number, at::GOLD.start));
        }
        for word in [at::PICS_MAGIC, at::BITS_MAGIC] {
            if slot.word(word) == at::MAGIC {
                found.insert((slot.number, word));
            }
        }
    }
    found
}
