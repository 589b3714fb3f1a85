//! `get`, `set` and `unset` on a tree. A plain RELOAD document has no table.

mod edit;
mod target;

pub use edit::{edit, reach};

use super::changes::is_set;
use super::fields::Field;
use super::shown::Listing;
use super::{Answer, Outcome, Refusal, require};
use crate::reference::Node;
use crate::reference::table::{Kind, RSAV, Table};
use target::Target;

/// What the RSAV table says that a path holds. A bit counts as a flag.
pub fn kind_at(path: &str) -> Outcome<Kind> {
    let target = Target::parse(path, Some(&RSAV))?;
    Ok(target.bit.map_or(target.kind(), |_| Kind::Flag))
}

/// The value at a path, or the values inside a node that only holds others. `fields` are the tree's.
pub fn get(
    root: &Node,
    fields: &[Field],
    table: Option<&'static Table>,
    path: &str,
    is_string: bool,
) -> Outcome<Answer> {
    let target = Target::parse(path, table)?;
    require(!is_string || target.takes_text())?;
    let (route, node) = target.follow(root)?;
    let missing_steps = target.steps.len() - route.len();
    let absent = || Refusal::Absent(target.suggestions());

    let lines = match (missing_steps, target.bit) {
        (0, Some(bit)) => {
            let bytes = node.value.as_bytes().ok_or_else(absent)?;
            vec![u8::from(is_set(bytes, bit as usize)).to_string()]
        }
        (0, None) => values_at(fields, &route),
        (1, _) if target.kind() == Kind::Flag => vec!["false".into()],
        _ => return Err(absent()),
    };
    let hints = target.hints_of_repeats(root);
    Ok(Answer { lines, hints })
}

fn values_at(fields: &[Field], route: &[usize]) -> Vec<String> {
    let mut inside = fields.iter().filter(|field| field.route.starts_with(route));
    let own = inside.next().unwrap();
    if own.is_value() {
        return vec![own.datum.bare()];
    }
    let mut listing = Listing::default();
    let line = |field: &Field| format!("{} = {}", listing.show(&field.path), field.datum.bare());
    inside.filter(|field| field.is_value()).map(line).collect()
}
