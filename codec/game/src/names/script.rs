//! The declarations in HamsterSpeak text. A `.hsi` file is a script that has only constants.

use std::collections::BTreeMap;

use encoding_rs::{UTF_8, WINDOWS_1252};
use savecheck_codec::field::Entity;
use savecheck_codec::rsav::LAST_GLOBAL;
use savecheck_codec::slot::GlobalNames;
use savecheck_codec::text::printable;

use super::Names;
use crate::Error;

/// A constant's prefix, its thing, and how much more than the id its value is.
const PREFIXES: [(&str, Entity, i64); 7] = [
    ("tag", Entity::Tag, 0),
    ("hero", Entity::Hero, 0),
    ("item", Entity::Item, 0),
    ("map", Entity::Map, 0),
    ("shop", Entity::Shop, 0),
    ("atk", Entity::Attack, 1),
    ("attack", Entity::Attack, 1),
];

/// `value, name` in a block.
struct Pair {
    line: usize,
    value: String,
    name: String,
}

#[derive(Default)]
pub(super) struct Declarations {
    constants: Vec<Pair>,
    globals: Vec<Pair>,
}

fn fold(text: &str) -> String {
    GlobalNames::fold(text)
}

fn mistake(line: usize, message: impl Into<String>) -> Error {
    Error::Script {
        line,
        message: message.into(),
    }
}

impl Declarations {
    /// Adds one file's declarations, and returns the files that it includes, each with its line.
    pub(super) fn read(&mut self, bytes: &[u8]) -> Result<Vec<(usize, String)>, Error> {
        // The compiler's rule: a byte-order mark decides; without one, UTF-8 if valid, else 8-bit.
        let (text, ..) = str::from_utf8(bytes)
            .map_or(WINDOWS_1252, |_| UTF_8)
            .decode(bytes);
        let (mut tokens, mut includes) = (Vec::new(), Vec::new());
        for (number, line) in (1..).zip(
            text.lines()
                .flat_map(|line| line.trim_end_matches('\r').split('\r')),
        ) {
            if line.contains('\0') {
                return Err(mistake(
                    number,
                    "found a NUL: this is not text, or is UTF-16 or UTF-32; save it as UTF-8",
                ));
            }
            match line.split_once(',') {
                Some((keyword, file)) if fold(keyword) == "include" => {
                    includes.push((number, included_file(file)))
                }
                _ => tokens.extend(split(line).into_iter().map(|token| (number, token))),
            }
        }
        let mut tokens = tokens.into_iter();
        let (mut depth, mut keyword) = (0_usize, String::new());
        while let Some((line, token)) = tokens.next() {
            let token = fold(token);
            match (&*token, &*keyword) {
                ("begin", "defineconstant") if depth == 0 => {
                    read_pairs(line, &mut tokens, &mut self.constants)?
                }
                ("begin", "globalvariable") if depth == 0 => {
                    read_pairs(line, &mut tokens, &mut self.globals)?
                }
                ("begin", _) => depth += 1,
                ("end", _) => depth = depth.saturating_sub(1),
                _ => {}
            }
            keyword = token;
        }
        Ok(includes)
    }

    /// Each global's line, id and name.
    pub(super) fn globals(&self) -> impl Iterator<Item = Result<(usize, i64, &str), Error>> {
        let mut constants = BTreeMap::new();
        for Pair { value, name, .. } in &self.constants {
            let value = evaluate(value, &constants);
            constants.extend(value.map(|value| (fold(name), value)));
        }
        self.globals.iter().map(move |Pair { line, value, name }| {
            match evaluate(value, &constants) {
                Some(id @ 0..=LAST_GLOBAL) => Ok((*line, id, name.as_str())),
                _ => Err(mistake(
                    *line,
                    format!(
                        "expected a global's id from 0 to {LAST_GLOBAL}, found `{}`",
                        printable(value)
                    ),
                )),
            }
        })
    }

    pub(super) fn into_names(self) -> Result<Names, Error> {
        let mut names = BTreeMap::new();
        for Pair { value, name, .. } in &self.constants {
            if let Some((prefix, name)) = name.split_once(':')
                && let Some((_, thing, bias)) = PREFIXES
                    .into_iter()
                    .find(|(known, ..)| *known == fold(prefix))
                && let Some(id) = number(&fold(value)).and_then(|value| value.checked_sub(bias))
            {
                names
                    .entry((thing, id))
                    .or_insert_with(|| name.trim().to_owned());
            }
        }
        for global in self.globals() {
            let (line, id, name) = global?;
            if let Some(first) = names.insert((Entity::Global, id), name.to_owned()) {
                return Err(mistake(
                    line,
                    format!(
                        "global {id} is already declared, as `{}`",
                        printable(&first)
                    ),
                ));
            }
        }
        Ok(Names(names))
    }
}

fn included_file(rest_of_line: &str) -> String {
    let rest = rest_of_line.trim();
    let name = rest
        .strip_prefix('"')
        .map_or_else(|| rest.split('#').next(), |quoted| quoted.split('"').next());
    name.unwrap_or_default().trim().to_owned()
}

/// A line's tokens, with brackets as `begin` and `end`, and without comments and quoted strings.
fn split(line: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), line);
    while !rest.is_empty() {
        let (token, after) =
            rest.split_at(rest.find([',', '(', ')', '#', '"']).unwrap_or(rest.len()));
        // DOS editors end a file with this control character.
        tokens.push(token.trim_matches(|c: char| c.is_whitespace() || c == '\x1a'));
        rest = after.get(1..).unwrap_or_default();
        match after.chars().next() {
            Some('(') => tokens.push("begin"),
            Some(')') => tokens.push("end"),
            Some('#') => break,
            Some('"') => rest = after_string(rest),
            _ => {}
        }
    }
    tokens.retain(|token| !token.is_empty());
    tokens
}

fn after_string(text: &str) -> &str {
    let mut escaped = false;
    let is_end = |c: char| {
        let is_end = c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        is_end
    };
    text.split_once(is_end).map_or("", |(_, after)| after)
}

fn read_pairs<'t>(
    start: usize,
    tokens: &mut impl Iterator<Item = (usize, &'t str)>,
    pairs: &mut Vec<Pair>,
) -> Result<(), Error> {
    let mut next = || {
        tokens
            .next()
            .ok_or_else(|| mistake(start, "this block has no `end`"))
    };
    loop {
        let (line, value) = next()?;
        if fold(value) == "end" {
            return Ok(());
        }
        let (_, name) = next()?;
        if ["begin", "end"].contains(&&*fold(name)) || number(&fold(name)).is_some() {
            return Err(mistake(
                line,
                format!("expected a name after `{}`", printable(value)),
            ));
        }
        pairs.push(Pair {
            line,
            value: value.to_owned(),
            name: name.to_owned(),
        });
    }
}

fn evaluate(text: &str, constants: &BTreeMap<String, i64>) -> Option<i64> {
    let text = fold(text);
    number(&text).or_else(|| constants.get(&text).copied())
}

fn number(folded: &str) -> Option<i64> {
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((folded.strip_prefix(prefix)?, radix)));
    let (digits, radix) = prefixed.unwrap_or((folded, 10));
    i64::from_str_radix(digits, radix).ok()
}
