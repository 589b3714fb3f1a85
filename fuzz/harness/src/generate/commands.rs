//! `set` and `unset` commands for a save. Most make sense, and the rest are just off.

use arbitrary::{Result, Unstructured};

use super::edges::{self, I64, one_in};
use super::tag_integer;
use crate::reference::paths::escape;
use crate::reference::table::{Kind, Row, Table};
use crate::reference::tools::shown::hex;
use crate::reference::tools::{Command, Edit};
use crate::reference::{Node, Value, tag};

/// Texts that one type of value takes and another refuses, or that all refuse.
#[rustfmt::skip]
const ODD_TEXTS: [&str; 28] = [
    "", "true", "false", "TRUE", "On", "off", "1", "0", "2", "+7", "-0", "007", " 1", "1.0", "1e3",
    ".5", "inf", "NaN", "0aFf", "abc", "9223372036854775808", "\\x", "\\x+1", "\\xAb\\", "\\x00",
    "\u{ff}", "\u{100}", "\u{1b}[2J",
];

/// Endings that make a path malformed, or give it a key or a copy that it may not have.
#[rustfmt::skip]
const ODD_ENDINGS: [&str; 14] = [
    "#1", "#2", "#3", "#0", "#", "[0]", "[", "[x]", "[1]x", "#1[0]", "/", "//", "\\x", "\u{1b}[",
];

/// The rows whose edits do more than set a value.
const SPECIAL_ROWS: [&str; 12] = [
    "state/playtime/days",
    "party/slot/lev",
    "party/slot/id",
    "party/slot/id",
    "party/slot/stats/stat/max",
    "party/slot/stats/stat/base",
    "party/slot/spell_lists/list/spells/spell/attack",
    "tags/data",
    "onetime/data",
    "script/globals/global/int",
    "script/gameover_script",
    "achievements/achievement/value",
];

fn command(
    u: &mut Unstructured<'_>,
    mut edit: impl FnMut(&mut Unstructured<'_>, bool) -> Result<Edit>,
    string_odds: u8,
) -> Result<Command> {
    let is_string = one_in(u, string_odds)?;
    let mut edits = vec![edit(u, is_string)?];
    while edits.len() < 4 && one_in(u, 3)? {
        edits.push(edit(u, is_string)?);
    }
    Ok(Command { edits, is_string })
}

/// Bytes as a user types them: with the escapes that are needed, with more, or with none.
fn typed_text(u: &mut Unstructured<'_>, bytes: &[u8]) -> Result<String> {
    Ok(match u.int_in_range(0..=7)? {
        6 => bytes.iter().map(|byte| format!("\\x{byte:02X}")).collect(),
        7 => bytes.iter().copied().map(char::from).collect(),
        _ => escape(bytes, b""),
    })
}

/// A word with up to four slips in it.
fn mistyped(u: &mut Unstructured<'_>, word: &[u8]) -> Result<Vec<u8>> {
    let mut word = word.to_vec();
    for _ in 0..*u.choose(&[1, 1, 1, 2, 3, 4])? {
        let at = u.int_in_range(0..=word.len())?;
        match u.int_in_range(0..=4)? {
            1 if at < word.len() => _ = word.remove(at),
            2 if at < word.len() => word[at] = b'q',
            3 if at + 1 < word.len() => word.swap(at, at + 1),
            4 if at < word.len() => word[at].make_ascii_uppercase(),
            _ => word.insert(at, b'z'),
        }
    }
    Ok(word)
}

/// A command for a TAG save.
pub fn for_tag(u: &mut Unstructured<'_>, save: &tag::Save) -> Result<Command> {
    let mut keys: Vec<_> = save.entries.iter().map(|one| one.key.clone()).collect();
    if one_in(u, 6)?
        && let Some(command) = without_quotes(&keys)
    {
        return Ok(command);
    }
    let edit = |u: &mut Unstructured<'_>, is_string| {
        let key = match u.int_in_range(0..=5)? {
            0..=2 if !keys.is_empty() => u.choose(&keys)?.clone(),
            3 | 4 if !keys.is_empty() => {
                let key = u.choose(&keys)?;
                mistyped(u, key)?
            }
            _ => edges::bytes(u, 130)?,
        };
        let path = typed_text(u, &key)?;
        keys.push(key);
        let text = match u.int_in_range(0..=9)? {
            7 | 8 => None,
            9 => Some(u.choose(&ODD_TEXTS)?.to_string()),
            _ if is_string => Some(text_of_kind(u, Kind::Text, None)?),
            _ => Some(tag_integer(u)?),
        };
        Ok(Edit { path, text })
    };
    command(u, edit, 3)
}

/// What a shell makes of a key of three words that is typed without quotes, and its value.
fn without_quotes(keys: &[Vec<u8>]) -> Option<Command> {
    keys.iter().find_map(|key| {
        let key = escape(key, b"");
        let [first, second, third] = key.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let edit = |(path, text): (&str, &str)| Edit {
            path: path.to_owned(),
            text: Some(text.to_owned()),
        };
        Some(Command {
            edits: [(first, second), (third, "1")].map(edit).into(),
            is_string: false,
        })
    })
}

/// A command for a tree, with RSAV's table or none.
pub fn for_tree(u: &mut Unstructured<'_>, root: &Node, table: Option<&Table>) -> Result<Command> {
    let mut previous: Option<Walk<'_>> = None;
    let edit = |u: &mut Unstructured<'_>, is_string| {
        let mut walk = Walk::new(root, table);
        match (u.int_in_range(0..=7)?, table, previous.take()) {
            // Edits of neighbours act on each other.
            (0..=3, _, Some(previous)) => walk = previous.sibling(u)?,
            (0 | 4, Some(table), _) => {
                let row = u.choose(&table.rows[1..])?;
                walk.go_to_row(u, row)?;
            }
            (1 | 5, Some(table), _) => {
                let row = table.row(u.choose(&SPECIAL_ROWS)?);
                walk.go_to_row(u, row)?;
            }
            _ => walk.wander(u)?,
        }
        let edit = walk.edit(u, is_string)?;
        previous = Some(walk);
        Ok(edit)
    };
    command(u, edit, 12)
}

/// A path that is being made, with the node and the row that each step leads to.
struct Walk<'a> {
    table: Option<&'a Table>,
    /// The first stands for the root.
    stops: Vec<Stop<'a>>,
}

struct Stop<'a> {
    step: String,
    node: Option<&'a Node>,
    row: Option<&'a Row>,
}

impl<'a> Walk<'a> {
    fn new(root: &'a Node, table: Option<&'a Table>) -> Self {
        let root = Stop {
            step: String::new(),
            node: Some(root),
            row: table.map(Table::root),
        };
        let stops = vec![root];
        Self { table, stops }
    }

    fn here(&self) -> &Stop<'a> {
        self.stops.last().unwrap()
    }

    fn children(&self) -> &'a [Node] {
        self.here().node.map_or(&[], |node| &node.children)
    }

    /// Steps to a child with this name, which is mostly one that is there.
    fn step(&mut self, u: &mut Unstructured<'_>, name: &[u8]) -> Result<()> {
        let above = self.here().row;
        let row = self.table.and_then(|table| table.child(above?, name));
        let named = self.children().iter().filter(|child| child.name == name);
        let mut copies: Vec<_> = named.collect();
        let mut step = escape(name, b"/[#");
        if let Some(row) = row.filter(|row| row.kind == Kind::Key) {
            let key = if copies.is_empty() || one_in(u, 3)? {
                Some(edges::int(u, -1..=row.range.end() + 1)?)
            } else {
                u.choose(&copies)?.value.as_int()
            };
            copies.retain(|copy| copy.value.as_int() == key);
            step += &key.map_or("#1".into(), |key| format!("[{key}]"));
        }
        let mut place = 0;
        let is_list = row.is_some_and(|row| row.is_list);
        if name.is_empty() || (is_list || copies.len() > 1) && u.arbitrary()? {
            place = u.int_in_range(0..=copies.len())?;
            step += &format!("#{}", place + 1);
        }
        let node = copies.get(place).copied();
        self.stops.push(Stop { step, node, row });
        Ok(())
    }

    fn go_to_row(&mut self, u: &mut Unstructured<'_>, row: &Row) -> Result<()> {
        let mut names = row.path.split('/');
        names.try_for_each(|name| self.step(u, name.as_bytes()))
    }

    /// Goes down to a node that is there, and now and then on to one that is not.
    fn wander(&mut self, u: &mut Unstructured<'_>) -> Result<()> {
        while !self.children().is_empty() {
            let child = u.choose(self.children())?;
            self.step(u, &child.name)?;
            if one_in(u, 5)? {
                break;
            }
        }
        if one_in(u, 6)? {
            let name = edges::text(u, 255)?;
            self.step(u, &name)?;
        }
        Ok(())
    }

    /// The same path, or one to another child of its parent.
    fn sibling(mut self, u: &mut Unstructured<'_>) -> Result<Self> {
        if self.stops.len() > 1 && !one_in(u, 4)? {
            self.stops.pop();
            let rows = self.table.zip(self.here().row);
            let rows = rows
                .into_iter()
                .flat_map(|(table, row)| table.children(row));
            let mut names: Vec<_> = rows.map(|row| row.name.as_bytes()).collect();
            names.push(b"b");
            // A hero's id acts on all of its siblings.
            let wants_id = names.contains(&&b"id"[..]) && u.arbitrary()?;
            let name = if wants_id { b"id" } else { *u.choose(&names)? };
            self.step(u, name)?;
        }
        Ok(self)
    }

    fn edit(&self, u: &mut Unstructured<'_>, is_string: bool) -> Result<Edit> {
        let Stop { node, row, .. } = *self.here();
        let mut kind = match (row, node.map(|node| &node.value)) {
            (Some(row), _) if row.kind != Kind::Any => row.kind,
            _ if is_string => Kind::Text,
            (_, Some(Value::Int(_))) => Kind::Int,
            (_, Some(Value::Float(_))) => Kind::Float,
            _ => *u.choose(&[Kind::Int, Kind::Text, Kind::Flag])?,
        };
        let mut steps: Vec<_> = self.stops[1..].iter().map(|one| one.step.clone()).collect();
        if let Some(last) = steps.last_mut() {
            match u.int_in_range(0..=19)? {
                18 => {
                    *last = escape(
                        &mistyped(u, row.map_or("a", |row| row.name).as_bytes())?,
                        b"",
                    )
                }
                19 => last.push_str(u.choose(&ODD_ENDINGS)?),
                0..=14 if kind == Kind::Bits => {
                    last.push_str(&format!("[{}]", self.bit(u)?));
                    kind = Kind::Flag;
                }
                _ => {}
            }
        }
        let is_holder = matches!(kind, Kind::Container | Kind::Key);
        let text = match u.int_in_range(0..=11)? {
            0..=4 if is_holder => None,
            9 | 10 => None,
            11 => Some(u.choose(&ODD_TEXTS)?.to_string()),
            _ => Some(text_of_kind(u, kind, row)?),
        };
        let path = steps.join("/");
        Ok(Edit { path, text })
    }

    /// The number of a bit, which may be just out of its set.
    fn bit(&self, u: &mut Unstructured<'_>) -> Result<i64> {
        let section = self.stops[self.stops.len() - 2].node;
        let count = section.and_then(|section| section.first("count")?.value.as_int());
        edges::int(u, -1..=count.unwrap_or(0).clamp(0, 16_001))
    }
}

fn text_of_kind(u: &mut Unstructured<'_>, kind: Kind, row: Option<&Row>) -> Result<String> {
    Ok(match kind {
        Kind::Int => {
            let range = match row.filter(|row| row.kind == Kind::Int) {
                Some(row) => row.range.start() - 1..=row.range.end() + 1,
                None => I64,
            };
            edges::int(u, range)?.to_string()
        }
        Kind::Float if one_in(u, 3)? => format!("{:e}", edges::float(u)?),
        Kind::Float => format!("{:?}", edges::float(u)?),
        Kind::Blob | Kind::Bits => hex(&edges::bytes(u, 130)?),
        Kind::Text | Kind::Any => {
            let text = edges::string(u)?;
            typed_text(u, &text)?
        }
        Kind::Flag | Kind::Container | Kind::Key => u
            .choose(&["true", "false", "1", "0", "on", "OFF"])?
            .to_string(),
    })
}
