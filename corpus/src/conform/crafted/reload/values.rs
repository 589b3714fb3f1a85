//! A node's type and its value.

use savecheck_fuzz::reference::Value;

use super::{Cases, with_value};
use crate::conform::crafted::{AWKWARD_TEXTS, letters, slug};
use crate::conform::respell::{Part, Sound, int_of_type};

/// The value in a document from [`with_value`].
const VALUE: Part = Part::Value(1);

pub(super) fn add(cases: &mut Cases) {
    let mut group = cases.accepted("types", &["0 | none", "`type` says what the value is"]);
    group.add("none", "A node has no value.", with_value(Value::Null));
    unknown_types(cases);
    integers(cases);
    wide_integers(cases);
    floats(cases);
    strings(cases);
}

fn unknown_types(cases: &mut Cases) {
    // Each is followed by what a reader that guesses at its meaning would expect.
    #[rustfmt::skip]
    const TYPES: [(&str, &[u8]); 11] = [
        ("7", &[7]), ("7-with-a-byte", &[7, 5]), ("7-with-a-string", &[7, 1, b'a']),
        ("7-with-8-bytes", &[7, 1, 2, 3, 4, 5, 6, 7, 8]), ("8", &[8]), ("9-with-a-byte", &[9, 5]),
        ("17-with-a-byte", &[17, 5]), ("128", &[128]), ("129-with-a-byte", &[129, 5]),
        ("128-as-a-vli", &[128, 0]), ("255", &[255]),
    ];
    let sound = Sound::new(with_value(Value::Null));
    let mut group = cases.rejected(
        "types",
        "reload/bad-type",
        &["`type` says what the value is"],
    );
    for (name, bytes) in TYPES {
        let about = format!("A node has the type {}, and its size is right.", bytes[0]);
        group.add(name, about, sound.with(VALUE, bytes));
    }
}

fn integers(cases: &mut Cases) {
    let mut ints = vec![0, 1, -1, i64::MIN, i64::MAX];
    for bits in [8, 16, 32] {
        let half = 1_i64 << (bits - 1);
        // The ends of a signed and of an unsigned number of this width, and their neighbours.
        ints.extend([half - 1, half, -half, -half - 1, 2 * half - 1, 2 * half]);
    }
    // Bytes that all differ, bytes with their top bits set, and a number that no float holds.
    ints.extend([
        0x0102,
        0x0102_0304,
        0x0102_0304_0506_0708,
        0x0181_8283_8485_8687,
    ]);
    ints.extend([-0x0102_0304, -0x0102_0304_0506_0708, (1 << 53) + 1]);

    let quotes = [
        "an integer of 1, 2, 4 or 8 bytes",
        "A writer uses the narrowest",
    ];
    let mut group = cases.accepted("integers", &quotes);
    for int in ints {
        group.add(slug(int), format!("A node holds {int}."), with_value(int));
    }
}

fn wide_integers(cases: &mut Cases) {
    let sound = Sound::new(with_value(0));
    let mut group = cases.either("integers", "reload/padded-number", &["accepts wider ones"]);
    for kind in 2..=4 {
        for int in [5, -5] {
            let about = format!("{int} is stored with the type {kind}.");
            let file = sound.with(VALUE, &int_of_type(int, kind));
            group.add(format!("{}-as-type-{kind}", slug(int)), about, file);
        }
    }
}

fn floats(cases: &mut Cases) {
    let floats = [
        ("half", "0.5", 0.5),
        ("zero", "0", 0.0),
        ("minus-zero", "-0", -0.0),
        ("whole", "3, which is still no integer", 3.0),
        ("tenth", "-0.1, which 32 bits cannot hold", -0.1),
        ("last-bit", "the next one above 1", 1.0 + f64::EPSILON),
        (
            "distinct-bytes",
            "one whose bytes all differ",
            f64::from_bits(0x4009_21fb_5444_2d18),
        ),
        ("smallest", "the smallest above 0", f64::from_bits(1)),
        ("largest", "the largest", f64::MAX),
        ("infinity", "infinity", f64::INFINITY),
        ("minus-infinity", "minus infinity", f64::NEG_INFINITY),
        ("nan", "the usual NaN", f64::from_bits(0x7ff8 << 48)),
        (
            "nan-with-payload",
            "a NaN with a sign and a payload",
            f64::from_bits(0xfff8 << 48 | 0xabc),
        ),
    ];
    let mut group = cases.accepted("floats", &["an IEEE 754 float"]);
    for (name, what, float) in floats {
        group.add(
            name,
            format!("A node's float is {what}."),
            with_value(float),
        );
    }
}

fn strings(cases: &mut Cases) {
    let mut group = cases.accepted("strings", &["a string: a VLI length"]);
    #[rustfmt::skip]
    let zeros: [(&str, &str, &[u8]); 5] = [
        ("empty", "no bytes, which is not the same as no value", b""),
        ("zero-first", "a zero byte at its start", b"\0ab"),
        ("zero-inside", "a zero byte inside", b"a\0b"),
        ("zero-last", "a zero byte at its end", b"ab\0"),
        ("only-zeros", "only zero bytes", &[0; 20]),
    ];
    for (name, what, text) in zeros.into_iter().chain(AWKWARD_TEXTS) {
        group.add(name, format!("A string has {what}."), with_value(text));
    }
    let every_byte = Vec::from_iter(0..=u8::MAX);
    group.add(
        "every-byte",
        "A string has every byte.",
        with_value(&every_byte[..]),
    );

    let quotes = [
        "stores a number in groups of bits",
        "neither LEB128 nor zigzag",
        "The `more` bit says",
        "63 | `3F`",
        "64 | `80 01`",
        "a string: a VLI length",
    ];
    let mut group = cases.accepted("strings", &quotes);
    #[rustfmt::skip]
    let lengths = [
        1, 32, 63, 64, 65, 127, 128, 255, 256, 365, 4096, 8191, 8192, 16_384, 32_768, 65_535, 65_536,
        (1 << 20) - 1, 1 << 20,
    ];
    for length in lengths {
        let about = format!("A string has {length} bytes.");
        group.add(
            format!("length-{length}"),
            about,
            with_value(&letters(length)[..]),
        );
    }
}
