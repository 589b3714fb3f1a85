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
pub(super) fn similar_paths(schema: &'static Schema, path: &Path) -> Vec<String> {
    let Some(last) = path
        .steps
        .last()
        .filter(|_| schema.place_of(path).is_none())
    else {
        return Vec::new();
    };
    let wanted = String::from_utf8_lossy(&last.name).to_lowercase();
    let slips = |row: &&Row| strsim::osa_distance(row.name(), &wanted);
    let nearest = schema.places().map(Place::row).min_by_key(slips);
    let near_enough = nearest.filter(|row| 4 * slips(row) <= wanted.len());
    near_enough
        .map(|row| row.path.to_owned())
        .into_iter()
        .collect()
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
