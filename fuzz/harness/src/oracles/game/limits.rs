//! Each limit in `games.md` admits what is at it, and refuses one more.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::sync::Mutex;

use arbitrary::Arbitrary;
use savecheck_game::{Game, Names};

use super::Refusal;
use super::names::{game_with_source, line_of_mistake, smallest_game_with};
use super::reader::read_the_rest;
use crate::generate::script::LONGEST_NAME;
use crate::oracles::promises::within_budget;
use crate::reference::game::container::{header, pack};
use crate::reference::game::put_word;
use crate::reference::{Node, Value, reload};

/// A limit on a game or a script.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Arbitrary)]
#[expect(missing_docs, reason = "the specification lists them")]
pub enum Limit {
    Heroes,
    Shops,
    Items,
    HeroName,
    SaveName,
    Lumps,
    LumpBytes,
    Declarations,
    DeclaredBytes,
    Includes,
}

impl Limit {
    /// Every one.
    pub const ALL: [Self; 10] = [
        Self::Heroes,
        Self::Shops,
        Self::Items,
        Self::HeroName,
        Self::SaveName,
        Self::Lumps,
        Self::LumpBytes,
        Self::Declarations,
        Self::DeclaredBytes,
        Self::Includes,
    ];
}

/// As [`holds_at_its_limit`], unless that has passed before. It is slow, and has no other input.
pub(super) fn hold_once(limit: Limit) {
    static PASSED: Mutex<BTreeSet<Limit>> = Mutex::new(BTreeSet::new());
    if !PASSED.lock().unwrap().contains(&limit) {
        holds_at_its_limit(limit);
        PASSED.lock().unwrap().insert(limit);
    }
}

/// What is at the limit is read, and one more is refused.
pub fn holds_at_its_limit(limit: Limit) {
    match limit {
        Limit::Heroes => assert_game_limit(2048, |count| {
            let heroes = reload::encode(&Node::new("heroes", Value::Null));
            smallest_game_with(&[("g.gen", &general(35, count)), ("heroes.reld", &heroes)])
        }),
        Limit::Shops => assert_game_limit(2048, |count| {
            smallest_game_with(&[("g.gen", &general(97, count))])
        }),
        Limit::Items => assert_game_limit(32_768, |count| {
            let mut binsize = [0; 26];
            put_word(&mut binsize, 12, 1);
            smallest_game_with(&[("binsize.bin", &binsize), ("g.itm", &vec![0; count])])
        }),
        Limit::HeroName => assert_game_limit(LONGEST_NAME, |len| {
            with_name("heroes.reld", "hero/name", len)
        }),
        Limit::SaveName => {
            assert_game_limit(LONGEST_NAME, |len| {
                with_name("general.reld", "saved_games/savename", len)
            });
        }
        Limit::Lumps => assert_game_limit(100_000, |count| {
            const IN_THE_SMALLEST_GAME: usize = 4;
            [
                smallest_game_with(&[]),
                pack([("a", "")]).repeat(count - IN_THE_SMALLEST_GAME),
            ]
            .concat()
        }),
        Limit::LumpBytes => {
            assert_eq!(with_huge_lump("backdrops.rgfx"), None);
            assert_eq!(with_huge_lump("g.tmn"), Some(Refusal::TooLarge));
        }
        Limit::Declarations => assert_script_limit(100_000, |count| {
            let pairs: Vec<_> = (0..count).map(|number| format!("1,c{number}")).collect();
            format!("define constant ({})", pairs.join(","))
        }),
        Limit::DeclaredBytes => assert_script_limit(4 << 20, |bytes| {
            const PAIR_BYTES: usize = 1000;
            let pair = |bytes: usize| format!("x,{},", "n".repeat(bytes - 1));
            let pairs = pair(PAIR_BYTES).repeat(bytes / PAIR_BYTES) + &pair(bytes % PAIR_BYTES);
            format!("define constant ({pairs})")
        }),
        Limit::Includes => {
            const MOST: usize = 10_000;
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("main.hss");
            for (count, line) in [(MOST, None), (MOST + 1, Some(MOST + 1))] {
                fs::write(&path, "include, main.hss\n".repeat(count)).unwrap();
                assert_eq!(
                    line_of_mistake(&Names::open(&path)),
                    line,
                    "{count} includes"
                );
            }
        }
    }
}

#[track_caller]
fn assert_game_limit(most: usize, game: impl Fn(usize) -> Vec<u8>) {
    for (count, refusal) in [(most, None), (most + 1, Some(Refusal::TooLarge))] {
        let file = game(count);
        let result = within_budget(file.len(), || Game::from_bytes(file));
        assert_eq!(Refusal::of(&result), refusal, "with {count}");
    }
}

/// The script has one line.
#[track_caller]
fn assert_script_limit(most: usize, script: impl Fn(usize) -> String) {
    assert_eq!(
        line_of_mistake(&Names::parse(script(most).as_bytes())),
        None
    );
    let too_large = script(most + 1).into_bytes();
    assert_eq!(line_of_mistake(&Names::parse(&too_large)), Some(1));
    assert_eq!(
        Refusal::of(&game_with_source(&[too_large])),
        Some(Refusal::TooLarge)
    );
}

/// A `.gen` lump in which a word is the last of so many ids.
fn general(word: usize, count: usize) -> Vec<u8> {
    const HEADER_BYTES: usize = 7;
    let mut lump = vec![0; 1007];
    put_word(&mut lump[HEADER_BYTES..], word, count as i64 - 1);
    lump
}

fn with_name(lump: &str, path: &str, len: usize) -> Vec<u8> {
    let mut root = Node::new("root", Value::Null);
    root.ensure(path).value = Value::Bytes(vec![b'n'; len]);
    smallest_game_with(&[(lump, &reload::encode(&root))])
}

/// Opens a game whose last lump is a byte too large to read. That lump is a hole in the file.
fn with_huge_lump(name: &str) -> Option<Refusal> {
    const SIZE: usize = (256 << 20) + 1;
    let start = [smallest_game_with(&[]), header(name.as_bytes(), SIZE)].concat();
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(&start).unwrap();
    file.set_len((start.len() + SIZE) as u64).unwrap();
    Refusal::of(&within_budget(start.len(), || {
        Game::from_reader(file).and_then(read_the_rest)
    }))
}
