//! Puts the header, the nodes and the name table together, and blames each fault on one field.

use super::names::Table;
use super::{Document, FIXED_HEADER, HEADER_LEN, MAGIC, head, name_fields, nodes, rules, vli};
use crate::file::{self, UTF8_BOM};
use crate::text::{excerpt, plural};
use crate::{Decoded, Findings};

/// Fewer zeros at the end of a damaged file are more likely its own last fields than a lost tail.
const TELLING_ZEROS: usize = 4;

/// Reads the whole tree. [`check`](super::check) looks at the names too.
pub fn decode(bytes: &[u8]) -> Decoded<Document<'_>> {
    let mut decoded = decode_unnamed(bytes);
    name_fields(&decoded.value, None, &mut decoded.findings);
    decoded
}

/// As [`decode`], with the findings' fields left for a caller that has a schema to name them by.
pub(super) fn decode_unnamed(bytes: &[u8]) -> Decoded<Document<'_>> {
    let decoded = parse(bytes);
    let written = bytes.len() - bytes.iter().rev().take_while(|&&byte| byte == 0).count();
    // A table ends with a name, and names hold no NUL; only an empty table ends with a zero.
    let zeros_in_table = written < decoded.value.table.end && decoded.value.names.len() > 1;
    if bytes.len() - written >= TELLING_ZEROS && (zeros_in_table || !decoded.value.is_whole()) {
        return blame_zeros(bytes, written).unwrap_or(decoded);
    }
    decoded
}

/// The result for a file that is sound up to `written` and all zeros from there.
#[cold]
fn blame_zeros(bytes: &[u8], written: usize) -> Option<Decoded<Document<'_>>> {
    let Decoded {
        value,
        findings: as_cut,
    } = parse(&bytes[..written]);
    let declared_end = table_offset(bytes).filter(|&table| table < bytes.len());
    (as_cut.counts().eq([(&rules::TRUNCATED, 1)]) && declared_end.is_some()).then(|| {
        let mut findings = Findings::default();
        let zeros = plural(bytes.len() - written, "zero byte");
        let message = format_args!("expected the rest of the save, found {zeros}");
        findings.add(&file::rules::ZERO_FILLED, written..bytes.len(), "", message);
        Decoded { value, findings }
    })
}

pub(super) fn table_offset(bytes: &[u8]) -> Option<usize> {
    head::array(bytes, FIXED_HEADER.len()).map(|offset| u32::from_le_bytes(offset) as usize)
}

fn parse(bytes: &[u8]) -> Decoded<Document<'_>> {
    let refusal = file::refusal(bytes);
    let (None, true, Some(offset)) = (
        &refusal,
        bytes.starts_with(FIXED_HEADER),
        table_offset(bytes),
    ) else {
        let findings = refusal.unwrap_or_else(|| diagnose_header(bytes));
        return Decoded {
            value: Document::empty(bytes),
            findings,
        };
    };
    let nodes = nodes::read(bytes, offset);
    let mut findings = nodes.findings;
    let last_node = nodes
        .cells
        .last()
        .map_or(HEADER_LEN, |cell| cell.start as usize + 4);
    let mut table = match nodes.end {
        Some(root_end) => find_table(bytes, offset, root_end, &mut findings),
        None if (last_node..bytes.len()).contains(&offset) => Table::read(bytes, offset),
        None => Table::absent(bytes.len()),
    };
    if findings.first_error().is_none() || table.is_sound() || nodes.whole {
        findings.absorb(std::mem::take(&mut table.findings), None);
    }
    let names_whole = !table.range.is_empty() && table.names.len() > table.declared;
    let mut document = Document {
        bytes,
        cells: nodes.cells,
        names: Vec::new(),
        nodes_end: nodes.end.unwrap_or(table.range.start),
        table: table.range.clone(),
        nodes_whole: nodes.whole,
        names_whole,
    };
    if names_whole {
        check_table_end(&mut document, &table, nodes.highest_name, &mut findings);
    }
    document.names = table.names;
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
    let message = format_args!("expected the offset {root_end}, found {}", offset as i32);
    findings.add(
        &rules::TABLE_OFFSET,
        FIXED_HEADER.len()..HEADER_LEN,
        "",
        message,
    );
    after_root
}

/// Reports names that the table lacks and bytes that follow it, or the low count behind both.
fn check_table_end(
    document: &mut Document<'_>,
    table: &Table<'_>,
    highest_name: u16,
    findings: &mut Findings,
) {
    let (bytes, declared) = (document.bytes, table.declared);
    if usize::from(highest_name) > declared {
        document.names_whole = false;
        if let Some(more) = table.uncounted_names(bytes)
            && declared + more >= highest_name.into()
        {
            let message = format_args!("expected the count {}, found {declared}", declared + more);
            return findings.add(
                &rules::BAD_TABLE,
                table.range.start..table.range.start + 1,
                "",
                message,
            );
        }
        for cell in document
            .cells
            .iter()
            .filter(|cell| usize::from(cell.name) > declared)
        {
            let at = cell.start as usize + 4;
            let (index, end) = vli::read(bytes, at).unwrap_or((0, at));
            let message = format_args!("expected a name from 0 to {declared}, found {index}");
            findings.add(&rules::NAME_INDEX, at..end, "", message);
        }
    }
    if table.range.end < bytes.len() {
        let more = plural(bytes.len() - table.range.end, "more byte");
        let message = format_args!("expected the end of the file, found {more}");
        findings.add(
            &rules::UNUSED_BYTES,
            table.range.end..bytes.len(),
            "",
            message,
        );
    }
}

#[cold]
fn diagnose_header(bytes: &[u8]) -> Findings {
    let mut findings = Findings::default();
    let differs = bytes
        .iter()
        .zip(FIXED_HEADER)
        .position(|(found, expected)| found != expected);
    let field = |start: usize, end: usize| start..end.min(bytes.len());
    match differs {
        None => {
            let found = if bytes.is_empty() {
                "an empty file".into()
            } else {
                bytes.len().to_string()
            };
            let message = format_args!("expected a header of {HEADER_LEN} bytes, found {found}");
            findings.add(&rules::TRUNCATED, bytes.len()..bytes.len(), "", message);
        }
        Some(0) if bytes.starts_with(UTF8_BOM) => {
            let message = "expected \"RELD\", found a byte-order mark";
            findings.add(&file::rules::TEXT_EDITOR, 0..UTF8_BOM.len(), "", message);
        }
        Some(0..4) => {
            let magic = field(0, MAGIC.len());
            let found = excerpt(&bytes[magic.clone()]);
            let message = format_args!("expected \"RELD\", found \"{found}\"");
            findings.add(&rules::BAD_HEADER, magic, "", message);
        }
        Some(4) => {
            let message = format_args!("expected version 1, found {}", bytes[4]);
            findings.add(&rules::UNKNOWN_VERSION, 4..5, "", message);
        }
        // The header's length, 13, is a carriage return and three NULs, which editors both rewrite.
        Some(_) => {
            let length = field(5, FIXED_HEADER.len());
            let as_text = matches!(
                bytes[5..],
                [b'\n', 0 | b' ', ..] | [b'\r', b'\n' | b' ', ..]
            );
            let rule = if as_text {
                &file::rules::TEXT_EDITOR
            } else {
                &rules::BAD_HEADER
            };
            let found = excerpt(&bytes[length.clone()]);
            let message =
                format_args!(r#"expected the header length "\x0d\x00\x00\x00", found "{found}""#);
            findings.add(rule, length, "", message);
        }
    }
    findings
}
