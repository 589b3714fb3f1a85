use std::collections::{BTreeMap, BTreeSet};

use savecheck_codec::Part;
use savecheck_codec::field::Role;
use savecheck_codec::tag::{self, Dictionary, Entry};

use super::{
    assert_conforms, assert_only, check, is_sound, reassemble_file, rule, with_choices,
    within_budget,
};
use crate::{generate, reference};

fn plain(entry: Entry<'_>) -> reference::tag::Entry {
    (
        entry.key.to_vec(),
        entry.string.to_vec(),
        entry.integer.to_string(),
    )
}

/// Any bytes as a TAG save: the reference decoder agrees, and what is accepted encodes back.
pub fn tag_bytes(data: &[u8]) {
    let findings = check(&tag::FORMAT, data);
    let document = within_budget(data.len(), || tag::decode(data)).value;
    let entries: Vec<_> = document.entries().map(plain).collect();
    assert_eq!(
        reference::tag::decode(data).as_ref(),
        is_sound(&findings).then_some(&entries)
    );

    let encoded = document.encode().unwrap();
    assert_eq!(reference::tag::decode(&encoded).as_ref(), Some(&entries));
    assert_eq!(reassemble_file(&tag::FORMAT, data).as_ref(), Some(&encoded));
    assert_doubts_and_twins(data, &entries, is_sound(&findings));
    assert_eq!(
        findings.total(rule("tag/empty")),
        usize::from(data.is_empty())
    );
    assert_eq!(Dictionary::decode(data).is_ok(), is_sound(&findings));
    if is_sound(&findings) {
        assert_eq!(encoded, data);
        let distinct: BTreeSet<_> = entries.iter().map(|entry| &entry.0).collect();
        assert_eq!(
            findings.total(rule("tag/duplicate-key")),
            entries.len() - distinct.len()
        );
        let caseless: BTreeSet<_> = distinct
            .iter()
            .map(|key| key.to_ascii_lowercase())
            .collect();
        assert_eq!(
            findings.total(rule("tag/key-case")),
            distinct.len() - caseless.len()
        );
        let wide = entries
            .iter()
            .filter(|entry| entry.2.parse::<i32>().is_err());
        assert_eq!(findings.total(rule("tag/wide-integer")), wide.count());
    }
}

/// Only damage gives a doubt, all unparsed bytes have one, and entries with one key are numbered.
fn assert_doubts_and_twins(data: &[u8], entries: &[reference::tag::Entry], is_sound: bool) {
    let mut twins = Vec::new();
    Part::new(&tag::FORMAT, data).fields(&mut |field| {
        match field.doubt {
            Some(doubt) => assert!(!is_sound && !doubt.contains(char::is_control), "{field:?}"),
            None => assert_ne!(field.role, Role::Unparsed),
        }
        if field.role == Role::Data {
            twins.push(field.twin);
        }
    });
    assert_eq!(twins.len(), entries.len());
    let mut twins_of_key = BTreeMap::<_, Vec<_>>::new();
    for ((key, ..), twin) in entries.iter().zip(twins) {
        twins_of_key.entry(key).or_default().push(twin);
    }
    for twins in twins_of_key.into_values() {
        let expected: Vec<_> = (1..twins.len()).chain([0]).collect();
        assert_eq!(twins, expected);
    }
}

/// Removes each entry whose key an earlier one has in another case, which would be a warning.
fn remove_case_variants(dictionary: &mut Dictionary) {
    let keys: Vec<_> = dictionary
        .entries()
        .map(|entry| entry.key.to_vec())
        .collect();
    let mut seen = BTreeSet::new();
    for key in keys {
        if !seen.insert(key.to_ascii_lowercase()) {
            assert!(dictionary.remove(&key));
        }
    }
}

/// A generated dictionary conforms and round-trips, and a planted fault is reported.
pub fn tag_values(data: &[u8]) {
    with_choices(data, |u| {
        let (fault, pick, amount): (u8, u8, u8) = u.arbitrary()?;
        let mut dictionary = generate::dictionary(u)?;
        remove_case_variants(&mut dictionary);
        let bytes = dictionary.encode().unwrap();
        if bytes.is_empty() {
            assert_only(&check(&tag::FORMAT, &bytes), rule("tag/empty"), 0..=0);
        } else {
            assert_conforms(&check(&tag::FORMAT, &bytes));
        }
        assert_eq!(Dictionary::decode(&bytes).unwrap(), dictionary);
        assert_eq!(
            reference::tag::decode(&bytes),
            Some(dictionary.entries().map(plain).collect())
        );

        let mut spans = Vec::new();
        Part::new(&tag::FORMAT, &bytes)
            .fields(&mut |field| spans.extend(field.string.map(|_| field.span.range())));
        let Some(index) = usize::from(pick).checked_rem(spans.len()) else {
            return Ok(());
        };
        let span = spans[index].clone();
        let (key, string, _) = dictionary.entries().map(plain).nth(index).unwrap();
        let check = |bytes: &[u8]| check(&tag::FORMAT, bytes);
        match fault % 5 {
            0 => assert!(!is_sound(&check(
                &bytes[..span.start + 1 + usize::from(amount) % (span.len() - 1)]
            ))),
            1 => assert_only(
                &check(&[&bytes[..], b"\r\n"].concat()),
                rule("tag/trailing-bytes"),
                bytes.len()..=bytes.len(),
            ),
            2 => {
                let twice = [&bytes[..], &bytes[span]].concat();
                assert_only(
                    &check(&twice),
                    rule("tag/duplicate-key"),
                    bytes.len()..=twice.len(),
                );
            }
            3 => {
                // A digit typed after a value. No entry that is read may have a value that never was.
                let edited = [&bytes[..span.end], b"7", &bytes[span.end..]].concat();
                assert!(!is_sound(&check(&edited)));
                for entry in tag::decode(&edited)
                    .value
                    .entries()
                    .filter(|entry| entry.key == key)
                {
                    assert_eq!(
                        entry.integer.to_string(),
                        format!("{}7", dictionary.get(&key).unwrap().integer)
                    );
                }
            }
            _ => {
                dictionary
                    .set_integer(&key, "-99999999999999999999".parse().unwrap())
                    .unwrap();
                dictionary.set_string(&key, &string).unwrap();
                let wide = dictionary.encode().unwrap();
                assert_only(
                    &check(&wide),
                    rule("tag/wide-integer"),
                    span.start..=span.end + 1,
                );
                assert_eq!(Dictionary::decode(&wide).unwrap(), dictionary);
                assert!(dictionary.remove(&key) && dictionary.get(&key).is_none());
            }
        }
        Ok(())
    });
}
