//! Paths and values as a user types them.

use super::{Outcome, Refusal, require};
use crate::reference::paths::escape;

/// A slip is a letter that is added, dropped, changed or swapped with the next. A suggestion may
/// be one slip away for so many letters that were typed.
pub const LETTERS_PER_SLIP: usize = 4;

/// One step of a path: `name[key]#nth`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Step {
    pub name: Vec<u8>,
    pub key: Option<i64>,
    pub nth: Option<usize>,
}

/// The steps of a path. A final `/` adds none.
pub fn path(text: &str) -> Outcome<Vec<Step>> {
    text.split_terminator('/').map(step).collect()
}

fn step(text: &str) -> Outcome<Step> {
    let (name, suffix) = text.split_at(text.find(['[', '#']).unwrap_or(text.len()));
    let (key, nth) = match suffix.strip_prefix('[') {
        Some(inside) => {
            let (key, nth) = inside.split_once(']').ok_or(Refusal::Usage)?;
            (Some(number(key)?), nth)
        }
        None => (None, suffix),
    };
    require(nth.is_empty() || nth.starts_with('#'))?;
    let nth = nth.strip_prefix('#').map(number).transpose()?;
    require(nth != Some(0))?;
    let name = bytes(name)?;
    Ok(Step { name, key, nth })
}

/// A path as messages spell it.
pub fn spell(steps: &[Step]) -> String {
    let spell_step = |step: &Step| {
        let key = step.key.map(|key| format!("[{key}]"));
        let nth = step.nth.or(step.name.is_empty().then_some(1));
        let nth = nth.map(|nth| format!("#{nth}"));
        escape(&step.name, b"/[#") + &key.unwrap_or_default() + &nth.unwrap_or_default()
    };
    steps.iter().map(spell_step).collect::<Vec<_>>().join("/")
}

/// An integer or a float.
pub fn number<T: std::str::FromStr>(text: &str) -> Outcome<T> {
    text.parse().map_err(|_| Refusal::Usage)
}

/// The state of a flag or a bit.
pub fn switch(text: &str) -> Outcome<bool> {
    let is_among = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    let is_on = is_among(["1", "true", "on"]);
    require(is_on || is_among(["0", "false", "off"]))?;
    Ok(is_on)
}

/// Latin-1 text with `\xNN` escapes.
pub fn bytes(text: &str) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut rest = text;
    while let Some(character) = rest.chars().next() {
        if let Some(escaped) = rest.strip_prefix("\\x") {
            bytes.extend(hex(escaped.get(..2).ok_or(Refusal::Usage)?)?);
            rest = &escaped[2..];
        } else {
            bytes.push(u8::try_from(character).map_err(|_| Refusal::Usage)?);
            rest = &rest[character.len_utf8()..];
        }
    }
    Ok(bytes)
}

/// Pairs of hex digits, in either letter case.
pub fn hex(text: &str) -> Outcome<Vec<u8>> {
    let digits: Option<Vec<_>> = text.chars().map(|digit| digit.to_digit(16)).collect();
    let digits = digits.ok_or(Refusal::Usage)?;
    require(digits.len() % 2 == 0)?;
    let byte = |pair: &[u32]| (pair[0] * 16 + pair[1]) as u8;
    Ok(digits.chunks(2).map(byte).collect())
}

/// The fewest slips that turn one word into another.
pub fn slips(one: &str, other: &str) -> usize {
    let one: Vec<_> = one.chars().collect();
    let other: Vec<_> = other.chars().collect();
    // The slips between the first `a` letters of one and the first `b` of the other.
    let mut table = vec![0; (one.len() + 1) * (other.len() + 1)];
    let at = |a: usize, b: usize| a * (other.len() + 1) + b;
    for a in 0..=one.len() {
        for b in 0..=other.len() {
            let mut fewest = a + b;
            if a > 0 && b > 0 {
                let changed = table[at(a - 1, b - 1)] + usize::from(one[a - 1] != other[b - 1]);
                let added_or_dropped = table[at(a - 1, b)].min(table[at(a, b - 1)]) + 1;
                fewest = changed.min(added_or_dropped);
            }
            if a > 1 && b > 1 && one[a - 1] == other[b - 2] && one[a - 2] == other[b - 1] {
                fewest = fewest.min(table[at(a - 2, b - 2)] + 1);
            }
            table[at(a, b)] = fewest;
        }
    }
    table[at(one.len(), other.len())]
}
