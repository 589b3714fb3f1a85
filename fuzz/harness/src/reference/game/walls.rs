//! "Walls".

use super::blueprint::Map;

const MOST_TILES_OF_A_ROOM: usize = 100;

/// Where a party can walk to.
struct Area {
    tiles: usize,
    has_a_door: bool,
}

/// How many tiles a party at a saved position can reach, if the change to its map has walled it in.
pub(super) fn walled_in(old: &Map, new: &Map, position: [i64; 2]) -> Option<usize> {
    if new.walls.is_empty() && old.loaded_size() == new.loaded_size() {
        return None;
    }
    let now = area(new, position).filter(|now| !now.has_a_door)?;
    let before = area(old, position)?;
    let is_in_a_room = now.tiles <= MOST_TILES_OF_A_ROOM && before.tiles >= 2 * now.tiles;
    let is_cut_off = before.tiles > now.tiles && before.has_a_door && !new.doors.is_empty();
    (is_in_a_room || is_cut_off).then_some(now.tiles)
}

/// `None` off the map.
fn area(map: &Map, position: [i64; 2]) -> Option<Area> {
    // North, east, south and west, in the order of their bits.
    const STEPS: [[i64; 2]; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];
    let [xs, ys] = map.positions()?;
    if !xs.contains(&position[0]) || !ys.contains(&position[1]) {
        return None;
    }
    let [width, height] = map.loaded_size();
    let index = |[x, y]: [i64; 2]| (y * width + x) as usize;
    let mut walls = map.layer(&map.walls);
    walls.resize(index([0, height]), 0);
    let mut is_reached = vec![false; walls.len()];
    let mut waiting = vec![[
        (position[0] - xs.start()) / 20,
        (position[1] - ys.start()) / 20,
    ]];
    let mut area = Area {
        tiles: 0,
        has_a_door: false,
    };
    while let Some(tile @ [x, y]) = waiting.pop() {
        if std::mem::replace(&mut is_reached[index(tile)], true) {
            continue;
        }
        area.tiles += 1;
        area.has_a_door |= map.doors.contains(&tile);
        for (side, [right, down]) in STEPS.into_iter().enumerate() {
            let next = [(x + right).rem_euclid(width), (y + down).rem_euclid(height)];
            let stays_on_the_map = map.edge_mode == 1 || next == [x + right, y + down];
            let can_leave = walls[index(tile)] >> side & 1 == 0 || is_one_way(map, tile);
            let can_enter = walls[index(next)] >> ((side + 2) % 4) & 1 == 0;
            if stays_on_the_map && can_leave && can_enter {
                waiting.push(next);
            }
        }
    }
    Some(area)
}

/// A generated map has each zone at most once in a row.
fn is_one_way(map: &Map, [x, y]: [i64; 2]) -> bool {
    map.zones.iter().any(|zone| {
        let [outside, inside] = zone.spans.map(i64::from);
        zone.id == 10_000 && zone.y == y && (outside..outside + inside).contains(&x)
    })
}
