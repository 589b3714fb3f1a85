//! Says what is wrong with a node that the checker's hot loop cannot pass.

use std::ops::RangeInclusive;

use super::parent::{Parent, UNORDERED};
use super::row::{Kind, Presence, Row};
use super::rules;
use super::table::{Place, ROOT, RowId, Schema};
use super::types::{self, Fit};
use super::variant::Variants;
use crate::finding::Findings;
use crate::reload::{Document, Node};
use crate::rule::Rule;
use crate::text::excerpt;

/// What a document is meant to hold.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scope {
    /// The save's format version; `None` for one that holds only exported globals.
    pub(crate) version: Option<i64>,
    /// The lump of a slot that it is; `None` for a whole tree.
    pub(crate) lump: Option<&'static str>,
    /// Whether its reader takes a number from text or from a float, as the engine does in a save.
    pub(crate) converts_numbers: bool,
    /// Whether the caller has judged the root's name.
    pub(crate) allows_any_root: bool,
}

impl Scope {
    /// For a schema that has neither versions nor lumps.
    pub(crate) const WHOLE: Self = Self {
        version: Some(0),
        lump: None,
        converts_numbers: false,
        allows_any_root: false,
    };
}

pub(super) struct Examiner<'e> {
    document: &'e Document<'e>,
    schema: &'static Schema,
    version: Option<i64>,
    converts_numbers: bool,
    /// The lumps, as bits, whose nodes the document may hold.
    lumps: u32,
    findings: &'e mut Findings,
    notes: Vec<Note>,
    variants: Variants<'e>,
}

/// A note is given once for each row, since it mostly holds for all 41 party slots alike.
struct Note {
    row: RowId,
    /// Where the first node that it is about starts. For an absent node, this is the parent.
    node: usize,
    about: About,
    count: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum About {
    /// A node that the engine fills in from the game is not there.
    Absent,
    /// A node that only old engines wrote is there.
    Obsolete,
}

impl<'e> Examiner<'e> {
    pub(super) fn new(
        document: &'e Document<'e>,
        schema: &'static Schema,
        scope: Scope,
        lumps: u32,
        findings: &'e mut Findings,
    ) -> Self {
        Self {
            document,
            schema,
            version: scope.version,
            converts_numbers: scope.converts_numbers,
            lumps,
            findings,
            notes: Vec::new(),
            variants: Variants::default(),
        }
    }

    /// Reports what is not plain about a node, and says whether its children are worth checking.
    pub(super) fn examine(
        &mut self,
        parent: &Parent,
        row: RowId,
        node: Node<'_>,
        is_repeated: bool,
    ) -> bool {
        let place = self.schema.at(row);
        // A node that cannot be read, or has no name in the table, has its finding already.
        let Some(name) = node.name().filter(|_| !node.is_damaged()) else {
            return false;
        };
        // To a parent of another type it is one more property that nothing reads.
        let parent_node = self.document.at(parent.start);
        if !self.variants.reads(parent_node, place.row()) {
            return false;
        }
        let name = excerpt(name);
        let mut report = |rule, message: std::fmt::Arguments<'_>| {
            self.findings.add(rule, node.span(), "", message);
        };
        // The table answers with the root's row for a name that it does not know.
        if row == ROOT {
            let message = format_args!("expected a known node, found `{name}`");
            report(&rules::UNKNOWN_NODE, message);
            return false;
        }
        // A repeat is not split among lumps, so only its own lump may hold it.
        let relations = place.relations();
        let lumps = if is_repeated {
            1 << relations.lump
        } else {
            relations.lumps
        };
        if lumps & parent.lumps == 0 {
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
            match place.row().own_rule {
                Some(rule) => report(rule, format_args!("expected no `{name}`, found one")),
                None => self.note(row, node.start(), About::Obsolete),
            }
        }
        self.examine_value(node, place.row(), parent);
        true
    }

    fn examine_value(&mut self, node: Node<'_>, row: &Row, parent: &Parent) {
        let found = node.value();
        match types::fit(row.kind, found, self.converts_numbers) {
            Fit::Right => {}
            Fit::Odd => self.report_type(node, row, &rules::ODD_TYPE),
            Fit::Wrong if row.unused => return self.report_type(node, row, &rules::UNUSED_VALUE),
            Fit::Wrong => return self.report_type(node, row, &rules::WRONG_TYPE),
        }
        if matches!(row.kind, Kind::Int | Kind::Key)
            && let Some(found) = found.exact_int()
        {
            self.examine_integer(node, row, found, parent);
        }
    }

    fn examine_integer(&mut self, node: Node<'_>, row: &Row, found: i64, parent: &Parent) {
        if !row.range.contains(&found) {
            let rule = if row.unused {
                &rules::UNUSED_VALUE
            } else {
                &rules::OUT_OF_RANGE
            };
            report_range(rule, node, &row.range, found, self.findings);
        } else if !row.usual.contains(&found) {
            let rule = row.own_rule.unwrap_or(&rules::UNUSUAL_VALUE);
            report_range(rule, node, &row.usual, found, self.findings);
        } else if row.repeats_key
            && let Some(key) = self.document.at(parent.start).value().exact_int()
            && key != found
        {
            let message = format_args!("expected its parent's key {key}, found {found}");
            let span = node.value_span();
            self.findings.add(&rules::UNUSUAL_VALUE, span, "", message);
        }
    }

    fn report_type(&mut self, node: Node<'_>, row: &Row, rule: &'static Rule) {
        let value = node.value_span().range();
        let with_type_code = value.start - 1..value.end;
        let expected = types::expected(row.kind);
        let found = node.value();
        let message = format_args!("expected {expected}, found {found}");
        self.findings.add(rule, with_type_code, "", message);
    }

    /// At the end of a node, reports the keys that it has twice and the children that it lacks.
    pub(super) fn close(&mut self, parent: &Parent) {
        let node = self.document.at(parent.start);
        let place = self.schema.at(parent.row);
        if parent.last_key == UNORDERED {
            self.report_repeated_keys(node, place);
        }
        // A save of only exported globals rightly lacks nearly everything.
        let holds_only_globals = self.version.is_none() && place.is_shared();
        if holds_only_globals || !self.document.is_whole() {
            return;
        }
        let missing = place.relations().expected.without(parent.seen);
        for child in place.children() {
            let is_missing = missing.contains(child.relations().member);
            let belongs_here = child.relations().needed_in & self.lumps != 0;
            let is_old_enough = child.row().since <= self.version.unwrap_or(0).max(0);
            if is_missing && belongs_here && is_old_enough {
                self.report_missing(node, child);
            }
        }
    }

    fn report_missing(&mut self, parent: Node<'_>, place: Place) {
        let row = place.row();
        let is_own_lump = self.lumps & (1 << place.relations().lump) != 0;
        let rule = match row.presence {
            Presence::Defaulted => return self.note(place.id, parent.start(), About::Absent),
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
                if let Some(Ok(key)) = child.value().exact_int().map(i32::try_from) {
                    keys.push((key, child.start() as u32));
                }
            }
            keys.sort_unstable();
            for [(key, _), (next_key, start)] in keys.array_windows() {
                if key == next_key {
                    let span = self.document.at(*start as usize).span();
                    let message = format_args!("expected a new key, found {key} again");
                    self.findings.add(&rules::REPEATED_NODE, span, "", message);
                }
            }
        }
    }

    fn note(&mut self, row: RowId, node: usize, about: About) {
        match self.notes.iter_mut().find(|note| note.row == row) {
            Some(note) => note.count += 1,
            None => self.notes.push(Note {
                row,
                node,
                about,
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
            if note.about == About::Absent {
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

/// Reports that a node's integer is outside a range.
pub(crate) fn report_range(
    rule: &'static Rule,
    node: Node<'_>,
    range: &RangeInclusive<i64>,
    found: i64,
    findings: &mut Findings,
) {
    let lowest = *range.start();
    let highest = *range.end();
    let span = node.value_span();
    if lowest == i32::MIN.into() && highest < i32::MAX.into() && found > highest {
        let message = format_args!("expected at most {highest}, found {found}");
        findings.add(rule, span, "", message);
    } else {
        let message = format_args!("expected {lowest} to {highest}, found {found}");
        findings.add(rule, span, "", message);
    }
}
