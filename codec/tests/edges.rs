//! The edges of the codec's small parts, which no sample reaches.

use savecheck_codec::field::{Field, Role};
use savecheck_codec::limits::{MAX_FINDINGS_PER_RULE, MAX_NAME_BYTES, MAX_NAMES};
use savecheck_codec::reload::{self, Tree};
use savecheck_codec::rsav::{SCHEMA, Save};
use savecheck_codec::slot::{Lump, MapKey, MapPart, MapState, Slot};
use savecheck_codec::text::{escape, excerpt, unescape};
use savecheck_codec::{Findings, Path, Rule, Value, convert, sav};
use savecheck_difference::assert_same;

fn rule(id: &str) -> &'static Rule {
    savecheck_codec::rules()
        .find(|rule| rule.id == id)
        .expect(id)
}

#[test]
fn any_bytes_come_back_from_their_escaped_form() {
    let every_byte: Vec<u8> = (0..=255).collect();
    for bytes in [&every_byte[..], br"\x41", br"a\b\\x", b"x"] {
        assert_same!(unescape(&escape(bytes).to_string()).unwrap(), bytes);
    }
    assert_eq!(escape(br"a\b\x-x").to_string(), r"a\b\x5cx-x");
    assert!(
        [r"\x4", r"\x+1", r"\xzz", "Ω"]
            .iter()
            .all(|text| unescape(text).is_err())
    );
    assert_eq!(
        [60, 61].map(|len| excerpt(&vec![b'a'; len]).to_string().ends_with('…')),
        [false, true]
    );
}

#[test]
fn a_name_with_a_paths_own_punctuation_keeps_its_path() {
    let mut tree = Tree::new("rsav");
    let nodes = ["a/b[1]#2", "a/b[1]#2", ""].map(|name| tree.append(tree.root().id(), name, 1));
    let paths = nodes.map(|node| SCHEMA.path_of(tree.node(node)));
    assert_eq!(paths, [r"a\x2fb\x5b1]\x232", r"a\x2fb\x5b1]\x232#2", "#1"]);
    let root = SCHEMA.resolve(tree.root());
    for (path, node) in paths.iter().zip(nodes) {
        let found = root.find(&path.parse().unwrap()).unwrap().unwrap();
        assert_eq!(found.node.id(), node);
    }
    assert!(
        ["a#0", "a#x", "a[1", "a[x]"]
            .iter()
            .all(|path| path.parse::<Path>().is_err())
    );
}

#[test]
fn findings_past_the_cap_are_counted_across_lumps() {
    let of = |count| {
        let mut findings = Findings::default();
        (0..count).for_each(|_| findings.add(rule("tag/duplicate-key"), 0..0, "", "again"));
        findings
    };
    assert_eq!(of(MAX_FINDINGS_PER_RULE).omitted().count(), 0);
    let mut all = of(3);
    all.absorb(of(MAX_FINDINGS_PER_RULE + 2), Some("lump"));
    assert_eq!(
        (all.iter().len(), all.omitted().next().unwrap().1),
        (MAX_FINDINGS_PER_RULE, 5)
    );
}

#[test]
fn names_are_written_and_read_up_to_their_limits_and_no_further() {
    let with = |count: usize, len: usize| {
        let mut tree = Tree::new("n".repeat(len));
        (1..count)
            .for_each(|name| _ = tree.append(tree.root().id(), name.to_string(), Value::Null));
        tree.encode()
    };
    assert!(reload::check(&with(MAX_NAMES, MAX_NAME_BYTES).unwrap()).is_empty());
    assert!(
        with(MAX_NAMES + 1, 1).is_err()
            && with(1, MAX_NAME_BYTES + 1).is_err()
            && Tree::new("a\0").encode().is_err()
    );
}

#[test]
fn a_length_of_0x40_is_minus_one_even_before_64_bytes() {
    let node = [&[68, 0, 0, 0, 0, 6, 0x40][..], &[b'a'; 64], &[0]].concat();
    let bytes = [&b"RELD\x01\x0d\0\0\0\x55\0\0\0"[..], &node, &[0]].concat();
    assert_eq!(
        reload::check(&bytes).first_error().unwrap().rule.id,
        "reload/string-length"
    );
}

#[test]
fn a_low_name_count_is_one_finding() {
    let mut tree = Tree::new("root");
    tree.append(tree.root().id(), "child", 1);
    let mut bytes = tree.encode().unwrap();
    let table = usize::from(bytes[9]);
    bytes[table] = 1;
    let findings = reload::check(&bytes);
    assert!(
        findings
            .iter()
            .map(|finding| (finding.span.offset, &*finding.message))
            .eq([(table, "expected the count 2, found 1")])
    );
}

#[test]
fn a_party_slot_like_a_faulty_one_is_faulty_too() {
    let mut save = Save::globals_only();
    save.set("ver", 7).unwrap();
    (0..3).for_each(|slot| {
        save.set(&format!("party/slot[{slot}]/auto_battle"), 2)
            .unwrap()
    });
    let findings = savecheck_codec::rsav::check(&save.encode().unwrap());
    assert_eq!(findings.total(rule("schema/unusual-value")), 3);
}

#[test]
fn only_plain_names_can_be_lumps() {
    let is_allowed = |name: &str| {
        let mut slot = Slot::new(Save::globals_only());
        slot.unknown_lumps.insert(name.into(), Vec::new());
        slot.encode().is_ok()
    };
    assert!(
        ["a", "com.bin", "com10.bin", "a-b_c.1.bin", &"n".repeat(64)]
            .into_iter()
            .all(is_allowed)
    );
    assert!(
        ![
            ".a",
            "a.",
            "a b",
            "é",
            "NUL",
            "lpt1.bin",
            "a/b",
            &"n".repeat(65)
        ]
        .into_iter()
        .any(is_allowed)
    );
    assert!(
        ["map03_t.bin", "map#_t.bin", "map1_x.bin", "map70000_t.bin"]
            .iter()
            .all(|name| Lump::named(name).is_none())
    );
    assert_eq!(
        MapKey::from_lump_name("MAP12_L.BIN")
            .unwrap()
            .temporary_name(),
        "map12_l.reld.tmp"
    );
}

#[test]
fn a_grid_has_whole_layers() {
    let lump = |cells: usize| {
        [
            &[0; 7][..],
            &[3, 0, 2, 0],
            &(0..cells as u8).collect::<Vec<_>>(),
        ]
        .concat()
    };
    let fits =
        |part| [0, 5, 6, 7, 12].map(|cells| MapState::from_temporary(part, &lump(cells)).is_ok());
    assert_eq!(
        (fits(MapPart::Tiles), fits(MapPart::Walls)),
        (
            [false, false, true, false, true],
            [false, false, true, false, false]
        )
    );
}

#[test]
fn a_legacy_number_is_what_the_engine_parses() {
    let number = |text: &str| {
        // One used slot: its first word is the version.
        let mut bytes = vec![0; sav::SLOT_BYTES];
        bytes[0] = 3;
        let mut file = sav::LegacyFile::decode(&bytes);
        file.set(&"slot[0]/gold".parse().unwrap(), text.into())
            .unwrap();
        let bytes = file.encode();
        let slot = sav::slots(&bytes).next().unwrap();
        if sav::check_slot(slot).total(rule("sav/bad-number")) > 0 {
            return None;
        }
        Some(convert::from_legacy(slot).unwrap().save.gold())
    };
    assert_eq!(
        [" 12", "-2147483648", "2147483647"].map(number),
        [12, i32::MIN, i32::MAX].map(Some)
    );
    assert_eq!(["", "-", "+1", "1 ", "2147483648"].map(number), [None; 5]);
}

#[test]
fn a_second_root_is_refused_and_does_not_replace_the_first() {
    let value = Value::Bytes(b"rsav");
    let root = Field {
        path: "root",
        value,
        role: Role::Encoding,
        ..Field::default()
    };
    let mut assembler = reload::FORMAT.assembler(None);
    assert!(assembler.push(&root).is_ok());
    assert!(assembler.push(&root).is_err());
}

#[test]
fn a_name_count_that_is_too_low_is_reported_with_the_right_one() {
    let mut tree = Tree::new("root");
    for name in ["a", "b", "c"] {
        tree.append(tree.root().id(), name, 1);
    }
    let mut bytes = tree.encode().unwrap();
    let table = u32::from_le_bytes(bytes[9..13].try_into().unwrap()) as usize;
    bytes[table] = 1;
    let findings = reload::check(&bytes);
    let messages: Vec<_> = findings
        .iter()
        .map(|finding| finding.message.to_string())
        .collect();
    assert_eq!(messages, ["expected the count 4, found 1"]);
}

#[test]
fn a_name_count_is_not_mended_where_the_first_name_has_two_readings() {
    let sound = Tree::new("a").encode().unwrap();
    let (nodes, table) = sound.split_at(sound.len() - b"\x01\x01a".len());
    let with_count = |count: &[u8]| [nodes, count, &table[1..]].concat();
    assert_eq!(
        reload::recount_names(&with_count(&[9])),
        Some(sound.clone())
    );
    // In both of these, to mend only the first byte would give the root the name "\x01a".
    assert_eq!(reload::recount_names(&with_count(&[0xa8, 2])), None);

    let mut tree = Tree::new("a");
    tree.append(tree.root().id(), "b", 1);
    let mut bytes = tree.encode().unwrap();
    bytes.insert(bytes.len() - b"\x02\x01a\x01b".len(), 9);
    assert_eq!(reload::recount_names(&bytes), None);
}

#[test]
fn a_stray_digit_in_old_disk_contents_is_no_zeroed_game() {
    const EXPERIENCE: usize = 9127;
    const NEEDED: usize = EXPERIENCE + 26;
    const DIGIT: i16 = b'3' as i16;
    let rule_for = |words: &[(usize, i16)]| {
        let mut bytes = vec![0; sav::SLOT_BYTES];
        for &(word, value) in words {
            bytes[2 * word..2 * word + 2].copy_from_slice(&value.to_le_bytes());
        }
        let findings = sav::check(&bytes);
        findings.iter().next().unwrap().rule.id
    };
    assert_eq!(
        rule_for(&[(EXPERIENCE, DIGIT), (NEEDED, DIGIT)]),
        "sav/zeroed"
    );
    assert_eq!(rule_for(&[(EXPERIENCE, DIGIT)]), "sav/leftovers");
    let amid_junk = [(EXPERIENCE, DIGIT), (NEEDED, DIGIT), (NEEDED + 1, 4349)];
    assert_eq!(rule_for(&amid_junk), "sav/leftovers");
}

#[test]
fn a_byte_after_a_legacy_file_with_one_crlf_is_no_transfer_as_text() {
    const GOLD: usize = 9;
    const FIRST_ITEM: usize = 11959;
    // Ten of item 12.
    const CRLF: i16 = i16::from_le_bytes(*b"\r\n");
    let mut whole = vec![0; 2 * sav::SLOT_BYTES];
    let mut set_word = |word: usize, value: i16| {
        whole[2 * word..2 * word + 2].copy_from_slice(&value.to_le_bytes());
    };
    for slot in [0, sav::SLOT_BYTES / 2] {
        set_word(slot, 3);
        set_word(slot + GOLD, b'7'.into());
    }
    set_word(FIRST_ITEM, CRLF);

    let with_a_byte_after = [&whole[..], &[0]].concat();
    assert!(sav::undo(&with_a_byte_after).is_none());

    let mut transferred = whole.clone();
    transferred.insert(2 * FIRST_ITEM, b'\r');
    assert_same!(sav::undo(&transferred).unwrap().bytes, whole);
}

#[test]
fn an_id_too_large_for_its_bias_is_not_written_back() -> Result<(), savecheck_codec::Error> {
    let mut file = sav::LegacyFile::decode(&vec![0; sav::SLOT_BYTES]);
    file.set(&"slot[0]/version".parse()?, 3.into())?;
    file.set(&"slot[0]/hero_id[0]".parse()?, 1.into())?;
    let bytes = file.encode();
    let slot = sav::slots(&bytes).next().unwrap();
    let converted = convert::from_legacy_lenient(slot)?;

    let mut wanted = converted.save.clone();
    let id = wanted.hero(0).unwrap().node().at("id").unwrap().node.id();
    wanted.tree.set_value(id, i64::MAX);

    let result = converted.write_back(wanted, slot, &mut file);
    assert!(matches!(result, Err(savecheck_codec::Error::NoRoom)));
    Ok(())
}

#[test]
fn a_negative_map_in_a_legacy_slot_can_be_mended() -> Result<(), savecheck_codec::Error> {
    let mut file = sav::LegacyFile::decode(&vec![0; sav::SLOT_BYTES]);
    file.set(&"slot[0]/version".parse()?, 3.into())?;
    file.set(&"slot[0]/hero_id[0]".parse()?, 1.into())?;
    file.set(&"slot[0]/map".parse()?, (-1).into())?;
    let bytes = file.encode();
    let slot = sav::slots(&bytes).next().unwrap();
    let converted = convert::from_legacy_lenient(slot)?;

    let mut wanted = converted.save.clone();
    wanted.set("state/current_map", 7)?;
    converted.write_back(wanted, slot, &mut file)?;
    // The map is the second word.
    assert_eq!(file.encode()[2..4], [7, 0]);
    Ok(())
}

#[test]
fn a_value_of_zeros_is_not_blamed_for_a_name_that_the_table_lacks() {
    let header = b"RELD\x01\x0d\0\0\0\x1c\0\0\0";
    // Its name is number 5, its value is the float 0, and it has no children.
    let root = b"\x0b\0\0\0\x05\x05\0\0\0\0\0\0\0\0\0";
    let empty_table = b"\0";
    let bytes = [&header[..], root, empty_table].concat();
    let findings = reload::decode(&bytes).findings;
    let rules: Vec<_> = findings.iter().map(|finding| finding.rule.id).collect();
    assert_eq!(rules, ["reload/name-index"]);
}

#[test]
fn two_zeros_in_a_tag_key_lend_no_digit_to_the_entry_before() {
    // The second key was `coin1850858`. With `42` before it, `5 coi` would start a whole entry.
    let bytes = b"4 max\0\x00425 coi\0\x00850858\0Coin1850858\x00299";
    let findings = savecheck_codec::tag::check(bytes);
    let places = findings.iter().map(|one| (one.rule.id, one.span.offset));
    assert_eq!(Vec::from_iter(places), [("tag/damaged-entry", 8)]);
}
