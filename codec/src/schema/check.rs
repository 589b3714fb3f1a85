//! Holds a document to a schema, in one pass over its nodes.
//!
//! A finding's field is left for [`name_fields`](super::name_fields) to complete.

use super::examine::{Examiner, Scope};
use super::parent::Parent;
use super::rules;
use super::skim::{ANY_LUMP, Skimmer};
use super::table::{ROOT, Schema};
use crate::finding::{Decoded, Findings};
use crate::reload::loose::ROOT_AT;
use crate::reload::{self, Document};
use crate::text::excerpt;

/// A document that has been held to the rules of the container and to a schema.
pub(crate) struct Checked<'a> {
    pub(crate) decoded: Decoded<Document<'a>>,
    /// Whether its root is the schema's, so that more checks make sense.
    pub(crate) has_right_root: bool,
}

/// Reads a file and checks it. `scope_of` is given the document before its nodes have been read,
/// and once more if they prove not to be regular.
pub(crate) fn decode<'a>(
    bytes: &'a [u8],
    schema: &'static Schema,
    scope_of: impl Fn(&Document<'_>, &mut Findings) -> Scope,
) -> Checked<'a> {
    if let Some(mut decoded) = reload::presume_regular(bytes) {
        let document = &decoded.value;
        let findings = &mut decoded.findings;
        let scope = scope_of(document, findings);
        let has_right_root = check_root(document, schema, scope, findings);
        let walked = if has_right_root {
            let (mut skimmer, root) = start(document, schema, scope, findings);
            let walked = document.walk_regular(&mut skimmer, root);
            walked.map(|()| skimmer.examiner.report_notes())
        } else {
            document.require_regular()
        };
        if walked.is_ok() {
            return Checked {
                decoded,
                has_right_root,
            };
        }
    }
    let mut decoded = reload::decode_irregular(bytes);
    let scope = scope_of(&decoded.value, &mut decoded.findings);
    let has_right_root = check(&decoded.value, schema, scope, &mut decoded.findings);
    Checked {
        decoded,
        has_right_root,
    }
}

/// Checks a document that has been read, and says whether its root is the schema's.
pub(crate) fn check(
    document: &Document<'_>,
    schema: &'static Schema,
    scope: Scope,
    findings: &mut Findings,
) -> bool {
    if !check_root(document, schema, scope, findings) {
        return false;
    }
    let (mut skimmer, root) = start(document, schema, scope, findings);
    document.walk(&mut skimmer, root);
    skimmer.examiner.report_notes();
    true
}

fn check_root(
    document: &Document<'_>,
    schema: &'static Schema,
    scope: Scope,
    findings: &mut Findings,
) -> bool {
    let Some(root) = document.root().filter(|_| document.names_whole) else {
        return false;
    };
    let is_right = root.is(schema.root_name) || scope.allows_any_root;
    if !is_right {
        let found = excerpt(root.name().unwrap_or_default());
        let message = format_args!("expected the root `{}`, found `{found}`", schema.root_name);
        findings.add(&rules::WRONG_ROOT, root.span(), "", message);
        findings.skip_checks();
    }
    is_right
}

/// The visitor for a walk, and what it keeps for the root.
fn start<'s>(
    document: &'s Document<'s>,
    schema: &'static Schema,
    scope: Scope,
    findings: &'s mut Findings,
) -> (Skimmer<'s>, Parent) {
    let lump_id = scope.lump.and_then(|lump| schema.lump_id(lump));
    let lumps = lump_id.map_or(ANY_LUMP, |id| 1 << id);
    let examiner = Examiner::new(document, schema, scope, lumps, findings);
    let root = Parent::new(ROOT_AT, ROOT, schema.root().relations(), lumps);
    (Skimmer::new(document, schema, examiner), root)
}
