//! Expected findings, each with its lump, its bytes, its field and what its message mentions.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use savecheck_codec::Findings;

use crate::oracles::promises::{listing, rule};
use crate::reference::paths::locate;
use crate::reference::reload;
use crate::reference::table::RSAV;

/// The own bytes of each node of a file, by its path.
pub(super) type NodeBytes = HashMap<String, Range<usize>>;

/// Those of an RSAV file, or of a lump that holds a share of its tree.
pub(super) fn node_bytes(file: &[u8]) -> NodeBytes {
    let document = reload::read(file).unwrap();
    let nodes = locate(&document.root, Some(&RSAV))
        .into_iter()
        .zip(&document.offsets);
    nodes
        .map(|(node, offsets)| (node.path, offsets.size..offsets.children))
        .collect()
}

/// A finding at its place in a file.
#[derive(Debug)]
pub(super) struct Placed {
    pub(super) rule: &'static str,
    pub(super) mentions: Vec<String>,
    pub(super) lump: Option<String>,
    /// The bytes among which it lies.
    pub(super) bytes: Range<usize>,
    pub(super) field: String,
}

impl Placed {
    /// At the start of a file.
    pub(super) fn nowhere(rule: &'static str, mentions: Vec<String>) -> Self {
        Self {
            rule,
            mentions,
            lump: None,
            bytes: 0..0,
            field: String::new(),
        }
    }

    /// At the node with this path in a file.
    pub(super) fn move_to(&mut self, path: &str, file: &NodeBytes) {
        self.bytes = file[path].clone();
        self.field = path.into();
    }

    fn is(&self, finding: &savecheck_codec::Finding) -> bool {
        let span = finding.span.range();
        self.rule == finding.rule.id
            && self.lump == finding.lump
            && self.field == finding.field
            && self.bytes.start <= span.start
            && span.end <= self.bytes.end
            && span.is_empty() == self.bytes.is_empty()
            && mentions_in_order(&finding.message, &self.mentions)
    }
}

/// A mention must be whole: `item 1` is not in `item 12`, nor in `item 1 (Potion)`.
fn mentions_in_order(message: &str, mentions: &[String]) -> bool {
    let [first, others @ ..] = mentions else {
        return true;
    };
    message.match_indices(first.as_str()).any(|(at, _)| {
        let rest = &message[at + first.len()..];
        let is_a_part = message[..at].ends_with(|c: char| c.is_ascii_digit() || c == '-')
            || rest.starts_with(|c: char| c.is_ascii_digit())
            || rest.starts_with(" (");
        // Nor may a list go on after the last mention.
        let goes_on = others.is_empty() && rest.starts_with(", ") && !rest.starts_with(", found");
        !is_a_part && !goes_on && mentions_in_order(rest, others)
    })
}

/// Each listed finding is one that is expected, and each rule has as many as are expected.
#[track_caller]
pub(super) fn assert_exactly(findings: &Findings, mut expected: Vec<Placed>, is_complete: bool) {
    let rules: BTreeSet<_> = expected.iter().map(|one| one.rule).collect();
    for id in rules {
        let of_rule: Vec<_> = expected.iter().filter(|one| one.rule == id).collect();
        let found = findings.total(rule(id));
        assert!(
            found == of_rule.len(),
            "expected {of_rule:?}, found {found} of them in{}",
            listing(findings)
        );
    }
    for finding in findings {
        let Some(index) = expected.iter().position(|one| one.is(finding)) else {
            expected.retain(|one| one.rule == finding.rule.id);
            panic!(
                "expected {:.1000}, found {finding}",
                format!("{expected:?}")
            );
        };
        expected.swap_remove(index);
    }
    assert_eq!(
        findings.is_complete(),
        is_complete,
        "whether all was compared"
    );
}
