//! `map#_l.bin` and `map#_z.bin`: the parts of a map's state that are RELOAD documents.

use std::sync::LazyLock;

use super::rules;
use crate::reload::Node;
use crate::rsav::{LAST_NPC, MAX_EXTRA_LENGTH, check_extra};
use crate::schema::build::{MAX, blob, flag, int, key, node, text};
use crate::schema::{Row, Schema};
use crate::{Findings, Value};

/// The engine holds a width or a height in 16 signed bits.
const LONGEST_SIDE: i64 = i16::MAX as i64;

pub(super) static NPCS: LazyLock<Schema> = LazyLock::new(|| Schema::new("npcs", NPC_ROWS));
pub(super) static ZONES: LazyLock<Schema> = LazyLock::new(|| Schema::new("zonemap", ZONE_ROWS));

#[rustfmt::skip]
static NPC_ROWS: &[Row] = &[
    node("", "A map's NPC instances"),
    key("npc", LAST_NPC, "Instance"),
    int("npc/id", "NPC definition").range(0, MAX),
    int("npc/pool", "0 the map's definitions, 1 the global ones").optional(),
    int("npc/x", "Pixels"),
    int("npc/y", "Pixels"),
    int("npc/z", "Pixels above the ground").optional(),
    int("npc/d", "Direction. Pathfinding can leave -1").range(-1, 3).usual(0, 3),
    int("npc/fr", "Walk frame"),
    int("npc/xgo", "Pixels left to move").optional(),
    int("npc/ygo", "Pixels left to move").optional(),
    int("npc/extravec", "Length of the extra data, as a slice's extra").optional().range(0, MAX_EXTRA_LENGTH),
    int("npc/extravec/int", "The next value").list(),
    int("npc/extravec/repeat", "So many more of the last value").list().range(0, MAX_EXTRA_LENGTH),
    flag("npc/ignore_walls", "Passes walls"),
    flag("npc/not_obstruction", "Can be walked through"),
    flag("npc/suspend_use", "Cannot be used"),
    flag("npc/suspend_move", "Does not move by itself"),
    int("npc/edit", "Always 0").optional(),
];

#[rustfmt::skip]
static ZONE_ROWS: &[Row] = &[
    node("", "A map's zones"),
    int("w", "Width in tiles").essential().range(0, LONGEST_SIDE),
    int("h", "Height in tiles").essential().range(0, LONGEST_SIDE),
    node("zones", "The zones in use"),
    key("zones/zone", MAX, "Zone id"),
    text("zones/zone/name", "Its name").optional(),
    int("zones/zone/extravec", "Length of the extra data, as a slice's extra").optional().range(0, MAX_EXTRA_LENGTH),
    int("zones/zone/extravec/int", "The next value").list(),
    int("zones/zone/extravec/repeat", "So many more of the last value").list().range(0, MAX_EXTRA_LENGTH),
    node("rows", "Which tiles are in which zone"),
    key("rows/y", LONGEST_SIDE - 1, "Row"),
    key("rows/y/zone", MAX, "Zone id"),
    blob("rows/y/zone/spans", "Run lengths, by turns outside and inside the zone; a run over 255 is split as 255, 0"),
];

/// The rules for NPC instances and zones that their schemas cannot state.
pub(super) fn check(root: Node<'_>, findings: &mut Findings) {
    // The root's own children are the NPCs.
    let zones = root.child("zones").into_iter().flat_map(Node::children);
    for owner in root.children().chain(zones) {
        if let Some(extra) = owner.child("extravec") {
            check_extra(extra, findings);
        }
    }
    if let Some(width) = root.child_int("w")
        && let Some(height) = root.child_int("h")
        && let Some(rows) = root.child("rows")
    {
        for row in rows.children_named("y") {
            check_row(row, width, height, findings);
        }
    }
}

/// Checks that a row of zones lies within the map.
fn check_row(row: Node<'_>, width: i64, height: i64, findings: &mut Findings) {
    if let Value::Int(y) = row.value()
        && y >= height
    {
        let message = format_args!("expected a row below {height}, found {y}");
        findings.add(&rules::BAD_LUMP, row.value_span(), "", message);
    }
    for spans in row.children().filter_map(|zone| zone.child("spans")) {
        let Value::Bytes(runs) = spans.value() else {
            continue;
        };
        let covered: i64 = runs.iter().map(|&run| i64::from(run)).sum();
        if covered > width {
            let message = format_args!("expected runs of at most {width} tiles, found {covered}");
            findings.add(&rules::BAD_LUMP, spans.value_span(), "", message);
        }
    }
}
