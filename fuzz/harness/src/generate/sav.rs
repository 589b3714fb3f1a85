//! Legacy slots, written by the offsets in the specification and not by the product's layout table.

use std::collections::{BTreeMap, BTreeSet};

use arbitrary::{Result, Unstructured};

use super::edges::{I32, int, text};

/// A used slot with no error, and the state that was put into it.
#[derive(Debug, Clone, Default)]
pub struct LegacyGame {
    /// The slot's 60,000 bytes.
    pub bytes: Vec<u8>,
    /// The map's id.
    pub map: i64,
    /// The money.
    pub gold: i64,
    /// Each occupied party slot's hero id, name, level and experience.
    pub heroes: BTreeMap<i64, (i64, Vec<u8>, i64, i64)>,
    /// Each used inventory slot's item id and count.
    pub inventory: BTreeMap<i64, (i64, i64)>,
    /// The globals that are not 0.
    pub globals: BTreeMap<i64, i64>,
    /// The tags that are on, and after them the one-time flags, each plus 1000.
    pub bits: BTreeSet<usize>,
    /// The vehicle's NPC instance, when riding.
    pub riding: Option<i64>,
}

const WORD: std::ops::RangeInclusive<i64> = -32_768..=32_767;
/// Runs of words, by first word and length, in which no value is an error or shows in [`LegacyGame`].
const FREE: [(i64, i64); 13] = [
    (78, 1),
    (535, 2100),
    (1135, 20),
    (3305, 1148),
    (4453, 12),
    (4699, 4100),
    (8799, 328),
    (12159, 2436),
    (14595, 205),
    (15000, 5004),
    (21044, 16),
    (21308, 10),
    (21308, 205),
];

/// Any era's save: the three inventory markers, and version 2.
pub fn legacy_game(u: &mut Unstructured<'_>) -> Result<LegacyGame> {
    let mut game = LegacyGame {
        bytes: vec![0; 60_000],
        ..LegacyGame::default()
    };
    let (version, marker) = *u.choose(&[
        (3, [1, 0, 0]),
        (3, [0, 0, 0]),
        (3, [1, 1, 1]),
        (2, [1, 1, 1]),
    ])?;
    for _ in 0..u.int_in_range(0..=40)? {
        let (first, len) = *u.choose(&FREE)?;
        let value = if u.arbitrary()? {
            int(u, WORD)?
        } else {
            u.int_in_range(-10..=1)?
        };
        game.put(first + u.int_in_range(0..=len - 1)?, [value]);
    }
    // The heroes' sprites and default weapons. A negative battle picture crashes the engine.
    for _ in 0..u.int_in_range(0..=3)? {
        game.put(21061 + u.int_in_range(0..=245)?, [int(u, 0..=32_767)?]);
    }
    (game.map, game.gold) = (int(u, 0..=32_767)?, int(u, I32)?);
    game.put(0, [version, game.map]);
    game.put_text(
        9,
        format!("{}{}", u.choose(&["", " "])?, game.gold).as_bytes(),
    );
    game.put(11956, marker);
    for magic in [21060, 21307] {
        game.put(magic, [*u.choose(&[4444, 0])?]);
    }
    if version == 3 && u.arbitrary()? {
        game.riding = Some(int(u, 0..=299)?);
        game.put(21038, [-1, 0, 0, 0, 0, game.riding.unwrap_or(0)]);
    }
    for _ in 0..=u.int_in_range(0..=3)? {
        let hero = (int(u, 0..=511)?, text(u, 17)?, int(u, WORD)?, int(u, I32)?);
        game.heroes.insert(int(u, 0..=40)?, hero);
    }
    for _ in 0..u.int_in_range(0..=6)? {
        let (last_slot, last_id, most) = match marker {
            [1, 0, 0] => (599, 32_000, 32_767),
            [1, 1, 1] => (199, 254, 255),
            _ => (197, 254, 255),
        };
        game.inventory.insert(
            int(u, 0..=last_slot)?,
            (int(u, 0..=last_id)?, int(u, 1..=most)?),
        );
        let (last_global, values) = if marker == [1, 1, 1] {
            (1024, WORD)
        } else {
            (4095, I32)
        };
        game.globals
            .insert(int(u, 0..=last_global)?, int(u, values)?);
        game.bits.insert(int(u, 2..=999)? as usize);
        game.bits.insert(int(u, 1002..=2031)? as usize);
    }
    game.globals.retain(|_, value| *value != 0);
    game.put_lists(marker);
    if version == 2 {
        game.bytes[2 * 21038..].fill(u.arbitrary()?);
    }
    Ok(game)
}

impl LegacyGame {
    fn put(&mut self, first: i64, words: impl IntoIterator<Item = i64>) {
        for (at, word) in (2 * first as usize..).step_by(2).zip(words) {
            self.bytes[at..at + 2].copy_from_slice(&(word as i16).to_le_bytes());
        }
    }

    fn put_text(&mut self, first: i64, text: &[u8]) {
        self.put(first, text.iter().map(|&byte| byte.into()));
    }

    fn put_lists(&mut self, marker: [i64; 3]) {
        for (slot, (id, name, level, experience)) in self.heroes.clone() {
            self.put(2763 + slot, [id + 1]);
            self.put_text(11259 + 17 * slot, &name);
            // A negative battle picture is an error if it has the default palette.
            let picture = 2 * (21061 + 6 * slot as usize);
            if self.bytes[picture + 2..picture + 4] == [0xFF, 0xFF] {
                self.bytes[picture + 1] &= 0x7F;
            }
            self.put(3305 + 28 * slot + 12, [level]);
            self.put_text(9127 + 52 * slot, experience.to_string().as_bytes());
            self.put_text(9127 + 52 * slot + 26, b"30");
        }
        for (slot, (id, count)) in self.inventory.clone() {
            match (marker, slot) {
                ([1, 0, 0], ..100) => self.put(14800 + 2 * slot, [id, count]),
                ([1, 0, 0], _) => self.put(28680 + 2 * (slot - 100), [id, count]),
                _ => self.put(11959 + slot, [(id + 1) | count << 8]),
            }
        }
        for (id, value) in self.globals.clone() {
            match (marker, id) {
                ([1, 1, 1], _) => self.put(20013 + id, [value]),
                (_, 1025..) => self.put(22538 + 2 * (id - 1025), [value, value >> 16]),
                _ => [(20013, value), (21513, value >> 16)]
                    .into_iter()
                    .for_each(|(first, half)| self.put(first + id, [half])),
            }
        }
        for bit in &self.bits {
            self.bytes[2 * 2636 + bit / 8] |= 1 << (bit % 8);
        }
    }
}
