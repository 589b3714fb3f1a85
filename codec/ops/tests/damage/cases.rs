//! The ordinary ways in which a file is damaged.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::Range;

/// Past this length, each byte has one of its bits flipped and not all eight.
const MOST_BYTES_FOR_EVERY_BIT: usize = 18_000;
/// Past this length, each offset gets one inserted byte and one length of zeros, and not several.
const SMALL_FILE: usize = 4_000;
const SECTOR: usize = 512;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Flip,
    Insertion,
    Deletion,
    Cut,
    ZeroTail,
    ZeroRun,
    Edit,
    TextEditor,
    /// A second copy follows the file.
    Appended,
    /// A file of a slot is deleted.
    Removal,
}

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

/// Puts `new` in place of some bytes of the original.
pub(crate) struct Splice {
    old: Range<usize>,
    new: Vec<u8>,
    /// The bytes that count as touched.
    reach: Range<usize>,
}

impl Splice {
    pub(crate) fn new(old: Range<usize>, new: impl Into<Vec<u8>>) -> Self {
        Self {
            reach: old.clone(),
            old,
            new: new.into(),
        }
    }

    pub(crate) fn reaching(self, reach: Range<usize>) -> Self {
        Self { reach, ..self }
    }
}

pub(crate) struct Damage {
    pub(crate) kind: Kind,
    pub(crate) place: Place,
    /// In the order of the file.
    splices: Vec<Splice>,
}

impl Damage {
    pub(crate) fn new(kind: Kind, splices: Vec<Splice>) -> Self {
        Self {
            kind,
            place: Place::Other,
            splices,
        }
    }

    pub(crate) fn apply(&self, original: &[u8]) -> Vec<u8> {
        let mut damaged = Vec::with_capacity(original.len() + 1);
        let mut at = 0;
        for splice in &self.splices {
            damaged.extend_from_slice(&original[at..splice.old.start]);
            damaged.extend_from_slice(&splice.new);
            at = splice.old.end;
        }
        damaged.extend_from_slice(&original[at..]);
        damaged
    }

    pub(crate) fn touches(&self, span: &Range<usize>) -> bool {
        let mut splices = self.splices.iter();
        splices.any(|splice| overlaps(&splice.reach, span))
    }

    /// Where some bytes of the original are in the damaged file.
    pub(crate) fn moved(&self, span: &Range<usize>) -> Range<usize> {
        self.moved_offset(span.start)..self.moved_offset(span.end)
    }

    fn moved_offset(&self, at: usize) -> usize {
        let mut moved = at;
        for splice in self.splices.iter().filter(|splice| splice.old.start < at) {
            if at >= splice.old.end {
                moved = moved + splice.new.len() - splice.old.len();
            } else {
                moved -= (at - splice.old.start).saturating_sub(splice.new.len());
            }
        }
        moved
    }
}

impl Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.kind)?;
        if let Some(first) = self.splices.first() {
            let start = &first.new[..first.new.len().min(20)];
            write!(f, " of {:?} to \"{}\"", first.old, start.escape_ascii())?;
        }
        Ok(())
    }
}

pub(crate) fn overlaps(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

/// Picks the cases to run: all of them, or the same few every time.
pub(crate) struct Sampler {
    /// How many to take from each group.
    most: usize,
    state: u64,
}

impl Sampler {
    pub(crate) fn new(most: usize, seed: usize) -> Self {
        let is_exhaustive = std::env::var_os("SAVECHECK_EXHAUSTIVE").is_some();
        Self {
            most: if is_exhaustive { usize::MAX } else { most },
            state: seed as u64,
        }
    }

    pub(crate) fn pick<T>(&mut self, mut group: Vec<T>) -> Vec<T> {
        if group.len() <= self.most {
            return group;
        }
        let mut picked = Vec::new();
        for _ in 0..self.most {
            // Knuth's linear congruential generator, whose high bits are the good ones.
            self.state = self.state.wrapping_mul(6_364_136_223_846_793_005);
            self.state = self.state.wrapping_add(1);
            let index = (self.state >> 33) as usize % group.len();
            picked.push(group.swap_remove(index));
        }
        picked
    }
}

/// Damages the sampled bytes of each place in every way.
pub(crate) fn damage_bytes(
    bytes: &[u8],
    place_of: impl Fn(usize) -> Place,
    sampler: &mut Sampler,
    mut run: impl FnMut(Damage),
) {
    let mut offsets = BTreeMap::<Place, Vec<usize>>::new();
    for at in 0..bytes.len() {
        offsets.entry(place_of(at)).or_default().push(at);
    }
    for (place, offsets) in offsets {
        for at in sampler.pick(offsets) {
            for (kind, splice) in damage_at(bytes, at) {
                let splices = vec![splice];
                run(Damage {
                    kind,
                    place,
                    splices,
                });
            }
        }
    }
}

fn damage_at(bytes: &[u8], at: usize) -> Vec<(Kind, Splice)> {
    let len = bytes.len();
    let mut flipped_bits = 0..8;
    // A NUL, a small count, a line end, a digit, a space, a letter and a byte that is no ASCII.
    let mut inserted: &[u8] = b"\0\x01\n1 x\xe9";
    if len > MOST_BYTES_FOR_EVERY_BIT {
        // The offset is halved so that both bytes of a word get every bit in turn.
        let bit = at / 2 % 8;
        flipped_bits = bit..bit + 1;
    }
    if len > SMALL_FILE {
        inserted = &inserted[at % inserted.len()..][..1];
    }

    let mut cases = Vec::new();
    for bit in flipped_bits {
        let flipped = bytes[at] ^ (1 << bit);
        cases.push((Kind::Flip, Splice::new(at..at + 1, [flipped])));
    }
    for &byte in inserted {
        // A byte between two values touches both.
        let run = run_of(bytes, byte, at);
        let reach = run.start.saturating_sub(1)..run.end + 1;
        cases.push((Kind::Insertion, Splice::new(at..at, [byte]).reaching(reach)));
    }
    // To delete any byte of a run gives the same file, so only its first is deleted.
    if at == 0 || bytes[at - 1] != bytes[at] {
        let run = run_of(bytes, bytes[at], at);
        cases.push((Kind::Deletion, Splice::new(at..at + 1, []).reaching(run)));
    }
    cases.push((Kind::Cut, Splice::new(at..len, [])));

    let zeros = |size: usize| {
        let zeroed = at..len.min(at + size);
        Splice::new(zeroed.clone(), vec![0; zeroed.len()])
    };
    // Zeros that start on a zero give the same file as those that start at the next byte.
    if bytes[at] != 0 {
        cases.push((Kind::ZeroTail, zeros(len)));
    }
    if len <= SMALL_FILE {
        cases.push((Kind::ZeroRun, zeros(16)));
    }
    cases.push((Kind::ZeroRun, zeros(SECTOR)));
    cases
}

/// The bytes around `at` that equal `byte`. To add or remove one is the same anywhere in them.
fn run_of(bytes: &[u8], byte: u8, at: usize) -> Range<usize> {
    let is_same = |other: &&u8| **other == byte;
    let before = bytes[..at].iter().rev().take_while(is_same).count();
    let after = bytes[at..].iter().take_while(is_same).count();
    at - before..at + after
}

/// What text editors and careless copying do to a file as a whole.
pub(crate) fn damage_whole(bytes: &[u8]) -> Vec<Damage> {
    let end = bytes.len()..bytes.len();
    let convert = |replacement: fn(u8) -> Option<String>| {
        let splice = |(at, &byte)| Some(Splice::new(at..at + 1, replacement(byte)?));
        bytes.iter().enumerate().filter_map(splice).collect()
    };
    let as_text = [
        vec![Splice::new(end.clone(), "\n")],
        vec![Splice::new(end.clone(), "\r\n")],
        vec![Splice::new(0..0, "\u{feff}")],
        convert(|byte| (byte == b'\n').then(|| "\r\n".into())),
        convert(|byte| (byte == b'\r').then(|| "\n".into())),
        convert(|byte| (byte == 0).then(|| " ".into())),
        convert(|byte| (!byte.is_ascii()).then(|| char::from(byte).into())),
    ];
    let mut cases = vec![Damage::new(Kind::Appended, vec![Splice::new(end, bytes)])];
    cases.extend(as_text.map(|splices| Damage::new(Kind::TextEditor, splices)));
    cases
}
