//! Every ordinary damage to a file, or a seeded sample of it.

use std::collections::BTreeMap;

use savecheck_fuzz::generate::damage::{Damage, Harm, SECTOR, Transfer};

/// Past this length, each byte has one of its bits flipped and not all eight.
const MOST_BYTES_FOR_EVERY_BIT: usize = 18_000;
/// Past this length, each offset gets one inserted byte and fewer lengths of zeros.
const SMALL_FILE: usize = 4_000;

/// What a byte of the original is. Each place is sampled and counted apart, however small it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    Size,
    ChildCount,
    TableOffset,
    NameCount,
    NameTable,
    /// In a legacy file, a saved game that follows another.
    LaterGame,
    Manifest,
    Readme,
    Other,
}

pub(crate) fn is_exhaustive() -> bool {
    std::env::var_os("SAVECHECK_EXHAUSTIVE").is_some()
}

/// Picks the cases to run: all of them, or the same few every time.
pub(crate) struct Sampler {
    /// How many to take from each group.
    most: usize,
    random: fastrand::Rng,
}

impl Sampler {
    pub(crate) fn new(most: usize, seed: usize) -> Self {
        Self {
            most: if is_exhaustive() { usize::MAX } else { most },
            random: fastrand::Rng::with_seed(seed as u64),
        }
    }

    pub(crate) fn pick<T>(&mut self, mut group: Vec<T>) -> Vec<T> {
        if group.len() > self.most {
            self.random.shuffle(&mut group);
            group.truncate(self.most);
        }
        group
    }
}

/// Damages the sampled bytes of each place in every way. `places` has one for each byte.
pub(crate) fn damage_bytes(
    bytes: &[u8],
    places: &[Place],
    sampler: &mut Sampler,
    mut run: impl FnMut(Place, Damage),
) {
    let mut offsets = BTreeMap::<Place, Vec<usize>>::new();
    for (at, &place) in places.iter().enumerate() {
        offsets.entry(place).or_default().push(at);
    }
    for (place, offsets) in offsets {
        for at in sampler.pick(offsets) {
            for harm in harms_at(bytes, at) {
                run(place, harm.damage(bytes));
            }
        }
    }
}

fn harms_at(bytes: &[u8], offset: usize) -> Vec<Harm> {
    let is_small = bytes.len() <= SMALL_FILE;
    let mut flipped_bits = 0..8;
    // A NUL, a small count, a line end, a digit, a space, a letter and a byte that is no ASCII.
    let mut inserted: &[u8] = b"\0\x01\n1 x\xe9";
    if bytes.len() > MOST_BYTES_FOR_EVERY_BIT {
        // The offset is halved so that both bytes of a word get every bit in turn.
        let bit = (offset / 2 % 8) as u8;
        flipped_bits = bit..bit + 1;
    }
    if !is_small {
        inserted = &inserted[offset % inserted.len()..][..1];
    }

    let at = offset as u32;
    let mut harms = vec![Harm::Cut { at }, Harm::ZeroRun { at, len: SECTOR }];
    harms.extend(flipped_bits.map(|bit| Harm::Flip { at, bit }));
    harms.extend(inserted.iter().map(|&byte| Harm::Insertion { at, byte }));
    // To delete any byte of a run gives the same file, so only its first is deleted.
    if offset == 0 || bytes[offset - 1] != bytes[offset] {
        harms.push(Harm::Deletion { at });
    }
    // Zeros that start on a zero give the same file as those that start at the next byte.
    if bytes[offset] != 0 {
        harms.push(Harm::ZeroTail { at });
    }
    // A few zeros can pass for one changed byte.
    let len = 2 + (offset % 11) as u16;
    harms.push(Harm::ZeroRun { at, len });
    if is_small {
        harms.push(Harm::ZeroRun { at, len: 16 });
    }
    harms
}

/// What text editors and careless copying do to a file as a whole.
pub(crate) fn damage_whole(bytes: &[u8]) -> Vec<Damage> {
    let harms = Transfer::ALL.map(Harm::Transfer).into_iter();
    let harms = harms.chain([Harm::SecondCopy]);
    harms.map(|harm| harm.damage(bytes)).collect()
}
