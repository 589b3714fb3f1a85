//! RELOAD, by the book.

/// A node's value. A float is kept as its bits.
#[derive(Debug, Clone, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Value {
    Null,
    Int(i64),
    Float(u64),
    Bytes(Vec<u8>),
}

/// A node's name, value and number of children.
pub type Node = (Vec<u8>, Value, usize);

/// The nodes, parents first, of a file that has no error.
pub fn decode(file: &[u8]) -> Option<Vec<Node>> {
    let mut reader = Reader { file, at: 0 };
    if reader.take(5)? != b"RELD\x01" || reader.int(4)? != 13 {
        return None;
    }
    let table = usize::try_from(reader.int(4)?).ok()?;
    let names = Reader { file, at: table }.names()?;
    let mut nodes = Vec::new();
    reader.node(&names, 1, &mut nodes)?;
    (reader.at <= table).then_some(nodes)
}

struct Reader<'a> {
    file: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let bytes = self.file.get(self.at..)?.get(..count)?;
        self.at += count;
        Some(bytes)
    }

    fn int(&mut self, width: usize) -> Option<i64> {
        let bytes = self.take(width)?;
        let sign = if bytes[width - 1] >= 0x80 { -1 } else { 0 };
        Some(
            bytes
                .iter()
                .rev()
                .fold(sign, |value, &byte| value << 8 | i64::from(byte)),
        )
    }

    /// Every VLI in a file is a count, a length or an index, so a negative one is an error.
    fn vli(&mut self) -> Option<usize> {
        let mut byte = self.take(1)?[0];
        let negative = byte & 0x40 != 0;
        let mut value = u128::from(byte & 0x3f);
        for shift in (6..=62).step_by(7) {
            if byte & 0x80 != 0 {
                byte = self.take(1)?[0];
                value += u128::from(byte & 0x7f) << shift;
            }
        }
        usize::try_from(value)
            .ok()
            .filter(|_| !negative && byte & 0x80 == 0)
    }

    fn string(&mut self) -> Option<Vec<u8>> {
        let length = self.vli()?;
        Some(self.take(length)?.to_vec())
    }

    fn names(&mut self) -> Option<Vec<Vec<u8>>> {
        let mut names = vec![Vec::new()];
        for _ in 0..self.vli().filter(|&count| count <= 32767)? {
            names.push(
                self.string()
                    .filter(|name| name.len() <= 255 && !name.contains(&0))?,
            );
        }
        Some(names)
    }

    fn node(&mut self, names: &[Vec<u8>], depth: usize, nodes: &mut Vec<Node>) -> Option<()> {
        let size = self.int(4).filter(|_| depth <= 2048)?;
        let start = self.at;
        let name = names.get(self.vli()?)?.clone();
        let value = match self.take(1)?[0] {
            0 => Value::Null,
            code @ 1..=4 => Value::Int(self.int(1 << (code - 1))?),
            5 => Value::Float(self.int(8)? as u64),
            6 => Value::Bytes(self.string()?),
            _ => return None,
        };
        let children = self.vli()?;
        nodes.push((name, value, children));
        for _ in 0..children {
            self.node(names, depth + 1, nodes)?;
        }
        ((self.at - start) as i64 == size).then_some(())
    }
}
