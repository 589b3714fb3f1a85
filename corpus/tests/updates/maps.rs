//! Changes to a map's size, walls and NPCs.

use savecheck_codec::Value;
use savecheck_codec::reload::Tree;

use crate::common::lumps::{HEADER_BYTES, Lumps};
use crate::{FRESH, QUIET, changes, common, findings, fresh_with};

impl Lumps {
    /// Gives map 0 a lump of this size, which is 0 but for some cells.
    fn with_grid(self, lump: &str, [width, height]: [u8; 2], cells: &[([u8; 2], u8)]) -> Self {
        let mut grid = vec![0; usize::from(width) * usize::from(height)];
        for &([x, y], cell) in cells {
            grid[usize::from(y) * usize::from(width) + usize::from(x)] = cell;
        }
        let size = [width, 0, height, 0];
        self.with(lump, [&[0; HEADER_BYTES][..], &size, &grid].concat())
    }

    fn with_tiles(self, size: [u8; 2], cells: &[([u8; 2], u8)]) -> Self {
        self.with_grid("demo.t00", size, cells)
    }

    /// Map 0 is then 40 by 40 tiles.
    fn with_walls(self, cells: &[([u8; 2], u8)]) -> Self {
        let sized = self.with_tiles([40, 40], &[]);
        sized.with_grid("demo.p00", [40, 40], cells)
    }
}

#[test]
fn a_map_that_shrinks_is_found_and_one_that_grows_or_is_repainted_is_not() {
    let old = Lumps::new().with_tiles([40, 30], &[([3, 3], 1)]);
    let smaller = Lumps::new().with_tiles([40, 20], &[([3, 3], 1)]);
    assert_eq!(
        changes(&old, &smaller),
        ["game/off-map: map 0 (Home) was 40 by 30 tiles, and is now 40 by 20"]
    );
    assert_eq!(changes(&smaller, &old), QUIET);
    let repainted = Lumps::new().with_tiles([40, 30], &[([0, 0], 9)]);
    assert_eq!(changes(&old, &repainted), QUIET);

    let in_the_south = fresh_with(&[("state/caterpillar/hero[0]/y", 500)]);
    assert_eq!(
        findings(&in_the_south, Some(&old), &smaller),
        ["game/off-map: expected y 0 to 380 on map 0 (Home), found 500"]
    );
    assert_eq!(findings(&common::save(FRESH), Some(&old), &smaller), QUIET);
    assert_eq!(findings(&in_the_south, Some(&old), &repainted), QUIET);
}

#[test]
fn a_save_offset_may_move_only_with_the_tiles() {
    const OFFSET_X: usize = 20;
    let old = Lumps::new().with_tiles([40, 30], &[([8, 3], 1)]);
    let moved = |width, offset, x| {
        let drawn = Lumps::new().with_tiles([width, 30], &[([x, 3], 1)]);
        drawn.with_map_settings(&[(OFFSET_X, offset)])
    };
    assert_eq!(changes(&old, &moved(45, 5, 13)), QUIET);
    assert_eq!(
        changes(&old, &moved(45, 5, 8)),
        ["game/off-map: the save offset of map 0 (Home) was (0, 0), and is now (5, 0)"]
    );
    assert_eq!(
        changes(&old, &moved(45, -5, 3)),
        [
            "game/off-map: map 0 (Home) was 40 by 30 tiles, and is now 45 by 30; its save offset was (0, 0), and is now (-5, 0)"
        ]
    );
}

#[test]
fn new_walls_matter_only_to_a_party_that_they_shut_in() {
    const EAST: u8 = 2;
    const SOLID: u8 = 15;
    let open = Lumps::new().with_walls(&[]);
    let save = common::save(FRESH);
    let in_a_corner = Lumps::new().with_walls(&[([2, 0], SOLID), ([0, 1], SOLID), ([1, 1], SOLID)]);
    assert_eq!(
        findings(&save, Some(&open), &in_a_corner),
        ["game/walled-in: expected a way on from 0, 0 on map 0 (Home), found 2 tiles and no door"]
    );
    assert_eq!(changes(&open, &in_a_corner), QUIET);
    let with_a_gap = Lumps::new().with_walls(&[([2, 0], SOLID), ([0, 1], SOLID)]);
    assert_eq!(findings(&save, Some(&open), &with_a_gap), QUIET);
    let passing_walls = fresh_with(&[("script/suspend/herowalls", 1)]);
    assert_eq!(findings(&passing_walls, Some(&open), &in_a_corner), QUIET);

    // Half of the map is large, so to be kept in it matters only if the door is in the other half.
    let fence: Vec<_> = (0..40).map(|y| ([19, y], EAST)).collect();
    let halved = Lumps::new().with_walls(&fence);
    assert_eq!(findings(&save, Some(&open), &halved), QUIET);
    for (door_x, expected) in [(19, 0), (20, 1)] {
        let with_door = |lumps: &Lumps| {
            lumps
                .clone()
                .with_words("demo.dox", 0, &[(0, door_x), (100, 1), (200, 1)])
        };
        let found = findings(&save, Some(&with_door(&open)), &with_door(&halved));
        assert_eq!(found.len(), expected, "{found:?}");
    }

    let mut zones = Tree::new("zonemap");
    let rows = zones.append(zones.root().id(), "rows", Value::Null);
    let row = zones.append(rows, "y", 0);
    let one_way = zones.append(row, "zone", 10_000);
    zones.append(one_way, "spans", &[0_u8, 1][..]);
    let in_a_wall = Lumps::new().with_walls(&[([0, 0], SOLID)]);
    assert_eq!(findings(&save, Some(&open), &in_a_wall).len(), 1);
    let with_an_exit = in_a_wall.with("demo.z00", zones.encode().unwrap());
    assert_eq!(findings(&save, Some(&open), &with_an_exit), QUIET);
}

#[test]
fn a_vehicles_npc_must_stay_that_vehicle() {
    let npc = |vehicle| Lumps::planned(|plan| plan.vehicle = vehicle);
    let old = npc((299, 1, 0));
    assert_eq!(
        changes(&old, &npc((298, 1, 0))),
        ["game/missing-vehicle: NPC 299 of map 0 (Home) was vehicle 1, and is now none"]
    );
    assert_eq!(
        changes(&old, &npc((299, 2, 0))),
        ["game/vehicle-changed: NPC 299 of map 0 (Home) was vehicle 1, and is now vehicle 2"]
    );
    assert_eq!(changes(&npc((299, -1, 0)), &old), QUIET);
}

#[test]
fn what_a_newer_editor_does_by_itself_changes_no_fingerprint_that_a_slot_records() {
    const PALETTE: usize = 1;
    let drawn = Lumps::new().with_tiles([32, 22], &[]);
    let old = drawn
        .clone()
        .with_grid("demo.p00", [32, 20], &[([1, 1], 15)]);
    let padded = drawn.with_grid("demo.p00", [32, 22], &[([1, 1], 15)]);
    let upgraded = padded.with_words("demo.n00", HEADER_BYTES, &[(PALETTE, -1)]);
    let mut slot = savecheck_codec::slot::Slot::new(common::save(FRESH));
    slot.record_fingerprints(old.open().fingerprints().unwrap());
    assert_eq!(slot.changed_in(upgraded.open().fingerprints().unwrap()), []);

    // The second definition is the one that the map uses.
    let edited = upgraded.with_words("demo.n00", HEADER_BYTES + 38, &[(PALETTE, -1)]);
    assert_eq!(
        slot.changed_in(edited.open().fingerprints().unwrap()).len(),
        1
    );
}
