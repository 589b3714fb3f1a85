//! Saves in shapes and sizes that no sample has.

use fastrand::Rng;
use savecheck_codec::rsav::Save;
use savecheck_codec::tag::{Dictionary, Entry};
use savecheck_codec::{GlobalId, Value};

const TYPICAL: &[u8] = include_bytes!("../../corpus/valid/rsav/v7-typical.rsav");
pub(crate) const TYPICAL_LEGACY: &[u8] = include_bytes!("../../corpus/valid/sav/v0-typical.sav");

/// The game that the engine-written saves fit.
pub(crate) const OWN_GAME: &[u8] = include_bytes!("../../corpus/games/rich.rpg");
/// A game that lacks most of what they refer to, and an update of it.
pub(crate) const OLD_GAME: &[u8] = include_bytes!("../../corpus/games/old.rpg");
pub(crate) const NEW_GAME: &[u8] = include_bytes!("../../corpus/games/new.rpg");

/// Engine-written legacy files of one slot, from several eras.
const LEGACY_SLOTS: [&[u8]; 6] = [
    TYPICAL_LEGACY,
    include_bytes!("../../corpus/valid/sav/jul2006-typical.sav"),
    include_bytes!("../../corpus/valid/sav/v0-globals_many.sav"),
    include_bytes!("../../corpus/valid/sav/v0-party41.sav"),
    include_bytes!("../../corpus/valid/sav/xocolatl-full.sav"),
    include_bytes!("../../corpus/valid/sav/ypsiliform-inventory_full.sav"),
];

const SECTOR: usize = 512;

/// An engine-written save with six heroes.
pub fn typical() -> Save {
    Save::decode(TYPICAL).expect("a valid sample")
}

fn set<'v>(save: &mut Save, path: &str, value: impl Into<Value<'v>>) {
    save.set(path, value.into()).expect("a path of the schema");
}

/// A value of any width, and mostly a small one.
fn number(random: &mut Rng) -> i32 {
    let bits = [3, 6, 6, 10, 14, 30][random.usize(..6)];
    random.i32(1..1 << bits)
}

/// A save from late in a game: other stats, spells, items and globals for each seed.
pub fn played(random: &mut Rng) -> Save {
    let mut save = typical();
    for hero in 0..6 {
        for (stat, part) in (0..12).flat_map(|stat| ["cur", "max", "base"].map(|part| (stat, part)))
        {
            set(
                &mut save,
                &format!("party/slot[{hero}]/stats/stat[{stat}]/{part}"),
                random.i32(1..400),
            );
        }
        for _ in 0..random.usize(..30) {
            let path = format!(
                "party/slot[{hero}]/spell_lists/list[{}]/spells/spell[{}]/attack",
                random.u8(..4),
                random.u8(..24)
            );
            set(&mut save, &path, random.i32(0..200));
        }
    }
    for slot in 0..random.usize(50..200) {
        set(
            &mut save,
            &format!("inventory/slots/slot[{slot}]/item"),
            random.i32(0..300),
        );
        set(
            &mut save,
            &format!("inventory/slots/slot[{slot}]/num"),
            random.i32(1..100),
        );
    }
    with_globals(save, random, 300)
}

fn with_globals(mut save: Save, random: &mut Rng, count: usize) -> Save {
    let values: Vec<_> = (0..count)
        .map(|_| (GlobalId(random.i64(0..=50_000) as i32), number(random)))
        .collect();
    save.export_globals(GlobalId(0)..=GlobalId(50_000), values)
        .expect("a valid range");
    save
}

/// Most of the 50,001 globals in use.
pub fn many_globals(random: &mut Rng) -> Save {
    with_globals(typical(), random, 100_000)
}

/// So many chains of slices, each so deep.
pub fn slices(random: &mut Rng, chains: usize, depth: usize) -> Save {
    let mut save = typical();
    set(&mut save, "slices/sprite_layer/type", &b"Container"[..]);
    set(&mut save, "slices/sprite_layer/children", Value::Null);
    let top = save
        .root()
        .at("slices/sprite_layer/children")
        .expect("just added")
        .node
        .id();
    for _ in 0..chains {
        let mut children = top;
        for level in 1..=depth {
            let slice = save.tree.append(children, "", Value::Null);
            save.tree.append(slice, "type", &b"Sprite"[..]);
            for name in ["x", "y", "w", "h", "vis", "rec"] {
                save.tree.append(slice, name, random.i32(0..200));
            }
            if level < depth {
                children = save.tree.append(slice, "children", Value::Null);
            }
        }
    }
    save
}

/// All 256 strings, of up to 8 KB.
pub fn long_strings(random: &mut Rng) -> Save {
    let mut save = typical();
    for id in 0..256 {
        let text: Vec<_> = (0..random.usize(..8192)).map(|_| random.u8(32..)).collect();
        set(
            &mut save,
            &format!("script/strings/string[{id}]/str"),
            &text[..],
        );
        for name in ["x", "y", "col", "bgcol", "visible", "style"] {
            set(&mut save, &format!("script/strings/string[{id}]/{name}"), 0);
        }
    }
    save
}

/// So many nodes, each of which is a finding.
pub fn unknown_nodes(count: usize) -> Save {
    let mut save = typical();
    for _ in 0..count {
        save.tree.append(save.tree.root().id(), "mystery", 1);
    }
    save
}

/// So many entries like the game's, with distinct keys.
pub fn tag(random: &mut Rng, entries: usize) -> Vec<u8> {
    let mut dictionary = Dictionary::default();
    for index in 0..entries {
        let kind = [
            "Chest 20 Coins",
            "Collectable",
            "Coin",
            "Dig Up Coin",
            "Value ",
        ][random.usize(..5)];
        let name = format!("{kind}{}{index}", random.u32(100..1000));
        let (string, integer) = if kind == "Value " {
            ("", number(random))
        } else {
            (&*name, 1)
        };
        let entry = Entry {
            key: &name.to_lowercase().into_bytes(),
            string: string.as_bytes(),
            integer: i64::from(integer).into(),
        };
        dictionary.push(entry).expect("no NUL");
    }
    dictionary.encode().expect("within the limits")
}

/// A legacy file of so many used slots, in any order of eras.
pub fn legacy(random: &mut Rng, slots: usize) -> Vec<u8> {
    let chosen = (0..slots).map(|_| LEGACY_SLOTS[random.usize(..LEGACY_SLOTS.len())]);
    chosen.collect::<Vec<_>>().concat()
}

/// The file without its last quarter, which holds the name table.
pub fn cut(bytes: &[u8]) -> Vec<u8> {
    bytes[..bytes.len() * 3 / 4].to_vec()
}

/// The file with zeros in a sector near its middle.
pub fn zeroed_sector(bytes: &[u8]) -> Vec<u8> {
    let start = (bytes.len() / 2).next_multiple_of(SECTOR);
    let mut damaged = bytes.to_vec();
    damaged[start..start + SECTOR].fill(0);
    damaged
}
