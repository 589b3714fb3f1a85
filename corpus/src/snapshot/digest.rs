//! The snapshots of release 0.1.0, which end in a digest of the fields and do not list them.

use std::collections::HashMap;

use savecheck_codec::Contents;
use savecheck_codec::field::{Field, Role};
use savecheck_codec::limits::MAX_SAVE_BYTES;
use sha2::{Digest, Sha256};

/// Splits such a snapshot into its findings and summary, and the line with its digest.
pub(crate) fn split(snapshot: &str) -> Option<(&str, &str)> {
    let (head, last_line) = snapshot.trim_end().rsplit_once('\n')?;
    let has_digest = last_line.starts_with("fields: ") && last_line.contains(", digest ");
    let lists_fields = snapshot.contains(super::FIELDS_HEADING);
    (has_digest && !lists_fields).then_some((head, last_line))
}

/// The line that release 0.1.0 would have written, if it read the save as this one does.
pub(crate) fn line(contents: &Contents) -> String {
    let mut hasher = Sha256::new();
    let mut count = 0;
    for part in contents.parts() {
        if part.bytes.len() > MAX_SAVE_BYTES {
            continue;
        }
        let file = part.name.unwrap_or_default();
        let mut paths = OldPaths::default();
        part.fields(&mut |field| {
            count += 1;
            let path = paths.next(field);
            let offset = field.span.offset;
            hasher.update(format!("{file} {path} {offset} {}\n", field.value));
            hasher.update(field.value.bytes().unwrap_or_default());
            hasher.update([0]);
            hasher.update(field.string.unwrap_or_default());
        });
    }
    let digest = hex::encode(&hasher.finalize()[..16]);
    format!("fields: {count}, digest {digest}")
}

/// Spells paths as release 0.1.0 did. Of twin nodes it left the first without a `#n`, where today
/// that is the one that the engine uses.
#[derive(Default)]
struct OldPaths {
    /// The path of each enclosing node, and how often each step has occurred below it.
    parents: Vec<(String, HashMap<String, usize>)>,
}

impl OldPaths {
    fn next(&mut self, field: &Field<'_>) -> String {
        if field.role != Role::Data {
            return field.path.to_owned();
        }
        self.parents.truncate(field.depth);
        let mut path = field.path.to_owned();
        if let Some((parent, counts)) = self.parents.last_mut() {
            let (step, _) = field.step.split_once('#').unwrap_or((field.step, ""));
            let count = counts.entry(step.to_owned()).or_default();
            *count += 1;
            let slash = if parent.is_empty() { "" } else { "/" };
            path = format!("{parent}{slash}{step}");
            // A node whose name is lost is called `?` and its index, and was never numbered.
            let is_numbered = *count > 1 && !field.name.starts_with('?');
            if is_numbered || field.name.is_empty() {
                path += &format!("#{count}");
            }
        }
        if field.has_children {
            self.parents.push((path.clone(), HashMap::new()));
        }
        path
    }
}
