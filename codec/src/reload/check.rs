use hashbrown::HashSet;

use super::{Document, name_fields, names, read, rules, vli};
use crate::text::excerpt;
use crate::{Decoded, Findings};

/// Applies every rule of the container.
pub fn check(bytes: &[u8]) -> Findings {
    let Decoded { value, mut findings } = decode_checked(bytes);
    name_fields(&value, None, &mut findings);
    findings
}

/// Decodes and applies every rule of the container, leaving the findings' fields unnamed.
pub(crate) fn decode_checked(bytes: &[u8]) -> Decoded<Document<'_>> {
    let Decoded { value: mut document, mut findings } = read::decode_unnamed(bytes);
    if document.names_whole {
        check_names(&mut document, &mut findings);
    }
    Decoded { value: document, findings }
}

fn check_names(document: &mut Document<'_>, findings: &mut Findings) {
    let bytes = document.bytes;
    let mut seen = HashSet::with_capacity(document.names.len());
    seen.insert(&b""[..]);
    let mut at = vli::read(bytes, document.table.start).map_or(0, |(_, end)| end);
    let any_nul = memchr::memchr(0, &bytes[at..document.table.end]).is_some();
    while let Some((name, end)) = names::name_at(&bytes[..document.table.end], at) {
        let shown = excerpt(name);
        if any_nul && name.contains(&0) {
            document.names_whole = false;
            let message = format_args!("expected a name without NUL, found \"{shown}\"");
            findings.add(&rules::BAD_TABLE, at..end, "", message);
        } else if !seen.insert(name) {
            let message = format_args!("expected a new name, found \"{shown}\" again");
            findings.add(&rules::DUPLICATE_NAME, at..end, "", message);
        }
        at = end;
    }
}
