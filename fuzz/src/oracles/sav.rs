use savecheck_codec::sav::{self, LegacyFile, SlotKind, layout, rules};
use savecheck_codec::{Rule, convert, rsav};

use super::{check, is_sound, reassemble_file, with_choices};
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

/// Each fault: a word, a value to put there, and the rule that this breaks.
static FAULTS: [(usize, i16, &Rule); 9] = [
    (0, 7, &rules::UNKNOWN_VERSION),
    (1, -1, &rules::OUT_OF_RANGE),
    (4, 4, &rules::OUT_OF_RANGE),
    (20012, -1, &rules::OUT_OF_RANGE),
    (79, 5, &rules::OUT_OF_RANGE),
    (79, -2, &rules::OUT_OF_RANGE),
    (33, b'x' as i16, &rules::BAD_NUMBER),
    (33, 256, &rules::BAD_CHARACTER),
    (11956, 2, &rules::BAD_MARKER),
];

/// A generated slot has no error, in any place in a file, and a planted fault is reported.
pub fn sav_values(data: &[u8]) {
    with_choices(data, |u| {
        let (index, fault, cut) = (
            u.int_in_range(0..=1)?,
            u.choose(&FAULTS)?,
            u.int_in_range(1..=59_999)?,
        );
        let game = generate::legacy_game(u)?;
        let start = index * layout::SLOT_BYTES;
        let bytes = [vec![0; start], game.bytes].concat();
        let findings = check(&sav::FORMAT, &bytes);
        assert!(is_sound(&findings), "{findings:#?}");
        let is_early = sav::slots(&bytes).last().unwrap().marker() == sav::Marker::Early;
        assert_eq!(
            findings.total(&rules::INVENTORY_LOST),
            usize::from(is_early && !game.inventory.is_empty())
        );
        let negative = game
            .globals
            .values()
            .filter(|&&value| is_early && value < 0);
        assert_eq!(findings.total(&rules::GLOBAL_SIGN_LOST), negative.count());
        assert!(!is_sound(&check(&sav::FORMAT, &bytes[..start + cut])));

        let &(word, value, rule) = fault;
        let mut file = LegacyFile::decode(&bytes);
        file.set_word(index, word, value).unwrap();
        let findings = check(&sav::FORMAT, &file.encode());
        let is_planted = |finding: &&savecheck_codec::Finding| {
            finding.span.range().contains(&(start + 2 * word))
        };
        assert!(
            findings
                .iter()
                .filter(is_planted)
                .any(|finding| finding.rule == rule),
            "{findings:#?}"
        );

        let (id, value) = (cut % (sav::LAST_GLOBAL + 1), u.arbitrary::<i32>()? | 1);
        let mut file = LegacyFile::default();
        file.set_global(index, id, value).unwrap();
        assert_eq!(
            sav::slots(&file.encode())
                .last()
                .unwrap()
                .globals()
                .collect::<Vec<_>>(),
            [(id, value)]
        );
        Ok(())
    });
}
