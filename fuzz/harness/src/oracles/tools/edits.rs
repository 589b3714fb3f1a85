//! `get`, `set` and `unset`, against the same commands on a plain model.

use std::fmt::Debug;

use arbitrary::{Arbitrary, Result, Unstructured};
use savecheck_codec::{Contents, Finding, Findings, Severity};
use savecheck_ops::account::Purpose;
use savecheck_ops::edit::{self, Options};
use savecheck_ops::{Error, Rewritten};

use super::account::{Expected, assert_hints};
use super::model::{Model, Sections};
use super::samples::Sample;
use super::setter::assert_takes_values;
use crate::expect::same_items;
use crate::generate::commands;
use crate::generate::edges::one_in;
use crate::oracles::promises::assert_inert;
use crate::reference::tools::{Command, Outcome, Refusal, tag, tree};

/// A save, and commands that change it one after another.
#[derive(Debug)]
pub struct Session {
    commands: Vec<Command>,
    sample: Sample,
}

impl Arbitrary<'_> for Session {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        // The commands' choices come first, so that a large save cannot use them up.
        const COMMAND_CHOICES: usize = 400;
        let choices = u.bytes(COMMAND_CHOICES.min(u.len() / 3))?;
        let sample: Sample = u.arbitrary()?;
        let commands = commands_for(&mut Unstructured::new(choices), &sample.model)?;
        Ok(Self { commands, sample })
    }
}

pub(super) fn commands_for(u: &mut Unstructured<'_>, model: &Model) -> Result<Vec<Command>> {
    const MOST_COMMANDS: usize = 6;
    let mut commands = Vec::new();
    while commands.is_empty() || commands.len() < MOST_COMMANDS && !one_in(u, 3)? && !u.is_empty() {
        commands.push(match model {
            Model::Tag(save) => commands::for_tag(u, save)?,
            _ => commands::for_tree(u, model.root().unwrap(), model.table())?,
        });
    }
    Ok(commands)
}

/// Each command is refused or makes the model's change, its account says so, and `get` gives the
/// model's values.
pub fn follows_edits(session: &Session) {
    let sample = &session.sample;
    if let Model::Rsav(root) = &sample.model {
        assert_takes_values(root, &session.commands[0].edits[0]);
    }
    run(sample.model.clone(), sample.contents(), &session.commands);
}

pub(super) fn run(mut model: Model, mut contents: Contents, commands: &[Command]) {
    let mut sections = model.sections();
    for command in commands {
        let options = Options {
            string: command.is_string,
            legacy_slot: None,
        };
        let edits = command.edits.iter().map(|edit| edit::Edit {
            path: &edit.path,
            value: edit.text.as_deref(),
        });
        let edits: Vec<_> = edits.collect();
        assert_gets(&model, &sections, &contents, edits[0].path, options);

        let found = edit::apply(&contents, &edits, options);
        let mut edited = model.clone();
        let hints = match &mut edited {
            Model::Tag(save) => tag::edit(save, command),
            Model::Reload(root) | Model::Rsav(root) | Model::Slot(root, _) => {
                tree::edit(root, model.table(), command)
            }
        };
        let expected = hints.map(|hints| (edited, hints));
        if let Some(changed) = assert_rewritten(command, &contents, &sections, expected, found) {
            (model, sections, contents) = changed;
            for edit in &edits {
                assert_gets(&model, &sections, &contents, edit.path, options);
            }
        }
    }
}

fn assert_gets(model: &Model, sections: &Sections, save: &Contents, path: &str, options: Options) {
    let expected = match model {
        Model::Tag(save) => tag::get(save, path, options.string),
        _ => {
            let root = model.root().unwrap();
            tree::get(root, &sections[""], model.table(), path, options.string)
        }
    };
    let mut output = Vec::new();
    let found = edit::get(save, path, options, &mut output);
    if let Some((answer, hints)) = agree(&("get", path), expected, found) {
        assert_lines(path, &answer.lines, &output);
        assert_hints(&answer.hints, &hints);
    }
}

/// Output is these lines, and is inert.
#[track_caller]
pub(super) fn assert_lines(what: &str, expected: &[String], output: &[u8]) {
    let expected = expected.iter().map(|line| format!("{line}\n"));
    let found = assert_inert(output).split_inclusive('\n');
    same_items(what, expected, found.map(str::to_owned));
}

/// The model and the product both refuse, for the same reason, or neither does.
#[track_caller]
pub(super) fn agree<E, F>(
    request: &dyn Debug,
    expected: Outcome<E>,
    found: Result<F, Error>,
) -> Option<(E, F)> {
    let refusal = found.as_ref().err().map(|error| {
        assert!(!error.to_string().contains(char::is_control), "{error:?}");
        match error {
            Error::Absent { similar, .. } => Refusal::Absent(suggested(error, similar)),
            Error::UnknownPath { similar, .. } => Refusal::Unknown(suggested(error, similar)),
            Error::WouldBreak(_) => Refusal::WouldBreak,
            _ if error.is_damage() => Refusal::Damaged,
            _ => Refusal::Usage,
        }
    });
    assert!(
        refusal.as_ref() == expected.as_ref().err(),
        "{:.600}: expected the refusal {:?}, found {:.400}",
        format!("{request:?}"),
        expected.err(),
        format!("{:?}", found.err()),
    );
    expected.ok().zip(found.ok())
}

fn suggested(error: &Error, similar: &[String]) -> Vec<String> {
    let question = format!("; did you mean `{}`?", similar.join("` or `"));
    let is_asked = error.to_string().ends_with(&question);
    assert_eq!(is_asked, !similar.is_empty(), "{error}");
    similar.to_vec()
}

/// A change in place gives the model's save and hints, unless that has a new error. Returns the new
/// save, or `None` if it is as it was.
pub(super) fn assert_rewritten(
    request: &dyn Debug,
    old: &Contents,
    old_sections: &Sections,
    expected: Outcome<(Model, Vec<String>)>,
    found: Result<Rewritten, Error>,
) -> Option<(Model, Sections, Contents)> {
    // The checker has oracles of its own, so its findings in the model's save can be trusted.
    let before = old.check();
    let expected = expected.and_then(|(model, hints)| {
        let after = model.contents().check();
        match caused(&before, &after, Severity::Error)[..] {
            [] => Ok((model, hints, after)),
            _ => Err(Refusal::WouldBreak),
        }
    });
    let ((model, mut hints, after), found) = agree(request, expected, found)?;

    let sections = model.sections();
    let mut account = Expected::of_values(old_sections.clone(), &sections);
    let is_idle = account.is_idle();
    if is_idle {
        assert!(found.contents == *old, "rewritten for nothing: {request:?}");
    } else {
        model.assert_held_by(&found.contents);
        account.mend(old, &before, |rule| after.total(rule) > 0);
        account.warnings = caused(&before, &after, Severity::Warning);
        let error = after.first_error();
        let hint = error.map(|error| format!("still has error[{}]", error.rule.id));
        account.hints.extend(hint);
    }
    hints.dedup();
    account.hints.extend(hints);
    account.assert_matches(&found.account, Purpose::Edit);
    (!is_idle).then_some((model, sections, found.contents))
}

/// The findings that a save did not have before. Those of a rule that is now broken less often
/// do not count, since they may only have moved, or have been past the cap.
fn caused(before: &Findings, after: &Findings, severity: Severity) -> Vec<Finding> {
    let sense = |one: &Finding| {
        (
            one.rule.id,
            one.lump.clone(),
            one.field.clone(),
            one.message.clone(),
        )
    };
    let known: Vec<_> = before.iter().map(sense).collect();
    let mut new: Vec<_> = after.iter().cloned().collect();
    new.retain(|one| one.rule.severity == severity && !known.contains(&sense(one)));
    new.retain(|one| after.total(one.rule) >= before.total(one.rule));
    new
}
