//! Finds the nodes that damage has left whole, in one pass that steps over each hole.

use std::ops::Range;

use savecheck_codec::Value;
use savecheck_codec::limits::MAX_DEPTH;
use savecheck_codec::reload::loose::{LooseNode, ROOT_AT};

/// After so many holes the rest of a file counts as one more, which keeps the time linear.
const MOST_HOLES: usize = 32;

/// So many nodes in a row, each where the one before says, are no chance.
const NODES_IN_STEP: usize = 3;

/// So many zeros are the hole itself, which then starts no earlier than they do.
const TELLING_ZEROS: usize = 16;

/// What is left of a file's nodes, parents first. The first piece is the root.
pub(super) struct Remains<'a> {
    bytes: &'a [u8],
    pieces: Vec<Piece>,
    /// The bytes that gave no node.
    pub(super) holes: Vec<Range<usize>>,
}

/// A piece's place in [`Remains`].
pub(super) type PieceId = usize;

#[derive(Clone, Copy)]
struct Piece {
    at: u32,
    /// The first piece that is not inside it.
    after: u32,
    standing: Standing,
}

/// How a piece stands to the one that it is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Child,
    /// It follows a hole, which may have held some of its ancestors.
    Adrift,
    /// It is no node, but stands for any number that are lost.
    Gap,
}

impl<'a> Remains<'a> {
    pub(super) const ROOT: PieceId = 0;

    /// Scans the nodes, which end at `end` at the latest. A node with `doubtful` bytes is a hole.
    pub(super) fn scan(bytes: &'a [u8], end: usize, doubtful: Range<usize>) -> Self {
        let mut scanner = Scanner {
            remains: Self {
                bytes: &bytes[..end],
                pieces: Vec::new(),
                holes: Vec::new(),
            },
            doubtful,
            has_a_table: end < bytes.len(),
            open: Vec::new(),
            searches: 0,
            steps_left: end,
            at: ROOT_AT.min(end),
        };
        scanner.run();
        if bytes[end..].starts_with(&[0, 0]) {
            scanner.doubt_last_node();
        }
        scanner.remains
    }

    /// The node of a piece. A gap has none, and nor has a root whose own bytes are lost.
    pub(super) fn node(&self, id: PieceId) -> Option<LooseNode<'a>> {
        let piece = self.pieces[id];
        LooseNode::at(self.bytes, piece.at as usize).filter(|_| piece.standing != Standing::Gap)
    }

    /// Whether the root has one child, as that of a save of only globals has.
    pub(super) fn has_one_section(&self) -> bool {
        self.node(Self::ROOT).is_some_and(|root| root.children <= 1)
    }

    pub(super) fn standing(&self, id: PieceId) -> Standing {
        self.pieces[id].standing
    }

    /// The bytes of a piece's node with all that is in it, as its size gives them.
    pub(super) fn extent(&self, id: PieceId) -> Range<usize> {
        let start = self.pieces[id].at as usize;
        start..self.node(id).map_or(start, |node| node.end)
    }

    pub(super) fn children(&self, id: PieceId) -> impl Iterator<Item = PieceId> + use<'_> {
        let inside = self.with_descendants(id);
        let next = |&child: &PieceId| Some(self.pieces.get(child)?.after as usize);
        std::iter::successors(Some(id + 1), next).take_while(move |&child| child < inside.end)
    }

    pub(super) fn with_descendants(&self, id: PieceId) -> Range<PieceId> {
        id..self.pieces[id].after as usize
    }
}

/// A node whose children are being read.
struct Open {
    piece: PieceId,
    end: usize,
    /// How many children are still to come; `None` once a hole has hidden some.
    awaited: Option<usize>,
}

struct Scanner<'a> {
    remains: Remains<'a>,
    doubtful: Range<usize>,
    /// Whether anything follows the nodes. If so, no cut has taken any of them.
    has_a_table: bool,
    open: Vec<Open>,
    /// How many holes were stepped over. Those that touch are one in the list of holes.
    searches: usize,
    /// How many more children the searches may look at, which keeps the time linear.
    steps_left: usize,
    at: usize,
}

impl Scanner<'_> {
    fn run(&mut self) {
        let end = self.remains.bytes.len();
        let root = LooseNode::at(self.remains.bytes, self.at);
        let standing = root.map_or(Standing::Gap, |_| Standing::Child);
        let root_end = root.map_or(end, |root| root.end);
        let piece = self.push(standing);
        // Bytes may have been inserted or lost, so the root's size is not relied on.
        self.open.push(Open {
            piece,
            end: usize::MAX,
            awaited: root.map(|root| root.children),
        });
        match root {
            Some(root) => self.at = root.children_at,
            None => self.step_over_hole(),
        }
        while let Some(parent) = self.open.last() {
            let is_root = self.open.len() == 1;
            // A root whose count runs out before its size does may have lost that count.
            let is_counted_out = parent.awaited == Some(0) && self.at >= root_end;
            if is_root && (is_counted_out || self.at >= end) || self.at == parent.end {
                self.close();
            } else if self.take_node().is_none() {
                self.step_over_hole();
            }
        }
    }

    fn push(&mut self, standing: Standing) -> PieceId {
        let id = self.remains.pieces.len();
        self.remains.pieces.push(Piece {
            at: self.at as u32,
            after: id as u32 + 1,
            standing,
        });
        id
    }

    fn close(&mut self) {
        let Some(closed) = self.open.pop() else {
            return;
        };
        let is_short = closed
            .awaited
            .map_or(self.at != closed.end, |more| more > 0);
        // A root that has had a hole has its gap where that was.
        let is_root_past_a_hole = self.open.is_empty() && closed.awaited.is_none();
        if is_short && !is_root_past_a_hole {
            self.push(Standing::Gap);
        }
        self.remains.pieces[closed.piece].after = self.remains.pieces.len() as u32;
    }

    /// Takes the node that is next, unless it is unreadable or does not fit in its parent.
    fn take_node(&mut self) -> Option<()> {
        let depth = self.open.len();
        let parent = self.open.last_mut()?;
        let node = LooseNode::at(self.remains.bytes, self.at)?;
        if node.end > parent.end || depth == MAX_DEPTH {
            return None;
        }
        let standing = match &mut parent.awaited {
            Some(awaited) => {
                *awaited = awaited.checked_sub(1)?;
                Standing::Child
            }
            None => Standing::Adrift,
        };
        if self.at < self.doubtful.end && self.doubtful.start < node.children_at {
            // With its name or its key in doubt, nothing that is in it has a place.
            self.push(Standing::Gap);
            self.note_hole(self.at..node.end);
            self.at = node.end;
            return Some(());
        }
        let piece = self.push(standing);
        self.at = node.children_at;
        if node.children > 0 {
            self.open.push(Open {
                piece,
                end: node.end,
                awaited: Some(node.children),
            });
        }
        Some(())
    }

    fn note_hole(&mut self, hole: Range<usize>) {
        match self.remains.holes.last_mut() {
            Some(last) if last.end >= hole.start => *last = last.start.min(hole.start)..hole.end,
            _ if hole.is_empty() => {}
            _ => self.remains.holes.push(hole),
        }
    }

    fn step_over_hole(&mut self) {
        let end = self.remains.bytes.len();
        let found_at = self.at;
        let start = self.retract();
        self.searches += 1;
        let is_hopeless = self.searches > MOST_HOLES;
        let mut offsets = (found_at + 1..end).take_while(|_| !is_hopeless);
        let starts_nodes = |&at: &usize| self.is_in_step(at) && self.is_filled_by_its_children(at);
        self.at = offsets.find(starts_nodes).unwrap_or(end);
        self.note_hole(start..self.at);

        let kept = self.ancestors_that_go_on();
        while self.open.len() > kept {
            self.close();
        }
        let is_at_the_end = self.at == end;
        if let Some(parent) = self.open.last_mut()
            && !(is_at_the_end && parent.awaited == Some(0))
        {
            parent.awaited = None;
            self.push(Standing::Gap);
        }
    }

    /// Takes back the last nodes that the damage may have reached, and returns where they start.
    fn retract(&mut self) -> usize {
        let mut start = self.at;
        let last = self.remains.pieces.len() - 1;
        let is_a_leaf = self.open.last().is_some_and(|open| open.piece != last);
        if is_a_leaf && self.may_be_damaged(last) {
            self.remains.pieces[last].standing = Standing::Gap;
            start = self.remains.pieces[last].at as usize;
        }
        // Only a first child confirms that its parent's own bytes were read as they were written.
        while self.open.len() > 1
            && let Some(open) = self.open.pop_if(|open| is_empty(&self.remains, open))
        {
            self.remains.pieces.truncate(open.piece + 1);
            self.remains.pieces[open.piece].standing = Standing::Gap;
            start = self.remains.pieces[open.piece].at as usize;
        }
        start
    }

    /// Damage that starts in a node's value may show only in the node after it.
    fn may_be_damaged(&self, leaf: PieceId) -> bool {
        let Some(node) = self.remains.node(leaf).filter(|node| node.end == self.at) else {
            return false;
        };
        let (before, rest) = self.remains.bytes.split_at(self.at);
        if !self.has_a_table && is_cut(rest) {
            return false;
        }
        let zeros_ahead = rest.iter().take_while(|&&byte| byte == 0).count();
        if zeros_ahead < TELLING_ZEROS.min(rest.len()) {
            // Zeros that start inside the next node have left this one alone.
            let ahead = rest.windows(TELLING_ZEROS).take(TELLING_ZEROS);
            return !ahead.into_iter().any(|window| window == [0; TELLING_ZEROS]);
        }
        may_be_zeroed(&node, before)
    }

    /// Zeros over the start of the name table may begin in the last node, and leave it readable.
    fn doubt_last_node(&mut self) {
        let bytes = self.remains.bytes;
        let mut pieces = (Remains::ROOT + 1..self.remains.pieces.len()).rev();
        let last = pieces.find_map(|piece| Some((piece, self.remains.node(piece)?)));
        if let Some((piece, node)) = last
            && node.children_at == bytes.len()
            && may_be_zeroed(&node, bytes)
        {
            self.note_hole(self.remains.extent(piece));
            self.remains.pieces[piece].standing = Standing::Gap;
        }
    }

    /// Whether nodes start here that follow one another.
    fn is_in_step(&self, mut at: usize) -> bool {
        let bytes = self.remains.bytes;
        for _ in 0..NODES_IN_STEP {
            match LooseNode::at(bytes, at) {
                Some(node) if node.children_at == bytes.len() => return true,
                Some(node) => at = node.children_at,
                None => return false,
            }
        }
        true
    }

    /// The last bytes of a node can pass for a parent of the nodes that follow, whose size then
    /// hides them. Those do not end where it does.
    fn is_filled_by_its_children(&mut self, at: usize) -> bool {
        let bytes = self.remains.bytes;
        let Some(node) = LooseNode::at(bytes, at) else {
            return false;
        };
        let mut next = node.children_at;
        for _ in 0..node.children {
            let Some(steps_left) = self.steps_left.checked_sub(1) else {
                return true;
            };
            self.steps_left = steps_left;
            match LooseNode::at(bytes, next) {
                Some(child) if child.end <= node.end => next = child.end,
                Some(_) => return false,
                None if self.has_a_table => return false,
                // A cut may have taken the others.
                None => return node.end > bytes.len() && is_cut(&bytes[next.min(bytes.len())..]),
            }
        }
        next == node.end
    }

    /// How many of the open nodes the nodes after a hole are still inside. That takes nodes that
    /// run to just where one ends, or else bytes were inserted or lost and it may be another.
    fn ancestors_that_go_on(&self) -> usize {
        let mut at = self.at;
        for (depth, open) in self.open.iter().enumerate().skip(1).rev() {
            while at < open.end
                && let Some(node) = LooseNode::at(self.remains.bytes, at)
            {
                at = node.end;
            }
            if at == open.end && self.at < open.end {
                return depth + 1;
            }
        }
        1
    }
}

/// Whether the zeros that end `bytes`, where a leaf ends, reach into its name or its value.
fn may_be_zeroed(leaf: &LooseNode<'_>, bytes: &[u8]) -> bool {
    let zeros = bytes.iter().rev().take_while(|&&byte| byte == 0).count();
    match leaf.value {
        Value::Null => leaf.name == 0,
        _ => bytes.len() - zeros < leaf.value_end,
    }
}

fn is_empty(remains: &Remains<'_>, open: &Open) -> bool {
    let mut inside = remains.pieces[open.piece + 1..].iter();
    inside.all(|piece| piece.standing == Standing::Gap)
}

/// Whether the rest of a file is nothing, or only the start of a node.
fn is_cut(rest: &[u8]) -> bool {
    /// No node's own bytes are more than this, apart from those of a string.
    const LONGEST_HEAD: usize = 20;
    let Some(size) = rest.first_chunk().copied().map(u32::from_le_bytes) else {
        return rest.iter().any(|&byte| byte != 0) || rest.is_empty();
    };
    let runs_past_the_end = size as usize > rest.len() - size_of::<u32>();
    runs_past_the_end && (rest.len() < LONGEST_HEAD || size < 1 << 16)
}
