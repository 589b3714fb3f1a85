//! TAG: the reader, the writer, the rules and the editable dictionary.

use std::collections::{BTreeMap, BTreeSet};

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::Part;
use savecheck_codec::field::Role;
use savecheck_codec::tag::{self, Dictionary};

use super::promises::{
    Expected, assert_findings, assert_only, check, is_sound, listing, reassemble_file,
    within_budget,
};
use crate::expect::{same_bytes, same_items};
use crate::generate::{AnyTag, GameTag, edges, tag_entry};
use crate::reference::tag::{Entry, Save, decode};
use crate::target::{of_bytes, of_cases};
use crate::{Target, plain, seeds};

pub(super) static TARGETS: &[Target] = &[
    of_bytes!(tag_bytes, || seeds::files("tag"), Some("save"), 2048),
    of_cases!(tag_values),
];

/// Any bytes as a TAG save: the reference agrees on the verdict, the values and the warnings.
pub fn tag_bytes(data: &[u8]) {
    let findings = check(&tag::FORMAT, data);
    let expected = decode(data);
    assert_eq!(
        expected.is_some(),
        is_sound(&findings),
        "whether it is sound:{}",
        listing(&findings)
    );
    assert_eq!(expected.is_some(), Dictionary::decode(data).is_ok());
    if let Some(save) = &expected {
        round_trips(save);
        gets_its_warnings(save);
    }

    // What is read of a damaged save is a sound one.
    let document = within_budget(data.len(), || tag::decode(data)).value;
    let encoded = document.encode().unwrap();
    let read = decode(&encoded).expect("an unsound file was written");
    let entries = document.entries().map(plain::entry);
    same_items("the entries", read.entries.iter().cloned(), entries);
    let reassembled = reassemble_file(&tag::FORMAT, data).unwrap();
    same_bytes("the fields", &encoded, &reassembled);
    assert_fields(data, &read, expected.is_some());
}

/// The file gives these entries, and the entries give this file, by every way that there is.
pub fn round_trips(save: &Save) {
    let bytes = save.encode();
    let document = tag::decode(&bytes).into_result().unwrap();
    let entries = document.entries().map(plain::entry);
    same_items("the document", save.entries.iter().cloned(), entries);
    same_bytes("the document", &bytes, &document.encode().unwrap());
    assert_holds(&Dictionary::decode(&bytes).unwrap(), save);
    assert_holds(&Dictionary::from(&document), save);
}

fn assert_holds(dictionary: &Dictionary, save: &Save) {
    let entries = dictionary.entries().map(plain::entry);
    same_items("the dictionary", save.entries.iter().cloned(), entries);
    let encoded = dictionary.encode().unwrap();
    same_bytes("the dictionary", &save.encode(), &encoded);
}

/// Each repeated key, each key in another case and each wide integer has a warning, at its bytes.
pub fn gets_its_warnings(save: &Save) {
    let bytes = save.encode();
    let mut expected = Vec::new();
    let mut keys = BTreeSet::new();
    let mut caseless_keys = BTreeSet::new();
    for (entry, &end) in save.entries.iter().zip(&save.offsets()[1..]) {
        let integer = end - entry.integer.len()..end;
        let key_end = integer.start - entry.string.len() - 2;
        let key = key_end - entry.key.len()..key_end;
        if !keys.insert(&entry.key) {
            expected.push(Expected::at("tag/duplicate-key", key));
        } else if !caseless_keys.insert(entry.key.to_ascii_lowercase()) {
            expected.push(Expected::at("tag/key-case", key));
        }
        if entry.integer.parse::<i32>().is_err() {
            expected.push(Expected::at("tag/wide-integer", integer));
        }
    }
    if bytes.is_empty() {
        expected.push(Expected::at("tag/empty", 0..0));
    }
    assert_findings(&check(&tag::FORMAT, &bytes), expected);
}

/// Each entry is a field, only damage gives a doubt, and entries with one key are numbered.
fn assert_fields(data: &[u8], read: &Save, is_sound: bool) {
    let mut twins_of_key = BTreeMap::<_, Vec<_>>::new();
    let mut entries = read.entries.iter();
    Part::new(&tag::FORMAT, data).fields(&mut |field| {
        match field.doubt {
            Some(doubt) => assert!(!is_sound && !doubt.contains(char::is_control), "{field:?}"),
            None => assert_ne!(field.role, Role::Unparsed),
        }
        if field.role != Role::Data {
            return;
        }
        let entry = entries.next().expect("a field too many");
        assert_eq!(field.string, Some(&entry.string[..]), "{entry:?}");
        if let Ok(integer) = entry.integer.parse() {
            assert_eq!(field.value.int(), Some(integer), "{entry:?}");
        }
        twins_of_key.entry(&entry.key).or_default().push(field.twin);
    });
    assert_eq!(entries.next(), None, "an entry with no field");
    for twins in twins_of_key.into_values() {
        same_items("the twins", (1..twins.len()).chain([0]), twins);
    }
}

/// What `tag_values` tries.
#[derive(Debug, Arbitrary)]
#[expect(missing_docs, reason = "each is the input of one oracle")]
pub enum TagCase {
    Edited(Edits),
    Faulty(Planted),
}

/// A generated save round-trips and takes edits, and a planted fault is reported at its byte.
pub fn tag_values(case: &TagCase) {
    match case {
        TagCase::Edited(edits) => {
            tag_bytes(&edits.save.encode());
            follows_edits(edits);
        }
        TagCase::Faulty(planted) => reports_the_fault(planted),
    }
}

/// A save, and changes to it.
#[derive(Debug)]
pub struct Edits {
    save: Save,
    edits: Vec<(Action, Entry)>,
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Action {
    SetInteger,
    SetString,
    Push,
    Remove,
}

impl Arbitrary<'_> for Edits {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let AnyTag(save) = u.arbitrary()?;
        let edits = edges::list(u, 3, |u| {
            let mut entry = tag_entry(u)?;
            if !save.entries.is_empty() && !edges::one_in(u, 4)? {
                entry.key = u.choose(&save.entries)?.key.clone();
            }
            Ok((u.arbitrary()?, entry))
        })?;
        Ok(Self { save, edits })
    }
}

/// After any edits, a dictionary is the list of entries that the same edits give.
pub fn follows_edits(Edits { save, edits }: &Edits) {
    let mut model = save.clone();
    let mut dictionary = Dictionary::decode(&save.encode()).unwrap();
    for (action, new) in edits {
        let key = &new.key[..];
        let string = &new.string[..];
        let integer = new.integer.parse().unwrap();
        match action {
            Action::SetInteger => {
                dictionary.set_integer(key, integer).unwrap();
                last_or_new(&mut model, key).integer = new.integer.clone();
            }
            Action::SetString => {
                dictionary.set_string(key, string).unwrap();
                last_or_new(&mut model, key).string = new.string.clone();
            }
            Action::Push => {
                let entry = tag::Entry {
                    key,
                    string,
                    integer,
                };
                dictionary.push(entry).unwrap();
                model.entries.push(new.clone());
            }
            Action::Remove => {
                let removed = model.entries.extract_if(.., |entry| entry.key == key);
                assert_eq!(dictionary.remove(key), removed.count() > 0);
            }
        }
        let last = model.entries.iter().rfind(|entry| entry.key == key);
        assert_eq!(dictionary.get(key).map(plain::entry).as_ref(), last);

        let with_nul = [key, b"\0"].concat();
        assert!(dictionary.set_string(key, &with_nul).is_err());
        assert!(dictionary.set_integer(&with_nul, 1.into()).is_err());
        assert_holds(&dictionary, &model);
    }
}

fn last_or_new<'a>(save: &'a mut Save, key: &[u8]) -> &'a mut Entry {
    match save.entries.iter().rposition(|entry| entry.key == key) {
        Some(index) => &mut save.entries[index],
        None => save.entries.push_mut(Entry {
            key: key.to_vec(),
            string: Vec::new(),
            integer: "0".into(),
        }),
    }
}

/// A save such as the game writes, and one fault for one of its entries.
#[derive(Debug, Arbitrary)]
pub struct Planted {
    fault: Fault,
    entry: u8,
    save: GameTag,
}

#[derive(Debug, Clone, Copy, Arbitrary)]
enum Fault {
    LineEnd { is_crlf: bool },
    ByteOrderMark,
    CutInKeyOrString { at: u8 },
    LengthWithLeadingZero,
    IntegerWithPlus,
    ZerosAsSpaces,
    ZeroedFromKey,
}

/// One fault gets one finding, which names it and its first byte.
pub fn reports_the_fault(planted: &Planted) {
    let GameTag(save) = &planted.save;
    let index = usize::from(planted.entry) % save.entries.len();
    let entry = &save.entries[index];
    let start = save.offsets()[index];
    let integer = save.offsets()[index + 1] - entry.integer.len();
    let key = integer - entry.string.len() - entry.key.len() - 2;
    let mut bytes = save.encode();
    let len = bytes.len();
    let (rule, offset) = match planted.fault {
        Fault::LineEnd { is_crlf } => {
            bytes.extend(if is_crlf { &b"\r\n"[..] } else { b"\n" });
            ("tag/trailing-bytes", len)
        }
        Fault::ByteOrderMark => {
            bytes.splice(..0, *b"\xef\xbb\xbf");
            ("tag/byte-order-mark", 0)
        }
        Fault::CutInKeyOrString { at } => {
            bytes.truncate(key + usize::from(at) % (integer - key));
            ("tag/truncated-entry", start)
        }
        Fault::LengthWithLeadingZero => {
            // After an integer, the zero could as well be a digit that was typed after it.
            let first = save.offsets()[0];
            bytes.insert(first, b'0');
            ("tag/length-spelling", first)
        }
        Fault::IntegerWithPlus => {
            bytes[integer] = b'+';
            ("tag/bad-integer", integer)
        }
        Fault::ZerosAsSpaces => {
            let zeros = bytes.iter_mut().filter(|byte| **byte == 0);
            zeros.for_each(|byte| *byte = b' ');
            ("file/text-editor", save.offsets()[0])
        }
        Fault::ZeroedFromKey => {
            bytes.truncate(key);
            bytes.resize(len.max(key + 16), 0);
            ("file/zero-filled", start)
        }
    };
    assert_only(&check(&tag::FORMAT, &bytes), rule, offset);
}
