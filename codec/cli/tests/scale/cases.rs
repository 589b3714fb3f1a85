//! The command lines that are run on a shape, and how each must end.
//!
//! [`Workspace`](crate::workspace::Workspace) makes the files that a line names.

use crate::shapes::{Kind, Shape};

const FINE: i32 = 0;
/// An error in a save, or a difference.
const FOUND: i32 = 1;
const REFUSED: i32 = 2;

pub(crate) struct Case {
    pub(crate) line: String,
    pub(crate) code: i32,
    /// The number that a refusal has to state.
    pub(crate) limit: Option<usize>,
}

fn case(code: i32, line: impl Into<String>) -> Case {
    Case {
        line: line.into(),
        code,
        limit: None,
    }
}

pub(crate) fn of(shape: &Shape) -> Vec<Case> {
    let mut cases = for_any_save(shape);
    if shape.kind != Kind::Tag {
        cases.extend(for_a_tree(shape));
    }
    if matches!(shape.kind, Kind::Rsav | Kind::Slot | Kind::Legacy) {
        cases.extend(for_a_game_state(shape));
    }
    cases
}

/// In these the save is small, and the bulk is in what names its ids.
pub(crate) fn of_games() -> Vec<Case> {
    vec![
        case(FINE, "check small --game large.rpg"),
        case(FINE, "show small --game large.rpg"),
        case(FINE, "show small --names large.hss"),
        case(FINE, "convert small out --to slot --game large.rpg"),
    ]
}

fn for_any_save(shape: &Shape) -> Vec<Case> {
    let verdict = if shape.is_damaged { FOUND } else { FINE };
    let leaf = shape.kind.leaf();
    let mut cases = vec![
        case(verdict, "check save"),
        case(verdict, "check save --format json"),
        case(verdict, "check save --format junit"),
        case(verdict, "show save"),
        case(verdict, "show save --format json"),
        case(verdict, "dump save"),
        case(verdict, "dump save --values"),
        case(verdict, "dump save --html -"),
        case(FOUND, "diff save small"),
        case(FOUND, "diff small save --format json"),
        case(verdict, "diff save copy"),
        case(FOUND, "diff save other"),
        case(FOUND, "diff save other --format json"),
        case(verdict, format!("get save {leaf}")),
        case(verdict, format!("set copy {leaf} 77")),
        case(verdict, format!("unset copy {leaf}")),
        case(FINE, "repair save out"),
        case(verdict, "convert save - --to json"),
    ];
    if !shape.is_damaged {
        cases.push(case(FINE, "convert json out --to native"));
        if shape.kind == Kind::Slot {
            cases.push(case(FINE, "repair damaged out --new-manifest"));
        } else {
            let code = if shape.is_mendable { FINE } else { REFUSED };
            cases.push(case(code, "repair damaged out"));
        }
    }
    if shape.kind != Kind::Reload {
        cases.push(case(verdict, "slots saves"));
    }
    cases
}

fn for_a_tree(shape: &Shape) -> Vec<Case> {
    let top = shape.top;
    let pick = shape.kind.pick();
    vec![
        case(FINE, format!("get save {top}{pick}")),
        case(FOUND, format!("diff save foreign{pick}")),
    ]
}

fn for_a_game_state(shape: &Shape) -> Vec<Case> {
    let pick = shape.kind.pick();
    let mut to_slot = case(FINE, "convert save out --to slot");
    if shape.slot_limit.is_some() {
        to_slot.code = REFUSED;
        to_slot.limit = shape.slot_limit;
    }
    let mut cases = vec![
        case(FINE, "check save --game game.rpg"),
        case(FINE, "convert save out --to rsav"),
        to_slot,
        case(FINE, format!("globals import save{pick}")),
        case(FINE, format!("globals export out --from save{pick}")),
    ];
    if shape.kind != Kind::Legacy {
        cases.push(case(FINE, "globals export copy 7=77"));
    }
    cases
}
