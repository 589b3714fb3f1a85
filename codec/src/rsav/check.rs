//! The rules of an RSAV save that its schema table cannot state.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::extra::check_extra;
use super::order::check_order;
use super::playable::{check_active_heroes, check_control, check_leader};
use super::rules;
use super::slices::check_slices;
use super::table::{
    ACTIVE_SLOTS, CURRENT_VERSION, LAST_INVENTORY_SLOT, SCHEMA, last_inventory_slot,
};
use crate::bits::set_bits;
use crate::finding::{Decoded, Finding, Findings};
use crate::limits::MAX_BITS;
use crate::reload::{self, Document, Judge, Node, Undone};
use crate::schema::{self, Checked, Presence, Resolved, Scope};
use crate::text::{excerpt, plural};
use crate::value::Value;
use crate::{Class, Rule, Severity};

/// The last of the party slots whose heroes walk on the map, and of the places in their line.
const LAST_ACTIVE_SLOT: i32 = ACTIVE_SLOTS as i32 - 1;
/// The camera mode in which `arg1` is a place in the line.
const FOLLOW_HERO: i32 = 0;
/// The node that holds the format version.
const VERSION: &str = "ver";

/// Applies every rule.
pub fn check(bytes: &[u8]) -> Findings {
    decode(bytes).findings
}

/// The first finding that says that a node is not where or what an engine would have written.
/// After a repair, one shows that the damage was misread.
pub fn misfit(findings: &Findings) -> Option<&Finding> {
    misfits(findings).next()
}

/// Each finding of the kind that [`misfit`] gives the first of.
pub fn misfits(findings: &Findings) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|finding| is_a_misfit(finding.rule))
}

fn is_a_misfit(rule: &Rule) -> bool {
    let signs = [
        &schema::rules::UNKNOWN_NODE,
        &schema::rules::MISSING_NODE,
        &schema::rules::REPEATED_NODE,
        &schema::rules::ODD_TYPE,
        &schema::rules::UNUSED_VALUE,
        &rules::ROOT_NAME,
        &rules::SCRIPT_ID,
        &rules::SCRIPT_NAME,
        &rules::NO_VERSION,
    ];
    signs.contains(&rule)
}

/// Undoes a transfer as text, or one byte that was inserted, lost or changed. `None` if the file has
/// no such damage. The schema decides between mends that the container alone would allow.
pub fn undo(bytes: &[u8]) -> Option<Undone> {
    reload::undo_by(bytes, JUDGE)
}

const JUDGE: Judge = Judge {
    oddities: count_oddities,
    accepts_name: is_known_name,
};

fn count_oddities(bytes: &[u8]) -> usize {
    let decoded = apply_rules(bytes);
    // Real saves have unusual values, so a mend is no likelier for giving a usual one.
    let is_only_unusual = |rule: &Rule| {
        rule.class == Class::Value && rule.severity == Severity::Warning && !is_a_misfit(rule)
    };
    let unusual = decoded
        .findings
        .counts()
        .filter(|(rule, _)| is_only_unusual(rule));
    reload::oddities(&decoded) - unusual.map(|(_, count)| count).sum::<usize>()
}

/// Whether the root or any row of the schema has this name.
pub fn is_known_name(name: &[u8]) -> bool {
    static NAMES: LazyLock<BTreeSet<&[u8]>> = LazyLock::new(|| {
        let names = SCHEMA.places().map(|place| place.row().name());
        names.chain([SCHEMA.root_name]).map(str::as_bytes).collect()
    });
    NAMES.contains(name)
}

/// Applies every rule, and keeps the document. A [`SaveView`](super::SaveView) of its root reads it.
pub fn decode(bytes: &[u8]) -> Decoded<Document<'_>> {
    let mut decoded = apply_rules(bytes);
    if reload::blame_one_cause(bytes, &mut decoded.findings, JUDGE) {
        schema::name_fields(&decoded.value, Some(&SCHEMA), &mut decoded.findings);
    }
    decoded
}

fn apply_rules(bytes: &[u8]) -> Decoded<Document<'_>> {
    let checked = schema::decode(bytes, &SCHEMA, |document, findings| Scope {
        allows_any_root: check_root_name(document, findings),
        ..scope(int_at(document, VERSION), None)
    });
    // One document holds both the version and the size of the inventory.
    let document = Some(&checked.decoded.value);
    let context = Context::of(document, document);
    check_sections(checked, context, None)
}

/// Checks one lump's share of a save's tree.
pub(crate) fn check_share(bytes: &[u8], context: Context, lump: &'static str) -> Findings {
    let checked = schema::decode(bytes, &SCHEMA, |_, _| scope(context.version, Some(lump)));
    check_sections(checked, context, Some(lump)).findings
}

fn scope(version: Option<i64>, lump: Option<&'static str>) -> Scope {
    Scope {
        version,
        lump,
        converts_numbers: true,
        allows_any_root: false,
    }
}

fn int_at(document: &Document<'_>, path: &str) -> Option<i64> {
    let found = SCHEMA.resolve(document.root()?).at(path)?;
    Some(found.node.value().exact_int().unwrap_or(0))
}

/// What one part of a save must know of the others.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Context {
    version: Option<i64>,
    version_lost: bool,
    inventory_size: i64,
}

impl Context {
    /// From the documents that hold `ver` and `inventory/size`.
    pub(crate) fn of(ver: Option<&Document<'_>>, size: Option<&Document<'_>>) -> Self {
        let inventory_size = size.and_then(|document| int_at(document, "inventory/size"));
        Self {
            version: ver.and_then(|document| int_at(document, VERSION)),
            version_lost: false,
            inventory_size: inventory_size.unwrap_or(0),
        }
    }

    /// Damage hides whether the save has a version, so its lack is no finding.
    pub(crate) fn forget_version(&mut self) {
        self.version_lost = true;
    }
}

/// Checks a whole save's tree, or one lump's share of it, once it has been held to the schema. It
/// also names the findings' fields.
fn check_sections<'a>(
    checked: Checked<'a>,
    context: Context,
    lump: Option<&'static str>,
) -> Decoded<Document<'a>> {
    let mut decoded = checked.decoded;
    let document = &decoded.value;
    let findings = &mut decoded.findings;
    if checked.has_right_root
        && let Some(root) = document.root().filter(|_| document.is_whole())
    {
        for section in root.children() {
            match section.name().unwrap_or_default() {
                b"ver" => check_version(section, findings),
                b"state" => {
                    check_leader(section, findings);
                    check_camera(section, findings);
                }
                b"maps" => check_npcs(section, findings),
                b"script" => {
                    check_script_ids(section, findings);
                    check_control(section, findings);
                }
                b"slices" => check_slices(section, document.names(), findings),
                b"tags" | b"onetime" => check_bits(section, findings),
                b"party" => check_party(section, context, findings),
                b"inventory" => check_inventory(section, context, findings),
                // A slot may leave the vehicle's id to whoever turns it into an RSAV file.
                b"vehicle" => check_vehicle(section, lump.is_none(), findings),
                _ => {}
            }
        }
        // A slot's sections get their order when its lumps are merged.
        if lump.is_none() {
            check_order(root, findings);
        }
        if lump.is_none() && root.children().next().is_none() && findings.is_empty() {
            findings.add(
                &rules::NO_VERSION,
                root.span(),
                "ver",
                "expected `ver`, found an empty save",
            );
        }
    }
    schema::name_fields(document, Some(&SCHEMA), findings);
    decoded
}

/// Reports a save whose root has another name, and says whether this is one. Any other document
/// with such a root is left to the schema's check.
fn check_root_name(document: &Document<'_>, findings: &mut Findings) -> bool {
    let Some(root) = document.root().filter(|_| document.is_whole()) else {
        return false;
    };
    let is_essential = |section: Node<'_>| {
        let place = SCHEMA.root().child(section.name().unwrap_or_default());
        place.is_some_and(|place| place.row().presence == Presence::Essential)
    };
    let is_misnamed = !root.is(SCHEMA.root_name) && root.children().any(is_essential);
    if is_misnamed {
        let found = excerpt(root.name().unwrap_or_default());
        let message = format_args!("expected the root `{}`, found `{found}`", SCHEMA.root_name);
        findings.add(&rules::ROOT_NAME, root.span(), "", message);
    }
    is_misnamed
}

fn check_camera(state: Node<'_>, findings: &mut Findings) {
    let state = Resolved {
        node: state,
        place: SCHEMA.place("state"),
    };
    // The engine checks the arguments of the other modes, or can take any.
    if state.int_at("camera/mode") == FOLLOW_HERO
        && let Some(rank) = state.at("camera/arg1")
        // Anything but an integer of 32 bits has its finding from the table.
        && let Some(Ok(found)) = rank.node.value().exact_int().map(i32::try_from)
        && !(0..=LAST_ACTIVE_SLOT).contains(&found)
    {
        let message = format_args!("expected 0 to {LAST_ACTIVE_SLOT} in mode 0, found {found}");
        findings.add(&rules::CAMERA_TARGET, rank.node.value_span(), "", message);
    }
}

fn check_npcs(maps: Node<'_>, findings: &mut Findings) {
    let lists = maps.children().filter_map(|map| map.child("npcs"));
    for npc in lists.flat_map(Node::children) {
        if let Some(extra) = npc.child("extravec") {
            check_extra(extra, findings);
        }
    }
}

fn check_version(ver: Node<'_>, findings: &mut Findings) {
    if let Some(version) = ver.value().exact_int()
        && version > CURRENT_VERSION
        && i32::try_from(version).is_ok()
    {
        let message = format_args!("expected 0 to {CURRENT_VERSION}, found {version}");
        findings.add(&rules::NEWER_VERSION, ver.value_span(), "", message);
    }
}

fn check_script_ids(script: Node<'_>, findings: &mut Findings) {
    let triggers = script
        .children()
        .filter(|n| n.is("gameover_script") || n.is("loadgame_script"));
    for trigger in triggers {
        // A `name` has its finding from the table, and an `id` would not help beside it.
        let names_a_script = trigger.child("id").or(trigger.child("name")).is_some();
        if !names_a_script && trigger.value() != Value::Int(0) {
            let message = format_args!(
                "expected a child `id`, found {} in the node",
                trigger.value()
            );
            findings.add(&rules::SCRIPT_ID, trigger.span(), "", message);
        }
    }
}

fn check_bits(set: Node<'_>, findings: &mut Findings) {
    let count = set
        .child("count")
        .and_then(|count| count.value().exact_int());
    let count = count.map(u16::try_from);
    let (Some(Ok(count)), Some(data)) = (count, set.child("data")) else {
        return;
    };
    let Value::Bytes(bits) = data.value() else {
        return;
    };
    let count = usize::from(count);
    // The engine writes whole 16-bit words, rounding down.
    let written = count / u16::BITS as usize * size_of::<u16>();
    if bits.len() < written && count <= MAX_BITS {
        let message = format_args!("expected {}, found {}", plural(written, "byte"), bits.len());
        return findings.add(&rules::BITS_LOST, data.value_span(), "", message);
    }

    let whole_bytes = count / 8;
    let tail = bits.get(whole_bytes..).unwrap_or_default();
    let mut in_tail = set_bits(tail).map(|bit| 8 * whole_bytes + bit);
    if let Some(bit) = in_tail.find(|&bit| bit >= count) {
        let bits_start = data.value_span().range().end - bits.len();
        let at = bits_start + bit / 8;
        let message = format_args!("expected no bit set from {count} on, found bit {bit}");
        findings.add(&rules::BITS_LOST, at..at + 1, "", message);
    }
}

fn check_party(party: Node<'_>, context: Context, findings: &mut Findings) {
    if context.version.is_none() && !context.version_lost {
        findings.add(
            &rules::NO_VERSION,
            party.span(),
            "",
            "expected `ver` in a save with a party, found none",
        );
    }
    let mut is_empty = true;
    let mut active = [None; ACTIVE_SLOTS];
    for slot in party.children_named("slot") {
        let key = slot.value().exact_int();
        let index = key.and_then(|key| usize::try_from(key).ok());
        let active_index = index.filter(|&index| index < ACTIVE_SLOTS);
        // Most of the reserve is empty, and to search it all would slow every check.
        if active_index.is_none() && !is_empty {
            continue;
        }
        let Some(id) = slot.child("id") else {
            continue;
        };
        if let Some(index) = active_index {
            active[index] = Some(slot);
        }
        if id.value().exact_int() != Some(-1) {
            is_empty = false;
        } else if active_index.is_some() {
            let message = "expected a hero, found -1";
            findings.add(&rules::ABSENT_HERO, id.value_span(), "", message);
        }
    }
    if is_empty {
        let message = "expected a slot with an `id`, found none";
        findings.add(&rules::EMPTY_PARTY, party.span(), "", message);
    } else {
        check_active_heroes(party, active, findings);
    }
}

fn check_inventory(inventory: Node<'_>, context: Context, findings: &mut Findings) {
    let last = last_inventory_slot(context.inventory_size);
    for slot in inventory
        .child("slots")
        .into_iter()
        .flat_map(Node::children)
    {
        if let Some(index @ ..=LAST_INVENTORY_SLOT) = slot.value().exact_int()
            && index > last
            && slot.is("slot")
        {
            let message = format_args!("expected a slot from 0 to {last}, found {index}");
            findings.add(&rules::ITEM_BEYOND_SIZE, slot.value_span(), "", message);
        }
    }
}

fn check_vehicle(vehicle: Node<'_>, needs_id: bool, findings: &mut Findings) {
    let resolved = Resolved {
        node: vehicle,
        place: SCHEMA.place("vehicle"),
    };
    if resolved.int_at("state/active") == 0 {
        return;
    }
    match resolved.at("id").map(|id| id.node) {
        None if needs_id => {
            let message = "expected the id of the vehicle being ridden, found none";
            findings.add(&rules::VEHICLE_UNKNOWN, vehicle.span(), "id", message);
        }
        Some(id) if id.value().exact_int() == Some(-1) => {
            let message = "expected a vehicle, found -1";
            findings.add(&rules::VEHICLE_STUCK, id.value_span(), "", message);
        }
        _ => {}
    }
}
