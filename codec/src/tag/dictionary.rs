//! A save that owns its entries.

use std::ops::Range;

use super::cell::{Entry, most_entries, text_at};
use super::document::Document;
use super::integer::{self, Integer};
use super::parse::parse;
use super::piece::Piece;
use super::write;
use crate::Error;
use crate::error::invalid;
use crate::limits::MAX_SAVE_BYTES;

/// A save that can be edited. It keeps the file's order, and its duplicate keys.
///
/// Of duplicates, look-ups and changes take the last, as a game does. Each of them takes time in
/// proportion to the save.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Dictionary {
    /// Whether the file starts with [`PREFIX`](super::PREFIX).
    pub prefix: bool,
    /// The key, a NUL, the string, a NUL and the integer's digits of each entry, back to back.
    text: Vec<u8>,
    /// Where each entry ends in `text`.
    ends: Vec<u32>,
}

impl Dictionary {
    /// Reads a whole save.
    ///
    /// # Errors
    /// [`Error::Damaged`] if it has an error.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let mut dictionary = Self {
            prefix: false,
            text: Vec::with_capacity(bytes.len().min(MAX_SAVE_BYTES)),
            ends: Vec::with_capacity(most_entries(bytes)),
        };
        let findings = parse(bytes, |piece, _| match piece {
            Piece::Entry(cell, _) => {
                dictionary.append(&[&bytes[cell.key as usize..cell.end as usize]]);
            }
            Piece::Prefix(_) => dictionary.prefix = true,
            Piece::Unparsed(..) => {}
        });
        findings.require_sound()?;
        Ok(dictionary)
    }

    /// Builds the file.
    ///
    /// # Errors
    /// [`Error::Invalid`] past the size limit.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        // Most lengths have two digits, and a space follows each.
        let size_hint = self.text.len() + 3 * self.ends.len();
        write::encode(self.prefix, self.entries(), size_hint)
    }

    /// The entries in order.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = Entry<'_>> + ExactSizeIterator {
        (0..self.ends.len()).map(|index| self.entry(index))
    }

    /// The entry with this key.
    pub fn get(&self, key: &[u8]) -> Option<Entry<'_>> {
        self.position(key).map(|index| self.entry(index))
    }

    /// Adds an entry at the end, whether or not its key is new.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the key or the string holds a NUL, or the entries would pass 4 GiB.
    pub fn push(&mut self, entry: Entry<'_>) -> Result<(), Error> {
        refuse_nul(entry.key)?;
        refuse_nul(entry.string)?;
        let mut buffer = itoa::Buffer::new();
        let digits = entry.integer.spell(&mut buffer).as_bytes();
        let parts = stored_parts(&entry, digits);
        self.reserve(parts.iter().map(|part| part.len()).sum())?;
        self.append(&parts);
        Ok(())
    }

    /// Changes a key's integer, or adds the key with an empty string.
    ///
    /// # Errors
    /// As for [`push`](Self::push).
    pub fn set_integer(&mut self, key: &[u8], integer: Integer) -> Result<(), Error> {
        let Some(index) = self.position(key) else {
            return self.push(Entry {
                key,
                string: b"",
                integer,
            });
        };
        let old = self.string_range(index).end + 1..self.range(index).end;
        let mut buffer = itoa::Buffer::new();
        self.replace(index, old, integer.spell(&mut buffer).as_bytes())
    }

    /// Changes a key's string, or adds the key with the integer 0.
    ///
    /// # Errors
    /// As for [`push`](Self::push).
    pub fn set_string(&mut self, key: &[u8], string: &[u8]) -> Result<(), Error> {
        let Some(index) = self.position(key) else {
            return self.push(Entry {
                key,
                string,
                integer: 0.into(),
            });
        };
        refuse_nul(string)?;
        self.replace(index, self.string_range(index), string)
    }

    /// Removes every entry with this key, and says whether there was one.
    pub fn remove(&mut self, key: &[u8]) -> bool {
        let count = self.ends.len();
        let mut start = 0;
        let mut kept_len = 0;
        self.ends.retain_mut(|end| {
            let entry = start..*end as usize;
            start = entry.end;
            if text_at(&self.text, entry.start) == key {
                return false;
            }
            self.text.copy_within(entry.clone(), kept_len);
            kept_len += entry.len();
            *end = kept_len as u32;
            true
        });
        self.text.truncate(kept_len);
        self.ends.len() < count
    }

    fn position(&self, key: &[u8]) -> Option<usize> {
        (0..self.ends.len()).rfind(|&index| text_at(&self.text, self.range(index).start) == key)
    }

    fn range(&self, index: usize) -> Range<usize> {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        start as usize..self.ends[index] as usize
    }

    fn string_range(&self, index: usize) -> Range<usize> {
        let key = self.range(index).start;
        let string = key + text_at(&self.text, key).len() + 1;
        string..string + text_at(&self.text, string).len()
    }

    /// The entry at a place in the order.
    ///
    /// # Panics
    /// If there are not that many.
    pub fn entry(&self, index: usize) -> Entry<'_> {
        let whole = self.range(index);
        let string = self.string_range(index);
        let digits = &self.text[string.end + 1..whole.end];
        Entry {
            key: &self.text[whole.start..string.start - 1],
            string: &self.text[string],
            integer: match integer::read(digits) {
                Some(integer::LONG) | None => Integer::from_spelling(digits),
                Some(value) => i64::from(value).into(),
            },
        }
    }

    /// Adds the entry that `parts` make together.
    fn append(&mut self, parts: &[&[u8]]) {
        for part in parts {
            self.text.extend_from_slice(part);
        }
        self.ends.push(self.text.len() as u32);
    }

    /// Puts `new` in place of `old`, which lies in the entry at `index`.
    fn replace(&mut self, index: usize, old: Range<usize>, new: &[u8]) -> Result<(), Error> {
        self.reserve(new.len().saturating_sub(old.len()))?;
        for end in &mut self.ends[index..] {
            *end = *end - old.len() as u32 + new.len() as u32;
        }
        self.text.splice(old, new.iter().copied());
        Ok(())
    }

    /// Makes room for `more` bytes of text, if their offsets fit in `ends`.
    fn reserve(&mut self, more: usize) -> Result<(), Error> {
        if u32::try_from(self.text.len().saturating_add(more)).is_err() {
            return Err(Error::past_size_limit());
        }
        self.text.reserve(more);
        Ok(())
    }
}

impl From<&Document<'_>> for Dictionary {
    fn from(document: &Document<'_>) -> Self {
        let mut dictionary = Self {
            prefix: document.has_prefix,
            ..Self::default()
        };
        let mut buffer = itoa::Buffer::new();
        for entry in document.entries() {
            let digits = entry.integer.spell(&mut buffer).as_bytes();
            dictionary.append(&stored_parts(&entry, digits));
        }
        dictionary
    }
}

/// An entry as `Dictionary::text` holds it, given the spelling of its integer.
fn stored_parts<'a>(entry: &Entry<'a>, digits: &'a [u8]) -> [&'a [u8]; 5] {
    [entry.key, b"\0", entry.string, b"\0", digits]
}

fn refuse_nul(text: &[u8]) -> Result<(), Error> {
    if text.contains(&0) {
        return Err(invalid!("a TAG key or string cannot hold a NUL byte"));
    }
    Ok(())
}
