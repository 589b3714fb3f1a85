//! Single saves, each with the reading that it must get.

use std::fs;

use savecheck_codec::tag::{self, Dictionary};
use savecheck_difference::assert_same;

use crate::reading::Reading;
use crate::{corpus, rule};

fn read_invalid(name: &str) -> Reading {
    Reading::of(&fs::read(corpus("invalid/tag").join(name)).unwrap())
}

#[test]
fn an_edit_by_hand_is_recovered_as_assumed() {
    let readings = [
        (
            read_invalid("len-minus1.dat"),
            "12345",
            "6 and is taken to be 7",
        ),
        (
            read_invalid("len-plus1.dat"),
            "12345",
            "8 and is taken to be 7",
        ),
        (
            Reading::of(b"4 hp\0\x00100"),
            "100",
            "4 and is taken to be 5",
        ),
        (
            Reading::of(b"4 hp\0\x001003 mp\0\x007"),
            "100",
            "4 and is taken to be 5",
        ),
        (
            Reading::of(b"4 hp\0\x00255\r\n"),
            "255",
            "4 and is taken to be 5",
        ),
    ];
    for (reading, integer, assumption) in readings {
        let field = reading.field("hp").unwrap();
        assert_eq!(field.entry.integer, integer.as_bytes());
        assert!(field.doubt.as_ref().unwrap().contains(assumption));
        let doubted = reading.data.iter().filter(|field| field.doubt.is_some());
        assert_eq!(doubted.count(), 1);
    }
}

#[test]
fn a_zero_tail_leaves_the_entry_before_it() {
    let reading = read_invalid("tag-zero-tail.dat");
    let last = reading.data.last().unwrap();
    assert_eq!(last.entry.integer, b"1");
    assert_eq!(last.doubt, None);
    assert_eq!(last.span.end, 831);
}

#[test]
fn of_two_readings_only_what_they_share_is_kept() {
    let reading = read_invalid("tag-edit-blames-neighbour.dat");
    assert!(reading.field("max").is_none());
    assert!(
        reading
            .loss()
            .contains("\"max\" is 2147483647 or 21474836471")
    );
    assert_eq!(reading.field("min").unwrap().entry.integer, b"0");

    let reading = read_invalid("tag-deleted-digit.dat");
    assert!(
        reading
            .loss()
            .contains("\"value 8\" is 2 or has no integer")
    );
    assert_eq!(reading.field("coin13579708").unwrap().entry.integer, b"1");
}

#[test]
fn an_edit_is_noticed_when_the_next_entry_parses_by_chance() {
    // `a` went from 57 to 5, and so takes the 1 of the length 12. The 2 that is left fits `b`.
    let reading = Reading::of(b"3 a\0\x00512 b\0\x00123456789012 c\0\x007");
    assert!(reading.loss().contains("\"a\" is 51 or 5"));
    assert_eq!(reading.field("b").unwrap().entry.integer, b"12345678901");
}

#[test]
fn a_key_that_is_not_its_string_is_kept_only_if_the_string_explains_the_length() {
    let reading = read_invalid("tag-deleted-key-byte.dat");
    assert!(reading.field("ollectable19151370").is_none());
    assert!(reading.loss().contains("\"ollectable19151370\""));

    let reading = Reading::of(b"9 coin\0Coins\x0019 door\0Door\x001");
    let doubt = reading.field("coin").unwrap().doubt.as_ref().unwrap();
    assert!(doubt.contains("an edit of its string"), "{doubt}");
}

#[test]
fn the_last_entry_with_a_key_is_twin_0() {
    let reading = Reading::of(b"2 a\0\x0012 b\0\x0012 a\0\x0022 A\0\x0012 a\0\x0032 A\0\x002");
    let twins: Vec<_> = reading.data.iter().map(|field| field.twin).collect();
    assert_eq!(twins, [1, 0, 2, 1, 0, 0]);
    assert_eq!(reading.findings.total(rule("tag/duplicate-key")), 3);
    assert_eq!(reading.findings.total(rule("tag/key-case")), 1);
}

#[test]
fn only_letters_have_a_case() {
    // `@` and the backtick differ in the same bit as `A` and `a`, and so do 0xc9 and 0xe9.
    let keys: [&[u8]; 8] = [b"a@", b"a`", b"A`", b"A@", b"A`", b"a`", b"\xc9", b"\xe9"];
    let mut dictionary = Dictionary::default();
    for key in keys {
        let entry = tag::Entry {
            key,
            string: b"",
            integer: 1.into(),
        };
        dictionary.push(entry).unwrap();
    }
    let findings = tag::check(&dictionary.encode().unwrap());
    assert_eq!(findings.total(rule("tag/key-case")), 2);
    assert_eq!(findings.total(rule("tag/duplicate-key")), 2);
}

#[test]
fn an_edit_of_a_dictionary_leaves_its_other_entries_alone() {
    let mut dictionary = Dictionary::decode(b"2 a\0\x0013 b\0B\x0022 a\0\x0032 c\0\x004").unwrap();
    dictionary.set_integer(b"a", (-30).into()).unwrap();
    dictionary.set_string(b"b", b"").unwrap();
    let edited = b"2 a\0\x0012 b\0\x0024 a\0\0-302 c\0\x004";
    assert_same!(dictionary.encode().unwrap(), *edited);
    assert!(dictionary.remove(b"a"));
    assert_same!(dictionary.encode().unwrap(), *b"2 b\0\x0022 c\0\x004");
}

#[test]
fn only_a_file_of_no_bytes_is_called_empty() {
    assert!(Reading::of(b"").breaks(rule("tag/empty")));
    assert!(tag::check(tag::PREFIX).is_empty());
    assert_eq!(Dictionary::decode(b"").unwrap().entries().len(), 0);
}
