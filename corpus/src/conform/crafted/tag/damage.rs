//! TAG saves with one error each.

use savecheck_fuzz::generate::damage::{Harm, Transfer};

use super::{Cases, PREFIX, between, entry};

pub(super) fn add(cases: &mut Cases) {
    integers(cases);
    length_spellings(cases);
    wrong_lengths(cases);
    parts(cases);
    cuts(cases);
    additions(cases);
    prefixes(cases);
}

fn integers(cases: &mut Cases) {
    #[rustfmt::skip]
    const SPELLINGS: [(&str, &[u8]); 24] = [
        ("empty", b""), ("only-minus", b"-"), ("plus", b"+5"), ("leading-zero", b"07"),
        ("two-zeros", b"00"), ("minus-zero", b"-0"), ("minus-leading-zero", b"-07"),
        ("two-minuses", b"--5"), ("inner-minus", b"5-5"), ("space-before", b" 5"),
        ("space-after", b"5 "), ("space-after-minus", b"- 5"), ("line-end-after", b"5\n"),
        ("fraction", b"1.5"), ("whole-fraction", b"1.0"), ("exponent", b"1e3"), ("hex", b"0x1f"),
        ("underscore", b"1_000"), ("comma", b"1,000"), ("letters", b"abc"), ("letter-after", b"12a"),
        ("before-0", b"1/"), ("after-9", b"1:"), ("superscript", b"1\xb2"),
    ];
    let mut group = cases.rejected("integer", "tag/bad-integer", &["No known writer spells it"]);
    for (name, spelling) in SPELLINGS {
        let length = format!("{} ", 2 + spelling.len());
        let bad = [length.as_bytes(), b"hp\0\0", spelling].concat();
        let about = format!("An integer is spelt \"{}\".", spelling.escape_ascii());
        group.add(name, about, between(&bad));
    }
    group.add(
        "first",
        "The only entry's integer is `+5`.",
        entry("hp", "", "+5"),
    );
    let last = [entry("x", "", 1), entry("hp", "", "07")].concat();
    group.add("last", "The last entry's integer is `07`.", last);
    let about = "An integer is a digit from outside ASCII, in UTF-8.";
    group.add("arabic-digit", about, between(&entry("hp", "", "\u{665}")));
    let about = "An integer of 30 digits ends with a letter.";
    let long = format!("{}x", "9".repeat(30));
    group.add(
        "letter-after-many-digits",
        about,
        between(&entry("hp", "", long)),
    );
}

/// An entry whose true length is 10, after other bytes for the length and the space.
fn headed(head: &str) -> Vec<u8> {
    [head.as_bytes(), b"health\0Ok\x0099"].concat()
}

fn length_spellings(cases: &mut Cases) {
    let quotes = ["LENGTH | ASCII decimal"];
    let mut group = cases.rejected("length", "tag/length-spelling", &quotes);
    group.add(
        "leading-zero",
        "The first length is spelt `010`.",
        headed("010 "),
    );
    let later = [PREFIX, &headed("010 ")].concat();
    group.add(
        "leading-zero-after-prefix",
        "The length after the prefix is spelt `010`.",
        later,
    );

    #[rustfmt::skip]
    const HEADS: [(&str, &str); 12] = [
        ("plus", "+10 "), ("minus", "-10 "), ("none", " "), ("space-before", " 10 "),
        ("line-end-before", "\n10 "), ("tab-for-space", "10\t"), ("no-space", "10"), ("hex", "0xa "),
        ("underscore", "1_0 "), ("exponent", "1e1 "), ("letter-after", "10x "), ("after-9", ": "),
    ];
    let quotes = ["LENGTH | ASCII decimal", "To read an entry"];
    let mut group = cases.rejected("length", "tag/damaged-entry", &quotes);
    for (name, head) in HEADS {
        let about = format!(
            "An entry of length 10 starts with \"{}\".",
            head.escape_default()
        );
        group.add(name, about, headed(head));
    }
    let later = [entry("x", "", 1), headed("+10 ")].concat();
    group.add("plus-later", "The second length is spelt `+10`.", later);
}

fn wrong_lengths(cases: &mut Cases) {
    let mut group = cases.rejected("length", "tag/stale-length", &["LENGTH | ASCII decimal"]);
    for bits in [8, 16, 32, 64] {
        let about = format!("A length is right only when it is cut to {bits} bits.");
        let head = format!("{} ", (1_u128 << bits) + 10);
        group.add(
            format!("wraps-at-{bits}-bits"),
            about,
            between(&headed(&head)),
        );
    }
    let about = "A length is the largest number of 64 bits, so that to add 2 overflows.";
    group.add(
        "largest",
        about,
        between(&headed(&format!("{} ", u64::MAX))),
    );
    group.add(
        "one-short",
        "A length is 1 too small.",
        between(&headed("9 ")),
    );
    group.add(
        "one-long",
        "A length is 1 too large.",
        between(&headed("11 ")),
    );
    group.add(
        "counts-the-zeros",
        "A length counts the two zero bytes.",
        between(&headed("12 ")),
    );
    let later = [entry("x", "", 1), headed("010 ")].concat();
    let about = "The second length is spelt `010`, as if the first were 1 too small.";
    group.add("leading-zero-later", about, later);
    group.add(
        "two-spaces",
        "Two spaces follow a length, which counts neither.",
        between(&headed("10  ")),
    );

    let mut group = cases.rejected("length", "file/text-editor", &["LENGTH | ASCII decimal"]);
    let about = "A length counts UTF-8 characters, and not bytes.";
    group.add("counts-characters", about, between(b"4 Zo\xc3\xab\0\x005"));
    let mut group = cases.rejected("length", "tag/bad-integer", &["LENGTH | ASCII decimal"]);
    group.add("zero", "A length is 0.", between(&headed("0 ")));
}

fn parts(cases: &mut Cases) {
    #[rustfmt::skip]
    const ENTRIES: [(&str, &str, &[u8]); 5] = [
        ("zero-in-text", "An entry has a third zero byte, before its integer.", b"6 a\0b\0c\x0099"),
        ("zero-in-integer", "A zero byte splits an integer.", b"5 hp\0\x009\x009"),
        ("zero-after-integer", "A zero byte ends an integer, and is counted.", b"5 hp\0\x0099\0"),
        ("three-zeros", "Three zero bytes follow a key.", b"5 hp\0\0\x0099"),
        ("only-zeros", "An entry has the length 0 and its two zero bytes.", b"0 \0\0"),
    ];
    let quotes = ["exactly three parts"];
    let mut group = cases.rejected("parts", "tag/bad-integer", &quotes);
    for (name, about, bytes) in ENTRIES {
        group.add(name, about, between(bytes));
    }
    let mut group = cases.rejected("parts", "tag/stale-length", &quotes);
    group.add("no-zero", "An entry has no zero byte.", between(b"3 12345"));
    let mut group = cases.rejected("parts", "tag/damaged-entry", &quotes);
    group.add(
        "one-zero",
        "An entry has one zero byte, and so no string.",
        between(b"3 hp\x0099"),
    );
}

fn cuts(cases: &mut Cases) {
    let first = entry("hp", "", 9);
    let whole = [first.clone(), entry("door", "Open", -123)].concat();
    let mut group = cases.rejected(
        "cut",
        "tag/truncated-entry",
        &["must end where an entry does"],
    );
    for len in (1..whole.len()).filter(|&len| len != first.len()) {
        let about = format!("A save of {} bytes is cut after {len}.", whole.len());
        group.add(format!("after-{len}"), about, whole[..len].to_vec());
    }
    let about = "A save with the prefix lacks its last digit.";
    group.add(
        "in-the-prefix",
        "It ends inside the prefix.",
        PREFIX[..7].to_vec(),
    );
    group.add(
        "with-prefix",
        about,
        [PREFIX, &whole[..whole.len() - 1]].concat(),
    );
}

fn additions(cases: &mut Cases) {
    #[rustfmt::skip]
    const BYTES: [(&str, &[u8]); 6] = [
        ("lf", b"\n"), ("crlf", b"\r\n"), ("space", b" "), ("zero", b"\0"), ("zeros", b"\0\0\0"),
        ("ctrl-z", b"\x1a"),
    ];
    let sound = between(b"");
    let quotes = ["must end where an entry does", "entries back to back"];
    for (name, bytes) in BYTES {
        let rule = if bytes == b" " {
            "tag/damaged-entry"
        } else {
            "tag/trailing-bytes"
        };
        let mut group = cases.rejected("end", rule, &quotes);
        let about = format!("\"{}\" follows the last entry.", bytes.escape_ascii());
        group.add(name, about, [&sound, bytes].concat());
    }

    let mut group = cases.rejected("between", "tag/damaged-entry", &["entries back to back"]);
    for (name, bytes) in BYTES {
        let about = format!("\"{}\" is between two entries.", bytes.escape_ascii());
        group.add(name, about, between(bytes));
    }
    group.add(
        "text-after",
        "Text follows the last entry.",
        [&sound[..], b"junk"].concat(),
    );

    let edited = |transfer| Harm::Transfer(transfer).damage(&sound).apply(&sound);
    let mut group = cases.rejected("editor", "tag/byte-order-mark", &["To read an entry"]);
    group.add(
        "byte-order-mark",
        "It starts with a UTF-8 mark.",
        edited(Transfer::ByteOrderMark),
    );
    let mut group = cases.rejected("editor", "file/text-editor", &["exactly three parts"]);
    group.add(
        "spaces-for-zeros",
        "Its zeros have become spaces.",
        edited(Transfer::NulToSpace),
    );
    group.add(
        "utf-16",
        "It has been saved as UTF-16.",
        edited(Transfer::Utf16Little),
    );
    let mut group = cases.rejected("editor", "file/zero-filled", &["To read an entry"]);
    group.add("all-zeros", "It has only zero bytes.", vec![0; 32]);
}

fn prefixes(cases: &mut Cases) {
    let sound = entry("hp", "", 9);
    let mut group = cases.rejected("prefix", "tag/damaged-entry", &["starts a file with the 8"]);
    #[rustfmt::skip]
    let starts = [
        ("other-version", "ASSBF2.0"), ("other-minor-version", "ASSBF1.1"), ("lower-case", "assbf1.0"),
        ("other-letter", "BSSBF1.0"), ("without-version", "ASSBF"), ("twice", "ASSBF1.0ASSBF1.0"),
        ("then-line-end", "ASSBF1.0\n"),
    ];
    for (name, start) in starts {
        let about = format!("It starts with `{}`.", start.escape_default());
        group.add(name, about, [start.as_bytes(), &sound].concat());
    }

    group.add(
        "between",
        "The prefix is between two entries.",
        between(PREFIX),
    );
    group.add(
        "last",
        "The prefix follows the last entry.",
        [&sound, PREFIX].concat(),
    );
}
