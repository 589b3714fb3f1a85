//! The schema tables, read from the specification's own pages.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident: $root:literal in $page:literal,)*) => {$(
        $(#[$doc])*
        pub static $name: LazyLock<Table> = LazyLock::new(|| {
            let page = include_str!(concat!("../../../../spec/book/generated/", $page));
            Table::parse($root, page)
        });
    )*};
}

tables! {
    /// An RSAV save.
    RSAV: "rsav" in "rsav-schema.md",
    /// A slot's manifest.
    MANIFEST: "manifest" in "schema-manifest.md",
    /// A slot's names of globals.
    NAMES: "names" in "schema-names.md",
    /// A map's NPCs.
    NPCS: "npcs" in "schema-npcs.md",
    /// A slot's running scripts.
    INTERPRETER: "scrinterpret" in "schema-scrinterpret.md",
    /// A slot's script objects.
    OBJECTS: "scriptobjs" in "schema-scriptobjs.md",
    /// A map's zones.
    ZONES: "zonemap" in "schema-zonemap.md",
}

/// The first slice, and every other.
const SLICE: &str = "slices/sprite_layer";
const CHILD_SLICE: &str = "slices/sprite_layer/children/";

/// The nodes under which the last of two children with one name counts.
const WALKED: [&str; 16] = [
    "",
    "state",
    "state/caterpillar/hero",
    "state/camera",
    "state/playtime",
    "script",
    "script/strings/string",
    "script/gameover_script",
    "script/loadgame_script",
    "script/suspend",
    "party/slot",
    "party/slot/in_battle",
    "party/slot/walkabout",
    "party/slot/portrait",
    "vehicle",
    "vehicle/state",
];

/// The nodes of which the first counts all the same.
const LOOKED_UP: [&str; 4] = [
    "ver",
    "state/current_map",
    "script/globals",
    "party/slot/id",
];

/// The column "Type".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the specification defines them")]
pub enum Kind {
    Container,
    Flag,
    Int,
    Key,
    Float,
    Text,
    Blob,
    Bits,
    Any,
}

/// The column "Presence".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the specification defines them")]
pub enum Presence {
    Essential,
    Always,
    Defaulted,
    Optional,
    Obsolete,
    Unwanted,
}

/// One row of a table.
#[derive(Debug)]
pub struct Row {
    /// From below the root, without keys. The root's is empty.
    pub path: &'static str,
    /// The last part of the path.
    pub name: &'static str,
    /// The value that it holds.
    pub kind: Kind,
    /// Whether it repeats without a key.
    pub is_list: bool,
    /// Whether the engine makes no use of its value.
    pub is_unused: bool,
    /// The integers that are no error.
    pub range: RangeInclusive<i64>,
    /// The integers that are no warning either.
    pub usual: RangeInclusive<i64>,
    /// When it is there.
    pub presence: Presence,
    /// The first version that must have it.
    pub since: i64,
    /// The types of slice that have it; empty for all.
    pub slice_types: Vec<&'static str>,
    /// The lump of a slot that holds it; empty outside the RSAV table.
    pub lump: &'static str,
    /// Whether its descendants are spread over several lumps.
    pub is_shared: bool,
    /// Whether, of several with one name and key, the last counts and not the first.
    pub last_counts: bool,
    /// Its place in the order of writing.
    pub rank: usize,
}

impl Row {
    /// Whether a parent may have several.
    pub fn repeats(&self) -> bool {
        self.is_list || self.kind == Kind::Key
    }

    /// Whether it is a slice, which may have properties that the table lacks.
    pub fn is_slice(&self) -> bool {
        self.path == SLICE || self.path == CHILD_SLICE
    }

    fn parent_path(&self) -> &'static str {
        self.path.rsplit_once('/').map_or("", |(above, _)| above)
    }
}

/// What may be at each path of a tree.
#[derive(Debug)]
pub struct Table {
    /// The name of the root node.
    pub root_name: &'static str,
    /// The rows in the order of writing, after one for the root.
    pub rows: Vec<Row>,
    /// For each row, the ranks of its children.
    children: Vec<Vec<usize>>,
}

impl Table {
    /// The root's row.
    pub fn root(&self) -> &Row {
        &self.rows[0]
    }

    /// The rows of a node's children, in the order of writing.
    pub fn children(&self, parent: &Row) -> impl Iterator<Item = &Row> {
        let ranks = self.children[parent.rank].iter();
        ranks.map(|&rank| &self.rows[rank])
    }

    /// The row of a child with this name.
    pub fn child(&self, parent: &Row, name: &[u8]) -> Option<&Row> {
        let mut rows = self.children(parent);
        // A child slice may have any name.
        rows.find(|row| row.name.as_bytes() == name || row.name.is_empty())
    }

    /// The row with this path.
    ///
    /// # Panics
    /// If there is none.
    pub fn row(&self, path: &str) -> &Row {
        self.rows.iter().find(|row| row.path == path).expect(path)
    }

    fn parse(root_name: &'static str, page: &'static str) -> Self {
        let root = "| `` | - |  | essential | | extra.bin, shared |";
        let lines = page.lines().filter(|line| line.starts_with("| `"));
        let lines = [root].into_iter().chain(lines).enumerate();
        let mut rows: Vec<_> = lines.map(|(rank, line)| parse_row(rank, line)).collect();
        for row in &mut rows {
            let is_walked = root_name == "rsav" && WALKED.contains(&row.parent_path());
            row.last_counts = row.kind == Kind::Key || is_walked && !LOOKED_UP.contains(&row.path);
        }

        let ranks: HashMap<_, _> = rows.iter().map(|row| (row.path, row.rank)).collect();
        let mut children = vec![Vec::new(); rows.len()];
        for row in &rows[1..] {
            children[ranks[row.parent_path()]].push(row.rank);
        }
        if let Some(&child_slice) = ranks.get(CHILD_SLICE) {
            children[child_slice] = children[ranks[SLICE]].clone();
        }
        Self {
            root_name,
            rows,
            children,
        }
    }
}

fn parse_row(rank: usize, line: &'static str) -> Row {
    let cells: Vec<_> = line.split('|').map(str::trim).collect();
    let [_, path, kind, ranges, presence, _meaning, lump, ..] = cells[..] else {
        panic!("too few columns in {line}");
    };
    let path = path.trim_matches('`');
    let (range, usual) = ranges.split_once('(').unwrap_or((ranges, ranges));
    let since = presence.split_once("from v");
    let slice_types = presence.split_once(", in ");
    Row {
        path,
        name: path.rsplit_once('/').map_or(path, |(_, name)| name),
        kind: parse_kind(first_word(kind)),
        is_list: kind.contains("list"),
        is_unused: kind.contains("unused"),
        range: parse_range(range),
        usual: parse_range(usual.trim_end_matches(')')),
        presence: parse_presence(first_word(presence)),
        since: since.map_or(0, |(_, version)| version.parse().expect(line)),
        slice_types: slice_types.map_or(Vec::new(), |(_, all)| all.split(" and ").collect()),
        lump: first_word(lump),
        is_shared: lump.contains("shared"),
        last_counts: false,
        rank,
    }
}

fn first_word(cell: &str) -> &str {
    cell.split([' ', ',']).next().unwrap_or_default()
}

fn parse_kind(word: &str) -> Kind {
    match word {
        "-" => Kind::Container,
        "flag" => Kind::Flag,
        "int" => Kind::Int,
        "key" => Kind::Key,
        "float" => Kind::Float,
        "text" => Kind::Text,
        "blob" => Kind::Blob,
        "bits" => Kind::Bits,
        "any" => Kind::Any,
        _ => panic!("unknown type `{word}`"),
    }
}

fn parse_presence(word: &str) -> Presence {
    match word {
        "essential" => Presence::Essential,
        "always" => Presence::Always,
        "defaulted" => Presence::Defaulted,
        "optional" => Presence::Optional,
        "obsolete" => Presence::Obsolete,
        "unwanted" => Presence::Unwanted,
        _ => panic!("unknown presence `{word}`"),
    }
}

fn parse_range(cell: &str) -> RangeInclusive<i64> {
    let number = |word: &str| word.parse::<i64>().expect(cell);
    match cell.split_whitespace().collect::<Vec<_>>()[..] {
        [] => i32::MIN.into()..=i32::MAX.into(),
        ["up", "to", highest] => i32::MIN.into()..=number(highest),
        [lowest, "up"] => number(lowest)..=i32::MAX.into(),
        [lowest, "to", highest] => number(lowest)..=number(highest),
        _ => panic!("unknown range `{cell}`"),
    }
}
