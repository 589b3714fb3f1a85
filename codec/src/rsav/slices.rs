//! The rules for saved slices, which are the things that scripts have put on the screen.
//!
//! The table has each property's type and range. These are the rules that take in more than one.

use std::ops::RangeInclusive;

use hashbrown::HashSet;

use super::extra::check_extra;
use super::rules;
use super::table::MOST_PIXELS;
use crate::finding::Findings;
use crate::reload::Node;
use crate::rule::Rule;
use crate::schema::report_range;
use crate::schema::rules::{OUT_OF_RANGE, UNUSUAL_VALUE};
use crate::text::excerpt;
use crate::value::Value;

/// The types that these rules tell apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SliceType {
    Ellipse,
    Rectangle,
    Scroll,
    Sprite,
    Other,
    /// The engine has none of this name.
    Unknown,
}

impl SliceType {
    fn named(name: &[u8]) -> Self {
        match name {
            b"Ellipse" => Self::Ellipse,
            b"Rectangle" => Self::Rectangle,
            b"Scroll" => Self::Scroll,
            b"Sprite" => Self::Sprite,
            b"Container" | b"Grid" | b"Layout" | b"Line" | b"Map" => Self::Other,
            b"Panel" | b"Root" | b"Select" | b"Special" | b"Text" => Self::Other,
            _ => Self::Unknown,
        }
    }
}

/// The low bits of a handle are its place in the engine's table; the rest count its reuses.
const HANDLE_SLOT_MASK: i64 = (1 << 21) - 1;

/// The top five bits of a handle say what kind of thing it is for. Old handles have 0 there.
const HANDLE_KIND_SHIFT: u32 = 27;
const FIRST_SLICE_HANDLE_KIND: i32 = 12;

/// The lookup code that the engine gives `sprite_layer`, whatever the save says.
const SCRIPT_LAYER_LOOKUP: i64 = -100_005;
const LAST_BOX_STYLE: i64 = 14;
const LAST_TRANSLUCENCY: i64 = 3;

/// An image of more pixels than this takes seconds to draw.
const SLOW_IMAGE_AREA: i64 = 100_000_000;
/// An image of more pixels than this needs more memory than a 32-bit engine can get at once.
const LARGEST_IMAGE_AREA: i64 = 1 << 30;

/// A property that these rules look at.
#[derive(Clone, Copy)]
enum Property {
    Type,
    Class,
    Handle,
    Extra,
    Children,
    Width,
    Height,
    Style,
    Translucency,
    Scaled,
    Opacity,
}

impl Property {
    const COUNT: usize = Self::Opacity as usize + 1;

    fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"type" => Self::Type,
            b"class" => Self::Class,
            b"tableslot_handle" => Self::Handle,
            b"extra" => Self::Extra,
            b"children" => Self::Children,
            b"w" => Self::Width,
            b"h" => Self::Height,
            b"style" => Self::Style,
            b"trans" => Self::Translucency,
            b"scaled" => Self::Scaled,
            b"opacity" => Self::Opacity,
            _ => return None,
        })
    }
}

/// Those of one slice. Of a repeated one, the engine takes the first.
struct Properties<'d> {
    nodes: [Option<Node<'d>>; Property::COUNT],
    /// A type that is missing or is no text counts as another one.
    slice_type: SliceType,
}

impl<'d> Properties<'d> {
    /// `by_name` has the property for each name in the document's table.
    fn of(slice: Node<'d>, by_name: &[Option<Property>]) -> Self {
        let mut found = Self {
            nodes: [None; _],
            slice_type: SliceType::Other,
        };
        for node in slice.children() {
            if let Some(&Some(property)) = by_name.get(node.name_index()) {
                found.nodes[property as usize].get_or_insert(node);
            }
        }
        if let Some(Value::Bytes(name)) = found.get(Property::Type).map(Node::value) {
            found.slice_type = SliceType::named(name);
        }
        found
    }

    fn get(&self, property: Property) -> Option<Node<'d>> {
        self.nodes[property as usize]
    }
}

pub(super) fn check_slices(slices: Node<'_>, names: &[&[u8]], findings: &mut Findings) {
    let Some(layer) = slices.child("sprite_layer") else {
        return;
    };
    let lookups = SCRIPT_LAYER_LOOKUP..=SCRIPT_LAYER_LOOKUP;
    check_range(layer.child("lookup"), lookups, &UNUSUAL_VALUE, findings);

    let by_name: Vec<_> = names.iter().copied().map(Property::named).collect();
    let mut handles = HashSet::new();
    let children = check_slice(layer, &by_name, &mut handles, findings);
    let mut levels = Vec::from_iter(children.map(Node::children));
    while let Some(level) = levels.last_mut() {
        let Some(slice) = level.next() else {
            levels.pop();
            continue;
        };
        let children = check_slice(slice, &by_name, &mut handles, findings);
        levels.extend(children.map(Node::children));
    }
}

/// Checks one slice, and returns the node that holds its children.
fn check_slice<'d>(
    slice: Node<'d>,
    by_name: &[Option<Property>],
    handles: &mut HashSet<i64>,
    findings: &mut Findings,
) -> Option<Node<'d>> {
    let properties = Properties::of(slice, by_name);
    check_type(slice, &properties, findings);
    check_size(&properties, findings);
    check_by_type(&properties, findings);
    if let Some(handle) = properties.get(Property::Handle) {
        check_handle(handle, handles, findings);
    }
    if let Some(extra) = properties.get(Property::Extra) {
        check_extra(extra, findings);
    }
    properties.get(Property::Children)
}

fn check_type(slice: Node<'_>, properties: &Properties<'_>, findings: &mut Findings) {
    let Some(node) = properties.get(Property::Type) else {
        let message = "expected a child `type`, found none";
        return findings.add(&rules::SLICE_TYPE, slice.span(), "type", message);
    };
    if properties.slice_type == SliceType::Unknown
        && let Value::Bytes(name) = node.value()
    {
        let message = format_args!("expected a slice type, found \"{}\"", excerpt(name));
        findings.add(&rules::SLICE_TYPE, node.value_span(), "", message);
    }
    if let Some(class) = properties.get(Property::Class)
        && let Value::Bytes(name @ [_, ..]) = class.value()
    {
        let message = format_args!("expected no class, found \"{}\"", excerpt(name));
        findings.add(&rules::SLICE_TYPE, class.value_span(), "", message);
    }
}

fn check_size(properties: &Properties<'_>, findings: &mut Findings) {
    let sides = [
        properties.get(Property::Width),
        properties.get(Property::Height),
    ];
    let [width, height] = sides.map(|side| int_of(side).unwrap_or(0).abs());
    let longer_side = if width >= height {
        properties.get(Property::Width)
    } else {
        properties.get(Property::Height)
    };
    let Some(longer_side) = longer_side else {
        return;
    };
    let is_one_image = match properties.slice_type {
        SliceType::Ellipse => true,
        SliceType::Sprite => {
            int_of(properties.get(Property::Scaled)).is_some_and(|scaled| scaled != 0)
        }
        _ => false,
    };
    let area = width * height;
    if is_one_image && area > SLOW_IMAGE_AREA {
        let rule = if area > LARGEST_IMAGE_AREA {
            &rules::SLICE_TOO_LARGE
        } else {
            &rules::MAY_HANG
        };
        let message =
            format_args!("expected at most {SLOW_IMAGE_AREA} pixels, found {width} by {height}");
        return findings.add(rule, longer_side.value_span(), "", message);
    }
    if width.max(height) > MOST_PIXELS {
        for side in sides {
            check_range(side, -MOST_PIXELS..=MOST_PIXELS, &rules::MAY_HANG, findings);
        }
    }
}

/// Checks the ranges that the table cannot hold: those that differ by type, and that of a float.
fn check_by_type(properties: &Properties<'_>, findings: &mut Findings) {
    let style = properties.get(Property::Style);
    match properties.slice_type {
        SliceType::Rectangle => {
            check_range(style, -1..=LAST_BOX_STYLE, &UNUSUAL_VALUE, findings);
            let translucency = properties.get(Property::Translucency);
            check_range(
                translucency,
                0..=LAST_TRANSLUCENCY,
                &UNUSUAL_VALUE,
                findings,
            );
        }
        // Unlike a rectangle, a scroll bar looks its style up unchecked.
        SliceType::Scroll => check_range(style, 0..=LAST_BOX_STYLE, &OUT_OF_RANGE, findings),
        SliceType::Sprite => {
            if let Some(node) = properties.get(Property::Opacity)
                && let Some(opacity) = node.value().exact_float()
                && !(0.0..=1.0).contains(&opacity)
            {
                let message = format_args!("expected 0 to 1, found {}", node.value());
                findings.add(&UNUSUAL_VALUE, node.value_span(), "", message);
            }
        }
        _ => {}
    }
}

fn check_handle(node: Node<'_>, handles: &mut HashSet<i64>, findings: &mut Findings) {
    let Some(handle) = int_of(Some(node)).filter(|&handle| handle != 0) else {
        return;
    };
    let kind = handle as i32 >> HANDLE_KIND_SHIFT;
    let is_for_a_slice = kind == 0 || kind >= FIRST_SLICE_HANDLE_KIND;
    // Place 0 of the table stands for no handle.
    let place = handle & HANDLE_SLOT_MASK;
    if !is_for_a_slice || place == 0 {
        let message = format_args!("expected a slice's handle, found {handle}");
        findings.add(&rules::SLICE_HANDLE, node.value_span(), "", message);
    } else if !handles.insert(place) {
        let message = format_args!("expected a new handle, found {handle} again");
        findings.add(&rules::SLICE_HANDLE, node.value_span(), "", message);
    }
}

fn check_range(
    property: Option<Node<'_>>,
    range: RangeInclusive<i64>,
    rule: &'static Rule,
    findings: &mut Findings,
) {
    if let Some(node) = property
        && let Some(found) = int_of(property)
        && !range.contains(&found)
    {
        report_range(rule, node, &range, found, findings);
    }
}

/// A property's integer of 32 bits. Any other value has its finding from the table.
#[inline]
fn int_of(property: Option<Node<'_>>) -> Option<i64> {
    let int = property?.value().exact_int()?;
    i32::try_from(int).is_ok().then_some(int)
}
