//! Folds neighbouring entries of an account into one line, so that many small losses do not push a
//! large one off the list.

use savecheck_codec::text::{plural, printable};

use super::entries::{Capped, Loss, Supplied};
use crate::datum::Length;

/// Fewer entries than this keep a line each.
const LEAST_FOLDED: usize = 3;

/// A line for each loss, or for each run of parts that one node has lost.
pub(super) fn losses(entries: &Capped<Loss>) -> Capped<String> {
    fold(entries, parent_and_name, |parent, names| {
        format!("in `{}`: {}", printable(parent), names.join(", "))
    })
}

fn parent_and_name(loss: &Loss) -> Option<(&str, String)> {
    match loss {
        Loss::Part { name: path, .. } => {
            let (parent, name) = path.rsplit_once('/')?;
            Some((parent, printable(name).to_string()))
        }
        Loss::Possible { path, keys: None } => {
            let (parent, name) = path.rsplit_once('/')?;
            Some((parent, format!("any {name}")))
        }
        _ => None,
    }
}

/// A line for each entry, or for each run of children of one node.
pub(super) fn supplied(entries: &Capped<Supplied>) -> Capped<String> {
    fn parent_and_name(entry: &Supplied) -> Option<(&str, String)> {
        let (parent, name) = entry.path.rsplit_once('/')?;
        let name = printable(name);
        Some(match &entry.value {
            Some(value) => (parent, format!("{name} = {}", value.quoted(Length::Cut))),
            None => (parent, name.to_string()),
        })
    }
    fold(entries, parent_and_name, |parent, names| match names {
        [first, .., last] if names.iter().all(|name| name.ends_with(']')) => {
            let count = plural(names.len(), "node");
            format!(
                "in `{}`: {count}, from {first} to {last}",
                printable(parent)
            )
        }
        _ => format!("in `{}`: {}", printable(parent), names.join(", ")),
    })
}

fn fold<T: ToString>(
    entries: &Capped<T>,
    split: fn(&T) -> Option<(&str, String)>,
    line: impl Fn(&str, &[String]) -> String,
) -> Capped<String> {
    let parent = |entry| split(entry).map(|(parent, _)| parent);
    let are_siblings = |a, b| parent(a).is_some() && parent(a) == parent(b);
    let mut listed = Vec::new();
    let mut rest = &entries.listed[..];
    while let Some(first) = rest.first() {
        let more = rest[1..]
            .iter()
            .take_while(|other| are_siblings(first, other));
        let (run, after) = rest.split_at(1 + more.count());
        match parent(first).filter(|_| run.len() >= LEAST_FOLDED) {
            Some(parent) => {
                let names: Vec<_> = run
                    .iter()
                    .filter_map(|entry| Some(split(entry)?.1))
                    .collect();
                listed.push(line(parent, &names));
            }
            None => listed.extend(run.iter().map(T::to_string)),
        }
        rest = after;
    }
    Capped {
        listed,
        omitted: entries.omitted,
    }
}
