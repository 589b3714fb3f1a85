//! What is left of the name table.

use std::ops::Range;

use savecheck_codec::limits::MAX_NAMES;
use savecheck_codec::reload::loose::{
    LooseNode, ROOT_AT, is_table_at, name_at, number_at, table_offset,
};
use savecheck_codec::rsav::{SCHEMA, is_known_name};

/// How a save's table starts after its count: with the root's name.
const FIRST_NAME: &[u8] = b"\x04rsav";

/// The names that can be trusted.
#[derive(Default)]
pub(super) struct Table<'a> {
    /// Where it starts, and so where the nodes end.
    pub(super) start: usize,
    /// By index. Index 0 is the empty name, and the list may end before the last index.
    pub(super) names: Vec<Option<&'a [u8]>>,
    /// What a cut has left of a name: its index, its length, and its first bytes.
    pub(super) stub: Option<Stub<'a>>,
    /// The bytes that gave no name.
    pub(super) hole: Range<usize>,
    /// Whether it has all the names that it counts, and ends the file.
    pub(super) is_whole: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Stub<'a> {
    pub(super) index: usize,
    pub(super) len: usize,
    pub(super) start: &'a [u8],
}

impl<'a> Table<'a> {
    /// Reads the names before any damage, and those after it if they run to the end of the file.
    pub(super) fn read(bytes: &'a [u8]) -> Self {
        let start = find_start(bytes);
        let mut table = Self {
            start,
            names: vec![Some(b"")],
            ..Self::default()
        };
        let (count, mut at) = match number_at(bytes, start) {
            Some((count @ 1..=MAX_NAMES, first)) => (Some(count), first),
            _ => (None, start),
        };
        while table.names.len() <= count.unwrap_or(0)
            && let Some((name, end)) = name_at(bytes, at)
        {
            table.names.push(Some(name));
            at = end;
        }
        let has_its_count = count == Some(table.names.len() - 1);
        table.is_whole = has_its_count && at == bytes.len();
        if table.is_whole
            || has_its_count && table.names.iter().flatten().copied().all(is_known_name)
        {
            return table;
        }
        let at = table.drop_names_out_of_step(bytes).unwrap_or(at);
        table.hole = at..bytes.len();
        table.stub = stub_at(bytes, at, table.names.len());
        if table.stub.is_none() && bytes[at..].iter().any(|&byte| byte != 0) {
            table.distrust_last_names();
        }
        table
    }

    /// A wrong length can swallow whole names with their lengths, which are control bytes. Each name
    /// after that reads well, at a wrong index. Returns where the dropped names start.
    fn drop_names_out_of_step(&mut self, bytes: &[u8]) -> Option<usize> {
        let holds_a_length = |name: &[u8]| name.iter().any(u8::is_ascii_control);
        let mut names = self.names.iter();
        let first = names.position(|name| name.is_some_and(holds_a_length))?;
        let start = place_of(self.names[first]?, bytes).start;
        self.names.truncate(first);
        Some(start)
    }

    /// A name that damage has shifted can pass for others, until the reading breaks down.
    fn distrust_last_names(&mut self) {
        while let Some(Some(name)) = self.names.pop_if(|name| !name.is_some_and(is_known_name)) {
            self.hole.start -= name.len() + 1;
        }
    }

    /// Forgets each name that has some of these bytes.
    pub(super) fn distrust(&mut self, bytes: &[u8], doubtful: &Range<usize>) {
        for stored in self.names.iter_mut().skip(1) {
            let Some(name) = *stored else { continue };
            let place = place_of(name, bytes);
            if place.start < doubtful.end && doubtful.start < place.end {
                *stored = None;
                self.hole = doubtful.clone();
                self.is_whole = false;
            }
        }
    }

    /// Takes the names that end the file, given the highest index that a node has.
    ///
    /// That is the last name's only if no node is lost, which the caller must know.
    pub(super) fn add_last_names(&mut self, bytes: &'a [u8], highest: usize) {
        let mut end = bytes.len();
        let mut last = Vec::new();
        while self.names.len() + last.len() <= highest
            && let Some(name) = known_name_before(&bytes[self.hole.start..end])
        {
            end -= name.len() + 1;
            last.push(Some(name));
        }
        // What a cut leaves of a name can be the end of a shorter one.
        if last.is_empty() || self.stub.is_some() {
            return;
        }
        self.names.resize(highest + 1 - last.len(), None);
        self.names.extend(last.into_iter().rev());
        self.hole.end = end;
    }

    /// The count of names, if that can be read.
    pub(super) fn count(&self, bytes: &[u8]) -> Option<usize> {
        let (count, first) = number_at(bytes, self.start)?;
        (count <= MAX_NAMES && bytes[first..].starts_with(FIRST_NAME)).then_some(count)
    }
}

/// A stored name is a part of the file. This gives its bytes and the one before, which is its length.
fn place_of(name: &[u8], bytes: &[u8]) -> Range<usize> {
    let start = name.as_ptr().addr() - bytes.as_ptr().addr();
    start - 1..start + name.len()
}

/// Where the header or the root's size puts the table, unless it is plainly elsewhere.
fn find_start(bytes: &[u8]) -> usize {
    let root_end = LooseNode::at(bytes, ROOT_AT).map(|root| root.end);
    let mut stated = [table_offset(bytes), root_end].into_iter().flatten();
    let starts_here = |&at: &usize| {
        let first = number_at(bytes, at).map(|(_, first)| first);
        // The count takes one byte or two, and the nodes before it end with a 0.
        first.is_some_and(|first| bytes[first..].starts_with(FIRST_NAME))
            && bytes[..at].ends_with(&[0])
    };
    if let Some(start) = stated.clone().find(starts_here) {
        return start;
    }
    let first_name = memchr::memmem::rfind(bytes, FIRST_NAME);
    let mut before = first_name
        .into_iter()
        .flat_map(|at| [1, 2].map(|back| at.saturating_sub(back)));
    before
        .find(starts_here)
        // The root may have another name.
        .or_else(|| stated.clone().find(|&at| is_table_at(bytes, at)))
        .or_else(|| stated.next())
        .unwrap_or(usize::MAX)
        .clamp(ROOT_AT.min(bytes.len()), bytes.len())
}

fn stub_at(bytes: &[u8], at: usize, index: usize) -> Option<Stub<'_>> {
    let (len @ 1.., first) = number_at(bytes, at)? else {
        return None;
    };
    let rest = &bytes[first..];
    let zeros = rest.iter().rev().take_while(|&&byte| byte == 0).count();
    let start = &rest[..rest.len() - zeros];
    let stub = Stub { index, len, start };
    known_names().any(|name| stub.fits(name)).then_some(stub)
}

impl Stub<'_> {
    pub(super) fn fits(self, name: &[u8]) -> bool {
        self.start.len() < self.len && name.len() == self.len && name.starts_with(self.start)
    }
}

fn known_names() -> impl Iterator<Item = &'static [u8]> {
    let rows = SCHEMA.places().map(|place| place.row().name());
    rows.chain([SCHEMA.root_name]).map(str::as_bytes)
}

/// The name of the schema that `bytes` end with, after its length.
fn known_name_before(bytes: &[u8]) -> Option<&'static [u8]> {
    known_names().find(|name| {
        let before = bytes.strip_suffix(*name).and_then(<[u8]>::last);
        !name.is_empty() && before == Some(&(name.len() as u8))
    })
}
