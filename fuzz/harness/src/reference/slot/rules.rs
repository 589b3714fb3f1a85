//! The rules that the nodes of one lump can break.

use std::collections::{BTreeSet, HashMap};

use super::lumps::EXTRA;
use super::{int, names, shares};
use crate::reference::paths::resolve;
use crate::reference::rsav::{self, extra_values};
use crate::reference::schema::{self, Fault, Reading};
use crate::reference::table::{Presence, RSAV, Row, Table};
use crate::reference::{Node, Value};

/// The names of the children that hold an object's content.
pub const BODIES: [&str; 3] = ["array", "record", "string"];

/// What the rules of one lump need to know of the others.
#[derive(Debug)]
pub struct Context {
    /// The save's `ver`.
    pub version: Option<i64>,
    /// Whether damage hides if the save has a `ver`.
    pub is_version_lost: bool,
    /// The save's `inventory/size`.
    pub inventory_size: i64,
    /// The ids of the script objects; `None` if damage hides them.
    pub objects: Option<BTreeSet<i64>>,
}

/// What the engine reads at a path of a share.
pub fn int_at(share: &Node, path: &str) -> Option<i64> {
    let node = resolve(&RSAV, RSAV.root(), share, path)?;
    Some(node.value.as_int().unwrap_or(0))
}

/// The nodes of a share that belong in another lump.
pub fn misplaced<'a>(node: &'a Node, row: &Row, lump: &str) -> Vec<Fault<'a>> {
    let mut faults = Vec::new();
    for (child, shared) in shares::children(node, row) {
        let Some(row) = RSAV.child(row, &child.name) else {
            continue;
        };
        let is_repeat_away_from_home = row.is_shared && shared.is_none() && row.lump != lump;
        if !may_hold(lump, row) || is_repeat_away_from_home {
            faults.push(Fault::at("schema/misplaced-node", child));
        } else if shared.is_some() {
            faults.extend(misplaced(child, row, lump));
        }
    }
    faults
}

fn may_hold(lump: &str, row: &Row) -> bool {
    let has_a_part = || lump == EXTRA || RSAV.children(row).any(|row| may_hold(lump, row));
    row.lump == lump || row.is_shared && has_a_part()
}

/// Whether a lump lacks something of its own if it lacks a node of this row.
fn needs(lump: &str, row: &Row) -> bool {
    let has_a_part = || RSAV.children(row).any(|row| needs(lump, row));
    matches!(row.presence, Presence::Essential | Presence::Always)
        && (row.lump == lump || row.is_shared && has_a_part())
}

/// The rules of RSAV that a share breaks, if no node of it is [`misplaced`].
pub fn share_faults<'a>(share: &'a Node, lump: &str, context: &Context) -> Vec<Fault<'a>> {
    // The share is judged as a save, with what it must know of the others added at its end.
    let mut save = share.clone();
    if let Some(version) = context.version {
        save.add("ver", version);
    }
    if share.first("inventory").is_some() {
        let inventory = save.add("inventory", Value::Null);
        inventory.add("size", context.inventory_size);
    }
    let copies = save.descendants().map(std::ptr::from_ref);
    let originals: HashMap<_, _> = copies.zip(with_rows(share)).collect();

    let keep = |fault: Fault<'_>| {
        let &(node, row) = originals.get(&std::ptr::from_ref(fault.node))?;
        let rule = match (fault.rule, fault.missing) {
            ("rsav/section-order" | "rsav/vehicle-unknown", _) => return None,
            ("rsav/no-version", lacks) if lacks.is_some() || context.is_version_lost => {
                return None;
            }
            ("schema/missing-section" | "schema/missing-node", Some(name)) => {
                let child = RSAV.child(row?, name.as_bytes())?;
                if !needs(lump, child) {
                    return None;
                }
                // Only its home holds a shared node itself, so only there is it essential.
                if child.lump == lump {
                    fault.rule
                } else {
                    "schema/missing-node"
                }
            }
            (rule, _) => rule,
        };
        Some(Fault {
            rule,
            node,
            missing: fault.missing,
            byte: fault.byte,
        })
    };
    rsav::faults(&save).into_iter().filter_map(keep).collect()
}

/// Each node with its row, parents first.
fn with_rows(root: &Node) -> impl Iterator<Item = (&Node, Option<&'static Row>)> {
    let mut waiting = vec![(root, Some(RSAV.root()))];
    std::iter::from_fn(move || {
        let (node, row) = waiting.pop()?;
        for child in node.children.iter().rev() {
            waiting.push((child, row.and_then(|row| RSAV.child(row, &child.name))));
        }
        Some((node, row))
    })
}

/// The faults that its table alone shows in a lump that is no share.
pub fn table_faults<'a>(root: &'a Node, table: &Table) -> Vec<Fault<'a>> {
    let reading = Reading {
        version: Some(0),
        converts_numbers: false,
    };
    schema::faults(root, table, reading)
}

/// Every rule that a lump with a table of its own breaks, if it has the right root.
pub fn document_faults<'a>(root: &'a Node, table: &Table, context: &Context) -> Vec<Fault<'a>> {
    let mut rules = Rules {
        faults: table_faults(root, table),
        objects: context.objects.as_ref(),
    };
    match table.root_name {
        "scriptobjs" => rules.objects(root),
        "scrinterpret" => rules.threads(root),
        "names" => rules.names(root),
        _ => {
            rules.extras(root);
            rules.rows(root);
        }
    }
    rules.faults
}

/// How many tiles the runs of a `spans` node cover.
pub fn tiles_in(spans: &Node) -> Option<i64> {
    let runs = spans.value.as_bytes()?.iter();
    Some(runs.map(|&run| i64::from(run)).sum())
}

struct Rules<'a, 'c> {
    faults: Vec<Fault<'a>>,
    objects: Option<&'c BTreeSet<i64>>,
}

impl<'a> Rules<'a, '_> {
    fn report(&mut self, rule: &'static str, node: &'a Node) {
        self.faults.push(Fault::at(rule, node));
    }

    fn objects(&mut self, root: &'a Node) {
        for object in root.named("object") {
            if BODIES.iter().flat_map(|name| object.named(name)).count() != 1 {
                self.report("slot/bad-script-value", object);
            }
            self.values(object.first("array"));
            let record = object.first("record").into_iter();
            for field in record.flat_map(|record| record.named("field")) {
                self.values(Some(field));
            }
        }
        for binding in root.named("global").chain(root.named("npc")) {
            self.reference(binding);
        }
    }

    fn threads(&mut self, root: &'a Node) {
        for thread in root.named("thread") {
            self.values(thread.first("stack"));
            for frame in thread.named("frame") {
                self.values(frame.first("locals"));
                if frame.first("script").is_none() {
                    let fault = Fault::lacks("slot/frame-without-script", frame, "script");
                    self.faults.push(fault);
                }
            }
        }
    }

    fn values(&mut self, holder: Option<&'a Node>) {
        for node in holder.into_iter().flat_map(|holder| holder.named("value")) {
            let has_reference = node.first("ref").is_some();
            let is_number = matches!(node.value, Value::Int(_) | Value::Float(_));
            if has_reference && node.value == Value::Null {
                self.reference(node);
            } else if has_reference || !is_number {
                self.report("slot/bad-script-value", node);
            }
        }
    }

    fn reference(&mut self, holder: &'a Node) {
        if let (Some(ids), Some(node)) = (self.objects, holder.first("ref"))
            && int(node).is_some_and(|id| !ids.contains(&id))
        {
            self.report("slot/dangling-reference", node);
        }
    }

    fn names(&mut self, root: &'a Node) {
        let mut seen = BTreeSet::new();
        for node in root
            .named("global")
            .filter_map(|global| global.first("name"))
        {
            if let Some(name) = node.value.as_bytes()
                && !seen.insert(names::fold(name))
            {
                self.report("slot/duplicate-global-name", node);
            }
        }
    }

    /// The extra data of NPCs, which are the root's children, and of zones.
    fn extras(&mut self, root: &'a Node) {
        let lists = [Some(root), root.first("zones")].into_iter().flatten();
        let owners = lists.flat_map(|list| &list.children);
        for extra in owners.filter_map(|owner| owner.first("extravec")) {
            let length = extra.value.as_int().filter(|&length| length >= 0);
            if length.is_some_and(|length| extra_values(extra) > length) {
                self.report("rsav/extra-overflow", extra);
            }
        }
    }

    fn rows(&mut self, root: &'a Node) {
        let [width, height] = ["w", "h"].map(|side| root.first(side).and_then(int));
        let (Some(width), Some(height), Some(rows)) = (width, height, root.first("rows")) else {
            return;
        };
        for row in rows.named("y") {
            if int(row).is_some_and(|y| y >= height) {
                self.report("slot/bad-lump", row);
            }
            for spans in row.children.iter().filter_map(|zone| zone.first("spans")) {
                if tiles_in(spans).is_some_and(|tiles| tiles > width) {
                    self.report("slot/bad-lump", spans);
                }
            }
        }
    }
}
