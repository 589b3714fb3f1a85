//! Damage is found, once, at its byte. Set `SAVECHECK_EXHAUSTIVE` to try every cut of every sample.

mod common;

use common::{brief, bytes, list, list_where, read};
use savecheck_codec::slot::{self, README};
use savecheck_codec::{Data, Files, Findings, rsav, tag};
use savecheck_fuzz::generate::damage::Harm;
use savecheck_fuzz::oracles::salvage::Original;

#[track_caller]
fn only(findings: &Findings) -> (&'static str, usize) {
    let [finding] = findings.iter().as_slice() else {
        panic!("expected one finding, found:\n{}", brief(findings))
    };
    (finding.rule.id, finding.span.offset)
}

#[test]
fn a_changed_sample_gets_one_finding_at_the_first_byte_of_the_changed_field() {
    let original = bytes("valid/rsav/v7-typical.rsav");
    for name in [
        "bad_magic",
        "bad_type_byte",
        "bad_version",
        "gold_size_plus1",
        "root_size_plus1",
        "table_count_2e9",
        "table_offset_past_eof",
        "trailing_bytes",
        "trunc_half",
        "trunc_header",
        "trunc_no_table",
    ] {
        let damaged = bytes(&format!("invalid/rsav/{name}.rsav"));
        let first_difference = original
            .iter()
            .zip(&damaged)
            .take_while(|(a, b)| a == b)
            .count();
        assert_eq!(only(&rsav::check(&damaged)).1, first_difference, "{name}");
    }
    // The root's name is at byte 17, and its count of children or its string's length at byte 19.
    let fields = [
        ("name_index_wraps_65537", 17),
        ("child_count_2e9", 19),
        ("child_count_negative", 19),
        ("child_count_wraps_2p32", 19),
        ("string_len_2e9", 19),
        ("string_len_negative", 19),
        ("gap_before_table", 23_282),
    ];
    for (name, offset) in fields {
        assert_eq!(
            only(&read(&format!("invalid/rsav/{name}.rsav")).check()).1,
            offset,
            "{name}"
        );
    }
    let starts = ["cut-", "trail-", "wiki"];
    let is_damaged_at_its_end = |name: &str| starts.iter().any(|start| name.starts_with(start));
    for name in list_where("invalid/tag", is_damaged_at_its_end) {
        assert_eq!(
            only(&read(&format!("invalid/tag/{name}")).check()).1,
            48,
            "{name}"
        );
    }
}

#[test]
fn any_cut_of_an_rsav_sample_is_one_error() {
    let exhaustive = std::env::var_os("SAVECHECK_EXHAUSTIVE").is_some();
    for name in list("valid/rsav") {
        let whole = bytes(&format!("valid/rsav/{name}"));
        let is_tried = |&len: &usize| {
            exhaustive
                || name == "rare-paths.rsav"
                || len < 30
                || len + 8 > whole.len()
                || len % 1999 == 0
        };
        for len in (0..whole.len()).filter(is_tried) {
            let findings = rsav::check(&whole[..len]);
            let errors: Vec<_> = findings
                .iter()
                .filter(|finding| finding.rule.severity > savecheck_codec::Severity::Note)
                .collect();
            assert!(
                matches!(errors[..], [error] if error.rule.id == "reload/truncated"),
                "{name} cut at {len}: expected reload/truncated alone, found:\n{}",
                brief(errors)
            );
        }
    }
}

/// Each entry's bytes, key and integer.
fn entries(file: &[u8]) -> Vec<(std::ops::Range<usize>, Vec<u8>, String)> {
    let mut at = if file.starts_with(tag::PREFIX) {
        tag::PREFIX.len()
    } else {
        0
    };
    let entry = |savecheck_fuzz::reference::tag::Entry {
                     key,
                     string,
                     integer,
                 }| {
        let start = at;
        let length = key.len() + string.len() + integer.len();
        at += length + length.to_string().len() + 3;
        (start..at, key, integer)
    };
    let decoded = savecheck_fuzz::reference::tag::decode(file)
        .unwrap()
        .entries;
    assert!(!decoded.is_empty(), "the sample has no entry");
    decoded.into_iter().map(entry).collect()
}

#[test]
fn any_cut_inside_a_tag_entry_is_one_error_and_no_value_changes() {
    for name in list("valid/tag") {
        let whole = bytes(&format!("valid/tag/{name}"));
        let entries = entries(&whole);
        for len in 1..whole.len() {
            let decoded = tag::decode(&whole[..len]);
            let is_between = entries.iter().any(|(range, ..)| range.start == len);
            assert_eq!(
                decoded.findings.iter().len(),
                usize::from(!is_between),
                "{name} at {len}"
            );
            for (kept, (_, key, integer)) in decoded.value.entries().zip(&entries) {
                assert_eq!(
                    (kept.key, &kept.integer.to_string()),
                    (&key[..], integer),
                    "{name} at {len}"
                );
            }
        }
    }
}

#[test]
fn a_value_edited_by_hand_is_reported_at_its_stale_length_with_the_right_one() {
    let whole = bytes("valid/tag/taglike.dat");
    let entries = entries(&whole);
    for (range, key, integer) in &entries {
        for value in ["0", "25", "100", "-3", "99999", "2147483647"]
            .into_iter()
            .filter(|value| value.len() != integer.len())
        {
            let edited = [
                &whole[..range.end - integer.len()],
                value.as_bytes(),
                &whole[range.end..],
            ]
            .concat();
            let right = range.len()
                - 3
                - whole[range.clone()]
                    .iter()
                    .position(|&byte| byte == b' ')
                    .unwrap()
                - integer.len()
                + value.len();
            let findings = tag::check(&edited);
            let message = &findings.first_error().unwrap().message;
            if only(&findings).0 == "tag/truncated-entry" {
                // The last value's edit can leave the very bytes of a cut. The message then gives both readings.
                assert!(
                    range.end == whole.len() && message.ends_with(&format!("should be {right}")),
                    "{message}"
                );
                assert_eq!(
                    tag::decode(&edited).value.entries().len(),
                    entries.len() - 1
                );
                continue;
            }
            assert_eq!(only(&findings), ("tag/stale-length", range.start));
            assert!(
                message.starts_with(&format!("expected length {right},")),
                "{message}"
            );
            let mended = tag::Dictionary::from(&tag::decode(&edited).value);
            assert_eq!(
                (
                    mended.entries().len(),
                    &*mended.get(key).unwrap().integer.to_string()
                ),
                (entries.len(), value)
            );
        }
    }
}

#[test]
fn two_edits_side_by_side_never_leave_a_value_cut_short() {
    let whole = bytes("valid/tag/taglike.dat");
    for pair in entries(&whole).windows(2) {
        let first = pair[0].0.end;
        let second = pair[1].0.end;
        let edited = [
            &whole[..first],
            b"5",
            &whole[first..second],
            b"50",
            &whole[second..],
        ]
        .concat();
        let kept = tag::Dictionary::from(&tag::decode(&edited).value);
        for ((_, key, integer), added) in pair.iter().zip(["5", "50"]) {
            assert!(
                kept.get(key)
                    .is_none_or(|entry| entry.integer.to_string() == format!("{integer}{added}")),
                "{key:?}"
            );
        }
    }
}

#[test]
fn the_cause_is_named_where_the_bytes_show_it() {
    let save = bytes("valid/rsav/v7-fresh.rsav");
    let entries = bytes("valid/tag/taglike.dat");
    let zeroed =
        |bytes: &[u8], from: usize| [&bytes[..from], &vec![0; bytes.len() - from]].concat();
    let replaced = |from: u8, to: &[u8]| {
        save.iter()
            .flat_map(|&byte| {
                if byte == from {
                    to.to_vec()
                } else {
                    vec![byte]
                }
            })
            .collect()
    };
    let cases: [(&str, Vec<u8>, &str); 14] = [
        ("0.rsav", zeroed(&save, 0), "file/zero-filled"),
        ("0.rsav", zeroed(&save, 4096), "file/zero-filled"),
        (
            "0.rsav",
            zeroed(&save, save.len() - 100),
            "file/zero-filled",
        ),
        ("0.rsav", replaced(0, b" "), "file/text-editor"),
        ("0.rsav", replaced(b'\r', b"\r\n"), "file/text-editor"),
        ("0.rsav", replaced(b'\r', b"\n"), "file/text-editor"),
        (
            "0.rsav",
            [b"\xef\xbb\xbf", &save[..]].concat(),
            "file/text-editor",
        ),
        (
            "game_save_1.dat",
            b"\xff\xfe4\x003\x00".into(),
            "file/text-editor",
        ),
        ("game_save_1.dat", zeroed(&entries, 500), "file/zero-filled"),
        ("game.sav", b"PK\x03\x04".into(), "file/not-a-save"),
        ("game.sav", vec![0x55; 8192], "sav/other-game"),
        ("zeros", vec![0; 60_000], "file/zero-filled"),
        ("ZEROS.SAV", vec![0; 60_000], "sav/zeroed"),
        ("notes.txt", b"hello".into(), "file/not-a-save"),
    ];
    for (name, bytes, rule) in cases {
        assert_eq!(
            only(&savecheck_codec::check(&bytes, name).1).0,
            rule,
            "{name} of {} bytes",
            bytes.len()
        );
    }
    for (name, bytes, format) in [
        ("x.sav", save, "rsav"),
        ("x.rsav", entries, "tag"),
        ("", common::bytes("valid/sav/v0-fresh.sav"), "sav"),
    ] {
        let (found, findings) = savecheck_codec::check(&bytes, name);
        assert_eq!((found.unwrap().name, findings.is_empty()), (format, true));
    }
}

#[test]
fn independent_faults_are_all_reported() {
    let mut save = common::save("valid/rsav/v7-typical.rsav");
    // `Save::set` refuses a number outside its range.
    let item = "party/slot[2]/equipment/equip[0]/item";
    save.set(item, 1).unwrap();
    let item = save.root().find(&item.parse().unwrap()).unwrap().unwrap();
    save.tree.set_value(item.node.id(), -7);
    let mut bytes = save.encode().unwrap();
    bytes[476] = 9;
    bytes.push(1);
    let rules: Vec<_> = rsav::check(&bytes)
        .iter()
        .map(|finding| finding.rule.id)
        .collect();
    assert_eq!(
        rules,
        [
            "reload/bad-type",
            "schema/out-of-range",
            "reload/unused-bytes"
        ]
    );
}

#[test]
fn any_change_to_a_slots_lumps_is_an_error_that_names_one() {
    let Data::Folder(sound) = read("valid/slot/every-lump").data else {
        panic!()
    };
    let assert_named = |files: &Files, names: &[&String]| {
        let findings = slot::check(files);
        let error = findings
            .first_error()
            .unwrap_or_else(|| panic!("{names:?}"));
        assert!(
            names.iter().any(|name| error.lump.as_ref() == Some(name)),
            "{error}"
        );
        assert!(
            names.len() > 1 || findings.iter().len() == 1,
            "expected one finding, found:\n{}",
            brief(&findings)
        );
    };
    let stride = if std::env::var_os("SAVECHECK_EXHAUSTIVE").is_some() {
        1
    } else {
        11
    };
    for (name, bytes) in sound.iter().filter(|(name, _)| *name != README) {
        let mut files = sound.clone();
        for bit in (0..8 * bytes.len()).step_by(stride) {
            files.get_mut(name).unwrap()[bit / 8] ^= 1 << (bit % 8);
            assert_named(&files, &[name]);
            files.get_mut(name).unwrap()[bit / 8] ^= 1 << (bit % 8);
        }
        files.insert(name.clone(), Vec::new());
        assert_named(&files, &[name]);
        files.remove(name);
        assert_named(&files, &[name]);
        for (other, others) in sound
            .iter()
            .filter(|(other, others)| *other > name && *others != bytes)
        {
            let mut files = sound.clone();
            files.extend([
                (name.clone(), others.clone()),
                (other.clone(), bytes.clone()),
            ]);
            assert_named(&files, &[name, other]);
        }
    }
}

#[test]
fn a_cut_name_table_is_restored_exactly_or_its_losses_are_listed() {
    let mut restored = 0;
    let is_engine_written = |name: &str| name.starts_with('v') && name[2..].starts_with('-');
    // A save of no globals has nothing to rescue.
    let has_values = |name: &str| is_engine_written(name) && !name.contains("only_empty");
    for name in list_where("valid/rsav", has_values) {
        let whole = bytes(&format!("valid/rsav/{name}"));
        let original = Original::new(whole.clone()).unwrap();
        let table = i32::from_le_bytes(whole[9..13].try_into().unwrap()) as usize;
        for len in [
            table,
            (table + whole.len()) / 2,
            whole.len() - 40.min(whole.len() - table),
            whole.len() - 1,
        ] {
            let cut = Harm::Cut { at: len as u32 }.damage(&whole);
            let outcome = original.try_out(&cut, None);
            assert_eq!(
                (&outcome.refusal, &outcome.untruth),
                (&None, &None),
                "{name}, cut at {len}"
            );
            restored += usize::from(outcome.is_exact);
        }
    }
    assert!(restored > 150, "{restored}");
}
