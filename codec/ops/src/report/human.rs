//! Findings as a compiler shows them: the rule, the place, the bytes, and what to do.

use std::fmt::{self, Display, Formatter};

use savecheck_codec::text::plural;
use savecheck_codec::{Finding, Rule, Severity};
use textwrap::WordSplitter;

use super::advice::Prospects;
use super::block::{Evidence, Gutter, Place, title};
use super::style::{GOOD, heading, paint, severity_label, shown, style_of};
use super::verdict::{INCOMPLETE, Report, Tally, is_shown};
use crate::screen::LINE_WIDTH;

impl Report<'_> {
    /// The report as styled text. `bytes_of` gives the bytes of the save's file, or of a lump.
    pub fn human<'b>(
        self,
        bytes_of: impl Fn(Option<&str>) -> &'b [u8],
        prospects: &Prospects,
        with_notes: bool,
    ) -> impl Display {
        fmt::from_fn(move |f| {
            let mut advised = Vec::new();
            for (severity, finding) in self.shown(with_notes) {
                if severity == Severity::Note {
                    let heading = heading(severity, finding.rule);
                    let place = Place::of(finding).in_save(self.path);
                    writeln!(f, "{heading}: {place}: {}", finding.message)?;
                    continue;
                }
                let bytes = bytes_of(finding.lump.as_deref());
                let gutter = self.write_in_full(f, severity, finding, bytes)?;
                if !advised.contains(&finding.rule) {
                    advised.push(finding.rule);
                    writeln!(f, "{}", gutter.help(&prospects.advice(finding.rule)))?;
                }
                writeln!(f)?;
            }
            let path = || shown(self.path);
            for omitted in self.omitted() {
                if is_shown(omitted.severity, with_notes) {
                    let heading = heading(omitted.severity, omitted.rule);
                    writeln!(f, "{heading}: and {} more in {}\n", omitted.count, path())?;
                }
            }
            if let Some(severity) = self.incompleteness() {
                let label = severity_label(severity);
                writeln!(f, "{label}: {} is {INCOMPLETE}\n", path())?;
            }
            Ok(())
        })
    }

    /// Returns the gutter that the advice is to line up with.
    fn write_in_full(
        self,
        f: &mut Formatter<'_>,
        severity: Severity,
        finding: &Finding,
        bytes: &[u8],
    ) -> Result<Gutter, fmt::Error> {
        let evidence = Evidence::of(severity, finding, bytes);
        let place = Place::of(finding).in_save(self.path);
        writeln!(f, "{}", title(severity, finding.rule))?;
        writeln!(f, "{}", evidence.gutter.arrow(place))?;
        f.write_str(&evidence.lines)?;
        Ok(evidence.gutter)
    }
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
    // A hyphen is mostly part of a rule's id or of an option, which must stay whole.
    let layout = textwrap::Options::new(LINE_WIDTH).word_splitter(WordSplitter::NoHyphenation);
    let advice = format!("What to do: {}.", rule.advice);
    let paragraphs = [
        title(rule.severity, rule).to_string(),
        textwrap::fill(rule.explanation, &layout),
        textwrap::fill(&advice, &layout),
        format!("Basis: {}. In the specification: {}", rule.basis, rule.spec),
    ];
    paragraphs.join("\n\n") + "\n"
}
