//! Findings as a compiler shows them: the rule, the place, the bytes, and what to do.

use std::fmt::Write;

use savecheck_codec::text::{plural, printable};
use savecheck_codec::{Finding, Severity};

use super::{BOLD, GOOD, GUTTER, Report, Tally, hex, paint, shown, style_of};

/// `bytes_of` gives the file's bytes, or a lump's.
pub(crate) fn report<'b>(
    report: Report<'_>,
    bytes_of: impl Fn(Option<&str>) -> &'b [u8],
    with_notes: bool,
) -> String {
    let mut out = String::new();
    let mut advised = Vec::new();
    for (severity, finding) in report.findings() {
        if severity > Severity::Note {
            full(
                &mut out,
                report,
                severity,
                finding,
                bytes_of(finding.lump.as_deref()),
            );
            if !advised.contains(&finding.rule) {
                advised.push(finding.rule);
                let indent = hex::gutter_width(finding.span);
                let _ = writeln!(
                    out,
                    "{:indent$} {} {} {}",
                    "",
                    paint(GUTTER, "="),
                    paint(BOLD, "help:"),
                    finding.rule.advice
                );
            }
            out.push('\n');
        } else if with_notes {
            let heading = paint(style_of(severity), format!("note[{}]", finding.rule.id));
            let _ = writeln!(
                out,
                "{heading}: {}: {}",
                place(report, finding),
                finding.message
            );
        }
    }
    for (rule, severity, count) in report
        .omitted()
        .filter(|(_, severity, _)| with_notes || *severity > Severity::Note)
    {
        let heading = paint(
            style_of(severity),
            format!("{}[{}]", severity.name(), rule.id),
        );
        let _ = writeln!(
            out,
            "{heading}: and {count} more in {}\n",
            shown(report.path)
        );
    }
    out
}

fn full(out: &mut String, report: Report<'_>, severity: Severity, finding: &Finding, bytes: &[u8]) {
    let (style, indent) = (style_of(severity), hex::gutter_width(finding.span));
    let heading = paint(style, format!("{}[{}]", severity.name(), finding.rule.id));
    let _ = writeln!(
        out,
        "{heading}{}",
        paint(BOLD, format_args!(": {}", finding.rule.summary))
    );
    let _ = writeln!(
        out,
        "{:indent$}{} {}",
        "",
        paint(GUTTER, "-->"),
        place(report, finding)
    );
    let bar = format!("{:indent$} {}", "", paint(GUTTER, "|"));
    let _ = writeln!(out, "{bar}");
    if bytes.is_empty() || finding.span == savecheck_codec::Span::default() {
        let _ = writeln!(out, "{bar} {}", paint(style, &finding.message));
    } else {
        hex::excerpt(out, bytes, finding.span, style, &finding.message);
    }
    let _ = writeln!(out, "{bar}");
}

fn place(report: Report<'_>, finding: &Finding) -> String {
    let mut place = match &finding.lump {
        Some(lump) => shown(&report.path.join(lump)),
        None => shown(report.path),
    };
    let _ = write!(place, ", byte {0} ({0:#x})", finding.span.offset);
    if !finding.field.is_empty() {
        let _ = write!(place, ", in `{}`", printable(&finding.field));
    }
    place
}

/// The closing line of a run.
pub(crate) fn summary(tally: &Tally) -> String {
    let [ok, warned, failed] = tally.saves;
    let parts = [
        (ok, GOOD, "ok"),
        (warned, style_of(Severity::Warning), "with warnings"),
        (failed, style_of(Severity::Error), "with errors"),
        (tally.unreadable, style_of(Severity::Error), "unreadable"),
    ];
    let parts = parts.iter().filter(|(count, ..)| *count > 0);
    let parts: Vec<_> = parts
        .map(|(count, style, what)| paint(*style, format!("{count} {what}")).to_string())
        .collect();
    let mut line = format!(
        "Checked {}: {}",
        plural(ok + warned + failed + tally.unreadable, "save"),
        parts.join(", ")
    );
    if tally.skipped > 0 {
        let _ = write!(line, "; skipped {}", plural(tally.skipped, "other file"));
    }
    if tally.hidden_notes > 0 {
        let _ = write!(
            line,
            "; --notes shows {}",
            plural(tally.hidden_notes, "note")
        );
    }
    line.push_str(".\n");
    if warned + failed > 0 {
        line.push_str("For what a finding means to the player, run `savecheck explain RULE`.\n");
    }
    line
}
