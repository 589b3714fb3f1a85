//! A game is read from any reader, and no more of it than is needed.

mod common;

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use common::{embedded, game, lump, lump_header};
use savecheck_codec::Entity;
use savecheck_difference::assert_same_debug;
use savecheck_game::limits::MAX_READ_BYTES;
use savecheck_game::{Error, Game};

const HUGE: usize = 4 * MAX_READ_BYTES as usize;

/// Bytes that are followed by `HUGE` more, which cannot be read.
struct UnreadableTail(Cursor<Vec<u8>>);

impl Read for UnreadableTail {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 => Err(io::Error::other("the tail was read")),
            len => Ok(len),
        }
    }
}

impl Seek for UnreadableTail {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        match to {
            SeekFrom::End(offset) => self.0.seek(SeekFrom::End(offset + HUGE as i64)),
            other => self.0.seek(other),
        }
    }
}

fn open_with_tail(lumps: &[Vec<u8>]) -> Result<Game, Error> {
    Game::from_reader(UnreadableTail(Cursor::new(game(lumps))))
}

#[test]
fn a_reader_is_read_from_its_start() {
    let mut reader = Cursor::new(game(&[embedded(b"global variable (1, gold)")]));
    reader.set_position(5);
    let game = Game::from_reader(reader).unwrap();
    assert_eq!(game.names().get(Entity::Global, 1), Some("gold"));
}

#[test]
fn a_huge_lump_that_is_not_needed_is_not_read() {
    let plain = Game::from_bytes(game(&[])).unwrap();
    let inner = lump_header("extra.bin", HUGE);
    let among_scripts = [lump_header("g.hsp", inner.len() + HUGE), inner].concat();
    for header in [lump_header("song0.ogg", HUGE), among_scripts] {
        let game = open_with_tail(&[header]).unwrap();
        assert_same_debug!(game.fingerprints().unwrap(), plain.fingerprints().unwrap());
    }
}

#[test]
fn a_huge_lump_that_is_needed_is_refused_unread() {
    let result = open_with_tail(&[lump_header("heroes.reld", HUGE)]);
    let error = result.err();
    assert!(matches!(error, Some(Error::TooLarge(_))), "{error:?}");
}

#[test]
fn a_failed_read_is_not_called_damage() {
    let result = open_with_tail(&[b"name\0".to_vec()]);
    let error = result.err();
    assert!(matches!(error, Some(Error::Io(_))), "{error:?}");
}

#[test]
fn a_nested_lump_cannot_reach_past_its_container() {
    let scripts = lump("g.hsp", &lump_header("1.hsz", 4));
    let result = Game::from_bytes(game(&[scripts, lump("after", b"")]));
    let error = result.err();
    assert!(matches!(error, Some(Error::Damaged(_))), "{error:?}");
}
