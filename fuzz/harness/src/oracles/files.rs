//! What comes before any format: detection, and the escaping of text.

use savecheck_codec::text;

use super::promises::{assert_well_formed, is_sound};
use crate::reference::{paths, reload, tag};
use crate::target::of_bytes;
use crate::{Target, seeds};

pub(super) static TARGETS: &[Target] = &[of_bytes!(detect, beginnings, Some("save"), 160)];

/// File names, each with the format that it stands for where the content leaves a doubt.
const NAMES: [(&str, Option<&str>); 10] = [
    ("", None),
    ("game_save_1.dat", Some("tag")),
    ("other.dat", Some("tag")),
    ("GAME_SAVE_2.DAT", Some("tag")),
    ("0.rsav", Some("rsav")),
    ("10.RSAV", Some("rsav")),
    ("0.rsav.tmp", Some("rsav")),
    ("game.sav", Some("sav")),
    ("GAME.SAV", Some("sav")),
    ("rsav.txt", None),
];

/// The first bytes of files of every format, which are all that detection looks at.
fn beginnings() -> Vec<Vec<u8>> {
    let mut seeds = ["tag", "reload", "rsav", "sav"].map(seeds::files).concat();
    seeds.iter_mut().for_each(|seed| seed.truncate(120));
    seeds
}

/// Any bytes under any name get the format that the specification gives them, and what no format
/// claims gets an error. As text, they come back from their escapes.
pub fn detect(data: &[u8]) {
    for (name, by_name) in NAMES {
        let (format, findings) = savecheck_codec::check(data, name);
        let format = format.map(|format| format.name);
        assert!(format.is_some() || !is_sound(&findings), "under `{name}`");
        assert_well_formed(&findings, |_| data.len());
        if let Some(expected) = expected_format(data, by_name) {
            assert_eq!(format, expected, "under `{name}`");
        }
    }
    text_comes_back_from_its_escapes(data);
}

/// The format that a file must get, or `None` where the specification leaves that open.
fn expected_format(data: &[u8], by_name: Option<&'static str>) -> Option<Option<&'static str>> {
    if let Some(root) = reload::decode(data) {
        let is_save = root.is("rsav") || by_name == Some("rsav");
        return Some(Some(if is_save { "rsav" } else { "reload" }));
    }
    let starts_with_an_entry = (1..=data.len()).any(|end| tag::decode(&data[..end]).is_some());
    if starts_with_an_entry {
        return Some(Some("tag"));
    }
    if starts_a_legacy_game(data) {
        return Some(Some("sav"));
    }
    // These can be a format's damaged start.
    let is_suggestive = matches!(data.first(), Some(b'0'..=b'9' | b'R' | 0xef | 2 | 3))
        || data.windows(2).take(8).any(|pair| pair == b"\r\0")
        || data.windows(2).take(4).any(|pair| pair == b"LD");
    (!is_suggestive).then_some(by_name)
}

/// Word 0 is the version, and words 9 to 33 spell the gold.
fn starts_a_legacy_game(data: &[u8]) -> bool {
    let (words, _) = data.as_chunks::<2>();
    let (Some([2 | 3, 0]), Some(gold)) = (words.first(), words.get(9..=33)) else {
        return false;
    };
    let characters = gold.iter().map(|&word| u16::from_le_bytes(word));
    let gold = String::from_utf16_lossy(&characters.collect::<Vec<_>>());
    let digits = gold.trim_end_matches('\0').trim_start_matches(' ');
    !digits.starts_with('+') && digits.parse::<i32>().is_ok()
}

/// Escaped text is what the specification says, has no control character, and gives its bytes back.
pub fn text_comes_back_from_its_escapes(bytes: &[u8]) {
    let escaped = text::escape(bytes).to_string();
    assert_eq!(escaped, paths::escape(bytes, b""));
    assert_eq!(text::unescape(&escaped).as_deref(), Ok(bytes));

    let name = String::from_utf8_lossy(bytes);
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let shown = text::printable(&name).to_string();
    assert!(!shown.contains(is_unsafe), "{shown:?}");
    assert_eq!(shown == name, !name.contains(is_unsafe), "{shown:?}");
}
