//! Finds the one byte that was inserted, lost or changed, by trying each mend near the damage.

use std::ops::Range;

use super::loose::{Break, LooseNode, first_break, name_at, number_at, table_offset};

/// How many bytes are tried at each end of the node before the break, and after the break. That is
/// more than any node but a string has.
const NEAR: usize = 24;

/// How many names before a break in the table are tried. A shifted name can pass for several.
const NAMES_NEAR: usize = 3;

/// A mend is first tried on so many bytes from the damage on, which is cheap.
const PREVIEW: usize = 4096;

/// How many bytes may be checked in all, beyond a few times the file. That is a thousand mends of a
/// real save.
const BUDGET: usize = 32 << 20;

/// What happened to the byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Inserted,
    Lost,
    Changed,
}

/// One byte of damage.
pub(super) struct Slip {
    pub(super) kind: Kind,
    /// The places at which a mend makes the file sound. The damage is at one of them.
    pub(super) places: Range<usize>,
    /// The file after the first of those mends.
    pub(super) mended: Vec<u8>,
    /// The bytes of that file in which the others differ from it. With none, it is the original.
    pub(super) doubtful: Range<usize>,
}

/// How many oddities a file with a sound container has. The fewer, the likelier it is the original.
pub(crate) type Judge = fn(&[u8]) -> usize;

/// The slip that explains why a strict reading stops, if there is one.
pub(super) fn find(bytes: &[u8], stop: &Break, judge: Judge) -> Option<Slip> {
    let mut search = Search {
        bytes,
        stop,
        judge,
        budget: BUDGET + 4 * bytes.len(),
        best: None,
    };
    for kind in [Kind::Inserted, Kind::Lost, Kind::Changed] {
        for at in places_near(bytes, stop) {
            search.try_place(kind, at)?;
        }
        // Each kind gives a file of another length, and the header's offset fits only one.
        if search.best.is_some() && !stop.is_in_table {
            break;
        }
    }
    let (_, mut slip) = search.best?;
    if let Some(string) = string_with(&slip, stop) {
        slip.doubtful = spanning(&slip.doubtful, string);
    }
    Some(slip)
}

/// The least range that has both. The first may be empty.
fn spanning(first: &Range<usize>, second: Range<usize>) -> Range<usize> {
    if first.is_empty() {
        return second;
    }
    first.start.min(second.start)..first.end.max(second.end)
}

/// Where two files differ; `None` if nowhere.
fn difference(a: &[u8], b: &[u8]) -> Option<Range<usize>> {
    let differs = |at: &usize| a.get(*at) != b.get(*at);
    let mut offsets = (0..a.len().max(b.len())).filter(differs);
    let first = offsets.next()?;
    Some(first..offsets.next_back().unwrap_or(first) + 1)
}

fn places_near(bytes: &[u8], stop: &Break) -> impl Iterator<Item = usize> + use<> {
    let previous = stop.previous.clone();
    let before = if stop.is_in_table {
        start_of_names_near(bytes, stop.at)..previous.start
    } else {
        previous.start..previous.end.min(previous.start + NEAR)
    };
    let after = before.end.max(stop.at.saturating_sub(NEAR))..bytes.len().min(stop.at + NEAR);
    before.chain(after)
}

/// The start of the last few names before `end`, or that of the table if it has no more.
fn start_of_names_near(bytes: &[u8], end: usize) -> usize {
    let table = table_offset(bytes).unwrap_or(end);
    let mut starts = [table; NAMES_NEAR];
    let mut at = number_at(bytes, table).map_or(end, |(_, first)| first);
    while at < end {
        starts.rotate_left(1);
        starts[NAMES_NEAR - 1] = at;
        at = name_at(bytes, at).map_or(end, |(_, next)| next);
    }
    starts[0]
}

/// The string that has the slip. Any of its bytes mends it as well, and not all of them were tried.
fn string_with(slip: &Slip, stop: &Break) -> Option<Range<usize>> {
    let starts = [stop.previous.start, stop.at].into_iter();
    let nodes = starts.filter_map(|start| LooseNode::at(&slip.mended, start));
    let text_of =
        |node: LooseNode<'_>| Some(node.value_end - node.value.bytes()?.len()..node.value_end);
    let mut texts = nodes.filter_map(text_of).filter(|_| !stop.is_in_table);
    texts.find(|text| slip.places.start < text.end && text.start < slip.places.end)
}

struct Search<'a> {
    bytes: &'a [u8],
    stop: &'a Break,
    judge: Judge,
    /// How many more bytes may be checked.
    budget: usize,
    /// The mends that leave the fewest faults, and how many that is.
    best: Option<(usize, Slip)>,
}

impl Kind {
    /// `bytes` with this damage undone at `at`. A byte that has to be put in is 0.
    fn undo(self, bytes: &[u8], at: usize) -> Vec<u8> {
        let (before, after) = bytes.split_at(at);
        match self {
            Self::Inserted => [before, &after[1..]].concat(),
            Self::Lost => [before, &[0], after].concat(),
            Self::Changed => bytes.to_vec(),
        }
    }
}

impl Search<'_> {
    /// `None` if the budget has run out, so that a better mend may have been missed.
    fn try_place(&mut self, kind: Kind, at: usize) -> Option<()> {
        let start = self.stop.previous.start.min(at);
        let end = self.bytes.len().min(at + PREVIEW);
        if kind == Kind::Inserted {
            let preview = kind.undo(&self.bytes[start..end], at - start);
            if self.reads_on(&preview, start) {
                self.try_mend(kind, at, kind.undo(self.bytes, at))?;
            }
            return Some(());
        }
        let mut preview = kind.undo(&self.bytes[start..end], at - start);
        for byte in 0..=u8::MAX {
            // Once two bytes fit as well as any can, a third would tell nothing new.
            let best = self.best.as_ref();
            if best.is_some_and(|(faults, slip)| *faults == 0 && slip.doubtful.contains(&at)) {
                break;
            }
            preview[at - start] = byte;
            if self.may_be_in_table(byte) && self.reads_on(&preview, start) {
                let mut mended = kind.undo(self.bytes, at);
                mended[at] = byte;
                self.try_mend(kind, at, mended)?;
            }
        }
        Some(())
    }

    /// A name is short and printable, and the table's count of names is mended in another way.
    fn may_be_in_table(&self, byte: u8) -> bool {
        !self.stop.is_in_table || byte.is_ascii() && byte != 0
    }

    /// Whether the bytes from `start` on, as a mend has left them, can be read past the break.
    fn reads_on(&self, preview: &[u8], start: usize) -> bool {
        const ENOUGH: usize = 5;
        let table = table_offset(self.bytes).unwrap_or(usize::MAX);
        let mut at = 0;
        for _ in 0..ENOUGH {
            // The header and the count of names have no form of their own to go by.
            let is_unknown = start == 0 || start + at == table;
            if is_unknown || at == preview.len() || at > PREVIEW / 2 {
                return true;
            }
            let next = if start + at > table {
                name_at(preview, at).map(|(_, end)| end)
            } else {
                let node = LooseNode::at(preview, at);
                let node = node.filter(|node| start + node.end <= table);
                node.map(|node| node.children_at)
            };
            let Some(next) = next else { return false };
            at = next;
        }
        true
    }

    fn try_mend(&mut self, kind: Kind, at: usize, mended: Vec<u8>) -> Option<()> {
        // To copy the file is far cheaper than to read it.
        let stop = first_break(&mended);
        let read = stop.as_ref().map_or(mended.len(), |stop| stop.at);
        self.budget = self.budget.checked_sub(read + mended.len() / 64)?;
        if stop.is_some() {
            return Some(());
        }
        let faults = (self.judge)(&mended);
        match &mut self.best {
            Some((fewest, _)) if faults > *fewest => {}
            Some((fewest, slip)) if faults == *fewest => {
                if let Some(difference) = difference(&slip.mended, &mended) {
                    slip.doubtful = spanning(&slip.doubtful, difference);
                }
                slip.places = spanning(&slip.places, at..at + 1);
            }
            _ => {
                let slip = Slip {
                    kind,
                    places: at..at + 1,
                    mended,
                    doubtful: 0..0,
                };
                self.best = Some((faults, slip));
            }
        }
        Some(())
    }
}
