use anyhow::Result;

use super::{Exit, Out, options};
use crate::render::{BOLD, paint, style_of};

const WIDTH: usize = 88;

#[derive(clap::Args)]
pub(super) struct Options {
    /// A rule's id, such as tag/stale-length
    rule: Option<String>,
}

pub(super) fn run(options: &Options, out: &mut Out) -> Result<Exit> {
    let Some(id) = &options.rule else {
        for rule in crate::rules() {
            let severity = paint(
                style_of(rule.severity),
                format!("{:7}", rule.severity.name()),
            );
            out.styled(&format!("{:28}{severity}  {}\n", rule.id, rule.summary))?;
        }
        return Ok(Exit::Fine);
    };
    let rule = options::rule(id)?;
    let heading = paint(
        style_of(rule.severity),
        format!("{}[{}]", rule.severity.name(), rule.id),
    );
    let advice = format!("What to do: {}.", rule.advice);
    out.styled(&format!(
        "{heading}: {}\n\n{}\n\n{}\n\nBasis: {}. In the specification: {}\n",
        paint(BOLD, rule.summary),
        textwrap::fill(rule.explanation, WIDTH),
        textwrap::fill(&advice, WIDTH),
        rule.basis,
        rule.spec,
    ))?;
    Ok(Exit::Fine)
}
