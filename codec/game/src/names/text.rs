//! Cuts HamsterSpeak text into lines and tokens, one at a time and without copying them.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::fault::Fault;

/// DOS editors end a file with this control character.
const DOS_END_OF_FILE: char = '\x1a';

/// One file of a script.
pub(super) struct Text<'a>(Cow<'a, str>);

/// A piece of the text, with the number of its line, from 1.
#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub(super) line: usize,
    pub(super) text: &'t str,
}

impl Token<'_> {
    pub(super) fn is(self, keyword: &str) -> bool {
        is_keyword(self.text, keyword)
    }
}

impl<'a> Text<'a> {
    pub(super) fn decode(bytes: &'a [u8]) -> Result<Self, Fault> {
        let text = Self(to_utf_8(bytes));
        if text.0.contains('\0')
            && let Some(line) = text.lines().find(|line| line.text.contains('\0'))
        {
            let message = "found a NUL: this is not text, or is UTF-16 or UTF-32; save it as UTF-8";
            return Err(Fault::mistake(line.line, message));
        }
        Ok(text)
    }

    /// The name of the file in each `include` line.
    pub(super) fn includes(&self) -> impl Iterator<Item = Token<'_>> {
        self.lines().filter_map(|line| {
            let text = included_file(line.text)?;
            Some(Token { text, ..line })
        })
    }

    /// The tokens of all other lines, with brackets as `begin` and `end`, and without comments and
    /// quoted strings.
    pub(super) fn tokens(&self) -> impl Iterator<Item = Token<'_>> {
        self.lines()
            .filter(|line| included_file(line.text).is_none())
            .flat_map(|line| LineTokens { rest: line.text }.map(move |text| Token { text, ..line }))
    }

    /// A line ends with LF, with CR and LF, or, from the classic Mac OS, with CR alone.
    fn lines(&self) -> impl Iterator<Item = Token<'_>> {
        self.0
            .lines()
            .flat_map(|line| line.trim_end_matches('\r').split('\r'))
            .zip(1..)
            .map(|(text, line)| Token { line, text })
    }
}

/// The compiler's rule: a byte-order mark decides; without one, UTF-8 if valid, else 8-bit.
fn to_utf_8(bytes: &[u8]) -> Cow<'_, str> {
    let mark = Encoding::for_bom(bytes);
    let bytes = &bytes[mark.map_or(0, |(_, len)| len)..];
    let marked = mark.map(|(encoding, _)| encoding);
    if marked.is_none_or(|encoding| encoding == UTF_8)
        && let Ok(text) = str::from_utf8(bytes)
    {
        return Cow::Borrowed(text);
    }
    // `Encoding::decode` guesses low and then grows its buffer, which holds both for a moment.
    let encoding = marked.unwrap_or(WINDOWS_1252);
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let room = decoder.max_utf8_buffer_length(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or(usize::MAX));
    // With that much room, one call takes all of the input.
    let _ = decoder.decode_to_string(bytes, &mut text, true);
    Cow::Owned(text)
}

/// The compiler ignores spaces and letter case, so `Define Constant` is `defineconstant`.
fn is_keyword(text: &str, keyword: &str) -> bool {
    text.chars()
        .filter(|c| !c.is_whitespace())
        .flat_map(char::to_lowercase)
        .eq(keyword.chars())
}

/// `None` if the line is no `include`. A file's name may hold commas and brackets.
fn included_file(line: &str) -> Option<&str> {
    let (keyword, rest) = line.split_once(',')?;
    if !is_keyword(keyword, "include") {
        return None;
    }
    let rest = rest.trim();
    let name = match rest.strip_prefix('"') {
        Some(quoted) => before(quoted, '"'),
        None => before(rest, '#'),
    };
    Some(name.trim())
}

fn before(text: &str, end: char) -> &str {
    text.split_once(end).map_or(text, |(start, _)| start)
}

struct LineTokens<'t> {
    rest: &'t str,
}

impl<'t> Iterator for LineTokens<'t> {
    type Item = &'t str;

    fn next(&mut self) -> Option<&'t str> {
        loop {
            match self.rest.as_bytes().first()? {
                b'#' => return None,
                b',' => self.rest = &self.rest[1..],
                b'"' => self.rest = after_string(&self.rest[1..]),
                b'(' => {
                    self.rest = &self.rest[1..];
                    return Some("begin");
                }
                b')' => {
                    self.rest = &self.rest[1..];
                    return Some("end");
                }
                _ => {
                    let word = self.take_word();
                    if !word.is_empty() {
                        return Some(word);
                    }
                }
            }
        }
    }
}

impl<'t> LineTokens<'t> {
    /// The text up to the next separator. A space is none: names may hold spaces.
    fn take_word(&mut self) -> &'t str {
        let end = self.rest.find([',', '(', ')', '#', '"']);
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word.trim_matches(|c: char| c.is_whitespace() || c == DOS_END_OF_FILE)
    }
}

/// What follows a string's closing quote. `text` starts after the opening one.
fn after_string(text: &str) -> &str {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate() {
        if byte == b'"' && !is_escaped {
            return &text[at + 1..];
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    ""
}
