//! A document as fields: its header, its nodes with their paths, and its name table.

use std::fmt::Write;
use std::ops::Range;

use super::document::Document;
use super::head::{self, Head, SIZE_LEN, kind};
use super::paths::{Guide, Occurrence};
use super::twins::{Standings, Twins};
use super::view::NodeView;
use super::{names, read, vli};
use crate::field::{Field, FieldKind, Role, Visitor, visit_unparsed};
use crate::path::{push_suffix, spell_name};
use crate::segment::{self, Segment, SegmentKind};
use crate::value::Value;

/// Walks a document, damaged or not. `guide` is the root's.
pub(crate) fn fields(bytes: &[u8], guide: impl Guide, visit: Visitor<'_>) {
    let document = read::decode_unnamed(bytes).value;
    let mut at = 0;
    if let Some(root) = document.root() {
        at = root.span().offset;
        visit(&Field {
            meaning: "magic, version, header length, offset of the name table",
            ..Field::new(Role::Derived, "header", Value::Null, 0..at)
        });
        let root_name = NodeView::name(root).into();
        visit(&Field::new(Role::Encoding, "root", root_name, at..at));
    }
    let mut walk = Walk::new(&document, guide);
    for head in document.heads() {
        if head.kind == kind::DAMAGED {
            walk.pass_node(head);
            continue;
        }
        visit_unparsed(at..head.start, visit);
        at = head.children_at;
        walk.visit_node(head, visit);
    }
    at = visit_name_table(bytes, &document, at, visit);
    visit_unparsed(at..bytes.len(), visit);
}

/// Divides a node's own bytes. It gives nothing for a node that is cut short.
pub(crate) fn segments(own: &[u8]) -> Vec<Segment> {
    let Ok(head) = head::read(own, 0, |_| {}) else {
        return Vec::new();
    };
    segment::ending_at(&[
        (SegmentKind::Size, SIZE_LEN),
        (SegmentKind::Name, head.value_at - 1),
        (SegmentKind::Type, head.value_at),
        (SegmentKind::Value, head.count_at),
        (SegmentKind::Children, own.len()),
    ])
}

/// Visits the nodes in order. One path grows and shrinks with the walk, so depth costs nothing.
struct Walk<'d, G> {
    document: &'d Document<'d>,
    root_guide: G,
    /// Each name of the table, as a path has it.
    spelled_names: Vec<String>,
    twins: Twins<'d>,
    ancestors: Vec<Ancestor<G>>,
    path: String,
}

/// A node whose descendants are being visited.
struct Ancestor<G> {
    end: usize,
    path_len: usize,
    guide: G,
    /// Whether the engine uses it, and not a twin of it or of one of its ancestors.
    is_used: bool,
    /// Those of the children that are still to come.
    standings: Standings,
}

impl<'d, G: Guide> Walk<'d, G> {
    fn new(document: &'d Document<'d>, root_guide: G) -> Self {
        let spelled = |name: &&[u8]| spell_name(name).to_string();
        Self {
            document,
            root_guide,
            spelled_names: document.names().iter().map(spelled).collect(),
            twins: Twins::new(document, root_guide),
            ancestors: Vec::new(),
            path: String::new(),
        }
    }

    /// Moves on to a node, and gives its standing among its twins.
    fn pass_node(&mut self, head: Head) -> Occurrence {
        let has_ended = |ancestor: &mut Ancestor<G>| ancestor.end <= head.start;
        while self.ancestors.pop_if(has_ended).is_some() {}
        match self.ancestors.last_mut() {
            Some(parent) => parent.standings.take_next(),
            None => Occurrence::ONLY,
        }
    }

    fn visit_node(&mut self, head: Head, visit: Visitor<'_>) {
        let occurrence = self.pass_node(head);
        let value = head.value(self.document.bytes);
        let mut guide = self.root_guide;
        let mut is_chosen = true;
        let mut is_used = true;
        let mut name = 0..0;
        if let Some(parent) = self.ancestors.last() {
            guide = self.twins.guide_to(head.name.into(), parent.guide);
            is_chosen = occurrence.is_used(guide);
            is_used = parent.is_used && is_chosen;
            self.path.truncate(parent.path_len);
            let key = value.int().filter(|_| guide.is_keyed());
            name = self.push_step(head.name.into(), key, occurrence.shown(guide));
        }

        let has_children = self.document.has_children(head);
        let mut field = Field {
            step: &self.path[name.start..],
            name: &self.path[name],
            depth: self.ancestors.len(),
            has_children,
            kind: kind_without_schema(value, has_children),
            ..Field::new(Role::Data, &self.path, value, head.own_bytes())
        };
        if !is_chosen {
            field.twin = occurrence.nth;
        }
        guide.describe(&mut field, is_used);
        visit(&field);

        if has_children {
            self.ancestors.push(Ancestor {
                end: head.end,
                path_len: self.path.len(),
                guide,
                is_used,
                standings: self.twins.rank_children(head, guide),
            });
        }
    }

    /// Appends a node's step to its parent's path, and returns where the step's name is.
    fn push_step(&mut self, name: usize, key: Option<i64>, nth: Option<usize>) -> Range<usize> {
        let path = &mut self.path;
        if !path.is_empty() {
            path.push('/');
        }
        let start = path.len();
        let Some(spelled) = self.spelled_names.get(name) else {
            // Writing to a string cannot fail.
            let _ = write!(path, "?{name}");
            return start..path.len();
        };
        path.push_str(spelled);
        let end = path.len();
        push_suffix(path, spelled.is_empty(), key, nth);
        start..end
    }
}

fn kind_without_schema(value: Value<'_>, has_children: bool) -> FieldKind {
    match value {
        Value::Null if has_children => FieldKind::Container,
        Value::Null => FieldKind::Flag,
        _ => FieldKind::Plain,
    }
}

/// Visits as much of the name table as lies after `at`, and returns where that ends.
fn visit_name_table(bytes: &[u8], document: &Document<'_>, at: usize, visit: Visitor<'_>) -> usize {
    let start = document.table.start;
    let up_to_table_end = &bytes[..document.table.end];
    let Some((count, mut end)) = vli::read(up_to_table_end, start).filter(|_| at <= start) else {
        return at;
    };
    visit_unparsed(at..start, visit);
    visit(&Field::new(
        Role::Derived,
        "name count",
        count.into(),
        start..end,
    ));
    while let Some((name, name_end)) = names::name_at(up_to_table_end, end) {
        visit(&Field::new(
            Role::Encoding,
            "name",
            name.into(),
            end..name_end,
        ));
        end = name_end;
    }
    end
}
