//! Reads RELOAD documents by the specification, and compares them node by node.

use std::ops::Range;

use savecheck_codec::Format;

use crate::cases::{Damage, Kind, Place, Splice};
use crate::judge::{Case, Original, assumed_spans};
use crate::tally::{Outcome, Verdict};

const TABLE_OFFSET: Range<usize> = 9..13;

#[derive(PartialEq)]
enum Value {
    Null,
    Int(i64),
    Float(i64),
    Bytes(Vec<u8>),
}

struct Node {
    name: usize,
    value: Value,
    children: usize,
    /// From its size to its count of children.
    span: Range<usize>,
    /// For a string, with its length.
    value_span: Range<usize>,
}

struct Name {
    text: Vec<u8>,
    /// With its length.
    span: Range<usize>,
}

struct Document {
    /// Parents first.
    nodes: Vec<Node>,
    names: Vec<Name>,
    name_count: Range<usize>,
}

impl Document {
    fn decode(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader { bytes, at: 0 };
        if reader.take(TABLE_OFFSET.start)? != b"RELD\x01\x0d\0\0\0" {
            return None;
        }
        let table = reader.int(4)? as usize;
        let mut nodes = Vec::new();
        reader.node(&mut nodes)?;

        reader.at = table;
        let count = reader.vli()?;
        let name_count = table..reader.at;
        // The file does not store name 0.
        let mut names = vec![Name {
            text: Vec::new(),
            span: 0..0,
        }];
        for _ in 0..count {
            let start = reader.at;
            let text = reader.string()?;
            let span = start..reader.at;
            names.push(Name { text, span });
        }
        let has_all_names = nodes.iter().all(|node| node.name < names.len());
        has_all_names.then_some(Self {
            nodes,
            names,
            name_count,
        })
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Reader<'_> {
    fn take(&mut self, count: usize) -> Option<&[u8]> {
        let taken = self.bytes.get(self.at..)?.get(..count)?;
        self.at += count;
        Some(taken)
    }

    fn int(&mut self, width: usize) -> Option<i64> {
        let mut wide = [0; 8];
        wide[8 - width..].copy_from_slice(self.take(width)?);
        Some(i64::from_le_bytes(wide) >> (64 - 8 * width))
    }

    /// Six bits and a sign, and then seven bits a byte. No field may be negative.
    fn vli(&mut self) -> Option<usize> {
        let mut byte = self.take(1)?[0];
        if byte & 0x40 != 0 {
            return None;
        }
        let mut value = usize::from(byte & 0x3f);
        let mut shift = 6;
        while byte & 0x80 != 0 {
            byte = self.take(1)?[0];
            value |= usize::from(byte & 0x7f).checked_shl(shift)?;
            shift += 7;
        }
        Some(value)
    }

    fn string(&mut self) -> Option<Vec<u8>> {
        let length = self.vli()?;
        self.take(length).map(Vec::from)
    }

    fn node(&mut self, nodes: &mut Vec<Node>) -> Option<()> {
        let start = self.at;
        let size = self.int(4)?;
        let name = self.vli()?;
        let code = self.take(1)?[0];
        let value_start = self.at;
        let value = match code {
            0 => Value::Null,
            1..=4 => Value::Int(self.int(1 << (code - 1))?),
            5 => Value::Float(self.int(8)?),
            6 => Value::Bytes(self.string()?),
            _ => return None,
        };
        let value_span = value_start..self.at;
        let children = self.vli()?;
        nodes.push(Node {
            name,
            value,
            children,
            span: start..self.at,
            value_span,
        });
        for _ in 0..children {
            self.node(nodes)?;
        }
        ((self.at - start - 4) as i64 == size).then_some(())
    }
}

pub(crate) struct TreeSave {
    format: &'static Format,
    bytes: Vec<u8>,
    document: Document,
    places: Vec<Place>,
}

impl TreeSave {
    pub(crate) fn new(format: &'static Format, bytes: Vec<u8>) -> Self {
        let document = Document::decode(&bytes).unwrap();
        let mut places = vec![Place::Other; bytes.len()];
        places[TABLE_OFFSET].fill(Place::TableOffset);
        places[document.name_count.clone()].fill(Place::NameCount);
        places[document.name_count.end..].fill(Place::NameTable);
        for node in &document.nodes {
            places[node.span.start..][..4].fill(Place::Size);
            places[node.value_span.end..node.span.end].fill(Place::ChildCount);
        }
        Self {
            format,
            bytes,
            document,
            places,
        }
    }
}

impl Original for TreeSave {
    fn format(&self) -> &'static Format {
        self.format
    }

    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn place(&self, at: usize) -> Place {
        self.places[at]
    }

    /// Each leaves the sizes and the table's offset as they were.
    fn edits_by_hand(&self) -> Vec<Damage> {
        let mut splices = Vec::new();
        for node in &self.document.nodes {
            let span = node.value_span.clone();
            match &node.value {
                Value::Int(_) => {
                    for new in [99_i64, -1] {
                        splices.push(Splice::new(span.clone(), &new.to_le_bytes()[..span.len()]));
                    }
                }
                Value::Bytes(text) => {
                    // A new text, with its length put right and without.
                    splices.push(Splice::new(span.clone(), "\x03Bob"));
                    splices.push(Splice::new(span.end - text.len()..span.end, "Bob"));
                }
                Value::Null | Value::Float(_) => {}
            }
        }
        let edit = |splice| Damage::new(Kind::Edit, vec![splice]);
        splices.into_iter().map(edit).collect()
    }

    fn compare(&self, case: &Case<'_>) -> Verdict {
        if case.result == self.bytes {
            return Ok(Outcome::Whole);
        }
        let original = &self.document;
        let result = Document::decode(case.result).ok_or("the result cannot be read")?;
        if case.result == case.damaged {
            return Ok(Outcome::Undetectable);
        }
        // Repair has no way to list a node that it has moved, so it must keep the tree's shape.
        let old_shape = original.nodes.iter().map(|node| node.children);
        if !old_shape.eq(result.nodes.iter().map(|node| node.children)) {
            return Err("nodes are added, lost or moved".into());
        }

        let assumed = assumed_spans(self.format, case);
        let mut outcome = Outcome::Whole;
        for (old, new) in original.nodes.iter().zip(&result.nodes) {
            let old_name = &original.names[old.name];
            if old.value == new.value && old_name.text == result.names[new.name].text {
                continue;
            }
            let at = old.span.start;
            if !case.damage.touches(&old.span) && !case.damage.touches(&old_name.span) {
                return Err(format!("the node at {at} differs, though untouched"));
            }
            if !assumed.contains(&new.span) {
                return Err(format!("the node at {at} differs, and is not assumed"));
            }
            outcome = Outcome::Accounted;
        }
        Ok(outcome)
    }
}
