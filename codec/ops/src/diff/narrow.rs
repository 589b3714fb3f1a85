//! The paths to which a user narrows a comparison.
//!
//! A mistyped one would hide every change, and two saves would pass for equal. So a path must be
//! one that the format defines, or that one of the saves has.

use savecheck_codec::rsav::SCHEMA;
use savecheck_codec::sav::{self, Block, Shape};
use savecheck_codec::schema::{Kind, Place, Schema};
use savecheck_codec::slot::{Content, Lump};
use savecheck_codec::text::{escape, unescape};
use savecheck_codec::{Path, Step, limits};

use super::sides::{Paths, Sides};
use crate::compare::Pattern;
use crate::error::Error;
use crate::flat::similar_keys;
use crate::tree::hints::similar_paths;

/// A path that has been accepted, spelt as fields spell it.
pub(super) struct Wanted {
    text: String,
    is_key: bool,
}

impl Wanted {
    pub(super) fn parse(given: &str, sides: &Sides<'_>) -> Result<Self, Error> {
        if sides.paths == Paths::Keys {
            return Self::parse_key(given, sides);
        }
        let path: Path = given.parse()?;
        let wanted = Self {
            text: path.to_string(),
            is_key: false,
        };
        if is_defined(&path, sides.paths) || sides.have(wanted.pattern()) {
            return Ok(wanted);
        }
        Err(refusal(&path, sides.paths))
    }

    fn parse_key(given: &str, sides: &Sides<'_>) -> Result<Self, Error> {
        let wanted = Self {
            text: escape(&unescape(given)?).to_string(),
            is_key: true,
        };
        if sides.have(wanted.pattern()) {
            return Ok(wanted);
        }
        let mut near = sides
            .saves
            .iter()
            .map(|save| similar_keys(save, &wanted.text));
        Err(Error::InNeither {
            similar: near.find(|keys| !keys.is_empty()).unwrap_or_default(),
            path: wanted.text,
        })
    }

    pub(super) fn pattern(&self) -> Pattern<'_> {
        if self.is_key {
            Pattern::Key(&self.text)
        } else {
            Pattern::Steps(&self.text)
        }
    }
}

fn refusal(path: &Path, paths: Paths) -> Error {
    let text = path.to_string();
    match paths {
        Paths::Words if is_in_schema(&SCHEMA, &path.steps) => Error::DoesNotApply(format!(
            "`{text}` is a path within one save, and two legacy files are compared word by word \
             unless a slot is picked"
        )),
        Paths::Words => Error::UnknownPath {
            path: text,
            similar: Vec::new(),
        },
        Paths::State { .. } => Error::UnknownPath {
            path: text,
            similar: similar_paths(&SCHEMA, path),
        },
        Paths::Keys | Paths::AnyTree => Error::InNeither {
            path: text,
            similar: Vec::new(),
        },
    }
}

/// Whether some save could have a field at a path, or below it.
pub(super) fn is_defined(path: &Path, paths: Paths) -> bool {
    match paths {
        Paths::Keys | Paths::AnyTree => false,
        Paths::State { has_lumps } => {
            is_in_schema(&SCHEMA, &path.steps) || has_lumps && is_in_a_lump(&path.steps)
        }
        Paths::Words => match path.steps.split_first() {
            Some((slot, inside)) => slot.name == b"slot" && is_in_layout(sav::LAYOUT, inside),
            None => true,
        },
    }
}

fn is_in_schema(schema: &'static Schema, steps: &[Step]) -> bool {
    let follow = |parent: Place, step: &Step| {
        let place = parent.child(&step.name)?;
        let row = place.row();
        let takes = |key| match row.kind {
            Kind::Key => row.range.contains(&key),
            Kind::Bits => (0..limits::MAX_BITS as i64).contains(&key),
            _ => false,
        };
        step.key.is_none_or(takes).then_some(place)
    };
    steps.iter().try_fold(schema.root(), follow).is_some()
}

/// A lump with a share of the RSAV tree is compared under that tree's paths, and not under its name.
fn is_in_a_lump(steps: &[Step]) -> bool {
    let Some((first, inside)) = steps.split_first() else {
        return false;
    };
    // A comparison has the names of lumps in lower case.
    let is_plain = first.key.is_none() && !first.name.iter().any(u8::is_ascii_uppercase);
    let name = str::from_utf8(&first.name).ok().filter(|_| is_plain);
    match name.and_then(Lump::named).map(|lump| lump.content) {
        Some(Content::Document(schema)) => is_in_schema(schema, inside),
        Some(Content::Binary) => inside.is_empty(),
        Some(Content::Share | Content::Text) | None => false,
    }
}

fn is_in_layout(blocks: &[Block], steps: &[Step]) -> bool {
    let Some((step, inside)) = steps.split_first() else {
        return true;
    };
    let Some(block) = blocks
        .iter()
        .find(|block| block.name.as_bytes() == step.name)
    else {
        return false;
    };
    let keys = match block.shape {
        // In a block of one bit set, the brackets hold a bit. Any other lone element has none.
        Shape::Bits(words) if block.count == 1 => words * u16::BITS as usize,
        _ if block.count == 1 => 0,
        _ => block.count,
    };
    let parts = match block.shape {
        Shape::Record(parts) => parts,
        _ => &[],
    };
    step.key.is_none_or(|key| (0..keys as i64).contains(&key)) && is_in_layout(parts, inside)
}
