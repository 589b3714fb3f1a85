//! Detection, and the program's work on any save: JSON, `dump` and `repair`.

use savecheck::{Contents, diff, repair, show};
use savecheck_codec::{Severity, slot};
use savecheck_game::Names;

use super::{assert_well_formed, is_sound};
use crate::seeds;

/// A packed slot, or else a file of the format that it looks like.
pub(crate) fn contents(data: &[u8]) -> Option<Contents> {
    match seeds::unpack(data) {
        (files, _) if files.is_empty() => Contents::detect(
            data.to_vec(),
            if data.starts_with(&[0]) { "a.sav" } else { "" },
        )
        .ok(),
        (mut files, true) => slot::reseal(&mut files)
            .ok()
            .map(|()| Contents::Slot(files)),
        (files, false) => Some(Contents::Slot(files)),
    }
}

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
    let imported = savecheck::json::import(data)
        .inspect_err(|error| assert_inert(format!("{error:#}").as_bytes()))
        .ok();
    assert!(imported.iter().all(|contents| is_sound(&contents.check())));
    let Some(contents) = imported.or_else(|| contents(data)) else {
        return;
    };
    let (findings, mut text) = (contents.check(), Vec::new());
    if savecheck::json::export(&contents, &mut text).is_err() {
        return assert!(!is_sound(&findings));
    }
    assert_inert(&text);
    assert_eq!(savecheck::json::import(&text).is_ok(), is_sound(&findings));
    if let Ok(back) = savecheck::json::import(&text) {
        assert_eq!(diff::diff(&contents, &back, None).unwrap(), []);
        let has_odd_layout = findings
            .counts()
            .any(|(rule, _)| rule.id.starts_with("reload/"));
        assert!(has_odd_layout || back.parts() == contents.parts());
    }
}

/// The dump of any save lists each byte exactly once, and no output lets text act on a terminal.
pub fn dump(data: &[u8]) {
    let (Some(contents), names) = (contents(data), Names::default()) else {
        return;
    };
    let mut text = Vec::new();
    savecheck::dump::text(&contents, &names, &mut text).unwrap();
    assert_inert(&text);
    let all: Vec<_> = contents
        .parts()
        .into_iter()
        .flat_map(|(_, bytes)| bytes)
        .copied()
        .collect();
    assert_eq!(undump(str::from_utf8(&text).unwrap()), all);

    text.clear();
    savecheck::dump::values(&contents, &mut text).unwrap();
    assert_inert(&text);
    let mut page = Vec::new();
    savecheck::dump::html(&contents, "", &names, &mut page).unwrap();
    assert_eq!(memchr::memmem::find_iter(&page, "</script").count(), 2);
    if let Ok(summary) = show::summary(&contents, &names, None) {
        assert_inert(summary.to_string().as_bytes());
    }
}

/// The bytes that a dump shows. After a star, the row before repeats up to the next offset.
fn undump(text: &str) -> Vec<u8> {
    let (mut bytes, mut part_start, mut starred) = (Vec::new(), 0, false);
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

/// Repair gives a save with no error or refuses, and leaves a sound one unchanged.
pub fn repair(data: &[u8]) {
    let Some(contents) = contents(data) else {
        return;
    };
    let findings = contents.check();
    let options = repair::Options {
        new_manifest: matches!(contents, Contents::Slot(_)) && data.len().is_multiple_of(2),
    };
    let Ok(repaired) = repair::repair(&contents, options) else {
        return assert!(!is_sound(&findings));
    };
    let after = repaired.contents.check();
    assert!(is_sound(&after));
    assert_well_formed(&after, |_| usize::MAX);
    if findings.worst() <= Some(Severity::Note) {
        assert_eq!(repaired.contents.parts(), contents.parts());
    } else if repaired.contents.parts() != contents.parts() {
        assert!(!repaired.recovered.is_empty() || !repaired.gone.is_empty());
    }
    assert_eq!(
        repair::repair(&repaired.contents, options)
            .unwrap()
            .contents,
        repaired.contents
    );
}
