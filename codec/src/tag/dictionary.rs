use super::{Document, Entry, Integer, decode, write};
use crate::Error;
use crate::error::invalid;

/// A save that can be edited. It keeps the file's order, and its duplicate keys.
///
/// Of duplicates, look-ups and changes take the last, as a game does.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Dictionary {
    /// Whether the file starts with [`PREFIX`](super::PREFIX).
    pub prefix: bool,
    entries: Vec<Owned>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Owned {
    key: Box<[u8]>,
    string: Box<[u8]>,
    integer: Integer,
}

impl Dictionary {
    /// Reads a whole save.
    ///
    /// # Errors
    /// [`Error::Damaged`] if it has an error.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        decode(bytes)
            .into_result()
            .map(|document| Self::from(&document))
    }

    /// Builds the file.
    ///
    /// # Errors
    /// [`Error::Invalid`] past the size limit.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let size = self
            .entries
            .iter()
            .map(|entry| entry.key.len() + entry.string.len() + 8)
            .sum();
        write::encode(self.prefix, self.entries(), size)
    }

    /// The entries in order.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = Entry<'_>> + ExactSizeIterator {
        self.entries.iter().map(
            |Owned {
                 key,
                 string,
                 integer,
             }| Entry {
                key,
                string,
                integer: integer.clone(),
            },
        )
    }

    /// The entry with this key.
    pub fn get(&self, key: &[u8]) -> Option<Entry<'_>> {
        self.entries().rfind(|entry| entry.key == key)
    }

    /// Adds an entry at the end, whether or not its key is new.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the key or the string holds a NUL.
    pub fn push(&mut self, entry: Entry<'_>) -> Result<(), Error> {
        let (key, string) = (without_nul(entry.key)?, without_nul(entry.string)?);
        self.entries.push(Owned {
            key,
            string,
            integer: entry.integer,
        });
        Ok(())
    }

    /// Changes a key's integer, or adds the key with an empty string.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the key holds a NUL.
    pub fn set_integer(&mut self, key: &[u8], integer: Integer) -> Result<(), Error> {
        self.find_or_add(key)?.integer = integer;
        Ok(())
    }

    /// Changes a key's string, or adds the key with the integer 0.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the key or the string holds a NUL.
    pub fn set_string(&mut self, key: &[u8], string: &[u8]) -> Result<(), Error> {
        self.find_or_add(key)?.string = without_nul(string)?;
        Ok(())
    }

    /// Removes every entry with this key, and says whether there was one.
    pub fn remove(&mut self, key: &[u8]) -> bool {
        let before = self.entries.len();
        self.entries.retain(|entry| *entry.key != *key);
        self.entries.len() < before
    }

    fn find_or_add(&mut self, key: &[u8]) -> Result<&mut Owned, Error> {
        let found = self.entries.iter().rposition(|entry| *entry.key == *key);
        let index = found.unwrap_or(self.entries.len());
        if found.is_none() {
            self.push(Entry {
                key,
                string: b"",
                integer: 0.into(),
            })?;
        }
        Ok(&mut self.entries[index])
    }
}

impl From<&Document<'_>> for Dictionary {
    fn from(document: &Document<'_>) -> Self {
        let own = |Entry {
                       key,
                       string,
                       integer,
                   }| Owned {
            key: key.into(),
            string: string.into(),
            integer,
        };
        Self {
            prefix: document.has_prefix(),
            entries: document.entries().map(own).collect(),
        }
    }
}

fn without_nul(text: &[u8]) -> Result<Box<[u8]>, Error> {
    match text.contains(&0) {
        true => Err(invalid!("a TAG key or string cannot hold a NUL byte")),
        false => Ok(text.into()),
    }
}
