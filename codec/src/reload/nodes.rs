//! Reads the nodes of a file that is not regular, and finds what is wrong with them.
//!
//! A node gives its extent twice, as a size and as a count of children. The first reading trusts
//! the sizes, which lets it step over a damaged node. If that finds fault, a second trusts the
//! counts, and is believed if it arrives exactly at the name table or at the end of the root's
//! size: then only sizes were wrong.

use super::flaw::FlawKind;
use super::head::{self, Head, SMALLEST_NODE};
use super::header::HEADER_LEN;
use super::rules;
use super::survey::Survey;
use crate::Severity;
use crate::limits::MAX_DEPTH;

/// A node whose children are being read.
struct Open {
    head: Head,
    /// How many of them have been read.
    children: i32,
    /// Whether one was damaged, so that the count cannot be judged.
    has_damage: bool,
}

impl Open {
    fn new(head: Head) -> Self {
        Self {
            head,
            children: 0,
            has_damage: false,
        }
    }

    fn has_all_children(&self) -> bool {
        self.children == self.head.children
    }
}

/// Reads the nodes of a file whose header says that the name table is at `table`.
pub(super) fn read(bytes: &[u8], table: usize) -> Survey {
    let mut survey = read_by_size(bytes, table);
    if survey.findings.worst() == Some(Severity::Error) {
        // The table's offset may be wrong too, so to end where the sizes did is as good a sign.
        let is_credible = |other: &Survey| other.end == Some(table) || other.end == survey.end;
        survey = read_by_count(bytes).filter(is_credible).unwrap_or(survey);
    }
    survey.flaws.finish();
    survey
}

/// Reads with the counts only compared, and steps over what is damaged.
fn read_by_size(bytes: &[u8], table: usize) -> Survey {
    let mut survey = Survey::default();
    let mut open: Vec<Open> = Vec::new();
    let root_end = root_end(bytes, table);
    let mut at = HEADER_LEN;
    loop {
        while let Some(closed) = open.pop_if(|node| node.head.end == at) {
            if !closed.has_damage && !closed.has_all_children() {
                survey.report_count(bytes, closed.head, closed.children);
            }
        }
        let is_deepest = open.len() + 1 == MAX_DEPTH;
        let parent = open.last_mut();
        if at == root_end && survey.last_node.is_some() {
            survey.end = (at <= bytes.len()).then_some(at);
            break;
        }

        let parent_end = parent.as_ref().map_or(root_end, |parent| parent.head.end);
        let fits = |head: &Head| head.children_at <= head.end && head.end <= parent_end;
        let Some(head) = survey.read_head(bytes, at).filter(fits) else {
            let parent_start = parent.as_ref().map(|parent| parent.head.start);
            let Some(resume) = survey.skip_damaged(bytes, at, parent_start, parent_end) else {
                break;
            };
            if let Some(parent) = parent {
                parent.has_damage = true;
            }
            at = resume;
            continue;
        };
        if let Some(parent) = parent {
            parent.children += 1;
        }
        let is_leaf = head.is_leaf() && head.children == 0;
        if !is_leaf && is_deepest {
            let message = format_args!("expected at most {MAX_DEPTH} levels, found more");
            let span = at..at + SMALLEST_NODE;
            survey.findings.add(&rules::TOO_DEEP, span, "", message);
            break;
        }
        if !is_leaf {
            open.push(Open::new(head));
        }
        survey.count_node(head);
        at = head.children_at;
    }
    survey.stop = at;
    survey
}

/// Where the root ends, as far as its size and the length of the file tell.
fn root_end(bytes: &[u8], table: usize) -> usize {
    // With no table in sight the file may be cut, and sizes then rightly run past its end.
    let limit = if table < bytes.len() {
        bytes.len()
    } else {
        u32::MAX as usize
    };
    head::stated_end(bytes, HEADER_LEN).map_or(limit, |end| end.min(limit))
}

/// Reads with the sizes only compared. `None` if that does not get through the root.
fn read_by_count(bytes: &[u8]) -> Option<Survey> {
    let mut survey = Survey::default();
    let mut open: Vec<Open> = Vec::new();
    let mut at = HEADER_LEN;
    loop {
        let head = survey.read_head(bytes, at)?;
        if head.children < 0 || open.len() == MAX_DEPTH {
            return None;
        }
        open.push(Open::new(head));
        survey.count_node(head);
        at = head.children_at;
        while let Some(Open { head, .. }) = open.pop_if(|node| node.has_all_children()) {
            if head.end != at {
                survey.report_true_size(bytes, head.start..at);
                survey.flaws.add(FlawKind::Misstated, head.start, at);
            }
        }
        let Some(parent) = open.last_mut() else {
            survey.end = Some(at);
            survey.stop = at;
            return Some(survey);
        };
        parent.children += 1;
    }
}
