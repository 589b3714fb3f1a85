//! Every word of a legacy slot.

use std::ops::Range;

use Shape::{Bits, Number, Record, Text, Word};

/// The 16-bit words in a slot.
pub(crate) const SLOT_WORDS: usize = 30_000;
/// The bytes in a word.
pub(crate) const WORD_BYTES: usize = 2;
/// The bits in a word.
pub(crate) const WORD_BITS: usize = 16;
/// The bytes in a slot.
pub const SLOT_BYTES: usize = WORD_BYTES * SLOT_WORDS;
/// The party slots in a save.
pub(crate) const PARTY_SLOTS: usize = 41;
/// In [`PICS_MAGIC`] and [`BITS_MAGIC`]: the block after it was written.
pub(crate) const MAGIC: i16 = 4444;

/// How one element of a [`Block`] is stored.
#[derive(Debug, Clone, Copy)]
pub enum Shape {
    /// A signed word.
    Word,
    /// So many words, each holding one character, padded with zeros.
    Text(usize),
    /// As `Text`, spelling a decimal number.
    Number(usize),
    /// So many words of bits, least significant first.
    Bits(usize),
    /// Several parts, whose `word` counts from the element's start.
    Record(&'static [Block]),
}

/// A run of equal elements.
#[derive(Debug, Clone, Copy)]
pub struct Block {
    /// Its name in paths.
    pub name: &'static str,
    /// Its first word.
    pub word: usize,
    /// How many elements.
    pub count: usize,
    /// How each is stored.
    pub shape: Shape,
    /// What it means.
    pub meaning: &'static str,
    /// It follows from the shape, but by a recursion that the compiler would leave to run time.
    pub(super) stride: usize,
}

impl Shape {
    const fn words(self) -> usize {
        match self {
            Self::Word => 1,
            Self::Text(words) | Self::Number(words) | Self::Bits(words) => words,
            Self::Record(parts) => parts[parts.len() - 1].end(),
        }
    }
}

impl Block {
    /// The words in one element.
    pub const fn stride(&self) -> usize {
        self.stride
    }

    /// The first word of an element.
    pub(crate) const fn at(&self, index: usize) -> usize {
        self.word + index * self.stride()
    }

    /// The first word after the block.
    pub(crate) const fn end(&self) -> usize {
        self.at(self.count)
    }

    /// All its words.
    pub(crate) const fn words(&self) -> Range<usize> {
        self.word..self.end()
    }

    /// The words of one element.
    pub(crate) const fn element(&self, index: usize) -> Range<usize> {
        self.at(index)..self.at(index + 1)
    }

    /// All its words, where it is part of a record that starts at `record`.
    pub(crate) const fn within(&self, record: usize) -> Range<usize> {
        record + self.word..record + self.end()
    }

    /// Appends the step for one of its elements to a path.
    pub(super) fn push_step(&self, path: &mut String, index: usize) {
        path.push_str(self.name);
        if self.count > 1 {
            path.extend(["[", itoa::Buffer::new().format(index), "]"]);
        }
    }
}

/// Defines a constant for each block, and a list of them. A line gives the constant, the name in
/// paths, the first word, the count, the shape and the meaning.
macro_rules! blocks {
    ($visibility:vis $list:ident $about:literal: $($id:ident $name:literal $word:literal $count:literal $shape:expr, $meaning:literal;)*) => {
        $(
            #[doc = $meaning]
            pub(crate) const $id: Block = Block { name: $name, word: $word, count: $count, shape: $shape, meaning: $meaning, stride: $shape.words() };
        )*
        #[doc = $about]
        $visibility const $list: &[Block] = &[$($id),*];
    };
}

blocks! { pub SLOT "A slot's blocks, which cover its words in order with no gap.":
    VERSION "version" 0 1 Word, "3, or 2; 0 if the slot is empty";
    MAP "map" 1 1 Word, "Map id";
    LEADER "leader" 2 1 Record(POSITION), "The leader's place";
    BATTLE_COUNTDOWN "battle_countdown" 5 1 Word, "Steps to the next random battle";
    OLD_LEADER "old_leader" 6 1 Word, "Used in 2000; not read";
    CAMERA_X "camera_x" 7 1 Word, "Pixels";
    CAMERA_Y "camera_y" 8 1 Word, "Pixels";
    GOLD "gold" 9 1 Number(25), "Money";
    GEN_0 "gen_0" 34 42 Word, "gen(0) to gen(41); not restored";
    GAMEOVER_SCRIPT "gameover_script" 76 1 Word, "gen(42): script id";
    GEN_43 "gen_43" 77 1 Word, "gen(43); not restored";
    SUSPEND "suspend" 78 1 Word, "gen(44): bits for what scripts have suspended";
    CAMERA_MODE "camera_mode" 79 1 Word, "gen(45): -1 stopped, 0 hero, 1 NPC, 2 pan, 3 focus, 4 slice";
    CAMERA_ARGS "camera_args" 80 4 Word, "gen(46) to gen(49)";
    SCRIPT_BACKDROP "script_backdrop" 84 1 Word, "gen(50): backdrop id + 1";
    PLAYTIME "playtime" 85 4 Word, "gen(51) to gen(54): days, hours, minutes, seconds";
    GEN_55 "gen_55" 89 2 Word, "gen(55) and gen(56); not restored";
    LOADGAME_SCRIPT "loadgame_script" 91 1 Word, "gen(57): script id";
    TEXTBOX_BACKDROP "textbox_backdrop" 92 1 Word, "gen(58): backdrop id + 1";
    GEN_59 "gen_59" 93 2 Word, "gen(59), not restored, and gen(60), the joystick switch, which has no effect";
    POISON_CHAR "poison_char" 95 1 Word, "gen(61): icon character";
    STUN_CHAR "stun_char" 96 1 Word, "gen(62): icon character";
    DAMAGE_CAP "damage_cap" 97 1 Word, "gen(63): 0 for none";
    MUTE_CHAR "mute_char" 98 1 Word, "gen(64): icon character";
    STAT_CAPS "stat_caps" 99 12 Word, "gen(65) to gen(76): 0 for none";
    GEN_77 "gen_77" 111 8 Word, "gen(77) to gen(84); not restored";
    INVENTORY_SIZE "inventory_size" 119 1 Word, "gen(85): the last inventory slot; 0 means 599";
    GEN_86 "gen_86" 120 415 Word, "gen(86) to gen(500); not restored";
    NPC_X "npc_x" 535 300 Word, "Pixels, for each NPC instance";
    NPC_Y "npc_y" 835 300 Word, "Pixels";
    NPC_ID "npc_id" 1135 300 Word, "Definition + 1, negated if hidden; 0 for none";
    NPC_DIR "npc_dir" 1435 300 Word, "Direction";
    NPC_FRAME "npc_frame" 1735 300 Word, "Walk frame";
    NPC_XGO "npc_xgo" 2035 300 Word, "Pixels left to move";
    NPC_YGO "npc_ygo" 2335 300 Word, "Pixels left to move";
    PAD_NPC "pad_npc" 2635 1 Word, "Spare";
    TAGS "tags" 2636 1 Bits(127), "Bits 0 to 999 are tags; bits 1000 to 2031 are one-time flags 0 to 1031";
    HERO_ID "hero_id" 2763 41 Word, "Hero id + 1, for each party slot; 0 or less if empty";
    SCRATCH "scratch" 2804 501 Word, "A scratch array in 2000; not read";
    HERO_STATS "hero_stats" 3305 41 Record(STATS), "Stats and level";
    BATTLE_MENU "battle_menu" 4453 41 Record(MENU), "The battle menu; not read";
    SPELLS "spells" 4699 41 Record(SPELL_LISTS), "Spells";
    LEVEL_MP "level_mp" 8799 41 Record(LEVELS), "Uses of level-based spells";
    EXPERIENCE "experience" 9127 41 Record(EXPERIENCE_PARTS), "Experience";
    HERO_NAME "hero_name" 11259 41 Text(17), "Name";
    INV_MODE "inv_mode" 11956 3 Word, "The inventory marker";
    INV8 "inv8" 11959 198 Word, "8-bit inventory: item id + 1 in the low byte, the count in the high";
    INV8_PAD "inv8_pad" 12157 2 Word, "Slots 198 and 199 if the marker is 1, 1, 1; otherwise spare";
    MENU_CAPTIONS "menu_captions" 12159 3 Text(12), "The item menu's buttons, in early files; not read";
    INV8_CAPTIONS "inv8_captions" 12195 200 Text(12), "Each item's name and count as shown; not read";
    EQUIPMENT "equipment" 14595 41 Record(EQUIPPED), "Equipment";
    INV16_A "inv16_a" 14800 100 Record(ITEM), "16-bit inventory, slots 0 to 99";
    STOCK "stock" 15000 100 Record(SHOP), "Stock, for each shop";
    HERO_LOCKS "hero_locks" 20000 1 Bits(4), "Bit n: party slot n is locked";
    FOLLOWERS "followers" 20004 3 Record(POSITION), "The places of those behind the leader";
    GLOBALS_LOW "globals_low" 20013 1025 Word, "Globals 0 to 1024, low 16 bits";
    VEHICLE "vehicle" 21038 1 Record(RIDE), "The vehicle";
    PICS_MAGIC "pics_magic" 21060 1 Word, "4444 if the next block was written";
    HERO_PICS "hero_pics" 21061 41 Record(PICTURES), "Sprites and default weapon";
    BITS_MAGIC "bits_magic" 21307 1 Word, "4444 if the next block was written";
    HERO_BITS "hero_bits" 21308 41 Bits(5), "0-7 weak, 8-15 strong, 16-23 absorbs, 24 rename on joining, 25 rename in status, 26 hide empty lists; not read";
    GLOBALS_HIGH "globals_high" 21513 1025 Word, "Globals 0 to 1024, high 16 bits";
    GLOBALS_EXT "globals_ext" 22538 3071 Record(HALVES), "Globals 1025 to 4095";
    INV16_B "inv16_b" 28680 500 Record(ITEM), "16-bit inventory, slots 100 to 599";
    PAD_END "pad_end" 29680 320 Word, "Spare";
}

blocks! { POSITION "The parts of a hero's place.":
    X "x" 0 1 Word, "Pixels, less the map's save offset";
    Y "y" 1 1 Word, "Pixels, less the map's save offset";
    DIRECTION "d" 2 1 Word, "0 up, 1 right, 2 down, 3 left";
}

blocks! { STATS "The parts of a hero's stats.":
    CURRENT "cur" 0 12 Word, "Current stats";
    LEVEL "lev" 12 1 Word, "Level";
    WEAPON_PICTURE "wep_pic" 13 1 Word, "Weapon picture; not read";
    MAXIMUM "max" 14 12 Word, "Maximum stats, with equipment";
    LEVELS_GAINED "lev_gain" 26 1 Word, "Levels last gained";
    WEAPON_PALETTE "wep_pal" 27 1 Word, "Weapon palette; not read";
}

blocks! { MENU "A hero's battle menu.":
    MENU_LINE "line" 0 6 Word, "Attack id + 1; -1 to -4 a spell list; -10 items; 0 none";
}

blocks! { SPELL_LISTS "A hero's spell lists.":
    SPELL_LIST "list" 0 4 Record(SPELL_LIST_PARTS), "Spell list";
}

blocks! { SPELL_LIST_PARTS "The parts of a spell list.":
    SPELL "spell" 0 24 Word, "Attack id + 1; 0 for none";
    SPELL_PAD "pad" 24 1 Word, "Spare";
}

blocks! { LEVELS "A hero's level MP.":
    USES "lev" 0 8 Word, "Uses left";
}

blocks! { EXPERIENCE_PARTS "The parts of a hero's experience.":
    EXP "exp" 0 1 Number(26), "Experience within this level";
    EXP_NEXT "exp_next" 26 1 Number(26), "Experience that the next level needs";
}

blocks! { EQUIPPED "A hero's equipment.":
    EQUIP "equip" 0 5 Word, "Weapon, then armour: item id + 1; 0 for none";
}

blocks! { ITEM "The parts of a 16-bit inventory slot.":
    ITEM_ID "item" 0 1 Word, "Item id";
    ITEM_COUNT "num" 1 1 Word, "How many; the slot is used if this is above 0";
}

blocks! { SHOP "A shop's stock.":
    SHOP_ENTRY "entry" 0 50 Word, "0 not set yet, -1 unlimited, else 1 more than is left";
}

blocks! { RIDE "The parts of the vehicle.":
    RIDING "active" 0 1 Word, "Not 0 when riding; otherwise the rest means nothing";
    RIDE_PAD "pad" 1 4 Word, "Not read";
    RIDE_NPC "npc" 5 1 Word, "The vehicle's NPC instance";
    RIDE_STATE "state" 6 1 Word, "Bits: mounting, rising, falling, starting to dismount, clean-up pending, moving ahead";
    OLD_SPEED "old_speed" 7 1 Word, "The hero's speed before mounting";
    SPEED "speed" 8 1 Word, "From here on, a copy of the definition: speed";
    RIDE_BITS "bits" 9 1 Word, "Its nine switches, in the order of RSAV's vehicle/def";
    RIDE_SPARE "spare" 10 1 Word, "Not read";
    RIDE_SETTINGS "settings" 11 11 Word, "Its other settings, in the order of RSAV's vehicle/def";
}

blocks! { PICTURES "The parts of a hero's sprites.":
    BATTLE_SPRITE "in_battle" 0 2 Word, "Picture and palette in battle";
    DEFAULT_WEAPON "def_wep" 2 1 Word, "Item id + 1";
    WALKABOUT_SPRITE "walkabout" 3 2 Word, "Picture and palette on the map";
    PICTURES_PAD "pad" 5 1 Word, "Spare";
}

blocks! { HALVES "The parts of a 32-bit global.":
    LOW "low" 0 1 Word, "Low 16 bits";
    HIGH "high" 1 1 Word, "High 16 bits";
}

/// The first word of each walking hero's place, the leader's first.
pub(crate) const WALKERS: [usize; 4] = [
    LEADER.word,
    FOLLOWERS.at(0),
    FOLLOWERS.at(1),
    FOLLOWERS.at(2),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_cover_every_word_once() {
        let mut lists = vec![SLOT];
        while let Some(blocks) = lists.pop() {
            let mut next = 0;
            for block in blocks {
                assert_eq!(block.word, next, "{}", block.name);
                next = block.end();
                if let Record(parts) = block.shape {
                    lists.push(parts);
                }
            }
        }
        assert_eq!(PAD_END.end(), SLOT_WORDS);
    }
}
