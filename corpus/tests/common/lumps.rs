//! Games that a test makes by changing the lumps of one that the samples fit.

use std::collections::BTreeMap;

use savecheck_codec::Value;
use savecheck_codec::reload::Tree;
use savecheck_fuzz::generate::{GamePlan, container};
use savecheck_game::Game;

/// The bytes that start `.gen` and the map lumps.
pub(crate) const HEADER_BYTES: usize = 7;

/// A game's lumps, by name.
#[derive(Clone)]
pub(crate) struct Lumps(BTreeMap<String, Vec<u8>>);

impl Lumps {
    pub(crate) fn new() -> Self {
        Self::planned(|_| {})
    }

    pub(crate) fn planned(change: impl FnOnce(&mut GamePlan)) -> Self {
        let mut plan = GamePlan::default();
        change(&mut plan);
        Self(plan.lumps())
    }

    pub(crate) fn with(mut self, name: &str, bytes: Vec<u8>) -> Self {
        self.0.insert(name.into(), bytes);
        self
    }

    /// Sets words of a lump, which count from byte `start`.
    pub(crate) fn with_words(mut self, name: &str, start: usize, words: &[(usize, i16)]) -> Self {
        let lump = self.0.entry(name.into()).or_default();
        for &(index, word) in words {
            let at = start + 2 * index;
            lump.resize(lump.len().max(at + 2), 0);
            lump[at..at + 2].copy_from_slice(&word.to_le_bytes());
        }
        self
    }

    /// Sets words of map 0's record, which is widened to hold the save offset.
    pub(crate) fn with_map_settings(self, words: &[(usize, i16)]) -> Self {
        let widened = self.with_words("binsize.bin", 0, &[(4, 44)]);
        widened.with_words("demo.map", 0, words)
    }

    pub(crate) fn with_option(self, option: &str) -> Self {
        let mut tree = Tree::new("general");
        let options = tree.append(tree.root().id(), "saved_games", Value::Null);
        tree.append(options, option, Value::Null);
        self.with("general.reld", tree.encode().unwrap())
    }

    pub(crate) fn open(&self) -> Game {
        Game::from_bytes(container(&self.0)).unwrap()
    }
}
