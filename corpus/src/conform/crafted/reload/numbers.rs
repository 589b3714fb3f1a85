//! Odd spellings of a VLI, in each of the five places that hold one.

use savecheck_fuzz::reference::Node;
use savecheck_fuzz::reference::reload::{encode, encode_with_names, vli};

use super::{Cases, LEAF, MIDDLE, family, with_value};
use crate::conform::crafted::letters;
use crate::conform::crafted::tree::parent;
use crate::conform::respell::{Part, Sound, signed};

const LONGEST: usize = 10;
const NEGATIVE: [&str; 2] = ["so a negative one is an error", "If the `sign` bit is set"];

/// A place of a VLI.
struct Place {
    name: &'static str,
    /// Its words, as the subject of a sentence.
    subject: &'static str,
    /// The rule that a wrong number there breaks.
    rule: &'static str,
    /// One such VLI in [`family`].
    part: Part,
}

const PLACES: [Place; 5] = [
    Place {
        name: "name-index",
        subject: "A name index",
        rule: "reload/name-index",
        part: Part::NameIndex(LEAF),
    },
    Place {
        name: "string-length",
        subject: "A string's length",
        rule: "reload/string-length",
        part: Part::StringLength(LEAF),
    },
    Place {
        name: "child-count",
        subject: "A count of children",
        rule: "reload/child-count",
        part: Part::ChildCount(MIDDLE),
    },
    Place {
        name: "name-count",
        subject: "The count of names",
        rule: "reload/bad-table",
        part: Part::NameCount,
    },
    Place {
        name: "name-length",
        subject: "A name's length",
        rule: "reload/bad-table",
        part: Part::NameLength(1),
    },
];

pub(super) fn add(cases: &mut Cases) {
    let sound = family();
    for place in &PLACES {
        padded(cases, &sound, place);
        negative(cases, &sound, place);
        too_large(cases, &sound, place);
    }
    minus_one(cases);
}

fn padded(cases: &mut Cases, sound: &Sound, place: &Place) {
    let Place { name, subject, .. } = place;
    let mut group = cases.either("vli", "reload/padded-number", &["accepts wider ones"]);
    for len in [2, 6, LONGEST] {
        let about = format!("{subject} takes {len} bytes, and needs one.");
        group.add(
            format!("{name}-in-{len}-bytes"),
            about,
            sound.with_padding(place.part, len),
        );
    }
    let mut group = cases.rejected("vli", place.rule, &["at most 10 bytes"]);
    let about = format!("{subject} has the right value, in 11 bytes.");
    group.add(
        format!("{name}-in-11-bytes"),
        about,
        sound.with_padding(place.part, LONGEST + 1),
    );
}

fn negative(cases: &mut Cases, sound: &Sound, place: &Place) {
    let Place { name, subject, .. } = place;
    let mut group = cases.rejected("vli", place.rule, &NEGATIVE);
    let about = format!("{subject} is right but for its sign bit.");
    group.add(
        format!("{name}-sign-bit"),
        about,
        sound.with_sign(place.part),
    );
    let negated = signed(&vli(sound.number(place.part) - 1));
    let about = format!("{subject} is the negative of the right one.");
    group.add(
        format!("{name}-negated"),
        about,
        sound.with(place.part, &negated),
    );
}

fn too_large(cases: &mut Cases, sound: &Sound, place: &Place) {
    let Place { name, subject, .. } = place;
    let mut group = cases.rejected("vli", place.rule, &["must not cut a value"]);
    for bits in [8, 16, 32, 64] {
        let about = format!("{subject} is right only when it is cut to {bits} bits.");
        let file = sound.with_number(place.part, sound.number(place.part) + (1 << bits));
        group.add(format!("{name}-wraps-at-{bits}-bits"), about, file);
    }
    for bits in [31, 63] {
        let about = format!("{subject} is 2^{bits} - 1, which is too much to allocate.");
        let file = sound.with_number(place.part, (1 << bits) - 1);
        group.add(format!("{name}-of-{bits}-bits"), about, file);
    }
}

/// Where the right number is 0, a loop that runs to -1 does no harm, and so hides the fault.
fn minus_one(cases: &mut Cases) {
    let nameless = Sound::new(encode(&parent("", [Node::new("", "")])));
    let one_name = Sound::new(encode_with_names(&parent("", []), &[b"a".to_vec()]));
    let mut empty_name = one_name.with(Part::NameLength(0), &signed(&[0]));
    empty_name.pop();
    let files = [
        nameless.with_sign(Part::NameIndex(1)),
        nameless.with_sign(Part::StringLength(1)),
        nameless.with_sign(Part::ChildCount(1)),
        nameless.with_sign(Part::NameCount),
        empty_name,
    ];
    for (place, file) in PLACES.iter().zip(files) {
        let about = format!("{} is -1, where 0 would fit.", place.subject);
        cases.rejected("vli", place.rule, &NEGATIVE).add(
            format!("{}-minus-1", place.name),
            about,
            file,
        );
    }

    let mut group = cases.rejected("vli", "reload/string-length", &NEGATIVE);
    let long = Sound::new(with_value(&letters(64)[..]));
    let about = "A string of 64 bytes has the length `40`, which is 64 in LEB128 and -1 here.";
    group.add(
        "string-length-as-leb128",
        about,
        long.with(Part::StringLength(1), &signed(&[0])),
    );
    let about = "A string's length of two bytes is right but for its sign bit.";
    group.add(
        "long-string-length-sign-bit",
        about,
        long.with_sign(Part::StringLength(1)),
    );

    let mut group = cases.rejected("vli", "reload/name-index", &NEGATIVE);
    let about = "A name index is -1, which some languages take for the last name.";
    group.add(
        "name-index-from-the-end",
        about,
        family().with(Part::NameIndex(LEAF), &signed(&[0])),
    );
}
