//! One pass over a tape, with names resolved once and a plain node decided by table look-ups.

use super::{Compiled, Kind, Place, Presence, Schema, rules};
use crate::reload::{Cell, Document, Node, kind};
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
    pub(crate) const WHOLE: Self = Self {
        version: Some(0),
        lump: None,
    };
}

/// A node whose children are being checked.
#[derive(Clone, Copy)]
struct Parent {
    /// The children that have come up, as bits.
    seen: u64,
    /// Keys that only rise cannot repeat. [`UNORDERED`] once one has not risen.
    last_key: i64,
    node: u32,
    after: u32,
    /// The lumps whose nodes may be below it.
    lumps: u32,
    /// Its row's line of children, kept here to spare the hot loop a look-up.
    line: u16,
    row: u8,
}

const UNORDERED: i64 = i64::MAX;

/// Where the pass is.
#[derive(Clone, Copy)]
struct Cursor {
    index: u32,
    parent: Parent,
}

/// What the pass looks up.
struct Tables<'t> {
    document: &'t Document<'t>,
    schema: &'static Schema,
    /// The schema's column for each name in the document's table.
    columns: Vec<u8>,
}

impl<'t> Tables<'t> {
    /// Whether a node's descendants are byte for byte `previous`, which they then replace.
    #[inline(never)]
    fn is_like(&self, previous: &mut Option<&'t [u8]>, index: u32) -> bool {
        let own = self.document.at(index).descendant_bytes();
        self.document.is_whole() && previous.replace(own) == Some(own)
    }

    #[inline(always)]
    fn row_of(&self, cell: Cell, parent: Parent) -> u8 {
        let column = self
            .columns
            .get(usize::from(cell.name))
            .copied()
            .unwrap_or(0);
        self.schema.children[parent.line as usize + usize::from(column)]
    }

    #[inline(always)]
    fn compiled(&self, row: u8) -> &'static Compiled {
        &self.schema.compiled[usize::from(row)]
    }

    /// Whether a `spells` node has its parent's key.
    #[inline(always)]
    fn echoes_key(&self, cell: Cell, parent: Parent) -> bool {
        self.document.int(cell) == self.document.int(self.document.cells[parent.node as usize])
    }
}

impl Cursor {
    /// Counts the node, and moves to its first child or past it.
    #[inline(always)]
    fn enter(
        &mut self,
        cell: Cell,
        row: u8,
        compiled: &Compiled,
        lumps: u32,
        ancestors: &mut Vec<Parent>,
    ) {
        self.parent.seen |= compiled.bit;
        if cell.after != self.index + 1 || compiled.expected != 0 {
            let parent = Parent {
                seen: 0,
                last_key: i64::MIN,
                node: self.index,
                after: cell.after,
                lumps,
                line: compiled.line,
                row,
            };
            ancestors.push(std::mem::replace(&mut self.parent, parent));
        }
        self.index += 1;
    }

    #[inline(always)]
    fn note_key(&mut self, key: i64) {
        self.parent.last_key = if key > self.parent.last_key {
            key
        } else {
            UNORDERED
        };
    }

    /// Goes on for as long as there is nothing to report. This is the hot loop.
    #[inline(never)]
    fn skim(&mut self, tables: &Tables<'_>, ancestors: &mut Vec<Parent>) {
        let (mut cursor, cells) = (*self, &tables.document.cells[..]);
        // The descendants of the last party slot. Had there been anything to say of them, the loop would
        // have ended. Most of a save is empty party slots, all alike, and checking one is checking all.
        let mut plain_twin = None;
        loop {
            let parent = cursor.parent;
            if cursor.index >= parent.after {
                let is_settled = tables.compiled(parent.row).expected & !parent.seen == 0
                    && parent.last_key != UNORDERED;
                let Some(grandparent) = ancestors.pop_if(|_| is_settled) else {
                    break;
                };
                cursor.parent = grandparent;
                continue;
            }
            let cell = cells[cursor.index as usize];
            let row = tables.row_of(cell, parent);
            let compiled = tables.compiled(row);
            if compiled.plain_kinds >> (cell.kind & 7) & 1 == 0
                || parent.seen & compiled.single != 0
                || compiled.lumps & parent.lumps == 0
            {
                if row != 0 || !tables.compiled(parent.row).open {
                    break;
                }
                cursor.index = cell.after;
                continue;
            }
            if compiled.bounded {
                let value = tables.document.int(cell);
                if value < compiled.plain_range.0 || value > compiled.plain_range.1 {
                    break;
                } else if compiled.keyed {
                    cursor.note_key(value);
                    if compiled.often_alike && tables.is_like(&mut plain_twin, cursor.index) {
                        (cursor.index, cursor.parent.seen) =
                            (cell.after, parent.seen | compiled.bit);
                        continue;
                    }
                } else if compiled.repeats_key && !tables.echoes_key(cell, parent) {
                    break;
                }
            }
            cursor.enter(cell, row, compiled, parent.lumps, ancestors);
        }
        *self = cursor;
    }
}

struct Checker<'c> {
    document: &'c Document<'c>,
    schema: &'static Schema,
    scope: Scope,
    lumps: u32,
    findings: &'c mut Findings,
    /// Notes are given once for each row: its rule, its first node, and how many there are.
    notes: Vec<(u8, &'static Rule, u32, usize)>,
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
    let Some(root) = document.root().filter(|_| document.names_whole) else {
        return false;
    };
    if !root.is(schema.root_name) {
        let found = excerpt(root.name().unwrap_or_default());
        let message = format_args!("expected the root `{}`, found `{found}`", schema.root_name);
        findings.add(&rules::WRONG_ROOT, root.span(), "", message);
        findings.skip_checks();
        return false;
    }
    let lumps = scope
        .lump
        .and_then(|lump| schema.lump_id(lump))
        .map_or(u32::MAX, |id| 1 << id);
    let mut checker = Checker {
        document,
        schema,
        scope,
        lumps,
        findings,
        notes: Vec::new(),
    };
    checker.walk();
    checker.report_notes();
    true
}

impl Checker<'_> {
    fn walk(&mut self) {
        let (document, schema) = (self.document, self.schema);
        let columns = document
            .names()
            .iter()
            .map(|name| schema.column(name))
            .collect();
        let tables = Tables {
            document,
            schema,
            columns,
        };
        let after = document.cells[0].after;
        let root = Parent {
            seen: 0,
            last_key: i64::MIN,
            node: 0,
            after,
            lumps: self.lumps,
            line: 0,
            row: 0,
        };
        let (mut cursor, mut ancestors) = (
            Cursor {
                index: 1,
                parent: root,
            },
            Vec::with_capacity(16),
        );
        loop {
            cursor.skim(&tables, &mut ancestors);
            let Cursor { index, parent } = cursor;
            if index >= parent.after {
                self.close(parent);
                let Some(grandparent) = ancestors.pop() else {
                    return;
                };
                cursor.parent = grandparent;
                continue;
            }
            let cell = document.cells[index as usize];
            let row = tables.row_of(cell, parent);
            let compiled = tables.compiled(row);
            let repeated = parent.seen & compiled.single != 0;
            if self.examine(parent, row, index, repeated) {
                if compiled.keyed {
                    cursor.note_key(document.at(index).value().int().unwrap_or(UNORDERED));
                }
                // A repeated container is not split among lumps, but kept whole.
                cursor.enter(
                    cell,
                    row,
                    compiled,
                    if repeated { u32::MAX } else { parent.lumps },
                    &mut ancestors,
                );
            } else {
                (cursor.index, cursor.parent.seen) = (cell.after, parent.seen | compiled.bit);
            }
        }
    }

    fn place(&self, index: u8) -> Place {
        Place {
            schema: self.schema,
            index,
        }
    }

    /// Reports what is not plain about a node, and says whether its children are worth checking.
    fn examine(&mut self, parent: Parent, row: u8, index: u32, repeated: bool) -> bool {
        let (node, place) = (self.document.at(index), self.place(row));
        // A node with no name in the table has its finding already.
        if node.cell().kind == kind::DAMAGED || node.name().is_none() {
            return false;
        }
        let name = excerpt(node.name().unwrap_or_default());
        let mut report = |rule, message: std::fmt::Arguments<'_>| {
            self.findings.add(rule, node.span(), "", message);
        };
        if row == 0 {
            report(
                &rules::UNKNOWN_NODE,
                format_args!("expected a known node, found `{name}`"),
            );
            return false;
        }
        if place.compiled().lumps & parent.lumps == 0 {
            report(
                &rules::MISPLACED_NODE,
                format_args!("expected `{name}` in {}, found it here", place.lump()),
            );
            return false;
        }
        if repeated {
            report(
                &rules::REPEATED_NODE,
                format_args!("expected one `{name}`, found another"),
            );
        }
        if place.row().presence == Presence::Obsolete {
            self.note(row, &rules::OBSOLETE_NODE, index);
        }
        match (self.document.at(parent.node).value(), node.value()) {
            (Value::Int(key), Value::Int(found))
                if place.row().repeats_key && key != found && i32::try_from(found).is_ok() =>
            {
                let message = format_args!("expected its parent's key {key}, found {found}");
                self.findings
                    .add(&rules::UNUSUAL_VALUE, node.value_span(), "", message);
            }
            _ => self.examine_value(node, place),
        }
        true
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

    /// Reports the children that a node lacks, and the keys that it has twice.
    fn close(&mut self, parent: Parent) {
        let Parent {
            row,
            node: index,
            seen,
            ..
        } = parent;
        let (node, place) = (self.document.at(index), self.place(row));
        if parent.last_key == UNORDERED {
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
        for keyed in place
            .children()
            .filter(|child| child.row().kind == Kind::Key)
        {
            let key = |node: Node<'_>| Some((i32::try_from(node.value().int()?).ok()?, node.index));
            let mut keys: Vec<_> = parent
                .children_named(keyed.row().name())
                .filter_map(key)
                .collect();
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

    fn note(&mut self, row: u8, rule: &'static Rule, node: u32) {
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
                false => (
                    "",
                    format!("found `{name}`, which today's engine does not write"),
                ),
            };
            let others = if count > 1 {
                format!(" (in {count} places)")
            } else {
                String::new()
            };
            self.findings
                .add(rule, span, field, format_args!("{message}{others}"));
        }
    }
}
