use hashbrown::HashSet;

use super::{CURRENT_VERSION, SCHEMA, last_inventory_slot, rules};
use crate::reload::{self, Document, Node};
use crate::schema::{self, Scope};
use crate::text::{excerpt, plural};
use crate::{Decoded, Findings, Value};

/// Applies every rule.
pub fn check(bytes: &[u8]) -> Findings {
    decode_checked(bytes).findings
}

pub(super) fn decode_checked(bytes: &[u8]) -> Decoded<Document<'_>> {
    let Decoded {
        value: document,
        mut findings,
    } = reload::decode_checked(bytes);
    check_tree(
        &document,
        Context::of(Some(&document), Some(&document)),
        None,
        &mut findings,
    );
    Decoded {
        value: document,
        findings,
    }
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
        let version = ver.and_then(|document| document.root()?.child("ver"));
        let size = size.and_then(|document| document.root()?.child("inventory")?.child_int("size"));
        let version = version.map(|ver| ver.value().int().unwrap_or(0));
        Self {
            version,
            inventory_size: size.unwrap_or(0),
            version_lost: false,
        }
    }

    /// Damage hides whether the save has a version, so its lack is no finding.
    pub(crate) fn forget_version(&mut self) {
        self.version_lost = true;
    }
}

/// Checks a whole save's tree, or one lump's share of it, and names the findings' fields.
pub(crate) fn check_tree(
    document: &Document<'_>,
    context: Context,
    lump: Option<&'static str>,
    findings: &mut Findings,
) {
    let scope = Scope {
        version: context.version,
        lump,
    };
    if schema::check(document, &SCHEMA, scope, findings)
        && let Some(root) = document.root().filter(|_| document.is_whole())
    {
        for section in root.children() {
            match section.name().unwrap_or_default() {
                b"ver" => check_version(section, findings),
                b"script" => check_script_ids(section, findings),
                b"slices" => check_slices(section, findings),
                b"tags" | b"onetime" => check_bits(section, findings),
                b"party" => check_party(section, context, findings),
                b"inventory" => check_inventory(section, context, findings),
                // A slot may leave the vehicle's id to whoever turns it into an RSAV file.
                b"vehicle" => check_vehicle(section, lump.is_none(), findings),
                _ => {}
            }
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
    reload::name_fields(document, Some(&SCHEMA), findings);
}

fn check_version(ver: Node<'_>, findings: &mut Findings) {
    if let Value::Int(version) = ver.value()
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
        if trigger.child("id").is_none() && trigger.value() != Value::Int(0) {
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
        .child_int("count")
        .and_then(|count| u16::try_from(count).ok());
    let (Some(count), Some(data)) = (count.map(usize::from), set.child("data")) else {
        return;
    };
    let Value::Bytes(bits) = data.value() else {
        return;
    };
    // The engine writes whole 16-bit words, rounding down.
    let written = count / 16 * 2;
    let beyond = bits
        .iter()
        .enumerate()
        .skip(count / 8)
        .find_map(|(at, byte)| {
            let unloaded = byte >> count.saturating_sub(at * 8);
            (unloaded != 0).then(|| count.max(at * 8) + unloaded.trailing_zeros() as usize)
        });
    if bits.len() < written && count <= 16_000 {
        let message = format_args!("expected {}, found {}", plural(written, "byte"), bits.len());
        findings.add(&rules::BITS_LOST, data.value_span(), "", message);
    } else if let Some(bit) = beyond {
        let at = data.value_span().range().end - bits.len() + bit / 8;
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
    let occupied = |slot: Node<'_>| {
        slot.child("id")
            .is_some_and(|id| id.value() != Value::Int(-1))
    };
    if !party.children_named("slot").any(occupied) {
        findings.add(
            &rules::EMPTY_PARTY,
            party.span(),
            "",
            "expected a slot with an `id`, found none",
        );
    }
}

fn check_inventory(inventory: Node<'_>, context: Context, findings: &mut Findings) {
    let last = last_inventory_slot(context.inventory_size);
    for slot in inventory
        .child("slots")
        .into_iter()
        .flat_map(Node::children)
    {
        if let Value::Int(index @ ..=super::LAST_INVENTORY_SLOT) = slot.value()
            && index > last
            && slot.is("slot")
        {
            let message = format_args!("expected a slot from 0 to {last}, found {index}");
            findings.add(&rules::ITEM_BEYOND_SIZE, slot.value_span(), "", message);
        }
    }
}

fn check_vehicle(vehicle: Node<'_>, needs_id: bool, findings: &mut Findings) {
    if vehicle
        .child("state")
        .and_then(|state| state.child_int("active"))
        .unwrap_or(0)
        == 0
    {
        return;
    }
    match vehicle.child("id") {
        None if needs_id => {
            let message = "expected the id of the vehicle being ridden, found none";
            findings.add(&rules::VEHICLE_UNKNOWN, vehicle.span(), "id", message);
        }
        Some(id) if id.value() == Value::Int(-1) => {
            findings.add(
                &rules::VEHICLE_STUCK,
                id.value_span(),
                "",
                "expected a vehicle, found -1",
            );
        }
        _ => {}
    }
}

const SLICE_TYPES: [&str; 14] = [
    "Special",
    "Root",
    "Container",
    "Rectangle",
    "Line",
    "Sprite",
    "Text",
    "Map",
    "Grid",
    "Ellipse",
    "Scroll",
    "Select",
    "Panel",
    "Layout",
];
const HANDLE_SLOT_MASK: i64 = (1 << 21) - 1;

fn check_slices(slices: Node<'_>, findings: &mut Findings) {
    let mut handles = HashSet::new();
    let mut levels: Vec<_> = vec![slices.children_named("sprite_layer")];
    while let Some(level) = levels.last_mut() {
        let Some(slice) = level.next() else {
            levels.pop();
            continue;
        };
        for property in slice.children() {
            match property.name().unwrap_or_default() {
                b"type" => check_slice_type(property, findings),
                b"tableslot_handle" => {
                    let handle = property.value().int().unwrap_or(0);
                    if handle != 0 && !handles.insert(handle & HANDLE_SLOT_MASK) {
                        let message = format_args!("expected a new handle, found {handle} again");
                        findings.add(&rules::SLICE_HANDLE, property.value_span(), "", message);
                    }
                }
                b"extra" => check_extra(property, findings),
                b"children" => levels.push(property.children_named("")),
                _ => {}
            }
        }
    }
}

fn check_slice_type(property: Node<'_>, findings: &mut Findings) {
    if let Value::Bytes(name) = property.value()
        && !SLICE_TYPES.iter().any(|known| known.as_bytes() == name)
    {
        let message = format_args!("expected a slice type, found \"{}\"", excerpt(name));
        findings.add(&rules::SLICE_TYPE, property.value_span(), "", message);
    }
}

/// Checks an array of extra data, of a slice, an NPC or a zone.
pub(crate) fn check_extra(extra: Node<'_>, findings: &mut Findings) {
    let Value::Int(length @ 0..) = extra.value() else {
        return;
    };
    let values = extra.children().map(|run| match run.is("repeat") {
        true => run
            .value()
            .int()
            .unwrap_or(0)
            .clamp(0, super::MAX_EXTRA_LENGTH),
        false => run.is("int").into(),
    });
    let values: i64 = values.sum();
    if values > length {
        let message = format_args!("expected at most {length} values, found {values}");
        findings.add(&rules::EXTRA_OVERFLOW, extra.value_span(), "", message);
    }
}
