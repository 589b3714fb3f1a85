//! The library's setter, which takes values of Rust's types where `set` takes text.

use savecheck_codec::rsav::Save;
use savecheck_codec::{NewValue, Value};

use crate::expect::same_tree;
use crate::plain;
use crate::reference::Node;
use crate::reference::table::{Kind, RSAV};
use crate::reference::tools::{Command, Edit, tree, typed};

/// An edit's text, as a value of the type that it looks like, is refused or does what `set` does.
/// A refusal changes nothing.
pub(super) fn assert_takes_values(root: &Node, edit: &Edit) {
    let (Some(text), Ok(kind)) = (&edit.text, tree::kind_at(&edit.path)) else {
        return;
    };
    let value = match (text.parse::<i64>(), text.parse::<bool>()) {
        (Ok(int), _) => NewValue::from(int),
        (_, Ok(is_on)) => NewValue::from(is_on),
        _ => NewValue::from(text.as_str()),
    };
    let key = typed::path(&edit.path)
        .unwrap()
        .pop()
        .and_then(|step| step.key);
    let as_typed = match (kind, value) {
        // Only `set` guesses what such a node holds, and it has no path for the root.
        (Kind::Any, _) => return,
        _ if edit.path.is_empty() => return,
        (Kind::Int | Kind::Flag, NewValue::Stored(int)) => Some(int.to_string()),
        (Kind::Float, NewValue::Stored(Value::Int(int))) => {
            i32::try_from(int).ok().map(|int| int.to_string())
        }
        (Kind::Key, NewValue::Stored(Value::Int(int))) => (key == Some(int)).then(|| "true".into()),
        (Kind::Flag | Kind::Container | Kind::Key, NewValue::Switch(_)) => Some(text.clone()),
        // The setter takes no escapes.
        (Kind::Text, NewValue::Text(text)) => Some(text.replace('\\', "\\x5c")),
        _ => None,
    };

    let expected = as_typed.and_then(|text| {
        let edit = Edit {
            path: edit.path.clone(),
            text: Some(text),
        };
        let command = Command {
            edits: vec![edit],
            is_string: false,
        };
        let mut edited = root.clone();
        tree::edit(&mut edited, Some(&RSAV), &command).ok()?;
        Some(edited)
    });
    let mut save = Save {
        tree: plain::to_tree(root),
    };
    let result = save.set(&edit.path, value);
    assert_eq!(result.is_ok(), expected.is_some(), "{edit:?}: {result:?}");
    let expected = expected.as_ref().unwrap_or(root);
    same_tree(&edit.path, expected, &plain::tree(&save.tree));
}
