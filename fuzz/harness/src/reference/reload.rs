//! RELOAD, by the book.

use std::collections::HashMap;

use super::node::{Node, Value};

const HEADER_LEN: usize = 13;
const MOST_NAMES: usize = 32_767;
const LONGEST_NAME: usize = 255;
const DEEPEST: usize = 2048;

/// A file that has no error.
#[derive(Debug, Clone)]
pub struct Document {
    /// The tree.
    pub root: Node,
    /// Where each node is, parents first.
    pub offsets: Vec<Offsets>,
    /// The name table, without the empty name that is not stored.
    pub names: Vec<Vec<u8>>,
    /// Where the root ends.
    pub nodes_end: usize,
    /// Where the name table starts.
    pub table: usize,
    /// Where it ends.
    pub table_end: usize,
    /// The offset of each number that takes more bytes than it needs.
    pub padded: Vec<usize>,
}

/// Where the parts of one node start.
#[derive(Debug, Clone, Copy)]
#[expect(missing_docs, reason = "the specification names them")]
pub struct Offsets {
    pub size: usize,
    pub kind: usize,
    pub count: usize,
    /// The first child, or whatever follows a node that has none.
    pub children: usize,
}

/// The tree of a file that has no error.
pub fn decode(file: &[u8]) -> Option<Node> {
    Some(read(file)?.root)
}

/// As [`decode`], with the file's layout.
pub fn read(file: &[u8]) -> Option<Document> {
    let mut reader = Reader {
        file,
        at: 0,
        offsets: Vec::new(),
        padded: Vec::new(),
    };
    if reader.take(5)? != b"RELD\x01" || reader.int(4)? != HEADER_LEN as i64 {
        return None;
    }
    let table = usize::try_from(reader.int(4)?).ok()?;
    reader.at = table;
    let names = reader.names()?;
    let table_end = reader.at;

    reader.at = HEADER_LEN;
    let root = reader.node(&names, 1)?;
    (reader.at <= table).then_some(Document {
        root,
        offsets: reader.offsets,
        names,
        nodes_end: reader.at,
        table,
        table_end,
        padded: reader.padded,
    })
}

struct Reader<'a> {
    file: &'a [u8],
    at: usize,
    offsets: Vec<Offsets>,
    padded: Vec<usize>,
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let bytes = self.file.get(self.at..)?.get(..count)?;
        self.at += count;
        Some(bytes)
    }

    fn int(&mut self, width: usize) -> Option<i64> {
        let bytes = self.take(width)?;
        let mut value = if bytes[width - 1] >= 0x80 { -1 } else { 0 };
        for &byte in bytes.iter().rev() {
            value = value << 8 | i64::from(byte);
        }
        Some(value)
    }

    /// Every VLI in a file is a count, a length or an index, so a negative one is an error.
    fn vli(&mut self) -> Option<usize> {
        let start = self.at;
        let mut byte = self.take(1)?[0];
        let is_negative = byte & 0x40 != 0;
        let mut value = u128::from(byte & 0x3f);
        for shift in (6..=62).step_by(7) {
            if byte & 0x80 != 0 {
                byte = self.take(1)?[0];
                value += u128::from(byte & 0x7f) << shift;
            }
        }
        if is_negative || byte & 0x80 != 0 {
            return None;
        }
        if byte == 0 && self.at > start + 1 {
            self.padded.push(start);
        }
        usize::try_from(value).ok()
    }

    fn string(&mut self) -> Option<Vec<u8>> {
        let length = self.vli()?;
        Some(self.take(length)?.to_vec())
    }

    fn names(&mut self) -> Option<Vec<Vec<u8>>> {
        let mut names = Vec::new();
        for _ in 0..self.vli().filter(|&count| count <= MOST_NAMES)? {
            let name = self.string()?;
            if name.len() > LONGEST_NAME || name.contains(&0) {
                return None;
            }
            names.push(name);
        }
        Some(names)
    }

    fn value(&mut self) -> Option<Value> {
        let start = self.at;
        Some(match self.take(1)?[0] {
            0 => Value::Null,
            code @ 1..=4 => {
                let int = self.int(1 << (code - 1))?;
                if code > narrowest_type(int) {
                    self.padded.push(start);
                }
                Value::Int(int)
            }
            5 => Value::Float(self.int(8)? as u64),
            6 => Value::Bytes(self.string()?),
            _ => return None,
        })
    }

    fn node(&mut self, names: &[Vec<u8>], depth: usize) -> Option<Node> {
        let start = self.at;
        let size = self.int(4).filter(|_| depth <= DEEPEST)?;
        let name: &[u8] = match self.vli()? {
            0 => b"",
            index => names.get(index - 1)?,
        };
        let kind = self.at;
        let mut node = Node::new(name, self.value()?);
        let count = self.at;
        let children = self.vli()?;
        self.offsets.push(Offsets {
            size: start,
            kind,
            count,
            children: self.at,
        });
        for _ in 0..children {
            node.children.push(self.node(names, depth + 1)?);
        }
        ((self.at - start - 4) as i64 == size).then_some(node)
    }
}

fn narrowest_type(int: i64) -> u8 {
    match int {
        -0x80..=0x7f => 1,
        -0x8000..=0x7fff => 2,
        -0x8000_0000..=0x7fff_ffff => 3,
        _ => 4,
    }
}

/// The file that the engine would write: shortest numbers, and names in the order of first use.
pub fn encode(root: &Node) -> Vec<u8> {
    encode_with_names(root, &[])
}

/// As [`encode`], with a name table that starts with these names, used or not.
pub fn encode_with_names(root: &Node, names: &[Vec<u8>]) -> Vec<u8> {
    write(root, names, false)
}

/// As [`encode`], but that each count, length and index takes a byte more than it needs.
pub fn encode_padded(root: &Node) -> Vec<u8> {
    write(root, &[], true)
}

fn write(root: &Node, names: &[Vec<u8>], pads: bool) -> Vec<u8> {
    let mut writer = Writer {
        file: b"RELD\x01\x0d\0\0\0\0\0\0\0".to_vec(),
        names: Vec::new(),
        indices: HashMap::from([(&b""[..], 0)]),
        pads,
    };
    for name in names {
        writer.index_of(name);
    }
    writer.node(root);

    let table = writer.file.len() as u32;
    writer.file[9..HEADER_LEN].copy_from_slice(&table.to_le_bytes());
    writer.vli(writer.names.len());
    for name in writer.names.clone() {
        writer.string(name);
    }
    writer.file
}

/// The shortest VLI for a number that is not negative, even one that is too large for a file.
pub fn vli(value: u128) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut byte = (value & 0x3f) as u8;
    let mut rest = value >> 6;
    while rest != 0 {
        bytes.push(byte | 0x80);
        byte = (rest & 0x7f) as u8;
        rest >>= 7;
    }
    bytes.push(byte);
    bytes
}

struct Writer<'a> {
    file: Vec<u8>,
    names: Vec<&'a [u8]>,
    indices: HashMap<&'a [u8], usize>,
    pads: bool,
}

impl<'a> Writer<'a> {
    fn index_of(&mut self, name: &'a [u8]) -> usize {
        *self.indices.entry(name).or_insert_with(|| {
            self.names.push(name);
            self.names.len()
        })
    }

    fn vli(&mut self, value: usize) {
        self.file.extend(vli(value as u128));
        if self.pads
            && let Some(last) = self.file.last_mut()
        {
            *last |= 0x80;
            self.file.push(0);
        }
    }

    fn string(&mut self, bytes: &[u8]) {
        self.vli(bytes.len());
        self.file.extend(bytes);
    }

    fn node(&mut self, node: &'a Node) {
        let start = self.file.len();
        self.file.extend([0; 4]);
        let index = self.index_of(&node.name);
        self.vli(index);
        match &node.value {
            Value::Null => self.file.push(0),
            Value::Int(int) => {
                let code = narrowest_type(*int);
                self.file.push(code);
                self.file.extend(&int.to_le_bytes()[..1 << (code - 1)]);
            }
            Value::Float(bits) => {
                self.file.push(5);
                self.file.extend(bits.to_le_bytes());
            }
            Value::Bytes(bytes) => {
                self.file.push(6);
                self.string(bytes);
            }
        }
        self.vli(node.children.len());
        for child in &node.children {
            self.node(child);
        }
        let size = (self.file.len() - start - 4) as u32;
        self.file[start..start + 4].copy_from_slice(&size.to_le_bytes());
    }
}
