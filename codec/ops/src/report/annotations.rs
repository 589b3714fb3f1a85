//! One save's report as an [`Annotation`] for each finding.

use std::fmt::{self, Display};

use savecheck_codec::Severity;

use super::advice::Prospects;
use super::block::Place;
use super::github::Annotation;
use super::style::shown;
use super::verdict::{INCOMPLETE, Report, is_shown};

impl Report<'_> {
    /// What [`human`](Self::human) says, but for the bytes, as lines for GitHub Actions.
    pub fn annotations(self, prospects: &Prospects, with_notes: bool) -> impl Display {
        let save = self.path;
        let about_the_save = move |severity, title, message: &str| {
            let annotation = Annotation {
                severity,
                file: save,
                title,
                message,
            };
            annotation.to_string()
        };
        fmt::from_fn(move |f| {
            for (severity, finding) in self.shown(with_notes) {
                let rule = finding.rule;
                // The log shows only the message, so that names the save too.
                let place = Place::of(finding).in_save(save);
                let mut message = format!("{}\n{place}: {}", rule.summary, finding.message);
                if severity > Severity::Note {
                    message += &format!("\nhelp: {}", prospects.advice(rule));
                }
                let lump = finding.lump.as_ref().map(|lump| save.join(lump));
                let annotation = Annotation {
                    severity,
                    file: lump.as_deref().unwrap_or(save),
                    title: rule.id,
                    message: &message,
                };
                writeln!(f, "{annotation}")?;
            }
            for omitted in self.omitted() {
                if is_shown(omitted.severity, with_notes) {
                    let message = format!("and {} more in {}", omitted.count, shown(save));
                    let line = about_the_save(omitted.severity, omitted.rule.id, &message);
                    writeln!(f, "{line}")?;
                }
            }
            if let Some(severity) = self.incompleteness() {
                let message = format!("{} is {INCOMPLETE}", shown(save));
                writeln!(f, "{}", about_the_save(severity, "incomplete", &message))?;
            }
            Ok(())
        })
    }
}
