//! `diff`, against a plain comparison of two models.

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::Contents;
use savecheck_ops::{Error, Screen, Style, diff};
use serde_json::Value as Json;

use super::edits::assert_lines;
use super::model::{Model, compare};
use super::names;
use super::samples::Sample;
use crate::expect::same_items;
use crate::generate::edges::{self, one_in};
use crate::generate::{any_value, disturb, grow, pick_route, tag_entry, usual_value};
use crate::oracles::promises::{assert_inert, unstyled};
use crate::reference::table::RSAV;
use crate::reference::tools::changes::Change;
use crate::reference::tools::shown::Length;
use crate::reference::tools::topics::{is_under, rank};
use crate::reference::{Node, Value, tag};

/// Paths that any state can have, to narrow a comparison to.
const NARROWINGS: [&[&str]; 4] = [
    &["party/slot[0]", "tags"],
    &["party/slot/stats/stat[0]", "state"],
    &["script/globals", "inventory/slots/slot/item"],
    &["slices", "onetime/data"],
];

/// Two saves, of which the second is mostly the first with a few changes.
#[derive(Debug)]
pub struct Pair {
    old: Sample,
    new: Sample,
}

impl Arbitrary<'_> for Pair {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let mut old: Sample = u.arbitrary()?;
        if one_in(u, 10)? {
            let new = u.arbitrary()?;
            return Ok(Self { old, new });
        }
        let mut new = old.clone();
        match &mut new.model {
            Model::Tag(save) => _ = edges::list(u, 2, |u| change_tag(u, save))?,
            Model::Reload(root) => _ = edges::list(u, 2, |u| change_tree(u, root))?,
            Model::Rsav(root) | Model::Slot(root, _) => {
                let original = root.clone();
                edges::list(u, 4, |u| change_state(u, root))?;
                if let Model::Slot(root, _) = new.model {
                    old = Sample::with_state(u, original)?;
                    new = Sample::with_state(u, root)?;
                }
            }
        }
        if u.arbitrary()? {
            std::mem::swap(&mut old, &mut new);
        }
        Ok(Self { old, new })
    }
}

fn change_tag(u: &mut Unstructured<'_>, save: &mut tag::Save) -> Result<()> {
    let entries = &mut save.entries;
    let other = tag_entry(u)?;
    if entries.is_empty() {
        entries.push(other);
        return Ok(());
    }
    let at = u.choose_index(entries.len())?;
    match u.int_in_range(0..=6)? {
        0 => entries[at].integer = other.integer,
        1 => entries[at].string = other.string,
        2 => entries[at].string.clear(),
        3 => _ = entries.remove(at),
        4 => entries.insert(at, other),
        5 => entries.reverse(),
        _ => {
            let key = entries[at].key.clone();
            entries.push(tag::Entry { key, ..other });
        }
    }
    Ok(())
}

fn change_tree(u: &mut Unstructured<'_>, root: &mut Node) -> Result<()> {
    let mut route = pick_route(u, root)?;
    if u.arbitrary()? {
        route.pop();
    }
    let node = root.descend_mut(&route);
    match u.int_in_range(0..=5)? {
        0 | 1 => node.value = any_value(u)?,
        2 => node.children.reverse(),
        3 => node.children.clear(),
        4 => node.children.extend(node.children.first().cloned()),
        _ => _ = node.add(edges::text(u, 255)?, any_value(u)?),
    }
    Ok(())
}

fn change_state(u: &mut Unstructured<'_>, root: &mut Node) -> Result<()> {
    match u.int_in_range(0..=5)? {
        0 | 1 => grow(u, root, &RSAV, usual_value),
        2 => disturb(u, root, &RSAV),
        3 => change_tree(u, root),
        4 => renumber_things(u, root),
        _ => change_bits(u, root),
    }
}

/// Gives every integer below a node a small value, which is likely to have a name.
fn renumber_things(u: &mut Unstructured<'_>, root: &mut Node) -> Result<()> {
    fn renumber(node: &mut Node, number: i64) {
        if node.children.is_empty() && matches!(node.value, Value::Int(_)) {
            node.value = number.into();
        }
        for child in &mut node.children {
            renumber(child, number);
        }
    }
    let mut route = pick_route(u, root)?;
    route.truncate(2);
    renumber(root.descend_mut(&route), u.int_in_range(0..=5)?);
    Ok(())
}

/// Flips a bit, in a set that may grow to about the longest that is shown bit by bit.
fn change_bits(u: &mut Unstructured<'_>, root: &mut Node) -> Result<()> {
    let path = *u.choose(&["tags/data", "onetime/data"])?;
    if let Some(Value::Bytes(bytes)) = root.first_mut(path).map(|node| &mut node.value) {
        let bit = match u.int_in_range(0..=7)? {
            7 => 8 * u.int_in_range(2046..=2049)?,
            _ => edges::int(u, 0..=16_000)? as usize,
        };
        bytes.resize(bytes.len().max(bit / 8 + 1), 0);
        bytes[bit / 8] ^= 1 << (bit % 8);
    }
    Ok(())
}

/// `diff` lists exactly the values that differ, as text and as JSON, whole and narrowed.
pub fn lists_the_differences(pair: &Pair) {
    let old = pair.old.contents();
    let new = pair.new.contents();
    let is_tag = |sample: &Sample| matches!(sample.model, Model::Tag(_));
    if is_tag(&pair.old) != is_tag(&pair.new) {
        let found = diff::changes(&old, &new, None);
        return assert!(matches!(found, Err(Error::Incomparable(..))), "{found:?}");
    }
    let found = diff::changes(&old, &new, Some(0));
    assert!(matches!(found, Err(Error::HasNoSlots(_))), "{found:?}");

    let changes = compare(&pair.old.model.sections(), &pair.new.model.sections()).changes;
    let has_state = pair.old.model.table().or(pair.new.model.table()).is_some();
    let saves = Saves {
        old: &old,
        new: &new,
        has_state,
    };
    let text_len = saves.assert_listed(&[], changes.iter().collect());
    if !old.format.is_folder() && !new.format.is_folder() {
        assert_linear(&old, &new, text_len);
    }

    // Which long paths are cut depends on how many others are listed.
    if has_state && changes.iter().all(|change| !change.path.contains('…')) {
        let only = NARROWINGS[changes.len() % NARROWINGS.len()];
        let is_wanted = |change: &&Change| only.iter().any(|start| is_under(&change.path, start));
        saves.assert_listed(only, changes.iter().filter(is_wanted).collect());
    }
    let refusal = saves.try_write(Style::Json, &["no such path"], Screen::default());
    let is_refused = match refusal {
        Err(Error::UnknownPath { .. }) => has_state,
        Err(Error::InNeither { .. }) => !has_state,
        _ => false,
    };
    assert!(is_refused, "a path that neither save has");
}

struct Saves<'a> {
    old: &'a Contents,
    new: &'a Contents,
    /// Whether either holds the state of a game, whose changes have topics.
    has_state: bool,
}

impl Saves<'_> {
    /// Every form of listing has exactly these changes. Returns the length of their text.
    fn assert_listed(&self, only: &[&str], mut changes: Vec<&Change>) -> usize {
        let write = |style, screen| self.try_write(style, only, screen).unwrap();
        let output = write(Style::Json, Screen::default());
        let parse = |line| serde_json::from_str::<Json>(line).unwrap();
        let expected = changes.iter().map(|change| change.json(names::in_game));
        let found = assert_inert(&output).lines().map(parse);
        same_items("the JSON", expected, found);

        if self.has_state {
            changes.sort_by_key(|change| rank(&change.path));
        }
        let line = |change: &&Change| change.line(names::in_game, Length::Whole);
        let lines: Vec<_> = changes.iter().map(line).collect();
        assert_lines("the text", &lines, &write(Style::Human, Screen::default()));

        let in_colour = Screen {
            has_colour: true,
            columns: None,
        };
        let styled = String::from_utf8(write(Style::Human, in_colour)).unwrap();
        assert_lines("the styled text", &lines, unstyled(&styled).as_bytes());
        lines.iter().map(String::len).sum()
    }

    fn try_write(&self, style: Style, only: &[&str], screen: Screen) -> Result<Vec<u8>, Error> {
        let only: Vec<_> = only.iter().map(|&path| path.to_owned()).collect();
        let options = diff::Options {
            style,
            names: &names::GAME,
            legacy_slot: None,
            only: &only,
            screen,
        };
        let mut output = Vec::new();
        let count = diff::write(self.old, self.new, options, &mut output)?;
        let lines = output.iter().filter(|&&byte| byte == b'\n');
        assert_eq!(count, lines.count(), "the count of changes");
        Ok(output)
    }
}

/// Work is counted as the memory that is asked for, which rebuilding an index would multiply. The
/// output has no room, and that must not go unsaid.
fn assert_linear(old: &Contents, new: &Contents, output_len: usize) {
    const FIXED: usize = 1 << 18;
    const PER_BYTE: usize = 40;
    let options = diff::Options {
        style: Style::Human,
        names: &names::GAME,
        legacy_slot: None,
        only: &[],
        screen: Screen::default(),
    };
    let work = allocation_counter::measure(|| {
        let written = diff::write(old, new, options, &mut &mut [0; 0][..]);
        assert_eq!(written.is_err(), output_len > 0, "{written:?}");
    });
    let size = old.bytes(None).len() + new.bytes(None).len() + output_len;
    assert!(
        work.bytes_total as usize <= FIXED + PER_BYTE * size,
        "{} bytes were allocated for {size} of input and output",
        work.bytes_total
    );
}
