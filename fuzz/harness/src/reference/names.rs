//! Which names the nodes of an RSAV save can have, given how the engine writes one: siblings in the
//! order of the table, with every node that is always written and none that its version has dropped.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::node::{Node, Value};
use super::table::{Kind, Presence, RSAV, Row};

/// The last version that writes each obsolete node, by its path.
static LAST_VERSIONS: LazyLock<HashMap<&str, i64>> = LazyLock::new(|| {
    let page = include_str!("../../../../spec/book/generated/rsav-schema.md");
    let parse = |line: &'static str| {
        let (_, after) = line.split_once("| obsolete after v")?;
        let version = after.split(' ').next()?.parse().ok()?;
        Some((line.split('`').nth(1)?, version))
    };
    page.lines().filter_map(parse).collect()
});

fn is_dropped(row: &Row, version: i64) -> bool {
    row.presence == Presence::Obsolete && LAST_VERSIONS[row.path] < version
}

fn is_always_written(row: &Row, version: i64) -> bool {
    use Presence::{Always, Defaulted, Essential};
    matches!(row.presence, Essential | Always | Defaulted) && row.since <= version
}

/// Nodes that a save need not have, and the last version whose every engine wrote them.
const CUSTOMARY: [(&str, i64); 10] = [
    ("game_client", 7),
    ("game_client/branch_name", 7),
    ("state/status_char", 5),
    ("state/status_char/poison", 5),
    ("state/status_char/stun", 5),
    ("state/status_char/mute", 5),
    ("state/damage_cap", 4),
    ("party/slot/wep", 3),
    ("party/slot/battle_menus", 2),
    ("party/slot/elements", 0),
];

/// Nodes that no engine wrote before some version.
const ADDED: [(&str, i64); 7] = [
    ("slices", 3),
    ("party/slot/stats/stat/base", 3),
    ("party/slot/exp_mult", 3),
    ("party/slot/auto_battle", 6),
    ("party/slot/elements/element", 1),
    ("shops/shop/slots/slot/orig_type", 3),
    ("achievements", 6),
];

/// Other names of `exp_mult` and `rewarded`. If one is lost, it comes back as the usual one.
const ALIASES: [&str; 2] = [
    "party/slot/def_expcurve",
    "achievements/achievement/rewarded_date",
];

fn is_customary(row: &Row, version: i64) -> bool {
    CUSTOMARY
        .iter()
        .any(|&(path, last)| path == row.path && version <= last)
}

fn is_never_written(row: &Row, version: i64) -> bool {
    let is_too_new = ADDED
        .iter()
        .any(|&(path, first)| path == row.path && version < first);
    is_too_new || is_dropped(row, version) || ALIASES.contains(&row.path)
}

fn version_of(root: &Node) -> Option<i64> {
    root.children.first()?.value.as_int()
}

/// Adds, removes and moves nodes of a sound saved game, so that the engine could have written it.
pub fn put_as_the_engine_writes(root: &mut Node) {
    fn put(node: &mut Node, row: &Row, version: i64) {
        if row.is_slice() {
            return;
        }
        let row_of = |child: &Node| RSAV.child(row, &child.name).expect("an unknown node");
        node.children
            .retain(|child| !is_never_written(row_of(child), version));
        for wanted in RSAV.children(row) {
            let is_written = is_always_written(wanted, version) || is_customary(wanted, version);
            if is_written && node.first(wanted.name).is_none() {
                node.add(wanted.name, least_value(wanted));
            }
        }
        if !node.children.iter().any(|child| row_of(child).is_list) {
            // Keys rise, except that exported globals are added in any order.
            let key = |child: &Node| child.value.as_int().filter(|_| !child.is("global"));
            node.children
                .sort_by_key(|child| (row_of(child).rank, key(child)));
        }
        for child in &mut node.children {
            put(child, row_of(child), version);
        }
    }
    let version = root.ensure("ver").value.as_int().unwrap_or(0);
    put(root, RSAV.root(), version);
}

fn least_value(row: &Row) -> Value {
    match row.kind {
        Kind::Int | Kind::Key => 0.clamp(*row.usual.start(), *row.usual.end()).into(),
        Kind::Float => 1.0.into(),
        Kind::Text | Kind::Blob | Kind::Bits => "".into(),
        Kind::Container | Kind::Flag | Kind::Any => Value::Null,
    }
}

/// How many ways there are to give the lost names back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answers {
    /// Exactly one.
    One,
    /// Two or more.
    Several,
    /// None that fits, or too many steps to tell.
    Unknown,
}

/// Tries every name for each of the `lost` ones. The tree's own names serve only to tell which nodes
/// share one.
pub fn answers(root: &Node, kept: &[Vec<u8>], lost: &[Vec<u8>]) -> Answers {
    const MOST_WALKS: usize = 400;
    let mut waiting = vec![Guess::new()];
    let mut found = 0;
    for _ in 0..MOST_WALKS {
        let Some(guess) = waiting.pop() else {
            return if found == 1 {
                Answers::One
            } else {
                Answers::Unknown
            };
        };
        let walk = Walk {
            version: version_of(root),
            lost,
            guess: &guess,
        };
        match walk.children(root, Some(RSAV.root())) {
            Ok(()) if found == 1 => return Answers::Several,
            Ok(()) => found += 1,
            Err(Stop::Misfit) => {}
            Err(Stop::AnyName) => return Answers::Several,
            Err(Stop::Lost { name, parent }) => {
                for row in RSAV.children(parent) {
                    let new = row.name.as_bytes();
                    let mut taken = kept
                        .iter()
                        .map(Vec::as_slice)
                        .chain(guess.values().copied());
                    let is_free = !new.is_empty() && !taken.any(|other| other == new);
                    if is_free && !is_dropped(row, walk.version.unwrap_or(0)) {
                        waiting.push_mut(guess.clone()).insert(name, new);
                    }
                }
            }
        }
    }
    Answers::Unknown
}

/// For some of the lost names, the name that is tried in its place.
type Guess<'a> = HashMap<&'a [u8], &'static [u8]>;

/// Why a walk through the tree ends early.
enum Stop<'a> {
    /// The engine would not have written this.
    Misfit,
    /// The guess has nothing for this name.
    Lost {
        name: &'a [u8],
        parent: &'static Row,
    },
    /// A property of a slice has lost its name, and can have any.
    AnyName,
}

struct Walk<'a> {
    /// `None` in a save of only globals.
    version: Option<i64>,
    lost: &'a [Vec<u8>],
    guess: &'a Guess<'a>,
}

impl Walk<'_> {
    fn children<'n>(&self, node: &'n Node, row: Option<&'static Row>) -> Result<(), Stop<'n>> {
        let closed = row.filter(|row| !row.is_slice());
        let mut last = None;
        for child in &node.children {
            let mut name = &child.name[..];
            if self.lost.contains(&child.name) {
                let lost = closed.map_or(Stop::AnyName, |parent| Stop::Lost { name, parent });
                name = self.guess.get(name).ok_or(lost)?;
            }
            let child_row = row.and_then(|row| RSAV.child(row, name));
            if let Some(parent) = closed {
                let fits =
                    |row: &&Row| self.fits(child, row, last) && !self.skips(parent, last, row.rank);
                last = Some(child_row.filter(fits).ok_or(Stop::Misfit)?);
            }
            // Nothing inside a slice tells a name.
            self.children(child, closed.and(child_row))?;
        }
        match closed {
            Some(parent) if self.skips(parent, last, usize::MAX) => Err(Stop::Misfit),
            _ => Ok(()),
        }
    }

    fn fits(&self, node: &Node, row: &Row, last: Option<&Row>) -> bool {
        let has_its_type = match node.value {
            Value::Null => matches!(row.kind, Kind::Container | Kind::Flag),
            Value::Int(int) => {
                matches!(row.kind, Kind::Int | Kind::Key) && row.range.contains(&int)
            }
            Value::Float(_) => row.kind == Kind::Float,
            Value::Bytes(_) => matches!(row.kind, Kind::Text | Kind::Blob | Kind::Bits),
        };
        let is_in_order = match last {
            Some(last) if last.is_list && row.is_list => true,
            Some(last) if last.rank == row.rank => row.repeats(),
            Some(last) => last.rank < row.rank,
            None => true,
        };
        let is_about_globals = "script/globals/global/int".starts_with(row.path);
        (has_its_type || row.kind == Kind::Any)
            && is_in_order
            && (self.version.is_some() || is_about_globals)
    }

    /// Whether a node that is always written belongs after `last` and before the rank `next`.
    fn skips(&self, parent: &Row, last: Option<&Row>, next: usize) -> bool {
        let between = last.map_or(0, |last| last.rank + 1)..next;
        let mut skipped = RSAV
            .children(parent)
            .filter(|row| between.contains(&row.rank));
        self.version
            .is_some_and(|version| skipped.any(|row| is_always_written(row, version)))
    }
}
