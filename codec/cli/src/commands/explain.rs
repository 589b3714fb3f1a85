//! `explain`.

use anyhow::Result;
use savecheck_codec::Rule;
use savecheck_ops::check::rules;
use savecheck_ops::report::{explain, severity_label};

use super::options;
use crate::failure::Exit;
use crate::terminal::Out;

#[derive(clap::Args)]
pub(super) struct Options {
    /// A rule's id, such as tag/stale-length
    rule: Option<String>,
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    match &options.rule {
        Some(id) => out.styled(&explain(options::rule(id)?))?,
        None => out.table(rules().map(row))?,
    }
    Ok(Exit::Fine)
}

fn row(rule: &Rule) -> [String; 3] {
    let severity = severity_label(rule.severity).to_string();
    [rule.id.into(), severity, rule.summary.into()]
}
