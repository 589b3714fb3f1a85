//! The places at which a damaged document's nodes are not where their own bytes say.

/// What is wrong at one offset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum FlawKind {
    /// No node starts here, although its parent has not ended.
    Gap,
    /// Of the node that starts here, only the size and the name can be read.
    Damaged,
    /// The node that starts here has a wrong size or a wrong count of children.
    Misstated,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Flaw {
    pub(super) kind: FlawKind,
    start: u32,
    /// Where the node or the gap really ends.
    end: u32,
}

impl Flaw {
    pub(super) fn end(self) -> usize {
        self.end as usize
    }
}

/// The flaws of one document. A sound one has none, and its bytes alone lead to every node.
#[derive(Debug, Clone, Default)]
pub(super) struct Flaws(Vec<Flaw>);

impl Flaws {
    pub(super) fn add(&mut self, kind: FlawKind, start: usize, end: usize) {
        self.0.push(Flaw {
            kind,
            start: start as u32,
            end: end as u32,
        });
    }

    /// Makes them ready for [`at`](Self::at), once all have been added.
    pub(super) fn finish(&mut self) {
        self.0.sort_unstable_by_key(|flaw| flaw.start);
        self.0.shrink_to_fit();
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(super) fn at(&self, start: usize) -> Option<Flaw> {
        if self.is_empty() {
            return None;
        }
        self.search(start)
    }

    #[cold]
    fn search(&self, start: usize) -> Option<Flaw> {
        let found = self
            .0
            .binary_search_by_key(&start, |flaw| flaw.start as usize);
        found.ok().map(|index| self.0[index])
    }
}
