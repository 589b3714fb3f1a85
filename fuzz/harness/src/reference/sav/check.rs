//! The rules of a legacy file.

use std::ops::{Range, RangeInclusive};

use super::at::{self, SLOT_BYTES};
use super::layout::Element;
use super::slot::{Kind, Marker, Slot, slots, without_footer};
use super::transfer;
use crate::reference::paths::escape;
use crate::reference::rsav::last_inventory_slot;

const NOT_NEGATIVE: RangeInclusive<i64> = 0..=i16::MAX as i64;
/// The party slots whose heroes fight, and which the load menu draws.
const ACTIVE_PARTY: Range<usize> = 0..4;
/// How many of a foreign file's first bytes its finding points at.
const SHOWN_BYTES: usize = 16;

const ERRORS: [&str; 8] = [
    "file/text-editor",
    "sav/other-game",
    "sav/truncated-slot",
    "sav/unknown-version",
    "sav/bad-number",
    "sav/out-of-range",
    "sav/camera-hero",
    "sav/bad-marker",
];

const NOTES: [&str; 4] = [
    "sav/leftovers",
    "sav/party-dead",
    "sav/control-suspended",
    "sav/off-grid",
];

/// A rule that a file breaks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    /// The rule's id.
    pub rule: &'static str,
    /// The bytes at fault.
    pub bytes: Range<usize>,
    /// Their path; empty for a fault of the whole file.
    pub field: String,
    /// What was found there, as a part of the message.
    pub says: String,
}

impl Fault {
    /// Whether it is an error.
    pub fn is_error(&self) -> bool {
        ERRORS.contains(&self.rule)
    }

    /// Whether it is a warning.
    pub fn is_warning(&self) -> bool {
        !self.is_error() && !NOTES.contains(&self.rule)
    }

    /// Whether it says that the file is of another kind.
    pub fn is_foreign(&self) -> bool {
        matches!(self.rule, "sav/other-game" | "file/text-editor")
    }
}

/// Whether the first word could start the signature of an archive, an image or the like.
pub fn may_have_a_signature(file: &[u8]) -> bool {
    matches!(file, [_, 1..0xfe, ..])
}

/// The faults of any file that cannot [have a signature](may_have_a_signature).
pub fn file_faults(file: &[u8]) -> Vec<Fault> {
    let fault = |rule, bytes, says| Fault {
        rule,
        bytes,
        field: String::new(),
        says,
    };
    let len = file.len();
    let all = slots(file);
    if matches!(file, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return vec![fault("file/text-editor", 0..2, "UTF-16".into())];
    }
    if let Some((at, says)) = transfer::first_changed_byte(file) {
        return vec![fault("file/text-editor", at..at + 1, says.into())];
    }
    if file.is_empty() {
        return Vec::new();
    }
    if all.iter().all(|slot| slot.kind() == Kind::Nothing) {
        return vec![fault("sav/zeroed", 0..len, format!(" {len} zero byte"))];
    }
    if !all.iter().any(|&slot| is_an_engines(slot, len)) {
        let start = 0..len.min(SHOWN_BYTES);
        return vec![fault("sav/other-game", start, "found none".into())];
    }

    let body = without_footer(file);
    let mut faults: Vec<_> = slots(body).into_iter().flat_map(slot_faults).collect();
    if body.len() < len {
        let says = format!("found {} more byte", len - body.len());
        faults.push(fault("sav/footer", body.len()..len, says));
    } else if len % 2 == 1 && !all.iter().any(|slot| slot.is_cut()) {
        let says = format!("found {len} bytes");
        faults.push(fault("sav/odd-length", len - 1..len, says));
    }
    faults
}

/// Whether a slot is a game, exported globals, or an empty one in a file of whole slots.
fn is_an_engines(slot: Slot<'_>, file_len: usize) -> bool {
    match slot.kind() {
        _ if slot.has_gold() => true,
        // Two bytes are too little to go by, where the gold that should follow them is no number.
        Kind::Game => slot.is_whole() || !slot.has(at::GOLD),
        Kind::Globals => true,
        Kind::Leftovers => file_len.is_multiple_of(SLOT_BYTES),
        Kind::Nothing | Kind::Unknown => false,
    }
}

/// The faults of one slot.
pub fn slot_faults(slot: Slot<'_>) -> Vec<Fault> {
    let mut checker = Checker {
        slot: slot.trusted(),
        faults: Vec::new(),
    };
    match slot.kind() {
        Kind::Nothing | Kind::Globals => {}
        Kind::Unknown => checker.word("sav/unknown-version", at::VERSION),
        Kind::Leftovers => checker.leftovers(),
        Kind::Game if slot.is_whole() => checker.game(),
        Kind::Game => {
            let end = slot.start() + slot.bytes.len();
            checker.faults.push(Fault {
                rule: "sav/truncated-slot",
                bytes: end..end,
                field: format!("slot[{}]", slot.number),
                says: format!("found {}", slot.bytes.len()),
            });
        }
    }
    checker.faults
}

struct Checker<'a> {
    slot: Slot<'a>,
    faults: Vec<Fault>,
}

impl Checker<'_> {
    fn add(&mut self, rule: &'static str, words: Range<usize>, says: impl Into<String>) {
        self.faults.push(Fault {
            rule,
            field: Element::holding(words.start).path(self.slot.number),
            bytes: self.slot.span(words),
            says: says.into(),
        });
    }

    fn word(&mut self, rule: &'static str, word: usize) {
        let says = format!("found {}", self.slot.word(word));
        self.add(rule, word..word + 1, says);
    }

    fn range(&mut self, rule: &'static str, word: usize, range: RangeInclusive<i64>) {
        let found = self.slot.word(word);
        if !range.contains(&found) {
            let says = format!("{} to {}, found {found}", range.start(), range.end());
            self.add(rule, word..word + 1, says);
        }
    }

    fn characters(&mut self, words: Range<usize>) {
        if let Some(word) = self.slot.bad_character(words) {
            self.word("sav/bad-character", word);
        }
    }

    fn number(&mut self, words: Range<usize>) {
        if self.slot.number(words.clone()).is_some() {
            return self.characters(words);
        }
        let text = escape(&self.slot.text(words.clone()), b"");
        self.add("sav/bad-number", words, format!("found \"{text}\""));
    }

    fn leftovers(&mut self) {
        let slot = self.slot;
        let is_plain_number = |words: Range<usize>| {
            slot.number(words.clone()).is_some() && slot.bad_character(words).is_none()
        };
        let has_a_hero = (0..at::PARTY_SLOTS)
            .map(at::hero)
            .any(|hero| is_plain_number(hero.exp) && is_plain_number(hero.exp_next));
        let magics = [at::PICS_MAGIC, at::BITS_MAGIC].map(|word| slot.word(word));
        let version = at::run(at::VERSION, 1);
        if slot.is_zero(0..at::GOLD.end) && (has_a_hero || magics == [at::MAGIC; 2]) {
            let zeros = slot.bytes.iter().position(|&byte| byte != 0).unwrap();
            let says = format!("found {zeros} zero bytes");
            self.add("sav/zeroed", 0..zeros / 2, says);
        } else if slot.has_gold() {
            self.add("sav/leftovers", version, "a deleted save");
        } else {
            self.add("sav/leftovers", version, "other data");
        }
    }

    fn game(&mut self) {
        let slot = self.slot;
        if slot.version() == 2 {
            self.word("sav/version-2", at::VERSION);
        }
        self.range("sav/out-of-range", at::MAP, NOT_NEGATIVE);
        let mut coordinates = at::run(at::WALKERS[0], 2);
        if let Some(word) = coordinates.find(|&word| slot.word(word) % 20 != 0) {
            self.word("sav/off-grid", word);
        }
        if slot.word(at::SUSPEND) & 0b10 != 0 {
            self.word("sav/control-suspended", at::SUSPEND);
        }
        for word in at::DIRECTIONS {
            match slot.word(word) {
                ..0 => self.range("sav/unusual-value", word, 0..=3),
                _ => self.range("sav/out-of-range", word, 0..=3),
            }
        }
        self.range("sav/unusual-value", at::CAMERA_MODE, -1..=4);
        if slot.word(at::CAMERA_MODE) == 0 {
            self.range("sav/camera-hero", at::CAMERA_ARGS, 0..=3);
        }
        self.number(at::GOLD);
        if slot.word(at::RIDING) != 0 {
            self.range("sav/out-of-range", at::VEHICLE_NPC, 0..=299);
            self.range("sav/vehicle-stuck", at::VEHICLE_SPEED, 1..=i16::MAX.into());
        }
        self.party();
        match slot.marker() {
            Marker::Unknown => self.word("sav/bad-marker", at::MARKER.start),
            _ => self.inventory(),
        }
        if slot.has_16_bit_globals() {
            self.signs_of_globals();
        }
    }

    fn party(&mut self) {
        let slot = self.slot;
        if at::HERO_IDS.clone().all(|word| slot.word(word) <= 0) {
            return self.add("sav/empty-party", at::HERO_IDS, "found none");
        }
        self.active_party();
        for (party_slot, word) in at::HERO_IDS.enumerate() {
            self.range("sav/negative-id", word, NOT_NEGATIVE);
            if slot.word(word) > 0 {
                self.hero(party_slot);
            }
        }
    }

    fn active_party(&mut self) {
        let slot = self.slot;
        let heroes = ACTIVE_PARTY.map(at::hero);
        let heroes: Vec<_> = heroes.filter(|hero| slot.word(hero.id) > 0).collect();
        let is_dead = |hero: &at::Hero| {
            slot.word(hero.current_stats.start) <= 0 && slot.word(hero.maximum_stats.start) > 0
        };
        if heroes.is_empty() {
            let ids = at::run(at::HERO_IDS.start, ACTIVE_PARTY.len());
            self.add("sav/no-active-hero", ids, "only in the reserve");
        } else if heroes.iter().all(is_dead) {
            let hp = at::run(heroes[0].current_stats.start, 1);
            self.add("sav/party-dead", hp, "found none");
        }
    }

    fn hero(&mut self, party_slot: usize) {
        let hero = at::hero(party_slot);
        self.characters(hero.name);
        self.number(hero.exp);
        self.number(hero.exp_next);
        for word in hero.equipment {
            self.range("sav/negative-id", word, NOT_NEGATIVE);
        }
        if self.slot.word(at::PICS_MAGIC) != at::MAGIC {
            return;
        }
        let palette = self.slot.word(hero.battle_picture + 1);
        if ACTIVE_PARTY.contains(&party_slot) && palette == -1 {
            self.range("sav/out-of-range", hero.battle_picture, NOT_NEGATIVE);
        } else {
            self.range("sav/negative-id", hero.battle_picture, NOT_NEGATIVE);
        }
        self.range("sav/negative-id", hero.default_weapon, NOT_NEGATIVE);
        self.range("sav/negative-id", hero.walkabout_picture, NOT_NEGATIVE);
    }

    fn inventory(&mut self) {
        let slot = self.slot;
        for id_word in (0..slot.slots_of_16_bits()).map(at::item) {
            self.range("sav/unusual-value", id_word + 1, NOT_NEGATIVE);
        }
        let last = last_inventory_slot(slot.word(at::INVENTORY_SIZE));
        let mut lost = 0;
        for item in slot.items() {
            let word = at::run(item.id_word, 1);
            if !item.is_8_bit() {
                self.range("sav/out-of-range", item.id_word, NOT_NEGATIVE);
            } else if slot.marker() != Marker::EightBit {
                lost += 1;
            } else if item.count > 127 {
                let says = format!("127, found {}", item.count);
                self.add("sav/unusual-value", word.clone(), says);
            }
            if item.slot as i64 > last {
                let says = format!("0 to {last}, found {}", item.slot);
                self.add("sav/item-beyond-size", word, says);
            }
        }
        if lost > 0 {
            let says = format!("found {lost} used slot");
            self.add("sav/inventory-lost", at::MARKER, says);
        }
    }

    fn signs_of_globals(&mut self) {
        for word in self.slot.used_words(at::GLOBALS_LOW) {
            let value = self.slot.word(word);
            if value < 0 {
                let says = format!("found {value}, which would load as {}", value + 0x1_0000);
                self.add("sav/global-sign-lost", word..word + 1, says);
            }
        }
    }
}
