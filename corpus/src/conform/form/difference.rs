//! The first field in which two forms differ.

use std::fmt::{self, Display};

use serde_json::Value as Json;

/// How many characters of a value are shown.
const SHOWN: usize = 60;

/// A field that differs.
#[derive(Debug)]
pub(in crate::conform) struct Difference {
    /// Its path in the JSON, such as `/nodes/3/int`.
    pub(in crate::conform) path: String,
    /// Both values.
    detail: String,
    /// The name of the node or the hero, or the key of the entry, that it is a part of.
    owner: Option<String>,
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.path.is_empty() {
            "/"
        } else {
            &self.path
        };
        write!(f, "{path}: {}", self.detail)?;
        match &self.owner {
            Some(owner) => write!(f, ", in {owner}"),
            None => Ok(()),
        }
    }
}

pub(in crate::conform) fn first_difference(expected: &Json, found: &Json) -> Option<Difference> {
    compare(Some(expected), Some(found))
}

/// `None` stands for a field that is absent, which is not the same as one that is null.
fn compare(expected: Option<&Json>, found: Option<&Json>) -> Option<Difference> {
    if expected == found {
        return None;
    }
    match (expected, found) {
        (Some(Json::Array(expected)), Some(Json::Array(found))) => {
            let mut indices = 0..expected.len().max(found.len());
            indices.find_map(|index| {
                let inner = compare(expected.get(index), found.get(index))?;
                Some(inner.below(index))
            })
        }
        (Some(Json::Object(expected)), Some(Json::Object(found))) => {
            // Where a node is out of place, its name says more than its count of children.
            let label = ["name", "key"].into_iter();
            let keys = expected.keys().chain(found.keys()).map(String::as_str);
            let mut inner = label.clone().chain(keys).find_map(|key| {
                let inner = compare(expected.get(key), found.get(key))?;
                Some(inner.below(excerpt(key)))
            })?;
            if let Some(key) = label.into_iter().find(|key| expected.contains_key(*key))
                && expected.get(key) == found.get(key)
            {
                inner.owner.get_or_insert(show(expected.get(key)));
            }
            Some(inner)
        }
        _ => Some(Difference {
            path: String::new(),
            detail: describe(expected, found),
            owner: None,
        }),
    }
}

impl Difference {
    fn below(mut self, step: impl Display) -> Self {
        self.path = format!("/{step}{}", self.path);
        self
    }
}

fn describe(expected: Option<&Json>, found: Option<&Json>) -> String {
    let [shown_expected, shown_found] = [show(expected), show(found)];
    // Two long strings can differ only after their excerpts end.
    if shown_expected == shown_found
        && let (Some(Json::String(expected)), Some(Json::String(found))) = (expected, found)
    {
        let pairs = expected.chars().zip(found.chars());
        let same = pairs.take_while(|(left, right)| left == right).count();
        let rest = |text: &str| show(Some(&String::from_iter(text.chars().skip(same)).into()));
        let [expected, found] = [rest(expected), rest(found)];
        return format!("after {same} characters, expected {expected}, found {found}");
    }
    format!("expected {shown_expected}, found {shown_found}")
}

fn show(value: Option<&Json>) -> String {
    value.map_or("nothing".into(), |value| excerpt(&value.to_string()))
}

fn excerpt(text: &str) -> String {
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn difference(expected: Json, found: Json) -> String {
        first_difference(&expected, &found).unwrap().to_string()
    }

    #[test]
    fn a_difference_names_its_field_and_shows_both_values() {
        assert_eq!(
            difference(
                json!({ "nodes": [{ "name": "hp", "int": "-1" }] }),
                json!({ "nodes": [{ "name": "hp", "int": "255" }] }),
            ),
            r#"/nodes/0/int: expected "-1", found "255", in "hp""#
        );
        assert_eq!(
            difference(json!([1]), json!([1, null])),
            "/1: expected nothing, found null"
        );
        let long = "a".repeat(100);
        assert_eq!(
            difference(json!(format!("{long}b")), json!(long)),
            r#"/: after 100 characters, expected "b", found """#
        );
    }
}
