//! Holds a document to a schema, in one pass over its tape.

use super::examine::{Examiner, Scope};
use super::rules;
use super::skim::{Cursor, Tables, UNORDERED};
use super::table::Schema;
use crate::finding::Findings;
use crate::reload::{Document, USUAL_DEPTH};
use crate::text::excerpt;

/// In a set of lumps: all of them.
const ANY_LUMP: u32 = u32::MAX;

/// Checks the document, and says whether its root is the schema's, so that more checks make sense.
///
/// A finding's field is left for [`name_fields`](super::name_fields) to complete.
pub(crate) fn check(
    document: &Document<'_>,
    schema: &'static Schema,
    scope: Scope,
    findings: &mut Findings,
) -> bool {
    let Some(root) = document.root().filter(|_| document.names_whole) else {
        return false;
    };
    if !root.is(schema.root_name) && !scope.allows_any_root {
        let found = excerpt(root.name().unwrap_or_default());
        let message = format_args!("expected the root `{}`, found `{found}`", schema.root_name);
        findings.add(&rules::WRONG_ROOT, root.span(), "", message);
        findings.skip_checks();
        return false;
    }
    let lump_id = scope.lump.and_then(|lump| schema.lump_id(lump));
    let lumps = lump_id.map_or(ANY_LUMP, |id| 1 << id);
    let mut examiner = Examiner::new(document, schema, scope, lumps, findings);
    walk(document, schema, lumps, &mut examiner);
    examiner.report_notes();
    true
}

/// Skims, and has each node or end of a node at which the skim stops examined.
fn walk(document: &Document<'_>, schema: &'static Schema, lumps: u32, examiner: &mut Examiner<'_>) {
    let tables = Tables::new(document, schema);
    let mut cursor = Cursor::start(&tables, lumps);
    let mut ancestors = Vec::with_capacity(USUAL_DEPTH);
    loop {
        cursor.skim(&tables, &mut ancestors);
        let Cursor { index, parent } = cursor;
        if index >= parent.after {
            examiner.close(parent);
            let Some(grandparent) = ancestors.pop() else {
                return;
            };
            cursor.parent = grandparent;
            continue;
        }

        let cell = document.cells[index as usize];
        let row = tables.row_of(cell, parent);
        let relations = tables.relations(row);
        let is_repeated = parent.seen & relations.single != 0;
        let is_unread = ancestors
            .last()
            .is_some_and(|&grandparent| examiner.is_unread(grandparent, parent));
        if is_unread || !examiner.examine(parent, row, index, is_repeated) {
            cursor.skip(cell, relations);
            continue;
        }
        if relations.keyed {
            let key = document.at(index).value().exact_int();
            cursor.note_key(key.unwrap_or(UNORDERED));
        }
        // A repeated container is not split among lumps, but kept whole.
        let lumps = if is_repeated { ANY_LUMP } else { parent.lumps };
        cursor.enter(cell, row, relations, lumps, &mut ancestors);
    }
}
