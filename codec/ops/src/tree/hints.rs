//! Help for a path that leads nowhere, or to one of several nodes.

use savecheck_codec::Path;
use savecheck_codec::reload::NodeView;
use savecheck_codec::schema::{Place, Resolved, Row, Schema};

use crate::error::Error;

/// The error for a path at which a document has nothing.
pub(super) fn absent(schema: &'static Schema, path: &Path) -> Error {
    Error::Absent {
        path: path.to_string(),
        similar: similar_paths(schema, path),
    }
}

/// For a path that the schema does not have, the one that ends most like it.
pub(crate) fn similar_paths(schema: &'static Schema, path: &Path) -> Vec<String> {
    /// A slip is one letter that is added, dropped, changed or swapped with the next.
    const LETTERS_PER_SLIP: usize = 4;
    if schema.place_of(path).is_some() {
        return Vec::new();
    }
    let Some(last) = path.steps.last() else {
        return Vec::new();
    };
    let wanted = String::from_utf8_lossy(&last.name).to_lowercase();
    let most_slips = wanted.len() / LETTERS_PER_SLIP;
    let slips = |row: &Row| strsim::osa_distance(row.name(), &wanted);
    let rows = schema.places().map(Place::row);
    let rows = rows.filter(|row| !row.name().is_empty());
    match rows.min_by_key(|row| slips(row)) {
        Some(nearest) if slips(nearest) <= most_slips => vec![nearest.path.to_owned()],
        _ => Vec::new(),
    }
}

/// A sentence for each step of a path that could have meant more than one node.
pub(super) fn repeats<'a>(root: Resolved<impl NodeView<'a>>, path: &Path) -> Vec<String> {
    let mut hints = Vec::new();
    let mut start = Path::default();
    for step in &path.steps {
        let mut second = start.clone();
        second.steps.push(savecheck_codec::Step {
            nth: Some(2),
            ..step.clone()
        });
        start.steps.push(step.clone());
        if step.nth.is_none() && matches!(root.find(&second), Ok(Some(_))) {
            hints.push(format!(
                "there is more than one `{start}`, and this is the one that the engine takes; \
                 add `#1`, `#2` and so on to pick another"
            ));
        }
    }
    hints
}
