//! What makes a TAG save, a legacy file or a slot's own lumps large.

use std::fs;
use std::ops::Range;
use std::path::Path;

use savecheck_codec::reload::Tree;
use savecheck_codec::rsav::{LAST_GLOBAL, Save};
use savecheck_codec::sav::SLOT_BYTES;
use savecheck_codec::slot::{GlobalNames, MapKey, MapState, ScriptObjects, Slot};
use savecheck_codec::{GlobalId, Value};

use crate::documents::{NODE_WITH_ID, SMALL_NODE};

/// Words of a legacy slot.
const STOCK: Range<usize> = 15_000..20_000;
const GLOBALS_LOW: Range<usize> = 20_013..21_038;
const OTHER_GLOBALS: Range<usize> = 21_513..28_680;

/// Which save of a shape to build.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    /// Roughly its bytes.
    pub(crate) size: usize,
    /// Whether it is the second version, in which every value of the bulk differs.
    pub(crate) is_other: bool,
}

impl Plan {
    pub(crate) fn int(self) -> i64 {
        if self.is_other { 2 } else { 1 }
    }

    pub(crate) fn letter(self) -> u8 {
        if self.is_other { b'b' } else { b'a' }
    }

    pub(crate) fn control_bytes(self) -> Vec<u8> {
        vec![self.int() as u8; self.size]
    }

    /// Repeats a piece up to the size.
    fn fill_with(self, piece: &[u8]) -> Vec<u8> {
        piece.repeat(self.size.div_ceil(piece.len()))
    }
}

pub(crate) fn sample(path: &str) -> Vec<u8> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus");
    fs::read(corpus.join(path)).expect(path)
}

pub(crate) fn fresh_slot() -> Slot {
    let save = Save::decode(&sample("valid/rsav/v7-fresh.rsav")).unwrap();
    let mut slot = Slot::new(save);
    slot.game_version = Some(1);
    slot
}

pub(crate) fn fresh_legacy_slot() -> Vec<u8> {
    sample("valid/sav/ypsiliform-fresh.sav")[..SLOT_BYTES].to_vec()
}

/// A game with a great many names of scripts, each of bytes that grow when they are shown.
pub(crate) fn large_game(plan: Plan) -> Vec<u8> {
    let record = [[1, 0, 36, 0].as_slice(), &[1; 36]].concat();
    let records = plan.fill_with(&record);
    // A lump's size has its high word first.
    let size = (records.len() as u32).rotate_left(16).to_le_bytes();
    let game = sample("games/old.rpg");
    [&game, &b"plotscr.lst\0"[..], &size, &records].concat()
}

/// A script of as many words as fit.
pub(crate) fn large_script(plan: Plan) -> Vec<u8> {
    let mut script = b"global variable(7, boss count)\n".to_vec();
    script.extend(plan.fill_with(b"a,"));
    script
}

pub(crate) fn tag_entry(key: &[u8], string: &[u8], digits: &str) -> Vec<u8> {
    let length = format!("{} ", key.len() + string.len() + digits.len());
    let digits = digits.as_bytes();
    [length.as_bytes(), key, b"\0", string, b"\0", digits].concat()
}

pub(crate) fn tiny_keys(plan: Plan) -> Vec<u8> {
    let digits = plan.int().to_string();
    let mut bytes = Vec::new();
    // Keys of letters alone, so that `show` makes a group of each.
    for number in 0_u32.. {
        if bytes.len() >= plan.size {
            break;
        }
        let letter = |place| b'a' + (number / 26_u32.pow(place) % 26) as u8;
        bytes.extend(tag_entry(&[0, 1, 2, 3, 4, 5].map(letter), b"", &digits));
    }
    bytes
}

pub(crate) fn long_key(plan: Plan) -> Vec<u8> {
    tag_entry(&plan.control_bytes(), b"", "1")
}

pub(crate) fn long_string(plan: Plan) -> Vec<u8> {
    tag_entry(b"text", &plan.control_bytes(), "1")
}

pub(crate) fn duplicate_keys(plan: Plan) -> Vec<u8> {
    plan.fill_with(&tag_entry(b"k", b"", &plan.int().to_string()))
}

/// Every third entry has a letter for its integer.
pub(crate) fn damaged_entries(plan: Plan) -> Vec<u8> {
    let sound = tag_entry(b"j", b"", &plan.int().to_string());
    let damaged = tag_entry(b"k", b"", "x");
    plan.fill_with(&[damaged, sound.repeat(2)].concat())
}

/// Copies of a slot with a few globals set.
pub(crate) fn many_slots(plan: Plan) -> Vec<u8> {
    let mut slot = fresh_legacy_slot();
    fill_words(&mut slot, GLOBALS_LOW.start..GLOBALS_LOW.start + 8, plan);
    plan.fill_with(&slot)
}

/// Copies of a slot with every global and all stock set. A word of 0 has no field.
pub(crate) fn full_slots(plan: Plan) -> Vec<u8> {
    let mut slot = fresh_legacy_slot();
    for words in [STOCK, GLOBALS_LOW, OTHER_GLOBALS] {
        fill_words(&mut slot, words, plan);
    }
    plan.fill_with(&slot)
}

fn fill_words(slot: &mut [u8], range: Range<usize>, plan: Plan) {
    let (words, _) = slot.as_chunks_mut();
    words[range].fill((plan.int() as i16).to_le_bytes());
}

/// Records of one field each, which take far more room as values than as bytes.
pub(crate) fn many_objects(slot: &mut Slot, plan: Plan) {
    const OBJECT_BYTES: usize = 35;
    let mut tree = Tree::new("scriptobjs");
    let root = tree.root().id();
    for id in 0..plan.size / OBJECT_BYTES {
        let object = tree.append(root, "object", id as i64);
        let record = tree.append(object, "record", Value::Null);
        let field = tree.append(record, "field", &b"f"[..]);
        tree.append(field, "value", plan.int());
    }
    bind_globals(&mut tree, 1);
    slot.objects = Some(ScriptObjects { tree });
}

/// One long array, which a great many globals hold.
pub(crate) fn shared_array(slot: &mut Slot, plan: Plan) {
    let mut tree = Tree::new("scriptobjs");
    let object = tree.append(tree.root().id(), "object", 0);
    let array = tree.append(object, "array", Value::Null);
    for _ in 0..plan.size / SMALL_NODE {
        tree.append(array, "value", plan.int());
    }
    bind_globals(&mut tree, (plan.size as i64 / 100).min(LAST_GLOBAL));
    slot.objects = Some(ScriptObjects { tree });
}

/// Makes the first globals hold object 0.
fn bind_globals(tree: &mut Tree, count: i64) {
    for id in 0..count {
        let global = tree.append(tree.root().id(), "global", id);
        tree.append(global, "ref", 0);
    }
}

/// The name of a global that is set, which `show` and `globals import` print.
pub(crate) fn long_global_name(slot: &mut Slot, plan: Plan) {
    let name = String::from_utf8(plan.control_bytes()).unwrap();
    slot.global_names = Some(GlobalNames::new([(GlobalId(7), name.as_str())]));
    slot.save.set("script/globals/global[7]/int", 1).unwrap();
}

/// Half of it is layers of tiles, and half is zones.
pub(crate) fn map_state(slot: &mut Slot, plan: Plan) {
    const SIDE: u8 = 100;
    let layer = usize::from(SIDE).pow(2);
    let mut tiles = vec![0, 0, 0, 0, 0, 0, 0, SIDE, 0, SIDE, 0];
    tiles.extend(vec![plan.letter(); (plan.size / 2).next_multiple_of(layer)]);
    add_map_lump(slot, "map0_t.bin", &tiles);

    let mut tree = Tree::new("zonemap");
    let root = tree.root().id();
    tree.append(root, "w", i64::from(SIDE));
    tree.append(root, "h", i64::from(SIDE));
    let zones = tree.append(root, "zones", Value::Null);
    tree.append(root, "rows", Value::Null);
    for id in 0..plan.size / 2 / NODE_WITH_ID {
        tree.append(zones, "zone", 2 * id as i64 + plan.int());
    }
    add_map_lump(slot, "map0_z.bin", &tree.encode().unwrap());
}

fn add_map_lump(slot: &mut Slot, name: &str, bytes: &[u8]) {
    let key = MapKey::from_lump_name(name).unwrap();
    let state = MapState::from_temporary(key.part, bytes).unwrap();
    slot.maps.insert(key, state);
}
