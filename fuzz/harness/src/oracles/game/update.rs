//! The comparison of two games, and its reports, against a plain reference.

use std::cmp::Reverse;
use std::path::Path;

use savecheck_game::{Game, Update};
use savecheck_ops::update::{write_annotations, write_json, write_text};
use serde_json::{Value as Json, json};

use super::ENTITIES;
use crate::oracles::promises::assert_inert;
use crate::reference::game::{self as reference, Blueprint};

/// The changes are exactly those of the reference, and each report tells every one.
pub(super) fn assert_changes([old, new]: [&Game; 2], [old_plan, new_plan]: [&Blueprint; 2]) {
    let changes = Update { old, new }.changes().unwrap();
    let mut expected = reference::Update::new(old_plan, new_plan).changes();
    // A message with many names also has those of a change with fewer.
    expected.sort_by_key(|one| Reverse(one.mentions.len()));
    for change in &changes {
        let subject = change.subject.map(|(entity, id)| {
            let (kind, _) = ENTITIES.into_iter().find(|one| one.1 == entity).unwrap();
            (kind, id)
        });
        let is_it = |one: &reference::Change| {
            let mut mentions = one.mentions.iter();
            let rest = mentions.try_fold(&*change.message, |rest, part| {
                Some(rest.split_once(part)?.1)
            });
            one.rule == change.harm.rule.id && one.subject == subject && rest.is_some()
        };
        let Some(index) = expected.iter().position(is_it) else {
            panic!("found {}\nexpected one of {expected:?}", change.message);
        };
        expected.remove(index);
    }
    assert!(expected.is_empty(), "not found: {expected:?}");

    let [mut text, mut lines, mut annotations] = [const { Vec::new() }; 3];
    write_text(&changes, &mut text).unwrap();
    write_json(&changes, &mut lines).unwrap();
    write_annotations(&changes, Path::new("new.rpg"), &mut annotations).unwrap();
    let text = anstream::adapter::strip_bytes(&text).into_vec();
    let text = assert_inert(&text);
    assert_eq!(assert_inert(&annotations).lines().count(), changes.len());
    let lines: Vec<_> = assert_inert(&lines).lines().collect();
    assert_eq!(lines.len(), changes.len());
    for (change, line) in changes.iter().zip(lines) {
        let harm = change.harm;
        let told = [&change.message, harm.rule.id, harm.effect, harm.advice];
        assert!(told.iter().all(|part| text.contains(part)), "{text}");
        let line: Json = serde_json::from_str(line).unwrap();
        let found = ["message", "rule", "effect", "advice"].map(|key| &line[key]);
        assert_eq!(found, told);
        assert_eq!(line["id"], json!(change.subject.map(|(_, id)| id)));
    }
}
