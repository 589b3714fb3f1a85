use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Document, name_fields, read, rules};
use crate::text::excerpt;
use crate::{Decoded, Findings};

/// Applies every rule of the container.
pub fn check(bytes: &[u8]) -> Findings {
    let Decoded {
        value,
        mut findings,
    } = decode_checked(bytes);
    name_fields(&value, None, &mut findings);
    findings
}

/// Decodes and applies every rule of the container, leaving the findings' fields unnamed.
pub(crate) fn decode_checked(bytes: &[u8]) -> Decoded<Document<'_>> {
    let Decoded {
        value: mut document,
        mut findings,
    } = read::decode_unnamed(bytes);
    if document.names_whole {
        check_names(&mut document, &mut findings);
    }
    Decoded {
        value: document,
        findings,
    }
}

fn check_names(document: &mut Document<'_>, findings: &mut Findings) {
    let (names, hasher) = (&document.names, DefaultHashBuilder::default());
    let any_nul = memchr::memchr(0, &document.bytes[document.table.clone()]).is_some();
    let mut seen = HashTable::with_capacity(names.len());
    for &name in names {
        let (rule, expected) = if any_nul && name.contains(&0) {
            document.names_whole = false;
            (&rules::BAD_TABLE, "a name without NUL")
        } else {
            match seen.entry(
                hasher.hash_one(name),
                |&other| other == name,
                |other| hasher.hash_one(other),
            ) {
                Entry::Occupied(_) => (&rules::DUPLICATE_NAME, "a new name"),
                Entry::Vacant(place) => {
                    place.insert(name);
                    continue;
                }
            }
        };
        // A stored name is a part of the input, and the byte before it is of its length.
        let start = name.as_ptr().addr() - document.bytes.as_ptr().addr();
        findings.add(
            rule,
            start - 1..start + name.len(),
            "",
            format_args!("expected {expected}, found \"{}\"", excerpt(name)),
        );
    }
}
