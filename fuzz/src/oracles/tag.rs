use savecheck_codec::tag::{self, Dictionary, Entry, rules};

use super::{
    assert_conforms, assert_only, check, is_sound, reassemble_file, with_choices, within_budget,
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
    if is_sound(&findings) {
        assert_eq!(encoded, data);
        let distinct: std::collections::BTreeSet<_> =
            entries.iter().map(|entry| &entry.0).collect();
        assert_eq!(
            findings.total(&rules::DUPLICATE_KEY),
            entries.len() - distinct.len()
        );
        let wide = entries
            .iter()
            .filter(|entry| entry.2.parse::<i32>().is_err());
        assert_eq!(findings.total(&rules::WIDE_INTEGER), wide.count());
    }
}

/// A generated dictionary conforms and round-trips, and a planted fault is reported.
pub fn tag_values(data: &[u8]) {
    with_choices(data, |u| {
        let (fault, pick, amount): (u8, u8, u8) = u.arbitrary()?;
        let mut dictionary = generate::dictionary(u)?;
        let bytes = dictionary.encode().unwrap();
        assert_conforms(&check(&tag::FORMAT, &bytes));
        assert_eq!(Dictionary::decode(&bytes).unwrap(), dictionary);
        assert_eq!(
            reference::tag::decode(&bytes),
            Some(dictionary.entries().map(plain).collect())
        );

        let mut spans = Vec::new();
        (tag::FORMAT.fields)(&bytes, &mut |field| {
            spans.extend(field.string.map(|_| field.span.range()))
        });
        let Some(index) = usize::from(pick).checked_rem(spans.len()) else {
            return Ok(());
        };
        let (span, (key, string, _)) = (
            spans[index].clone(),
            dictionary.entries().map(plain).nth(index).unwrap(),
        );
        let check = |bytes: &[u8]| check(&tag::FORMAT, bytes);
        match fault % 5 {
            0 => assert!(!is_sound(&check(
                &bytes[..span.start + 1 + usize::from(amount) % (span.len() - 1)]
            ))),
            1 => assert_only(
                &check(&[&bytes[..], b"\r\n"].concat()),
                &rules::TRAILING_BYTES,
                bytes.len()..=bytes.len(),
            ),
            2 => {
                let twice = [&bytes[..], &bytes[span]].concat();
                assert_only(
                    &check(&twice),
                    &rules::DUPLICATE_KEY,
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
                    &rules::WIDE_INTEGER,
                    span.start..=span.end + 1,
                );
                assert_eq!(Dictionary::decode(&wide).unwrap(), dictionary);
                assert!(dictionary.remove(&key) && dictionary.get(&key).is_none());
            }
        }
        Ok(())
    });
}
