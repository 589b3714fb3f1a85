//! Says what is wrong with a node at which the checker's hot loop has stopped.

use super::row::{Kind, Presence, Row};
use super::rules;
use super::skim::{Parent, UNORDERED};
use super::table::{Place, ROOT, RowId, Schema};
use crate::finding::Findings;
use crate::reload::{Document, Node, kind};
use crate::rule::Rule;
use crate::text::excerpt;
use crate::value::Value;

/// What a document is meant to hold.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scope {
    /// The save's format version; `None` for one that holds only exported globals.
    pub(crate) version: Option<i64>,
    /// The lump of a slot that it is; `None` for a whole tree.
    pub(crate) lump: Option<&'static str>,
}

impl Scope {
    /// For a schema that has neither versions nor lumps.
    pub(crate) const WHOLE: Self = Self {
        version: Some(0),
        lump: None,
    };
}

pub(super) struct Examiner<'e> {
    document: &'e Document<'e>,
    schema: &'static Schema,
    version: Option<i64>,
    /// The lumps, as bits, whose nodes the document may hold.
    lumps: u32,
    findings: &'e mut Findings,
    notes: Vec<Note>,
}

/// A note is given once for each row, since it mostly holds for all 41 party slots alike.
struct Note {
    row: RowId,
    /// The first node that it is about. For an absent node, this is the parent.
    node: u32,
    is_absent: bool,
    count: usize,
}

impl<'e> Examiner<'e> {
    pub(super) fn new(
        document: &'e Document<'e>,
        schema: &'static Schema,
        version: Option<i64>,
        lumps: u32,
        findings: &'e mut Findings,
    ) -> Self {
        Self {
            document,
            schema,
            version,
            lumps,
            findings,
            notes: Vec::new(),
        }
    }

    /// Reports what is not plain about a node, and says whether its children are worth checking.
    pub(super) fn examine(
        &mut self,
        parent: Parent,
        row: RowId,
        index: u32,
        is_repeated: bool,
    ) -> bool {
        let node = self.document.at(index);
        let place = self.schema.at(row);
        // A node that cannot be read, or has no name in the table, has its finding already.
        let Some(name) = node.name().filter(|_| node.cell().kind != kind::DAMAGED) else {
            return false;
        };
        let name = excerpt(name);
        let mut report = |rule, message: std::fmt::Arguments<'_>| {
            self.findings.add(rule, node.span(), "", message);
        };
        if row == ROOT {
            let message = format_args!("expected a known node, found `{name}`");
            report(&rules::UNKNOWN_NODE, message);
            return false;
        }
        if place.relations().lumps & parent.lumps == 0 {
            let message = format_args!("expected `{name}` in {}, found it here", place.lump());
            report(&rules::MISPLACED_NODE, message);
            self.findings.skip_checks();
            return false;
        }
        if is_repeated {
            let message = format_args!("expected one `{name}`, found another");
            report(&rules::REPEATED_NODE, message);
        }
        if place.row().presence == Presence::Obsolete {
            self.note(row, index, false);
        }
        let parent_key = self.document.at(parent.node).value().int();
        match (parent_key, node.value()) {
            (Some(key), Value::Int(found)) if place.row().repeats_key && found != key => {
                self.report_other_key(node, place.row(), key, found);
            }
            (_, Value::Int(found)) if matches!(place.row().kind, Kind::Int | Kind::Key) => {
                self.examine_integer(node, place.row(), found);
            }
            _ => self.examine_type(node, place.row()),
        }
        true
    }

    fn report_other_key(&mut self, node: Node<'_>, row: &Row, key: i64, found: i64) {
        if !row.range.contains(&found) {
            return self.examine_integer(node, row, found);
        }
        let message = format_args!("expected its parent's key {key}, found {found}");
        let span = node.value_span();
        self.findings.add(&rules::UNUSUAL_VALUE, span, "", message);
    }

    fn examine_integer(&mut self, node: Node<'_>, row: &Row, found: i64) {
        let (rule, range) = if !row.range.contains(&found) {
            (&rules::OUT_OF_RANGE, &row.range)
        } else if !row.usual.contains(&found) {
            (&rules::UNUSUAL_VALUE, &row.usual)
        } else {
            return;
        };
        let message = format_args!(
            "expected {} to {}, found {found}",
            range.start(),
            range.end()
        );
        self.findings.add(rule, node.value_span(), "", message);
    }

    fn examine_type(&mut self, node: Node<'_>, row: &Row) {
        let found = node.value();
        let Some((rule, expected)) = type_fault(row.kind, found) else {
            return;
        };
        let value = node.value_span().range();
        let with_type_code = value.start - 1..value.end;
        let message = format_args!("expected {expected}, found {found}");
        self.findings.add(rule, with_type_code, "", message);
    }

    /// At the end of a node, reports the keys that it has twice and the children that it lacks.
    pub(super) fn close(&mut self, parent: Parent) {
        let node = self.document.at(parent.node);
        let place = self.schema.at(parent.row);
        if parent.last_key == UNORDERED {
            self.report_repeated_keys(node, place);
        }
        // A save of only exported globals rightly lacks nearly everything.
        let holds_only_globals = self.version.is_none() && place.is_shared();
        if holds_only_globals || !self.document.is_whole() {
            return;
        }
        let missing = place.relations().expected & !parent.seen;
        for child in place.children() {
            let is_missing = missing & child.relations().bit != 0;
            let belongs_here = child.relations().needed_in & self.lumps != 0;
            let is_old_enough = child.row().since <= self.version.unwrap_or(0);
            if is_missing && belongs_here && is_old_enough {
                self.report_missing(node, child);
            }
        }
    }

    fn report_missing(&mut self, parent: Node<'_>, place: Place) {
        let row = place.row();
        let is_own_lump = self.lumps & (1 << place.relations().lump) != 0;
        let rule = match row.presence {
            Presence::Defaulted => return self.note(place.id, parent.index, true),
            Presence::Essential if is_own_lump => &rules::MISSING_SECTION,
            _ => &rules::MISSING_NODE,
        };
        let message = format_args!("expected a child `{}`, found none", row.name());
        self.findings.add(rule, parent.span(), row.name(), message);
    }

    fn report_repeated_keys(&mut self, parent: Node<'_>, place: Place) {
        let rows = place.children().map(Place::row);
        for row in rows.filter(|row| row.kind == Kind::Key) {
            let mut keys = Vec::new();
            for child in parent.children_named(row.name()) {
                if let Some(Ok(key)) = child.value().int().map(i32::try_from) {
                    keys.push((key, child.index));
                }
            }
            keys.sort_unstable();
            for [(key, _), (next_key, index)] in keys.array_windows() {
                if key == next_key {
                    let span = self.document.at(*index).span();
                    let message = format_args!("expected a new key, found {key} again");
                    self.findings.add(&rules::REPEATED_NODE, span, "", message);
                }
            }
        }
    }

    fn note(&mut self, row: RowId, node: u32, is_absent: bool) {
        match self.notes.iter_mut().find(|note| note.row == row) {
            Some(note) => note.count += 1,
            None => self.notes.push(Note {
                row,
                node,
                is_absent,
                count: 1,
            }),
        }
    }

    pub(super) fn report_notes(&mut self) {
        for note in &self.notes {
            let name = self.schema.at(note.row).row().name();
            let span = self.document.at(note.node).span();
            let places = match note.count {
                1 => String::new(),
                count => format!(" (in {count} places)"),
            };
            if note.is_absent {
                let message = format_args!("expected `{name}`, found none{places}");
                self.findings.add(&rules::HERO_DEFAULT, span, name, message);
            } else {
                let message =
                    format_args!("found `{name}`, which today's engine does not write{places}");
                self.findings.add(&rules::OBSOLETE_NODE, span, "", message);
            }
        }
    }
}

/// The rule that a value breaks in a node of this kind, with what was expected there.
fn type_fault(kind: Kind, found: Value<'_>) -> Option<(&'static Rule, &'static str)> {
    match (kind, found) {
        (Kind::Any, _)
        | (Kind::Container | Kind::Flag, Value::Null)
        | (Kind::Int | Kind::Key, Value::Int(_))
        | (Kind::Float, Value::Float(_))
        | (Kind::Text | Kind::Blob | Kind::Bits | Kind::Bit, Value::Bytes(_)) => None,
        (Kind::Container | Kind::Flag, _) => Some((&rules::ODD_TYPE, "no value")),
        (Kind::Float, Value::Int(_)) => Some((&rules::ODD_TYPE, "a float")),
        (Kind::Text, Value::Null | Value::Int(_)) => Some((&rules::ODD_TYPE, "text")),
        (Kind::Int | Kind::Key, _) => Some((&rules::WRONG_TYPE, "an integer")),
        (Kind::Float, _) => Some((&rules::WRONG_TYPE, "a float")),
        (Kind::Text, _) => Some((&rules::WRONG_TYPE, "text")),
        (Kind::Blob | Kind::Bits | Kind::Bit, _) => Some((&rules::WRONG_TYPE, "a string of bytes")),
    }
}
