//! Finds the one byte that was inserted, lost or changed, by trying each mend near the damage.

use std::ops::Range;

use super::head::{SIZE_LEN, SMALLEST_NODE};
use super::loose::{
    Break, LooseNode, ROOT_AT, first_break, has_table_shifted_by, name_at, number_at, table_offset,
};

/// How many bytes are tried at each end of the node before the break, and after the break. That is
/// more than any node but a string has.
const NEAR: usize = 24;

/// How many names before a break in the table are tried. A shifted name can pass for several.
const NAMES_NEAR: usize = 3;

/// A mend is first tried on so many bytes from the damage on, which is cheap.
const PREVIEW: usize = 4096;

/// So many nodes of a preview must be readable.
const NODES_PREVIEWED: usize = 5;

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

/// Decides between mends that the container alone would allow.
#[derive(Clone, Copy)]
pub(crate) struct Judge {
    /// How many oddities a file with a sound container has. The fewer, the likelier it is the
    /// original.
    pub(crate) oddities: fn(&[u8]) -> usize,
    /// Whether a mend may give this name. Nearly any damage to the table fits some other names.
    pub(crate) accepts_name: fn(&[u8]) -> bool,
}

/// The slip that explains why a strict reading stops, if there is one.
pub(super) fn find(bytes: &[u8], stop: &Break, judge: Judge) -> Option<Slip> {
    if stop.is_in_table && ends_in_a_name(&bytes[stop.at..]) {
        return None;
    }
    let start = if stop.is_in_table {
        start_of_names_near(bytes, stop.at)
    } else {
        stop.previous.start
    };
    let mut search = Search {
        bytes,
        stop,
        start,
        judge,
        budget: BUDGET + 4 * bytes.len(),
        best: None,
    };
    for kind in [Kind::Inserted, Kind::Lost, Kind::Changed] {
        // A slip among the nodes moves the whole table. One in the header misplaces it.
        let is_among_nodes = !stop.is_in_table && stop.at > ROOT_AT;
        if is_among_nodes && !has_table_shifted_by(bytes, kind.shift()) {
            continue;
        }
        search.start = start;
        // A longer string there would swallow the damaged child, and pass for a mend.
        let spares_parent =
            kind == Kind::Changed && is_among_nodes && is_filled_by_sizes(bytes, stop.parent.start);
        for at in places_near(bytes, stop, start) {
            if !(spares_parent && stop.parent.contains(&at)) {
                search.try_place(kind, at)?;
            }
        }
        if is_among_nodes && kind != Kind::Changed && stop.parent.start < start {
            search.start = stop.parent.start;
            for at in stop.parent.clone().take(NEAR) {
                search.try_place(kind, at)?;
            }
        }
    }
    let (_, mut slip) = search.best?;
    if let Some(string) = string_with(&slip, stop) {
        slip.doubtful = spanning(&slip.doubtful, string);
    }
    Some(slip)
}

/// Whether a node has children whose sizes lead just to its end, which vouches for its own bytes.
fn is_filled_by_sizes(bytes: &[u8], at: usize) -> bool {
    let Some(node) = LooseNode::at(bytes, at).filter(|node| node.children > 0) else {
        return false;
    };
    let end_of = |child: usize| {
        let size = u32::from_le_bytes(*bytes.get(child..)?.first_chunk()?);
        let len = SIZE_LEN.checked_add(size as usize)?;
        child.checked_add(len).filter(|_| len >= SMALLEST_NODE)
    };
    (0..node.children).try_fold(node.children_at, |child, _| end_of(child)) == Some(node.end)
}

/// Whether the rest of a table is what a cut leaves: nothing, or a length and too few letters.
fn ends_in_a_name(rest: &[u8]) -> bool {
    let Some((len, first)) = number_at(rest, 0) else {
        return rest.is_empty();
    };
    let letters = &rest[first..];
    letters.len() < len && !letters.iter().any(u8::is_ascii_control)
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

fn places_near(bytes: &[u8], stop: &Break, start: usize) -> impl Iterator<Item = usize> + use<> {
    let before = if stop.is_in_table {
        start..stop.at
    } else {
        start..stop.at.min(start + NEAR)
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
    let starts = [stop.parent.start, stop.previous.start, stop.at].into_iter();
    let nodes = starts.filter_map(|start| LooseNode::at(&slip.mended, start));
    let text_of =
        |node: LooseNode<'_>| Some(node.value_end - node.value.bytes()?.len()..node.value_end);
    let mut texts = nodes.filter_map(text_of).filter(|_| !stop.is_in_table);
    texts.find(|text| {
        let is_inside = slip.places.start < text.end && text.start < slip.places.end;
        // With its length lost, such a text is the same bytes as a shorter one with its length right.
        let first = slip.mended.get(text.start).copied().map(usize::from);
        let passes_for_an_edit =
            slip.places.end == text.start && first == text.len().checked_sub(1);
        is_inside || passes_for_an_edit
    })
}

/// For each of the first nodes of a preview: where its children start, their count, and its end.
fn outline(preview: &[u8]) -> [Option<[usize; 3]>; NODES_PREVIEWED] {
    let first = LooseNode::at(preview, 0);
    let mut nodes = std::iter::successors(first, |node| LooseNode::at(preview, node.children_at));
    std::array::from_fn(|_| {
        nodes
            .next()
            .map(|node| [node.children_at, node.children, node.end])
    })
}

struct Search<'a> {
    bytes: &'a [u8],
    stop: &'a Break,
    /// Where the first node or name starts that may have the damage.
    start: usize,
    judge: Judge,
    /// How many more bytes may be checked.
    budget: usize,
    /// The mends that leave the fewest faults, and how many that is.
    best: Option<(usize, Slip)>,
}

impl Kind {
    /// How far this damage moves the bytes that follow it.
    fn shift(self) -> isize {
        match self {
            Self::Inserted => 1,
            Self::Lost => -1,
            Self::Changed => 0,
        }
    }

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
        let end = self.bytes.len().min(at + PREVIEW);
        let start = self.start;
        let near = &self.bytes[start..end];
        let mut preview = kind.undo(near, at - start);
        if kind == Kind::Inserted {
            if self.is_promising(kind, &preview, start, at) {
                self.try_mend(kind, at, kind.undo(self.bytes, at))?;
            }
            return Some(());
        }
        // A change that leaves each node where it was cannot make the reading go on.
        let is_change_of_node = kind == Kind::Changed && !self.stop.is_in_table && start > 0;
        let outline_before = is_change_of_node.then(|| outline(near));
        for byte in 0..=u8::MAX {
            // Once two bytes fit as well as any can, a third would tell nothing new.
            let best = self.best.as_ref();
            if best.is_some_and(|(faults, slip)| *faults == 0 && slip.doubtful.contains(&at)) {
                break;
            }
            preview[at - start] = byte;
            if self.is_promising(kind, &preview, start, at)
                && outline_before.is_none_or(|before| before != outline(&preview))
            {
                let mut mended = kind.undo(self.bytes, at);
                mended[at] = byte;
                self.try_mend(kind, at, mended)?;
            }
        }
        Some(())
    }

    /// Whether a mend at `at` is worth a full reading. `preview` is the file from `start` on, as
    /// the mend has left it.
    fn is_promising(&self, kind: Kind, preview: &[u8], start: usize, at: usize) -> bool {
        if !self.stop.is_in_table {
            return self.reads_on(preview, start);
        }
        let mut next = 0;
        if table_offset(self.bytes) == Some(start) {
            let Some((_, after_count)) = number_at(preview, 0) else {
                return false;
            };
            next = after_count;
        }
        let accepts_name = self.judge.accepts_name;
        while let Some((name, end)) = name_at(preview, next) {
            if start + end > at {
                return accepts_name(name);
            }
            // A letter more or less in a name shows just after it, and can be mended there too.
            if start + end == at && kind != Kind::Changed && !accepts_name(name) {
                return false;
            }
            next = end;
        }
        false
    }

    /// Whether the nodes of a preview can be read past the break.
    fn reads_on(&self, preview: &[u8], start: usize) -> bool {
        let table = table_offset(self.bytes).unwrap_or(usize::MAX);
        let mut at = 0;
        for _ in 0..NODES_PREVIEWED {
            // The header and the table are left to the full reading.
            if start == 0 || start + at == table || at > PREVIEW / 2 {
                return true;
            }
            match LooseNode::at(preview, at) {
                Some(node) if start + node.end <= table => at = node.children_at,
                _ => return false,
            }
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
        let faults = (self.judge.oddities)(&mended);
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
