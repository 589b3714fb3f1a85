use savecheck_codec::sav::{self, LegacyFile, SLOT_BYTES, SlotKind};
use savecheck_codec::{Error, Finding, GlobalId, convert, rsav};

use super::{check, is_sound, reassemble_file, rule, with_choices};
use crate::generate;

/// Any bytes as a legacy file: they come back through the fields, and sound slots convert soundly.
pub fn sav_bytes(data: &[u8]) {
    let findings = check(&sav::FORMAT, data);
    assert_eq!(LegacyFile::decode(data).encode(), data);
    assert_eq!(reassemble_file(&sav::FORMAT, data).as_deref(), Some(data));
    for slot in sav::slots(data) {
        let holds_something = matches!(slot.kind(), SlotKind::Game | SlotKind::Globals);
        match convert::from_legacy(slot) {
            Ok(converted) => {
                let findings = check(&rsav::FORMAT, &converted.save.encode().unwrap());
                assert!(holds_something && is_sound(&findings), "{findings:#?}");
            }
            Err(_) => assert!(!holds_something || !is_sound(&findings)),
        }
    }
}

const MARKER_WORD: usize = 11956;
/// Three words of 1, as saves had up to the release hasta-la-qb.
const EARLY_MARKER: [u8; 6] = [1, 0, 1, 0, 1, 0];
const LEGACY_GLOBALS: usize = 4096;

/// Each fault: a word, a value to put there, and the rule that this breaks.
static FAULTS: [(usize, i16, &str); 11] = [
    (0, 7, "sav/unknown-version"),
    (1, -1, "sav/out-of-range"),
    (4, 4, "sav/out-of-range"),
    (20012, -1, "sav/unusual-value"),
    (79, 5, "sav/unusual-value"),
    (79, -2, "sav/unusual-value"),
    (80, 4, "sav/camera-hero"),
    (80, -1, "sav/camera-hero"),
    (33, b'x' as i16, "sav/bad-number"),
    (33, 256, "sav/bad-character"),
    (MARKER_WORD, 2, "sav/bad-marker"),
];

/// A generated slot has no error, in any place in a file, and a planted fault is reported.
pub fn sav_values(data: &[u8]) {
    with_choices(data, |u| {
        let index = u.int_in_range(0..=1)?;
        let &(word, value, broken) = u.choose(&FAULTS)?;
        let cut = u.int_in_range(1..=59_999)?;
        let game = generate::legacy_game(u)?;
        let start = index * SLOT_BYTES;
        let bytes = [vec![0; start], game.bytes].concat();
        let findings = check(&sav::FORMAT, &bytes);
        assert!(is_sound(&findings), "{findings:#?}");
        let is_early = bytes[start + 2 * MARKER_WORD..].starts_with(&EARLY_MARKER);
        assert_eq!(
            findings.total(rule("sav/inventory-lost")),
            usize::from(is_early && !game.inventory.is_empty())
        );
        let negative = game
            .globals
            .values()
            .filter(|&&value| is_early && value < 0);
        assert_eq!(
            findings.total(rule("sav/global-sign-lost")),
            negative.count()
        );
        assert!(!is_sound(&check(&sav::FORMAT, &bytes[..start + cut])));

        let at = start + 2 * word;
        let mut faulty = bytes.clone();
        faulty[at..at + 2].copy_from_slice(&value.to_le_bytes());
        let findings = check(&sav::FORMAT, &faulty);
        let is_planted =
            |finding: &Finding| finding.rule == rule(broken) && finding.span.range().contains(&at);
        assert!(findings.iter().any(is_planted), "{findings:#?}");

        let id = GlobalId((cut % LEGACY_GLOBALS) as i32);
        let value = u.arbitrary::<i32>()? | 1;
        assert_global_is_written(&bytes, id, value, is_early);
        Ok(())
    });
}

/// A global that is set in the last slot reads back, and the rest of the state stays.
fn assert_global_is_written(bytes: &[u8], id: GlobalId, value: i32, is_early: bool) {
    let slot = sav::slots(bytes).last().unwrap();
    let converted = convert::from_legacy(slot).unwrap();
    let mut wanted = converted.save.clone();
    wanted.set_global(id, value).unwrap();

    let mut file = LegacyFile::decode(bytes);
    match converted.write_back(wanted.clone(), slot, &mut file) {
        Ok(()) => {}
        // An early save has fewer globals, and narrower ones.
        Err(Error::NoRoom) if is_early => return,
        Err(error) => panic!("global {id} = {value}: {error}"),
    }
    let written = file.encode();
    let slot = sav::slots(&written).last().unwrap();
    let mut found = convert::from_legacy(slot).unwrap().save;
    assert_eq!(found.global(id), value);
    // This moves the global to the end of its list, where `wanted` has it.
    found.set_global(id, value).unwrap();
    assert!(found == wanted, "more than global {id} has changed");
}
