//! The state's values, by the paths of the RSAV tree.

use std::io::Write;

use savecheck_codec::rsav::{self, SCHEMA, Save};
use savecheck_codec::{Part, Path};

use crate::compare::Section;
use crate::error::Error;
use crate::options::{Edit, PathOptions};
use crate::tree;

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
        parsed.push((edit.path.parse::<Path>()?, edit.value));
    }
    // A new hero's id clears the party slot, which must not undo the edits that come with it.
    parsed.sort_by_key(|(path, _)| !is_at(path, "party/slot/id"));
    for (path, text) in &parsed {
        tree::edit(save, path, *text, options, hints)?;
    }
    for (path, text) in &parsed {
        if text.is_some() && is_at(path, "party/slot/stats/stat/max") {
            let base = sibling(path, "base");
            let is_edited = parsed.iter().any(|(other, _)| *other == base);
            if !is_edited && save.root().get(&base)?.is_some() {
                hints.push(format!(
                    "the engine works `max` out from `base` at the next level or change of \
                     equipment; to make this last, set `{base}` too"
                ));
            }
        }
    }
    Ok(())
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
