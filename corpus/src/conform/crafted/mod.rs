//! The crafted cases: each is made for a sentence of the specification, and has at most one fault.
//!
//! They are built with the fuzzers' reference encoders. Where a careless reader could stumble over
//! a fault by luck, the case is arranged so that it reads smoothly without the one check.

mod reload;
mod rsav;
mod sav;
mod slot;
mod tag;
mod tree;

use anyhow::{Result, ensure};
use savecheck_codec::Data;

use super::case::{Case, Expect, Format, Layer};
use super::sentence::Sentence;
use crate::Origin;

/// The crafted cases of some formats.
pub(super) fn cases(formats: &[Format]) -> Result<Vec<Case>> {
    let mut all = Vec::new();
    for &format in formats {
        let mut cases = Cases {
            format,
            layer: Layer::Structure,
            list: Vec::new(),
            bad_quotes: Vec::new(),
        };
        match format {
            Format::Tag => tag::add(&mut cases),
            Format::Reload => reload::add(&mut cases),
            Format::Rsav => rsav::add(&mut cases),
            Format::Sav => sav::add(&mut cases),
            Format::Slot => slot::add(&mut cases),
        }
        ensure!(
            cases.bad_quotes.is_empty(),
            "a case must quote one sentence of the specification, but\n{}",
            cases.bad_quotes.join("\n")
        );
        all.extend(cases.list);
    }
    Ok(all)
}

/// The cases of one format, as they are added.
struct Cases {
    format: Format,
    layer: Layer,
    list: Vec<Case>,
    bad_quotes: Vec<String>,
}

/// Cases with the same topic, verdict and sentences.
struct Group<'c> {
    cases: &'c mut Cases,
    topic: &'static str,
    expect: Expect,
    rule: Option<&'static str>,
    proves: Vec<Sentence>,
}

/// Each group has a topic, which is its folder, and quotes words of each sentence that it proves.
/// A quote is from the format's own page, unless it starts with another, as in `limits.md: words`.
impl Cases {
    /// Starts a group of valid saves.
    fn accepted(&mut self, topic: &'static str, quotes: &[&str]) -> Group<'_> {
        self.group(topic, Expect::Accept, None, quotes)
    }

    /// Starts a group of saves that break a rule whose severity is warning.
    fn either(&mut self, topic: &'static str, rule: &'static str, quotes: &[&str]) -> Group<'_> {
        self.group(topic, Expect::Either, Some(rule), quotes)
    }

    /// Starts a group of saves that break a rule whose severity is error.
    fn rejected(&mut self, topic: &'static str, rule: &'static str, quotes: &[&str]) -> Group<'_> {
        self.group(topic, Expect::Reject, Some(rule), quotes)
    }

    /// Adds cases that belong to another layer than the structure.
    fn in_layer(&mut self, layer: Layer, add: fn(&mut Self)) {
        let outer = std::mem::replace(&mut self.layer, layer);
        add(self);
        self.layer = outer;
    }

    fn group(
        &mut self,
        topic: &'static str,
        expect: Expect,
        rule: Option<&'static str>,
        quotes: &[&str],
    ) -> Group<'_> {
        let mut proves = Vec::new();
        for quote in quotes {
            let (page, words) = quote
                .split_once(".md: ")
                .unwrap_or((self.format.name(), quote));
            match Sentence::quoted(page, words) {
                Ok(sentence) => proves.push(sentence.clone()),
                Err(error) => self.bad_quotes.push(error.to_string()),
            }
        }
        Group {
            cases: self,
            topic,
            expect,
            rule,
            proves,
        }
    }
}

impl Group<'_> {
    /// Adds a case. `about` is a sentence that says what is special about it.
    fn add(&mut self, name: impl AsRef<str>, about: impl Into<String>, data: impl Into<Data>) {
        let format = self.cases.format;
        let place = format!("{}/{}", self.topic, name.as_ref());
        self.cases.list.push(Case {
            name: Case::name_for(format, self.expect, &place),
            format,
            layer: self.cases.layer,
            expect: self.expect,
            rules: self.rule.iter().map(|id| id.to_string()).collect(),
            origin: Origin::Crafted,
            about: about.into(),
            proves: self.proves.clone(),
            data: data.into(),
        });
    }
}

/// A number as a part of a case's name.
fn slug(number: impl ToString) -> String {
    number.to_string().replace('-', "minus-")
}

/// So many letters. They differ from their neighbours, so that a shift or a cut shows.
fn letters(len: usize) -> Vec<u8> {
    (b'a'..=b'z').cycle().take(len).collect()
}

/// Text that a reader could decode, trim, split or convert by mistake: a name, what it has, and
/// its bytes. None has a zero byte.
#[rustfmt::skip]
const AWKWARD_TEXTS: [(&str, &str, &[u8]); 13] = [
    ("latin-1", "a byte above 127 that is no UTF-8", b"Zo\xeb"),
    ("utf-8", "bytes that happen to be UTF-8", b"Zo\xc3\xab"),
    ("windows-1252", "bytes that differ between Latin-1 and Windows-1252", b"\x80\x85\x99\x9f"),
    ("byte-255", "the bytes 127, 128 and 255", b"a\x7f\x80\xffz"),
    ("outer-spaces", "spaces at both ends", b"  a b  "),
    ("line-ends", "line ends", b"\na\r\nb\rc\n"),
    ("controls", "control characters", b"\x01\t\x1a\x1b\x1f"),
    ("quotes", "quotes and backslashes", b"\"a\\n\\\"'\\"),
    ("mixed-case", "letters of both cases", b"MiXed"),
    ("digits", "only digits", b"0042"),
    ("path", "the punctuation of a path", b"a/b[0]#.%s"),
    ("byte-order-mark", "a UTF-8 byte-order mark at its start", b"\xef\xbb\xbfa"),
    ("one-space", "only a space", b" "),
];
