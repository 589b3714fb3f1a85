//! The tree of a [save for a game](super::save_for) as a legacy slot, by that format's layout table.

use crate::reference::game::put_word;
use crate::reference::paths::locate;
use crate::reference::table::RSAV;
use crate::reference::{Node, Value};

/// The size of a slot.
pub const SLOT_BYTES: usize = 60_000;

/// Where a slot holds a node's value.
#[derive(Debug)]
pub struct Cell {
    /// Its path below the slot.
    pub field: String,
    /// Its first word.
    pub word: usize,
    /// How many words it has.
    pub words: usize,
    /// How much more than the node it holds.
    bias: i64,
}

/// A used slot of the last release.
pub fn slot(root: &Node) -> Vec<u8> {
    const VERSION: (usize, i64) = (0, 3);
    const INVENTORY_MARKER: (usize, i64) = (11_956, 1);
    const PICTURES_MAGIC: (usize, i64) = (21_060, 4444);
    const TAG_BYTES: usize = 125;
    let mut bytes = vec![0; SLOT_BYTES];
    for (word, value) in [VERSION, INVENTORY_MARKER, PICTURES_MAGIC] {
        put_word(&mut bytes, word, value);
    }
    for one in locate(root, Some(&RSAV)) {
        let Some(cell) = cell(&one.path) else {
            continue;
        };
        match (&one.node.value, one.path.as_str()) {
            (Value::Bytes(bits), set @ ("tags/data" | "onetime/data")) => {
                let start = 2 * cell.word + if set == "tags/data" { 0 } else { TAG_BYTES };
                bytes[start..][..bits.len()].copy_from_slice(bits);
            }
            (Value::Bytes(text), _) => {
                for (word, &character) in (cell.word..).zip(text) {
                    put_word(&mut bytes, word, character.into());
                }
            }
            (value, _) => put_word(
                &mut bytes,
                cell.word,
                value.as_int().unwrap_or(0) + cell.bias,
            ),
        }
    }
    bytes
}

/// The cell of the node with this path, if it has one.
pub fn cell(path: &str) -> Option<Cell> {
    let pieces = || path.split(['[', ']']);
    let shape: String = pieces().step_by(2).collect();
    let keys: Vec<usize> = pieces().skip(1).step_by(2).flat_map(str::parse).collect();
    let last_name = path.rsplit('/').next()?;
    // Several values come in pairs of words.
    let second = usize::from(matches!(last_name, "y" | "pal" | "num"));
    let plain = |field: &str, word| Cell {
        field: field.into(),
        word,
        words: 1,
        bias: 0,
    };
    let plus_one = |field: &str, word| Cell {
        bias: 1,
        ..plain(field, word)
    };
    Some(match (shape.as_str(), &keys[..]) {
        ("state/current_map", _) => plain("map", 1),
        ("state/caterpillar/hero/x" | "state/caterpillar/hero/y", &[rank]) => {
            match rank.checked_sub(1) {
                None => plain(&format!("leader/{last_name}"), 2 + second),
                Some(n) => plain(
                    &format!("followers[{n}]/{last_name}"),
                    20_004 + 3 * n + second,
                ),
            }
        }
        ("state/textbox/backdrop", _) => plain("textbox_backdrop", 92),
        ("script/gameover_script/id", _) => plain("gameover_script", 76),
        ("script/loadgame_script/id", _) => plain("loadgame_script", 91),
        ("script/backdrop", _) => plain("script_backdrop", 84),
        ("tags/data" | "onetime/data", _) => Cell {
            words: 127,
            ..plain("tags", 2636)
        },
        ("party/slot/id", &[n]) => plus_one(&format!("hero_id[{n}]"), 2763 + n),
        ("party/slot/name", &[n]) => Cell {
            words: 17,
            ..plain(&format!("hero_name[{n}]"), 11_259 + 17 * n)
        },
        ("party/slot/lev", &[n]) => plain(&format!("hero_stats[{n}]/lev"), 3305 + 28 * n + 12),
        ("party/slot/def_wep", &[n]) => plain(&format!("hero_pics[{n}]/def_wep"), 21_063 + 6 * n),
        ("party/slot/in_battle/pic" | "party/slot/in_battle/pal", &[n]) => plain(
            &format!("hero_pics[{n}]/in_battle[{second}]"),
            21_061 + 6 * n + second,
        ),
        ("party/slot/walkabout/pic" | "party/slot/walkabout/pal", &[n]) => plain(
            &format!("hero_pics[{n}]/walkabout[{second}]"),
            21_064 + 6 * n + second,
        ),
        ("party/slot/equipment/equip/item", &[n, place]) => plus_one(
            &format!("equipment[{n}]/equip[{place}]"),
            14_595 + 5 * n + place,
        ),
        ("party/slot/spell_lists/list/spells/spell/attack", &[n, list, place]) => {
            let field = format!("spells[{n}]/list[{list}]/spell[{place}]");
            plus_one(&field, 4699 + 100 * n + 25 * list + place)
        }
        ("inventory/slots/slot/item" | "inventory/slots/slot/num", &[slot]) => {
            match slot.checked_sub(100) {
                None => plain(
                    &format!("inv16_a[{slot}]/{last_name}"),
                    14_800 + 2 * slot + second,
                ),
                Some(n) => plain(
                    &format!("inv16_b[{n}]/{last_name}"),
                    28_680 + 2 * n + second,
                ),
            }
        }
        ("shops/shop/slots/slot/stock", &[shop, index]) => plain(
            &format!("stock[{shop}]/entry[{index}]"),
            15_000 + 50 * shop + index,
        ),
        ("vehicle/state/active", _) => plain("vehicle/active", 21_038),
        ("vehicle/state/npc", _) => plain("vehicle/npc", 21_043),
        _ => return None,
    })
}
