//! The constants and globals that a script declares. A `.hsi` file is a script of constants only.

use std::collections::BTreeMap;

use savecheck_codec::Entity;
use savecheck_codec::rsav::LAST_GLOBAL;
use savecheck_codec::slot::GlobalNames;
use savecheck_codec::text::printable;

use super::fault::Fault;
use super::text::{Text, Token};
use crate::limits::{MAX_DECLARATIONS, MAX_DECLARED_BYTES};

/// What the files that have been read so far declare.
#[derive(Default)]
pub(super) struct Declarations {
    /// The value of each constant, by its folded name.
    constants: BTreeMap<Box<str>, i64>,
    /// The names that constants such as `item:Potion` give.
    names: BTreeMap<(Entity, i64), String>,
    is_for_globals_only: bool,
    globals: Vec<DeclaredGlobal>,
    /// How many declarations there have been, and how much text they held.
    count: usize,
    bytes: usize,
}

/// A global as it is written. Its id may be a constant from a file that is not yet read.
struct DeclaredGlobal {
    line: usize,
    id: Box<str>,
    name: Box<str>,
}

pub(super) struct Global {
    line: usize,
    pub(super) id: i64,
    pub(super) name: String,
}

/// A block of `value, name` pairs.
#[derive(Clone, Copy)]
enum Block {
    Constants,
    Globals,
}

impl Block {
    fn opened_by(keyword: Token<'_>) -> Option<Self> {
        if keyword.is("defineconstant") {
            Some(Self::Constants)
        } else if keyword.is("globalvariable") {
            Some(Self::Globals)
        } else {
            None
        }
    }
}

impl Declarations {
    /// For a game's embedded source: the game's own lumps name everything but its globals.
    pub(super) fn for_globals_only() -> Self {
        Self {
            is_for_globals_only: true,
            ..Self::default()
        }
    }

    /// Adds one file's declarations. Those that come before a fault stay.
    pub(super) fn read(&mut self, text: &Text<'_>) -> Result<(), Fault> {
        let mut tokens = text.tokens();
        let mut previous = None;
        let mut depth = 0_usize;
        while let Some(token) = tokens.next() {
            if token.is("begin") {
                match previous.and_then(Block::opened_by) {
                    Some(block) if depth == 0 => self.read_block(block, token.line, &mut tokens)?,
                    _ => depth += 1,
                }
            } else if token.is("end") {
                depth = depth.saturating_sub(1);
            }
            previous = Some(token);
        }
        Ok(())
    }

    /// Each global, or why its id is none.
    pub(super) fn into_globals(self) -> impl Iterator<Item = Result<Global, Fault>> {
        let constants = self.constants;
        self.globals
            .into_iter()
            .map(move |global| global.resolve(&constants))
    }

    /// The names that the constants give, and those of the globals.
    pub(super) fn into_names(mut self) -> Result<BTreeMap<(Entity, i64), String>, Fault> {
        let mut names = std::mem::take(&mut self.names);
        for global in self.into_globals() {
            let Global { line, id, name } = global?;
            if let Some(first) = names.insert((Entity::Global, id), name) {
                let first = printable(&first);
                let message = format!("global {id} is already declared, as `{first}`");
                return Err(Fault::mistake(line, message));
            }
        }
        Ok(names)
    }

    /// As [`into_names`](Self::into_names), but passes over a global whose id is not known.
    pub(super) fn into_known_names(mut self) -> BTreeMap<(Entity, i64), String> {
        let mut names = std::mem::take(&mut self.names);
        for global in self.into_globals().flatten() {
            names.insert((Entity::Global, global.id), global.name);
        }
        names
    }

    /// Reads from after a block's `begin` to its `end`.
    fn read_block<'t>(
        &mut self,
        block: Block,
        first_line: usize,
        tokens: &mut impl Iterator<Item = Token<'t>>,
    ) -> Result<(), Fault> {
        let no_end = || Fault::mistake(first_line, "this block has no `end`");
        loop {
            let value = tokens.next().ok_or_else(no_end)?;
            if value.is("end") {
                return Ok(());
            }
            let name = tokens.next().ok_or_else(no_end)?;
            self.count_towards_limits(value, name)?;
            if name.is("begin") || name.is("end") || number(name.text).is_some() {
                let message = format!("expected a name after `{}`", printable(value.text));
                return Err(Fault::mistake(value.line, message));
            }
            match block {
                Block::Constants => self.add_constant(value.text, name.text),
                Block::Globals => self.globals.push(DeclaredGlobal {
                    line: value.line,
                    id: value.text.into(),
                    name: name.text.into(),
                }),
            }
        }
    }

    fn count_towards_limits(&mut self, value: Token<'_>, name: Token<'_>) -> Result<(), Fault> {
        Fault::check_length(value.line, value.text)?;
        Fault::check_length(name.line, name.text)?;
        self.count += 1;
        self.bytes += value.text.len() + name.text.len();
        Fault::check_limit(
            value.line,
            self.count,
            MAX_DECLARATIONS,
            "constants and globals",
        )?;
        Fault::check_limit(
            value.line,
            self.bytes,
            MAX_DECLARED_BYTES,
            "bytes of declarations",
        )
    }

    fn add_constant(&mut self, value: &str, name: &str) {
        if let Some(value) = evaluate(value, &self.constants) {
            self.constants.insert(GlobalNames::fold(name).into(), value);
        }
        if !self.is_for_globals_only
            && let Some((prefix, name)) = name.split_once(':')
            && let Some(entity) = entity_of(prefix)
            && let Some(id) = id_of(entity, value)
        {
            let entry = self.names.entry((entity, id));
            entry.or_insert_with(|| name.trim().to_owned());
        }
    }
}

impl DeclaredGlobal {
    fn resolve(self, constants: &BTreeMap<Box<str>, i64>) -> Result<Global, Fault> {
        let Some(id @ 0..=LAST_GLOBAL) = evaluate(&self.id, constants) else {
            let found = printable(&self.id);
            let message =
                format!("expected a global's id from 0 to {LAST_GLOBAL}, found `{found}`");
            return Err(Fault::mistake(self.line, message));
        };
        Ok(Global {
            line: self.line,
            id,
            name: self.name.into(),
        })
    }
}

/// What the editor exports with this prefix, as in `item:Potion`.
fn entity_of(prefix: &str) -> Option<Entity> {
    match GlobalNames::fold(prefix).as_str() {
        "tag" => Some(Entity::Tag),
        "hero" => Some(Entity::Hero),
        "item" => Some(Entity::Item),
        "map" => Some(Entity::Map),
        "shop" => Some(Entity::Shop),
        "atk" | "attack" => Some(Entity::Attack),
        _ => None,
    }
}

/// The id that an exported constant's value stands for.
fn id_of(entity: Entity, value: &str) -> Option<i64> {
    let value = number(value)?;
    if entity == Entity::Attack {
        // Scripts count attacks from 1, and keep 0 for none.
        value.checked_sub(1)
    } else {
        Some(value)
    }
}

/// The value of a number or of a constant.
fn evaluate(text: &str, constants: &BTreeMap<Box<str>, i64>) -> Option<i64> {
    number(text).or_else(|| constants.get(GlobalNames::fold(text).as_str()).copied())
}

fn number(text: &str) -> Option<i64> {
    let text = GlobalNames::fold(text);
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return i64::from_str_radix(digits, radix).ok();
        }
    }
    text.parse().ok()
}
