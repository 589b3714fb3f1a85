//! Findings as a compiler shows them: the rule, the place, the bytes, and what to do.

use std::fmt::{self, Display, Formatter};

use savecheck_codec::text::{plural, printable};
use savecheck_codec::{Finding, Rule, Severity, Span};

use super::advice::Prospects;
use super::hex::{Excerpt, gutter_width};
use super::style::{BOLD, GOOD, GUTTER, heading, paint, severity_label, shown, style_of};
use super::verdict::{INCOMPLETE, Report, Tally};

impl<'a> Report<'a> {
    /// The report as styled text. `bytes_of` gives the bytes of the save's file, or of a lump.
    pub fn human<'b>(
        self,
        bytes_of: impl Fn(Option<&str>) -> &'b [u8],
        prospects: &Prospects,
        with_notes: bool,
    ) -> impl Display {
        let is_shown = move |severity| with_notes || severity > Severity::Note;
        fmt::from_fn(move |f| {
            let mut advised = Vec::new();
            for (severity, finding) in self.listed().filter(|(severity, _)| is_shown(*severity)) {
                if severity == Severity::Note {
                    let heading = heading(severity, finding.rule);
                    writeln!(f, "{heading}: {}: {}", self.place(finding), finding.message)?;
                    continue;
                }
                self.write_in_full(f, severity, finding, bytes_of(finding.lump.as_deref()))?;
                if !advised.contains(&finding.rule) {
                    advised.push(finding.rule);
                    write_advice(f, finding, prospects)?;
                }
                writeln!(f)?;
            }
            let path = || shown(self.path);
            for omitted in self.omitted().filter(|omitted| is_shown(omitted.severity)) {
                let heading = heading(omitted.severity, omitted.rule);
                writeln!(f, "{heading}: and {} more in {}\n", omitted.count, path())?;
            }
            if let Some(severity) = self.incompleteness() {
                writeln!(
                    f,
                    "{}: {} is {INCOMPLETE}\n",
                    severity_label(severity),
                    path()
                )?;
            }
            Ok(())
        })
    }

    fn write_in_full(
        self,
        f: &mut Formatter<'_>,
        severity: Severity,
        finding: &Finding,
        bytes: &[u8],
    ) -> fmt::Result {
        let indent = " ".repeat(gutter_width(finding.span));
        let bar = format!("{indent} {}", paint(GUTTER, "|"));
        let summary = paint(BOLD, format!(": {}", finding.rule.summary));
        writeln!(f, "{}{summary}", heading(severity, finding.rule))?;
        writeln!(
            f,
            "{indent}{} {}",
            paint(GUTTER, "-->"),
            self.place(finding)
        )?;
        writeln!(f, "{bar}")?;
        if bytes.is_empty() || finding.span == Span::default() {
            writeln!(f, "{bar} {}", paint(style_of(severity), &finding.message))?;
        } else {
            let excerpt = Excerpt {
                bytes,
                span: finding.span,
                style: style_of(severity),
                label: &finding.message,
            };
            excerpt.fmt(f)?;
        }
        writeln!(f, "{bar}")
    }

    fn place(self, finding: &Finding) -> String {
        let file = match &finding.lump {
            Some(lump) => shown(&self.path.join(lump)),
            None => shown(self.path),
        };
        let offset = finding.span.offset;
        let mut place = format!("{file}, byte {offset} ({offset:#x})");
        if !finding.field.is_empty() {
            place += &format!(", in `{}`", printable(&finding.field));
        }
        place
    }
}

fn write_advice(f: &mut Formatter<'_>, finding: &Finding, prospects: &Prospects) -> fmt::Result {
    let indent = " ".repeat(gutter_width(finding.span));
    let label = format!("{} {}", paint(GUTTER, "="), paint(BOLD, "help:"));
    writeln!(f, "{indent} {label} {}", prospects.advice(finding.rule))
}

impl Display for Tally {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let groups = [
            (self.ok, GOOD, "ok"),
            (
                self.with_warnings,
                style_of(Severity::Warning),
                "with warnings",
            ),
            (self.with_errors, style_of(Severity::Error), "with errors"),
            (self.unreadable, style_of(Severity::Error), "unreadable"),
        ];
        let mut counts = Vec::new();
        for (count, style, what) in groups {
            if count > 0 {
                counts.push(paint(style, format!("{count} {what}")).to_string());
            }
        }
        write!(
            f,
            "Checked {}: {}",
            plural(self.saves(), "save"),
            counts.join(", ")
        )?;
        if self.skipped > 0 {
            write!(f, "; skipped {}", plural(self.skipped, "other file"))?;
        }
        if self.hidden_notes > 0 {
            write!(f, "; --notes shows {}", plural(self.hidden_notes, "note"))?;
        }
        writeln!(f, ".")?;
        if self.with_warnings + self.with_errors > 0 {
            writeln!(
                f,
                "For what a finding means to the player, run `savecheck explain RULE`."
            )?;
        }
        Ok(())
    }
}

/// What a rule means for the player and what to do, as styled text.
pub fn explain(rule: &Rule) -> String {
    const WIDTH: usize = 88;
    let advice = format!("What to do: {}.", rule.advice);
    let paragraphs = [
        format!(
            "{}: {}",
            heading(rule.severity, rule),
            paint(BOLD, rule.summary)
        ),
        textwrap::fill(rule.explanation, WIDTH),
        textwrap::fill(&advice, WIDTH),
        format!("Basis: {}. In the specification: {}", rule.basis, rule.spec),
    ];
    paragraphs.join("\n\n") + "\n"
}
