//! The rules for saved slices, which are the things that scripts have put on the screen.

use hashbrown::HashSet;

use super::rules;
use super::table::MAX_EXTRA_LENGTH;
use crate::finding::Findings;
use crate::reload::Node;
use crate::text::excerpt;
use crate::value::Value;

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

/// The low bits of a handle are its place in the engine's table; the rest count its reuses.
const HANDLE_SLOT_MASK: i64 = (1 << 21) - 1;

pub(super) fn check_slices(slices: Node<'_>, findings: &mut Findings) {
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
    let mut values = 0;
    for run in extra.children() {
        if run.is("int") {
            values += 1;
        } else if run.is("repeat") {
            values += run.value().int().unwrap_or(0).clamp(0, MAX_EXTRA_LENGTH);
        }
    }
    if values > length {
        let message = format_args!("expected at most {length} values, found {values}");
        findings.add(&rules::EXTRA_OVERFLOW, extra.value_span(), "", message);
    }
}
