//! Recovery from damage to a TAG save never invents a value, and never loses one in silence.
//!
//! Each sound sample is damaged in the ordinary ways, and its fields are compared with the original
//! as a plain decoder reads it. A seeded sample of the cases runs unless `SAVECHECK_EXHAUSTIVE` is
//! set. `--nocapture` shows the counts.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use savecheck_codec::field::Role;
use savecheck_codec::tag::{self, Dictionary};
use savecheck_codec::{Findings, Part, Rule, Severity, Value, text};
use savecheck_difference::{assert_same, clip};

fn rule(id: &str) -> &'static Rule {
    savecheck_codec::rules()
        .find(|rule| rule.id == id)
        .expect(id)
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Entry {
    key: Vec<u8>,
    string: Vec<u8>,
    integer: Vec<u8>,
}

/// A sound save, with the place of each entry.
struct Original {
    bytes: Vec<u8>,
    entries: Vec<Entry>,
    spans: Vec<Range<usize>>,
}

impl Original {
    /// Decodes by the specification, with none of the library's code.
    fn decode(bytes: Vec<u8>) -> Self {
        let mut entries = Vec::new();
        let mut spans = Vec::new();
        let mut at = if bytes.starts_with(b"ASSBF1.0") { 8 } else { 0 };
        while at < bytes.len() {
            let space = at + bytes[at..].iter().position(|&byte| byte == b' ').unwrap();
            let length: usize = str::from_utf8(&bytes[at..space]).unwrap().parse().unwrap();
            let end = space + length + 3;
            let parts: Vec<_> = bytes[space + 1..end].split(|&byte| byte == 0).collect();
            assert_eq!(parts.len(), 3);
            entries.push(Entry {
                key: parts[0].to_vec(),
                string: parts[1].to_vec(),
                integer: parts[2].to_vec(),
            });
            spans.push(at..end);
            at = end;
        }
        Self {
            bytes,
            entries,
            spans,
        }
    }

    /// The bytes around `at` that equal `byte`. To add or remove one is the same anywhere in them.
    fn run_of(&self, byte: u8, at: usize) -> Range<usize> {
        let is_same = |other: &&u8| **other == byte;
        let before = self.bytes[..at].iter().rev().take_while(is_same).count();
        let after = self.bytes[at..].iter().take_while(is_same).count();
        at - before..at + after
    }

    /// Replaces `range` with `new`. The entries that overlap `reach` count as touched.
    fn splice(&self, range: Range<usize>, new: &[u8], reach: Range<usize>) -> Damaged {
        let moved = |at: usize| {
            if at <= range.start {
                at
            } else if at >= range.end {
                at + new.len() - range.len()
            } else {
                at.min(range.start + new.len())
            }
        };
        let spans = self.spans.iter();
        Damaged {
            bytes: [&self.bytes[..range.start], new, &self.bytes[range.end..]].concat(),
            spans: spans
                .clone()
                .map(|s| moved(s.start)..moved(s.end))
                .collect(),
            touched: spans.map(|span| overlap(span, &reach) > 0).collect(),
            edited: None,
        }
    }

    fn overwrite(&self, range: Range<usize>, byte: u8) -> Damaged {
        self.splice(range.clone(), &vec![byte; range.len()], range)
    }

    /// Replaces each byte with what `convert` makes of it.
    fn rewrite(&self, convert: impl Fn(u8) -> Vec<u8>) -> Damaged {
        let convert_all =
            |bytes: &[u8]| -> Vec<u8> { bytes.iter().copied().flat_map(&convert).collect() };
        let moved = |at: usize| convert_all(&self.bytes[..at]).len();
        let changes = |bytes: &[u8]| convert_all(bytes) != bytes;
        let spans = self.spans.iter();
        Damaged {
            bytes: convert_all(&self.bytes),
            spans: spans
                .clone()
                .map(|s| moved(s.start)..moved(s.end))
                .collect(),
            touched: spans.map(|s| changes(&self.bytes[s.clone()])).collect(),
            edited: None,
        }
    }

    /// Puts `edited` in place of an entry, and leaves the length as it was.
    fn edit(&self, index: usize, edited: Entry) -> Damaged {
        let body = |entry: &Entry| [&entry.key[..], &entry.string, &entry.integer].join(&0);
        let span = self.spans[index].clone();
        let old_body = span.end - body(&self.entries[index]).len()..span.end;
        Damaged {
            edited: Some(edited.clone()),
            ..self.splice(old_body, &body(&edited), span)
        }
    }
}

struct Damaged {
    bytes: Vec<u8>,
    /// Where each of the original's entries now lies.
    spans: Vec<Range<usize>>,
    touched: Vec<bool>,
    /// What an edit by hand meant its entry to be.
    edited: Option<Entry>,
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> usize {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    BitFlip,
    Insertion,
    Deletion,
    Cut,
    ZeroTail,
    ZeroRun,
    IntegerEdit,
    StringEdit,
    KeyEdit,
    TextEditor,
}

/// Receives a kind of damage, its offset, and a way to make it.
type Cases<'a> = &'a mut dyn FnMut(Kind, usize, &dyn Fn() -> Damaged);

fn damage_bytes(save: &Original, case: Cases<'_>) {
    let len = save.bytes.len();
    for (at, &byte) in save.bytes.iter().enumerate() {
        for bit in 0..8 {
            let flipped = byte ^ (1 << bit);
            case(Kind::BitFlip, at, &|| save.overwrite(at..at + 1, flipped));
        }
        let run = save.run_of(byte, at);
        case(Kind::Deletion, at, &|| {
            save.splice(at..at + 1, b"", run.clone())
        });
        case(Kind::Cut, at, &|| save.splice(at..len, b"", at..len));
        case(Kind::ZeroTail, at, &|| save.overwrite(at..len, 0));
        for size in [16, 512] {
            let zeroed = at..len.min(at + size);
            case(Kind::ZeroRun, at, &|| save.overwrite(zeroed.clone(), 0));
        }
    }
    for at in 0..=len {
        for &byte in b"0123456789 \0-x\n\xe9" {
            // A byte between two entries touches both.
            let run = save.run_of(byte, at);
            let reach = run.start.saturating_sub(1)..run.end + 1;
            case(Kind::Insertion, at, &|| {
                save.splice(at..at, &[byte], reach.clone())
            });
        }
    }
}

fn edit_by_hand(save: &Original, case: Cases<'_>) {
    const INTEGERS: &str = "0 1 7 10 11 25 99 -1 100 255 -50 1000 9999 12345 999999 \
                            1000000000 2147483647 -2147483648 12345678901";
    /// `text` cut to each shorter length, and lengthened by up to 30 bytes.
    fn resized(text: &[u8]) -> impl Iterator<Item = Vec<u8>> {
        let lengths = (0..=text.len() + 30).filter(|&len| len != text.len());
        lengths.map(|len| {
            let mut text = text.to_vec();
            text.resize(len, b'x');
            text
        })
    }
    for (index, entry) in save.entries.iter().enumerate() {
        let mut try_edit = |kind, edited: Entry| {
            case(kind, save.spans[index].start, &|| {
                save.edit(index, edited.clone())
            });
        };
        for integer in INTEGERS.split(' ').map(Vec::from) {
            if integer.len() != entry.integer.len() {
                let entry = entry.clone();
                try_edit(Kind::IntegerEdit, Entry { integer, ..entry });
            }
        }
        for string in resized(&entry.string) {
            let entry = entry.clone();
            try_edit(Kind::StringEdit, Entry { string, ..entry });
        }
        for key in resized(&entry.key) {
            let entry = entry.clone();
            try_edit(Kind::KeyEdit, Entry { key, ..entry });
        }
    }
}

fn save_as_text(save: &Original, case: Cases<'_>) {
    let len = save.bytes.len();
    for (at, added) in [(len, "\n"), (len, "\r\n"), (0, "\u{feff}")] {
        case(Kind::TextEditor, at, &|| {
            save.splice(at..at, added.as_bytes(), 0..0)
        });
    }
    for (old, new) in [(b'\n', "\r\n"), (0, " ")] {
        let convert = |byte| if byte == old { new.into() } else { vec![byte] };
        case(Kind::TextEditor, 0, &|| save.rewrite(convert));
    }
    let to_utf8 = |byte| char::from(byte).to_string().into_bytes();
    case(Kind::TextEditor, 0, &|| save.rewrite(to_utf8));
}

struct DataField {
    entry: Entry,
    span: Range<usize>,
    doubt: Option<String>,
    twin: usize,
}

/// What the library makes of some bytes.
struct Reading {
    data: Vec<DataField>,
    unparsed: Vec<(Range<usize>, Option<String>)>,
    findings: Findings,
}

impl Reading {
    fn of(bytes: &[u8]) -> Self {
        let mut data = Vec::new();
        let mut unparsed = Vec::new();
        let mut covered = 0;
        Part::new(&tag::FORMAT, bytes).fields(&mut |field| {
            assert_eq!(field.span.offset, covered);
            covered += field.span.len;
            let span = field.span.range();
            let doubt = field.doubt.map(str::to_owned);
            if field.role == Role::Unparsed {
                unparsed.push((span, doubt));
            } else if field.role == Role::Data {
                let entry = Entry {
                    key: text::unescape(field.path).unwrap(),
                    string: field.string.unwrap().to_vec(),
                    integer: match field.value {
                        Value::Bytes(digits) => digits.to_vec(),
                        other => other.to_string().into_bytes(),
                    },
                };
                data.push(DataField {
                    entry,
                    span,
                    doubt,
                    twin: field.twin,
                });
            }
        });
        assert_eq!(covered, bytes.len());
        Self {
            data,
            unparsed,
            findings: tag::check(bytes),
        }
    }

    fn errors(&self) -> usize {
        let counts = self.findings.counts();
        let errors = counts.filter(|(rule, _)| rule.severity == Severity::Error);
        errors.map(|(_, count)| count).sum()
    }

    fn breaks(&self, rule: &Rule) -> bool {
        self.findings.total(rule) > 0
    }

    fn field(&self, key: &str) -> Option<&DataField> {
        let has_key = |field: &&DataField| field.entry.key == key.as_bytes();
        self.data.iter().find(has_key)
    }

    /// The doubt of the only unparsed span.
    fn loss(&self) -> &str {
        assert_eq!(
            self.unparsed.len(),
            1,
            "{}",
            clip(&format!("{:?}", self.unparsed))
        );
        self.unparsed[0].1.as_deref().unwrap()
    }
}

#[derive(Debug, Default)]
struct Counts {
    cases: usize,
    failed: usize,
    /// Edits by hand that came out as they were meant.
    recovered: usize,
    /// Entries that the damage left alone, but that are unparsed.
    neighbours_lost: usize,
}

/// Holds the reading of a damaged save to its promises, and says which one it breaks.
fn judge(
    save: &Original,
    kind: Kind,
    damaged: &Damaged,
    counts: &mut Counts,
) -> Result<(), String> {
    let reading = Reading::of(&damaged.bytes);
    let is_sound = reading.errors() == 0;
    let is_zeroed = matches!(kind, Kind::ZeroTail | Kind::ZeroRun);

    let mut is_read = vec![false; save.entries.len()];
    for field in &reading.data {
        let shared = |&index: &usize| overlap(&damaged.spans[index], &field.span);
        let index = (0..save.entries.len()).max_by_key(shared).unwrap();
        if std::mem::replace(&mut is_read[index], true) {
            return Err(format!("entry {index} is read as two"));
        }
        if field.entry == save.entries[index] {
            continue;
        }
        if !damaged.touched[index] {
            return Err(format!("entry {index} changed, though untouched"));
        }
        // A change that leaves a sound save is one that no reader can see.
        if field.doubt.is_none() && !is_sound {
            return Err(format!("entry {index} changed with no doubt"));
        }
        counts.recovered += usize::from(damaged.edited.as_ref() == Some(&field.entry));
    }

    for index in (0..save.entries.len()).filter(|&index| !is_read[index]) {
        let span = &damaged.spans[index];
        let mut unparsed = reading.unparsed.iter();
        let is_listed = unparsed.any(|(lost, _)| overlap(lost, span) > 0);
        // A cut between two entries leaves a sound save.
        let is_cut_off =
            span.is_empty() && (is_sound || reading.breaks(rule("tag/truncated-entry")));
        if !is_listed && !is_cut_off {
            return Err(format!("entry {index} is lost in silence"));
        }
        if !damaged.touched[index] {
            counts.neighbours_lost += 1;
            if is_zeroed {
                return Err(format!("entry {index} is lost to zeros outside it"));
            }
        }
    }

    if reading.errors() > 1 {
        return Err(format!("one cause gives {} errors", reading.errors()));
    }
    if (is_zeroed || kind == Kind::Cut) && reading.breaks(rule("tag/stale-length")) {
        return Err("a false stale length".into());
    }
    if is_zeroed && !is_sound && !reading.breaks(rule("file/zero-filled")) {
        return Err("the zeros are not named".into());
    }
    if reading.unparsed.iter().any(|(_, doubt)| doubt.is_none()) {
        return Err("an unparsed span has no doubt".into());
    }
    Ok(())
}

fn corpus(path: &str) -> PathBuf {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest.join("../corpus").join(path)
}

fn read_invalid(name: &str) -> Reading {
    Reading::of(&fs::read(corpus("invalid/tag").join(name)).unwrap())
}

/// The valid samples, and the one with every byte value, whose keys earn it a warning.
fn sound_samples() -> Vec<PathBuf> {
    let valid = fs::read_dir(corpus("valid/tag")).unwrap();
    let mut paths: Vec<_> = valid.map(|file| file.unwrap().path()).collect();
    assert!(!paths.is_empty(), "valid/tag has no sample");
    paths.sort();
    paths.push(corpus("invalid/tag/bytes.dat"));
    paths
}

#[test]
fn ordinary_damage_never_changes_or_loses_a_value_in_silence() {
    let is_exhaustive = std::env::var_os("SAVECHECK_EXHAUSTIVE").is_some();
    let mut seed = 1_u64;
    let mut one_in_eight = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        seed >> 61 == 0
    };
    let mut totals = BTreeMap::<Kind, Counts>::new();
    let mut failures = Vec::new();
    for path in sound_samples() {
        let save = Original::decode(fs::read(&path).unwrap());
        let name = path.file_name().unwrap().display();
        let is_small = save.bytes.len() < 100;
        let case: Cases<'_> = &mut |kind, at, make| {
            if !(is_exhaustive || is_small || kind == Kind::TextEditor || one_in_eight()) {
                return;
            }
            let damaged = make();
            let counts = totals.entry(kind).or_default();
            counts.cases += 1;
            if let Err(reason) = judge(&save, kind, &damaged, counts) {
                counts.failed += 1;
                if counts.failed <= 5 {
                    let near = text::excerpt(&damaged.bytes[at.saturating_sub(20)..]);
                    failures.push(format!("{name}, {kind:?} at {at}: {reason}: {near}"));
                }
            }
        };
        damage_bytes(&save, case);
        edit_by_hand(&save, case);
        save_as_text(&save, case);
    }
    assert!(failures.is_empty(), "{}", clip(&failures.join("\n")));
    for (kind, counts) in &totals {
        println!("{kind:?}: {counts:?}");
    }
    let edits = &totals[&Kind::IntegerEdit];
    assert!(edits.recovered * 4 > edits.cases * 3, "{edits:?}");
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
