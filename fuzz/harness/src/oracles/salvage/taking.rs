//! What a salvage may take from another save: "Salvage" in `spec/book/rsav.md`.

use savecheck_ops::Account;

use super::audit::is_within;
use crate::reference::paths::{Located, locate};
use crate::reference::table::{Kind, RSAV};
use crate::reference::{Node, Value};

/// What is true only of one moment.
const FLEETING: [&str; 3] = ["vehicle", "script/suspend", "state/textbox"];

/// Each node that is listed as taken is the other save's, lasts, and is of the same hero.
pub(super) fn check(result: &Node, other: &Node, account: &Account) -> Result<(), String> {
    let [new, theirs] = [result, other].map(|root| locate(root, Some(&RSAV)));
    for path in account.taken.listed.iter().map(|one| one.path.as_str()) {
        // The names that are borrowed have an entry too, which is no path.
        let Some(taken) = at(&new, path) else {
            continue;
        };
        if at(&theirs, path).map(|one| one.node) != Some(taken.node) {
            return Err(format!("`{path}` is not the other save's"));
        }
        let is_a_flag = taken.row.is_some_and(|row| row.kind == Kind::Flag);
        if is_a_flag || FLEETING.iter().any(|top| is_within(path, top)) {
            return Err(format!("`{path}` is taken, though it does not last"));
        }
        if let Some((slot, _)) = path.split_once("]/").filter(|_| is_within(path, "party")) {
            let id = format!("{slot}]/id");
            if value_at(&new, &id) != value_at(&theirs, &id) {
                return Err(format!("`{path}` is taken from another hero"));
            }
        }
    }
    Ok(())
}

fn at<'n, 'a>(nodes: &'n [Located<'a>], path: &str) -> Option<&'n Located<'a>> {
    nodes.iter().find(|one| one.path == path)
}

fn value_at<'a>(nodes: &[Located<'a>], path: &str) -> Option<&'a Value> {
    at(nodes, path).map(|one| &one.node.value)
}
