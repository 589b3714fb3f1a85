//! The lump table, read from the specification's own page, and the rules for names.

use std::sync::LazyLock;

use super::maps::MapName;
use crate::reference::Value;
use crate::reference::table::{self, RSAV, Table};

/// Says what the folder is.
pub const README: &str = "README.TXT";
/// Lists the other lumps.
pub const MANIFEST: &str = "manifest.bin";
/// The game's version number.
pub const VERSION: &str = "version.bin";
/// The upgrades that have been applied.
pub const FIX_BITS: &str = "fixbits.bin";
/// The share that holds the inventory's size.
pub const GEN: &str = "gen.bin";
/// The share that holds the save's version, and unknown nodes.
pub const EXTRA: &str = "extra.bin";
/// The script objects.
pub const OBJECTS: &str = "scriptobjs.bin";
/// The running scripts.
pub const INTERPRETER: &str = "scrinterpret.bin";
/// The names of globals.
pub const NAMES: &str = "names.bin";

/// The column "Layout".
#[derive(Debug, Clone, Copy)]
#[expect(missing_docs, reason = "the specification defines them")]
pub enum Layout {
    Text,
    Binary,
    Share,
    Document(&'static Table),
}

/// One row of the lump table.
#[derive(Debug)]
pub struct Lump {
    /// The file's name, with `#` for a number.
    pub name: &'static str,
    /// Whether every slot has it.
    pub is_required: bool,
    /// How it is laid out.
    pub layout: Layout,
}

impl Lump {
    /// Whether it holds a part of the RSAV tree.
    pub fn is_share(&self) -> bool {
        matches!(self.layout, Layout::Share)
    }

    /// The table of its nodes, if it is a RELOAD document.
    pub fn table(&self) -> Option<&'static Table> {
        match self.layout {
            Layout::Share => Some(&RSAV),
            Layout::Document(table) => Some(table),
            Layout::Text | Layout::Binary => None,
        }
    }
}

/// The rows in their order.
pub static LUMPS: LazyLock<Vec<Lump>> = LazyLock::new(|| {
    let page = include_str!("../../../../../spec/book/generated/lumps.md");
    let lines = page.lines().filter(|line| line.starts_with("| `"));
    lines.map(parse_row).collect()
});

fn parse_row(line: &'static str) -> Lump {
    let cells: Vec<_> = line.split('|').map(str::trim).collect();
    let [_, name, required, layout, ..] = cells[..] else {
        panic!("too few columns in {line}");
    };
    let name = name.trim_matches('`');
    let layout = match (layout, name) {
        ("text", _) => Layout::Text,
        ("binary", _) => Layout::Binary,
        ("share", _) => Layout::Share,
        (_, MANIFEST) => Layout::Document(&table::MANIFEST),
        (_, OBJECTS) => Layout::Document(&table::OBJECTS),
        (_, INTERPRETER) => Layout::Document(&table::INTERPRETER),
        (_, NAMES) => Layout::Document(&table::NAMES),
        (_, "map#_l.bin") => Layout::Document(&table::NPCS),
        (_, "map#_z.bin") => Layout::Document(&table::ZONES),
        _ => panic!("no table for {line}"),
    };
    Lump {
        name,
        is_required: required == "yes",
        layout,
    }
}

/// The row for a file with this name.
pub fn kind(name: &str) -> Option<&'static Lump> {
    let in_table = match MapName::of_lump(name) {
        Some(map) => &format!("map#_{}.bin", map.part),
        None if name.contains('#') => return None,
        None => name,
    };
    let mut lumps = LUMPS.iter();
    lumps.find(|lump| lump.name.eq_ignore_ascii_case(in_table))
}

/// The table of the nodes of a file with this name.
pub fn table_of(name: &str) -> Option<&'static Table> {
    kind(name)?.table()
}

/// The one value of a lump that is no RELOAD document.
pub fn value_of(name: &str, bytes: &[u8]) -> Value {
    match bytes.try_into() {
        Ok(bytes) if name.eq_ignore_ascii_case(VERSION) => {
            i64::from(u32::from_le_bytes(bytes)).into()
        }
        _ => bytes.into(),
    }
}

/// Whether a manifest may list this name.
pub fn is_listable(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_allowed = |c| matches!(c, 'a'..='z' | '0'..='9' | '.' | '_' | '-');
    (1..=64).contains(&name.len())
        && name.chars().all(is_allowed)
        && !name.starts_with('.')
        && !name.ends_with('.')
        && !is_device(&name)
        && name != MANIFEST
        && name != "readme.txt"
}

/// Whether Windows takes a name, which is in lower case, for that of a device.
pub fn is_device(name: &str) -> bool {
    let stem = name.split_once('.').map_or(name, |(stem, _)| stem);
    matches!(
        stem.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}

/// Whether it is a file that a system leaves in any folder, or a writer's lock.
pub fn is_clutter(name: &str) -> bool {
    let known = [".ds_store", "thumbs.db", "desktop.ini", ".lock"];
    name.starts_with("._") || known.contains(&&name.to_ascii_lowercase()[..])
}

/// Whether it is a part of the journal.
pub fn is_journal(name: &str) -> bool {
    [".staging", ".pending"].contains(&name)
}
