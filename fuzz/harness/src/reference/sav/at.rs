//! Where a slot's values are, in words from its start, as the specification's table has them.
#![expect(missing_docs, reason = "the specification defines them")]

use std::ops::Range;

pub const SLOT_WORDS: usize = 30_000;
pub const SLOT_BYTES: usize = 60_000;
pub const PARTY_SLOTS: usize = 41;
pub const NPCS: usize = 300;
pub const SHOPS: usize = 100;
pub const INVENTORY_SLOTS: usize = 600;
pub const LAST_GLOBAL: usize = 4095;
/// The last global that the earliest releases had.
pub const LAST_EARLY_GLOBAL: usize = 1024;
/// The bit of [`TAGS`] that is one-time flag 0.
pub const FIRST_ONETIME_BIT: usize = 1000;
pub const TAG_BITS: usize = 2032;
/// In [`PICS_MAGIC`] and [`BITS_MAGIC`]: the block after it was written.
pub const MAGIC: i64 = 4444;

pub const VERSION: usize = 0;
pub const MAP: usize = 1;
/// The x of each walking hero, which the y and the direction follow.
pub const WALKERS: [usize; 4] = [2, 20_004, 20_007, 20_010];
pub const DIRECTIONS: [usize; 4] = [4, 20_006, 20_009, 20_012];
pub const BATTLE_COUNTDOWN: usize = 5;
pub const CAMERA_X: usize = 7;
pub const GOLD: Range<usize> = 9..34;
pub const GAMEOVER_SCRIPT: usize = 76;
pub const SUSPEND: usize = 78;
pub const CAMERA_MODE: usize = 79;
pub const CAMERA_ARGS: usize = 80;
pub const SCRIPT_BACKDROP: usize = 84;
pub const PLAYTIME: usize = 85;
pub const LOADGAME_SCRIPT: usize = 91;
pub const TEXTBOX_BACKDROP: usize = 92;
pub const POISON_CHAR: usize = 95;
pub const DAMAGE_CAP: usize = 97;
pub const MUTE_CHAR: usize = 98;
pub const STAT_CAPS: Range<usize> = 99..111;
pub const INVENTORY_SIZE: usize = 119;
pub const NPC_X: usize = 535;
pub const NPC_Y: usize = 835;
pub const NPC_ID: usize = 1135;
pub const NPC_DIR: usize = 1435;
pub const NPC_FRAME: usize = 1735;
pub const NPC_XGO: usize = 2035;
pub const NPC_YGO: usize = 2335;
pub const TAGS: Range<usize> = 2636..2763;
pub const HERO_IDS: Range<usize> = 2763..2804;
pub const MARKER: Range<usize> = 11_956..11_959;
/// With its two spare words.
pub const INV8: Range<usize> = 11_959..12_159;
pub const INV16_A: Range<usize> = 14_800..15_000;
pub const HERO_LOCKS: Range<usize> = 20_000..20_004;
pub const GLOBALS_LOW: Range<usize> = 20_013..21_038;
pub const VEHICLE: Range<usize> = 21_038..21_060;
pub const RIDING: usize = 21_038;
pub const VEHICLE_NPC: usize = 21_043;
pub const VEHICLE_STATE: usize = 21_044;
pub const OLD_SPEED: usize = 21_045;
pub const VEHICLE_SPEED: usize = 21_046;
pub const VEHICLE_BITS: usize = 21_047;
pub const VEHICLE_SETTINGS: usize = 21_049;
pub const PICS_MAGIC: usize = 21_060;
pub const BITS_MAGIC: usize = 21_307;
pub const GLOBALS_HIGH: Range<usize> = 21_513..22_538;
pub const GLOBALS_EXT: Range<usize> = 22_538..28_680;
pub const INV16_B: Range<usize> = 28_680..29_680;
pub const PAD_END: Range<usize> = 29_680..30_000;

/// The words of one party slot.
#[derive(Debug, Clone)]
pub struct Hero {
    pub id: usize,
    pub current_stats: Range<usize>,
    pub level: usize,
    pub weapon_picture: usize,
    pub maximum_stats: Range<usize>,
    pub levels_gained: usize,
    pub weapon_palette: usize,
    pub battle_menu: Range<usize>,
    pub spell_lists: [Range<usize>; 4],
    pub level_mp: Range<usize>,
    pub exp: Range<usize>,
    pub exp_next: Range<usize>,
    pub name: Range<usize>,
    pub equipment: Range<usize>,
    /// Its palette follows.
    pub battle_picture: usize,
    pub default_weapon: usize,
    /// Its palette follows.
    pub walkabout_picture: usize,
    pub bits: Range<usize>,
}

pub fn hero(party_slot: usize) -> Hero {
    let stats = 3305 + 28 * party_slot;
    let spells = 4699 + 100 * party_slot;
    let experience = 9127 + 52 * party_slot;
    let pictures = 21_061 + 6 * party_slot;
    Hero {
        id: HERO_IDS.start + party_slot,
        current_stats: run(stats, 12),
        level: stats + 12,
        weapon_picture: stats + 13,
        maximum_stats: run(stats + 14, 12),
        levels_gained: stats + 26,
        weapon_palette: stats + 27,
        battle_menu: run(4453 + 6 * party_slot, 6),
        spell_lists: [0, 1, 2, 3].map(|list| run(spells + 25 * list, 24)),
        level_mp: run(8799 + 8 * party_slot, 8),
        exp: run(experience, 26),
        exp_next: run(experience + 26, 26),
        name: run(11_259 + 17 * party_slot, 17),
        equipment: run(14_595 + 5 * party_slot, 5),
        battle_picture: pictures,
        default_weapon: pictures + 2,
        walkabout_picture: pictures + 3,
        bits: run(21_308 + 5 * party_slot, 5),
    }
}

pub fn stock(shop: usize) -> Range<usize> {
    run(15_000 + 50 * shop, 50)
}

/// The id in a slot of the 16-bit inventory, which the count follows.
pub fn item(inventory_slot: usize) -> usize {
    match inventory_slot {
        ..100 => INV16_A.start + 2 * inventory_slot,
        _ => INV16_B.start + 2 * (inventory_slot - 100),
    }
}

/// The low half and the high half of a global.
pub fn global(id: usize) -> [usize; 2] {
    if id <= LAST_EARLY_GLOBAL {
        return [GLOBALS_LOW.start + id, GLOBALS_HIGH.start + id];
    }
    let low = GLOBALS_EXT.start + 2 * (id - LAST_EARLY_GLOBAL - 1);
    [low, low + 1]
}

/// So many words from a first one.
pub fn run(first: usize, len: usize) -> Range<usize> {
    first..first + len
}
