//! Paths such as `party/slot[3]/name`, which say where a value is in a save.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::error::Error;
use crate::text;

/// The characters that give a path its structure. In a name they are escaped.
const PUNCTUATION: &[u8] = b"/[#";

/// A parsed path. The empty path is that of the root.
///
/// ```
/// use savecheck_codec::Path;
/// let path: Path = "party/slot[3]/name".parse()?;
/// assert_eq!(path.steps[1].key, Some(3));
/// assert_eq!(path.to_string(), "party/slot[3]/name");
/// # Ok::<(), savecheck_codec::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Path {
    /// The steps, from the root down.
    pub steps: Vec<Step>,
}

/// One step of a path: `name` or `name[key]`, and either with `#n` for the nth of its kind.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// The node's or the field's name.
    pub name: Vec<u8>,
    /// The key of a keyed node, the index of an element, or the number of a bit.
    pub key: Option<i64>,
    /// Which of several siblings with this name and key, from 1. Without it, the step means the
    /// one that the engine uses.
    pub nth: Option<usize>,
}

impl FromStr for Path {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let steps = text.split_terminator('/').map(Step::parse);
        Ok(Self {
            steps: steps.collect::<Result<_, _>>()?,
        })
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, step) in self.steps.iter().enumerate() {
            if index > 0 {
                f.write_str("/")?;
            }
            f.write_str(&spell_step(&step.name, step.key, step.nth))?;
        }
        Ok(())
    }
}

impl Step {
    pub(crate) fn parse(step: &str) -> Result<Self, Error> {
        let malformed = || {
            Error::BadPath(format!(
                "expected `name`, `name[key]` or `name#n`, found `{}`",
                text::printable(step)
            ))
        };
        let mut rest = step;
        let mut nth = None;
        if let Some((before, number)) = split_at_first(rest, b'#') {
            let number = number.parse().ok().filter(|&number| number > 0);
            nth = Some(number.ok_or_else(malformed)?);
            rest = before;
        }
        let mut key = None;
        if let Some((before, bracketed)) = split_at_first(rest, b'[') {
            let number = bracketed.strip_suffix(']').and_then(|key| key.parse().ok());
            key = Some(number.ok_or_else(malformed)?);
            rest = before;
        }
        let name = text::unescape(rest)?;
        Ok(Self { name, key, nth })
    }
}

/// As `split_once`, which is slow to start on text as short as a step.
fn split_at_first(text: &str, mark: u8) -> Option<(&str, &str)> {
    let at = text.bytes().position(|byte| byte == mark)?;
    Some((&text[..at], &text[at + 1..]))
}

/// A name as a step spells it.
pub(crate) fn spell_name(name: &[u8]) -> impl Display {
    text::escape_also(name, PUNCTUATION)
}

/// Appends what follows a step's name. A nameless step always has its `#n`, or it would vanish.
#[inline(always)]
pub(crate) fn push_suffix(
    path: &mut String,
    is_nameless: bool,
    key: Option<i64>,
    nth: Option<usize>,
) {
    if let Some(key) = key {
        path.push('[');
        path.push_str(itoa::Buffer::new().format(key));
        path.push(']');
    }
    if let Some(nth) = nth.or(is_nameless.then_some(1)) {
        path.push('#');
        path.push_str(itoa::Buffer::new().format(nth));
    }
}

/// The text of one step.
pub(crate) fn spell_step(name: &[u8], key: Option<i64>, nth: Option<usize>) -> String {
    let mut step = spell_name(name).to_string();
    push_suffix(&mut step, name.is_empty(), key, nth);
    step
}
