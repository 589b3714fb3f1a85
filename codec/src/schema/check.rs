//! One pass over a tape, with names resolved once and a plain node decided by table look-ups.

use super::{Compiled, Kind, Place, Presence, Schema, rules};
use crate::reload::{Document, Node, kind};
use crate::text::excerpt;
use crate::{Findings, Rule, Span, Value};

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
    pub(crate) const WHOLE: Self = Self { version: Some(0), lump: None };
}

/// A node whose children are being checked.
#[derive(Clone, Copy)]
struct Parent<'s> {
    compiled: &'s Compiled,
    row: u16,
    node: u32,
    after: u32,
    seen: u64,
    /// Keys that only rise cannot repeat. `i64::MAX` once one has not risen.
    last_key: i64,
}

struct Checker<'c> {
    document: &'c Document<'c>,
    schema: &'static Schema,
    scope: Scope,
    lumps: u32,
    findings: &'c mut Findings,
    /// Notes are given once for each row: its rule, its first node, and how many there are.
    notes: Vec<(u16, &'static Rule, u32, usize)>,
}

/// Checks the document, and says whether its root is the schema's, so that more checks make sense.
///
/// A finding's field is left for [`name_fields`](crate::reload::name_fields) to complete.
pub(crate) fn check(
    document: &Document<'_>,
    schema: &'static Schema,
    scope: Scope,
    findings: &mut Findings,
) -> bool {
    let Some(root) = document.root().filter(|_| document.names_whole) else { return false };
    if !root.is(schema.root_name) {
        let found = excerpt(root.name().unwrap_or_default());
        let message = format_args!("expected the root `{}`, found `{found}`", schema.root_name);
        findings.add(&rules::WRONG_ROOT, root.span(), "", message);
        return false;
    }
    let lumps = scope.lump.and_then(|lump| schema.lump_id(lump)).map_or(u32::MAX, |id| 1 << id);
    let mut checker = Checker { document, schema, scope, lumps, findings, notes: Vec::new() };
    checker.walk();
    checker.report_notes();
    true
}

impl Checker<'_> {
    fn walk(&mut self) {
        let (document, schema, lumps) = (self.document, self.schema, self.lumps);
        let columns: Vec<_> = document.names().iter().map(|name| schema.column(name)).collect();
        let (cells, table, rows) =
            (&document.cells[..], &schema.children[..], &schema.compiled[..]);
        let open = |row: u16, node: u32, after: u32| {
            let compiled = &rows[usize::from(row)];
            Parent { compiled, row, node, after, seen: 0, last_key: i64::MIN }
        };
        let mut parent = open(0, 0, cells[0].after);
        let mut ancestors = Vec::with_capacity(16);
        let mut index = 1;
        loop {
            while index >= parent.after {
                if parent.compiled.expected & !parent.seen != 0 || parent.last_key == i64::MAX {
                    self.close(parent.row, parent.node, parent.seen, parent.last_key == i64::MAX);
                }
                let Some(grandparent) = ancestors.pop() else { return };
                parent = grandparent;
            }
            let cell = cells[index as usize];
            let column = columns.get(usize::from(cell.name)).copied().unwrap_or(0);
            let row = table[parent.compiled.line as usize + usize::from(column)];
            let compiled = &rows[usize::from(row)];
            let value = document.int(cell);
            let repeated = parent.seen & compiled.single != 0;
            let plain = (compiled.plain_kinds >> cell.kind & 1 != 0)
                & (compiled.plain_range.0 <= value)
                & (value <= compiled.plain_range.1)
                & (compiled.lumps & lumps != 0)
                & !repeated;
            parent.seen |= compiled.bit;
            if !plain && !self.examine(parent.row, row, index, repeated) {
                index = cell.after;
                continue;
            }
            if compiled.keyed {
                parent.last_key = if value > parent.last_key { value } else { i64::MAX };
            } else if compiled.repeats_key
                && plain
                && value != document.int(cells[parent.node as usize])
            {
                self.report_wrong_echo(parent.node, index);
            }
            if cell.after != index + 1 {
                ancestors.push(std::mem::replace(&mut parent, open(row, index, cell.after)));
            } else if compiled.expected != 0 {
                self.close(row, index, 0, false);
            }
            index += 1;
        }
    }

    fn place(&self, index: u16) -> Place {
        Place { schema: self.schema, index }
    }

    /// Reports what is not plain about a node, and says whether its children are worth checking.
    #[cold]
    #[inline(never)]
    fn examine(&mut self, parent: u16, row: u16, index: u32, repeated: bool) -> bool {
        let (node, place) = (self.document.at(index), self.place(row));
        if node.cell().kind == kind::DAMAGED {
            return false;
        }
        let name = excerpt(node.name().unwrap_or_default());
        let mut report = |rule, message: std::fmt::Arguments<'_>| {
            self.findings.add(rule, node.span(), "", message);
            false
        };
        if row == 0 {
            !Place { index: parent, ..place }.row().open
                && report(
                    &rules::UNKNOWN_NODE,
                    format_args!("expected a known node, found `{name}`"),
                )
        } else if repeated {
            report(&rules::REPEATED_NODE, format_args!("expected one `{name}`, found another"))
        } else if place.compiled().lumps & self.lumps == 0 {
            let message = format_args!("expected `{name}` in {}, found it here", place.lump());
            report(&rules::MISPLACED_NODE, message)
        } else {
            if place.row().presence == Presence::Obsolete {
                self.note(row, &rules::OBSOLETE_NODE, index);
            }
            self.examine_value(node, place);
            true
        }
    }

    fn examine_value(&mut self, node: Node<'_>, place: Place) {
        let (row, found) = (place.row(), node.value());
        let (rule, expected) = match (row.kind, found) {
            (Kind::Int | Kind::Key, Value::Int(int)) => {
                let outside = |(lowest, highest)| !(lowest..=highest).contains(&int);
                let (rule, (lowest, highest)) = match (outside(row.range), outside(row.usual)) {
                    (true, _) => (&rules::OUT_OF_RANGE, row.range),
                    (false, true) => (&rules::UNUSUAL_VALUE, row.usual),
                    (false, false) => return,
                };
                let message = format_args!("expected {lowest} to {highest}, found {int}");
                return self.findings.add(rule, node.value_span(), "", message);
            }
            (Kind::Any, _)
            | (Kind::Container | Kind::Flag, Value::Null)
            | (Kind::Float, Value::Float(_))
            | (Kind::Text | Kind::Blob, Value::Bytes(_)) => return,
            (Kind::Container | Kind::Flag, _) => (&rules::ODD_TYPE, "no value"),
            (Kind::Float, Value::Int(_)) => (&rules::ODD_TYPE, "a float"),
            (Kind::Text, Value::Null | Value::Int(_)) => (&rules::ODD_TYPE, "text"),
            (Kind::Int | Kind::Key, _) => (&rules::WRONG_TYPE, "an integer"),
            (Kind::Float, _) => (&rules::WRONG_TYPE, "a float"),
            (Kind::Text, _) => (&rules::WRONG_TYPE, "text"),
            (Kind::Blob, _) => (&rules::WRONG_TYPE, "a string of bytes"),
        };
        let Span { offset, len } = node.value_span();
        let with_type_code = offset - 1..offset + len;
        self.findings.add(
            rule,
            with_type_code,
            "",
            format_args!("expected {expected}, found {found}"),
        );
    }

    #[cold]
    #[inline(never)]
    fn report_wrong_echo(&mut self, parent: u32, index: u32) {
        let (parent, node) = (self.document.at(parent), self.document.at(index));
        if let Value::Int(key) = parent.value() {
            let message = format_args!("expected its parent's key {key}, found {}", node.value());
            self.findings.add(&rules::UNUSUAL_VALUE, node.value_span(), "", message);
        }
    }

    /// Reports the children that a node lacks, and the keys that it has twice.
    #[inline(never)]
    fn close(&mut self, row: u16, index: u32, seen: u64, keys_may_repeat: bool) {
        let (node, place) = (self.document.at(index), self.place(row));
        if keys_may_repeat {
            self.report_repeated_keys(node, place);
        }
        let only_globals = self.scope.version.is_none() && place.is_shared();
        if place.compiled().expected & !seen == 0 || only_globals || !self.document.is_whole() {
            return;
        }
        for child in place.children() {
            let (row, compiled) = (child.row(), child.compiled());
            if place.compiled().expected & !seen & compiled.bit == 0
                || compiled.needed_in & self.lumps == 0
                || row.since > self.scope.version.unwrap_or(0)
            {
                continue;
            }
            let rule = match row.presence {
                Presence::Defaulted => {
                    self.note(child.index, &rules::HERO_DEFAULT, index);
                    continue;
                }
                Presence::Essential if self.lumps >> compiled.lump & 1 != 0 => {
                    &rules::MISSING_SECTION
                }
                _ => &rules::MISSING_NODE,
            };
            let message = format_args!("expected a child `{}`, found none", row.name());
            self.findings.add(rule, node.span(), row.name(), message);
        }
    }

    fn report_repeated_keys(&mut self, parent: Node<'_>, place: Place) {
        for keyed in place.children().filter(|child| child.row().kind == Kind::Key) {
            let key = |node: Node<'_>| Some((i32::try_from(node.value().int()?).ok()?, node.index));
            let mut keys: Vec<_> =
                parent.children_named(keyed.row().name()).filter_map(key).collect();
            keys.sort_unstable();
            for [(key, _), (next, index)] in keys.array_windows() {
                if key == next {
                    let message = format_args!("expected a new key, found {key} again");
                    self.findings.add(
                        &rules::REPEATED_NODE,
                        self.document.at(*index).span(),
                        "",
                        message,
                    );
                }
            }
        }
    }

    fn note(&mut self, row: u16, rule: &'static Rule, node: u32) {
        match self.notes.iter_mut().find(|note| note.0 == row) {
            Some(note) => note.3 += 1,
            None => self.notes.push((row, rule, node, 1)),
        }
    }

    fn report_notes(&mut self) {
        for &(row, rule, node, count) in &self.notes {
            let (name, span) = (self.place(row).row().name(), self.document.at(node).span());
            let (field, message) = match *rule == rules::HERO_DEFAULT {
                true => (name, format!("expected `{name}`, found none")),
                false => ("", format!("found `{name}`, which today's engine does not write")),
            };
            let others = if count > 1 { format!(" (in {count} places)") } else { String::new() };
            self.findings.add(rule, span, field, format_args!("{message}{others}"));
        }
    }
}
