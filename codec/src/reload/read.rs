//! Puts the header, the nodes and the name table together, and blames each fault on one field.

use super::document::Document;
use super::flaw::Flaws;
use super::head::SIZE_LEN;
use super::header::{self, FIXED_HEADER, HEADER_LEN, TABLE_OFFSET};
use super::names::{self, Table};
use super::{nodes, rules, vli};
use crate::file;
use crate::text::plural;
use crate::{Decoded, Findings};

/// Fewer zeros at the end of a damaged file are more likely its own last fields than a lost tail.
const TELLING_ZEROS: usize = 4;

/// The root's name, without decoding the rest. `None` if damage hides it.
pub(crate) fn root_name(bytes: &[u8]) -> Option<&[u8]> {
    let (index, _) = vli::read(bytes, HEADER_LEN + SIZE_LEN)?;
    names::peek(bytes, header::table_offset(bytes)?, index)
}

/// The document that a file is if it proves to be regular. Its nodes have not been read, which is
/// left to [`Document::walk_regular`]. `None` if the header or the name table has any fault.
pub(super) fn presume_regular(bytes: &[u8]) -> Option<Document<'_>> {
    let offset = header::table_offset(bytes)?;
    // A file that ends with a zero may have lost its tail.
    let is_usual = bytes.starts_with(FIXED_HEADER) && !bytes.ends_with(&[0]);
    if !is_usual || file::refusal(bytes).is_some() {
        return None;
    }
    let table = Table::read(bytes, offset);
    (table.fills(bytes) && table.findings.is_empty()).then(|| Document {
        bytes,
        names: table.names,
        flaws: Flaws::default(),
        stop: offset,
        nodes_end: offset,
        table: table.range,
        is_regular: true,
        nodes_whole: true,
        names_whole: true,
    })
}

/// Reads a document, and leaves the findings' fields for the caller to name.
pub(crate) fn decode_unnamed(bytes: &[u8]) -> Decoded<Document<'_>> {
    let is_regular = |document: &Document<'_>| document.require_regular().is_ok();
    match presume_regular(bytes).filter(is_regular) {
        Some(document) => Decoded {
            value: document,
            findings: Findings::default(),
        },
        None => decode_irregular(bytes),
    }
}

/// As [`decode_unnamed`], for a file that has been found not to be regular.
pub(super) fn decode_irregular(bytes: &[u8]) -> Decoded<Document<'_>> {
    let decoded = parse(bytes);
    let document = &decoded.value;
    let zeros = bytes.iter().rev().take_while(|&&byte| byte == 0).count();
    let written = bytes.len() - zeros;
    // A table ends with a name, and names hold no NUL; only an empty table ends with a zero.
    let zeros_in_table = written < document.table.end && document.names.len() > 1;
    if zeros >= TELLING_ZEROS && (zeros_in_table || !document.is_whole()) {
        return blame_zeros(document, written).unwrap_or(decoded);
    }
    decoded
}

/// The result for a file that is sound up to `written` and all zeros from there.
#[cold]
fn blame_zeros<'a>(whole: &Document<'a>, written: usize) -> Option<Decoded<Document<'a>>> {
    let bytes = whole.bytes;
    let as_cut = parse(&bytes[..written]);
    let is_only_cut = as_cut.findings.counts().eq([(&rules::TRUNCATED, 1)]);
    // The count takes a byte at least, and so does each name that a node uses. The node in which
    // the zeros start is only in the reading of the whole file.
    let heads = as_cut.value.heads().chain(whole.heads());
    let names = heads.map(|head| head.name).max();
    let least_table = 1 + usize::from(names.unwrap_or(0));
    let room = bytes.len().saturating_sub(header::table_offset(bytes)?);
    let has_room_for_table = least_table <= room;
    if !is_only_cut || !has_room_for_table {
        return None;
    }
    let mut findings = Findings::default();
    let zeros = plural(bytes.len() - written, "zero byte");
    let message = format_args!("expected the rest of the save, found {zeros}");
    findings.add(&file::rules::ZERO_FILLED, written..bytes.len(), "", message);
    Some(Decoded {
        value: as_cut.value,
        findings,
    })
}

fn parse(bytes: &[u8]) -> Decoded<Document<'_>> {
    let unread = |findings| Decoded {
        value: Document::empty(bytes),
        findings,
    };
    if let Some(refusal) = file::refusal(bytes) {
        return unread(refusal);
    }
    match header::table_offset(bytes) {
        Some(offset) if bytes.starts_with(FIXED_HEADER) => parse_body(bytes, offset),
        _ => unread(header::diagnose(bytes)),
    }
}

/// Reads what follows a sound header, which says that the name table is at `offset`.
fn parse_body(bytes: &[u8], offset: usize) -> Decoded<Document<'_>> {
    let nodes = nodes::read(bytes, offset);
    let nodes_whole = nodes.is_whole();
    let mut findings = nodes.findings;
    let last_name_at = nodes.last_node.map_or(HEADER_LEN, |start| start + SIZE_LEN);
    let mut table = match nodes.end {
        Some(root_end) => find_table(bytes, offset, root_end, &mut findings),
        None if (last_name_at..bytes.len()).contains(&offset) => Table::read(bytes, offset),
        None => Table::absent(bytes.len()),
    };
    // After damaged nodes, a table that makes no sense was probably looked for in the wrong place.
    let is_table_misplaced = findings.first_error().is_some() && !nodes_whole && !table.is_sound();
    if !is_table_misplaced {
        findings.absorb(std::mem::take(&mut table.findings), None);
    }
    let mut document = Document {
        bytes,
        names: Vec::new(),
        flaws: nodes.flaws,
        stop: nodes.stop,
        nodes_end: nodes.end.unwrap_or(table.range.start),
        table: table.range.clone(),
        is_regular: false,
        nodes_whole,
        names_whole: table.is_whole(),
    };
    if document.names_whole {
        check_table_end(&mut document, &table, nodes.highest_name, &mut findings);
    }
    document.names = table.names;
    // A wrong size is only a fault of layout, but the nodes that it hides go unchecked.
    if !document.is_whole() {
        findings.skip_checks();
    }
    Decoded {
        value: document,
        findings,
    }
}

/// The table where the header says it is, unless the one after the root is the more credible.
fn find_table<'a>(
    bytes: &'a [u8],
    offset: usize,
    root_end: usize,
    findings: &mut Findings,
) -> Table<'a> {
    let after_root = Table::read(bytes, root_end);
    if offset == root_end {
        return after_root;
    }
    if (root_end..bytes.len()).contains(&offset) && !after_root.fills(bytes) {
        let gap = plural(offset - root_end, "other byte");
        let message = format_args!("expected the name table after the root, found {gap} first");
        findings.add(&rules::UNUSED_BYTES, root_end..offset, "", message);
        return Table::read(bytes, offset);
    }
    // The offset is shown signed, as a node's size is.
    let message = format_args!("expected the offset {root_end}, found {}", offset as i32);
    findings.add(&rules::TABLE_OFFSET, TABLE_OFFSET, "", message);
    after_root
}

/// Reports names that the table lacks and bytes that follow it, or the low count behind both.
fn check_table_end(
    document: &mut Document<'_>,
    table: &Table<'_>,
    highest_name: u16,
    findings: &mut Findings,
) {
    let bytes = document.bytes;
    let declared = table.declared;
    if usize::from(highest_name) > declared {
        document.names_whole = false;
        if let Some(more) = table.uncounted_names(bytes)
            && declared + more >= highest_name.into()
        {
            let count = table.range.start..table.range.start + 1;
            let message = format_args!("expected the count {}, found {declared}", declared + more);
            findings.add(&rules::BAD_TABLE, count, "", message);
            return;
        }
        report_nameless_nodes(document, declared, findings);
    }
    let trailing = table.range.end..bytes.len();
    if !trailing.is_empty() {
        let more = plural(trailing.len(), "more byte");
        let message = format_args!("expected the end of the file, found {more}");
        findings.add(&rules::UNUSED_BYTES, trailing, "", message);
    }
}

fn report_nameless_nodes(document: &Document<'_>, declared: usize, findings: &mut Findings) {
    for head in document.heads() {
        if usize::from(head.name) > declared {
            let at = head.start + SIZE_LEN;
            let (index, end) = vli::read(document.bytes, at).unwrap_or((0, at));
            let message = format_args!("expected a name from 0 to {declared}, found {index}");
            findings.add(&rules::NAME_INDEX, at..end, "", message);
        }
    }
}
