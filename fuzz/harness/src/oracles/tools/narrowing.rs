//! The paths that may narrow `diff`, against the specification's tables.

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::rsav::Save;
use savecheck_codec::slot::{self, Slot};
use savecheck_codec::{Contents, rsav, sav, tag};
use savecheck_game::Names;
use savecheck_ops::{Error, Screen, Style, diff};

use crate::generate::edges::one_in;
use crate::reference::sav::{BLOCKS, Block};
use crate::reference::table::{Kind, MANIFEST, NAMES, NPCS, RSAV, Table};

/// The most bits that a set of tags can have.
const MOST_BITS: i64 = 16_000;

/// A path, and whether a save of a format could have a field there.
#[derive(Debug)]
pub struct Narrowing {
    format: &'static str,
    path: String,
    is_defined: bool,
}

impl Arbitrary<'_> for Narrowing {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let mut case = Self {
            format: u.choose(&["sav", "sav", "rsav", "slot", "slot", "tag"])?,
            path: String::new(),
            is_defined: true,
        };
        match case.format {
            "sav" => {
                case.push(u.choose(&["slot", "slot[0]", "slot[7]"])?);
                case.descend_blocks(u, &BLOCKS)?;
            }
            "tag" => {
                case.push(u.choose(&["hp", "a/b", "mp", "h"])?);
                case.is_defined = ["hp", "a/b"].contains(&case.path.as_str());
            }
            "slot" if u.arbitrary()? => case.descend_lump(u)?,
            _ => case.descend_rows(u, &RSAV)?,
        }
        if one_in(u, 8)? {
            case.push("nonesuch");
            case.is_defined = false;
        }
        Ok(case)
    }
}

impl Narrowing {
    fn push(&mut self, step: &str) {
        if !self.path.is_empty() {
            self.path.push('/');
        }
        self.path += step;
    }

    /// Perhaps adds a key at the edge of those from `first` to `last`.
    fn add_key(&mut self, u: &mut Unstructured<'_>, first: i64, last: i64) -> Result<()> {
        if u.arbitrary()? {
            let key = *u.choose(&[first, last, last.saturating_add(1), first.saturating_sub(1)])?;
            self.path += &format!("[{key}]");
            self.is_defined &= (first..=last).contains(&key);
        }
        Ok(())
    }

    fn descend_blocks(&mut self, u: &mut Unstructured<'_>, blocks: &[Block]) -> Result<()> {
        let block = u.choose(blocks)?;
        self.push(block.name);
        let keys = match block.count {
            _ if block.is_one_bit_set() => 16 * block.width,
            1 => 0,
            count => count,
        };
        self.add_key(u, 0, keys as i64 - 1)?;
        if !block.parts.is_empty() && u.arbitrary()? {
            self.descend_blocks(u, &block.parts)?;
        }
        Ok(())
    }

    fn descend_rows(&mut self, u: &mut Unstructured<'_>, table: &Table) -> Result<()> {
        let mut parent = table.root();
        loop {
            let children: Vec<_> = table.children(parent).collect();
            let Ok(&row) = u.choose(&children) else {
                return Ok(());
            };
            self.push(row.name);
            match row.kind {
                Kind::Key => self.add_key(u, *row.range.start(), *row.range.end())?,
                Kind::Bits => self.add_key(u, 0, MOST_BITS - 1)?,
                _ if one_in(u, 16)? => self.add_key(u, 0, -1)?,
                _ => {}
            }
            if row.is_slice() || one_in(u, 4)? {
                return Ok(());
            }
            parent = row;
        }
    }

    /// A share of the RSAV tree has that tree's paths, and the README holds no value.
    fn descend_lump(&mut self, u: &mut Unstructured<'_>) -> Result<()> {
        let (name, table, is_defined) = *u.choose(&[
            ("manifest.bin", Some(&*MANIFEST), true),
            ("names.bin", Some(&*NAMES), true),
            ("map3_l.bin", Some(&*NPCS), true),
            ("version.bin", None, true),
            ("version.bin[0]", None, false),
            ("VERSION.BIN", None, false),
            ("heroes.bin", None, false),
            ("readme.txt", None, false),
        ])?;
        self.push(name);
        self.is_defined = is_defined;
        match table {
            Some(table) if u.arbitrary()? => self.descend_rows(u, table),
            _ => Ok(()),
        }
    }

    /// A save that has next to nothing, so that it is the format which decides.
    fn save(&self) -> Contents {
        let globals = Save::globals_only();
        match self.format {
            "sav" => Contents::new(&sav::FORMAT, vec![0; 2]),
            "tag" => Contents::new(&tag::FORMAT, b"3 hp\0\x0014 a/b\0\x002".to_vec()),
            "slot" => Contents::new(&slot::FORMAT, Slot::new(globals).encode().unwrap()),
            _ => Contents::new(&rsav::FORMAT, globals.encode().unwrap()),
        }
    }
}

/// A path that no save could have is refused, so that a slip never makes two saves pass for equal.
pub fn refuses_an_undefined_path(case: &Narrowing) {
    let options = diff::Options {
        style: Style::Json,
        names: &Names::default(),
        legacy_slot: None,
        only: std::slice::from_ref(&case.path),
        screen: Screen::default(),
    };
    let save = case.save();
    let is_accepted = match diff::write(&save, &save, options, &mut Vec::new()) {
        Ok(_) => true,
        Err(Error::UnknownPath { .. } | Error::InNeither { .. }) => false,
        Err(other) => panic!("an odd refusal: {other}"),
    };
    assert_eq!(is_accepted, case.is_defined, "whether it is accepted");
}
