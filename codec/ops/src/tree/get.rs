//! The value at a path of a document.

use std::io::{self, Write};

use savecheck_codec::field::{Field, Role};
use savecheck_codec::schema::{Kind, Schema};
use savecheck_codec::{Part, Path, reload};

use super::hints;
use crate::datum::Datum;
use crate::error::Error;
use crate::fields::{is_holder, try_each_field};
use crate::options::PathOptions;
use crate::paths::PathPrinter;
use crate::typed::require_text;

/// Writes a value, or for a node that only holds others a line for each of those. Returns hints.
pub(crate) fn get(
    part: Part<'_>,
    schema: &'static Schema,
    path: &Path,
    options: PathOptions,
    out: &mut dyn Write,
) -> Result<Vec<String>, Error> {
    let kind = schema.kind_of(path);
    if options.string {
        require_text(kind, &path.to_string())?;
    }
    let document = reload::decode(part.bytes).into_result()?;
    let absent = || hints::absent(schema, path);
    let root = schema.resolve(document.root().ok_or_else(absent)?);
    let hints = hints::repeats(root, path);
    if kind == Some(Kind::Bit) {
        writeln!(out, "{}", root.get(path)?.ok_or_else(absent)?)?;
        return Ok(hints);
    }
    let Some(found) = root.find(path)? else {
        let mut parent = path.clone();
        parent.steps.pop();
        // A flag is off by being absent, so that is its value wherever its parent is there.
        let is_flag_off = kind == Some(Kind::Flag) && root.find(&parent)?.is_some();
        if !is_flag_off {
            return Err(absent());
        }
        writeln!(out, "false")?;
        return Ok(hints);
    };
    let offset = found.node.span().offset;
    drop(document);
    write_node(part, offset, out)?;
    Ok(hints)
}

/// Where a walk over the fields is, with respect to the node that is wanted.
#[derive(Clone, Copy)]
enum Progress {
    Before,
    Inside { depth: usize },
    After,
}

/// Writes the node that starts at `offset`.
fn write_node(part: Part<'_>, offset: usize, out: &mut dyn Write) -> io::Result<()> {
    let lump = part.name.map(str::to_ascii_lowercase);
    let mut paths = PathPrinter::default();
    let mut progress = Progress::Before;
    let step = |field: &Field<'_>| {
        if field.role != Role::Data {
            return Ok(());
        }
        match progress {
            Progress::Before if field.span.offset != offset => {}
            Progress::Before if is_holder(field) => {
                progress = Progress::Inside { depth: field.depth };
            }
            Progress::Before => {
                progress = Progress::After;
                writeln!(out, "{}", Datum::of(field))?;
            }
            Progress::Inside { depth } if field.depth <= depth => progress = Progress::After,
            Progress::Inside { .. } if !is_holder(field) => {
                let path = paths.path(lump.as_deref(), field);
                writeln!(out, "{path} = {}", Datum::of(field))?;
            }
            Progress::Inside { .. } | Progress::After => {}
        }
        Ok(())
    };
    try_each_field(part, step)
}
