//! The ways into a document: each reads it, applies more or fewer rules, and names the findings'
//! fields.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::cause::{self, Undone};
use super::document::Document;
use super::paths::{NoSchema, name_fields};
use super::slip::Judge;
use super::tree::Tree;
use super::{read, rules};
use crate::text::excerpt;
use crate::{Decoded, Error, Findings};

/// Reads the whole tree. [`check`] looks at the names too.
pub fn decode(bytes: &[u8]) -> Decoded<Document<'_>> {
    let mut decoded = read::decode_unnamed(bytes);
    name_fields(&decoded.value, NoSchema, &mut decoded.findings);
    decoded
}

/// Applies every rule of the container.
pub fn check(bytes: &[u8]) -> Findings {
    let mut decoded = decode_checked(bytes);
    // With no schema, nothing confirms a name.
    let judge = Judge {
        oddities: count_oddities,
        accepts_name: |_| false,
    };
    cause::blame_one_cause(bytes, &mut decoded.findings, judge);
    name_fields(&decoded.value, NoSchema, &mut decoded.findings);
    decoded.findings
}

/// Undoes a transfer as text, or one byte that was inserted, lost or changed. `None` if the file has
/// no such damage. A mend of one byte is a guess, which needs a witness such as a checksum.
pub fn undo(bytes: &[u8]) -> Option<Undone> {
    let judge = Judge {
        oddities: count_oddities,
        accepts_name: |name| name.iter().all(u8::is_ascii_graphic),
    };
    cause::undo(bytes, judge)
}

fn count_oddities(bytes: &[u8]) -> usize {
    oddities(&decode_checked(bytes))
}

/// The warnings and errors of a document, and the names that no node has. A node that has been
/// given another's name mostly leaves its own unused.
pub(crate) fn oddities(decoded: &Decoded<Document<'_>>) -> usize {
    let mut is_unused = vec![true; decoded.value.names.len()];
    for head in decoded.value.heads() {
        if let Some(flag) = is_unused.get_mut(usize::from(head.name)) {
            *flag = false;
        }
    }
    // The first is the empty name, which is not stored.
    let unused = is_unused.iter().skip(1).filter(|&&flag| flag).count();
    decoded.findings.faults() + unused
}

/// Decodes and applies every rule of the container, leaving the findings' fields unnamed.
pub(crate) fn decode_checked(bytes: &[u8]) -> Decoded<Document<'_>> {
    with_names_checked(read::decode_unnamed(bytes))
}

/// As [`decode_checked`], for a file that has been found not to be regular.
pub(crate) fn decode_irregular(bytes: &[u8]) -> Decoded<Document<'_>> {
    with_names_checked(read::decode_irregular(bytes))
}

/// What [`decode_checked`] gives if [`Document::walk_regular`] then succeeds.
pub(crate) fn presume_regular(bytes: &[u8]) -> Option<Decoded<Document<'_>>> {
    let decoded = with_names_checked(Decoded {
        value: read::presume_regular(bytes)?,
        findings: Findings::default(),
    });
    decoded.value.is_whole().then_some(decoded)
}

fn with_names_checked(mut decoded: Decoded<Document<'_>>) -> Decoded<Document<'_>> {
    if decoded.value.names_whole {
        check_names(&mut decoded.value, &mut decoded.findings);
    }
    decoded
}

impl Tree {
    /// Reads a whole document.
    ///
    /// # Errors
    /// [`Error::Damaged`] if it has an error.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let document = decode(bytes).into_result()?;
        Ok(Self::from(&document))
    }
}

fn check_names(document: &mut Document<'_>, findings: &mut Findings) {
    // One search of the table spares a search of each name.
    let any_nul = memchr::memchr(0, &document.bytes[document.table.clone()]).is_some();
    let hasher = DefaultHashBuilder::default();
    let mut seen = HashTable::with_capacity(document.names.len());
    for &name in &document.names {
        let (rule, expected) = if any_nul && name.contains(&0) {
            document.names_whole = false;
            (&rules::BAD_TABLE, "a name without NUL")
        } else {
            let is_same = |&other: &&[u8]| other == name;
            let rehash = |&other: &&[u8]| hasher.hash_one(other);
            if let Entry::Vacant(place) = seen.entry(hasher.hash_one(name), is_same, rehash) {
                place.insert(name);
                continue;
            }
            (&rules::DUPLICATE_NAME, "a new name")
        };
        // A stored name is a part of the input, and the byte before it belongs to its length.
        let start = name.as_ptr().addr() - document.bytes.as_ptr().addr();
        let message = format_args!("expected {expected}, found \"{}\"", excerpt(name));
        findings.add(rule, start - 1..start + name.len(), "", message);
    }
}
