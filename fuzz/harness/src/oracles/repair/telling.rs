//! What the user is told of a repair: the advice before it, and the lines of its account.

use savecheck_codec::{Class, Contents, Severity};
use savecheck_game::Names;
use savecheck_ops::Account;
use savecheck_ops::account::{Loss, Purpose};
use savecheck_ops::report::Prospects;

use super::attempt::Attempt;
use super::judge::{Check, same};

/// A finding suggests `repair` just if that mends it, with the option that it needs, and with the
/// truth about what it loses. `resealed` is a slot's repair with a new manifest.
pub(super) fn check_advice(
    damaged: &Contents,
    plain: &Attempt,
    resealed: Option<&Attempt>,
) -> Check {
    let findings = damaged.check();
    let prospects = Prospects::of(damaged, &findings);
    let repaired = plain.repaired().ok();
    let needs_the_option = repaired.is_none();
    let repaired = repaired.or_else(|| resealed?.repaired().ok());
    let after = repaired.map(|repaired| repaired.contents.check());
    for (rule, _) in findings.counts() {
        if rule.severity == Severity::Note {
            continue;
        }
        let advice = prospects.advice(rule);
        let about = |what| format!("for {}, whether \"{advice}\" {what}", rule.id);
        let is_mended = after.as_ref().is_some_and(|after| after.total(rule) == 0);
        let suggests_repair = advice.contains("`savecheck repair");
        // A wrong value may go with the damage around it, but is a job for `set`.
        if rule.class == Class::Value && !suggests_repair {
            continue;
        }
        same(&about("suggests it"), [is_mended], [suggests_repair])?;
        let Some(repaired) = repaired.filter(|_| is_mended) else {
            continue;
        };
        let has_the_option = advice.contains("--new-manifest");
        same(&about("needs more"), [needs_the_option], [has_the_option])?;
        let loses_nothing = repaired.account.gone.is_empty();
        for (claim, is_true) in [
            ("with nothing lost", loses_nothing),
            ("lists what is gone", !loses_nothing),
        ] {
            if advice.contains(claim) && !is_true {
                return Err(about("is true"));
            }
        }
    }
    Ok(())
}

/// Each entry of an account is told under its own label, however it is folded.
pub(in crate::oracles) fn check_lines(account: &Account, purpose: Purpose) -> Check {
    let text = account.lines(purpose, &Names::default()).to_string();
    let last_step = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
    let gone = account.gone.listed.iter().map(|loss| match loss {
        Loss::Part { name: path, .. } | Loss::Possible { path, .. } => last_step(path),
        Loss::Bytes { span, .. } | Loss::Node { span, .. } => format!("byte {}", span.offset),
        Loss::Rest(offset) => format!("beyond byte {offset}"),
        other => other.to_string(),
    });
    let assumed = account.assumed.listed.iter().map(|one| one.reason.clone());
    let mut lists = vec![
        ("gone: ", Vec::from_iter(gone)),
        ("assumed: ", Vec::from_iter(assumed)),
    ];
    for (label, supplied) in [("taken: ", &account.taken), ("rebuilt: ", &account.rebuilt)] {
        let is_told = |_: &_| matches!(purpose, Purpose::Repair);
        let names = supplied.listed.iter().map(|one| last_step(&one.path));
        lists.push((label, names.filter(is_told).collect()));
    }
    for (label, entries) in lists {
        let lines = text.lines().filter_map(|line| line.strip_prefix(label));
        check_list(label, &entries, &Vec::from_iter(lines))?;
    }
    Ok(())
}

fn check_list(label: &str, entries: &[String], lines: &[&str]) -> Check {
    same(label, [entries.is_empty()], [lines.is_empty()])?;
    let is_cut_short = lines.last().is_some_and(|line| line.starts_with("and "));
    let mut rest = entries;
    for line in &lines[..lines.len() - usize::from(is_cut_short)] {
        let count = entries_in(line);
        let Some((told, after)) = rest.split_at_checked(count) else {
            return Err(format!("`{label}{line}` tells more than the account has"));
        };
        // A name from a save may be escaped.
        let is_plain = |entry: &&String| entry.chars().all(|c| matches!(c, ' '..='~'));
        let mut ends = [&told[0], &told[count - 1]].into_iter().filter(is_plain);
        if let Some(entry) = ends.find(|entry| !line.contains(*entry)) {
            return Err(format!("expected `{entry}` in `{label}{line}`"));
        }
        rest = after;
    }
    match rest.first() {
        Some(entry) if !is_cut_short => Err(format!("`{label}{entry}` is not told")),
        _ => Ok(()),
    }
}

/// How many entries a line tells. A folded one starts with the node that they are in.
fn entries_in(line: &str) -> usize {
    let folded = line
        .strip_prefix("in `")
        .and_then(|rest| rest.split_once("`: "));
    let Some((_, names)) = folded else {
        return 1;
    };
    if let Some(Ok(count)) = names.split_once(" nodes, from ").map(|(n, _)| n.parse()) {
        return count;
    }
    let outside_quotes = names.replace("\\\\", "").replace("\\\"", "");
    let outside_quotes = outside_quotes.split('"').step_by(2);
    1 + outside_quotes
        .map(|part| part.matches(", ").count())
        .sum::<usize>()
}
