//! TAG, by the book.

use std::fmt::{self, Debug};

use super::node::Value;

const PREFIX: &[u8] = b"ASSBF1.0";

/// One entry.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Entry {
    pub key: Vec<u8>,
    pub string: Vec<u8>,
    /// Its digits, since it can have any size.
    pub integer: String,
}

impl Entry {
    /// The entry's bytes.
    pub fn encode(&self) -> Vec<u8> {
        let length = self.key.len() + self.string.len() + self.integer.len();
        let parts = [&self.key[..], &self.string, self.integer.as_bytes()];
        [format!("{length} ").into_bytes(), parts.join(&0)].concat()
    }
}

impl Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = Value::from(&self.key[..]);
        let string = Value::from(&self.string[..]);
        write!(f, "{key:?} = {} {string:?}", self.integer)
    }
}

/// A whole file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Save {
    /// Whether it starts as Chowdren's files do.
    pub has_prefix: bool,
    /// The entries, in the file's order.
    pub entries: Vec<Entry>,
}

impl Save {
    /// The file.
    pub fn encode(&self) -> Vec<u8> {
        let mut file = if self.has_prefix { PREFIX } else { b"" }.to_vec();
        file.extend(self.entries.iter().flat_map(Entry::encode));
        file
    }

    /// Where each entry starts in the file, and after them where the file ends.
    pub fn offsets(&self) -> Vec<usize> {
        let mut at = if self.has_prefix { PREFIX.len() } else { 0 };
        let mut offsets = vec![at];
        for entry in &self.entries {
            at += entry.encode().len();
            offsets.push(at);
        }
        offsets
    }
}

/// A file that has no error.
pub fn decode(file: &[u8]) -> Option<Save> {
    let mut rest = file.strip_prefix(PREFIX).unwrap_or(file);
    let mut entries = Vec::new();
    while !rest.is_empty() {
        let space = rest.iter().position(|&byte| byte == b' ')?;
        let length: usize = plain_number(&rest[..space])?.parse().ok()?;
        let (body, after) = rest[space + 1..].split_at_checked(length.checked_add(2)?)?;
        let [key, string, integer] = body.split(|&byte| byte == 0).collect::<Vec<_>>()[..] else {
            return None;
        };
        entries.push(Entry {
            key: key.to_vec(),
            string: string.to_vec(),
            integer: plain_number(integer)?,
        });
        rest = after;
    }
    Some(Save {
        has_prefix: file.starts_with(PREFIX),
        entries,
    })
}

fn plain_number(bytes: &[u8]) -> Option<String> {
    let text = String::from_utf8(bytes.to_vec()).ok()?;
    let digits = text.strip_prefix('-').unwrap_or(&text);
    let is_plain = !digits.is_empty()
        && digits.chars().all(|c| c.is_ascii_digit())
        && !digits.starts_with('0');
    (is_plain || text == "0").then_some(text)
}
