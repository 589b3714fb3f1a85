//! The state's values, by the paths of the RSAV tree.

use std::io::Write;

use savecheck_codec::rsav::{self, SCHEMA, Save};
use savecheck_codec::{GlobalId, Part, Path};

use crate::compare::Section;
use crate::error::Error;
use crate::options::{Edit, PathOptions};
use crate::tree;

// The rows of the schema whose edits need more than setting.
const GLOBAL_VALUE: &str = "script/globals/global/int";
const HERO_ID: &str = "party/slot/id";
const STAT_MAXIMUM: &str = "party/slot/stats/stat/max";

struct ParsedEdit<'a> {
    path: Path,
    /// `None` removes the value.
    text: Option<&'a str>,
}

/// The state as the RSAV file that holds it, which takes far less memory than its tree.
pub(crate) fn section(save: &Save) -> Result<Section<'static>, Error> {
    Ok(Section::new("", save.encode()?, |bytes, visit| {
        Part::new(&rsav::FORMAT, bytes).fields(visit);
    }))
}

pub(crate) fn get(
    save: Save,
    path: &Path,
    options: PathOptions,
    out: &mut dyn Write,
) -> Result<Vec<String>, Error> {
    let bytes = save.encode()?;
    // The tree is freed before the bytes are parsed again.
    drop(save);
    tree::get(
        Part::new(&rsav::FORMAT, &bytes),
        &SCHEMA,
        path,
        options,
        out,
    )
}

pub(crate) fn edit(
    save: &mut Save,
    edits: &[Edit<'_>],
    options: PathOptions,
    hints: &mut Vec<String>,
) -> Result<(), Error> {
    let mut parsed = Vec::new();
    for edit in edits {
        parsed.push(ParsedEdit {
            path: edit.path.parse()?,
            text: edit.value,
        });
    }
    // A new hero's id clears the party slot, which must not undo the edits that come with it. So
    // ids go first, and the sort leaves the other edits in their order.
    parsed.sort_by_key(|edit| !is_at(&edit.path, HERO_ID));
    for edit in &parsed {
        tree::edit(save, &edit.path, edit.text, options, hints)?;
    }
    hint_at_base_stats(save, &parsed, hints)
}

/// Adds a hint for each maximum of a stat that is set without the base that it follows from.
fn hint_at_base_stats(
    save: &Save,
    edits: &[ParsedEdit<'_>],
    hints: &mut Vec<String>,
) -> Result<(), Error> {
    for edit in edits {
        if edit.text.is_none() || !is_at(&edit.path, STAT_MAXIMUM) {
            continue;
        }
        let base = sibling(&edit.path, "base");
        let is_base_edited = edits.iter().any(|other| other.path == base);
        if !is_base_edited && save.root().get(&base)?.is_some() {
            hints.push(format!(
                "the engine works `max` out from `base` at the next level or change of \
                 equipment; to make this last, set `{base}` too"
            ));
        }
    }
    Ok(())
}

/// The global whose integer is at a path.
pub(crate) fn global_at(path: &Path) -> Option<GlobalId> {
    let key = path.steps.iter().find_map(|step| step.key)?;
    let id = GlobalId(key.try_into().ok()?);
    is_at(path, GLOBAL_VALUE).then_some(id)
}

/// Whether a path, whatever its keys, leads to this row of the schema.
fn is_at(path: &Path, row: &str) -> bool {
    let place = SCHEMA.place_of(path);
    place.is_some_and(|place| place.row().path == row)
}

fn sibling(path: &Path, name: &str) -> Path {
    let mut sibling = path.clone();
    if let Some(last) = sibling.steps.last_mut() {
        last.name = name.into();
        last.nth = None;
    }
    sibling
}
