//! Detection, and the program's work on any save: JSON, `dump` and `show`.

use savecheck_game::Names;
use savecheck_ops::{Style, diff, show};

use super::is_sound;
use crate::seeds::contents;

fn assert_inert(output: &[u8]) {
    assert!(
        !str::from_utf8(output)
            .unwrap()
            .contains(|c: char| c.is_control() && c != '\n')
    );
}

/// Any bytes under any name: what no format claims gets an error, and findings stay in the input.
pub fn detect(data: &[u8]) {
    let Some((choice, bytes)) = data.split_last() else {
        return;
    };
    let name = ["", "game_save_1.dat", "other.dat", "0.rsav", "game.sav"][usize::from(choice % 5)];
    let (format, findings) = savecheck_codec::check(bytes, name);
    assert!(format.is_some() || !is_sound(&findings));
    assert!(
        findings
            .iter()
            .all(|finding| finding.span.range().end <= bytes.len())
    );
}

/// JSON both ways: a sound save comes back as it was, and so does whatever any text imports as.
pub fn json(data: &[u8]) {
    let imported = savecheck_ops::json::import(data)
        .inspect_err(|error| assert_inert(format!("{error:#}").as_bytes()))
        .ok();
    assert!(imported.iter().all(|contents| is_sound(&contents.check())));
    let Some(contents) = imported.or_else(|| contents(data)) else {
        return;
    };
    let findings = contents.check();
    let mut text = Vec::new();
    if savecheck_ops::json::export(&contents, &mut text).is_err() {
        return assert!(!is_sound(&findings));
    }
    assert_inert(&text);
    assert_eq!(
        savecheck_ops::json::import(&text).is_ok(),
        is_sound(&findings)
    );
    if let Ok(back) = savecheck_ops::json::import(&text) {
        assert_eq!(diff::changes(&contents, &back, None).unwrap(), []);
        let has_odd_layout = findings
            .counts()
            .any(|(rule, _)| rule.id.starts_with("reload/"));
        assert!(has_odd_layout || back.parts() == contents.parts());
    }
}

/// The dump of any save lists each byte exactly once, and no output lets text act on a terminal.
pub fn dump(data: &[u8]) {
    let Some(contents) = contents(data) else {
        return;
    };
    let names = Names::default();
    let mut text = Vec::new();
    savecheck_ops::dump::text(&contents, &names, &mut text).unwrap();
    assert_inert(&text);
    let all: Vec<_> = contents
        .parts()
        .into_iter()
        .flat_map(|part| part.bytes)
        .copied()
        .collect();
    assert_eq!(undump(str::from_utf8(&text).unwrap()), all);

    text.clear();
    savecheck_ops::dump::values(&contents, &names, &mut text).unwrap();
    assert_inert(&text);
    let mut page = Vec::new();
    savecheck_ops::dump::html(&contents, "", &names, &mut page).unwrap();
    assert_eq!(memchr::memmem::find_iter(&page, "</script").count(), 2);
    for style in [Style::Human, Style::Json] {
        let options = show::Options {
            style,
            names: &names,
            legacy_slot: None,
        };
        text.clear();
        if show::show(&contents, options, &mut text).is_ok() {
            assert_inert(&text);
        }
    }
}

/// The bytes that a dump shows. After a star, the row before repeats up to the next offset.
fn undump(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut part_start = 0;
    let mut starred = false;
    for line in text.lines() {
        match line
            .split_once("  ")
            .and_then(|(offset, rest)| Some((usize::from_str_radix(offset, 16).ok()?, rest)))
        {
            Some((offset, rest)) => {
                while starred && bytes.len() < part_start + offset {
                    bytes.extend_from_within(bytes.len() - 16..);
                }
                assert_eq!(bytes.len(), part_start + offset);
                bytes.extend(
                    rest[..48]
                        .split_whitespace()
                        .map(|pair| u8::from_str_radix(pair, 16).unwrap()),
                );
                starred = false;
            }
            None if line.starts_with("== ") => part_start = bytes.len(),
            None => starred |= line == "     *",
        }
    }
    bytes
}
