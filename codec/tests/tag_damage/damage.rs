//! A sound save as a plain decoder reads it, and the ordinary ways to damage it.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) key: Vec<u8>,
    pub(crate) string: Vec<u8>,
    pub(crate) integer: Vec<u8>,
}

/// A sound save, with the place of each entry.
pub(crate) struct Original {
    pub(crate) bytes: Vec<u8>,
    pub(crate) entries: Vec<Entry>,
    spans: Vec<Range<usize>>,
}

impl Original {
    /// Decodes by the specification, with none of the library's code.
    pub(crate) fn decode(bytes: Vec<u8>) -> Self {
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

pub(crate) struct Damaged {
    pub(crate) bytes: Vec<u8>,
    /// Where each of the original's entries now lies.
    pub(crate) spans: Vec<Range<usize>>,
    pub(crate) touched: Vec<bool>,
    /// What an edit by hand meant its entry to be.
    pub(crate) edited: Option<Entry>,
}

pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> usize {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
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
pub(crate) type Cases<'a> = &'a mut dyn FnMut(Kind, usize, &dyn Fn() -> Damaged);

pub(crate) fn damage_bytes(save: &Original, case: Cases<'_>) {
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

pub(crate) fn edit_by_hand(save: &Original, case: Cases<'_>) {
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

pub(crate) fn save_as_text(save: &Original, case: Cases<'_>) {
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
