//! `map#_?.bin`: saved map state, and the engine's temporary files that it comes from.

use super::map_key::MapPart;
use crate::Error;
use crate::error::invalid;
use crate::reload::Tree;
use crate::text::plural;

/// The bytes that start the engine's array files. They mean nothing.
const ARRAY_HEADER: usize = 7;
/// That header, and then the width and the height in tiles.
const GRID_HEADER: usize = ARRAY_HEADER + 2 * WORD;
const WORD: usize = size_of::<i16>();

/// One part of a map's state, which is known to have the layout of its kind.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MapState(Body);

#[derive(Debug, Clone, PartialEq, Eq)]
enum Body {
    /// 16-bit words, which the temporary file widens.
    Settings(Vec<u8>),
    /// Bytes that are the same in the lump and in the temporary file.
    Binary(Vec<u8>),
    Tree(Tree),
}

impl MapState {
    /// Reads a lump.
    pub(super) fn decode(part: MapPart, bytes: &[u8]) -> Result<Self, Error> {
        check_length(part, bytes)?;
        Ok(Self(match part {
            MapPart::Npcs | MapPart::Zones => Body::Tree(Tree::decode(bytes)?),
            MapPart::Settings => Body::Settings(bytes.to_vec()),
            MapPart::NpcDefinitions | MapPart::Tiles | MapPart::Walls => {
                Body::Binary(bytes.to_vec())
            }
        }))
    }

    /// Builds the lump.
    pub(super) fn encode(&self) -> Result<Vec<u8>, Error> {
        match &self.0 {
            Body::Settings(bytes) | Body::Binary(bytes) => Ok(bytes.clone()),
            Body::Tree(tree) => tree.encode(),
        }
    }

    /// Reads one of the engine's temporary files. It is the same as the lump, except that it holds
    /// settings in 32 bits each.
    ///
    /// # Errors
    /// [`Error::Invalid`] if its length is impossible or a setting does not fit in 16 bits, and
    /// [`Error::Damaged`] for a damaged document.
    pub fn from_temporary(part: MapPart, bytes: &[u8]) -> Result<Self, Error> {
        if part != MapPart::Settings {
            return Self::decode(part, bytes);
        }
        let (values, rest) = bytes.as_chunks();
        if values.is_empty() || !rest.is_empty() {
            return Err(wrong_length("32-bit values", bytes));
        }
        let mut words = Vec::with_capacity(values.len() * WORD);
        for (index, &value) in values.iter().enumerate() {
            let value = i32::from_le_bytes(value);
            let Ok(word) = i16::try_from(value) else {
                let at = index * size_of::<i32>();
                return Err(invalid!(
                    "at byte {at}: expected a setting of 16 bits, found {value}"
                ));
            };
            words.extend(word.to_le_bytes());
        }
        Ok(Self(Body::Settings(words)))
    }

    /// Builds the engine's temporary file.
    ///
    /// # Errors
    /// As [`Tree::encode`].
    pub fn to_temporary(&self) -> Result<Vec<u8>, Error> {
        let Body::Settings(bytes) = &self.0 else {
            return self.encode();
        };
        let (words, _) = bytes.as_chunks();
        let widen = |&word| i32::from(i16::from_le_bytes(word)).to_le_bytes();
        Ok(words.iter().flat_map(widen).collect())
    }
}

/// Refuses a binary lump whose length its kind cannot have.
pub(super) fn check_length(part: MapPart, bytes: &[u8]) -> Result<(), Error> {
    let is_words = |bytes: &[u8]| bytes.len().is_multiple_of(WORD);
    match part {
        MapPart::Settings if bytes.is_empty() || !is_words(bytes) => {
            Err(wrong_length("16-bit words", bytes))
        }
        MapPart::NpcDefinitions if !bytes.get(ARRAY_HEADER..).is_some_and(is_words) => {
            let expected = format!("{ARRAY_HEADER} bytes and then 16-bit words");
            Err(wrong_length(&expected, bytes))
        }
        MapPart::Tiles | MapPart::Walls => check_grid(part, bytes),
        _ => Ok(()),
    }
}

fn check_grid(part: MapPart, bytes: &[u8]) -> Result<(), Error> {
    let Some((header, tiles)) = bytes.split_first_chunk::<GRID_HEADER>() else {
        let expected = format!("a header of {GRID_HEADER} bytes");
        return Err(wrong_length(&expected, bytes));
    };
    let word = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
    let width = word(ARRAY_HEADER);
    let height = word(ARRAY_HEADER + WORD);
    let layer = width * height;
    let (fits, layers) = if part == MapPart::Walls {
        (tiles.len() == layer, "one layer")
    } else {
        (tiles.len().is_multiple_of(layer), "layers")
    };
    if tiles.is_empty() || !fits {
        let expected = format!("{GRID_HEADER} bytes and {layers} of {width} by {height} tiles");
        return Err(wrong_length(&expected, bytes));
    }
    Ok(())
}

fn wrong_length(expected: &str, bytes: &[u8]) -> Error {
    invalid!("expected {expected}, found {}", plural(bytes.len(), "byte"))
}
