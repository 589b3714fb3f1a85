//! What the bytes within one field are for.

/// A run of a field's bytes with one purpose.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Segment {
    /// What the bytes are for.
    pub kind: SegmentKind,
    /// How many there are; never 0.
    pub len: usize,
}

/// What a segment's bytes are for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SegmentKind {
    /// The size of a node, with its descendants.
    Size,
    /// The index of a node's name in the name table.
    Name,
    /// The code of a node's type.
    Type,
    /// A node's value, with its length if it is a string.
    Value,
    /// How many children a node has.
    Children,
    /// The length of a TAG entry, with the space after it.
    Length,
    /// The key of a TAG entry, with its NUL.
    Key,
    /// The string of a TAG entry, with its NUL.
    String,
    /// The integer of a TAG entry.
    Integer,
}

impl SegmentKind {
    /// One word for it, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Size => "size",
            Self::Name => "name",
            Self::Type => "type",
            Self::Value => "value",
            Self::Children => "children",
            Self::Length => "length",
            Self::Key => "key",
            Self::String => "string",
            Self::Integer => "integer",
        }
    }
}

/// The segments that end at these offsets, of which the first starts at 0. Empty ones are left out.
pub(crate) fn ending_at(ends: &[(SegmentKind, usize)]) -> Vec<Segment> {
    let mut segments = Vec::with_capacity(ends.len());
    let mut start = 0;
    for &(kind, end) in ends {
        if end > start {
            let len = end - start;
            segments.push(Segment { kind, len });
            start = end;
        }
    }
    segments
}
